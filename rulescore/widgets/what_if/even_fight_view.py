"""How many raiders make this an even fight?"""

from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.numbers.sides import COPIES, set_size
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.markup import para, quiet
from rulescore.what_if import survival
from rulescore.what_if.answer_charts import chances_chart
from rulescore.what_if.even_fight import Scales
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.kit.jobs import Pace
from rulescore.widgets.what_if.question_view import QuestionView, headline

SIDE = "The side to size"
MEANING = "To come off better is to end with a greater share still up than the others have."


class EvenFight(QuestionView):
    """One slider for the size of a side, by default the last. The scenario changes only when the button is pressed."""

    pace = Pace(at_once=0.02, lull=0.1)
    _weighing: Scales | None = None
    _size = 1

    def _scales(self, scenario: Scenario) -> Scales:
        if not scenario.sides:
            raise Mistake("nobody has a side", "Give each combatant one, such as Squad or Raiders.")
        side = self.picked(SIDE, scenario.sides, list(scenario.sides)[-1])
        if self._weighing is None or (self._weighing.scenario, self._weighing.side) != (scenario, side):
            self._weighing = Scales(scenario, side)
            self._size = self._weighing.size
        return self._weighing

    def _slide(self, size: Fraction, _gesture: object) -> None:
        self._size = int(size)

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        asked = quiet("How many make this an even fight?")
        try:
            scales = self._scales(timeline.scenario)
        except Mistake:
            return asked
        side, size = scales.side, self._size
        resize = None if size == scales.size else partial(self.fight.edit, set_size, side, size)
        asked += ui.select(SIDE, same(timeline.scenario.sides), side, partial(self.pick, SIDE))
        asked += ui.slider(
            f"How many {side}", self._slide, value=size, shown=str(size), low=scales.least, high=scales.most
        )
        return asked + row(ui.button(f"Make it {size} in the scenario", resize))

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        scales, size = self._scales(timeline.scenario), self._size
        self.job.follow((scales, size), partial(scales.run, size))
        weighed = scales.weighed
        shown = headline(scales.answer())
        shown += para(f"With {size}, {scales.words(size)}." if size in weighed else f"Trying {size}…")
        if size in weighed or scales.even:
            lines = {
                f"{scales.side} come off better": {each: found.better for each, found in weighed.items()},
                f"{scales.side} come off worse": {each: found.worse for each, found in weighed.items()},
            }
            shown += ui.chart(chances_chart(lines, f"how many {scales.side}", size), scales.answer())
            quoted = [weighed[each].outcomes for each in (size, scales.even) if each in weighed]
            rougher = " The chart’s other points may be rougher." if any(each.error for each in quoted) else ""
            shown += quiet(f"{MEANING} {COPIES} {survival.basis(*quoted)}{rougher}")
        return shown + self.job.progress(ui, None, "Making sure" if scales.even else f"{len(weighed)} tried")
