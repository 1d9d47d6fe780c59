"""Progress on each task, distance covered, positions, and cartridges left."""

from fractions import Fraction
from itertools import groupby
from math import ceil

from rulescore.core.model.steps import METRES_IN
from rulescore.core.model.words import seconds
from rulescore.core.rules.allocation import by_default
from rulescore.core.rules.results.step_result import History
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views import drawing
from rulescore.core.views.drawing import CHARACTER, FILLS, GREY, Chart, clipped, safe
from rulescore.core.views.frame import TimeFrame
from rulescore.core.views.sentences import shot_words, status_words

MAX_TASKS = 150
PAGE = 12  # turns
# In pixels. board.css has the same three, so that the chart's Phases stand under the board's.
LEFT, RIGHT, NARROW = 190, 140, 620
MAX_TITLE = 28


def turns_shown(timeline: Timeline, name: str | None = None) -> int:
    """For the board and its chart alike. They come in twos, so that few notches of a drag move the columns."""
    last = 4
    for fight in filter(None, (timeline, by_default(timeline, name))):
        for lane in fight.lanes:
            if name in (None, lane.name):
                times = [step.closed or step.spans[-1].end for step in lane.steps if step.closed or step.spans]
                busy = fight.clock.turn_ending(max(times, default=Fraction(0)))
                last = max(last, min(busy, fight.opening_turns), *lane.fixed)
    return 2 * ceil(last / 2)


def page_of_turns(timeline: Timeline, name: str, page: int | None) -> range:
    """Until a page is chosen, that of the table's clock."""
    if page is None:
        page = (timeline.clock.turn_at(timeline.scenario.now) - 1) // PAGE
    last = turns_shown(timeline, name)
    return range(min(page, (last - 1) // PAGE) * PAGE + 1, last + 1)[:PAGE]


def fate(timeline: Timeline, step: StepResult, turns: int) -> tuple[str, str]:
    """What is paid in so many turns, and how it ends: `6 of 6 Actions`, `done at 2.4 s`."""
    paid = progress(timeline, step, step.paid_before(turns + 1))
    if step.standing_order and step.spans and step.spans[-1].turn > turns:
        return paid, "goes on"
    return paid, status_words(step) + ("" if step.closed is None else f" at {seconds(step.closed)}")


def _climb(step: StepResult, turns: int, whole: int) -> list[tuple[float, float]]:
    """The share of it that is paid, at each end of each run of Actions."""
    corners, paid = [], 0
    for span in step.spans:
        if span.turn <= turns:
            corners += [(float(span.start), paid / whole), (float(span.end), (paid + span.size) / whole)]
            paid += span.size
    return corners


def _whole(step: StepResult, turns: int) -> int:
    return max(1, step.paid_before(turns + 1) if step.open_ended else max(step.cost, step.spent))


def _difference(step: StepResult, default: StepResult | None) -> str:
    if default is None or step.end is None or default.end is None or step.end == default.end:
        return ""
    return f", {seconds(abs(step.end - default.end))} {'later' if step.end > default.end else 'sooner'}"


class _Ramps:
    """A row for each task, which fills from its floor to its ceiling as the task is paid for."""

    def __init__(self, timeline: Timeline, shown: range, width: int) -> None:
        self.timeline, self.turns, self.width = timeline, shown[-1], width
        self.left, self.right = timeline.clock.start(shown.start), timeline.clock.start(shown.stop)
        self.narrow = width < NARROW
        self.rise = 0.5 if self.narrow else 0.8  # of a row. A narrow one has its words above.
        self.fills = {kind: drawing.areas(fill) for kind, fill in FILLS.items()}
        self.floors, self.edges = drawing.rules(drawing.FAINT), drawing.rules(drawing.BLUE, width=1.5)
        self.default = drawing.rules(GREY, "dot", 1.5, name="default split")
        self.dots = drawing.points("circle", drawing.BLUE, 7, cliponaxis=False)
        self.shots = drawing.points("diamond", drawing.RED, 9, cliponaxis=False)
        self.words = drawing.labels(position="middle right")
        self.words.trace["cliponaxis"] = False
        self.gaps: list[tuple[float, float]] = []

    def task(self, step: StepResult, default: StepResult | None, floor: float) -> None:
        whole = _whole(step, self.turns)
        corners = [(time, floor - self.rise * share) for time, share in _climb(step, self.turns, whole)]
        self.floors.segment(self.left, floor, self.right, floor)
        self.gaps.append((floor - self.rise, floor))
        if corners:
            self.fills[step.source.kind].outline([*corners, (corners[-1][0], floor)])
            self.edges.join(corners)
        if default and default.spans != step.spans:
            faint = _climb(default, self.turns, max(whole, _whole(default, self.turns)))
            top = [(time, floor - self.rise * share) for time, share in faint]
            self.default.join(top + [(time, floor) for time, _ in top[-1:]])
        turn_ends = {
            span.turn: corner for span, corner in zip(step.spans, corners[1::2], strict=False) if span.end > self.left
        }
        for turn, corner in turn_ends.items():
            so_far = progress(self.timeline, step, step.paid_before(turn + 1))
            self.dots.add(*corner, hovertext=f"{safe(step.text)}<br>{self.timeline.system.turn_name(turn)}: {so_far}")
        for shot in step.shots:
            if self.left < shot.at <= self.right:
                self.shots.add(float(shot.at), floor, hovertext=safe(shot_words(self.timeline, shot)))
        ending = fate(self.timeline, step, self.turns)[1].replace("done at", "✓") + _difference(step, default)
        if self.narrow:
            title = clipped(f"{step.step}. {step.text}", max(12, int(self.width / CHARACTER) - len(ending)))
            self.words.add(self.left, floor - 0.75, text=f"{safe(title)} · {ending}")
        else:
            reached = max(self.left, corners[-1][0] if corners else 0)
            self.words.add(reached, floor - self.rise / 2, text=f"<b>\xa0\xa0{ending}</b>")


def progress_chart(
    timeline: Timeline, width: int = drawing.WIDTH, name: str | None = None, shown: range | None = None
) -> Chart:
    """How much of each task is paid as the turns pass and, if any Phase is fixed, how much would be by default."""
    shown, default = shown or range(1, turns_shown(timeline, name) + 1), by_default(timeline, name)
    ramps = _Ramps(timeline, shown, width)
    theirs = (step for step in timeline.steps if step.cost and name in (None, step.combatant))
    everyone = [step for step in theirs if not step.spans or step.spans[0].turn <= shown[-1]]
    everyone = [step for step in everyone if not (ramps.left and step.over_by(ramps.left))]
    tasks = everyone[:MAX_TASKS]
    if not tasks:
        return drawing.message("No task is being worked on.")
    left, right = (8, 8) if ramps.narrow else (LEFT, RIGHT)
    height = 36 if ramps.narrow else min(44, max(21, 110 // len(tasks)))
    line = drawing.LINE / height
    frame = TimeFrame(ramps.left, ramps.right, width - left - right, line)
    flags = frame.flags(timeline, 0)
    top = max((end for _, end in flags), default=0)
    titles, names, y = {}, {}, top + line
    for whose, steps in groupby(tasks, lambda step: step.combatant):
        if name is None:
            y += line
            names[y - line / 2] = clipped(whose, MAX_TITLE)
        for step in steps:
            y += 1
            ramps.task(step, default.step(whose, step.step) if default else None, y)
            titles[y - ramps.rise / 2] = clipped(f"{step.step}. {step.text}", MAX_TITLE)
    titles |= frame.caption(timeline, top)
    if ramps.narrow:
        for middle, whose in names.items():
            ramps.words.add(0, middle, text=f"<b>{safe(whose)}</b>")
        titles, names = {}, {}
    frame.turns(timeline, top, [(top, top + line), *ramps.gaps] if ramps.narrow else [(top, y)])
    frame.poles(flags, y, {})
    if timeline.scenario.now and frame.shows(timeline.scenario.now):
        frame.now.segment(float(timeline.scenario.now), top, float(timeline.scenario.now), y)
    title = "seconds" if tasks == everyone else f"seconds (first {MAX_TASKS} tasks)"
    behind = drawing.traces(ramps.floors, *ramps.fills.values(), ramps.default, ramps.edges)
    chart = drawing.chart(
        behind + frame.traces() + drawing.traces(ramps.dots, ramps.shots, ramps.words),
        int(72 + height * (y + line / 4)),
        left,
        xaxis=frame.axis(timeline.clock.turn_seconds, title),
        yaxis=drawing.row_axis(titles, 0, y + line / 4, names),
    )
    chart["layout"]["margin"]["r"] = right
    return chart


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
