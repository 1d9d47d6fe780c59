"""The timeline: a lane for each combatant. Several timelines can share its axis of seconds."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..model.clock import Clock
from ..model.scenario import Roll
from ..model.steps import StepKind
from ..model.words import count, seconds
from ..rules.timeline import Lane, Status, StepResult, Timeline
from ..rules.working import progress
from . import drawing
from .drawing import CHARACTER, CLEAR, FILLS, GREY, Chart, clipped, safe
from .sentences import shot_words, status_words

GLYPHS = {"move": "→", "act": "•", "shot": "◎", "load": "↻", "wasted": "⊘"}
KIND_NAMES = {"move": "move", "act": "act", "shot": "aim, attack", "load": "load", "wasted": "wasted"}
PATTERNS = {"wasted": "x"}
MAX_LABEL = 18
BAR = 0.62  # of a lane's height


class Piece(NamedTuple):
    start: float
    end: float
    actions: int


def _piece(timeline: Timeline, lane: Lane, turn: int, first: int, last: int) -> Piece:
    """Where a run of Actions is drawn. Those that share an impulse stand side by side in it."""
    slots, origin = timeline.clock.slots(lane.granted(turn)), timeline.clock.start(turn)

    def edge(index: int, side: int) -> float:
        begin, end = slots[index]
        if not timeline.clock.impulses:
            return origin + float(end if side else begin)
        place, sharing = index - slots.index(slots[index]), slots.count(slots[index])
        return origin + float(begin + (end - begin) * (place + side) / sharing)

    return Piece(edge(first - 1, 0), edge(last - 1, 1), last - first + 1)


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and abs(joined[-1].end - piece.start) < 1e-9:
            joined[-1] = Piece(joined[-1].start, piece.end, joined[-1].actions + piece.actions)
        else:
            joined.append(piece)
    return joined


def _paid(timeline: Timeline, lane: Lane, step: StepResult, turns: range) -> Iterator[Piece]:
    for span in step.spans:
        if span.turn not in turns:
            continue
        if timeline.clock.impulses:
            yield _piece(timeline, lane, span.turn, span.first, span.last)
        elif timeline.system.splits_turns:
            yield Piece(float(span.start), float(span.end), span.size)
        else:
            sharing = [other.step for _, other in lane.by_turn[span.turn]]
            share = float(span.end - span.start) / len(sharing)
            start = float(span.start) + share * sharing.index(step.step)
            yield Piece(start, start + share, span.size)


def _lost(timeline: Timeline, lane: Lane, turns: range) -> Iterator[Piece]:
    for turn in range(turns.start, min(turns.stop, timeline.turns + 1)):
        for first, last in lane.lost(turn):
            yield _piece(timeline, lane, turn, first, last)


class _Canvas:
    def __init__(self, left: int, right: int, pixels: int) -> None:
        self.left, self.right = left, right
        self.scale = pixels / (right - left)
        self.fills = {
            kind: drawing.bars(fill, BAR, pattern=PATTERNS.get(kind, ""), name=f"{GLYPHS[kind]} {KIND_NAMES[kind]}")
            for kind, fill in FILLS.items()
        }
        self.unseen = drawing.bars(CLEAR, 0.94, CLEAR, "/", name="out of sight")
        self.lost = drawing.bars(CLEAR, 0.46, GREY, name="lost")
        self.waits = drawing.rules(drawing.BLUE, "dot", 2, name="wait")
        self.fixed = drawing.rules(drawing.PURPLE, width=3, name="fixed Phase")
        self.turn_lines = drawing.rules(GREY)
        self.marks = drawing.rules(drawing.PURPLE, "dash", 2)
        self.shots = drawing.points("diamond", drawing.RED, 11, name="shot", cliponaxis=False)
        self.misses = drawing.points("diamond", GREY, 9, name="miss", cliponaxis=False)
        self.downs = drawing.points("x", GREY, 13, name="down", cliponaxis=False)
        self.blocks = drawing.points("square", GREY, 10, name="blocked", cliponaxis=False)
        self.now = drawing.rules(drawing.RED, width=3, name="now", cliponaxis=False)
        self.bar_labels, self.labels = drawing.labels(drawing.ON_FILL), drawing.labels()

    def traces(self) -> list[dict[str, object]]:
        """From the back to the front."""
        areas = (self.unseen, self.lost, *self.fills.values())
        lines = (self.turn_lines, self.fixed, self.waits, self.marks)
        symbols = (self.shots, self.misses, self.downs, self.blocks)
        return drawing.traces(*areas, *lines, self.bar_labels, self.labels, *symbols, self.now)

    def _shows(self, time: Fraction) -> bool:
        return self.left <= float(time) <= self.right

    def _turns(self, clock: Clock) -> range:
        return range(clock.turn_at(Fraction(self.left)), clock.turn_ending(Fraction(self.right)) + 1)

    def lost_in(self, timeline: Timeline, lane: Lane, y: float) -> None:
        name, turns = safe(lane.name), self._turns(timeline.clock)
        for start, end, actions in _joined(_lost(timeline, lane, turns)):
            self.lost.bar(start, end, y, f"{name}: {count(actions, timeline.system.unit)} lost")
            crossed = lane.down is not None and abs(lane.down - (start + end) / 2) * self.scale < 30
            if (end - start) * self.scale > 52 and not crossed:
                self.labels.add((start + end) / 2, y, text=f"{actions} lost")

    def lane(self, timeline: Timeline, lane: Lane, y: float) -> None:
        name, clock, turns = safe(lane.name), timeline.clock, self._turns(timeline.clock)
        for since, until in lane.unseen:
            self.unseen.bar(float(since), self.right if until is None else float(until), y, f"{name}: out of sight")
        for turn in lane.fixed:
            if turn in turns:
                self.fixed.segment(clock.start(turn), y + 0.4, clock.start(turn + 1), y + 0.4)
        for step in timeline.steps_around(lane, self.left, self.right):
            if step.source.kind is not StepKind.WAIT:
                self._step(timeline, step, _joined(_paid(timeline, lane, step, turns)), y)
            elif step.start is not None:
                end = self.right if step.closed is None else float(step.closed)
                self.waits.segment(float(step.start), y - 0.29, end, y - 0.29)
        for since, down in lane.downs:
            if down and self._shows(since):
                self.downs.add(float(since), y, hovertext=f"{name} goes down at {seconds(since)}")
        for step in lane.steps:
            if step.why and step.status is Status.BLOCKED and not step.behind:
                reached = [each.spans[-1].end for each in lane.steps[: step.step] if each.spans]
                at = step.closed or step.start or max([step.given or Fraction(0), *reached])
                if self._shows(at):
                    self.blocks.add(float(at), y, hovertext=f"{name}: {safe(step.text)}<br>{safe(step.why.words)}")

    def _step(self, timeline: Timeline, step: StepResult, pieces: list[Piece], y: float) -> None:
        kind = step.source.kind if step.status is Status.DONE or step.bore_fruit else "wasted"
        ending = "" if step.closed is None else f" at {seconds(step.closed)}"
        fate = f"{status_words(step)}{ending}, paid {progress(timeline, step, step.spent)}"
        label = f"{GLYPHS[kind]} {step.text}"
        for start, end, _ in pieces:
            self.fills[kind].bar(start, end, y, f"{safe(step.combatant)}: {safe(step.text)}<br>{fate}")
            room = max(0, int(((end - start) * self.scale - 6) / CHARACTER))
            # A live chart fits the whole label to the bar itself.
            whole = (start, end, safe(label))
            self.bar_labels.add((start + end) / 2, y, text=safe(clipped(label, room)), customdata=whole)
        for shot in step.shots:
            if self._shows(shot.at):
                symbols = self.misses if shot.result == Roll.MISS else self.shots
                symbols.add(float(shot.at), y - 0.3, hovertext=safe(shot_words(timeline, shot)))

    def turns(self, timeline: Timeline, top: float) -> None:
        """Their names along the top. Their lines are drawn only between the bars, where they cross no words."""
        length, span = timeline.clock.turn_seconds, self.right - self.left
        gap = drawing.stride(span, length, span * self.scale / 36)
        for start in range(self.left // gap * gap, self.right + 1, gap):
            self.turn_lines.segment(start, top - 0.3, start, top + 1 - BAR / 2)
            for lane in range(1, len(timeline.lanes) + 1):
                self.turn_lines.segment(start, top + lane + BAR / 2, start, top + lane + 1 - BAR / 2)
            turn = start // length + 1
            title = timeline.system.turn_name(turn)
            if length * self.scale < 64:
                title = f"{title[0]}{turn}"
            middle = start + max(length / 2, 16 / self.scale)
            if middle + (middle - start) <= self.right:
                self.labels.add(middle, top + 0.1, text=title)

    def marks_of(self, timeline: Timeline, top: float, bottom: float) -> float:
        """Their labels take turns in three rows under the lanes. Returns the height of those used."""
        marks = [mark for mark in timeline.marks if self._shows(mark.at)]
        for index, mark in enumerate(marks):
            at, y = float(mark.at), bottom + 0.9 + 0.5 * (index % 3)
            self.marks.segment(at, top + 0.5, at, y - 0.3)
            label = clipped(f"{mark.label} ({seconds(mark.at)})", 40)
            half = (len(label) * CHARACTER / 2 + 4) / self.scale
            self.labels.add(min(max(at, self.left + half), self.right - half), y, text=f"<b>{safe(label)}</b>")
        return 0.3 + 0.5 * min(3, len(marks)) if marks else 0


def timeline_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    return stacked_chart([("", timeline)], width)


def stacked_chart(
    timelines: Sequence[tuple[str, Timeline]],
    width: int = drawing.WIDTH,
    window: tuple[int, int] | None = None,
    now: Fraction | None = None,
    with_lost: bool = True,
) -> Chart:
    """`window` gives the seconds to show, in place of the opening, and `now` draws a line at one."""
    fights = [timeline for _, timeline in timelines]
    if not any(fight.lanes for fight in fights):
        return drawing.message("Add a combatant to see the timeline.")
    left, right = window or (0, max(fight.clock.start(fight.opening_turns + 1) for fight in fights))
    names = [lane.name for fight in fights for lane in fight.lanes] + [f"{title} " for title, _ in timelines]
    margin = drawing.label_margin([name[:MAX_LABEL] for name in names])
    canvas = _Canvas(left, right, max(200, width - margin - 14))
    rows: dict[float, str] = {}
    titles: dict[float, str] = {}
    y = 0.0
    for title, timeline in timelines:
        top = y
        if title:
            titles[top + 0.1] = clipped(title, MAX_LABEL)
        for lane in timeline.lanes:
            y += 1
            rows[y] = clipped(lane.name, MAX_LABEL)
            canvas.lane(timeline, lane, y)
            if with_lost:
                canvas.lost_in(timeline, lane, y)
        canvas.turns(timeline, top)
        y += 1.3 + canvas.marks_of(timeline, top, y)
    if now is not None:
        canvas.now.segment(float(now), -0.3, float(now), y - 0.8)
    tick = 1
    if right - left > width / 45:
        tick = drawing.stride(right - left, fights[0].clock.turn_seconds, width / 45)
    cut_short = window is None and any(fight.clock.start(fight.last_turn + 1) > right for fight in fights)
    clock = drawing.axis(
        drawing.seconds_title(cut_short),
        range=[left, right],
        tickvals=[second for second in range(0, right + 1, tick) if second >= left],
        showgrid=False,
        ticks="outside",
        tickcolor=GREY,
    )
    row_height = 46 if y < 7 else 34
    lanes = drawing.row_axis(rows, -0.4, y - 0.7)
    lanes["tickvals"] += titles
    lanes["ticktext"] += [f"<b>{safe(title)}</b>" for title in titles.values()]
    return drawing.chart(canvas.traces(), int(76 + row_height * (y - 0.3)), margin, xaxis=clock, yaxis=lanes)
