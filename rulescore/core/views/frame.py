"""What charts of rows over time share: the turns, the seconds, flags for marks, and the line at now."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulescore.core.model.words import capitalised, seconds
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import drawing
from rulescore.core.views.drawing import BLUE, CHARACTER, GREY, PURPLE, Trace, clipped, safe

FLAG_ROWS = 8  # the most lines of flag labels above a chart. A flag that finds no room has only its pole.
NAMED_TURN = 64  # pixels. A narrower turn has only its number.
TICK_GAP = 45  # the fewest pixels between two ticks
TURN_GAP = 26  # the fewest pixels between two lines that separate turns
BOLD_CHARACTER = CHARACTER * 1.2


class Flag(NamedTuple):
    """A moment to point at, in the lane of `who` or else across them all."""

    label: str
    at: Fraction
    who: str | None = None
    colour: str = BLUE


class TimeFrame:
    """The background of a chart that runs from second `left` to second `right`, over so many `pixels`.

    The unit of y is one row of the chart, and y grows downward. `line` is the height of a line of text, in rows.
    """

    def __init__(self, left: int, right: int, pixels: int, line: float) -> None:
        self.left = left
        self.right = right
        self.line = line
        self.span = right - left
        self.scale = max(200, pixels) / self.span  # pixels to a second
        self.turn_lines = drawing.rules(GREY, width=0.6)
        self.turn_names = drawing.labels()
        self.now = drawing.rules(drawing.RED, width=3, name="now", cliponaxis=False)
        self._flags: list[drawing.Series] = []

    def traces(self) -> list[Trace]:
        return drawing.traces(self.turn_lines, self.turn_names, *self._flags, self.now)

    def shows(self, time: Fraction) -> bool:
        return self.left <= float(time) <= self.right

    def _stride(self, unit: int, pixels: int) -> int:
        """The smallest multiple of `unit` seconds that is at least so many pixels wide."""
        return drawing.stride(self.span, unit, self.span * self.scale / pixels)

    def _turns_are_named(self, timeline: Timeline) -> bool:
        return timeline.clock.turn_seconds * self.scale >= NAMED_TURN

    def axis(self, turn_seconds: int, title: str) -> dict[str, Any]:
        """The axis of seconds, with a tick at each second if there is room, and otherwise at whole turns."""
        tick = 1
        if self.scale < TICK_GAP:
            tick = self._stride(turn_seconds, TICK_GAP)
        ticks = [second for second in range(0, self.right + 1, tick) if second >= self.left]
        bounds = [self.left, self.right]
        return drawing.axis(title, range=bounds, tickvals=ticks, showgrid=False, ticks="outside", tickcolor=GREY)

    def turns(self, timeline: Timeline, top: float, gaps: Sequence[tuple[float, float]]) -> None:
        """Label the turns in the line of text below `top`, and draw a vertical line where each begins.

        The lines are drawn only in the `gaps`, which are (top, bottom) ranges of y, so that they cross no text.
        """
        length = timeline.clock.turn_seconds
        stride = self._stride(length, TURN_GAP)
        for start in range(self.left // stride * stride, self.right + 1, stride):
            for above, below in gaps:
                self.turn_lines.segment(start, above, start, below)
            turn = start // length + 1
            title = str(turn)
            if self._turns_are_named(timeline):
                title = timeline.system.turn_name(turn)
            half = max(length / 2, 12 / self.scale)  # half the label's width in seconds: at least 12 pixels
            middle = start + half
            if middle + half <= self.right:
                self.turn_names.add(middle, top + self.line / 2, text=title)

    def caption(self, timeline: Timeline, top: float) -> dict[float, str]:
        """The margin label “Phase” or “Round”, keyed by its y, or nothing if the turns are named in full.

        Without it, bare turn numbers might be taken for seconds.
        """
        if self._turns_are_named(timeline):
            return {}
        return {top + self.line / 2: capitalised(timeline.system.turn)}

    def flags(self, timeline: Timeline, top: float, pointed: Sequence[Flag] = ()) -> list[tuple[Flag, float]]:
        """Draw labels for the fight's marks and the `pointed` flags, in lines of text from `top` down.

        Returns each flag in view, with the y of the bottom of its label.
        """
        flagged_times = {flag.at for flag in pointed if flag.who is None}
        marks = [
            Flag(f"⚑ {mark.label}", mark.at, colour=PURPLE) for mark in timeline.marks if mark.at not in flagged_times
        ]
        shown = [flag for flag in (*pointed, *marks) if self.shows(flag.at)]
        most_characters = int(self.span * self.scale / 9) - 8  # 9 pixels each, less 8 characters for the time
        taken_until = [float(self.left)] * FLAG_ROWS  # for each row, the second at which its last label ends
        placed = []
        for flag in sorted(shown, key=lambda flag: flag.at):
            label = f"{clipped(flag.label, most_characters)} ({seconds(flag.at)})"
            label_seconds = len(label) * BOLD_CHARACTER / self.scale
            latest_start = self.right - label_seconds
            start = max(self.left, min(float(flag.at) - CHARACTER / self.scale, latest_start))
            row = next((row for row, end in enumerate(taken_until) if end <= start), None)
            if row is None:
                placed.append((flag, top))
                continue
            taken_until[row] = start + label_seconds
            x = start
            position = "middle right"
            if self.left < start == latest_start:
                # The label reaches the right edge. Anchor it there, since its width is only an estimate.
                x = self.right
                position = "middle left"
            words = drawing.labels(flag.colour, position)
            words.add(x, top + (row + 0.5) * self.line, text=f"<b>{safe(label)}</b>")
            self._flags.append(words)
            placed.append((flag, top + (row + 1) * self.line))
        return placed

    def poles(self, placed: Sequence[tuple[Flag, float]], bottom: float, lanes: dict[str, float]) -> None:
        """Draw a line under each flag, down to a ring in its lane or else to the `bottom`. `lanes` has their y.

        The lines begin below all the labels and the turns' names, so that they cross no words.
        """
        top = max((foot for _, foot in placed), default=0) + self.line
        for flag, _ in placed:
            pole = drawing.rules(flag.colour, width=2.5)
            ring = drawing.points("circle-open", flag.colour, 22, cliponaxis=False)
            ring.trace["marker"]["line"] = {"width": 2.5}
            at = float(flag.at)
            end = bottom
            if flag.who in lanes:
                end = lanes[flag.who] - self.line * 0.6
                ring.add(at, lanes[flag.who], hovertext=safe(flag.label))
            pole.segment(at, top, at, end)
            self._flags += [pole, ring]


def end_of_opening(timeline: Timeline) -> int:
    """The second at which the turns worth showing end."""
    return timeline.clock.start(timeline.opening_turns + 1)


def end_of_fight(timeline: Timeline) -> int:
    return timeline.clock.start(timeline.last_turn + 1)
