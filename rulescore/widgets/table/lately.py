"""Either side of the clock: what has just happened, what is still to come, and a chart of both."""

from fractions import Fraction
from functools import partial
from math import inf

from markupsafe import Markup

from rulescore.core.edits import roster
from rulescore.core.model.scenario import Event
from rulescore.core.model.words import listing, seconds
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup, telling
from rulescore.core.views.account import Beat, account
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.table.table_view import TableView

TURNS_CHARTED = 4


def _brief(line: Beat) -> Beat:
    """A shot's working is on its card."""
    working = [note for shot in line.shots if shot.odds for note in shot.odds.working]
    return line._replace(notes=tuple(note for note in line.notes if note not in working))


class Lately(TableView):
    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        this_turn = timeline.clock.turn_at(now)
        turns = []
        for turn in reversed(account(timeline, max(1, this_turn - 1), this_turn)):
            lines = sorted((_brief(line) for line in turn.lines if line.at <= now), key=lambda line: -line.at)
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
        now = timeline.scenario.now
        times = {happening.index: happening.at for happening in timeline.happenings}
        events = timeline.scenario.events
        ahead = [index for index in range(len(events)) if times.get(index, now) >= now and not events[index].at.untimed]
        # The same orders to several are one row.
        alike: dict[tuple[object, ...], list[int]] = {}
        for index in sorted(ahead, key=lambda index: times.get(index, inf)):
            event = events[index]
            key = (event.kind, event.at, event.steps) if event.steps else (index,)
            alike.setdefault(key, []).append(index)
        groups = list(alike.values())

        def cells(place: int, first: Event) -> list[object]:
            indexes = groups[place]
            when = seconds(times[indexes[0]]) if indexes[0] in times else "waits" if first.at.mark else "never"
            others = listing(events[index].subject for index in indexes[1:])
            words = f"{first.text} (also {others})" if others else first.text
            cancel = partial(self.fight.rule, roster.without_events, indexes)
            return [when, words, ui.button("Cancel", cancel, name=f"Cancel: {first.text}")]

        listed = ui.grid("ahead", [events[indexes[0]] for indexes in groups], cells, css="rs-ruled rs-ahead")
        return markup.heading("Events and orders, from the clock on") + listed if groups else Markup()
