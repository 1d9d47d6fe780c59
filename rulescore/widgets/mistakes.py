"""What stops a scenario from being played. A missing figure can be given, and a hint taken, on the spot."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.edits import enemies, plans, roster
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import capitalised
from rulescore.core.notation import quantities
from rulescore.core.notation.fields import LABELS
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.widgets.combatants import enemy_ticks
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView

MOST_SHOWN = 20


class Item(NamedTuple):
    """One line of the list of mistakes."""

    name: str
    problem: Problem
    answer: Callable[[str], object] | None = None  # takes the figure that is missing
    party: str = ""  # the side, or the one with no side, whose enemies are not known


def _owner(scenario: Scenario, problem: Problem) -> int | None:
    """The place in the roster of the one whose figure, step or order is at fault."""
    match problem.field:
        case ("events", int(position), *_) if problem.order is not None:
            return scenario.index_of(scenario.subjects(scenario.events[position])[0])
        case ("combatants", int(index), *_):
            return index
    return None


def _missing_time(fight: Live, who: Combatant, problem: Problem) -> Item:
    """The line that asks how long an act takes, whether it is in a plan or an order."""
    position = int(problem.field[-1])  # in their plan, or else among the events
    if problem.order is not None:
        position = len(fight.scenario.steps_of(who.name, position)) + problem.order
    step = fight.scenario.steps_of(who.name)[position]

    def answer(text: str) -> None:
        fight.edit(plans.give_time, who.name, position + 1, quantities.price(quantities.with_unit(text, "s")))

    return Item(f"Seconds for {who.name}’s “{step.text}”", problem, answer)


def missing_figures(scenario: Scenario, problem: Problem) -> list[tuple[int, str]]:
    """The fields that would mend it, each as a place in the roster and a key."""
    index = _owner(scenario, problem)
    if index is None or problem.need in ((), ("load",), ("time",), ("enemies",)):
        return []
    # Whoever lacks one of these is asked for both at once.
    skills = [key for key in ("athletics", "running") if getattr(scenario.combatants[index], key) is None]
    if problem.need[0] in skills:
        return [(index, key) for key in skills]
    return [(index, ".".join(map(str, problem.need)))]


def figure_label(scenario: Scenario, index: int, key: str) -> str:
    """The words that ask for one of someone's figures."""
    unit = " in Actions" if key.endswith(".reload") else ""
    return f"{LABELS[key]}{unit} for {scenario.names[index]}"


def asking_party(scenario: Scenario, problem: Problem) -> str | None:
    """The side, or the one with no side, whose enemies must be named to mend it."""
    index = _owner(scenario, problem)
    if index is None or problem.need != ("enemies",):
        return None
    name = scenario.names[index]
    return scenario.side_of(name) or name


def _items(fight: Live, problem: Problem) -> Iterator[Item]:
    """The lines for one problem: questions if an answer would mend it, or else its own words."""
    scenario = fight.scenario
    owner = _owner(scenario, problem)
    if problem.need == ("time",) and owner is not None:
        yield _missing_time(fight, scenario.combatants[owner], problem)
    elif missing := missing_figures(scenario, problem):
        for index, key in missing:
            yield Item(figure_label(scenario, index, key), problem, partial(fight.edit, roster.set_field, index, key))
    elif party := asking_party(scenario, problem):
        yield Item(f"Enemies of {party}", problem, party=party)
    else:
        yield Item(str(problem), problem)


def _hints(ui: Controls, fight: Live, problem: Problem) -> list[Markup]:
    """Buttons that mend the problem at a press."""
    match problem.field:
        case ("combatants", int(index), "plan", int(position)):
            accept = partial(fight.edit, plans.set_step, index, position)
        case ("events", int(position)):
            accept = partial(fight.edit, plans.set_event, position)
        case ("enemies", _):
            return [ui.button("Forget it", partial(fight.edit, enemies.rewritten))]
        case _:
            return []
    return ui.hint_buttons(problem, accept)


def _editor(fight: Live, problem: Problem) -> Callable[[], None] | None:
    """An action that turns to the tab where the problem is explained beside its field. None if there is no such tab."""
    match problem.field:
        case ("combatants", int(index), "plan", int()):
            return partial(fight.choose, fight.scenario.names[index], "Plan")
        case ("combatants", int(index), str(part), *_) if part not in ("plan", "allocate"):
            return partial(fight.choose, fight.scenario.names[index], "Details")
        case ("events", int()):
            return partial(fight.choose, None, "Events")
    return None


def mistakes(ui: Controls, fight: Live, heading: str, problems: Sequence[Problem], with_editors: bool = True) -> Markup:
    """The problems as a list under a heading. `with_editors` only points to those that another tab explains."""
    if not problems:
        return Markup()
    if len(problems) > MOST_SHOWN:
        heading += f" These are the first {MOST_SHOWN} of {len(problems)}."
    items = {item.name: item for problem in problems[:MOST_SHOWN] for item in _items(fight, problem)}

    def draw(_: int, item: Item) -> Markup:
        problem = item.problem
        show = None
        if with_editors:
            show = _editor(fight, problem)
        if item.answer:
            why = None
            if not show:
                why = tag("small", f"{capitalised(problem.why)}.")
            words = tag("div", item.name, why, css="rs-grow")
            return ui.keyed("li", row(words, ui.field(item.name, "", item.answer, name=item.name)))
        if item.party:
            question = f"Whom do you mean by “the enemy” of {item.party}?"
            return ui.keyed("li", question, enemy_ticks(ui, fight, item.party))
        if show:
            return ui.keyed("li", row(ui.button(f"Show {problem.place}", show)))
        return ui.keyed("li", row(tag("div", item.name, css="rs-grow"), *_hints(ui, fight, problem)))

    listed = tag("ul", *ui.each("mistakes", list(items.values()), draw), css="rs-mistakes")
    tone = "rs-bad"
    if all(problem.need for problem in problems):
        tone = ""  # a figure yet to be given is no fault
    return tag("div", markup.para(heading, "rs-event"), listed, css=f"rs-notice {tone}")


class Mistakes(FightView):
    """What stops the scenario from being played. `with_editors` points to the tab that explains each mistake."""

    def __init__(self, fight: Live, with_editors: bool = False) -> None:
        self._with_editors = with_editors
        super().__init__(fight)

    def draw(self, ui: Controls) -> Markup:
        heading = "Settle this first."
        if self.fight.timeline:
            heading = "The results are out of date until this is settled."
        return mistakes(ui, self.fight, heading, self.fight.problems, self._with_editors)
