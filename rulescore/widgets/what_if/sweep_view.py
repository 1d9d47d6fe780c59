"""The widget that sweeps one or two numbers."""

from dataclasses import replace
from fractions import Fraction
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
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views.markup import heading, notice, para, quiet, tag
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.what_if import races, survival, sweep_words, sweeps, variants
from rulescore.what_if.answer_charts import race_chart
from rulescore.what_if.survival_measures import SurvivalMeasure, all_measures
from rulescore.what_if.sweep_chart import cell_at, sweep_chart
from rulescore.what_if.sweeps import Axis, Cell, Quantity
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.what_if.question_view import RaceQuestion, headline

# The labels of the menus.
ACROSS = "Vary"  # the number on the horizontal axis
UP = "And"  # the number on the vertical axis, if any
MEASURE = "The chance that"
PLOTS = {
    "Who wins": Quantity.WINNER,
    "Time of the first moment": Quantity.TIME,
    "Its margin over the second": Quantity.MARGIN,
    "Its chance to hit": Quantity.HIT_CHANCE,
    "Who is left standing": Quantity.SURVIVAL,
}
# The kinds of number to vary by default, best first.
USUAL_KINDS = (NumberKind.ACTIONS, NumberKind.ATHLETICS, NumberKind.DISTANCE)
USUAL_VALUES = 12  # about how many a number's range starts with
# A default range goes up by one of these multiples of its number's smallest step.
ROUND_STRIDES = (1, 2, 5, 10, 20, 50, 100)


class Sweep(RaceQuestion):
    """How does a race go for every value of one or two numbers?"""

    _opened: Cell | None = None  # the cell whose timeline is shown
    _varied: dict[str, Number | None]  # the number on each axis, set as the question is drawn

    @property
    def _quantity(self) -> Quantity:
        return self.picked("Plot", PLOTS.values(), Quantity.WINNER)

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        scenario = timeline.scenario
        known = {candidate.name: candidate for candidate in numbers(scenario) if candidate.matters}
        usual = self._usual(timeline, known)
        across = self.picked(ACROSS, known, next(iter([*usual, *known]), ""))
        usual_up = next((name for name in usual if name != across), "")
        if self._quantity is Quantity.SURVIVAL:
            usual_up = ""  # a chance takes hundreds of fights to a cell, so it starts with one number
        up = self.picked(UP, [*known, ""], usual_up)
        self._varied = {ACROSS: known.get(across), UP: known.get(up)}

        asked = ui.select("Plot", list(PLOTS.items()), self._quantity, partial(self.pick, "Plot"))
        if self._quantity is Quantity.SURVIVAL:
            choices = {measure: measure.label for measure in all_measures(scenario)}
            asked += self.menu(ui, MEASURE, choices, self._measure(scenario))
        else:
            asked += super().ask(ui, timeline)
        titles = {name: candidate.title for name, candidate in known.items()}
        asked += self.menu(ui, ACROSS, titles, across, self._vary) + self._ask_range(ui, ACROSS)
        asked += self.menu(ui, UP, {"": "Nothing"} | titles, up, self._vary) + self._ask_range(ui, UP)
        return asked

    def _measure(self, scenario: Scenario) -> SurvivalMeasure:
        known = all_measures(scenario)
        return self.picked(MEASURE, known, known[0])

    def _usual(self, timeline: Timeline, known: dict[str, Number]) -> list[str]:
        """The names of the numbers to vary by default, best first.

        For a race, they are the two racers' own. For a chance of being left standing, they are the gap, and
        those of the person or side that is asked about.
        """
        if self._quantity is Quantity.SURVIVAL:
            whose = self._measure(timeline.scenario).whose
            relevant = [
                candidate
                for candidate in known.values()
                if whose in (candidate.who, candidate.side) or candidate.kind is NumberKind.GAP
            ]
            kinds = [NumberKind.GAP, NumberKind.AIM, NumberKind.CHANCE, *USUAL_KINDS]
        else:
            relevant = []
            for who in self.racers(timeline):
                relevant += [candidate for candidate in known.values() if candidate.who == who]
            kinds = list(USUAL_KINDS)
        names = []
        for kind in kinds:
            names += [candidate.name for candidate in relevant if candidate.kind is kind]
        return names

    def _vary(self, label: str, value: str) -> None:
        """Record a choice of number or range, and pin both axes so that they no longer follow the defaults."""
        for axis, varied in self._varied.items():
            self.chosen.setdefault(axis, varied.name if varied else "")
        self.pick(label, value)

    def _range(self, varied: Number) -> dict[str, str]:
        """The text of a number's three fields: what was typed, or else a range of about a dozen round values."""
        far_enough = max(varied.low + varied.step * (USUAL_VALUES - 1), Fraction(ceil(2 * varied.value)))
        high = min(varied.high, far_enough)
        least_stride = (high - varied.low) / (varied.step * USUAL_VALUES)
        stride = next((size for size in ROUND_STRIDES if size >= least_stride), ceil(least_stride))
        usual = {"from": varied.low, "to": high, "step": varied.step * stride}
        return {part: self.chosen.get(f"{varied.name} {part}", exact(value)) for part, value in usual.items()}

    def _ask_range(self, ui: Controls, label: str) -> Markup:
        varied = self._varied[label]
        if varied is None:
            return Markup()
        fields = []
        for part, text in self._range(varied).items():
            fields.append(ui.field(f"{label}: {part}", text, partial(self._set_range, f"{varied.name} {part}")))
        return row(*fields, css="rs-range")

    def _set_range(self, key: str, text: str) -> None:
        quantities.number(text)  # which refuses what is not a number
        self._vary(key, text)

    def _sweep(self, timeline: Timeline) -> sweeps.Sweep:
        """The sweep that the controls ask for."""
        scenario = replace(timeline.scenario, variants=())
        axes = []
        for varied in filter(None, self._varied.values()):
            low, high, step = map(quantities.number, self._range(varied).values())
            axes.append(Axis(varied.name, varied, sweeps.spread(low, high, step)))
        if self._quantity is Quantity.SURVIVAL:
            return sweeps.Sweep(scenario, axes, measure=self._measure(scenario), error=survival.ROUGH)
        measure, against = self.points(timeline)
        return sweeps.Sweep(
            scenario,
            axes,
            measure=measure,
            against=against,
            chance=self._quantity is Quantity.HIT_CHANCE,
            past_a_fall=self._quantity in (Quantity.WINNER, Quantity.MARGIN),
        )

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        job = self.job
        quantity = self._quantity
        sweep = sweeps.checked(self._sweep(timeline))
        # The job restarts when `question` changes. Each redraw makes new Number objects, so compare the axes
        # by name and values only.
        question = sweep._replace(axes=[]), [(axis.name, axis.values) for axis in sweep.axes]
        cells = job.follow(question, partial(sweeps.in_slices, sweep)) or []
        shown = job.progress(ui, len(cells) / sweep.size, f"{len(cells):,} of {sweep.size:,}")
        if job.running or not cells:
            return shown
        words = sweep_words.answer(sweep, cells, quantity)
        chart = sweep_chart(sweep, cells, quantity, self.width)
        shown += headline(words) + ui.chart(chart, words, partial(self._open, cells))
        shown += quiet(_small_print(sweep, cells, quantity))
        if self._opened and any(cell is self._opened for cell in cells):
            shown += tag("div", self._cell(ui, sweep, self._opened), css="rs-opened")
        return shown

    def _open(self, cells: list[Cell], x: float, y: float) -> None:
        self._opened = cell_at(cells, x, y)
        self.bring_into_view(".rs-opened")

    def _cell(self, ui: Controls, sweep: sweeps.Sweep, cell: Cell) -> Markup:
        """What a click opens: the cell's answer and timeline."""
        values = zip(sweep.axes, cell.values, strict=True)
        name = ", ".join(f"{axis.name} {number(value)}" for axis, value in values)
        if cell.failed:
            return notice(f"With {name}, the scenario cannot be played.", [cell.why])
        timeline = timeline_of(sweeps.scenario_at(sweep, cell.values))
        if isinstance(sweep.measure, SurvivalMeasure) or sweep.against is None:
            assert cell.outcomes
            words = (
                f"{survival.answer(cell.outcomes)} If every shot that is still to be rolled misses, it goes like this."
            )
            chart = timeline_chart(timeline, self.width)
        else:
            points = (sweeps.point_in(timeline.scenario, sweep, point) for point in (sweep.measure, sweep.against))
            race = races.run_race(timeline, *points)
            words = races.answer(race)
            chart = race_chart(race, self.width)
        shown = heading(f"With {name}") + para(words) + ui.chart(chart, words)
        return shown + ui.button("Keep this cell as a variant", partial(self._keep_as_variant, name, timeline.scenario))

    def _keep_as_variant(self, wanted: str, variant: Scenario) -> None:
        name = variants.unused_name(self.fight.scenario, wanted)
        self.fight.edit(variants.add, name, variant)
        self.say(f"“{name}” is now a variant, under Compare.")


def _small_print(sweep: sweeps.Sweep, cells: list[Cell], quantity: Quantity) -> str:
    sentences = []
    outcomes = [cell.outcomes for cell in cells if cell.outcomes]
    if outcomes:
        if any(axis.number.kind is NumberKind.COUNT for axis in sweep.axes):
            sentences.append(COPIES)
        sentences.append(survival.basis(*outcomes))
    if quantity is Quantity.WINNER:
        sentences.append("A figure in a square is the winner’s lead, in seconds.")
    if sweep.past_a_fall:
        sentences.append("If the loser goes down first, the lead is what it would have been.")
    return " ".join([*sentences, "Click a case on the chart to see its timeline."])
