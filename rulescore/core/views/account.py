"""The fight as one ordered list of beats, which the account, the cues and the playback all tell."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from rulescore.core.model.notes import Note
from rulescore.core.model.steps import Mark, StepKind
from rulescore.core.model.words import listing, seconds
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress, working
from rulescore.core.views.sentences import attack, event_sentence, outcome, unused_result_words


class LineKind(StrEnum):
    """In the order in which the lines of one moment are told."""

    FIXED = "fixed"
    EVENT = "event"
    DONE = "done"
    SIGNAL = "signal"
    WAIT = "wait"
    PROGRESS = "progress"
    TROUBLE = "trouble"


RANK = {kind: rank for rank, kind in enumerate(LineKind)}


class Beat(NamedTuple):
    at: Fraction
    who: str
    words: str
    kind: LineKind
    notes: tuple[Note, ...] = ()
    after_events: int = 0  # so that an event is told before what it causes, and after what it does not
    step: StepResult | None = None
    shots: tuple[Fired, ...] = ()


class ToldTurn(NamedTuple):
    number: int
    title: str
    lines: list[Beat]
    lost: str


def _notes_on(step: StepResult, shots: tuple[Fired, ...]) -> tuple[Note, ...]:
    """The working of the odds is told when it is new, and a stated chance has none worth a line."""
    shot, earlier = shots[-1], shots[0].number - 1
    repeated = earlier > 0 and step.shots[earlier - 1].odds == shot.odds
    if shot.odds is None or shot.odds.stated or shot.target_down or repeated:
        return shot.flags
    return shot.flags + shot.odds.working


def _closing_notes(step: StepResult) -> tuple[Note, ...]:
    told = {note for shot in step.shots for note in shot.flags}
    return () if step.status is Status.BLOCKED else tuple(note for note in step.notes if note not in told)


def _volleys(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    for at, volley in groupby(step.shots, lambda shot: shot.at):
        if timeline.clock.turn_ending(at) in turns:
            shots = tuple(volley)
            flags = _closing_notes(step) if step.ends_with_a_shot and at == step.closed else step.bill.flags
            words, notes = attack(timeline, step, shots), flags + _notes_on(step, shots)
            yield Beat(at, step.combatant, words, LineKind.DONE, notes, shots[-1].after_events, step, shots)


def _progress(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    closing = None if step.closed is None else timeline.clock.turn_ending(step.closed)
    fired = {shot.at for shot in step.shots}
    firing = {timeline.clock.turn_ending(at) for at in fired} if step.standing_order else set()
    paid = 0
    for turn, group in groupby(step.spans, lambda span: span.turn):
        spans = list(group)
        flags = () if paid else step.bill.flags
        paid += sum(span.size for span in spans)
        end = spans[-1].end
        if turn in turns and turn != closing and turn not in firing and not (fired and end in fired):
            words = f"{step.combatant} works on “{step.text}”: {progress(timeline, step, paid)}."
            yield Beat(end, step.combatant, words, LineKind.PROGRESS, flags, step=step)


def _closing(timeline: Timeline, step: StepResult, turns: range) -> Iterator[Beat]:
    # A last shot speaks for its step, as does a mark that comes at once. Of steps that fall together, the first speaks.
    act = step.source.act
    marked = isinstance(act, Mark) and not act.delay and step.status is Status.DONE
    spoken_for = step.ends_with_a_shot or marked or (step.behind and not step.spent)
    if step.closed is None or spoken_for or timeline.clock.turn_ending(step.closed) not in turns:
        return
    kind = LineKind.WAIT if step.source.kind in (StepKind.WAIT, StepKind.MARK) else LineKind.DONE
    kind = kind if step.status is Status.DONE else LineKind.TROUBLE
    yield Beat(
        step.closed, step.combatant, outcome(timeline, step), kind, _closing_notes(step), step.after_events, step
    )


def _fixed_lines(timeline: Timeline, turn: int) -> Iterator[Beat]:
    for lane in timeline.lanes:
        if turn in lane.fixed:
            allowances = zip(lane.steps, lane.fixed[turn], strict=False)
            shares = [f"{most} for “{step.text}”" for step, most in allowances if most]
            given = f"at most {listing(shares)}" if shares else "nothing for any step"
            words = f"{lane.name} has fixed this {timeline.system.turn}: {given}."
            yield Beat(Fraction(timeline.clock.start(turn)), lane.name, words, LineKind.FIXED)


def beats(timeline: Timeline, turns: range) -> list[Beat]:
    """All that happens in some turns, in the order in which it is told."""
    clock, found = timeline.clock, list[Beat]()
    for lane in timeline.lanes:
        for step in timeline.steps_around(lane, clock.start(turns.start), clock.start(turns.stop)):
            for tell in (_volleys, _progress, _closing):
                found += tell(timeline, step, turns)
    for at, happenings in groupby(timeline.happenings, lambda happening: happening.at):
        if clock.turn_ending(at) in turns:
            for place, happening in enumerate(happenings, 1):
                words = event_sentence(timeline, happening)
                found.append(Beat(at, happening.event.subject, words, LineKind.EVENT, after_events=place))
    for step in timeline.steps if timeline.marks else ():
        if isinstance(mark := step.source.act, Mark) and step.status is Status.DONE and step.end is not None:
            at, after_events = step.end + mark.delay, 0 if mark.delay else step.after_events
            if clock.turn_ending(at) in turns:
                words = f"{mark.label} at {seconds(at)}."
                found.append(Beat(at, mark.label, words, LineKind.SIGNAL, after_events=after_events))
    return sorted(found, key=lambda beat: (float(beat.at), beat.after_events, RANK[beat.kind]))


def by_turn(timeline: Timeline, found: Iterable[Beat]) -> dict[int, list[Beat]]:
    return {turn: list(group) for turn, group in groupby(found, lambda beat: timeline.clock.turn_ending(beat.at))}


def _with_ties(lines: list[Beat], say_on_each: bool) -> Iterator[Beat]:
    """Where a turn is not split nearly every line is in a tie, and only the last of them says so."""
    for _, group in groupby(lines, lambda line: line.at):
        together = list(group)
        done = [line for line in together if line.kind is LineKind.DONE]
        tied = dict.fromkeys(line.who for line in done)
        for line in together:
            if len(tied) > 1 and line.kind is LineKind.DONE and (say_on_each or line is done[-1]):
                others = [name for name in tied if name != line.who] if len(tied) <= 3 else [f"{len(tied) - 1} others"]
                line = line._replace(words=f"{line.words} A tie with {listing(others)}.")
            yield line


def account(timeline: Timeline, first: int = 1, last: int | None = None) -> list[ToldTurn]:
    """Turn by turn, each in order of time."""
    system, clock = timeline.system, timeline.clock
    numbers = range(first, (timeline.last_turn if last is None else last) + 1)
    lines = by_turn(timeline, beats(timeline, numbers))
    turns = []
    for turn in numbers:
        title = f"{system.turn_name(turn)} · {clock.start(turn)}–{clock.start(turn + 1)} s"
        told = [*_fixed_lines(timeline, turn), *_with_ties(lines.get(turn, []), system.splits_turns)]
        turns.append(ToldTurn(turn, title, told, _lost(timeline, turn)))
    return turns


def _lost(timeline: Timeline, turn: int) -> str:
    if turn > timeline.turns:
        return ""
    lost = {row.combatant: row.lost for lane in timeline.lanes if (row := lane.row(turn)).lost}
    return timeline.system.lost_words(lost) if lost else ""


def loose_ends(timeline: Timeline) -> list[str]:
    """Plans and orders still held up when nothing more can happen, and results left with no shot."""
    held = [outcome(timeline, step) for step in timeline.steps if step.closed is None and not step.behind]
    return held + [unused_result_words(name, roll) for name, roll in timeline.unused_results]


def as_text(timeline: Timeline, with_working: bool = False) -> str:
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
    if ends := loose_ends(timeline):
        parts += ["", "Loose ends", *(f"  {end}" for end in ends)]
    if with_working:
        for step in timeline.steps:
            parts += ["", f"{step.combatant} step {step.step}: {step.text} ({step.status})"]
            parts += [f"  {note}" for note in working(timeline, step)]
    return "\n".join(parts)
