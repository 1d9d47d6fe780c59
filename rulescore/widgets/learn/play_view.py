"""A practice fight as its player sees it, with none of the GM's controls."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.words import count, seconds
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.results.snapshot import snapshot_of
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup
from rulescore.learn.debrief import ending
from rulescore.learn.definition import filled
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.shot_cards import ShotCards
from rulescore.widgets.table.table_view import TableView, coming, rule


class Play(TableView):
    """The dice for each shot, and a button for each of the first combatant's `orders`. `$foe` is the second's name."""

    def __init__(self, fight: Live, orders: Sequence[str]) -> None:
        self._orders = orders
        self.shots = ShotCards(fight, dice_only=True)
        super().__init__(fight)

    def _give(self, order: str) -> None:
        scenario = self.fight.scenario
        step = read_step(order, Vocabulary.of(scenario))
        rule(self.fight, Event("", EventKind.NEW_ORDERS, scenario.names[0], steps=(step,)))

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        shots = timeline.shots_at(now)
        title = markup.heading(f"{timeline.system.turn_name(timeline.clock.turn_ending(now))} · {seconds(now)}")
        # One at a time, or the cards would offer to settle them all together.
        page = stack(title, *(self.shots.draw(ui, timeline, [shot]) for shot in shots))
        if ending(timeline) or any(shot.needs_roll for shot in shots):
            return page
        state = snapshot_of(timeline, timeline.lanes[0], now)
        words = f"You are {state.posture}, with {timeline.system.left_words(state.left, state.granted)}."
        if state.cartridges is not None:
            words += f" Your gun holds {count(state.cartridges, 'cartridge')}."
        deed = state.next_deed
        if deed:
            words += f" You will finish “{deed.step.text}” at {seconds(deed.at)}."
        else:
            words += " What do you do?"
        orders = [filled(order, {"foe": timeline.lanes[1].name}) for order in self._orders]
        orders = [order for order in orders if order != f"go {state.posture}"]
        buttons = row(*(ui.button(order, partial(self._give, order)) for order in orders))
        go_on = [ui.button("Next ›", partial(self.fight.go_to, time), primary=True) for time in coming(self.fight)[:1]]
        return stack(page, markup.para(words, "rs-headline"), buttons, row(*go_on))
