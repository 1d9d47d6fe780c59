"""The table's clock, and the buttons that move it."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from ...campaign.live import Live
from ...model.problems import MAX_SECONDS
from ...model.words import seconds
from ...rules.standing import is_a_stop, moments
from ...rules.timeline import Timeline
from ...views import markup
from ..controls import Controls, row
from ..toolbar import troubles, undo_buttons
from .play import TableView


class Clock(TableView):
    """Next goes to the next thing that happens. The next turn is never reached past a shot that has no result."""

    def __init__(self, fight: Live) -> None:
        self._known: tuple[Timeline | None, list[Fraction]] = (None, [])
        super().__init__(fight)

    def _times(self) -> list[Fraction]:
        timeline = self.fight.playable()
        if self._known[0] is not timeline:
            self._known = (timeline, moments(timeline))
        return self._known[1]

    def _go_to(self, time: Fraction) -> None:
        self.fight.go_to(time)
        # On a phone the clock stays in sight while the shots are far above it.
        self.bring_into_view(".rs-shot")

    def _step(self, way: int) -> None:
        times, now = self._times(), self.fight.scenario.now
        place = bisect_right(times, now) if way > 0 else bisect_left(times, now) - 1
        if 0 <= place < len(times):
            self._go_to(times[place])
        else:
            self.say("Nothing more happens until someone is given orders.")

    def _next_turn(self) -> None:
        timeline, now = self.fight.playable(), self.fight.scenario.now
        start = Fraction(min(timeline.clock.start(timeline.clock.turn_at(now) + 1), MAX_SECONDS))
        times = self._times()
        on_the_way = times[bisect_right(times, now) : bisect_left(times, start)]
        self._go_to(next((time for time in on_the_way if is_a_stop(timeline, time)), start))

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        clock, turn = timeline.clock, timeline.system.turn
        back_a_turn = partial(self.fight.go_to, Fraction(clock.start(clock.turn_ending(now))))
        rewinding = row(
            ui.button("To the start", partial(self.fight.go_to, Fraction(0)) if now else None),
            undo_buttons(ui, self.fight),
            css="rs-rewind",
        )
        # A hurried second click must not carry the clock past a shot.
        hurry = not any(shot.needs_roll and shot.at >= now for shot in timeline.shots)
        stepping = row(
            ui.button(f"« {turn.capitalize()}", back_a_turn if now else None, name=f"Back a {turn}", repeats=True),
            ui.button("‹ Back", partial(self._step, -1) if now else None, repeats=True),
            ui.button("Next ›", partial(self._step, 1), primary=True, repeats=hurry),
            ui.button(f"{turn.capitalize()} »", self._next_turn, name=f"Next {turn}", repeats=hurry),
            css="rs-stepping",
        )
        title = markup.heading(f"{timeline.system.turn_name(clock.turn_at(now))} · {seconds(now)}")
        return row(title, stepping, rewinding, css="rs-transport") + troubles(ui, self.fight)
