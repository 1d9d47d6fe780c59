"""Reading scenario files."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from yaml import Node, ScalarNode, SequenceNode

from rulescore.core.edits.pinning import pinned
from rulescore.core.edits.references import reread
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files import disk, play_record
from rulescore.core.files.combatant_reader import read_combatant
from rulescore.core.files.costs_file import read_costs
from rulescore.core.files.document import Document, is_empty, value_of
from rulescore.core.files.older import format_3, upgrading
from rulescore.core.model.combatant import Weapon
from rulescore.core.model.problems import MAX_COMBATANTS, MAX_SECONDS, Mistake, past_the_hour
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import ClockName, Enemies, Scenario, SystemName
from rulescore.core.model.words import tidy
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.event_reader import learn_marks, read_events
from rulescore.core.notation.offers import with_hints
from rulescore.core.notation.punctuation import matching
from rulescore.core.notation.shot_names import read_roll, read_shot_name
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check
from rulescore.core.rules.limits import MAX_STEPS_IN_ALL
from rulescore.core.rules.simulate import simulate, with_its_record

FORMAT = 4
MAX_MEGABYTES = 5
MAX_VARIANTS = 20
MAX_EVENTS = 10_000
MAX_LINES = 6_000  # different steps and events in a file, counting its variants
FIGHT_KEYS = (
    "title",
    "system",
    "clock",
    "notes",
    "conditions",
    "enemies",
    "combatants",
    "events",
    "results",
    "costs",
    "table",
    "now",
)
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")


def read_system(text: str) -> SystemName:
    return fields.read_choice(text, {name: name for name in SystemName}, "system")


def load(path: str | Path, system: str | None = None) -> Scenario:
    """Read a scenario file, optionally under the other system. Raises ScenarioError with every problem."""
    path = Path(path)
    if path.suffix.casefold() in SPREADSHEETS:
        fix = 'Import it on the Prep page, or print it with "rulescore roster".'
        raise Mistake("this is a spreadsheet, not a scenario", fix, place=path.name)
    data = disk.read(path, MAX_MEGABYTES, "a scenario")
    return loads(disk.yaml_text(data, path.name, disk.to_stderr), path.name, system)


def loads(text: str, name: str = "scenario", system: str | None = None) -> Scenario:
    """As `load`, from text."""
    other_system = read_system(system) if system else None
    return _read(text, name, other_system, draft=False)


def read_draft(data: bytes, name: str, tell: disk.Tell = disk.to_stderr) -> Scenario:
    """A scenario that may still have mistakes of the kind that the workbench shows beside a field."""
    disk.within(len(data), MAX_MEGABYTES, "a scenario", name)
    return _read(disk.yaml_text(data, name, tell), name, draft=True)


def read_saved(data: bytes, name: str) -> Scenario:
    """As `read_draft`, for what only Rulescore writes, such as the autosave."""
    try:
        return _read(data.decode("utf-8"), name, draft=True, ours=True)
    except UnicodeDecodeError:
        raise Mistake("this is not UTF-8 text", "Open it as a scenario file instead.", place=name) from None


def open_draft(path: Path, tell: disk.Tell = disk.to_stderr) -> Scenario:
    """As `read_draft`, for a file of the library. Whatever was saved there opens, however many lines it has."""
    text = disk.yaml_text(disk.read(path, MAX_MEGABYTES, "a scenario"), path.name, tell)
    return _read(text, path.name, draft=True, ours=True)


def _read(text: str, name: str, system: SystemName | None = None, *, draft: bool, ours: bool = False) -> Scenario:
    """A scenario with its variants and its record of play.

    A `draft` may still have mistakes. A file that is `ours`, since Rulescore saved it, has no limit on its lines.
    """
    disk.within(len(text), MAX_MEGABYTES, "a scenario", name)
    document = Document(text, name)
    if document.root is None or isinstance(document.root, ScalarNode):
        raise Mistake("there is no scenario in this file", 'Start it with "combatants:".', place=name)
    version = document.version(FORMAT) or FORMAT
    top = document.mapping(document.root, "", (*FIGHT_KEYS, "format", "variants", "play"))
    variants = document.mapping(top.get("variants"), "variants")
    if not ours:
        document.refuse_past(MAX_VARIANTS, len(variants), "variants", top.get("variants", document.root), "variants")
        _refuse_too_many_lines(document, [document.root, *variants.values()])
    # Read the main fight last, so that `document.lines` holds its line numbers and not a variant's. A variant's
    # mistakes are shown only when it is opened.
    variant_fights = []
    for title, node in variants.items():
        entries = document.mapping(node, f"variant {title}", FIGHT_KEYS)
        variant_fights.append((tidy(title), _fight(document, entries, version)))
    document.lines.clear()
    scenario = _fight(document, top, version)
    if not ours:
        steps = max(fight.step_count for fight in (scenario, *dict(variant_fights).values()))
        document.refuse_past(MAX_STEPS_IN_ALL, steps, "steps in one fight", document.root, "combatants")
    scenario = replace(scenario, variants=tuple(variant_fights))
    if version < 4:
        scenario = format_3.with_its_play(scenario, document, top, version, partial(_fight, version=version))
    else:
        scenario = replace(scenario, play=play_record.read_play(document, top.get("play"), Vocabulary.of(scenario)))
    if "combatants" not in top and not document.problems:
        document.report(document.root, "", Mistake("there are no combatants", 'Add a "combatants:" list.'))
    if system and system != scenario.system:
        scenario = replace(as_prepared(scenario), system=system)
    _refuse_mistakes(document, scenario, draft)
    if scenario.now and not scenario.in_play:
        return _taken_as_played(scenario)
    return scenario


def _taken_as_played(scenario: Scenario) -> Scenario:
    """A fight with a clock and no record has been played as it is written. Its results up to then were rolled."""
    played = with_its_record(scenario)
    if played.in_play and not scenario.play.shots:
        reached = {shot.name for shot in simulate(played).shots if shot.at <= played.now}
        return replace(played, results=tuple((name, roll) for name, roll in played.results if name not in reached))
    return played


def _refuse_mistakes(document: Document, scenario: Scenario, draft: bool) -> None:
    """Raises ScenarioError with every problem. A `draft` may keep those that the workbench can show and mend."""
    # A field is such as ("combatants", 0, "actions"): its first two parts say whose it is, and the rest what.
    reported = {problem.field for _, problem in document.problems if problem.field}
    partly_read = {field[:2] for field in reported if field[2:3] != ("allocate",)}
    problems = []
    for problem in check(scenario):
        # A figure that could not be read would also be reported as missing.
        may_be_unread = problem.need and problem.field[:2] in partly_read
        if problem.field not in reported and not may_be_unread:
            problems.append(problem)
    names_clash = any(problem.field[2:] == ("name",) for problem in problems)
    if document.problems or names_clash or (problems and not draft):
        for problem in with_hints(scenario, problems):
            document.add(problem)
        raise document.refusal()


def _refuse_too_many_lines(document: Document, fights: list[Node]) -> None:
    """Counts the steps and events before any is read, since that takes time.

    A line counts once, however often its fight repeats it, since it is read only once.
    """
    distinct_lines = 0
    for fight in fights:
        people = _items(value_of(fight, "combatants"))
        steps = [step for who in people for step in _items(value_of(who, "plan"))]
        document.refuse_past(MAX_STEPS_IN_ALL, len(steps), "steps in one fight", fight, "combatants")
        events = _items(value_of(fight, "events"))
        document.refuse_past(MAX_EVENTS, len(events), "events", fight, "events")
        lines = set()
        for node in steps + events:
            with suppress(Mistake):  # reported when it is read
                lines.update(document.line(play_record.line_of(node)).split(";"))
        distinct_lines += len(lines)
    document.refuse_past(MAX_LINES, distinct_lines, "different steps and events", fights[0], "")


def _items(node: Node | None) -> list[Node]:
    """A list's items, for counting. Anything else has none, and is reported when it is read."""
    return node.value if isinstance(node, SequenceNode) else []


def _read_clock_name(text: str) -> ClockName:
    return fields.read_choice(text, {name: name for name in ClockName}, "clock")


def _read_now(text: str) -> Fraction:
    """How far play has got. In seconds it may be finer than any time that can be typed."""
    in_seconds = matching(rf"({quantities.NUMBER}) s", text)
    if in_seconds:
        played = abs(quantities.any_number(in_seconds[1]))
    else:
        played = quantities.duration(text)
    if played > MAX_SECONDS:
        raise past_the_hour()
    return played


def _settings(document: Document, top: dict[str, Node]) -> dict[str, Any]:
    """The title, the system and the other single values, as keywords for a Scenario."""
    given: dict[str, Any] = {}
    readers: dict[str, Callable[[str], Any]] = {"system": read_system, "clock": _read_clock_name, "now": _read_now}
    for key, read in readers.items():
        if key in top and not is_empty(top[key]):
            given[key] = document.scalar(top[key], key, read)
    readers = {"title": tidy, "notes": str}
    for key, read in readers.items():
        if key in top and not document.is_blank(top[key]):
            given[key] = document.text(top[key], key, read)
    return {key: value for key, value in given.items() if value is not None}


def _weapon_as_written(name: str) -> Weapon:
    """The table's figures for a weapon, if it has any, under the file's spelling of its name."""
    return replace(fields.weapon_named(name), name=name)


def _fight(document: Document, top: dict[str, Node], version: int) -> Scenario:
    """One fight from its entries: the scenario itself, a variant, or an earlier setup."""
    nodes = document.limited(top.get("combatants"), "combatants", MAX_COMBATANTS, "combatants")
    weapon_named = upgrading.weapon_named if version == 1 else _weapon_as_written
    people = []
    plans = []
    for index, node in enumerate(nodes):
        who, lines = read_combatant(document, node, index, weapon_named)
        people.append(who)
        plans.append(lines)
    event_nodes = document.limited(top.get("events"), "events", MAX_EVENTS, "events")
    events = document.lines_of(list(map(play_record.line_of, event_nodes)), "events", ("events",))
    scenario = Scenario(
        combatants=tuple(people),
        costs=read_costs(document, top.get("costs"), "costs"),
        pinned=read_costs(document, top.get("table"), "table"),
        conditions=_conditions(document, top.get("conditions")),
        enemies=_enemies(document, top.get("enemies")),
        **_settings(document, top),
    )
    if version < 3:
        scenario, plans, events = upgrading.upgraded(version, scenario, plans, events)
    words = Vocabulary.of(scenario)
    if version < 4:
        plans = [[format_3.reworded(line, words) for line in lines] for lines in plans]
        events = [format_3.reworded(line, words) for line in events]
    learn_marks(words, [*chain(*plans), *events])
    people = []
    for who, lines in zip(scenario.combatants, plans, strict=True):
        people.append(replace(who, plan=tuple(read_step(line, words) for line in lines)))
    results = _results(document, top.get("results"), words)
    dated = map(partial(play_record.dated, document), event_nodes, read_events(events, words))
    scenario = pinned(replace(scenario, combatants=tuple(people), events=tuple(dated), results=results))
    if scenario.changes:
        return reread(scenario)  # a step may name a gun or a side that only an event brings
    return scenario


def _one_or_more(document: Document, node: Node, place: str) -> list[Node]:
    """A list's items, where a single value will do for a list of one."""
    if isinstance(node, ScalarNode) and not is_empty(node):
        return [node]
    return document.sequence(node, place)


def _conditions(document: Document, node: Node | None) -> tuple[str, ...]:
    if node is None:
        return ()
    items = _one_or_more(document, node, "conditions")
    written = ",".join(document.scalar(item, "conditions", str) or "" for item in items)
    try:
        return fields.read_shared_conditions(written.split(","))
    except Mistake as mistake:
        document.report(node, "conditions", mistake)
        return ()


def _enemies(document: Document, node: Node | None) -> Enemies:
    enemies = []
    for side, value in document.mapping(node, "enemies").items():
        side = tidy(side)
        place = f"the enemies of {side}"
        field = ("enemies", side)
        document.locate(field, value)
        foes = (document.text(item, place, tidy, field) for item in _one_or_more(document, value, place))
        enemies.append((side, tuple(filter(None, foes))))
    return tuple(enemies)


def _results(document: Document, node: Node | None, words: Vocabulary) -> tuple[tuple[ShotName, Roll], ...]:
    results: dict[ShotName, Roll] = {}
    for name, value in document.mapping(node, "results").items():
        try:
            shot = read_shot_name(name, words)
            if shot in results:
                raise Mistake(f"{shot} has two results", "Keep one of them.")
        except Mistake as mistake:
            document.report(value, "results", mistake)
            continue
        roll = document.scalar(value, f"results, {shot}", read_roll)
        if roll:
            document.locate(("results", len(results)), value)
            results[shot] = roll
    return tuple(results.items())
