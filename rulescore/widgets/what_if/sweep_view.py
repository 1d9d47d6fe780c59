"""Sweeping one or two numbers."""

from dataclasses import replace
from functools import partial
from math import ceil

from markupsafe import Markup

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import exact, number
from rulescore.core.notation import quantities
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import Number, NumberKind
from rulescore.core.numbers.sides import COPIES
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.views.markup import heading, notice, para, quiet, tag
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.what_if import races, survival, sweep_words, sweeps, variants
from rulescore.what_if.answer_charts import race_chart
from rulescore.what_if.survival_measures import SurvivalMeasure, stakes
from rulescore.what_if.sweep_chart import cell_at, sweep_chart
from rulescore.what_if.sweeps import Axis, Cell, Quantity
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.what_if.question_view import RaceInquiry, headline

ACROSS, UP, STAKE = "Vary", "And", "The chance that"
PARTS = ("from", "to", "step")
PLOTS = {
    "Who wins": Quantity.WINNER,
    "Time of the first moment": Quantity.TIME,
    "Its margin over the second": Quantity.MARGIN,
    "Its chance to hit": Quantity.HIT_CHANCE,
    "Who is left standing": Quantity.STANDING,
}
USUAL_KINDS = (NumberKind.ACTIONS, NumberKind.ATHLETICS, NumberKind.DISTANCE)
USUAL_VALUES = 12
ROUND_STRIDES = (1, 2, 5, 10, 20, 50, 100)


class Sweep(RaceInquiry):
    """How does a race go for every value of one or two numbers?"""

    _opened: Cell | None = None
    _varied: dict[str, Number | None]  # set as the question is drawn

    @property
    def _quantity(self) -> Quantity:
        return self.picked("Plot", PLOTS.values(), Quantity.WINNER)

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        scenario = timeline.scenario
        known = {each.name: each for each in numbers(scenario) if each.matters}
        usual = self._usual(timeline, known)
        across = self.picked(ACROSS, known, usual[0] if usual else next(iter(known), ""))
        # A chance takes hundreds of fights to a cell, so it starts with one number.
        second = [] if self._quantity is Quantity.STANDING else [name for name in usual if name != across]
        up = self.picked(UP, [*known, ""], second[0] if second else "")
        self._varied = {ACROSS: known.get(across), UP: known.get(up)}
        options = [(each.title, name) for name, each in known.items()]
        asked = ui.select("Plot", list(PLOTS.items()), self._quantity, partial(self.pick, "Plot"))
        if self._quantity is Quantity.STANDING:
            choices = [(stake.label, stake) for stake in stakes(scenario)]
            asked += ui.select(STAKE, choices, self._stake(scenario), partial(self.pick, STAKE))
        else:
            asked += super().ask(ui, timeline)
        asked += ui.select(ACROSS, options, across, partial(self._vary, ACROSS)) + self._ask_range(ui, ACROSS)
        asked += ui.select(UP, [("Nothing", ""), *options], up, partial(self._vary, UP)) + self._ask_range(ui, UP)
        return asked

    def _stake(self, scenario: Scenario) -> SurvivalMeasure:
        known = stakes(scenario)
        return self.picked(STAKE, known, known[0])

    def _usual(self, timeline: Timeline, known: dict[str, Number]) -> list[str]:
        """Until the user picks: the racers' own figures or, for a chance, the gap and then the aim."""
        if self._quantity is Quantity.STANDING:
            whose = self._stake(timeline.scenario).whose
            theirs = [each for each in known.values() if whose in (each.who, each.side) or each.kind is NumberKind.GAP]
            kinds = (NumberKind.GAP, NumberKind.AIM, NumberKind.CHANCE, *USUAL_KINDS)
            return [each.name for kind in kinds for each in theirs if each.kind is kind]
        theirs = [each for who in self.racers(timeline) for each in known.values() if each.who == who]
        return [each.name for kind in USUAL_KINDS for each in theirs if each.kind is kind]

    def _vary(self, label: str, value: str) -> None:
        """Once either axis is touched, neither changes by itself."""
        for axis, each in self._varied.items():
            self.chosen.setdefault(axis, each.name if each else "")
        self.pick(label, value)

    def _range(self, each: Number) -> list[str]:
        high = min(each.high, max(each.low + each.step * (USUAL_VALUES - 1), 2 * each.value))
        strides = (high - each.low) / (each.step * USUAL_VALUES)
        step = each.step * next((stride for stride in ROUND_STRIDES if stride >= strides), ceil(strides))
        usual = dict(zip(PARTS, (each.low, high, step), strict=True))
        return [self.chosen.get(f"{each.name} {part}", exact(usual[part])) for part in PARTS]

    def _ask_range(self, ui: Controls, label: str) -> Markup:
        if (each := self._varied[label]) is None:
            return Markup()
        fields = (
            ui.field(f"{label}: {part}", text, partial(self._bound, f"{each.name} {part}"))
            for part, text in zip(PARTS, self._range(each), strict=True)
        )
        return row(*fields, css="rs-range")

    def _bound(self, key: str, text: str) -> None:
        quantities.number(text)
        self._vary(key, text)

    def _sweep(self, timeline: Timeline) -> sweeps.Sweep:
        scenario, varied = replace(timeline.scenario, variants=()), filter(None, self._varied.values())
        axes = [Axis(each.name, each, sweeps.spread(*map(quantities.number, self._range(each)))) for each in varied]
        if self._quantity is Quantity.STANDING:
            return sweeps.checked(sweeps.Sweep(scenario, axes, measure=self._stake(scenario), error=survival.ROUGH))
        measure, against = self.points(timeline)
        plan = sweeps.Sweep(
            scenario,
            axes,
            measure=measure,
            against=against,
            chance=self._quantity is Quantity.HIT_CHANCE,
            past_a_fall=self._quantity in (Quantity.WINNER, Quantity.MARGIN),
        )
        return sweeps.checked(plan)

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        job, quantity = self.job, self._quantity
        sweep = self._sweep(timeline)
        question = sweep._replace(axes=[]), [(axis.name, axis.values) for axis in sweep.axes]
        cells = job.follow(question, partial(sweeps.in_slices, sweep)) or []
        shown = job.progress(ui, len(cells) / sweep.size, f"{len(cells):,} of {sweep.size:,}")
        if job.running or not cells:
            return shown
        words = sweep_words.answer(sweep, cells, quantity)
        chart = sweep_chart(sweep, cells, quantity, self.width)
        shown += headline(words) + ui.chart(chart, words, partial(self._open, cells))
        shown += quiet(f"{_reading(sweep, cells, quantity)}Click a cell or a point to see its timeline.")
        if self._opened and any(cell is self._opened for cell in cells):
            shown += tag("div", self._cell(ui, sweep, self._opened), css="rs-opened")
        return shown

    def _open(self, cells: list[Cell], x: float, y: float) -> None:
        self._opened = cell_at(cells, x, y)
        self.bring_into_view(".rs-opened")

    def _cell(self, ui: Controls, sweep: sweeps.Sweep, cell: Cell) -> Markup:
        values = zip(sweep.axes, cell.values, strict=True)
        name = ", ".join(f"{axis.name} {number(value)}" for axis, value in values)
        if cell.failed:
            return notice(f"With {name}, the scenario cannot be played.", [cell.why])
        timeline = simulate(sweeps.scenario_at(sweep, cell.values))
        if isinstance(sweep.measure, SurvivalMeasure) or sweep.against is None:
            words = f"{survival.answer(cell.outcomes) if cell.outcomes else ''} If no unrolled shot hits, it goes so:"
            chart = timeline_chart(timeline, self.width)
        else:
            points = (sweeps.point_in(timeline.scenario, sweep, point) for point in (sweep.measure, sweep.against))
            race = races.run_race(timeline, *points)
            words, chart = races.answer(race), race_chart(race, self.width)
        shown = heading(f"With {name}") + para(words) + ui.chart(chart, words)
        return shown + ui.button("Keep this cell as a variant", partial(self._keep, name, timeline.scenario))

    def _keep(self, wanted: str, variant: Scenario) -> None:
        name = variants.unused_name(self.fight.scenario, wanted)
        self.fight.edit(variants.add, name, variant)
        self.say(f"“{name}” is now a variant, under Compare.")


def _reading(sweep: sweeps.Sweep, cells: list[Cell], quantity: Quantity) -> str:
    if outcomes := [cell.outcomes for cell in cells if cell.outcomes]:
        copies = f"{COPIES} " if any(axis.number.kind is NumberKind.COUNT for axis in sweep.axes) else ""
        return f"{copies}{survival.basis(*outcomes)} "
    reading = "Any figure in a cell is the winner’s lead in seconds. " if quantity is Quantity.WINNER else ""
    if sweep.past_a_fall:
        reading += "Where the loser goes down first, it is what the margin would have been. "
    return reading
