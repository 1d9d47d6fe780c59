"""What stops a scenario from being played. A missing figure can be given, and a hint taken, on the spot."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.edits import enemies, plans, roster
from rulescore.core.live.live import Live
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
    name: str
    problem: Problem
    answer: Callable[[str], object] | None = None  # takes the figure that is missing


def _owner(scenario: Scenario, problem: Problem) -> int | None:
    """The place in the roster of the one whose figure, step or order is at fault."""
    if problem.order is not None:
        return scenario.index_of(scenario.subjects(scenario.events[int(problem.field[1])])[0])
    return int(problem.field[1]) if problem.field[:1] == ("combatants",) else None


def missing_figures(scenario: Scenario, problem: Problem) -> list[tuple[int, str]]:
    """Whose field, and which, would mend it."""
    if problem.need in ((), ("load",), ("time",), ("enemies",)) or (index := _owner(scenario, problem)) is None:
        return []
    skills = [key for key in ("athletics", "running") if getattr(scenario.combatants[index], key) is None]
    return [(index, key) for key in (skills if problem.need[0] in skills else [".".join(map(str, problem.need))])]


def figure_label(scenario: Scenario, index: int, key: str) -> str:
    return f"{LABELS[key]}{' in Actions' if key.endswith('.reload') else ''} for {scenario.names[index]}"


def asking_party(scenario: Scenario, problem: Problem) -> str | None:
    """The side, or the one with no side, whose enemies must be told to mend it."""
    if problem.need != ("enemies",) or (index := _owner(scenario, problem)) is None:
        return None
    return scenario.side_of(scenario.names[index]) or scenario.names[index]


def _items(fight: Live, problem: Problem) -> Iterator[Item]:
    scenario = fight.scenario
    if problem.need == ("time",) and (index := _owner(scenario, problem)) is not None:
        who, owner = scenario.combatants[index], int(problem.field[1])
        if problem.order is None:
            position = int(problem.field[3])
            step, give = who.plan[position], partial(fight.edit, plans.give_time, owner, position)
        else:
            step = scenario.events[owner].steps[problem.order]
            give = partial(fight.edit, plans.give_order_time, owner, problem.order)
        label = f"Seconds for {who.name}’s “{step.text}”"
        yield Item(label, problem, lambda text: give(quantities.price(quantities.with_unit(text, "s"))))
    elif missing := missing_figures(scenario, problem):
        for each in missing:
            yield Item(figure_label(scenario, *each), problem, partial(fight.edit, roster.set_field, *each))
    elif party := asking_party(scenario, problem):
        yield Item(f"Enemies of {party}", problem)
    else:
        yield Item(str(problem), problem)


def _hints(ui: Controls, fight: Live, problem: Problem) -> list[Markup]:
    match problem.field:
        case ("combatants", int(index), "plan", int(position)):
            accept = partial(fight.edit, plans.set_step, index, position)
        case ("events", int(position)):
            accept = partial(fight.edit, plans.set_event, position)
        case ("enemies", _):
            return [ui.button("Forget it", partial(fight.edit, enemies.rewritten))]
        case _:
            return []
    return [ui.button(f"Use “{hint}”", partial(accept, hint)) for hint in problem.hints]


def _editor(fight: Live, problem: Problem) -> Callable[[], None] | None:
    """What turns to the editor that explains it beside its field, if one does."""
    match problem.field:
        case ("combatants", int(index), "plan", int()):
            return partial(fight.choose, fight.scenario.names[index], "Plan")
        case ("combatants", int(index), str(part), *_) if part not in ("plan", "allocate"):
            return partial(fight.choose, fight.scenario.names[index], "Details")
        case ("events", int()):
            return partial(fight.choose, None, "Events")
    return None


def mistakes(ui: Controls, fight: Live, heading: str, problems: Sequence[Problem], with_editors: bool = True) -> Markup:
    if not problems:
        return Markup()
    if len(problems) > MOST_SHOWN:
        heading += f" These are the first {MOST_SHOWN} of {len(problems)}."
    items = {item.name: item for problem in problems[:MOST_SHOWN] for item in _items(fight, problem)}

    def draw(_: int, item: Item) -> Markup:
        problem = item.problem
        show = _editor(fight, problem) if with_editors else None
        if item.answer:
            why = None if show else tag("small", f"{capitalised(problem.why)}.")
            words = tag("div", item.name, why, css="rs-grow")
            return ui.keyed("li", row(words, ui.field(item.name, "", item.answer, name=item.name)))
        if party := asking_party(fight.scenario, problem):
            return ui.keyed("li", f"Whom do you mean by “the enemy” of {party}?", enemy_ticks(ui, fight, party))
        if show:
            return ui.keyed("li", row(ui.button(f"Show {problem.place}", show)))
        return ui.keyed("li", row(tag("div", item.name, css="rs-grow"), *_hints(ui, fight, problem)))

    listed = tag("ul", *ui.each("mistakes", list(items.values()), draw), css="rs-mistakes")
    tone = "" if all(problem.need for problem in problems) else "rs-bad"  # a figure yet to be given is no fault
    return tag("div", markup.para(heading, "rs-event"), listed, css=f"rs-notice {tone}")


class Mistakes(FightView):
    """`with_editors` leaves each mistake to be explained in the tab that edits it, and only points there."""

    def __init__(self, fight: Live, with_editors: bool = False) -> None:
        self._with_editors = with_editors
        super().__init__(fight)

    def draw(self, ui: Controls) -> Markup:
        heading = "The results are out of date until this is settled." if self.fight.timeline else "Settle this first."
        return mistakes(ui, self.fight, heading, self.fight.problems, self._with_editors)
