"""Sliders for one combatant: a Phase's allocation or a round's contents, and the numbers in their plan."""

from fractions import Fraction
from functools import partial

from markupsafe import Markup

from ...edits import plans
from ...edits.numbers import Number, numbers_of
from ...rules.allocation import Offer, offers
from ...rules.timeline import Timeline
from ...rules.words import count, seconds
from ...rules.working import progress
from ...views import markup
from ...views.sentences import turn_name
from ..browser import Slider, number_slider
from ..controls import fill, offer, reveal
from ..page import ScenarioPage
from ..planner import Desk

SLID = {
    "phases": ("actions", "aim"),
    "rounds": ("athletics", "running", "loaded", "distance", "speed", "time", "cartridges", "attacks"),
}


def _round_contents(timeline: Timeline, index: int, turn: int) -> Markup:
    lane = timeline.lanes[index]
    filled = []
    for span, step in lane.by_turn.get(turn, ()):
        length = step.pricing.seconds
        amount = progress(timeline, step, step.paid_before(turn) + span.size)
        whole = step.cost == 1 and not step.source.move
        filled.append(f"{step.text}: {(seconds(length) if length else 'a whole action') if whole else amount}")
    left_out = [
        why._replace(words=f"“{step.text}” did not fit. {why.words}")
        for step in lane.steps
        for when, why in step.refused
        if when == turn
    ]
    if not filled:
        return markup.para(f"{lane.name} does nothing in this round.")
    return markup.para("What fills these 3 seconds:") + markup.part("bullets", filled) + markup.part("notes", left_out)


class SliderPane:
    def __init__(self, page: ScenarioPage, desk: Desk) -> None:
        self._page, self._desk = page, desk
        ui = page.ui
        self._turn = ui.dropdown("Phase", change=lambda _: ui.redraw())
        self._reset = ui.button(
            "Reset this Phase", lambda: desk.edit(plans.allocate, desk.index, self._turn.value, None)
        )
        self._meter, self._allocation, self._numbers = ui.html(), ui.sliders(), ui.sliders()
        self._clock = ui.dropdown(
            "Clock",
            [("Actions evenly spaced", "even"), ("Four impulses", "impulses")],
            lambda clock: page.change(clock=clock),
            "",
        )
        self._top = ui.row(self._turn, self._reset)
        self.box = ui.column(
            self._top, self._meter, self._allocation, ui.heading("Figures"), self._numbers, self._clock
        )

    def draw(self) -> None:
        desk, system = self._desk, self._page.system
        scenario, timeline = desk.scenario, desk.current
        fixed = dict(scenario.combatants[desk.index].allocate) if system.has_actions else {}
        turns = range(1, max([timeline.last_turn + 1 if timeline else 1, *fixed]) + 1)
        self._turn.description = word = system.turn.capitalize()
        turn = offer(self._turn, [(f"{word} {n}{' (fixed)' * (n in fixed)}", n) for n in turns]) or 1
        self._reset.disabled = turn not in fixed
        self._clock.value = scenario.clock
        for control in (self._reset, self._clock):
            reveal(control, system.has_actions)
        allocation: list[Slider] = []
        if timeline is None:
            wrong = desk.problem("combatants", desk.index, "allocate", turn)
            fill(self._meter, markup.para(wrong or f"Mend the mistakes to see each {system.turn}.", "rs-error"))
        elif system.has_actions:
            lane = timeline.lanes[desk.index]
            fill(self._meter, markup.part("meter", lane.row(turn), system.unit))
            offered = offers(timeline, lane.name, turn)
            allocation = [self._slider(timeline, turn, offered, each) for each in offered]
        else:
            fill(self._meter, _round_contents(timeline, desk.index, turn))
        self._allocation.show(allocation)
        slid = (each for each in numbers_of(scenario, desk.index) if each.kind in SLID[system.name] and each.matters)
        self._numbers.show([number_slider(each, partial(self._set_number, each)) for each in slid])

    def _slider(self, timeline: Timeline, turn: int, offered: list[Offer], this: Offer) -> Slider:
        step, granted = this.step, timeline.lane(this.step.combatant).granted(turn)

        def move(value: Fraction, gesture: object) -> None:
            if value == this.value:
                # Stopped at its limit: that is no reason to fix the Phase.
                self._page.redraw()
                return
            values = [int(value) if each is this else each.value for each in offered]
            self._desk.edit(plans.allocate, self._desk.index, turn, values, gesture=gesture)

        paid = progress(timeline, step, step.paid_before(turn + 1))
        note = f"{paid} paid by the end of {turn_name(timeline, turn)}."
        if unused := this.value - step.paid_in(turn):
            why = this.why or dict(step.refused).get(turn)
            note = f"{unused} of these cannot be used. {why.words if why else 'It needs no more.'}"
        elif this.why:
            note = f"{note} {this.why.words}" if this.value else this.why.words
        label, shown = f"{step.step}. {step.text}", count(this.value, "Action")
        key = f"{self._desk.index} {turn} {step.step}"
        return Slider(key, label, this.value, shown, 0, max(granted, this.value, 1), move, limit=this.limit, note=note)

    def _set_number(self, number: Number, value: Fraction, gesture: object) -> None:
        self._desk.edit(number.put, value, gesture=gesture)
