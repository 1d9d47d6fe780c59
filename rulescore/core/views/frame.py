"""What charts of rows over time share: the turns, the seconds, flags for marks, and the line at now."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulescore.core.model.words import capitalised, seconds
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import drawing
from rulescore.core.views.drawing import BLUE, CHARACTER, GREY, PURPLE, clipped, safe

FLAG_ROWS = 4
NAMED_TURN = 64  # pixels. A narrower turn has only its number.
BOLD_CHARACTER = CHARACTER * 1.1


class Flag(NamedTuple):
    """A moment to point at, in someone's lane or across them all."""

    label: str
    at: Fraction
    who: str | None = None
    colour: str = BLUE


class TimeFrame:
    """`line` is the height of a line of words, in rows."""

    def __init__(self, left: int, right: int, pixels: int, line: float) -> None:
        self.left, self.right, self.line = left, right, line
        self.scale = max(200, pixels) / (right - left)
        self.turn_lines, self.turn_names = drawing.rules(GREY, width=0.6), drawing.labels()
        self.now = drawing.rules(drawing.RED, width=3, name="now", cliponaxis=False)
        self._flags: list[drawing.Series] = []

    def traces(self) -> list[dict[str, Any]]:
        return drawing.traces(self.turn_lines, self.turn_names, *self._flags, self.now)

    def shows(self, time: Fraction) -> bool:
        return self.left <= float(time) <= self.right

    def axis(self, turn_seconds: int, title: str) -> dict[str, Any]:
        span = self.right - self.left
        tick = 1 if self.scale >= 45 else drawing.stride(span, turn_seconds, span * self.scale / 45)
        ticks = [second for second in range(0, self.right + 1, tick) if second >= self.left]
        bounds = [self.left, self.right]
        return drawing.axis(title, range=bounds, tickvals=ticks, showgrid=False, ticks="outside", tickcolor=GREY)

    def turns(self, timeline: Timeline, top: float, gaps: Sequence[tuple[float, float]]) -> None:
        """Their names in the line below `top`, and their edges in the `gaps`, where they cross no words."""
        length, span = timeline.clock.turn_seconds, self.right - self.left
        gap = drawing.stride(span, length, span * self.scale / 26)
        for start in range(self.left // gap * gap, self.right + 1, gap):
            for above, below in gaps:
                self.turn_lines.segment(start, above, start, below)
            turn = start // length + 1
            title = timeline.system.turn_name(turn) if length * self.scale >= NAMED_TURN else str(turn)
            middle = start + max(length / 2, 12 / self.scale)
            if middle + (middle - start) <= self.right:
                self.turn_names.add(middle, top + self.line / 2, text=title)

    def caption(self, timeline: Timeline, top: float) -> dict[float, str]:
        """For the margin beside turns that have only numbers, which might be taken for seconds."""
        if timeline.clock.turn_seconds * self.scale >= NAMED_TURN:
            return {}
        return {top + self.line / 2: capitalised(timeline.system.turn)}

    def flags(self, timeline: Timeline, top: float, pointed: Iterable[Flag] = ()) -> list[tuple[Flag, float]]:
        """Label the marks and what is `pointed` at, in lines from `top` down. Returns where each label's line ends."""
        pointed = list(pointed)
        covered = {flag.at for flag in pointed if flag.who is None}
        marks = [Flag(f"⚑ {mark.label}", mark.at, colour=PURPLE) for mark in timeline.marks if mark.at not in covered]
        ends, placed = [float(self.left)] * FLAG_ROWS, []
        for flag in sorted((each for each in pointed + marks if self.shows(each.at)), key=lambda each: each.at):
            label = f"{clipped(flag.label, int((self.right - self.left) * self.scale / 9) - 8)} ({seconds(flag.at)})"
            length = len(label) * BOLD_CHARACTER / self.scale
            start = max(self.left, min(float(flag.at) - CHARACTER / self.scale, self.right - length))
            row = ends.index(next((end for end in ends if end <= start), min(ends)))
            ends[row] = start + length
            # One that ends at the edge is set from there, since its length is only a guess.
            at_edge = start > self.left and start == self.right - length
            words = drawing.labels(flag.colour, "middle left" if at_edge else "middle right")
            words.add(self.right if at_edge else start, top + (row + 0.5) * self.line, text=f"<b>{safe(label)}</b>")
            self._flags.append(words)
            placed.append((flag, top + (row + 1) * self.line))
        return placed

    def poles(self, placed: Iterable[tuple[Flag, float]], bottom: float, lanes: dict[str, float]) -> None:
        """From each label down to a ring in its lane, or else to the `bottom`."""
        for flag, top in placed:
            pole, ring = drawing.rules(flag.colour, width=2.5), drawing.points("circle-open", flag.colour, 22)
            at, end = float(flag.at), bottom
            if flag.who in lanes:
                end = lanes[flag.who] - self.line * 0.6
                ring.trace |= {"cliponaxis": False, "marker": ring.trace["marker"] | {"line": {"width": 2.5}}}
                ring.add(at, lanes[flag.who], hovertext=safe(flag.label))
            pole.segment(at, top, at, end)
            self._flags += [pole, ring]
