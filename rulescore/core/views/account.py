"""The fight as one ordered list of beats, each a sentence with a time.

The written account, the printed cues and the lessons' playback are all built from these beats.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from rulescore.core.model.notes import Note
from rulescore.core.model.steps import Mark, StepKind
from rulescore.core.model.words import listing
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress, working
from rulescore.core.views.sentences import attack, event_sentence, outcome, unused_result_words


class LineKind(StrEnum):
    """What a beat is about. Beats of the same instant are told in this order."""

    FIXED = "fixed"  # a Phase whose Actions were allocated by hand
    EVENT = "event"
    DONE = "done"
    SIGNAL = "signal"  # a mark (a named moment, such as an alarm) that a step sets off
    WAIT = "wait"
    PROGRESS = "progress"
    TROUBLE = "trouble"  # a step that ends without being done


RANK = {kind: rank for rank, kind in enumerate(LineKind)}
MOST_NAMED_IN_A_TIE = 3


class Beat(NamedTuple):
    """One thing that happens, as a sentence."""

    at: Fraction
    who: str
    words: str  # the sentence
    kind: LineKind
    notes: tuple[Note, ...] = ()
    after_events: int = 0  # how many of that instant's events came first, so that a cause is told before its effect
    step: StepResult | None = None  # None for an event, a mark or a fixed Phase
    shots: tuple[Fired, ...] = ()


class ToldTurn(NamedTuple):
    """One Phase or round of the account."""

    number: int
    title: str
    lines: list[Beat]
    lost: str  # a sentence on the Actions that went unused, if any did


def _shot_notes(step: StepResult, shots: tuple[Fired, ...]) -> tuple[Note, ...]:
    """The notes on the last of these shots.

    The working of its odds is added, unless they were stated outright, the target is already down, or the step's
    previous shot had the same odds.
    """
    shot = shots[-1]
    if shot.odds is None or shot.odds.stated or shot.target_down:
        return shot.flags
    earlier = step.shots[: shots[0].number - 1]
    if earlier and earlier[-1].odds == shot.odds:
        return shot.flags
    return shot.flags + shot.odds.working


def _closing_notes(step: StepResult) -> tuple[Note, ...]:
    """The step's notes, less those shown with its shots. None if it is blocked: its sentence gives the reason."""
    if step.status is Status.BLOCKED:
        return ()
    shot_notes = {note for shot in step.shots for note in shot.flags}
    return tuple(note for note in step.notes if note not in shot_notes)


def _shot_beats(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    """A beat for each instant at which the step fires or attacks."""
    for at, together in groupby(step.shots, lambda shot: shot.at):
        if timeline.clock.turn_ending(at) not in turns:
            continue
        shots = tuple(together)
        notes = step.bill.flags
        if step.ends_with_a_shot and at == step.closed:
            notes = _closing_notes(step)
        notes += _shot_notes(step, shots)
        words = attack(timeline, step, shots)
        yield Beat(at, step.combatant, words, LineKind.DONE, notes, shots[-1].after_events, step, shots)


def _progress_beats(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    """A “works on” beat for each turn in which the step is paid, unless a shot or its end is reported instead."""
    turn_of = timeline.clock.turn_ending
    shot_times = {shot.at for shot in step.shots}
    reported_turns = set()
    if step.closed is not None:
        reported_turns.add(turn_of(step.closed))
    if step.standing_order:
        reported_turns.update(map(turn_of, shot_times))
    notes = step.bill.flags
    paid = 0
    for turn, spans in groupby(step.spans, lambda span: span.turn):
        for span in spans:
            paid += span.size
        if turn in turns and turn not in reported_turns and span.end not in shot_times:
            words = f"{step.combatant} works on “{step.text}”: {progress(timeline, step, paid)}."
            yield Beat(span.end, step.combatant, words, LineKind.PROGRESS, notes, step=step)
        notes = ()  # the notes are shown only in the step's first turn


def _closing_beats(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    """The beat for the end of the step, unless the beat of its shot or its mark already reports that."""
    if step.closed is None or timeline.clock.turn_ending(step.closed) not in turns:
        return
    if step.ends_with_a_shot:
        return
    if step.behind and not step.spent:
        return  # it never began, because an earlier step failed
    act = step.source.act
    if step.status is not Status.DONE:
        kind = LineKind.TROUBLE
    elif isinstance(act, Mark) and not act.delay:
        return  # the mark has a beat of its own at this instant
    elif step.source.kind in (StepKind.WAIT, StepKind.MARK):
        kind = LineKind.WAIT
    else:
        kind = LineKind.DONE
    words = outcome(timeline, step)
    yield Beat(step.closed, step.combatant, words, kind, _closing_notes(step), step.after_events, step)


def _event_beats(timeline: Timeline, turns: range) -> Iterator[Beat]:
    for at, happenings in groupby(timeline.happenings, lambda happening: happening.at):
        if timeline.clock.turn_ending(at) in turns:
            for place, happening in enumerate(happenings, 1):
                words = event_sentence(timeline, happening)
                yield Beat(at, happening.event.subject, words, LineKind.EVENT, after_events=place)


def _mark_beats(timeline: Timeline, turns: range) -> Iterator[Beat]:
    """A beat for each mark that a step brings on, at the time when it comes."""
    for step in timeline.steps:
        mark = step.source.act
        if not isinstance(mark, Mark) or step.status is not Status.DONE:
            continue
        assert step.end is not None
        at = step.end + mark.delay
        after_events = 0 if mark.delay else step.after_events
        if timeline.clock.turn_ending(at) in turns:
            words = f"{mark.label} {timeline.when(at)}."
            yield Beat(at, mark.label, words, LineKind.SIGNAL, after_events=after_events)


def _fixed_beats(timeline: Timeline, turn: int) -> Iterator[Beat]:
    """A beat for each combatant whose Actions in this turn were allocated by hand."""
    for lane in timeline.lanes:
        if turn not in lane.fixed:
            continue
        allowances = zip(lane.steps, lane.fixed[turn], strict=False)
        shares = [f"{most} for “{step.text}”" for step, most in allowances if most]
        given = "nothing for any step"
        if shares:
            given = f"at most {listing(shares)}"
        words = f"{lane.name} splits this {timeline.system.turn} by hand: {given}."
        yield Beat(Fraction(timeline.clock.start(turn)), lane.name, words, LineKind.FIXED)


def beats(timeline: Timeline, turns: range) -> list[Beat]:
    """All that happens in some turns, in the order in which it is told."""
    since, until = timeline.clock.start(turns.start), timeline.clock.start(turns.stop)
    unsorted: list[Beat] = []
    for lane in timeline.lanes:
        for step in timeline.steps_around(lane, since, until):
            for beats_of in (_shot_beats, _progress_beats, _closing_beats):
                unsorted += beats_of(timeline, step, turns)
    unsorted += _event_beats(timeline, turns)
    unsorted += _mark_beats(timeline, turns)
    return sorted(unsorted, key=lambda beat: (float(beat.at), beat.after_events, RANK[beat.kind]))


def by_turn(timeline: Timeline, ordered: Iterable[Beat]) -> dict[int, list[Beat]]:
    """Beats that are in order of time, grouped by the number of their turn."""
    return {turn: list(group) for turn, group in groupby(ordered, lambda beat: timeline.clock.turn_ending(beat.at))}


def _with_ties(lines: list[Beat], say_on_each: bool) -> Iterator[Beat]:
    """The same beats, with a sentence added where several people finish at one instant.

    Under Rounds nearly every beat is in a tie, so without `say_on_each` only the last of them says so.
    """
    for _, group in groupby(lines, lambda line: line.at):
        together = list(group)
        done = [line for line in together if line.kind is LineKind.DONE]
        tied = dict.fromkeys(line.who for line in done)
        for line in together:
            in_a_tie = len(tied) > 1 and line.kind is LineKind.DONE
            if in_a_tie and (say_on_each or line is done[-1]):
                others = f"{len(tied) - 1} others"
                if len(tied) <= MOST_NAMED_IN_A_TIE:
                    others = listing(name for name in tied if name != line.who)
                line = line._replace(words=f"{line.words} A tie with {others}.")
            yield line


def account(timeline: Timeline, first: int = 1, last: int | None = None) -> list[ToldTurn]:
    """The fight told turn by turn, from turn `first` to turn `last`, or else to its end."""
    system, clock = timeline.system, timeline.clock
    if last is None:
        last = timeline.last_turn
    numbers = range(first, last + 1)
    lines = by_turn(timeline, beats(timeline, numbers))
    turns = []
    for turn in numbers:
        title = f"{system.turn_name(turn)} · {clock.start(turn)}–{clock.start(turn + 1)} s"
        told = [*_fixed_beats(timeline, turn), *_with_ties(lines.get(turn, []), system.splits_turns)]
        turns.append(ToldTurn(turn, title, told, _lost_words(timeline, turn)))
    return turns


def _lost_words(timeline: Timeline, turn: int) -> str:
    """Who left Actions unused in this turn. Nothing is said of turns after the last Action is spent."""
    lost = {lane.name: len(actions) for lane in timeline.lanes if (actions := timeline.lost(lane, turn))}
    if not lost or turn > timeline.turns:
        return ""
    return timeline.system.lost_words(lost)


def loose_ends(timeline: Timeline) -> list[str]:
    """Plans and orders still held up when nothing more can happen, and results left with no shot."""
    blocked = (step for step in timeline.steps if step.status is Status.BLOCKED)
    held = [outcome(timeline, step) for step in blocked if step.closed is None and not step.behind]
    return held + [unused_result_words(name, roll) for name, roll in timeline.unused_results]


def as_text(timeline: Timeline, with_working: bool = False) -> str:
    """The whole account as plain text, and after it, if asked, the working of every step."""
    title = timeline.scenario.title or "Untitled"
    parts = [f"{title} ({timeline.system.title})"]
    for turn in account(timeline):
        if turn.lines or turn.lost:
            parts += ["", turn.title]
        for line in turn.lines:
            parts.append(f"  {line.words}")
            parts += [f"    {note}" for note in line.notes]
        if turn.lost:
            parts.append(f"  {turn.lost}")
    ends = loose_ends(timeline)
    if ends:
        parts += ["", "Loose ends", *(f"  {end}" for end in ends)]
    if with_working:
        for step in timeline.steps:
            parts += ["", f"{step.combatant} step {step.step}: {step.text} ({step.status})"]
            parts += [f"  {note}" for note in working(timeline, step)]
    return "\n".join(parts)
