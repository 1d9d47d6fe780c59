"""Forms that build a value, for people who would rather pick than type. No answer is read as notation."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from markupsafe import Markup

from ..campaign.live import Live
from ..model.problems import Mistake
from ..model.scenario import Scenario
from ..model.steps import Moment
from ..model.words import tidy
from ..notation import quantities
from ..views import markup
from ..views.drawing import clipped
from .controls import Controls, Options, same

T = TypeVar("T")
Answers = Mapping[str, Any]
Questions = dict[str, str | Options[Any]]
MOST_MOMENTS = 2000


class Form(NamedTuple, Generic[T]):
    questions: Questions
    build: Callable[[Answers], T]


class Picker:
    """A list of forms, and the chosen one. None is chosen at first, so its button is not taken for another's."""

    def __init__(self, label: str, button: str) -> None:
        self._label, self._button, self._chosen = label, button, ""

    def _choose(self, name: str) -> None:
        self._chosen = name

    def draw(self, ui: Controls, forms: Mapping[str, Form[T]], take: Callable[[T], object]) -> Markup:
        form = forms.get(self._chosen)
        chooser = ui.select(self._label, [("Choose…", ""), *same(forms)], self._chosen if form else "", self._choose)
        if form is None:
            return chooser
        if [] in form.questions.values():
            return chooser + markup.quiet("Add another combatant first.")
        return chooser + ui.form(self._chosen, form.questions, self._button, lambda given: take(form.build(given)))


def step_moments(scenario: Scenario, but: str = "") -> Options[Moment]:
    moments = [
        (clipped(f"{name} step {number}: {step.text}", len(name) + 50), Moment(who=name, step=number))
        for name in scenario.names
        if name != but
        for number, step in enumerate(scenario.steps_of(name), 1)
    ]
    return moments[:MOST_MOMENTS]


def own_unit(fight: Live) -> str:
    """The unit that the scenario's distances are written in, or else the system's."""
    scenario = fight.scenario
    written = [who.position for who in scenario.combatants]
    written += [step.move.distance for step in scenario.all_steps() if step.move]
    return next((each.unit for each in written if each), fight.system.distance_unit)


def delay(answers: Answers) -> Fraction:
    return quantities.duration(quantities.with_unit(answers["Plus seconds"] or "0", "s"))


def words_in(answers: Answers, label: str) -> str:
    if not (words := tidy(answers[label])):
        raise Mistake(f"“{label}” is empty", "Fill it in.")
    return words
