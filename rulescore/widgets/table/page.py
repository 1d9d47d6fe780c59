"""The page for the game table."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import partial
from pathlib import Path

from ...rules.problems import MAX_ACTIONS, MAX_SECONDS
from ...rules.standing import Standing, moments, standing
from ...rules.timeline import Timeline
from ...rules.words import seconds
from ...views import markup
from ...views.account import account
from ...views.sentences import turn_name
from ...views.timeline_chart import stacked_chart
from .. import grid
from ..controls import fill, reveal
from ..grid import Cell, Row
from ..mistakes import Mistakes
from ..page import ScenarioPage
from . import glance
from .orders import NewcomerForm, OrdersForm, command

TURNS_CHARTED = 4


class Table(ScenarioPage):
    name = "Table"

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__(folder)
        ui = self.ui
        self._moments: tuple[Timeline | None, list[Fraction]] = (None, [])
        self._mistakes, self._orders, self._newcomer = Mistakes(self), OrdersForm(self), NewcomerForm(self)
        self._clock, self._next, self._log = ui.html(css="rs-grow"), ui.html(), ui.html()
        self._start = ui.button("To the start", lambda: self.store.go_to(Fraction(0)))
        self._back_turn, self._back = (
            ui.button("", partial(self._by_turn, -1)),
            ui.button("‹ Back one thing", partial(self._by_thing, -1)),
        )
        self._on, self._on_turn = (
            ui.button("Next thing ›", partial(self._by_thing, 1), True),
            ui.button("", partial(self._by_turn, 1), True),
        )
        self._people, self.chart = ui.grid("rs-ruled rs-table-top"), ui.chart()
        transport = (self._start, self._back_turn, self._back, self._on, self._on_turn)
        self._play = ui.column(
            ui.row(self._clock, *transport, css="rs-transport rs-clock"),
            self._next,
            self._people,
            ui.row(
                ui.column(self._orders.box, self._log, css="rs-side"),
                ui.column(self.chart, self._newcomer.box, css="rs-main"),
                css="rs-columns",
            ),
        )
        self.lay_out(*self.head, self._mistakes.box, self._play)

    def _times(self, timeline: Timeline) -> list[Fraction]:
        if self._moments[0] is not timeline:
            self._moments = (timeline, moments(timeline))
        return self._moments[1]

    def _by_thing(self, way: int) -> None:
        times, now = self._times(self.playable()), self.scenario.now
        place = bisect_right(times, now) if way > 0 else bisect_left(times, now) - 1
        if 0 <= place < len(times):
            self.store.go_to(times[place])

    def _by_turn(self, way: int) -> None:
        clock, now = self.playable().clock, self.scenario.now
        turn = clock.turn_at(now) + 1 if way > 0 else clock.turn_ending(now)
        self.store.go_to(Fraction(min(clock.start(turn), MAX_SECONDS)))

    def draw(self) -> None:
        timeline, now = self.current, self.scenario.now
        reveal(self._play, timeline)
        if timeline is None:
            self._mistakes.show("Mend this first, here or in the Workbench.", self.store.problems)
            return
        clock, turn = timeline.clock, timeline.clock.turn_at(now)
        first = max(1, turn - 1)
        window = (clock.start(first), clock.start(first + TURNS_CHARTED))
        self._mistakes.show("", ())
        fill(self._clock, markup.heading(f"{turn_name(timeline, turn)} · {seconds(now)}"))
        standings = [standing(timeline, lane, now) for lane in timeline.lanes]
        coming = glance.leading(standings)
        names = {each.step.combatant for each in coming}
        by_actions = timeline.system.has_actions
        header = ["Who", "Doing", "Done at", *["Actions left", "Aim"] * by_actions, "Cartridges"]
        header += [*["Combat Actions"] * by_actions, *[""] * (4 + by_actions)]
        self._people.show([self._row(timeline, each, each.lane.name in names) for each in standings], header)
        self.chart.show(stacked_chart([("", timeline)], self.chart.width, window, now), "Timeline around now")
        so_far = [
            t._replace(lines=[line for line in t.lines if line.at <= now], lost=t.lost if t.number < turn else "")
            for t in account(timeline, first, turn)
        ]
        fill(self._next, glance.headline(timeline, so_far, now, coming))
        newest_first = [
            t._replace(lines=sorted(t.lines, key=lambda line: -line.at)) for t in reversed(so_far) if t.lines or t.lost
        ]
        log = markup.part("account", newest_first) if newest_first else markup.para("Nothing yet.")
        fill(self._log, markup.scrolling("Log", markup.heading("Lately, newest first") + log))
        word = timeline.system.turn
        self._back_turn.description, self._on_turn.description = f"« Back a {word}", f"Next {word} »"
        self._start.disabled = self._back.disabled = self._back_turn.disabled = now == 0
        self._on.disabled = now >= self._times(timeline)[-1]
        self._orders.draw()
        self._newcomer.draw()

    def _row(self, timeline: Timeline, state: Standing, is_next: bool) -> Row:
        name, by_actions = state.lane.name, timeline.system.has_actions
        active = state.present and not state.down

        def order(face: str, kind: str, allowed: object) -> Cell:
            return grid.button(face, f"{face}: {name}", partial(command, self, name, kind) if allowed else None)

        def set_actions(text: str) -> None:
            command(self, name, "actions", actions=int(text))

        most = max(state.actions, timeline.system.grant(state.lane.who)) + 2
        amounts = [(str(n), str(n)) for n in range(min(MAX_ACTIONS, most) + 1)]
        cells = [
            glance.who(state),
            glance.doing(timeline, state, self.scenario.now, active),
            glance.done_at(state),
            *[grid.text(f"{state.left} of {state.granted}"), grid.text(state.aim or "")] * by_actions,
            grid.text("" if state.cartridges is None else state.cartridges),
            *[
                grid.select(str(state.actions), f"Combat Actions of {name}", amounts, set_actions)
                if active
                else grid.text("")
            ]
            * by_actions,
            grid.button("Orders", f"Orders: {name}", partial(self._orders.open, name) if active else None),
            *[order("Fire now", "fire", state.aim)] * by_actions,
            order("Drop it", "drop", state.doing),
            order(*(("Vanish", "hide") if state.in_sight else ("Appear", "show")), state.present),
            order("Down", "down", active),
        ]
        return Row(name, cells, "rs-next" if is_next else "" if active else "rs-out")
