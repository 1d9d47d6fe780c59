"""The timeline: a lane for each combatant. Several timelines can share its axis of seconds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..rules.timeline import Lane, StepResult, Timeline
from ..rules.words import count, seconds
from . import drawing
from .drawing import CHARACTER, CLEAR, FILLS, GLYPHS, GREY, Figure, clipped, safe
from .sentences import turn_name

KIND_NAMES = {"move": "move", "act": "act", "shot": "aim, attack", "load": "load", "wasted": "wasted"}
MAX_LABEL = 18


def _drawn(timeline: Timeline, lane: Lane, turn: int, first: int, last: int) -> tuple[float, float]:
    """Where a run of Actions is drawn. Those that share an impulse stand side by side in it."""
    slots, origin = timeline.clock.slots(lane.granted(turn)), timeline.clock.start(turn)

    def edge(index: int, side: int) -> float:
        begin, end = slots[index]
        if not timeline.clock.impulses:
            return origin + float(end if side else begin)
        place, sharing = index - slots.index(slots[index]), slots.count(slots[index])
        return origin + float(begin + (end - begin) * (place + side) / sharing)

    return edge(first - 1, 0), edge(last - 1, 1)


def _joined(pieces: Iterator[tuple[float, float, int]]) -> list[tuple[float, float, int]]:
    joined: list[tuple[float, float, int]] = []
    for start, end, size in pieces:
        if joined and abs(joined[-1][1] - start) < 1e-9:
            joined[-1] = (joined[-1][0], end, joined[-1][2] + size)
        else:
            joined.append((start, end, size))
    return joined


def _pieces(timeline: Timeline, lane: Lane, step: StepResult) -> Iterator[tuple[float, float, int]]:
    for span in step.spans:
        start, end = float(span.start), float(span.end)
        if timeline.clock.impulses:
            start, end = _drawn(timeline, lane, span.turn, span.first, span.last)
        elif not timeline.system.has_actions:
            sharing = [other.step for _, other in lane.by_turn[span.turn]]
            share = (end - start) / len(sharing)
            start += share * sharing.index(step.step)
            end = start + share
        yield start, end, span.size


class _Canvas:
    def __init__(self, left: float, right: float, pixels: int) -> None:
        self.left, self.right = left, right
        self.scale = pixels / (right - left)
        self.fills = {
            kind: drawing.bars(fill, 0.62, pattern="x" * (kind == "wasted"), name=f"{GLYPHS[kind]} {KIND_NAMES[kind]}")
            for kind, fill in FILLS.items()
        }
        self.unseen = drawing.bars(CLEAR, 0.94, CLEAR, "/", name="out of sight")
        self.lost = drawing.bars(CLEAR, 0.46, GREY, name="lost")
        self.waits = drawing.rules(drawing.BLUE, "dot", 2, name="wait")
        self.turn_lines = drawing.rules(GREY)
        self.marks = drawing.rules(drawing.PURPLE, "dash", 2)
        self.shots = drawing.points("diamond", drawing.RED, 11, name="shot", cliponaxis=False)
        self.downs = drawing.points("x", GREY, 13, name="down", cliponaxis=False)
        self.blocks = drawing.points("square", GREY, 10, name="blocked", cliponaxis=False)
        self.bar_labels, self.labels = drawing.labels(drawing.ON_FILL), drawing.labels()

    def shows(self, start: float, end: float) -> bool:
        return end >= self.left and start <= self.right

    def lane(self, timeline: Timeline, lane: Lane, y: float) -> None:
        name, unit = safe(lane.name), timeline.system.unit
        for since, until in lane.unseen:
            self.unseen.bar(float(since), self.right if until is None else float(until), y, f"{name}: out of sight")
        first = timeline.clock.turn_at(Fraction(self.left))
        last = min(timeline.turns, timeline.clock.turn_ending(Fraction(self.right)))
        runs = (
            (*_drawn(timeline, lane, turn, a, b), b - a + 1)
            for turn in range(first, last + 1)
            for a, b in lane.lost(turn)
        )
        for start, end, size in _joined(runs):
            self.lost.bar(start, end, y, f"{name}: {count(size, unit)} lost")
            crossed = lane.down is not None and abs(lane.down - (start + end) / 2) * self.scale < 30
            if (end - start) * self.scale > 52 and not crossed:
                self.labels.add((start + end) / 2, y, text=f"{size} lost")
        for step in timeline.steps_around(lane, self.left, self.right):
            self._step(timeline, lane, step, y)
        if lane.down is not None and self.shows(float(lane.down), float(lane.down)):
            self.downs.add(float(lane.down), y, hovertext=f"{name} goes down at {seconds(lane.down)}")
        if blocked := next((step for step in lane.steps if step.status == "blocked"), None):
            reached = [step.spans[-1].end for step in lane.steps[: blocked.step] if step.spans]
            at = float(blocked.closed or blocked.start or max(reached, default=0))
            if self.shows(at, at):
                self.blocks.add(at, y, hovertext=f"{name}: {safe(blocked.text)}<br>{safe(blocked.notes[-1].words)}")

    def _step(self, timeline: Timeline, lane: Lane, step: StepResult, y: float) -> None:
        kind = step.source.kind
        if kind == "wait":
            until = self.right if step.closed is None else float(step.closed)
            if step.start is not None:
                self.waits.segment(float(step.start), y - 0.29, until, y - 0.29)
            return
        kind = kind if step.status == "done" or step.shots else "wasted"
        ending = "" if step.closed is None else f" at {seconds(step.closed)}"
        hover = f"{safe(lane.name)}: {safe(step.text)}<br>{step.status}{ending}, paid {step.spent} of {step.cost}"
        for start, end, _ in _joined(_pieces(timeline, lane, step)):
            self.fills[kind].bar(start, end, y, hover)
            start, end = max(start, self.left), min(end, self.right)
            label, room = f"{GLYPHS[kind]} {step.text}", max(0, int(((end - start) * self.scale - 6) / CHARACTER))
            # A live chart fits the whole label to the bar itself.
            whole = (start, end, safe(label))
            self.bar_labels.add((start + end) / 2, y, text=safe(clipped(label, room)), customdata=whole)
        for shot in step.shots:
            if self.shows(float(shot.at), float(shot.at)):
                chance = f", {shot.odds.chance}% to hit" if shot.odds else ""
                aim = f" with aim {shot.aim}" if shot.aim else ""
                self.shots.add(
                    float(shot.at), y - 0.3, hovertext=f"{safe(lane.name)} fires at {seconds(shot.at)}{aim}{chance}"
                )

    def turns(self, timeline: Timeline, top: float, bottom: float) -> None:
        length = timeline.clock.turn_seconds
        gap = drawing.stride(self.right - self.left, length, (self.right - self.left) * self.scale / 24)
        short = gap * self.scale < 64
        for start in range(int(self.left // gap * gap), int(self.right) + 1, gap):
            self.turn_lines.segment(start, top - 0.4, start, bottom)
            if start + length <= self.right:
                turn = start // length + 1
                title = turn_name(timeline, turn)
                self.labels.add(
                    start + gap / 2 if gap == length else start + 12 / self.scale,
                    top,
                    text=f"{title[0]}{turn}" if short else title,
                )

    def mark(self, label: str, at: float, top: float, y: float) -> None:
        self.marks.segment(at, top, at, y - 0.3)
        label = clipped(label, 40)
        half = (len(label) * CHARACTER / 2 + 4) / self.scale
        self.labels.add(min(max(at, self.left + half), self.right - half), y, text=f"<b>{safe(label)}</b>")


def timeline_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Figure:
    return stacked_chart([("", timeline)], width)


def stacked_chart(
    timelines: Sequence[tuple[str, Timeline]],
    width: int = drawing.WIDTH,
    window: tuple[int, int] | None = None,
    now: Fraction | None = None,
) -> Figure:
    """`window` limits it to some seconds, and `now` draws a line at one."""
    if not any(timeline.lanes for _, timeline in timelines):
        return drawing.message("Add a combatant to see the timeline.")
    left, right = window or (0, max(t.clock.start(t.last_turn + 1) for _, t in timelines))
    names = [clipped(lane.name, MAX_LABEL) for _, timeline in timelines for lane in timeline.lanes]
    margin = drawing.label_margin(names + [clipped(title, MAX_LABEL) + " " for title, _ in timelines])
    canvas = _Canvas(left, right, max(200, width - margin - 14))
    rows: dict[float, str] = {}
    titles: dict[float, str] = {}
    y = 0.0
    for title, timeline in timelines:
        top = y
        titles[top] = clipped(title, MAX_LABEL)
        for lane in timeline.lanes:
            y += 1
            rows[y] = clipped(lane.name, MAX_LABEL)
            canvas.lane(timeline, lane, y)
        canvas.turns(timeline, top + 0.1, y + 0.5)
        marks = [(f"{m.label} ({seconds(m.at)})", float(m.at)) for m in timeline.marks if left <= m.at <= right]
        for index, (label, at) in enumerate(marks):
            canvas.mark(label, at, top + 0.5, y + 0.9 + 0.5 * (index % 3))
        y += 1.3 + (0.3 + 0.5 * min(3, len(marks)) if marks else 0)
    cursor = drawing.rules(drawing.RED, width=3, name="now", cliponaxis=False)
    if now is not None:
        cursor.segment(float(now), -0.3, float(now), y - 0.8)
    data = drawing.traces(
        canvas.unseen, canvas.lost, *canvas.fills.values(), canvas.turn_lines, canvas.waits, canvas.marks,
        canvas.bar_labels, canvas.labels, canvas.shots, canvas.downs, canvas.blocks, cursor,
    )  # fmt: skip
    lanes = drawing.row_axis(rows, -0.4, y - 0.7)
    for top, title in titles.items():
        if title:
            lanes["tickvals"].append(top + 0.1)
            lanes["ticktext"].append(f"<b>{safe(title)}</b>")
    tick = drawing.stride(right - left, 1, width / 45)
    length = timelines[0][1].clock.turn_seconds
    tick = tick if tick == 1 else drawing.stride(right - left, length, width / 45)
    ticks = [second for second in range(0, right + 1, tick) if second >= left]
    clock = drawing.axis(
        "seconds", range=[left, right], tickvals=ticks, showgrid=False, ticks="outside", tickcolor=GREY
    )
    row_height = 46 if y < 7 else 34
    return drawing.figure(data, int(76 + row_height * (y - 0.3)), margin, xaxis=clock, yaxis=lanes)
