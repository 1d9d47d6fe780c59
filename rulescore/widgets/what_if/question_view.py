"""What the questions share: their layout, and the choices made in them."""

from collections.abc import Callable, Container, Mapping
from functools import cached_property, partial
from math import floor
from typing import Any, TypeVar

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation.quantities import with_unit
from rulescore.core.rules.outcomes import ERROR, Outcomes
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.markup import notice, para, quiet, tag
from rulescore.what_if import moments, survival
from rulescore.what_if.races import Points
from rulescore.widgets.kit.controls import Controls, stack
from rulescore.widgets.kit.jobs import BackgroundView, Job
from rulescore.widgets.kit.menu_search import MenuSearch
from rulescore.widgets.mistakes import mistakes

T = TypeVar("T")
# The menu choice for racing against a typed time, in place of a step.
A_TIME = "a time"
MOMENT_LABELS = ("This moment", "Against this one")


def headline(words: str) -> Markup:
    return tag("p", words, css="rs-headline", role="status")


def unplayable(ui: Controls, fight: Live) -> Markup:
    """What to show in place of a question while the fight has mistakes."""
    heading = f"To ask about this fight in {fight.system.title}, mend this here or in the Workbench."
    return mistakes(ui, fight, heading, fight.problems, with_editors=False)


def all_outcomes(
    ui: Controls, job: Job, scenarios: Mapping[T, Scenario], error: float = ERROR
) -> dict[T, Outcomes] | Markup:
    """Each scenario's outcomes, worked out in the background. Until all are known, a progress bar or message."""
    try:
        outcomes = job.follow(scenarios, partial(survival.each_estimated, scenarios, error)) or {}
    except ScenarioError as trouble:
        return quiet(f"Who is left standing is not known yet. {trouble.problems[0]}")
    if job.finished:
        return outcomes
    return job.progress(ui, len(outcomes) / len(scenarios), "Who is left standing?")


class QuestionView(BackgroundView):
    """A question: the controls that ask it on the left, and on the right its answer or why there is none."""

    question = ""  # in words, above the controls

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The user's choices, by each control's label.

        For a label "Until", "Until: scenario" holds the one that it was chosen in, to follow it through edits.
        """
        return {}

    @cached_property
    def _search(self) -> MenuSearch:
        return MenuSearch()

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        raise NotImplementedError

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        raise NotImplementedError

    def remember(self, label: str, value: object, scenario: Scenario) -> None:
        self.chosen |= {label: value, f"{label}: scenario": scenario}

    def pick(self, label: str, value: object) -> None:
        """Takes the user's choice, and has every question that shares it drawn again."""
        self.remember(label, value, self.fight.scenario)
        self.fight.announce()

    def choice(self, label: str) -> Any:
        """What was chosen under this label, or None.

        A chosen step is followed through edits: "Crowe step 2" becomes "Crowe step 3" if a step is put before it.
        While that step is deleted, the result is None. A choice is forgotten once a scenario of another title is open.
        """
        scenario = self.fight.scenario
        chosen_in = self.chosen.get(f"{label}: scenario", scenario)
        if chosen_in.title != scenario.title:
            self.chosen.pop(label, None)
        value = self.chosen.get(label)
        if isinstance(value, str):
            value = moments.followed(value, chosen_in, scenario)
        if value is not None:
            self.remember(label, value, scenario)
        return value

    def picked(self, label: str, among: Container[T], usual: T) -> T:
        """The user's choice if it is still `among` the options, and otherwise the default, `usual`."""
        value: T = self.choice(label)
        return value if value in among else usual

    def menu(
        self, ui: Controls, label: str, choices: Mapping[T, str], shown: T, pick: Callable[[str, T], None] | None = None
    ) -> Markup:
        """A menu whose choice is remembered. `choices` has the words for each."""
        options = [(words, choice) for choice, words in choices.items()]
        change = partial(pick or self.pick, label)
        menu = ui.select(label, options, shown, change, groups=self.fight.scenario.names)
        return menu + self._search.box(ui, label, options, change)

    def draw(self, ui: Controls) -> Markup:
        timeline = self.fight.current
        if timeline is None:
            return unplayable(ui, self.fight)
        if not timeline.lanes:
            return para("Your scenario has nobody in it yet. Open an example.")
        asked = self.ask(ui, timeline)
        if self.question:
            asked = quiet(self.question) + asked
        try:
            answer = self.answer(ui, timeline)
        except ScenarioError as error:
            answer = notice("This cannot be answered yet.", error.problems)
        return tag("div", stack(asked, css="rs-side"), stack(answer, css="rs-main"), css="rs-columns rs-question")


class RaceQuestion(QuestionView):
    """A question about two moments. They start as each side’s next shot, unless they are given.

    Questions that are given the same `picks`, at first an empty dict, ask about the same race.
    """

    def __init__(
        self, fight: Live, first: str | None = None, second: str | None = None, picks: dict[str, Any] | None = None
    ) -> None:
        self.chosen = {} if picks is None else picks
        for label, text in zip(MOMENT_LABELS, (first, second), strict=True):
            if text is not None:
                moments.find_raced_moment(fight.scenario, text)  # raises if there is no such moment
                self.remember(label, text, fight.scenario)
        super().__init__(fight)

    def _moments(self, timeline: Timeline) -> dict[str, str]:
        """The moment in each of the two menus, by label: the user's choice, or a default not already in use."""
        shown = {label: self.choice(label) for label in MOMENT_LABELS}
        spare = [text for text in moments.usual_moments(timeline) if text not in shown.values()]
        spare += [A_TIME, A_TIME]
        for label, text in shown.items():
            if not _is_moment(timeline.scenario, text):
                shown[label] = spare.pop(0)
        return shown

    def _seconds(self, label: str) -> str:
        return str(self.chosen.get(f"{label}: seconds", floor(self.fight.scenario.now) + 3))

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        asked = Markup()
        for label, text in self._moments(timeline).items():
            choices = moments.choices(timeline) | {A_TIME: "A time…"}
            choices.setdefault(text, text)
            if label in self.chosen and self.choice(label) != text:
                asked += quiet("The step that you chose is gone or played, so here is another.")
            asked += self.menu(ui, label, choices, text)
            if text == A_TIME:
                asked += ui.field(f"{label}: seconds", self._seconds(label), partial(self.pick, f"{label}: seconds"))
        return asked

    def racers(self, timeline: Timeline) -> list[str | None]:
        """The name of the combatant of each moment. A typed time is left out."""
        texts = self._moments(timeline).values()
        return [moments.find_raced_moment(timeline.scenario, text).who for text in texts if text != A_TIME]

    def points(self, timeline: Timeline) -> Points:
        """The two moments that race."""
        if timeline.scenario.now and not moments.choices(timeline):
            raise Mistake("nothing is still to come", "Give new orders at the Table, or choose As prepared.")
        points = []
        for label, text in self._moments(timeline).items():
            if text == A_TIME:
                text = with_unit(self._seconds(label), "s")
            points.append(moments.find_raced_moment(timeline.scenario, text))
        first, second = points
        if first == second:
            raise Mistake("a moment cannot race itself", "Choose another to set against it.")
        return first, second


def _is_moment(scenario: Scenario, text: str | None) -> bool:
    """Whether a choice from a menu still means something in this scenario."""
    if text is None:
        return False
    try:
        if text != A_TIME:
            moments.find_raced_moment(scenario, text)
    except Mistake:
        return False
    return True
