"""A scenario that widgets follow, with its Timeline and its undo history. Widgets hold none of it."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import traitlets

from rulescore.core.edits import play
from rulescore.core.edits.pinning import pinned
from rulescore.core.edits.references import reread
from rulescore.core.edits.rewind import rewind, taken_back
from rulescore.core.files.scenario_reader import taken_as_played
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake, Played, Problem, ScenarioError
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import ListedAct, Moment
from rulescore.core.model.words import capitalised, seconds
from rulescore.core.notation.offers import with_hints
from rulescore.core.rules.acts import whole_table
from rulescore.core.rules.facts import played_to
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS, System
from rulescore.core.views.sentences import shot_words

UNDO_DEPTH = 200
# The gesture (see `Live.edit`) for assignments to `live.scenario`. An ipywidgets slider assigns at every notch,
# and the whole drag should undo as one change.
SET_FROM_PYTHON = "set"
Change = Callable[..., Scenario]  # takes a scenario and any further values, and returns the changed scenario


@dataclass(frozen=True)
class Notice:
    """Something to tell the user, with a button for each of its `answers` and a box for each thing that it `asks`."""

    words: str
    items: Sequence[object] = ()  # listed under the words
    answers: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    bad: bool = False  # whether it reports an error
    asks: Mapping[str, Callable[[str], object]] = field(default_factory=dict)


class Version(NamedTuple):
    """What Undo goes back to."""

    scenario: Scenario
    own_acts: dict[str, ListedAct]


class _OpensWhenSet(traitlets.TraitType[Scenario, Scenario]):
    """The `scenario` trait. Setting it is a change like any other, which can be undone."""

    def __set__(self, live: traitlets.HasTraits, scenario: Scenario) -> None:
        assert isinstance(live, Live)
        if not isinstance(scenario, Scenario):
            why = f"a live scenario holds a scenario, and was given a {type(scenario).__name__}"
            raise Mistake(why, 'Give it one, such as rulescore.example("breach").')
        live.take(scenario)


class Live(traitlets.HasTraits):
    """The scenario being worked on. By itself it saves nothing. `observe(f, "scenario")` follows it."""

    scenario = _OpensWhenSet()

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.timeline: Timeline | None = None  # the last one that could be worked out
        self.problems: tuple[Problem, ...] = ()
        self.own_acts: dict[str, ListedAct] = {}  # the GM's own rows of the action table
        self.past: deque[Version] = deque(maxlen=UNDO_DEPTH)
        self.future: deque[Version] = deque()  # for Redo, as `past` is for Undo
        self.notice: Notice | None = None  # shown by the widget that was just used
        self.watchers: list[Callable[[], None]] = []  # called by `announce`
        self.wanted_tab = ""  # the tab to switch to, set only while `choose` is telling the widgets
        # The page shown on each combatant's allocation board, by name. Their Progress chart shows the same page.
        self.pages: dict[str, int] = {}
        self._chosen = 0  # the roster index of the combatant whom the editors show
        self._looking_at: Fraction | None = None  # an earlier time that the Table shows in place of its clock
        self._gesture: object = None  # the drag, or the like, that made the last change
        self._hold(scenario, _run(scenario))
        # Registered first, so that the widgets are up to date before any observer of the user's runs.
        self.observe(lambda _: self.announce(), "scenario")

    def __repr__(self) -> str:
        return f"Live: {self.scenario.title or 'Untitled'}"

    @property
    def system(self) -> System:
        return SYSTEMS[self.scenario.system]

    @property
    def acts(self) -> dict[str, ListedAct]:
        """The action table: the built-in acts, overridden and extended by the GM's own."""
        return whole_table(self.own_acts)

    @property
    def current(self) -> Timeline | None:
        """The Timeline of the scenario as it stands: none while it has mistakes."""
        if self.problems:
            return None
        return self.timeline

    def playable(self) -> Timeline:
        """The current Timeline. Raises ScenarioError while the scenario has mistakes."""
        if self.current is None:
            raise ScenarioError(self.problems)
        return self.current

    def problem(self, *field: str | int) -> Problem | None:
        """What is wrong with one field of the scenario, if anything."""
        return next((problem for problem in self.problems if problem.field == field), None)

    @property
    def sheets(self) -> tuple[Combatant, ...]:
        """Everyone, with the figures that they have at the Table's clock."""
        if self.current is None:
            return self.scenario.combatants
        return play.sheets(self.current)

    @property
    def world(self) -> Scenario:
        """The setup with the sides, enemies and conditions that there are at the Table's clock."""
        if self.current is None or not self.scenario.now:
            return self.scenario
        return self.current.world_at(self.scenario.now)

    @property
    def index(self) -> int:
        """The place in the roster of the combatant whom the editors show."""
        return max(0, min(self._chosen, len(self.scenario.combatants) - 1))

    @property
    def chosen(self) -> Combatant | None:
        """The combatant whom the editors show."""
        if not self.scenario.combatants:
            return None
        return self.scenario.combatants[self.index]

    def choose(self, name: str | None, tab: str = "") -> None:
        """Show that combatant in the editors and, where there is a tab of that name, that tab."""
        if name is not None:
            self._chosen = self.scenario.index_of(name)
        self.wanted_tab = tab
        self.announce()
        self.wanted_tab = ""

    def take_notice(self) -> Notice | None:
        """The notice that is waiting to be shown, which is then cleared."""
        notice = self.notice
        self.notice = None
        return notice

    def announce(self) -> None:
        """Tell the widgets that something has changed."""
        for watcher in list(self.watchers):
            watcher()

    def with_acts(self, scenario: Scenario, before: Scenario | None = None) -> Scenario:
        """The scenario, with a copy of each row of the action table that it uses.

        Acts that were already used in `before` keep the costs that they had there.
        """
        carrying = pinned(scenario, self.acts, settled=before or scenario)
        if carrying is scenario:
            return scenario
        return reread(carrying)

    def edit(self, change: Change, *values: Any, gesture: object = None) -> None:
        """Apply a change. Those of one gesture, such as a drag, all start from where it began and undo as one."""
        base = self.scenario
        if self._continues(gesture):
            base = self.past[-1].scenario
        try:
            changed = self.with_acts(change(base, *values), base)
            self._write(changed, gesture, must_play=base.in_play)
        except Played as played:
            self.offer_rewind(played.since, f"{capitalised(played.why)}, so nothing has changed. ")
            return
        entries = _new_events(base, self.scenario)
        if entries:
            self.notice = Notice(f"The Table’s clock is at {seconds(base.now)}, so this is now under Events:", entries)

    def rule(self, change: Change, *values: Any) -> None:
        """Apply the GM's change at the Table, which begins play. A bad one raises ScenarioError, and is not made."""
        base = self.scenario
        if not base.in_play:
            base = played_to(self.playable(), base.now)
        changed = self.with_acts(change(base, *values), base)
        self._write(changed, must_play=True)

    def record(self, rolled: Mapping[ShotName, Roll | None]) -> None:
        """Give shots their results, and say what a correction has undone."""
        before = self.playable()
        self._write(play.record(before, rolled), must_play=True)
        cleared = [shot_words(before, shot) for shot in play.cleared(before, self.playable())]
        sentences = []
        if self.scenario.now < before.scenario.now:
            sentences.append(f"The clock is back at {seconds(self.scenario.now)}, where there is a new shot to roll.")
        if cleared:
            sentences.append("These shots now go differently or not at all, so their results are cleared:")
        if sentences:
            self.notice = Notice(" ".join(sentences), cleared)

    @property
    def moment(self) -> Fraction:
        """What the Table shows: the clock, or an earlier time that is only being looked at."""
        if self._looking_at is None:
            return self.scenario.now
        return self._looking_at

    def go_to(self, time: Fraction) -> None:
        """Look back at a moment, which changes nothing, or play on to one."""
        if time > self.scenario.now:
            timeline = self.playable()
            self._remember(self._version)
            scenario = played_to(timeline, time)
            self._become(scenario, timeline.moved_on(scenario))
        else:
            self._looking_at = time if time < self.scenario.now else None
            self.announce()

    def offer_rewind(self, to: Fraction | None, lead: str = "") -> None:
        """Ask whether to rewind to a moment or, with None, to preparation. `lead` is said first."""
        rewound = rewind(self.scenario, to)
        goal = "preparation" if to is None else seconds(to)
        answers: dict[str, Callable[[], object]] = {
            "Cancel": lambda: None,
            f"Rewind to {goal}": lambda: self._write(rewind(self.scenario, to)),
        }
        words = f"{lead}Rewinding to {goal} takes back what follows, and can be undone:"
        self.notice = Notice(words, taken_back(self.scenario, rewound), answers)

    def open(self, scenario: Scenario) -> None:
        """Put another scenario in this one's place."""
        scenario = self.with_acts(scenario)
        if scenario != self.scenario:
            self.timeline = None
            self._write(scenario)

    def take(self, scenario: Scenario) -> None:
        """Handle `live.scenario = ...`: like `open`, but consecutive scenarios with one title undo as one change."""
        again = self._gesture == SET_FROM_PYTHON and scenario.title == self.scenario.title
        if again:
            self._write(self.with_acts(scenario), SET_FROM_PYTHON)
        elif scenario != self.scenario:
            self.open(scenario)
            self._gesture = SET_FROM_PYTHON if self.past else None

    def set_own_acts(self, acts: dict[str, ListedAct]) -> None:
        was = self._version
        self._use_acts(acts)
        self._remember(was)
        # A plan may have been waiting for one of these.
        self._become(self.with_acts(self.scenario))

    def undo(self) -> None:
        self._take_version(self.past, leaving=self.future)

    def redo(self) -> None:
        self._take_version(self.future, leaving=self.past)

    def catch_up(self) -> None:
        """Called when the user returns from another browser tab. A subclass that saves can reload here."""

    def troubles(self) -> list[Notice]:
        """What is amiss with saving or reading, until it is put right."""
        if self.problem("play"):
            rewind = {"Rewind to preparation": partial(self.offer_rewind, None)}
            return [Notice("This fight no longer agrees with its record of play.", answers=rewind, bad=True)]
        return []

    @property
    def _version(self) -> Version:
        return Version(self.scenario, self.own_acts)

    def _take_version(self, versions: deque[Version], leaving: deque[Version]) -> None:
        """Go to the last of `versions`, if there is one, and put the present version on `leaving`."""
        if not versions:
            return
        was = self._version
        if versions[-1].own_acts != self.own_acts:
            self._use_acts(versions[-1].own_acts)  # first, since saving them can fail
        leaving.append(was)
        self._gesture = None
        self._become(versions.pop().scenario)

    def _use_acts(self, acts: dict[str, ListedAct]) -> None:
        """Take up the GM's own acts. A subclass also saves them."""
        self.own_acts = acts

    def _continues(self, gesture: object) -> bool:
        """Whether this gesture also made the last change."""
        return gesture is not None and gesture == self._gesture

    def _remember(self, version: Version) -> None:
        """Keep a version for Undo."""
        self.past.append(version)
        self.future.clear()
        self._gesture = None

    def _write(self, scenario: Scenario, gesture: object = None, must_play: bool = False) -> None:
        """Run a changed scenario, record the old one for Undo, and adopt the new one.

        With `must_play`, a change that would put a mistake into a sound scenario raises ScenarioError instead.
        """
        if scenario == self.scenario:
            return
        run = _run(scenario)
        if isinstance(run, ScenarioError) and must_play and not self.problems:
            if isinstance(run, Played):
                raise run
            raise ScenarioError(with_hints(scenario, run.problems))
        if not self._continues(gesture):
            self._remember(self._version)
        self._gesture = gesture
        if self.past[-1].scenario == scenario:  # a drag is back where it began, leaving nothing to undo
            self.past.pop()
            self._gesture = None
        self._become(scenario, run)

    def _become(self, scenario: Scenario, run: Timeline | ScenarioError | None = None) -> None:
        """Hold another scenario, and tell the widgets. `run` is its outcome, if that is already known."""
        if scenario.now != self.scenario.now:
            self._looking_at = None
        before = self.scenario
        self._hold(scenario, run or _run(scenario))
        if self.scenario == before:
            self.announce()  # no observer was called, but something else has changed, such as the action table

    def _hold(self, scenario: Scenario, run: Timeline | ScenarioError) -> None:
        """Store the scenario with its Timeline or its problems. Setting the trait calls the observers."""
        if isinstance(run, Timeline):
            self.timeline = run
            self.problems = ()
            scenario = run.scenario
        else:
            self.problems = with_hints(scenario, run.problems)
        self.set_trait("scenario", scenario)


def _new_events(before: Scenario, after: Scenario) -> list[str]:
    """The events that an edit during play has made at the clock. A change of names only rewords old ones."""
    if not before.now or before.names != after.names[: len(before.names)]:
        return []
    return [event.words for event in after.events if event.at == Moment(after.now) and event not in before.events]


def _run(scenario: Scenario) -> Timeline | ScenarioError:
    """The scenario's Timeline, or what is wrong with it."""
    try:
        return timeline_of(taken_as_played(scenario))  # one that was opened with a mistake has no record yet
    except ScenarioError as error:
        return error
