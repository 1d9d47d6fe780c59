"""The progress chart, which shows how much of each task is paid for, and line charts of ground and cartridges."""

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
from rulescore.core.views.drawing import CHARACTER, FILLS, GREY, Chart, Trace, clipped, safe
from rulescore.core.views.frame import TICK_GAP, TimeFrame, end_of_fight, end_of_opening
from rulescore.core.views.sentences import shot_words, status_at

MAX_TASKS = 150
PAGE = 12  # the turns on one page of the board
# The two margins, and the width below which there are none, in pixels.
# board.css has the same three, so that the chart's Phases stand under the board's.
LEFT = 190
RIGHT = 140
NARROW = 620
MAX_TITLE = 28  # characters


def turns_shown(timeline: Timeline, name: str | None = None) -> int:
    """How many turns the board and its chart show, for one combatant or for all.

    There are enough for both the current split of Actions and the default one, and at least 4. The number is rounded up
    to an even one, so that the columns resize less often while a cell is dragged.
    """
    last = 4
    for fight in filter(None, (timeline, by_default(timeline, name))):
        for lane in fight.lanes:
            if name in (None, lane.name):
                times = [step.closed or step.spans[-1].end for step in lane.steps if step.closed or step.spans]
                last_busy_turn = fight.clock.turn_ending(max(times, default=Fraction(0)))
                last = max(last, min(last_busy_turn, fight.opening_turns), *lane.fixed)
    return 2 * ceil(last / 2)


def page_of_turns(timeline: Timeline, name: str, page: int | None) -> range:
    """The turns on a page of the board. Pages count from 0, and None means the page with the current turn."""
    if page is None:
        page = (timeline.clock.turn_at(timeline.scenario.now) - 1) // PAGE
    last = turns_shown(timeline, name)
    page = min(page, (last - 1) // PAGE)
    return range(page * PAGE + 1, last + 1)[:PAGE]


def fate(timeline: Timeline, step: StepResult, turns: int) -> tuple[str, str]:
    """What a step is paid in so many turns, and how it ends: `6 of 6 Actions`, `done at 2.4 s`."""
    paid = progress(timeline, step, step.paid_before(turns + 1))
    if step.standing_order and step.spans and step.spans[-1].turn > turns:
        return paid, "goes on"
    return paid, status_at(step, step.closed)


def _difference(step: StepResult, default: StepResult | None) -> str:
    """Such as `, 0.4 s later` than under the default split. Empty if it is neither sooner nor later."""
    if default is None or step.end is None or default.end is None:
        return ""
    if step.end > default.end:
        return f", {seconds(step.end - default.end)} later"
    if step.end < default.end:
        return f", {seconds(default.end - step.end)} sooner"
    return ""


def _title(step: StepResult, characters: int) -> str:
    return clipped(f"{step.step}. {step.text}", characters)


class _Ramps(TimeFrame):
    """A progress chart as it is being drawn. Each task has a row, which fills from its floor up as it is paid for."""

    def __init__(self, timeline: Timeline, shown: range, width: int, pixels: int, line: float) -> None:
        super().__init__(timeline.clock.start(shown.start), timeline.clock.start(shown.stop), pixels, line)
        self.timeline = timeline
        self.last_turn = shown[-1]
        self.width = width
        # The height of a full ramp, as a share of its row. A narrow chart needs room for words above each ramp.
        self.rise = 0.5 if width < NARROW else 0.8
        self.fills = {kind: drawing.areas(fill) for kind, fill in FILLS.items()}
        self.floors = drawing.rules(drawing.FAINT)
        self.edges = drawing.rules(drawing.BLUE, width=1.5)
        self.default = drawing.rules(GREY, "dot", 1.5, name="default split")
        self.dots = drawing.points("circle", drawing.BLUE, 7, cliponaxis=False)
        self.shots = drawing.points("diamond", drawing.RED, 9, cliponaxis=False)
        self.words = drawing.labels(position="middle right")
        self.words.trace["cliponaxis"] = False
        self.ramps: list[tuple[float, float]] = []  # the top and the floor of each

    def traces(self) -> list[Trace]:
        """All that has been drawn, from the back to the front."""
        behind = drawing.traces(self.floors, *self.fills.values(), self.default, self.edges)
        return behind + super().traces() + drawing.traces(self.dots, self.shots, self.words)

    def _full(self, step: StepResult) -> int:
        """The Actions that fill a step's row: its cost or, if it has no set cost, all that it is paid in view."""
        if step.open_ended:
            return max(1, step.paid_before(self.last_turn + 1))
        return max(1, step.cost, step.spent)

    def _corners(self, step: StepResult, full: int, floor: float) -> list[tuple[float, float]]:
        """The corners of a step's ramp: one at the start and one at the end of each run of Actions."""
        corners = []
        paid = 0
        for span in step.spans:
            if span.turn <= self.last_turn:
                corners.append((float(span.start), floor - self.rise * (paid / full)))
                paid += span.size
                corners.append((float(span.end), floor - self.rise * (paid / full)))
        return corners

    def draw_task(self, step: StepResult, default: StepResult | None, floor: float) -> None:
        """A step's row. `default` is the same step under the default split, if that may differ."""
        timeline = self.timeline
        self.floors.segment(self.left, floor, self.right, floor)
        self.ramps.append((floor - self.rise, floor))
        corners = self._corners(step, self._full(step), floor)
        if corners:
            self.fills[step.source.kind].outline(_down_to(floor, corners))
            self.edges.join(corners)
        dotted = []
        if default and default.spans != step.spans:
            dotted = self._corners(default, max(self._full(step), self._full(default)), floor)
            self.default.join(_down_to(floor, dotted))
        # Every second corner is the end of a span. The last such corner in each turn gets a dot.
        span_ends = zip(step.spans, corners[1::2], strict=False)
        turn_ends = {span.turn: corner for span, corner in span_ends if span.end > self.left}
        for turn, corner in turn_ends.items():
            so_far = progress(timeline, step, step.paid_before(turn + 1))
            self.dots.add(*corner, hovertext=f"{safe(step.text)}<br>{timeline.system.turn_name(turn)}: {so_far}")
        for shot in step.shots:
            if self.left < shot.at <= self.right:
                self.shots.add(float(shot.at), floor, hovertext=safe(shot_words(timeline, shot)))
        _, ending = fate(timeline, step, self.last_turn)
        ending = ending.replace("done at", "✓") + _difference(step, default)
        if self.width < NARROW:
            title = _title(step, max(12, int(self.width / CHARACTER) - len(ending)))
            self.words.add(self.left, floor - 0.75, text=f"{safe(title)} · {ending}")
        else:
            reached = max([self.left, *(time for time, _ in corners + dotted)])
            self.words.add(reached, floor - self.rise / 2, text=f"<b>\xa0\xa0{ending}</b>")


def _down_to(floor: float, corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """A ramp's corners, and one more straight down from the last."""
    if not corners:
        return []
    end, _ = corners[-1]
    return [*corners, (end, floor)]


def _tasks(timeline: Timeline, name: str | None, shown: range) -> list[StepResult]:
    """The steps with a cost, of one combatant or of all, less those that begin after these turns or end before them."""
    tasks = []
    for step in timeline.steps:
        if not step.cost or name not in (None, step.combatant):
            continue
        begins_later = step.spans and step.spans[0].turn > shown[-1]
        ended_earlier = shown.start > 1 and step.over_by(timeline.clock.start(shown.start))
        if not (begins_later or ended_earlier):
            tasks.append(step)
    return tasks


def progress_chart(
    timeline: Timeline, width: int = drawing.WIDTH, name: str | None = None, shown: range | None = None
) -> Chart:
    """How much of each task is paid as the turns pass and, if any Phase is fixed, how much would be by default."""
    shown = shown or range(1, turns_shown(timeline, name) + 1)
    tasks = _tasks(timeline, name, shown)
    if not tasks:
        return drawing.message("No task is being worked on.")
    axis_title = "seconds"
    if len(tasks) > MAX_TASKS:
        tasks = tasks[:MAX_TASKS]
        axis_title = f"seconds (first {MAX_TASKS} tasks)"
    if width < NARROW:
        left = right = 8  # the margins, in pixels
        row_height = 36
    else:
        left = LEFT
        right = RIGHT
        row_height = min(44, max(21, 110 // len(tasks)))  # the rows share 110 pixels, but each has 21 to 44
    line = drawing.LINE / row_height
    canvas = _Ramps(timeline, shown, width, width - left - right, line)
    flags = canvas.flags(timeline, 0)
    top = max((foot for _, foot in flags), default=0)

    default = by_default(timeline, name)
    titles = {}  # the steps' labels, keyed by y
    names = {}  # the combatants' headings, keyed by y
    y = top + line
    for whose, steps in groupby(tasks, lambda step: step.combatant):
        if name is None:
            y += line
            names[y - line / 2] = clipped(whose, MAX_TITLE)
        for step in steps:
            y += 1
            default_step = default.step(whose, step.step) if default else None
            canvas.draw_task(step, default_step, y)
            titles[y - canvas.rise / 2] = _title(step, MAX_TITLE)

    if width < NARROW:
        # With no margin, the words are inside the chart, and the turns' edges must keep clear of them.
        for middle, whose in names.items():
            canvas.words.add(0, middle, text=f"<b>{safe(whose)}</b>")
        titles = {}
        names = {}
        canvas.turns(timeline, top, [(top, top + line), *canvas.ramps])
    else:
        titles |= canvas.caption(timeline, top)
        canvas.turns(timeline, top, [(top, y)])
    canvas.poles(flags, y, {})
    now = timeline.scenario.now
    if now and canvas.shows(now):
        canvas.now.segment(float(now), top, float(now), y)
    bottom = y + line / 4
    chart = drawing.chart(
        canvas.traces(),
        int(drawing.FURNITURE + row_height * bottom),
        left,
        xaxis=canvas.axis(timeline.clock.turn_seconds, axis_title),
        yaxis=drawing.row_axis(titles, 0, bottom, names),
    )
    chart["layout"]["margin"]["r"] = right
    return chart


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
    downs = drawing.points("x", drawing.GREY, 14, name="down", cliponaxis=False)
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
