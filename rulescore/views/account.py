"""The fight in sentences, turn by turn."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ..rules.notes import Note
from ..rules.timeline import Fired, Lane, Timeline
from ..rules.words import listing
from ..rules.working import progress, working
from .sentences import attack, event_sentence, outcome, turn_name


class Line(NamedTuple):
    at: Fraction
    who: str
    words: str
    kind: str = "done"  # done, wait, progress, event or trouble
    notes: tuple[Note, ...] = ()


class Turn(NamedTuple):
    number: int
    title: str
    lines: list[Line]
    lost: str


def _of(shot: Fired) -> tuple[Note, ...]:
    return (*shot.flags, *(shot.odds.working if shot.odds else ()))


def _step_lines(timeline: Timeline, lane: Lane, first: int, last: int) -> Iterator[tuple[int, Line]]:
    clock, cut_short = timeline.clock, set()
    for step in timeline.steps_around(lane, clock.start(first), clock.start(last + 1)):
        closing = None if step.closed is None else clock.turn_ending(step.closed)
        # The shots that end a step are told with its end.
        earlier = {shot.at: shot for shot in step.shots if (step.status, step.closed) != ("done", shot.at)}
        for at, shot in earlier.items():
            if first <= (turn := clock.turn_ending(at)) <= last:
                yield turn, Line(at, lane.name, attack(timeline, step, at), "done", step.pricing.flags + _of(shot))
        paid = 0
        for index, span in enumerate(step.spans):
            paid += span.size
            goes_on = index + 1 < len(step.spans) and step.spans[index + 1].turn == span.turn
            if first <= span.turn <= last and span.turn != closing and not goes_on and span.end not in earlier:
                words = f"{lane.name} works on “{step.text}”: {progress(timeline, step, paid)}."
                yield span.turn, Line(span.end, lane.name, words, "progress", step.pricing.flags if index == 0 else ())
        if closing is None or step.closed is None or not first <= closing <= last:
            continue
        if step.status == "done":
            kind = "wait" if step.source.kind == "wait" else "done"
            told = {note for shot in earlier.values() for note in shot.flags}
            notes = tuple(note for note in step.notes if note not in told) + (_of(step.shots[-1]) if step.shots else ())
            yield closing, Line(step.closed, lane.name, outcome(timeline, step), kind, tuple(dict.fromkeys(notes)))
        elif step.spent or step.closed not in cut_short:
            # Of the steps that fall together, the first speaks for the rest.
            cut_short.add(step.closed)
            notes = () if step.status == "blocked" else step.notes
            yield closing, Line(step.closed, lane.name, outcome(timeline, step), "trouble", notes)


def _with_ties(lines: list[Line], once: bool) -> list[Line]:
    """With `once`, only the last line of a tie says so: in Rounds, nearly every line is in one."""
    lasts = {line.at: line for line in lines if line.kind == "done"}
    finishers: dict[Fraction, dict[str, None]] = defaultdict(dict)
    for line in lines:
        if line.kind == "done":
            finishers[line.at][line.who] = None
    marked = []
    for line in lines:
        tied = finishers.get(line.at, {}) if line.kind == "done" else {}
        if len(tied) > 1 and (not once or line is lasts[line.at]):
            others = [name for name in tied if name != line.who] if len(tied) <= 3 else [f"{len(tied) - 1} others"]
            line = line._replace(words=f"{line.words} A tie with {listing(others)}.")
        marked.append(line)
    return marked


def account(timeline: Timeline, first: int = 1, last: int | None = None) -> list[Turn]:
    """Turn by turn, each in order of time."""
    last = timeline.last_turn if last is None else last
    lines: dict[int, list[Line]] = defaultdict(list)
    for lane in timeline.lanes:
        for turn, line in _step_lines(timeline, lane, first, last):
            lines[turn].append(line)
    for happening in timeline.happenings:
        line = Line(happening.at, happening.event.subject, event_sentence(happening), "event")
        lines[timeline.clock.turn_ending(happening.at)].append(line)
    order = {"done": 0, "wait": 1, "progress": 2, "event": 3, "trouble": 4}
    turns = []
    for turn in range(first, last + 1):
        ordered = sorted(lines[turn], key=lambda line: (float(line.at), order[line.kind]))
        title = f"{turn_name(timeline, turn)} · {timeline.clock.start(turn)}–{timeline.clock.start(turn + 1)} s"
        turns.append(Turn(turn, title, _with_ties(ordered, not timeline.system.has_actions), _lost(timeline, turn)))
    return turns


def _lost(timeline: Timeline, turn: int) -> str:
    rows = [row for lane in timeline.lanes if (row := lane.row(turn)).lost]
    if not rows or turn > timeline.turns:
        return ""
    if timeline.system.has_actions:
        return f"Actions lost: {', '.join(f'{row.combatant} {row.lost}' for row in rows)}."
    return f"No action: {listing(row.combatant for row in rows)}."


def loose_ends(timeline: Timeline) -> list[str]:
    """Plans still held up when nothing more can happen."""
    held = (next((step for step in lane.steps if step.closed is None), None) for lane in timeline.lanes)
    return [outcome(timeline, step) for step in held if step]


def as_text(timeline: Timeline, with_working: bool = False) -> str:
    title = timeline.scenario.title or "Untitled"
    parts = [f"{title} ({timeline.system.title})"]
    for turn in account(timeline):
        if turn.lines or turn.lost:
            parts += ["", turn.title]
            for line in turn.lines:
                parts += [f"  {line.words}", *(f"    {note}" for note in line.notes)]
            parts += [f"  {turn.lost}"] if turn.lost else []
    if ends := loose_ends(timeline):
        parts += ["", "Blocked", *(f"  {end}" for end in ends)]
    for step in timeline.steps if with_working else ():
        parts += ["", f"{step.combatant} step {step.step}: {step.text} ({step.status})"]
        parts += [f"  {note}" for note in working(timeline, step)]
    return "\n".join(parts)
