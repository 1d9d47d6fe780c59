"""Progress on each task, distance covered, positions, and cartridges left."""

from fractions import Fraction
from itertools import groupby

from ..model.steps import METRES_IN
from ..rules.step_result import History
from ..rules.timeline import StepResult, Timeline
from ..rules.working import progress
from . import drawing
from .drawing import CHARACTER, FILLS, Chart, clipped, safe
from .sentences import status_words

MAX_TASKS = 150
MARGIN = 14
BAR = 0.46  # of a row, whose upper half holds the task's name


def progress_chart(timeline: Timeline, width: int = drawing.WIDTH, name: str | None = None) -> Chart:
    """A bar for each task's cost, filled by what each turn paid."""
    after = timeline.opening_turns + 1
    everyone = [
        step
        for step in timeline.steps
        if step.cost and name in (None, step.combatant) and not (step.spans and step.spans[0].turn >= after)
    ]
    tasks = everyone[:MAX_TASKS]
    if not tasks:
        return drawing.message("No tasks yet: add a step to a plan.")
    lengths = [step.paid_before(after) if _goes_on(timeline, step) else max(step.cost, step.spent) for step in tasks]
    most = max(lengths)
    scale = (width - 2 * MARGIN) / most
    fills = {kind: drawing.bars(fill, BAR) for kind, fill in FILLS.items()}
    unpaid = drawing.bars(drawing.CLEAR, BAR, drawing.GREY, "/", name="never paid")
    inside, above = drawing.labels(drawing.ON_FILL), drawing.labels(position="middle right")
    for row, (step, length) in enumerate(zip(tasks, lengths, strict=True)):
        paid = 0
        for turn, spans in groupby(step.spans, lambda span: span.turn):
            if turn >= after:
                break
            amount = sum(span.size for span in spans)
            title, so_far = timeline.system.turn_name(turn), progress(timeline, step, paid + amount)
            fills[step.source.kind].bar(paid, paid + amount, row, f"{safe(step.text)}<br>{title}: {so_far}")
            share = str(amount) if timeline.system.splits_turns else so_far
            choices = (f"{title}: {share}", f"{title[0]}{turn}: {share}", f"{title[0]}{turn}", "")
            fitting = next(words for words in choices if len(words) * CHARACTER <= amount * scale)
            inside.add(paid + amount / 2, row, text=fitting)
            paid += amount
        if paid < length:
            unpaid.bar(paid, length, row, f"{length - paid} never paid")
        fate = "and goes on" if _goes_on(timeline, step) else status_words(step)
        task = step.text if name else f"{clipped(step.combatant, 18)}: {step.text}"
        state = f" · {progress(timeline, step, paid)}, {fate}"
        room = max(12, int((width - 2 * MARGIN) / CHARACTER) - len(state))
        above.add(0, row - BAR, text=safe(clipped(task, room)) + state)
    title = f"{timeline.system.unit}s paid" + (f" (first {MAX_TASKS} tasks)" if tasks != everyone else "")
    ticks = [*range(0, most + 1, drawing.stride(most, 1, width / 45))]
    return drawing.chart(
        drawing.traces(*fills.values(), unpaid, inside, above),
        80 + 44 * len(tasks),
        MARGIN,
        xaxis=drawing.axis(title, range=[0, most], tickvals=ticks),
        yaxis=drawing.row_axis({}, -0.8, len(tasks) - 0.6),
    )


def _goes_on(timeline: Timeline, step: StepResult) -> bool:
    return bool(step.spans) and step.spans[-1].turn > timeline.opening_turns


def _line(name: str, index: int, points: History[Fraction], unit: str, end: Fraction | int) -> dict[str, object]:
    """Metres over time, in another unit, held level from the last point to the end."""
    last, metres = points[-1]
    points = (*points, (max(last, Fraction(end)), metres))
    amounts = [round(float(metres / METRES_IN[unit]), 2) for _, metres in points]
    return drawing.line(name, index, [float(at) for at, _ in points], amounts)


def _over_time(timeline: Timeline, lines: list[dict[str, object]], end: int, amounts: Chart, width: int) -> Chart:
    title = drawing.seconds_title(cut_short=end < timeline.clock.start(timeline.last_turn + 1))
    tick = drawing.stride(end, timeline.clock.turn_seconds, width / 45)
    clock = drawing.axis(title, range=[0, end * 1.02], dtick=tick)
    return drawing.chart(lines, 320, xaxis=clock, yaxis=amounts | {"ticklabelstandoff": 6})


def distance_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    movers = [lane for lane in timeline.lanes if lane.strides]
    if not movers:
        return drawing.message("Nobody moves.")
    system, end = timeline.system, timeline.clock.start(timeline.opening_turns + 1)
    lines = [_line(lane.name, index, lane.travel, system.distance_unit, end) for index, lane in enumerate(movers)]
    return _over_time(timeline, lines, end, drawing.axis(f"{system.distance_name} covered", rangemode="tozero"), width)


def position_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    """Who closes on whom: where each one is on the line as time passes."""
    placed = [lane for lane in timeline.lanes if lane.track]
    if not placed:
        return drawing.message("Give combatants a position to see who closes on whom.")
    unit = next((lane.who.position.unit for lane in placed if lane.who.position), timeline.system.distance_unit)
    end = timeline.clock.start(timeline.opening_turns + 1)
    lines = []
    downs = drawing.points("x", drawing.GREY, 14, name="down", cliponaxis=False)
    for index, lane in enumerate(placed):
        lines.append(_line(lane.name, index, lane.track, unit, end if lane.down is None else lane.down))
        if lane.down is not None:
            position = float(lane.track[-1][1] / METRES_IN[unit])
            downs.add(float(lane.down), round(position, 2), hovertext=f"{safe(lane.name)} goes down")
    return _over_time(timeline, lines + drawing.traces(downs), end, drawing.axis(f"position ({unit})"), width)


def cartridge_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    """Of the whole fight, since it is there to show who runs dry."""
    armed = [lane for lane in timeline.lanes if lane.cartridges is not None]
    if not armed:
        return drawing.message("Nobody has a weapon with a capacity.")
    end = timeline.clock.start(timeline.last_turn + 1)
    lines = []
    for index, lane in enumerate(armed):
        times = sorted({Fraction(0), *(each.at for each in lane.ammunition), Fraction(end)})
        left = [lane.cartridges_at(time) for time in times]
        lines.append(drawing.line(lane.name, index, [float(time) for time in times], left, shape="hv"))
    most = max(lane.who.weapon.capacity or 0 for lane in armed if lane.who.weapon)
    amounts = drawing.axis("cartridges left", rangemode="tozero", dtick=drawing.stride(most, 1, 8))
    return _over_time(timeline, lines, end, amounts, width)
