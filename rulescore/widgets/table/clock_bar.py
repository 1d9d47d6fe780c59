"""The table's clock, and the buttons that move it."""

from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import MAX_SECONDS
from rulescore.core.model.words import listing, seconds
from rulescore.core.rules.results.snapshot import is_a_stop
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.table.table_view import TableView, coming
from rulescore.widgets.toolbar import troubles, undo_buttons


class Clock(TableView):
    """The time, and the buttons that move it. Back only looks: Rewind is what takes play back."""

    def _go_to(self, time: Fraction) -> None:
        self.fight.go_to(time)
        # On a phone the clock stays in sight while the shots are far above it.
        self.bring_into_view(".rs-shot")

    def _back(self) -> None:
        self._go_to(max(time for time in self.fight.playable().moments if time < self.fight.moment))

    def _next(self) -> None:
        if times := coming(self.fight):
            self._go_to(times[0])
        else:
            marks = [f"“{label}” comes" for label in self.fight.playable().marks_awaited(self.fight.moment)]
            self.say(f"Nothing more happens until {listing([*marks, 'someone is given orders'], 'or')}.")

    def _next_turn(self) -> None:
        """Go to the start of the next Phase or Round, but stop on the way wherever the GM is needed."""
        timeline = self.fight.playable()
        next_turn = timeline.clock.turn_at(self.fight.moment) + 1
        start = Fraction(min(timeline.clock.start(next_turn), MAX_SECONDS))
        on_the_way = (time for time in coming(self.fight) if time < start)
        stops = (time for time in on_the_way if time == timeline.scenario.now or is_a_stop(timeline, time))
        self._go_to(next(stops, start))

    def _looking_back(self, ui: Controls, shown: Fraction) -> Markup:
        """A banner with the ways back to play, if an earlier time is on show."""
        played_to = self.fight.scenario.now
        if shown == played_to:
            return Markup()
        return row(
            tag("p", "You are looking back. Results can be corrected here.", css="rs-grow"),
            ui.button(f"Return to {seconds(played_to)}", partial(self._go_to, played_to)),
            ui.button("Rewind to here…", partial(self.fight.offer_rewind, shown)),
            css="rs-looking rs-middle",
        )

    def draw(self, ui: Controls) -> Markup:
        return super().draw(ui) + troubles(ui, self.fight)

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        clock, turn = timeline.clock, timeline.system.turn
        number = clock.turn_ending(now)
        back = back_a_turn = start_again = None
        if now > 0:
            back = self._back
            back_a_turn = partial(self.fight.go_to, Fraction(clock.start(number)))
        if timeline.scenario.in_play:
            start_again = partial(self.fight.offer_rewind, None)
        rewinding = row(ui.button("Rewind all…", start_again), undo_buttons(ui, self.fight), css="rs-rewind")
        # A hurried second click must not carry the clock past a shot.
        all_rolled = not any(shot.needs_roll and shot.at >= now for shot in timeline.shots)
        stepping = row(
            ui.button(f"« {turn.capitalize()}", back_a_turn, name=f"Back a {turn}", repeats=True),
            ui.button("‹ Back", back, repeats=True),
            ui.button("Next ›", self._next, primary=True, repeats=all_rolled),
            ui.button(f"{turn.capitalize()} »", self._next_turn, name=f"Next {turn}", repeats=all_rolled),
            css="rs-stepping",
        )
        name = timeline.system.turn_name(number)
        if clock.turn_at(now) > number:
            name += " ends"
        title = markup.heading(f"{name} · {seconds(now)}")
        return row(title, stepping, rewinding, css="rs-transport") + self._looking_back(ui, now)
