"""The Table's log of what has just happened, its list of what is to come, and a chart of both."""

from fractions import Fraction
from functools import partial
from math import inf

from markupsafe import Markup

from rulescore.core.edits import rewind
from rulescore.core.model.event import Event
from rulescore.core.model.words import listing
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup, telling
from rulescore.core.views.account import Beat, account
from rulescore.core.views.markup import tag
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.table.table_view import TableView

TURNS_CHARTED = 4


def _brief(line: Beat) -> Beat:
    """A line of the log without its shots' working, which is on their cards."""
    working = [note for shot in line.shots if shot.odds for note in shot.odds.working]
    return line._replace(notes=tuple(note for note in line.notes if note not in working))


class Lately(TableView):
    """The log of this Phase or Round and the one before it, newest first."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        this_turn = timeline.clock.turn_at(now)
        turns = []
        for turn in reversed(account(timeline, max(1, this_turn - 1), this_turn)):
            lines = sorted((_brief(line) for line in turn.lines if line.at <= now), key=lambda line: -line.at)
            if turn.number == this_turn:
                turn = turn._replace(lost="")  # unspent Actions are not lost until the turn ends
            turns.append(turn._replace(lines=lines))
        log = markup.para("Nothing yet.")
        if any(turn.lines for turn in turns):
            log = telling.turns_html(turns)
        return markup.scrolling("Log", markup.heading("Lately, newest first") + log)


class NearNow(TableView):
    """A chart of the few Phases or Rounds around the clock."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        first = max(1, timeline.clock.turn_at(now) - 1)
        window = (timeline.clock.start(first), timeline.clock.start(first + TURNS_CHARTED))
        return ui.chart(stacked_chart([("", timeline)], self.width, window, now), "Timeline around now")


class Ahead(TableView):
    """The events and orders that lie at or beyond the clock, any of which can be cancelled."""

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        events = timeline.scenario.events
        times = {happening.index: happening.at for happening in timeline.happenings}
        # Group the events' indexes into rows: the same orders to several people share one.
        # An event with no time in the timeline sorts last.
        rows: dict[object, list[int]] = {}
        for index in sorted(range(len(events)), key=lambda index: times.get(index, inf)):
            event = events[index]
            if times.get(index, inf) >= timeline.scenario.now and not event.at.untimed and event.cancelled is None:
                key = (event.kind, event.at, event.steps) if event.steps else index
                rows.setdefault(key, []).append(index)
        if not rows:
            return Markup()
        groups = list(rows.values())

        def cells(place: int, event: Event) -> list[object]:
            first, *others = groups[place]
            if first in times:
                when = timeline.when(times[first])
            elif event.at.may_yet_come:
                when = "no time yet"
            else:
                when = "never"
            words = event.words
            if others:
                words += f" (also {listing(events[index].subject for index in others)})"
            cancel = partial(self.fight.rule, rewind.cancel, groups[place])
            return [tag("div", words) + tag("small", when), ui.button("Cancel", cancel, name=f"Cancel: {event.words}")]

        listed = ui.grid("ahead", [events[first] for first, *_ in groups], cells, css="rs-ruled")
        return markup.heading("Events and orders you can still cancel") + listed
