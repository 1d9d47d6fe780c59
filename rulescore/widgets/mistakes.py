"""The list of what stops a scenario from being played. A missing figure can be given on the spot."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..edits import plans, roster
from ..files import fields, quantities
from ..rules.problems import Problem
from ..rules.words import capitalised
from ..views import markup
from . import grid
from .controls import fill, reveal
from .grid import Row
from .page import ScenarioPage

MOST_SHOWN = 20


class Mistakes:
    def __init__(self, page: ScenarioPage, go_to: Callable[[Problem], None] | None = None) -> None:
        self._page, self._go_to = page, go_to
        self._heading, self._grid = page.ui.html(), page.ui.grid("rs-needs")
        self.box = page.ui.column(self._heading, self._grid, css="rs-notice rs-bad")

    def show(self, heading: str, problems: Sequence[Problem]) -> None:
        reveal(self.box, heading)
        more = f" These are the first {MOST_SHOWN} of {len(problems)}." if len(problems) > MOST_SHOWN else ""
        fill(self._heading, markup.para(heading + more, "rs-event") if heading else None)
        rows = {row.key: row for problem in problems[:MOST_SHOWN] for row in self._rows(problem)}
        self._grid.show(list(rows.values()))

    def _rows(self, problem: Problem) -> Iterator[Row]:
        page, need = self._page, problem.need
        if not need or need == ("load",) or (problem.field[0] != "combatants" and problem.order is None):
            go = [grid.button("Show", f"Show {problem.place}", partial(self._go_to, problem))] if self._go_to else []
            yield Row(str(problem), [grid.text(problem), *go])
            return
        scenario, owner = page.scenario, int(problem.field[1])
        index = owner if problem.order is None else scenario.position(scenario.events[owner].subject)
        who = scenario.combatants[index]
        if need == ("time",):
            if problem.order is None:
                position = int(problem.field[3])
                step, give = who.plan[position], partial(page.edit, plans.give_time, owner, position)
            else:
                step = scenario.events[owner].steps[problem.order]
                give = partial(page.edit, plans.give_order_time, owner, problem.order)
            label = f"Seconds for {who.name}’s “{step.text}”"
            yield self._asking(label, problem, lambda text: give(quantities.price(quantities.with_unit(text, "s"))))
            return
        skills = [key for key in ("athletics", "running") if getattr(who, key) is None]
        for key in skills if need[0] in skills else [".".join(map(str, need))]:
            spec = (fields.WEAPON if need[0] == "weapon" else fields.COMBATANT)[key.split(".")[-1]]
            unit = " in Actions" * (key == "weapon.reload")
            yield self._asking(
                f"{spec.label}{unit} for {who.name}", problem, partial(page.edit, roster.set_field, index, key)
            )

    def _asking(self, label: str, problem: Problem, answer: Callable[[str], None]) -> Row:
        why = f"{capitalised(problem.why)}."
        return Row(label, [grid.text(label, why), grid.entry("", label, answer)])
