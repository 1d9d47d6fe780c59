"""Line charts over time: of ground covered, of positions, and of cartridges."""

from fractions import Fraction

from rulescore.core.model.steps import METRES_IN
from rulescore.core.rules.results.step_result import History
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import drawing
from rulescore.core.views.drawing import Chart, Trace, safe
from rulescore.core.views.frame import TICK_GAP, end_of_fight, end_of_opening


def _line(name: str, index: int, points: History[Fraction], unit: str, end: Fraction | int) -> Trace:
    """A line of metres over time, shown in `unit`, and held level from its last point to the `end`."""
    last, metres = points[-1]
    points = (*points, (max(last, Fraction(end)), metres))
    amounts = [round(float(metres / METRES_IN[unit]), 2) for _, metres in points]
    return drawing.line(name, index, [float(at) for at, _ in points], amounts)


def _over_time(timeline: Timeline, lines: list[Trace], end: int, amounts: Chart, width: int) -> Chart:
    """A chart of these lines from 0 s to the `end`, with `amounts` as its upright axis."""
    title = drawing.seconds_title(cut_short=end < end_of_fight(timeline))
    tick = drawing.stride(end, timeline.clock.turn_seconds, width / TICK_GAP)
    clock = drawing.axis(title, range=[0, end * 1.02], dtick=tick)
    return drawing.chart(lines, 320, xaxis=clock, yaxis=amounts | {"ticklabelstandoff": 6})


def distance_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    """How much ground each one has covered as time passes."""
    movers = [lane for lane in timeline.lanes if lane.strides]
    if not movers:
        return drawing.message("Nobody moves.")
    system = timeline.system
    end = end_of_opening(timeline)
    lines = [_line(lane.name, index, lane.travel, system.distance_unit, end) for index, lane in enumerate(movers)]
    return _over_time(timeline, lines, end, drawing.axis(f"{system.distance_name} covered", rangemode="tozero"), width)


def position_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    """Who closes on whom: where each one is on the line as time passes."""
    placed = [lane for lane in timeline.lanes if lane.track]
    if not placed:
        return drawing.message("Give combatants a position to see who closes on whom.")
    written_in = (lane.who.position.unit for lane in placed if lane.who.position)
    unit = next(written_in, timeline.system.distance_unit)
    end = end_of_opening(timeline)
    lines = []
    downs = drawing.points("x", drawing.GREY, 14, name="down")
    for index, lane in enumerate(placed):
        if lane.down is None:
            line = _line(lane.name, index, lane.track, unit, end)
        else:
            line = _line(lane.name, index, lane.track, unit, lane.down)
            downs.add(float(lane.down), line["y"][-1], hovertext=f"{safe(lane.name)} goes down")
        lines.append(line)
    return _over_time(timeline, lines + drawing.traces(downs), end, drawing.axis(f"position ({unit})"), width)


def cartridge_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    """The cartridges left in each one's gun. It covers the whole fight, since it is there to show who runs dry."""
    armed = [lane for lane in timeline.lanes if lane.cartridges is not None]
    if not armed:
        return drawing.message("Nobody has a weapon with a capacity.")
    end = end_of_fight(timeline)
    lines = []
    for index, lane in enumerate(armed):
        times = sorted({Fraction(0), *(change.at for change in lane.ammunition), Fraction(end)})
        cartridges = [lane.cartridges_at(time) for time in times]
        lines.append(drawing.line(lane.name, index, [float(time) for time in times], cartridges, shape="hv"))
    largest_capacity = max(lane.who.weapon.capacity or 0 for lane in armed if lane.who.weapon)
    amounts = drawing.axis("cartridges left", rangemode="tozero", dtick=drawing.stride(largest_capacity, 1, 8))
    return _over_time(timeline, lines, end, amounts, width)
