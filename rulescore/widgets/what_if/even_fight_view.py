"""How many raiders make this an even fight?"""

from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import listing
from rulescore.core.numbers.sides import COPIES, set_size
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import as_it_stands
from rulescore.core.views.markup import para, quiet
from rulescore.what_if import survival
from rulescore.what_if.answer_charts import chances_chart
from rulescore.what_if.even_fight import Scales, enemies_of
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.kit.jobs import Pace
from rulescore.widgets.what_if.question_view import QuestionView, headline

SIDE = "The side to size"
MEANING = "The side that loses the smaller share of its people comes off better."
NO_ENEMIES = "No enemies are named, so our ruling is that a side fights whoever trades shots with it."


def _fighting_sides(scenario: Scenario) -> list[str]:
    return [side for side in as_it_stands(scenario).sides if enemies_of(scenario, side)]


class EvenFight(QuestionView):
    """One slider for the size of a side that fights. The scenario changes only when the button is pressed."""

    question = "How many make this an even fight?"
    pace = Pace(at_once=0.02, lull=0.1)
    _cached_scales: Scales | None = None
    _size = 1  # where the slider stands

    def _scales(self, scenario: Scenario) -> Scales:
        """The `Scales` that try each size of the chosen side, cached until the scenario or the side changes."""
        if not scenario.sides:
            raise Mistake("nobody has a side", "Give each combatant one, such as Squad or Raiders.")
        sides = _fighting_sides(scenario)
        if not sides:
            raise Mistake("no side has an enemy", "Give their opponents another side, and tick who fights whom.")
        side = self.picked(SIDE, sides, sides[-1])
        scales = self._cached_scales
        if scales is None or scales.scenario != scenario or scales.side != side:
            scales = Scales(scenario, side)
            self._cached_scales = scales
            self._size = scales.size
        return scales

    def _slide(self, size: Fraction, _gesture: object) -> None:
        self._size = int(size)

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        scenario = timeline.scenario
        try:
            scales = self._scales(scenario)
        except Mistake:
            return Markup()
        side = scales.side
        size = self._size
        asked = ui.select(SIDE, same(_fighting_sides(scenario)), side, partial(self.pick, SIDE))
        asked += ui.slider(
            f"How many {side}", self._slide, value=size, shown=str(size), low=scales.least, high=scales.most
        )
        enemies = survival.naming(scenario, sorted(scales.enemies))
        asked += quiet(f"Against {enemies}. Any more are copies of {listing(scales.members)}, in turn.")
        resize = None
        if size != scales.size:
            resize = partial(self.fight.edit, set_size, side, size)
        return asked + row(ui.button(f"Make it {size} in the scenario", resize))

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        scales = self._scales(timeline.scenario)
        size = self._size
        self.job.follow((scales, size), partial(scales.run, size))
        weighed = scales.weighed  # the result for each size that has been tried so far
        shown = headline(scales.answer())
        if size in weighed:
            shown += para(f"With {size}, {scales.words(size)}.")
        else:
            shown += para(f"Trying {size}…")
        quoted = [weighed[tried].outcomes for tried in (size, scales.even) if tried in weighed]
        if quoted:
            lines = {
                f"{scales.side} come off better": {tried: result.better for tried, result in weighed.items()},
                f"{scales.side} come off worse": {tried: result.worse for tried, result in weighed.items()},
            }
            shown += ui.chart(chances_chart(lines, f"how many {scales.side}", size), scales.answer())
            small_print = f"{MEANING} {COPIES} {survival.basis(*quoted)}"
            if not scales.enemies_are_named:
                small_print += f" {NO_ENEMIES}"
            if any(outcomes.error for outcomes in quoted):
                small_print += " The chart’s other points may be rougher."
            shown += quiet(small_print)
        doing = "Making sure" if scales.even else f"{len(weighed)} tried"
        return shown + self.job.progress(ui, None, doing)
