"""Everyone as they stand at the clock, side by side."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.rules.results.snapshot import Snapshot
from rulescore.core.rules.results.timeline import Out, Timeline
from rulescore.core.views.drawing import clipped
from rulescore.core.views.markup import tag
from rulescore.core.views.sentences import distance_words
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.table.orders import Orders
from rulescore.widgets.table.table_view import TableView, by_side, standings


def _cell(words: str, small: str, css: str) -> Markup:
    return tag("div", tag("span", words), tag("small", small), css=css)


def _who(timeline: Timeline, state: Snapshot, now: Fraction) -> Markup:
    if not state.present:
        status = "not here yet"
    elif state.out:
        status = "down" if state.down else state.out
    else:
        status = timeline.system.left_words(state.left, state.granted)
    hidden = "hidden" if state.lane.who.hidden else ""
    hits, to_hit = len(timeline.hits_on(state.lane.name, now)), state.lane.to_hit_at(now)
    hurt = ", ".join(filter(None, (count(hits, "hit") if hits else "", f"{to_hit:+} to hit" if to_hit else "")))
    name = tag("span", state.lane.name) + (tag("em", hurt) if hurt else "")
    return tag("div", name, tag("small", ", ".join(filter(None, (status, hidden)))), css="rs-who")


def _progress(timeline: Timeline, state: Snapshot) -> Iterator[str]:
    for step, paid in state.doing:
        if step.cost and not step.open_ended and not state.aim:
            yield timeline.system.progress_words(step.bill, paid)
        if step.closed is None and step.source.moment and step.source.moment.mark and not step.standing_order:
            yield "waiting"
        elif step.closed is None and step.why:
            yield step.why.words
        elif step.closed is not None and step.source.kind is StepKind.WAIT:
            yield f"until {seconds(step.closed)}"
    if state.aim:
        yield f"aim {state.aim} so far"
    if (deed := state.next_deed) and any(step is deed.step for step, _ in state.doing):
        shot = next((shot for shot in deed.step.shots if shot.at == deed.at), None)
        whom = f" at {shot.target}" if shot and deed.step.standing_order else ""
        yield f"{'fires' if shot else 'done'}{whom} at {seconds(deed.at)}"
    if state.queued:
        more = f", and {len(state.queued) - 1} more" if state.queued[1:] else ""
        yield f"then {clipped(state.queued[0].text, 24)}{more}"


def _doing(timeline: Timeline, state: Snapshot) -> Markup:
    words = listing(step.text for step, _ in state.doing) or ("needs orders" if state.need else "")
    return _cell(words, " · ".join(_progress(timeline, state)), "rs-doing")


def _place(timeline: Timeline, state: Snapshot, now: Fraction) -> Markup:
    pose: list[str | None] = [state.posture, state.cover]
    if state.present and not state.in_sight:
        pose.append("out of sight")
    position = (
        "" if state.position is None else f"at {distance_words(timeline, state.position, state.lane.who.position)}"
    )
    cartridges = "" if state.cartridges is None else count(state.cartridges, "cartridge")
    if state.lane.who.sidearm and (gun := state.lane.gun_at(now)):
        cartridges = gun.name if state.cartridges is None else f"{gun.name}, {state.cartridges} left"
    return _cell(", ".join(filter(None, pose)), " · ".join(filter(None, (position, cartridges))), "rs-place")


class Standings(TableView):
    head_start = 0.001

    def __init__(self, fight: Live) -> None:
        self._open: tuple[str, str] | None = None  # the side and, unless it is the whole side's, the row
        self._orders = Orders(fight)
        super().__init__(fight)

    def _toggle(self, place: tuple[str, str], names: list[str]) -> None:
        self._open = None if self._open == place else place
        self._orders.open_for(names)
        self.bring_into_view(".rs-orders")

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        rows = []
        for side, states in by_side(timeline, standings(timeline, now)).items():
            if side:
                rows.append(ui.about(f"side {side}", partial(self._heading, ui, side, states)))
            rows += [
                ui.about(state.lane.name, partial(self._row, ui, timeline, now, state, states)) for state in states
            ]
        return tag("div", *rows, css="rs-standings")

    def _with_orders(
        self, ui: Controls, cells: Markup, css: str, place: tuple[str, str], to: list[str], side: list[Snapshot]
    ) -> Markup:
        is_open = self._open == place and not self.looking_back
        toggle = partial(self._toggle, place, to) if to and not self.looking_back else None
        button = ui.button("Orders", toggle, name=f"Orders: {place[1] or place[0]}", pressed=is_open)
        line = tag("div", cells, button, css=css)
        return line + self._orders.draw(ui, side) if is_open else line

    def _heading(self, ui: Controls, side: str, states: list[Snapshot]) -> Markup:
        outs = Counter(state.out for state in states)
        gone = "".join(f", {outs[out]} {out}" for out in (Out.SURRENDERED, Out.LEFT) if outs[out])
        words = tag("p", tag("b", side), f" · {len(states) - outs[Out.DOWN]} of {len(states)} up{gone}")
        able = [state.lane.name for state in states if not state.out]
        return self._with_orders(ui, words, "rs-side-row", (side, ""), able, states)

    def _row(self, ui: Controls, timeline: Timeline, now: Fraction, state: Snapshot, side: list[Snapshot]) -> Markup:
        who = state.lane.who
        mood = "rs-needy" if state.need else "" if state.present and not state.out else "rs-out"
        cells = _who(timeline, state, now) + _doing(timeline, state) + _place(timeline, state, now)
        if who.notes:
            cells += tag("small", who.notes, css="rs-row-note")
        return self._with_orders(ui, cells, f"rs-standing {mood}", (who.side, who.name), [who.name], side)
