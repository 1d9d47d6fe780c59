"""Either side of the clock: what has just happened, what is still to come, and a chart of both."""

from fractions import Fraction
from functools import partial
from math import inf

from markupsafe import Markup

from ...edits import table
from ...model.scenario import Event
from ...model.words import seconds
from ...rules.timeline import Timeline
from ...views import markup, telling
from ...views.account import account
from ...views.timeline_chart import stacked_chart
from ..controls import Controls
from .play import TableView

TURNS_CHARTED = 4


class Lately(TableView):
    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        this_turn = timeline.clock.turn_at(now)
        turns = []
        for turn in reversed(account(timeline, max(1, this_turn - 1), this_turn)):
            lines = sorted((line for line in turn.lines if line.at <= now), key=lambda line: -line.at)
            turns.append(turn._replace(lines=lines, lost=turn.lost if turn.number < this_turn else ""))
        log = telling.turns_html(turns) if any(turn.lines for turn in turns) else markup.para("Nothing yet.")
        return markup.scrolling("Log", markup.heading("Lately, newest first") + log)


class NearNow(TableView):
    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        first = max(1, timeline.clock.turn_at(now) - 1)
        window = (timeline.clock.start(first), timeline.clock.start(first + TURNS_CHARTED))
        return ui.chart(stacked_chart([("", timeline)], self.width, window, now), "Timeline around now")


class Ahead(TableView):
    """The events and orders that lie at or beyond the clock, any of which can be cancelled."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        times = {happening.index: happening.at for happening in timeline.happenings}
        events = timeline.scenario.events
        ahead = [index for index in range(len(events)) if times.get(index, now) >= now]
        if not ahead:
            return Markup()

        def cells(place: int, event: Event) -> list[object]:
            index = ahead[place]
            when = seconds(times[index]) if index in times else "never"
            cancel = partial(self.fight.edit_if_playable, table.without_events, [index])
            return [when, event.text, ui.button("Cancel", cancel, name=f"Cancel: {event.text}")]

        ahead.sort(key=lambda index: times.get(index, inf))
        listed = ui.grid("ahead", [events[index] for index in ahead], cells, css="rs-ruled rs-ahead")
        return markup.heading("Events and orders, from the clock on") + listed
