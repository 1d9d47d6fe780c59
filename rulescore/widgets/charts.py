"""Charts of a live scenario."""

from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.line_charts import cartridge_chart, distance_chart, position_chart
from rulescore.core.views.progress_charts import page_of_turns, progress_chart
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.widgets.kit.bases import ResultView
from rulescore.widgets.kit.controls import Controls


class TimelineChart(ResultView):
    """Who does what, second by second."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        return ui.chart(timeline_chart(timeline, self.width), "Timeline chart")


class Progress(ResultView):
    """How far each task has got, turn by turn. With `everyone=False` it lines up under the chosen one's board."""

    drawn_first = True  # before other widgets, since it is watched during a drag

    def __init__(self, fight: Live, everyone: bool = True) -> None:
        self._everyone = everyone
        self._under_board = not everyone
        super().__init__(fight)

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        name = turns = None
        steps = timeline.steps
        if not self._everyone:
            name = self.chosen_in(timeline)
        if name:
            steps = timeline.lane(name).steps
            turns = page_of_turns(timeline, name, self.fight.pages.get(name))
        if self._under_board and not steps:
            return Markup()
        html = ui.chart(progress_chart(timeline, self.width, name, turns), "Progress chart")
        if self._under_board:
            html += ui.checkbox("Everyone’s tasks", self._everyone, partial(setattr, self, "_everyone"))
        return html


class Positions(ResultView):
    """Who closes on whom or, where nobody has a position, the ground that each has covered."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        if any(lane.who.position for lane in timeline.lanes):
            return ui.chart(position_chart(timeline, self.width), "Positions chart")
        return ui.chart(distance_chart(timeline, self.width), "Distance chart")


class Cartridges(ResultView):
    """What is left in each weapon."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        return ui.chart(cartridge_chart(timeline, self.width), "Cartridges chart")
