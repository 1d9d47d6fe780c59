"""The timeline: a lane for each combatant. Several timelines can share its axis of seconds."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.rolls import Roll
from rulescore.core.model.words import count
from rulescore.core.rules.results.timeline import Lane, Out, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views import drawing
from rulescore.core.views.drawing import CHARACTER, CLEAR, FILLS, GREY, Chart, Trace, clipped, safe
from rulescore.core.views.frame import Flag, TimeFrame, end_of_fight, end_of_opening
from rulescore.core.views.sentences import shot_words, status_at

GLYPHS = {"move": "→", "act": "•", "shot": "◎", "load": "↻", "wasted": "⊘"}
KIND_NAMES = {"shot": "aim, attack"}  # the others go by their own names in the legend
PATTERNS = {"wasted": "x"}
MAX_LABEL = 18  # characters, of a name in the margin
BAR = 0.62  # the thickness of a step's bar, as a share of a lane's height
STRIP = 0.14  # the same, for the slim bar of a standing order


class Piece(NamedTuple):
    """A stretch of a bar, in seconds, and how many Actions it stands for."""

    start: float
    end: float
    actions: int


def _piece(timeline: Timeline, lane: Lane, turn: int, first: int, last: int) -> Piece:
    """Where Actions `first` to `last` of a turn are drawn. Those that share an impulse stand side by side in it."""
    slots = timeline.clock.slots(lane.granted(turn))

    def edge(action: int, across: int) -> float:
        """Where an Action begins, with `across` at 0, or where it ends, with `across` at 1."""
        slot = slots[action - 1]
        begin, end = slot
        ahead = 0  # the earlier Actions in the same impulse
        sharing = 1  # all the Actions in that impulse
        if timeline.clock.impulses:
            ahead = slots[: action - 1].count(slot)
            sharing = slots.count(slot)
        return timeline.clock.start(turn) + float(begin + (end - begin) * (ahead + across) / sharing)

    return Piece(edge(first, 0), edge(last, 1), last - first + 1)


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    """The same pieces, with those that touch made one."""
    joined: list[Piece] = []
    for piece in pieces:
        if joined and abs(joined[-1].end - piece.start) < 1e-9:
            before = joined.pop()
            piece = Piece(before.start, piece.end, before.actions + piece.actions)
        joined.append(piece)
    return joined


def _paid(timeline: Timeline, lane: Lane, step: StepResult, turns: range) -> Iterator[Piece]:
    """The pieces for the Actions that a step is paid in these turns."""
    for span in step.spans:
        if span.turn not in turns:
            continue
        if timeline.clock.impulses:
            yield _piece(timeline, lane, span.turn, span.first, span.last)
        elif timeline.system.splits_turns:
            yield Piece(float(span.start), float(span.end), span.size)
        else:
            # Steps that share a round stand side by side in it.
            sharing = [other.step for _, other in lane.by_turn[span.turn]]
            share = float(span.end - span.start) / len(sharing)
            start = float(span.start) + share * sharing.index(step.step)
            yield Piece(start, start + share, span.size)


def _lost(timeline: Timeline, lane: Lane, turns: range) -> Iterator[Piece]:
    """The pieces for the Actions that go to no step in these turns."""
    for turn in range(turns.start, min(turns.stop, timeline.turns + 1)):
        for action in timeline.lost(lane, turn):
            yield _piece(timeline, lane, turn, action, action)


class _Canvas(TimeFrame):
    """A timeline chart as it is being drawn, with a series for each kind of thing on it."""

    def __init__(self, window: tuple[int, int], width: int, margin: int, row_height: int) -> None:
        super().__init__(window, width, (margin, drawing.RIGHT_MARGIN), row_height)
        self.fills = {
            kind: drawing.bars(
                fill, BAR, pattern=PATTERNS.get(kind, ""), name=f"{GLYPHS[kind]} {KIND_NAMES.get(kind, kind)}"
            )
            for kind, fill in FILLS.items()
        }
        self.unseen = drawing.bars(CLEAR, 0.94, CLEAR, "/", name="out of sight")
        self.lost = drawing.bars(CLEAR, 0.46, GREY, name="lost")
        self.waits = drawing.rules(drawing.BLUE, "dot", 2, name="wait")
        self.fixed = drawing.rules(drawing.PURPLE, width=3, name="split by hand")
        # Standing orders are drawn slim, or their bars would fill the chart in a long firefight.
        self.orders = drawing.bars(FILLS["shot"], STRIP, CLEAR, name="keeps firing")
        self.order_labels = drawing.labels(GREY)
        self.sides = drawing.rules(GREY)
        self.shots = drawing.points("diamond", drawing.RED, 11, name="shot")
        self.misses = drawing.points("diamond", GREY, 9, name="miss")
        self.downs = drawing.points("x", GREY, 13, name="down")
        self.blocks = drawing.points("square", GREY, 10, name="blocked")
        self.bar_labels = drawing.labels(drawing.ON_FILL)

    def traces(self) -> list[Trace]:
        """All that has been drawn, from the back to the front."""
        areas = (self.unseen, self.lost, *self.fills.values(), self.orders)
        lines = drawing.traces(*areas, self.sides, self.fixed, self.waits)
        symbols = (self.shots, self.misses, self.downs, self.blocks)
        return lines + super().traces() + drawing.traces(self.bar_labels, self.order_labels, *symbols)

    def _turns(self, timeline: Timeline) -> range:
        """The numbers of the turns that are in view."""
        clock = timeline.clock
        return range(clock.turn_at(Fraction(self.left)), clock.turn_ending(Fraction(self.right)) + 1)

    def _until(self, time: Fraction | None) -> float:
        """Where something that ends at this time is drawn to. What never ends runs to the edge."""
        return self.right if time is None else float(time)

    def draw_lost(self, timeline: Timeline, lane: Lane, y: float) -> None:
        """Hollow bars for the Actions that went to no step."""
        for start, end, actions in _joined(_lost(timeline, lane, self._turns(timeline))):
            self.lost.bar(start, end, y, f"{safe(lane.name)}: {count(actions, timeline.system.unit)} lost")

    def draw_lane(self, timeline: Timeline, lane: Lane, y: float) -> None:
        """All that one combatant does and undergoes, in the row whose middle is at `y`."""
        name = safe(lane.name)
        clock = timeline.clock
        turns = self._turns(timeline)
        for since, until in lane.unseen:
            self.unseen.bar(float(since), self._until(until), y, f"{name}: out of sight")
        for turn in lane.fixed:
            if turn in turns:
                self.fixed.segment(clock.start(turn), y + 0.4, clock.start(turn + 1), y + 0.4)
        for step in timeline.steps_around(lane, self.left, self.right):
            if step.spans:
                self._draw_step(timeline, step, _joined(_paid(timeline, lane, step, turns)), y)
        for since, until in lane.waits:
            self.waits.segment(float(since), y, self._until(until), y)
        for since, out in lane.outs:
            if out is Out.DOWN and self.shows(since):
                self.downs.add(float(since), y, hovertext=f"{name} goes down {timeline.when(since)}")
        for step in lane.steps:
            if step.why and step.status is Status.BLOCKED and not (step.behind or step.waiting):
                at = _blocked_at(lane, step)
                if self.shows(at):
                    self.blocks.add(float(at), y, hovertext=f"{name}: {safe(step.text)}<br>{safe(step.why.words)}")

    def _draw_step(self, timeline: Timeline, step: StepResult, pieces: list[Piece], y: float) -> None:
        """A step's bars, their labels and its shots. A standing order is a slim strip, labelled with its targets."""
        kind = "wasted"
        if step.status is Status.DONE or step.bore_fruit:
            kind = step.source.kind
        shots = [shot for shot in step.shots if self.shows(shot.at)]
        label = f"{GLYPHS[kind]} {step.text}"
        if step.standing_order and kind != "wasted":
            bars = self.orders
            labels = self.order_labels
            bar_y = shot_y = y + 0.2
            label_y = y - 0.2
            if shots:
                label = "at " + ", ".join(dict.fromkeys(shot.target for shot in shots))
        else:
            bars = self.fills[kind]
            labels = self.bar_labels
            bar_y = label_y = y
            shot_y = y - 0.3
        fate = f"{status_at(step, step.closed)}, paid {progress(timeline, step, step.spent)}"
        for start, end, _ in pieces:
            bars.bar(start, end, bar_y, f"{safe(step.combatant)}: {safe(step.text)}<br>{fate}")
            start = max(start, self.left)
            end = min(end, self.right)
            room = max(0, int(((end - start) * self.scale - 6) / CHARACTER))  # characters, after 6 pixels of padding
            # The browser is also given the whole label, to fit to the bar of a live chart.
            whole = (start, end, safe(label))
            labels.add((start + end) / 2, label_y, text=safe(clipped(label, room)), customdata=whole)
        for shot in shots:
            symbols = self.misses if shot.result == Roll.MISS else self.shots
            symbols.add(float(shot.at), shot_y, hovertext=safe(shot_words(timeline, shot)))

    def draw_fight(self, title: str, timeline: Timeline, with_lost: bool, pointed: Sequence[Flag]) -> None:
        """One timeline, below all that has been drawn: its flags, the names of its turns, and its lanes by side."""
        if self.foot:
            self.foot += self.line / 2  # a space below the fight before
        flags = self.flags(timeline, pointed)
        gap_top = self.foot
        names_y = self.next_line()
        top = self.foot  # the poles begin here, below all the words
        if title:
            self.headings[names_y] = clipped(title, MAX_LABEL)
        else:
            self.caption(timeline, names_y)
        middles = {}  # the y of each lane's middle, by name
        gaps = []  # the (top, bottom) ranges between the bars, where the turns' edges are ruled
        for side, lanes in _by_side(timeline).items():
            if side:
                y = self.next_line()
                self.headings[y] = clipped(side, MAX_LABEL)
                self.sides.segment(self.left, y, self.right, y)
            for lane in lanes:
                middle = middles[lane.name] = self.foot + 0.5
                self.row_names[middle] = clipped(lane.name, MAX_LABEL)
                self.draw_lane(timeline, lane, middle)
                if with_lost:
                    self.draw_lost(timeline, lane, middle)
                gaps.append((gap_top, middle - BAR / 2))
                gap_top = middle + BAR / 2
                self.foot += 1
        self.turns(timeline, names_y, [*gaps, (gap_top, self.foot)])
        self.poles(flags, top, middles)


def _blocked_at(lane: Lane, step: StepResult) -> Fraction:
    """Where a blocked step's marker goes: at its end or its start or, with neither, as far as the plan got."""
    reached = [earlier.spans[-1].end for earlier in lane.steps[: step.step] if earlier.spans]
    return step.closed or step.start or max([step.given or Fraction(0), *reached])


def _by_side(timeline: Timeline) -> dict[str, list[Lane]]:
    """The lanes of each side. All are under "" if headings would not help: there is one side, or nobody shares one."""
    sides: dict[str, list[Lane]] = {}
    for lane in timeline.lanes:
        sides.setdefault(timeline.scenario.side_of(lane.name) or "No side", []).append(lane)
    if 1 < len(sides) < len(timeline.lanes):
        return sides
    return {"": list(timeline.lanes)}


def _margin(timelines: Sequence[tuple[str, Timeline]]) -> int:
    """The pixels needed at the left, for the names. A heading is bold, so it counts as a character longer."""
    labels = ["Round"]
    for title, timeline in timelines:
        labels += [lane.name for lane in timeline.lanes]
        labels += [f"{heading} " for heading in (title, *_by_side(timeline))]
    return drawing.label_margin([label[:MAX_LABEL] for label in labels])


def timeline_chart(timeline: Timeline, width: int = drawing.WIDTH) -> Chart:
    return stacked_chart([("", timeline)], width)


def stacked_chart(
    timelines: Sequence[tuple[str, Timeline]],
    width: int = drawing.WIDTH,
    window: tuple[int, int | None] = (0, None),
    now: Fraction | None = None,
    with_lost: bool = True,
    pointed: Sequence[Flag] = (),
) -> Chart:
    """Timelines one above another, each under its title.

    `window` gives the first and last second to show, where None is the end of the opening turns. A line is drawn at
    `now` or, without that, at the clock of a fight in play.
    """
    fights = [timeline for _, timeline in timelines]
    if not any(fight.lanes for fight in fights):
        return drawing.message("Add a combatant to see the timeline.")
    left, right = window
    cut_short = False
    if right is None:
        right = max(map(end_of_opening, fights))
        cut_short = right < max(map(end_of_fight, fights))
        if left >= right:
            left = 0  # all was over by then
    rows = sum(len(fight.lanes) + 1 for fight in fights)
    canvas = _Canvas((left, right), width, _margin(timelines), row_height=44 if rows < 7 else 30)
    for title, timeline in timelines:
        canvas.draw_fight(title, timeline, with_lost, pointed)
    return canvas.chart(fights[0], drawing.seconds_title(cut_short), now)
