"""Scenario files, in."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode

from ..rules.check import check, too_many
from ..rules.problems import MAX_COMBATANTS, MAX_SECONDS, MAX_STEPS, Field, Mistake, ScenarioError, past_the_hour
from ..rules.scenario import Allocations, Combatant, Scenario, Weapon
from ..rules.steps import Cost
from ..rules.systems import SYSTEMS
from ..rules.words import act_key, name_key, tidy
from . import disk, fields, quantities
from .document import Document, is_blank, line_of_text
from .event_notation import read_event
from .notation import read_cost, read_step
from .pinning import pinned
from .vocabulary import Vocabulary

FORMAT = 1
MAX_MEGABYTES = 5
MAX_VARIANTS = 20
FIGHT_KEYS = ("title", "system", "clock", "notes", "combatants", "events", "costs", "table", "now")
COMBATANT_KEYS = (*fields.COMBATANT, "weapon", "extra", "plan", "allocate")
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")
CLOCKS = {"even": "even", "impulses": "impulses"}


def read_system(text: str) -> str:
    return fields.read_choice(text, {name: name for name in SYSTEMS}, "system")


def load(path: str | Path, system: str | None = None) -> Scenario:
    """Read a scenario file, optionally under the other system. Raises ScenarioError with every problem."""
    path = Path(path)
    if path.suffix.casefold() in SPREADSHEETS:
        fix = 'Import it on the Prep page, or print it with "rulescore roster".'
        raise Mistake("this is a spreadsheet, not a scenario", fix, place=path.name)
    return loads(disk.decode(disk.read(path, MAX_MEGABYTES, "a scenario"), path.name), path.name, system)


def loads(text: str, name: str = "scenario", system: str | None = None) -> Scenario:
    """As `load`, from text."""
    return _read(text, name, system and read_system(system), draft=False)


def read_draft(data: bytes, name: str) -> Scenario:
    """A scenario that may still have mistakes of the kind that the workbench shows beside a field."""
    disk.within(len(data), MAX_MEGABYTES, "a scenario", name)
    return _read(disk.decode(data, name), name, None, draft=True)


def open_draft(path: Path) -> Scenario:
    return read_draft(disk.read(path, MAX_MEGABYTES, "a scenario"), path.name)


def _read(text: str, name: str, system: str | None, draft: bool) -> Scenario:
    disk.within(len(text), MAX_MEGABYTES, "a scenario", name)
    document = Document(text, name)
    if document.root is None or isinstance(document.root, ScalarNode):
        raise Mistake("there is no scenario in this file", 'Start it with "combatants:".', place=name)
    top = document.mapping(document.root, "", (*FIGHT_KEYS, "format", "variants"))
    _refuse_newer(document, top.get("format"))
    scenario = replace(_fight(document, top), variants=_variants(document, top.get("variants")))
    if "combatants" not in top and not document.problems:
        document.report(document.root, "", Mistake("there are no combatants", 'Add a "combatants:" list.'))
    scenario = replace(scenario, system=system or scenario.system)
    reported = {problem.field for _, problem in document.problems if problem.field}
    # A field that could not be read would also be reported as missing.
    unreadable = {field[:2] for field in reported if field[2:3] != ("allocate",)}
    problems = [
        problem
        for problem in check(scenario)
        if problem.field not in reported and not (problem.field[:2] in unreadable and problem.need)
    ]
    twins = any(problem.field[2:] == ("name",) for problem in problems)
    if document.problems or twins or (problems and not draft):
        for problem in problems:
            document.add(problem)
        raise ScenarioError(document.placed())
    return scenario


def _refuse_newer(document: Document, node: Node | None) -> None:
    version = node and document.scalar(node, "format", lambda text: quantities.whole(text, 1, 10**9, "format"))
    if node and version and version > FORMAT:
        why = f"this file has format {version}, which is newer than this Rulescore reads ({FORMAT})"
        place = f"{document.name} line {node.start_mark.line + 1}"
        raise Mistake(why, "Upgrade Rulescore. The file has not been changed.", place=place)


def _limited(document: Document, node: Node | None, place: str, limit: int, what: str) -> list[Node]:
    items = document.sequence(node, place)
    if node and len(items) > limit:
        document.report(node, place, too_many(len(items), limit, what))
        raise ScenarioError(document.placed())
    return items


def _now(text: str) -> Fraction:
    if (now := quantities.duration(text)) > MAX_SECONDS:
        raise past_the_hour()
    return now


def _fight(document: Document, top: dict[str, Node]) -> Scenario:
    readers: dict[str, Any] = {
        "title": tidy,
        "notes": str.strip,
        "system": read_system,
        "clock": lambda text: fields.read_choice(text, CLOCKS, "clock"),
        "now": _now,
    }
    given = {key: document.scalar(top[key], key, read) for key, read in readers.items() if _given(top, key)}
    nodes = _limited(document, top.get("combatants"), "combatants", MAX_COMBATANTS, "combatants")
    people = [_combatant(document, node, index) for index, node in enumerate(nodes)]
    costs, table = (read_costs(document, top.get(key), key) for key in ("costs", "table"))
    words = Vocabulary([who.name for who, _ in people], (*table, *costs))
    combatants = tuple(replace(who, plan=tuple(read_step(text, words) for text in plan)) for who, plan in people)
    lines = _lines(document, document.sequence(top.get("events"), "events"), "events", ("events",))
    events = tuple(read_event(line, words) for line in lines)
    settings = {key: value for key, value in given.items() if value is not None}
    return pinned(Scenario(combatants=combatants, events=events, costs=costs, table=table, **settings))


def _given(entries: dict[str, Node], key: str) -> bool:
    return key in entries and not is_blank(entries[key])


def _lines(document: Document, nodes: list[Node], place: str, field: Field) -> list[str]:
    lines: list[str] = []
    for node in nodes:
        where = (*field, len(lines))
        document.locate(where, node)
        if (line := line_of_text(node)) is None:
            document.report(node, place, Mistake("one line of text belongs here", "Check its indentation."), where)
        lines.append(line or "")
    return lines


def _combatant(document: Document, node: Node, index: int) -> tuple[Combatant, list[str]]:
    field: Field = ("combatants", index)
    document.locate(field, node)
    pairs = node.value if isinstance(node, MappingNode) else ()
    named = next((value for key, value in pairs if name_key(str(key.value)) == "name"), None)
    name = f"combatant {index + 1}"
    if named:
        name = document.scalar(named, name, fields.read_name, (*field, "name")) or name
    else:
        document.report(node, name, Mistake("it has no name", 'Start it with "- name: Crowe", say.'), field)
    entries = document.mapping(node, name, COMBATANT_KEYS) if pairs else {}
    values: dict[str, Any] = {}
    for key, value in entries.items():
        document.locate((*field, key), value)
        if key in fields.COMBATANT and key != "name" and not is_blank(value):
            values[key] = document.scalar(value, f"{name}, {key}", fields.COMBATANT[key].value, (*field, key))
    if _given(entries, "weapon"):
        values["weapon"] = _weapon(document, entries["weapon"], f"{name}, weapon", (*field, "weapon"))
    extra = document.mapping(entries.get("extra"), f"{name}, extra")
    values["extra"] = tuple((key, document.scalar(value, name, str) or "") for key, value in extra.items())
    values["allocate"] = _allocations(document, entries.get("allocate"), name, (*field, "allocate"))
    steps = _limited(document, entries.get("plan"), f"{name}, plan", MAX_STEPS, "steps in a plan")
    who = Combatant(name, **{key: value for key, value in values.items() if value is not None})
    return who, _lines(document, steps, f"{name}, plan", (*field, "plan"))


def _weapon(document: Document, node: Node, place: str, field: Field) -> Weapon | None:
    if isinstance(node, ScalarNode):
        return document.scalar(node, place, fields.listed_weapon, field)
    entries = document.mapping(node, place, fields.WEAPON)
    named = entries.pop("name", None)
    weapon = (named and document.scalar(named, place, fields.weapon_named, field)) or Weapon("weapon")
    for key, value in entries.items():
        document.locate((*field, key), value)
        if not is_blank(value):
            figure = document.scalar(value, f"{place} {key}", fields.WEAPON[key].value, (*field, key))
            weapon = weapon if figure is None else replace(weapon, **{key: figure})
    return weapon


def _allocations(document: Document, node: Node | None, name: str, field: Field) -> Allocations:
    allocations: dict[int, tuple[int, ...]] = {}
    for key, value in document.mapping(node, f"{name}, allocate").items():
        try:
            turn = fields.read_phase(key, allocations)
        except Mistake as mistake:
            document.report(value, f"{name}, allocate", mistake)
            continue
        place = f"{name}, Phase {turn}"
        document.locate((*field, turn), value)
        allocations[turn] = tuple(
            document.scalar(item, place, fields.read_allowance) or 0
            for item in _limited(document, value, place, MAX_STEPS, "steps in a plan")
        )
    return tuple(sorted(allocations.items()))


def read_costs(document: Document, node: Node | None, place: str) -> tuple[Cost, ...]:
    costs: dict[str, Cost] = {}
    for name, value in document.mapping(node, place).items():
        if act_key(name) in costs:
            document.report(value, place, Mistake(f'"{name}" is given twice', "Keep one of them."))
        elif cost := document.scalar(value, f"{place}, {name}", partial(read_cost, name)):
            costs[act_key(name)] = cost
    return tuple(costs.values())


def _variants(document: Document, node: Node | None) -> tuple[tuple[str, Scenario], ...]:
    entries = document.mapping(node, "variants")
    if node and len(entries) > MAX_VARIANTS:
        document.report(node, "variants", too_many(len(entries), MAX_VARIANTS, "variants"))
        return ()
    lines, document.lines = document.lines, {}
    variants = tuple(
        (tidy(name), _fight(document, document.mapping(value, f"variant {name}", FIGHT_KEYS)))
        for name, value in entries.items()
    )
    document.lines = lines
    return variants
