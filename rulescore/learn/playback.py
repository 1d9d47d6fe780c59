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
    turn: int
    used: int  # how many of the turn's Actions have gone


class Pile(NamedTuple):
    """The counters on one step."""

    text: str
    paid: list[Frame]
    owed: int
    state: str


def frames(timeline: Timeline, lane: Lane) -> list[Frame]:
    """A Phase starts with a frame of its full pool. A round needs none, after the first."""
    last = max(lane.by_turn, default=1)
    every = (Frame(turn, used) for turn in range(1, last + 1) for used in range(lane.granted(turn) + 1))
    return [frame for frame in every if frame.used or frame.turn == 1 or timeline.system.splits_turns]


def _time(timeline: Timeline, lane: Lane, turn: int, used: int) -> Fraction:
    into = timeline.clock.slots(lane.granted(turn))[used - 1][1] if used > 0 else Fraction(0)
    return timeline.clock.start(turn) + into


def _pile(timeline: Timeline, step: StepResult, frame: Frame, now: Fraction) -> Pile:
    counters = (Frame(span.turn, used) for span in step.spans for used in range(span.first, span.last + 1))
    paid = [each for each in counters if each <= frame]
    state = progress(timeline, step, len(paid))
    if step.over_by(now) and len(paid) == step.spent:
        early = step.status is Status.DONE and step.spent < step.cost
        state += ", done early" if early else f", {step.status}"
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
    """Each counter shows the turn that it came from."""
    since, now = (_time(timeline, lane, frame.turn, used) for used in (frame.used - 1, frame.used))
    piles = [_pile(timeline, step, frame, now) for step in lane.steps if step.cost]
    lost = [
        Frame(turn, used)
        for turn in range(1, frame.turn + 1)
        for first, last in lane.lost(turn)
        for used in range(first, last + 1)
    ]
    told = beats(timeline, range(frame.turn, frame.turn + 1))
    return macro(
        "playback",
        "counters",
        title=timeline.system.turn_name(frame.turn),
        frame=frame,
        granted=lane.granted(frame.turn),
        piles=piles,
        lost=[each for each in lost if each <= frame],
        caption=_caption(timeline, lane, frame, piles),
        news=[beat.words for beat in told if since < beat.at <= now and beat.kind is not LineKind.PROGRESS],
    )
