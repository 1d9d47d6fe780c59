"""The Table's list of everyone's state at the clock, grouped by side."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import count, listing
from rulescore.core.rules.results.snapshot import Snapshot
from rulescore.core.rules.results.timeline import Out, Timeline
from rulescore.core.views.drawing import clipped
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.table.orders import Orders
from rulescore.widgets.table.table_view import TableView, by_side, position_words, snapshots

Row = tuple[str, str]  # (side, name). The name is "" in a side's heading row.


def _cell(words: str, small: str, css: str) -> Markup:
    return tag("div", tag("span", words), tag("small", small), css=css)


def _who(timeline: Timeline, state: Snapshot, now: Fraction) -> Markup:
    """A row's first cell: their name and wounds, over what they have left to spend."""
    if not state.present:
        status: list[str] = ["not here yet"]
    elif state.down:
        status = ["down"]
    elif state.out:
        status = [state.out]
    else:
        status = [timeline.system.left_words(state.left, state.granted)]
    if state.lane.who.hidden:
        status.append("hidden")
    wounds = []
    hits = timeline.hits_taken(state.lane.name, now)
    if hits:
        wounds.append(count(hits, "hit"))
    to_hit = state.lane.to_hit_at(now)
    if to_hit:
        wounds.append(f"{to_hit:+} to hit")
    name = tag("span", state.lane.name)
    if wounds:
        name += tag("em", ", ".join(wounds))
    return tag("div", name, tag("small", ", ".join(filter(None, status))), css="rs-who")


def _progress(timeline: Timeline, state: Snapshot) -> Iterator[str]:
    """Short phrases on how far they have got, and on what they do next."""
    for step, paid in state.doing:
        if step.cost and not step.open_ended and not state.aim:
            yield timeline.system.progress_words(step.bill, paid)
        if step.closed is not None:  # the time at which it ends is known
            if step.source.kind is StepKind.WAIT:
                yield f"over {timeline.when(step.closed)}"
        elif step.waiting:
            yield "waiting"
        elif step.why:
            yield step.why.words
    if state.aim:
        yield f"aim {state.aim} so far"
    deed = state.next_deed
    if deed and any(step is deed.step for step, _ in state.doing):
        targets = [shot.target for shot in deed.step.shots if shot.at == deed.at]
        when = timeline.when(deed.at, deed.step)
        if not targets:
            yield f"done {when}"
        elif deed.step.standing_order:
            yield f"fires at {targets[0]} {when}"
        else:
            yield f"fires {when}"
    if state.queued:
        yield f"then {clipped(state.queued[0].text, 24)}"


def _doing(timeline: Timeline, state: Snapshot) -> Markup:
    """A row's second cell: the steps under way."""
    words = listing(step.text for step, _ in state.doing)
    if state.need and not words:
        words = "needs orders"
    return _cell(words, " · ".join(_progress(timeline, state)), "rs-doing")


def _place(timeline: Timeline, state: Snapshot, now: Fraction) -> Markup:
    """A row's third cell: posture and cover, over position and cartridges."""
    pose: list[str] = [state.posture]
    if state.cover:
        pose.append(state.cover)
    if state.present and not state.in_sight:
        pose.append("out of sight")
    details = []
    position = position_words(timeline, state)
    if position:
        details.append(f"at {position}")
    gun = state.lane.gun_at(now)
    if gun and timeline.world_at(now).combatant(state.lane.name).sidearm:  # with two guns, say which is in hand
        left = "" if state.cartridges is None else f", {state.cartridges} left"
        details.append(gun.name + left)
    elif state.cartridges is not None:
        details.append(count(state.cartridges, "cartridge"))
    return _cell(", ".join(pose), " · ".join(details), "rs-place")


class Standings(TableView):
    """A row for everyone, by side, with what they are doing and a button that opens their orders."""

    drawn_first = True

    def __init__(self, fight: Live) -> None:
        self._open: Row | None = None  # the row whose orders are open
        self._orders = Orders(fight)
        super().__init__(fight)

    def _toggle(self, row_key: Row, names: list[str]) -> None:
        self._open = None if self._open == row_key else row_key
        self._orders.open_for(names)
        self.bring_into_view(".rs-orders")

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        rows = []
        for side, states in by_side(timeline.world_at(now), snapshots(timeline, now)).items():
            if side:
                rows.append(ui.about(f"side {side}", partial(self._heading, ui, side, states)))
            for state in states:
                rows.append(ui.about(state.lane.name, partial(self._row, ui, timeline, now, state, states)))
        return tag("div", *rows, css="rs-standings")

    def _with_orders(
        self, ui: Controls, cells: Markup, css: str, row_key: Row, to: list[str], side: list[Snapshot]
    ) -> Markup:
        """A row with its Orders button and, if that is pressed, the panel of orders `to` those names."""
        side_name, name = row_key
        is_open = self._open == row_key and not self.looking_back
        toggle = None
        if to and not self.looking_back:
            toggle = partial(self._toggle, row_key, to)
        button = ui.button("Orders", toggle, name=f"Orders: {name or side_name}", pressed=is_open)
        line = tag("div", cells, button, css=css)
        if is_open:
            line += self._orders.draw(ui, side)
        return line

    def _heading(self, ui: Controls, side: str, states: list[Snapshot]) -> Markup:
        outs = Counter(state.out for state in states)
        gone = "".join(f", {outs[out]} {out}" for out in (Out.SURRENDERED, Out.LEFT) if outs[out])
        words = tag("p", tag("b", side), f" · {len(states) - outs[Out.DOWN]} of {len(states)} up{gone}")
        able = [state.lane.name for state in states if not state.out]
        return self._with_orders(ui, words, "rs-side-row", (side, ""), able, states)

    def _row(self, ui: Controls, timeline: Timeline, now: Fraction, state: Snapshot, side: list[Snapshot]) -> Markup:
        who = timeline.world_at(now).combatant(state.lane.name)
        state_css = ""
        if state.need:
            state_css = "rs-needy"
        elif state.out or not state.present:
            state_css = "rs-out"
        cells = _who(timeline, state, now) + _doing(timeline, state) + _place(timeline, state, now)
        if who.notes:
            cells += tag("small", who.notes, css="rs-row-note")
        return self._with_orders(ui, cells, f"rs-standing {state_css}", (who.side, who.name), [who.name], side)
