"""What charts of rows over time share: the turns, the seconds, flags for marks, and the line at now."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.words import capitalised, seconds
from rulescore.core.rules.results.timeline import OPENING_TURNS, Timeline
from rulescore.core.views import drawing
from rulescore.core.views.drawing import BLUE, CHARACTER, GREY, PURPLE, Chart, Trace, clipped, safe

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
    """A chart of rows as it is being drawn, from the top down. `window` has its first and last second.

    The unit of y is one row, and y grows downward. The width, the two margins and a row's height are in pixels.
    """

    def __init__(self, window: tuple[int, int], width: int, margins: tuple[int, int], row_height: int) -> None:
        self.left, self.right = window
        self.margins = margins
        self.row_height = row_height
        self.line = drawing.LINE / row_height  # the height of a line of text
        self.span = self.right - self.left
        self.scale = max(200, width - sum(margins)) / self.span  # pixels to a second
        self.foot = 0.0  # the y of the bottom of what has been drawn so far
        self.row_names: dict[float, str] = {}  # for the margin, keyed by y
        self.headings: dict[float, str] = {}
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

    def chart(self, timeline: Timeline, axis_title: str, now: Fraction | None = None) -> Chart:
        """The finished chart, with a line at `now` or else at the clock of a fight in play."""
        if now is None:
            now = timeline.scenario.now or None
        if now is not None and self.shows(now):
            self.now.segment(float(now), 0, float(now), self.foot)
        tick = 1
        if self.scale < TICK_GAP:
            tick = self._stride(timeline.clock.turn_seconds, TICK_GAP)
        ticks = [second for second in range(0, self.right + 1, tick) if second >= self.left]
        bounds = [self.left, self.right]
        across = drawing.axis(axis_title, range=bounds, tickvals=ticks, showgrid=False, ticks="outside", tickcolor=GREY)
        rows = drawing.row_axis(self.row_names, 0, self.foot + self.line / 4, self.headings)
        height = int(drawing.FURNITURE + self.row_height * (self.foot + self.line / 2))
        return drawing.chart(self.traces(), height, *self.margins, xaxis=across, yaxis=rows)

    def next_line(self) -> float:
        """Takes up one more line of text, and returns the y of its middle."""
        self.foot += self.line
        return self.foot - self.line / 2

    def turns(self, timeline: Timeline, y: float, gaps: Sequence[tuple[float, float]]) -> None:
        """Label the turns in the line of text at `y`, and draw a vertical line where each begins.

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
                self.turn_names.add(middle, y, text=title)

    def caption(self, timeline: Timeline, y: float) -> None:
        """Put “Phase” or “Round” in the margin beside bare turn numbers, which might be taken for seconds."""
        if not self._turns_are_named(timeline):
            self.row_names[y] = capitalised(timeline.system.turn)

    def flags(self, timeline: Timeline, pointed: Sequence[Flag] = ()) -> list[Flag]:
        """Draw lines of labels for the fight's marks and the `pointed` flags. Returns the flags that are in view."""
        top = self.foot
        flagged_times = {flag.at for flag in pointed if flag.who is None}
        marks = [
            Flag(f"⚑ {mark.label}", mark.at, colour=PURPLE) for mark in timeline.marks if mark.at not in flagged_times
        ]
        shown = [flag for flag in (*pointed, *marks) if self.shows(flag.at)]
        most_characters = int(self.span * self.scale / 9) - 8  # 9 pixels each, less 8 characters for the time
        taken_until = [float(self.left)] * FLAG_ROWS  # for each row, the second at which its last label ends
        for flag in sorted(shown, key=lambda flag: flag.at):
            label = f"{clipped(flag.label, most_characters)} ({seconds(flag.at)})"
            label_seconds = len(label) * BOLD_CHARACTER / self.scale
            latest_start = self.right - label_seconds
            start = max(self.left, min(float(flag.at) - CHARACTER / self.scale, latest_start))
            row = next((row for row, end in enumerate(taken_until) if end <= start), None)
            if row is None:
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
            self.foot = max(self.foot, top + (row + 1) * self.line)
        return shown

    def poles(self, flags: list[Flag], top: float, lanes: dict[str, float]) -> None:
        """Draw a line for each flag, from `top` to a ring in its lane or else to the foot. `lanes` has their y."""
        for flag in flags:
            pole = drawing.rules(flag.colour, width=2.5)
            ring = drawing.points("circle-open", flag.colour, 22)
            ring.trace["marker"]["line"] = {"width": 2.5}
            at = float(flag.at)
            end = self.foot
            if flag.who in lanes:
                end = lanes[flag.who] - self.line * 0.6
                ring.add(at, lanes[flag.who], hovertext=safe(flag.label))
            pole.segment(at, top, at, end)
            self._flags += [pole, ring]


def before_the_clock(timeline: Timeline) -> int:
    """The second at which a chart of what is to come begins: the start of the turn before the clock's."""
    clock = timeline.clock
    return clock.start(max(1, clock.turn_at(timeline.scenario.now) - 1))


def end_of_opening(timeline: Timeline) -> int:
    """The second at which a chart ends: after the opening turns, and some way past the clock if the fight goes on."""
    past_the_clock = timeline.clock.turn_at(timeline.scenario.now) + OPENING_TURNS - 1
    last = max(timeline.opening_turns, min(past_the_clock, timeline.last_turn))
    return timeline.clock.start(last + 1)


def end_of_fight(timeline: Timeline) -> int:
    return timeline.clock.start(timeline.last_turn + 1)
