"""Sweeping one or two numbers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from ...edits.numbers import Number, numbers
from ...files import quantities
from ...rules.scenario import Scenario
from ...rules.simulate import simulate
from ...rules.words import exact, number
from ...views import markup
from ...views.timeline_chart import timeline_chart
from ...views.whatif_charts import sweep_chart
from ...whatif import races, sweeps
from ...whatif.sweeps import Axis, Cell, Sweep
from ..controls import Controls, offer, reveal
from .stage import Job

if TYPE_CHECKING:
    from .page import WhatIf

PLOTS = [
    ("Finish time of the first moment", "end"),
    ("Its margin over the second", "margin"),
    ("Its chance to hit", "hit_chance"),
]
USUAL_VALUES = 12


class _AxisForm:
    def __init__(self, ui: Controls, label: str, optional: bool, changed: Callable[[str], None]) -> None:
        self._optional = optional
        self._known: dict[str, Number] = {}
        self._ranged: object = None
        self.pinned: str | None = None
        self._number = ui.dropdown(label, change=changed, css="")
        self._bounds = [ui.text(f"{label}: {part}", changed, css="rs-third") for part in ("from", "to", "step")]
        self._range = ui.row(*self._bounds)
        self.box = ui.column(self._number, self._range)

    def pin(self) -> None:
        self.pinned = self._number.value

    def show(self, known: dict[str, Number], usual: list[str]) -> str:
        """A pinned number is remembered while the other system lacks it."""
        choices = [("Nothing", "")] * self._optional + [(each.title, name) for name, each in known.items()]
        wanted = (name for name in (self.pinned, *usual, "") if name in known or name == "")
        self._known = known
        each = known.get(offer(self._number, choices, next(wanted)) or "")
        reveal(self._range, each)
        if each and (each.name, each.value) != self._ranged:
            self._ranged = (each.name, each.value)
            high = min(each.high, max(each.low + each.step * (USUAL_VALUES - 1), 2 * each.value))
            step = each.step * max(1, (high - each.low) // each.step // (2 * USUAL_VALUES))
            for box, value in zip(self._bounds, (each.low, high, step), strict=True):
                box.value = exact(value)
        return each.name if each else ""

    def axes(self) -> list[Axis]:
        if each := self._known.get(self._number.value):
            return [Axis(each.name, each, sweeps.spread(*(quantities.number(box.value) for box in self._bounds)))]
        return []


class SweepPane:
    def __init__(self, page: WhatIf) -> None:
        self._page = page
        ui = page.ui
        self._picked: Cell | None = None
        self._variant: tuple[str, Scenario] | None = None
        self._forms = [_AxisForm(ui, label, label == "And", self._pin) for label in ("Vary", "And")]
        self._source = page.source
        self._plot = ui.dropdown("Plot", PLOTS, lambda _: ui.redraw(), css="")
        self._keep = ui.button(
            "Keep this cell as a variant", lambda: page.keep(*self._variant) if self._variant else None
        )
        self.box = ui.column(page.moments.box, *(form.box for form in self._forms), self._plot, ui.row(self._keep))

    def _pin(self, _: str) -> None:
        """Once either axis is touched, neither changes by itself."""
        for form in self._forms:
            form.pin()
        self._page.redraw()

    def _start(self, sweep: Sweep) -> Job:
        self._picked = None
        return Job(sweeps.cells(sweep), sweep.size)

    def _pick(self, cells: list[Cell], x: float, y: float) -> None:
        def distance(cell: Cell) -> float:
            return sum(abs(float(value) - at) for value, at in zip(cell.values, (x, y), strict=False))

        self._picked = min(cells, key=distance)
        self._page.redraw()
        self._page.bridge.bring_into_view(".rs-second")

    def draw(self) -> None:
        page, stage, scenario = self._page, self._page.stage, self._page.run.scenario
        known = {each.name: each for each in numbers(scenario) if each.matters}
        reveal(self._keep, False)
        points = page.moments.points(scenario)
        if self._source != page.source:
            self._source = page.source
            for form in self._forms:
                form.pinned = None
        # Until the user picks, the racers' own figures are varied.
        usual = [
            name
            for kind in ("actions", "athletics", "distance")
            for point in points
            for name, each in known.items()
            if (each.kind, each.who) == (kind, point.who)
        ]
        across = self._forms[0].show(known, usual)
        self._forms[1].show(known, [name for name in usual if name != across])
        quantity = self._plot.value
        axes = [axis for form in self._forms for axis in form.axes()]
        sweep = sweeps.checked(Sweep(scenario, axes, *points, quantity == "hit_chance", quantity == "margin"))
        question = (scenario, [(axis.name, axis.values) for axis in axes], points, quantity)
        job = stage.job(question, partial(self._start, sweep))
        if job.running:
            stage.show("Sweeping…")
            return
        stage.clicked = partial(self._pick, job.results)
        self._show(sweep, job.results, quantity)

    def _show(self, sweep: Sweep, cells: list[Cell], quantity: str) -> None:
        stage, picked = self._page.stage, self._picked
        answer, chart = sweeps.answer(sweep, cells, quantity), sweep_chart(sweep, cells, quantity, stage.chart.width)
        if picked is None:
            standing = "Where the loser goes down first, the margin is what it would have been. " * sweep.standing
            stage.show(
                answer, chart, markup.para(f"{standing}Click a cell or a point to see its timeline.", "rs-quiet")
            )
            return
        values: list[tuple[Axis, Fraction]] = list(zip(sweep.axes, picked.values, strict=True))
        name = ", ".join(f"{axis.name} {number(value)}" for axis, value in values)
        if picked.status == sweeps.FAILED:
            stage.show(
                answer, chart, markup.part("notice", f"With {name}, the scenario cannot be played.", [picked.why])
            )
            return
        timeline = simulate(sweeps.scenario_at(sweep, picked.values))
        self._variant = (name[:80], timeline.scenario)
        reveal(self._keep, True)
        race = races.run_race(timeline, sweep.measure, sweep.against or sweep.measure)
        caption = markup.heading(f"With {name}") + markup.para(races.answer(timeline, race))
        stage.show(answer, chart, second=(caption, timeline_chart(timeline, stage.chart.width)))
