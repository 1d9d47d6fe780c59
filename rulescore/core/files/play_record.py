"""The `play` part of a scenario file: the record of what has happened at the Table, in and out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import starmap
from typing import Any

from rulescore.core.files.document import Entry
from rulescore.core.model.event import Event
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Play, PlayedShot, PlayedStep
from rulescore.core.model.words import exact
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.shot_names import read_roll
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary

KEYS = ("under", "starts", "steps", "shots", "events", "renamed", "upgrade_until")
DATES = ("given", "cancelled")
NONE = "none"
LEAVE_IT = 'The Table writes "play". Undo your change to it, or delete it and "now" to start afresh.'


def _amount(value: Fraction | None, unit: str = " s") -> str:
    return NONE if value is None else f"{exact(value)}{unit}"


def read_amount(text: str) -> Fraction | None:
    """An exact time, distance or chance, as the record holds it."""
    if text == NONE:
        return None
    found = re.fullmatch(r"(\d{1,40}(?:\.\d{1,40}|/[1-9]\d{0,40})?)( s| m|%)?", text)
    if not found:
        raise Mistake(f'"{text[:40]}" is not a number', LEAVE_IT)
    if found[2] == "%":
        return Fraction(found[1]) / 100
    return Fraction(found[1])


def _given_amount(text: str) -> Fraction:
    return read_amount(text) or Fraction(0)


def event_data(event: Event) -> object:
    """An event as a file holds it: its line, with the times at which it was given or cancelled at the Table."""
    dates = {key: _amount(getattr(event, key)) for key in DATES if getattr(event, key) is not None}
    return {"event": event.text} | dates if dates else event.text


def line_of(entry: Entry) -> Entry:
    """The part of an entry under `events` that is its line."""
    return entry["event"] or entry


def dated(entry: Entry, event: Event) -> Event:
    """The event, with the times that its entry gives."""
    if not entry["event"]:
        return event
    entry.mapping(("event", *DATES))
    return replace(
        event, given=entry["given"].optional(read_amount), cancelled=entry["cancelled"].optional(read_amount)
    )


def play_data(play: Play) -> dict[str, Any]:
    """The record as a file holds it."""
    return {
        "under": play.under,
        "starts": list(play.starts),
        "steps": [
            (who, step.text, _amount(start), _amount(end), paid, _amount(metres, " m"), terms)
            for who, step, start, end, paid, metres, terms in play.steps
        ],
        "shots": [
            (_amount(at), shooter, target, _amount(chance and chance * 100, "%"), result or NONE, _amount(metres, " m"))
            for at, shooter, target, chance, result, metres in play.shots
        ],
        "events": [(_amount(at), event.text, _amount(event.given)) for at, event in play.events],
        "renamed": dict(play.first_names),
        "upgrade_until": play.upgrade_until and _amount(play.upgrade_until),
    }


def rows(entry: Entry, *readers: Callable[[str], Any]) -> Iterator[Any]:
    """Each row in one list of the record, with a reader for each of its cells. One with a mistake is left out."""
    for row in entry.sequence():
        cells = [cell.node.value for cell in row.items if cell.is_single]
        with row.reporting():
            if len(cells) != len(readers):
                raise Mistake(f"{len(readers)} values belong here", LEAVE_IT)
            yield tuple(read(cell) for read, cell in zip(readers, cells, strict=True))


SHOT_CELLS = (_given_amount, str, str, read_amount, lambda text: None if text == NONE else read_roll(text))


def first_names(record: Entry) -> tuple[tuple[str, str], ...]:
    return tuple((name, first.value(str) or name) for name, first in record["renamed"].mapping().items())


def read_play(record: Entry, words: Vocabulary) -> Play:
    """The record that a file holds."""
    record.mapping(KEYS)
    step = partial(read_step, words=words)
    step_cells = (str, step, read_amount, read_amount, lambda text: int(_given_amount(text)), _given_amount, str)
    events = rows(record["events"], _given_amount, str, read_amount)
    return Play(
        under=record["under"].optional(str) or "",
        starts=tuple(rows(record["starts"], str, str, str)),
        steps=tuple(starmap(PlayedStep, rows(record["steps"], *step_cells))),
        shots=tuple(starmap(PlayedShot, rows(record["shots"], *SHOT_CELLS, read_amount))),
        events=tuple((at, replace(read_event(text, words), given=given)) for at, text, given in events),
        first_names=first_names(record),
        upgrade_until=record["upgrade_until"].optional(_given_amount) or Fraction(0),
    )
