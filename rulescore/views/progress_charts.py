"""Progress on each task, distance covered, and cartridges left."""

from fractions import Fraction
from itertools import groupby

from ..rules.steps import FOOT
from ..rules.timeline import Lane, Timeline
from ..rules.working import covered, progress
from . import drawing
from .drawing import CHARACTER, FILLS, Figure, clipped, safe
from .sentences import turn_name

MAX_TASKS = 150


def progress_chart(timeline: Timeline, width: int = drawing.WIDTH, name: str | None = None) -> Figure:
    """A bar for each task's cost, filled by what each turn paid."""
    everyone = [step for step in timeline.steps if step.cost and name in (None, step.combatant)]
    tasks = everyone[:MAX_TASKS]
    if not tasks:
        return drawing.message("No tasks yet: add a step to a plan.")
    rows = {
        float(row): clipped(step.text, 34) if name else f"{clipped(step.combatant, 12)}: {clipped(step.text, 24)}"
        for row, step in enumerate(tasks)
    }
    margin = drawing.label_margin([*rows.values()])
    most = max(max(step.cost, step.spent) for step in tasks)
    scale = max(100, width - margin - 190) / most
    fills = {kind: drawing.bars(fill, 0.66) for kind, fill in FILLS.items()}
    unpaid = drawing.bars(drawing.CLEAR, 0.66, drawing.GREY, "/", name="never paid")
    inside, beside = drawing.labels(drawing.ON_FILL), drawing.labels(position="middle right")
    for row, step in enumerate(tasks):
        paid = 0
        for turn, spans in groupby(step.spans, lambda span: span.turn):
            amount = sum(span.size for span in spans)
            title, so_far = turn_name(timeline, turn), progress(timeline, step, paid + amount)
            fills[step.source.kind].bar(paid, paid + amount, row, f"{safe(step.text)}<br>{title}: {so_far}")
            share = str(amount) if timeline.system.has_actions else so_far
            choices = (f"{title}: {share}", f"{title[0]}{turn}: {share}", f"{title[0]}{turn}", "")
            inside.add(paid + amount / 2, row, text=next(c for c in choices if len(c) * CHARACTER <= amount * scale))
            paid += amount
        if paid < step.cost:
            unpaid.bar(paid, step.cost, row, f"{step.cost - paid} never paid")
        beside.add(max(paid, step.cost), row, text=f"\xa0\xa0{progress(timeline, step, paid)}, {step.status}")
    title = f"{timeline.system.unit}s paid" + (f" (first {MAX_TASKS} tasks)" if tasks != everyone else "")
    ticks = [*range(0, most + 1, drawing.stride(most, 1, 15))]
    return drawing.figure(
        drawing.traces(*fills.values(), unpaid, inside, beside),
        86 + 32 * len(tasks),
        margin,
        xaxis=drawing.axis(title, range=[0, most + 176 / scale], tickvals=ticks),
        yaxis=drawing.row_axis(rows, -0.6, len(tasks) - 0.4),
    )


def _over_time(timeline: Timeline, lines: list[dict[str, object]], title: str, width: int) -> Figure:
    end = timeline.clock.start(timeline.last_turn + 1)
    tick = drawing.stride(end, timeline.clock.turn_seconds, width / 45)
    clock = drawing.axis("seconds", range=[0, end * 1.02], dtick=tick)
    return drawing.figure(lines, 320, xaxis=clock, yaxis=drawing.axis(title, rangemode="tozero"))


def distances(timeline: Timeline, lane: Lane) -> list[tuple[Fraction, Fraction]]:
    """Seconds and metres, at the start and end of each stretch of movement."""
    track = [(Fraction(0), Fraction(0))]
    # Orders need not be carried out in the order they are numbered.
    for step in sorted((step for step in lane.steps if step.spans), key=lambda step: step.spans[0].start):
        before, paid = track[-1][1], 0
        for span in step.spans if step.source.move else ():
            if (moving := min(span.size, step.pricing.move_cost - paid)) > 0:
                slots = timeline.clock.slots(lane.granted(span.turn))
                end = timeline.clock.start(span.turn) + slots[span.first + moving - 2][1]
                track += [(max(span.start, track[-1][0]), track[-1][1]), (end, before + covered(step, paid + moving))]
            paid += span.size
    return list(dict.fromkeys(track))


def distance_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Figure:
    unit, size = ("feet", FOOT) if timeline.system.has_actions else ("metres", Fraction(1))
    end = Fraction(timeline.clock.start(timeline.last_turn + 1))
    lines: list[dict[str, object]] = []
    for lane in timeline.lanes:
        if len(track := distances(timeline, lane)) > 1:
            track.append((end, track[-1][1]))
            x, y = [float(at) for at, _ in track], [round(float(far / size), 2) for _, far in track]
            lines.append(drawing.line(lane.name, len(lines), x, y))
    return _over_time(timeline, lines, f"{unit} covered", width) if lines else drawing.message("Nobody moves.")


def cartridge_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Figure:
    end = timeline.clock.start(timeline.last_turn + 1)
    lines: list[dict[str, object]] = []
    for index, lane in enumerate(lane for lane in timeline.lanes if lane.cartridges is not None):
        times = sorted({Fraction(0), *(each.at for each in lane.ammunition), Fraction(end)})
        lines.append(drawing.line(lane.name, index, [*map(float, times)], [*map(lane.cartridges_at, times)], "hv"))
    if not lines:
        return drawing.message("Nobody has a weapon with a capacity.")
    chart = _over_time(timeline, lines, "cartridges left", width)
    most = max(lane.who.weapon.capacity or 0 for lane in timeline.lanes if lane.who.weapon)
    chart["layout"]["yaxis"]["dtick"] = drawing.stride(most, 1, 8)
    return chart
