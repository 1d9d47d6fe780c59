"""The progress chart, which shows how much of each task is paid for."""

from fractions import Fraction
from itertools import groupby
from math import ceil

from rulescore.core.model.words import seconds
from rulescore.core.rules.allocation import by_default
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views import drawing
from rulescore.core.views.drawing import CHARACTER, FILLS, GREY, Chart, Trace, clipped, safe
from rulescore.core.views.frame import TimeFrame
from rulescore.core.views.sentences import shot_words, status_at

MAX_TASKS = 150
PAGE = 12  # the turns on one page of the board
# The two margins, and the width below which there are none, in pixels.
# board.css has the same three, so that the chart's Phases stand under the board's.
MARGINS = (190, 140)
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

    def __init__(self, timeline: Timeline, shown: range, width: int, tasks: int) -> None:
        self.timeline = timeline
        self.last_turn = shown[-1]
        self.width = width
        window = (timeline.clock.start(shown.start), timeline.clock.start(shown.stop))
        if width < NARROW:
            super().__init__(window, width, margins=(8, 8), row_height=36)
            self.rise = 0.5  # the height of a full ramp, which here leaves room for words above it
        else:
            # The rows share 110 pixels, but each has 21 to 44.
            super().__init__(window, width, MARGINS, row_height=min(44, max(21, 110 // tasks)))
            self.rise = 0.8
        self.fills = {kind: drawing.areas(fill) for kind, fill in FILLS.items()}
        self.floors = drawing.rules(drawing.FAINT)
        self.edges = drawing.rules(drawing.BLUE, width=1.5)
        self.default = drawing.rules(GREY, "dot", 1.5, name="default split")
        self.dots = drawing.points("circle", drawing.BLUE, 7)
        self.shots = drawing.points("diamond", drawing.RED, 9)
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

    def draw_heading(self, name: str) -> None:
        """A combatant's name, above their tasks."""
        y = self.next_line()
        name = clipped(name, MAX_TITLE)
        if self.width < NARROW:
            self.words.add(self.left, y, text=f"<b>{safe(name)}</b>")
        else:
            self.headings[y] = name

    def draw_task(self, step: StepResult, default: StepResult | None) -> None:
        """A step's row. `default` is the same step under the default split, if that may differ."""
        timeline = self.timeline
        self.foot += 1
        floor = self.foot
        self.floors.segment(self.left, floor, self.right, floor)
        self.ramps.append((floor - self.rise, floor))
        corners = self._corners(step, self._full(step), floor)
        if corners:
            self.fills[step.source.kind].join(_down_to(floor, corners))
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
            self.row_names[floor - self.rise / 2] = _title(step, MAX_TITLE)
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
    canvas = _Ramps(timeline, shown, width, len(tasks))
    flags = canvas.flags(timeline)
    names_top = canvas.foot
    names_y = canvas.next_line()
    top = canvas.foot
    default = by_default(timeline, name)
    for whose, steps in groupby(tasks, lambda step: step.combatant):
        if name is None:
            canvas.draw_heading(whose)
        for step in steps:
            default_step = default.step(whose, step.step) if default else None
            canvas.draw_task(step, default_step)
    if width < NARROW:
        # With no margin, the words are inside the chart, and the turns' edges must keep clear of them.
        canvas.turns(timeline, names_y, [(names_top, top), *canvas.ramps])
    else:
        canvas.caption(timeline, names_y)
        canvas.turns(timeline, names_y, [(names_top, canvas.foot)])
    canvas.poles(flags, top, {})
    return canvas.chart(timeline, axis_title)
