"""The `play` part of a scenario file: the record of what has happened at the Table, in and out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from yaml import Node

from rulescore.core.files.document import Document, value_of
from rulescore.core.model.event import Event
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Play, PlayedShot, PlayedStep
from rulescore.core.model.words import exact
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.shot_names import read_roll
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary

T = TypeVar("T")
KEYS = ("under", "starts", "steps", "shots", "events", "renamed")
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


def line_of(node: Node) -> Node:
    """The part of an entry under `events` that is its line."""
    return value_of(node, "event") or node


def dated(document: Document, node: Node, event: Event) -> Event:
    """The event, with the times that its entry gives."""
    if line_of(node) is node:
        return event
    entries = document.mapping(node, "events", ("event", *DATES))
    dates: dict[str, Any] = {key: document.scalar(entries[key], key, read_amount) for key in DATES if key in entries}
    return replace(event, **dates)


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
    }


def rows(document: Document, entries: dict[str, Node], key: str, *readers: Callable[[str], Any]) -> Iterator[Any]:
    """Each row under one key of the record, with a reader for each of its cells."""
    place = f"play, {key}"
    for node in document.sequence(entries.get(key), place):
        cells = document.sequence(node, place)
        if len(cells) == len(readers):
            yield tuple(document.scalar(cell, place, read) for cell, read in zip(cells, readers, strict=True))
        else:
            document.report(node, place, Mistake(f"{len(readers)} values belong here", LEAVE_IT))


SHOT_CELLS = (_given_amount, str, str, read_amount, lambda text: None if text == NONE else read_roll(text))


def first_names(document: Document, entries: dict[str, Node]) -> tuple[tuple[str, str], ...]:
    renamed = document.mapping(entries.get("renamed"), "play, renamed")
    return tuple((name, document.scalar(first, "play, renamed", str) or name) for name, first in renamed.items())


def read_play(document: Document, node: Node | None, words: Vocabulary) -> Play:
    """The record that a file holds."""
    entries = document.mapping(node, "play", KEYS)
    read = partial(rows, document, entries)
    step = partial(read_step, words=words)
    steps = read(
        "steps", str, step, read_amount, read_amount, lambda text: int(_given_amount(text)), _given_amount, str
    )
    events = read("events", _given_amount, str, read_amount)
    return Play(
        under=("under" in entries and document.scalar(entries["under"], "play", str)) or "",
        starts=tuple(read("starts", str, str, str)),
        steps=tuple(PlayedStep(*row) for row in steps),
        shots=tuple(PlayedShot(*row) for row in read("shots", *SHOT_CELLS, read_amount)),
        events=tuple((at, replace(read_event(text or "", words), given=given)) for at, text, given in events),
        first_names=first_names(document, entries),
    )
