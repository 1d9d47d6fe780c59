"""What the questions share: their layout, and the choices made in them."""

from collections.abc import Container, Mapping
from functools import cached_property, partial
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
from rulescore.widgets.mistakes import mistakes

K = TypeVar("K")
A_TIME = "a time"
MOMENT_LABELS = ("This moment", "Against this one")


def headline(words: str) -> Markup:
    return tag("p", words, css="rs-headline", role="status")


def unplayable(ui: Controls, fight: Live) -> Markup:
    heading = f"To ask about this fight in {fight.system.title}, mend this here or in the Workbench."
    return mistakes(ui, fight, heading, fight.problems, with_editors=False)


def all_outcomes(
    ui: Controls, job: Job, scenarios: Mapping[K, Scenario], error: float = ERROR
) -> dict[K, Outcomes] | Markup:
    """The outcomes of each or, until they are all known, what to show in their place."""
    try:
        found = job.follow(scenarios, partial(survival.each_estimated, scenarios, error)) or {}
    except ScenarioError as trouble:
        return quiet(f"Who is left standing is not known yet. {trouble.problems[0]}")
    return found if job.finished else job.progress(ui, len(found) / len(scenarios), "Who is left standing?")


class QuestionView(BackgroundView):
    """What is asked, beside its answer. Why it cannot be answered stands where the answer would."""

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """What has been chosen, by each control's label."""
        return {}

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        raise NotImplementedError

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        raise NotImplementedError

    def remember(self, label: str, value: object, scenario: Scenario) -> None:
        self.chosen |= {label: value, f"{label}: in": scenario}

    def pick(self, label: str, value: object) -> None:
        self.remember(label, value, self.fight.scenario)
        self.fight.announce()

    def choice(self, label: str) -> Any:
        """A step that was chosen stays the same step through edits. While it is gone, nothing is chosen."""
        value, scenario = self.chosen.get(label), self.fight.scenario
        if isinstance(value, str):
            value = moments.followed(value, self.chosen.get(f"{label}: in", scenario), scenario)
        if value is not None:
            self.remember(label, value, scenario)
        return value

    def picked(self, label: str, among: Container[K], usual: K) -> K:
        """A choice is remembered even while it is not on offer."""
        value: K = self.choice(label)
        return value if value in among else usual

    def draw(self, ui: Controls) -> Markup:
        timeline = self.fight.current
        if timeline is None:
            return unplayable(ui, self.fight)
        if not timeline.lanes:
            return para("Your scenario has nobody in it yet. Open an example.")
        asked = self.ask(ui, timeline)
        try:
            answer = self.answer(ui, timeline)
        except ScenarioError as error:
            answer = notice("This cannot be answered yet.", error.problems)
        return tag("div", stack(asked, css="rs-side"), stack(answer, css="rs-main"), css="rs-columns rs-question")


class RaceInquiry(QuestionView):
    """A question about two moments. They start as each side’s next shot, unless they are given.

    Questions that are given the same `picks`, at first an empty dict, ask about the same race.
    """

    question = ""

    def __init__(
        self, fight: Live, first: str | None = None, second: str | None = None, picks: dict[str, Any] | None = None
    ) -> None:
        self.chosen = {} if picks is None else picks
        for label, text in zip(MOMENT_LABELS, (first, second), strict=True):
            if text is not None:
                moments.find_point(fight.scenario, text)
                self.remember(label, text, fight.scenario)
        super().__init__(fight)

    def _moments(self, timeline: Timeline) -> list[str]:
        scenario = timeline.scenario
        picked = [self.choice(label) for label in MOMENT_LABELS]
        given = [text if text == A_TIME or _names_a_moment(scenario, text) else None for text in picked]
        spare = (text for text in moments.usual_moments(timeline) if text not in given)
        return [text or next(spare, A_TIME) for text in given]

    def _seconds(self, label: str) -> str:
        return str(self.chosen.get(f"{label}: seconds", "3"))

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        asked = quiet(self.question) if self.question else Markup()
        for label, text in zip(MOMENT_LABELS, self._moments(timeline), strict=True):
            choices = moments.choices(timeline.scenario) | {A_TIME: "A time…"}
            choices.setdefault(text, text)
            if label in self.chosen and self.choice(label) is None:
                asked += quiet("The step that you chose is gone, so this is another.")
            options = [(words, each) for each, words in choices.items()]
            asked += ui.select(label, options, text, partial(self.pick, label))
            if text == A_TIME:
                asked += ui.field(f"{label}: seconds", self._seconds(label), partial(self.pick, f"{label}: seconds"))
        return asked

    def racers(self, timeline: Timeline) -> list[str | None]:
        return [moments.find_point(timeline.scenario, text).who for text in self._moments(timeline) if text != A_TIME]

    def points(self, timeline: Timeline) -> Points:
        first, second = (
            moments.find_point(timeline.scenario, with_unit(self._seconds(label), "s") if text == A_TIME else text)
            for label, text in zip(MOMENT_LABELS, self._moments(timeline), strict=True)
        )
        if first == second:
            raise Mistake("a moment cannot race itself", "Choose another to set against it.")
        return first, second


def _names_a_moment(scenario: Scenario, text: str | None) -> bool:
    try:
        return text is not None and bool(moments.find_point(scenario, text))
    except Mistake:
        return False
