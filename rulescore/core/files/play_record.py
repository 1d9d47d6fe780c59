"""The `play` part of a scenario file: the facts of what has happened at the Table, in and out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from yaml import Node, ScalarNode, SequenceNode

from rulescore.core.files.document import Document
from rulescore.core.files.pinning import pinned
from rulescore.core.model.problems import MAX_SECONDS, Mistake, ScenarioError
from rulescore.core.model.scenario import Play, PlayedShot, PlayedStep, Scenario
from rulescore.core.model.words import exact
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.shot_names import read_roll
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.facts import setup_of, taken_as_played
from rulescore.core.rules.simulate import simulate

T = TypeVar("T")
KEYS = ("steps", "shots", "events", "renamed", "format_2_until", "setups")
MAX_SETUPS = 10_000
MAX_IN_FULL = 200  # in a file from elsewhere, since each takes as long to read as the fight
NONE = "none"
LEAVE_IT = 'The Table writes "play". Undo your change to it, or delete it and "now" to start afresh.'


def _amount(value: Fraction | None, unit: str) -> str:
    return NONE if value is None else f"{exact(value)}{unit}"


def _read_amount(text: str) -> Fraction:
    found = re.fullmatch(r"(\d{1,40}(?:\.\d{1,40}|/[1-9]\d{0,40})?)(?: s| m|%)?", text)
    if not found:
        raise Mistake(f'"{text[:40]}" is not a number', LEAVE_IT)
    return Fraction(found[1])


def _or_none(read: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: None if text == NONE else read(text)


def play_data(scenario: Scenario, write_fight: Callable[[Scenario, Scenario], dict[str, Any]]) -> dict[str, Any]:
    """`write_fight` is given a setup and the next. Most need less: they only lack the next one's last events."""
    setups: list[dict[str, Any]] = []
    later = setup_of(scenario)
    for at, setup in reversed(scenario.play.setups):
        shortened = replace(later, events=later.events[: len(setup.events)], pinned=setup.pinned)
        only_shorter = setup == shortened and all(row in later.pinned for row in setup.pinned)
        data = {"first_events": len(setup.events)} if only_shorter else write_fight(setup, later)
        setups.insert(0, {"at": _amount(at, " s")} | data)
        later = setup
    return _facts_data(scenario.play) | {"setups": setups}


def _facts_data(play: Play) -> dict[str, Any]:
    return {
        "steps": [
            (who, step.text, _amount(start, " s"), _amount(end, " s"), paid, _amount(metres, " m"))
            for who, step, start, end, paid, metres in play.steps
        ],
        "shots": [
            (_amount(at, " s"), shooter, target, _amount(chance and chance * 100, "%"), result or NONE)
            for at, shooter, target, chance, result in play.shots
        ],
        "events": [(_amount(at, " s"), event.text) for at, event in play.events],
        "renamed": dict(play.first_names),
        "format_2_until": play.format_2_until and _amount(play.format_2_until, " s"),
    }


def read_play(
    document: Document,
    top: dict[str, Node],
    scenario: Scenario,
    read_fight: Callable[[dict[str, Node]], Scenario],
    ours: bool,
) -> Play:
    """Each setup is written by how it differs from the next, so the last is read first."""
    entries, place = document.mapping(top.get("play"), "play", KEYS), "play, setups"
    if not entries:
        return Play()
    setups: list[tuple[Fraction, Scenario]] = []
    setup, in_full = setup_of(scenario), 0
    people = dict(zip(scenario.names, document.sequence(top.get("combatants"), "combatants"), strict=False))
    for node in reversed(document.limited(entries.get("setups"), place, MAX_SETUPS, "setups")):
        given = document.mapping(node, place)
        if "first_events" in given:
            events = setup.events[: document.scalar(given["first_events"], place, _whole)]
            setup = pinned(replace(setup, events=events))
        else:
            in_full += 1
            document.refuse_past(MAX_SETUPS if ours else MAX_IN_FULL, in_full, "setups in full", node, place)
            listed = document.sequence(given.get("combatants"), place)
            nodes = [people.get(each.value, each) if isinstance(each, ScalarNode) else each for each in listed]
            setup = read_fight(given | {"combatants": SequenceNode(node.tag, nodes, node.start_mark, node.end_mark)})
            people = dict(zip(setup.names, nodes, strict=False))
        setups.insert(0, (document.scalar(given.get("at", node), place, _read_amount) or Fraction(0), setup))
    return replace(_read_facts(document, entries, Vocabulary.of(scenario)), setups=tuple(setups))


def with_its_record(scenario: Scenario, version: int) -> Scenario:
    """A fight with a clock but no `play` has been played as it is written, by the rules of its format."""

    def older_until(time: Fraction) -> Scenario:
        return replace(scenario, play=Play(format_2_until=time)) if version <= 2 else scenario

    try:
        # Its clock may have been stepped back from the last result.
        rolled = [shot.at for shot in simulate(older_until(Fraction(MAX_SECONDS))).shots if shot.result]
        return taken_as_played(simulate(older_until(max([scenario.now, *rolled]))))
    except ScenarioError:
        return older_until(scenario.now)


def _read_facts(document: Document, entries: dict[str, Node], words: Vocabulary) -> Play:
    def rows(key: str, *readers: Callable[[str], Any]) -> Iterator[tuple[Any, ...]]:
        place = f"play, {key}"
        for node in document.sequence(entries.get(key), place):
            cells = document.sequence(node, place)
            if len(cells) == len(readers):
                yield tuple(document.scalar(cell, place, read) for cell, read in zip(cells, readers, strict=True))
            else:
                document.report(node, place, Mistake(f"{len(readers)} values belong here", LEAVE_IT))

    time, chance = _or_none(_read_amount), _or_none(lambda text: _read_amount(text) / 100)
    steps = rows("steps", str, lambda text: read_step(text, words), time, time, _whole, _read_amount)
    shots = rows("shots", _read_amount, str, str, chance, _or_none(read_roll))
    renamed = document.mapping(entries.get("renamed"), "play, renamed").items()
    until = entries.get("format_2_until")
    return Play(
        steps=tuple(PlayedStep(*row) for row in steps),
        shots=tuple(PlayedShot(*row) for row in shots),
        events=tuple(rows("events", _read_amount, lambda text: read_event(text, words))),
        first_names=tuple((name, document.scalar(first, "play, renamed", str) or name) for name, first in renamed),
        format_2_until=(until and document.scalar(until, "play", _read_amount)) or Fraction(0),
    )


def _whole(text: str) -> int:
    return int(_read_amount(text))
