"""What the What-if page asks about: a worked question, or the user's own scenario, under either system."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from ...campaign.library import example
from ...campaign.live import Change, Live, Notice
from ...model.scenario import Scenario, SystemName
from ...rules.systems import SYSTEMS
from ..controls import Controls, row, same
from ..toolbar import troubles, undo_buttons
from ..view import FightView
from .inquiry import MOMENT_LABELS, picks_of

MINE = "Your open scenario"
SCRATCH, KEEP = "This is a scratch copy, so your changes to it are not saved.", "Make it mine"


class Worked(NamedTuple):
    """A question on one of the examples."""

    example: str
    tab: str
    moments: tuple[str, ...] = ()


def _under(system: SystemName, scenario: Scenario) -> Scenario:
    if scenario.system == system and all(variant.system == system for _, variant in scenario.variants):
        return scenario
    variants = tuple((name, replace(variant, system=system)) for name, variant in scenario.variants)
    return replace(scenario, system=system, variants=variants)


class Exploring(Live):
    """A window on `own`, or on a scratch copy of a worked question. Edits go to whichever is on show."""

    def __init__(self, own: Live, worked: Mapping[str, Worked]) -> None:
        super().__init__(Scenario())
        self.own, self.worked = own, worked
        self.question, self.source = MINE, own
        self._copies: dict[str, Live] = {}
        self._tried: SystemName | None = None  # a system other than the scenario's own
        self._own_seen = own.scenario
        own.watchers.append(self._follow_own)
        self.turn_to(MINE if len(own.scenario.names) > 1 else next(iter(worked), MINE))

    def turn_to(self, question: str) -> None:
        worked = self.worked.get(question)
        if worked and question not in self._copies:
            self._copies[question] = Live(example(worked.example))
            self._copies[question].watchers.append(self._follow)
        self.question, self.source = question, self._copies.get(question, self.own)
        self._tried = None
        self._take()
        picks_of(self).clear()
        picks_of(self).update(zip(MOMENT_LABELS, worked.moments if worked else (), strict=False))
        self.choose(None, worked.tab if worked else "")

    def try_under(self, system: SystemName) -> None:
        """Only the view changes: the scenario keeps its own system."""
        self._tried = system
        self._follow()

    def edit(self, change: Change, *values: Any, gesture: object = None) -> None:
        def as_shown(scenario: Scenario) -> Scenario:
            return _under(scenario.system, change(_under(self.scenario.system, scenario), *values))

        self.source.edit(as_shown, gesture=gesture)
        if self.source is not self.own and len(self.source.past) == 1:
            self.source.notice = Notice(SCRATCH, answers={KEEP: self.make_mine})

    def make_mine(self) -> None:
        """What was open goes to the library's bin."""
        self.own.open(self.source.scenario)

    def open(self, scenario: Scenario) -> None:
        self.source.open(scenario)

    def undo(self) -> None:
        self.source.undo()

    def redo(self) -> None:
        self.source.redo()

    def catch_up(self) -> None:
        self.own.catch_up()

    def take_notice(self) -> Notice | None:
        return self.own.take_notice() or self.source.take_notice()

    def _take(self) -> None:
        source = self.source
        self.own_acts = self.own.own_acts
        self._scenario = _under(self._tried or source.scenario.system, source.scenario)
        if self._scenario is source.scenario:
            self.timeline, self.problems = source.timeline, source.problems
        else:
            self._run()

    def _follow(self) -> None:
        self._take()
        self.announce()

    def _follow_own(self) -> None:
        """Whoever changes their scenario, here or on another page, wants to ask about it."""
        before, now = self._own_seen, self.own.scenario
        self._own_seen = now
        another = (before.title, before.system) != (now.title, now.system)
        if another or (self.question != MINE and before != now):
            self.turn_to(MINE)
        else:
            self._follow()


class QuestionBar(FightView):
    """Chooses the question and the system, and undoes changes to what is on show."""

    def __init__(self, fight: Exploring) -> None:
        self._exploring = fight
        super().__init__(fight)

    def draw(self, ui: Controls) -> Markup:
        fight, source = self._exploring, self._exploring.source
        systems = [(system.title, name) for name, system in SYSTEMS.items()]
        questions = same([*fight.worked, MINE])
        changed_copy = source is not fight.own and source.past
        bar = row(
            ui.toggles("Question", questions, fight.question, fight.turn_to, css="rs-grow rs-on-wide"),
            ui.select("Question", questions, fight.question, fight.turn_to, name="Question", css="rs-on-narrow"),
            ui.button(KEEP, fight.make_mine) if changed_copy else None,
            ui.toggles("System", systems, fight.scenario.system, fight.try_under),
            undo_buttons(ui, source),
        )
        return bar + troubles(ui, fight.own)
