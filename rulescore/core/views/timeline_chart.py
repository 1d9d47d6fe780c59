"""The timeline: a lane for each combatant. Several timelines can share its axis of seconds."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.clock import Clock
from rulescore.core.model.scenario import Roll
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import count, seconds
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views import drawing
from rulescore.core.views.drawing import CHARACTER, CLEAR, FILLS, GREY, Chart, clipped, safe
from rulescore.core.views.frame import Flag, TimeFrame
from rulescore.core.views.sentences import shot_words, status_words

GLYPHS = {"move": "→", "act": "•", "shot": "◎", "load": "↻", "wasted": "⊘"}
KIND_NAMES = {"move": "move", "act": "act", "shot": "aim, attack", "load": "load", "wasted": "wasted"}
PATTERNS = {"wasted": "x"}
MAX_LABEL = 18
BAR, STRIP = 0.62, 0.14  # of a lane's height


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


class _Canvas(TimeFrame):
    def __init__(self, left: int, right: int, pixels: int, line: float) -> None:
        super().__init__(left, right, pixels, line)
        self.fills = {
            kind: drawing.bars(fill, BAR, pattern=PATTERNS.get(kind, ""), name=f"{GLYPHS[kind]} {KIND_NAMES[kind]}")
            for kind, fill in FILLS.items()
        }
        self.unseen = drawing.bars(CLEAR, 0.94, CLEAR, "/", name="out of sight")
        self.lost = drawing.bars(CLEAR, 0.46, GREY, name="lost")
        self.waits = drawing.rules(drawing.BLUE, "dot", 2, name="wait")
        self.fixed = drawing.rules(drawing.PURPLE, width=3, name="fixed Phase")
        # Drawn slim, or a firefight would be a wall of aim.
        self.orders = drawing.bars(FILLS["shot"], STRIP, CLEAR, name="keeps firing")
        self.order_labels = drawing.labels(GREY)
        self.sides = drawing.rules(GREY)
        self.shots = drawing.points("diamond", drawing.RED, 11, name="shot", cliponaxis=False)
        self.misses = drawing.points("diamond", GREY, 9, name="miss", cliponaxis=False)
        self.downs = drawing.points("x", GREY, 13, name="down", cliponaxis=False)
        self.blocks = drawing.points("square", GREY, 10, name="blocked", cliponaxis=False)
        self.bar_labels, self.labels = drawing.labels(drawing.ON_FILL), drawing.labels()

    def traces(self) -> list[dict[str, object]]:
        """From the back to the front."""
        areas = (self.unseen, self.lost, *self.fills.values(), self.orders)
        lines = drawing.traces(*areas, self.sides, self.fixed, self.waits)
        symbols = (self.shots, self.misses, self.downs, self.blocks)
        return lines + super().traces() + drawing.traces(self.bar_labels, self.order_labels, self.labels, *symbols)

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
            if step.spans:
                self._step(timeline, step, _joined(_paid(timeline, lane, step, turns)), y)
            elif step.source.kind is StepKind.WAIT and step.start is not None:
                end = self.right if step.closed is None else float(step.closed)
                self.waits.segment(float(step.start), y - 0.29, end, y - 0.29)
        for since, down in lane.downs:
            if down and self.shows(since):
                self.downs.add(float(since), y, hovertext=f"{name} goes down at {seconds(since)}")
        for step in lane.steps:
            if step.why and step.status is Status.BLOCKED and not step.behind:
                reached = [each.spans[-1].end for each in lane.steps[: step.step] if each.spans]
                at = step.closed or step.start or max([step.given or Fraction(0), *reached])
                if self.shows(at):
                    self.blocks.add(float(at), y, hovertext=f"{name}: {safe(step.text)}<br>{safe(step.why.words)}")

    def _step(self, timeline: Timeline, step: StepResult, pieces: list[Piece], y: float) -> None:
        kind = step.source.kind if step.status is Status.DONE or step.bore_fruit else "wasted"
        ending = "" if step.closed is None else f" at {seconds(step.closed)}"
        fate = f"{status_words(step)}{ending}, paid {progress(timeline, step, step.spent)}"
        label, slim = f"{GLYPHS[kind]} {step.text}", step.standing_order and kind != "wasted"
        bars, labels = (self.orders, self.order_labels) if slim else (self.fills[kind], self.bar_labels)
        if slim and (targets := dict.fromkeys(shot.target for shot in step.shots if self.shows(shot.at))):
            label = f"at {', '.join(targets)}"
        for start, end, _ in pieces:
            bars.bar(start, end, y + 0.2 if slim else y, f"{safe(step.combatant)}: {safe(step.text)}<br>{fate}")
            start, end = max(start, self.left), min(end, self.right)
            room = max(0, int(((end - start) * self.scale - 6) / CHARACTER))
            # A live chart fits the whole label to the bar itself.
            whole = (start, end, safe(label))
            labels.add((start + end) / 2, y - 0.2 if slim else y, text=safe(clipped(label, room)), customdata=whole)
        for shot in step.shots:
            if self.shows(shot.at):
                symbols = self.misses if shot.result == Roll.MISS else self.shots
                symbols.add(float(shot.at), y + 0.2 if slim else y - 0.3, hovertext=safe(shot_words(timeline, shot)))


def _by_side(timeline: Timeline) -> dict[str, list[Lane]]:
    """Under "" if there is nothing to gain: all are on one side, or each is alone on theirs."""
    sides: dict[str, list[Lane]] = {}
    for lane in timeline.lanes:
        sides.setdefault(timeline.scenario.side_of(lane.name) or "No side", []).append(lane)
    return sides if 1 < len(sides) < len(timeline.lanes) else {"": list(timeline.lanes)}


def timeline_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    return stacked_chart([("", timeline)], width)


def stacked_chart(
    timelines: Sequence[tuple[str, Timeline]],
    width: int = drawing.WIDTH,
    window: tuple[int, int] | None = None,
    now: Fraction | None = None,
    with_lost: bool = True,
    pointed: Sequence[Flag] = (),
) -> Chart:
    """`window` gives the seconds to show, in place of the opening, and `now` draws a line at one."""
    fights = [timeline for _, timeline in timelines]
    if not any(fight.lanes for fight in fights):
        return drawing.message("Add a combatant to see the timeline.")
    left, right = window or (0, max(fight.clock.start(fight.opening_turns + 1) for fight in fights))
    names = [lane.name for fight in fights for lane in fight.lanes] + [f"{title} " for title, _ in timelines]
    names += [f"{side} " for fight in fights for side in _by_side(fight)]
    margin = drawing.label_margin([name[:MAX_LABEL] for name in (*names, "Round")])
    row_height = 44 if sum(len(fight.lanes) + 1 for fight in fights) < 7 else 30
    line = drawing.LINE / row_height
    canvas = _Canvas(left, right, width - margin - 14, line)
    rows: dict[float, str] = {}
    titles: dict[float, str] = {}
    y = 0.0  # the foot of what has been drawn
    for title, timeline in timelines:
        flags = canvas.flags(timeline, y, pointed)
        top = max((end for _, end in flags), default=y)
        if title:
            titles[top + line / 2] = clipped(title, MAX_LABEL)
        else:
            rows |= canvas.caption(timeline, top)
        y, middles = top + line, {}
        for side, lanes in _by_side(timeline).items():
            if side:
                titles[y + line / 2] = clipped(side, MAX_LABEL)
                canvas.sides.segment(left, y + line / 2, right, y + line / 2)
                y += line
            for lane in lanes:
                middles[lane.name] = y + 0.5
                canvas.lane(timeline, lane, y + 0.5)
                if with_lost:
                    canvas.lost_in(timeline, lane, y + 0.5)
                y += 1
        rows |= {middle: clipped(name, MAX_LABEL) for name, middle in middles.items()}
        edges = [top, *(middle + half for middle in middles.values() for half in (-BAR / 2, BAR / 2)), y]
        canvas.turns(timeline, top, list(zip(edges[::2], edges[1::2], strict=True)))
        canvas.poles(flags, y, middles)
        y += line / 2
    if now is not None:
        canvas.now.segment(float(now), 0, float(now), y - line / 2)
    cut_short = window is None and any(fight.clock.start(fight.last_turn + 1) > right for fight in fights)
    clock = canvas.axis(fights[0].clock.turn_seconds, drawing.seconds_title(cut_short))
    lanes_axis = drawing.row_axis(rows, 0, y - line / 4, titles)
    return drawing.chart(canvas.traces(), int(72 + row_height * y), margin, xaxis=clock, yaxis=lanes_axis)
