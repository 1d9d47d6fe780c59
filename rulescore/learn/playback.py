"""A fight Action by Action, as counters that leave the pool for a task or are lost."""

from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.model.words import count, listing
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views.account import LineKind, beats
from rulescore.core.views.templating import macro


class Frame(NamedTuple):
    """One picture of the playback. It also stands for the counter that is spent in it."""

    turn: int
    used: int  # how many of the turn's Actions have gone


class Pile(NamedTuple):
    """The counters on one step."""

    text: str
    paid: list[Frame]  # the counters on it so far
    owed: int  # how many more it needs
    state: str  # its progress in words


def frames(timeline: Timeline, lane: Lane) -> list[Frame]:
    """A frame for each of someone's Actions or rounds.

    An extra frame, with nothing used yet, opens the fight and each Phase.
    """
    sequence = []
    for turn in range(1, max(lane.by_turn, default=1) + 1):
        if turn == 1 or timeline.system.splits_turns:
            sequence.append(Frame(turn, 0))
        sequence += _counters(turn, 1, lane.granted(turn))
    return sequence


def _counters(turn: int, first: int, last: int) -> list[Frame]:
    return [Frame(turn, used) for used in range(first, last + 1)]


def _time(timeline: Timeline, lane: Lane, turn: int, used: int) -> Fraction:
    """When that many of the turn's Actions have ended."""
    start = Fraction(timeline.clock.start(turn))
    if used < 1:
        return start
    _, end = timeline.clock.slots(lane.granted(turn))[used - 1]
    return start + end


def _pile(timeline: Timeline, step: StepResult, frame: Frame, now: Fraction) -> Pile:
    paid = []
    for span in step.spans:
        paid += [counter for counter in _counters(span.turn, span.first, span.last) if counter <= frame]
    state = progress(timeline, step, len(paid))
    if step.over_by(now) and len(paid) == step.spent:
        state += f", {step.status}"
        if step.status is Status.DONE and step.spent < step.cost:
            state += " early"
    return Pile(text=step.text, paid=paid, owed=max(0, step.cost - len(paid)), state=state)


def _caption(timeline: Timeline, lane: Lane, frame: Frame, piles: list[Pile]) -> str:
    system = timeline.system
    title = system.turn_name(frame.turn)
    if not frame.used:
        return f"{title} begins. {lane.name} has {count(lane.granted(frame.turn), system.action)}."
    which = system.action_name(frame.turn, frame.used)
    receivers = listing(f"“{pile.text}”" for pile in piles if frame in pile.paid)
    return f"{which} goes to {receivers or 'nothing, and is lost'}."


def counters(timeline: Timeline, lane: Lane, frame: Frame) -> Markup:
    """One frame as HTML: the pool, the pile on each step, and what is lost. A counter shows its turn."""
    since = _time(timeline, lane, frame.turn, frame.used - 1)
    now = _time(timeline, lane, frame.turn, frame.used)
    piles = [_pile(timeline, step, frame, now) for step in lane.steps if step.cost]
    lost = []
    for turn in range(1, frame.turn + 1):
        for first, last in lane.lost(turn):
            lost += _counters(turn, first, last)
    turn_beats = beats(timeline, range(frame.turn, frame.turn + 1))
    return macro(
        "playback",
        "counters",
        title=timeline.system.turn_name(frame.turn),
        frame=frame,
        granted=lane.granted(frame.turn),
        piles=piles,
        lost=[counter for counter in lost if counter <= frame],
        caption=_caption(timeline, lane, frame, piles),
        news=[beat.words for beat in turn_beats if since < beat.at <= now and beat.kind is not LineKind.PROGRESS],
    )
