"""The fight in sentences, turn by turn."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ..model.notes import Note
from ..model.steps import StepKind
from ..model.words import listing
from ..rules.timeline import Fired, Status, StepResult, Timeline
from ..rules.working import progress, working
from .sentences import attack, event_sentence, outcome, unused_result_words


class LineKind(StrEnum):
    """In the order in which the lines of one moment are told."""

    FIXED = "fixed"
    EVENT = "event"
    DONE = "done"
    WAIT = "wait"
    PROGRESS = "progress"
    TROUBLE = "trouble"


RANK = {kind: rank for rank, kind in enumerate(LineKind)}


class ToldLine(NamedTuple):
    at: Fraction
    who: str
    words: str
    kind: LineKind
    notes: tuple[Note, ...] = ()
    after_events: int = 0  # so that an event is told before what it causes, and after what it does not


class ToldTurn(NamedTuple):
    number: int
    title: str
    lines: list[ToldLine]
    lost: str


def _notes_on(step: StepResult, shots: list[Fired]) -> tuple[Note, ...]:
    """The working of the odds is told when it is new, and a stated chance has none worth a line."""
    shot, earlier = shots[-1], shots[0].number - 1
    repeated = earlier > 0 and step.shots[earlier - 1].odds == shot.odds
    if shot.odds is None or shot.odds.stated or shot.target_down or repeated:
        return shot.flags
    return shot.flags + shot.odds.working


def _shot_lines(timeline: Timeline, step: StepResult, turns: range) -> Iterator[ToldLine]:
    """All but the shots that end the step, which are told with its end."""
    for at, volley in groupby(step.shots, lambda shot: shot.at):
        if timeline.clock.turn_ending(at) in turns and not (step.ends_with_a_shot and at == step.closed):
            shots = list(volley)
            words, notes = attack(timeline, step, shots), step.bill.flags + _notes_on(step, shots)
            yield ToldLine(at, step.combatant, words, LineKind.DONE, notes, after_events=shots[-1].after_events)


def _progress_lines(timeline: Timeline, step: StepResult, turns: range) -> Iterator[ToldLine]:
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
            yield ToldLine(end, step.combatant, words, LineKind.PROGRESS, flags)


def _closing_lines(timeline: Timeline, step: StepResult, turns: range) -> Iterator[ToldLine]:
    # Of the steps that fall together, the first speaks for the rest.
    if step.closed is None or (step.behind and not step.spent):
        return
    if timeline.clock.turn_ending(step.closed) not in turns:
        return
    kind = LineKind.WAIT if step.source.kind is StepKind.WAIT else LineKind.DONE
    told = {note for shot in step.shots for note in shot.flags}
    notes = tuple(note for note in step.notes if note not in told)
    after_events = step.after_events
    if step.ends_with_a_shot:
        notes += _notes_on(step, [shot for shot in step.shots if shot.at == step.closed])
        after_events = step.shots[-1].after_events
    if step.status is not Status.DONE:
        kind = LineKind.TROUBLE
    if step.status is Status.BLOCKED:
        notes = ()
    yield ToldLine(step.closed, step.combatant, outcome(timeline, step), kind, notes, after_events=after_events)


def _fixed_lines(timeline: Timeline, turn: int) -> Iterator[ToldLine]:
    for lane in timeline.lanes:
        if turn in lane.fixed:
            allowances = zip(lane.steps, lane.fixed[turn], strict=False)
            shares = [f"{most} for “{step.text}”" for step, most in allowances if most]
            given = f"at most {listing(shares)}" if shares else "nothing for any step"
            words = f"{lane.name} has fixed this {timeline.system.turn}: {given}."
            yield ToldLine(Fraction(timeline.clock.start(turn)), lane.name, words, LineKind.FIXED)


def _lines(timeline: Timeline, turns: range) -> Iterator[ToldLine]:
    clock = timeline.clock
    for lane in timeline.lanes:
        for step in timeline.steps_around(lane, clock.start(turns.start), clock.start(turns.stop)):
            yield from _shot_lines(timeline, step, turns)
            yield from _progress_lines(timeline, step, turns)
            yield from _closing_lines(timeline, step, turns)
    for at, happenings in groupby(timeline.happenings, lambda happening: happening.at):
        if clock.turn_ending(at) in turns:
            for place, happening in enumerate(happenings, 1):
                words = event_sentence(happening, timeline.shot_behind(happening))
                yield ToldLine(at, happening.event.subject, words, LineKind.EVENT, after_events=place)


def _with_ties(lines: list[ToldLine], say_on_each: bool) -> Iterator[ToldLine]:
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
    lines: dict[int, list[ToldLine]] = defaultdict(list)
    for line in _lines(timeline, numbers):
        lines[clock.turn_ending(line.at)].append(line)
    turns = []
    for turn in numbers:
        ordered = sorted(lines[turn], key=lambda line: (float(line.at), line.after_events, RANK[line.kind]))
        title = f"{system.turn_name(turn)} · {clock.start(turn)}–{clock.start(turn + 1)} s"
        told = [*_fixed_lines(timeline, turn), *_with_ties(ordered, system.splits_turns)]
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
