"""One combatant of a scenario file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from yaml import MappingNode

from rulescore.core.files.document import BLANK, Entry, line_or_nothing
from rulescore.core.model.combatant import Allocations, Combatant, Weapon
from rulescore.core.model.problems import MAX_STEPS, Mistake
from rulescore.core.model.words import tidy
from rulescore.core.notation import fields

KEYS = (*fields.COMBATANT, *fields.GUNS, "extra", "plan", "allocate")


def read_combatant(entry: Entry, weapon_named: Callable[[str], Weapon]) -> tuple[Combatant, list[str]]:
    """A combatant, and the lines of their plan, which cannot be read until everyone's name is known."""
    name = _name(entry)
    if not isinstance(entry.node, MappingNode):
        return Combatant(name), []
    entry = replace(entry, place=name)
    values: dict[str, Any] = {}
    for key, part in entry.mapping(KEYS).items():
        if key in ("name", "plan") or part.is_blank:
            continue
        if key == "side":
            values[key] = part.name(tidy)
        elif key == "notes":
            values[key] = part.prose().strip()
        elif key == "allocate":
            values[key] = _allocations(part)
        elif key == "extra":
            values[key] = tuple((column, cell.prose()) for column, cell in part.mapping().items())
        elif key in fields.GUNS:
            values[key] = _weapon(part, weapon_named)
        else:
            values[key] = part.optional(fields.COMBATANT[key].value)
    who = Combatant(name, **{key: value for key, value in values.items() if value is not None})
    return who, list(map(line_or_nothing, entry["plan"].sequence(MAX_STEPS, "steps in a plan")))


def _name(entry: Entry) -> str:
    """A combatant's name or, where that cannot be read, the entry's place."""
    name = replace(entry["name"], place=entry.place)
    if name.node is BLANK:
        entry.report(Mistake("it has no name", 'Start it with "- name: Crowe", say.'))
        return entry.place
    if name.is_unquoted and name.node.end_mark.line > name.node.start_mark.line:
        fix = 'Line that line up under "name", and give it a colon.'
        name.report(Mistake("the name runs on to the next line", fix))
    return name.name(fields.read_name) or entry.place


def _weapon(entry: Entry, weapon_named: Callable[[str], Weapon]) -> Weapon | None:
    """A listed weapon by its name alone, or any weapon with figures that overrule the list's."""
    if not entry:
        return None
    if entry.is_single:
        return entry.name(fields.listed_weapon)
    parts = entry.mapping(fields.WEAPON)
    name = None
    if "name" in parts:
        name = parts.pop("name").name(fields.read_name)
    figures = {}
    for key, part in parts.items():
        spec = fields.WEAPON[key]
        if part.node.value == fields.NO_FIGURE:
            figures[key] = spec.blank
        elif (figure := part.optional(spec.value)) is not None:
            figures[key] = figure
    return replace(weapon_named(name or "weapon"), **figures)


def _allocations(entry: Entry) -> Allocations:
    allocations: dict[int, tuple[int, ...]] = {}
    for key, row in entry.mapping().items():
        with row.reporting():
            turn = fields.read_phase(key, allocations)
            row.locate((*entry.field, turn))
            allowances = row.sequence(MAX_STEPS, "steps in a plan")
            allocations[turn] = tuple(each.value(fields.read_allowance) or 0 for each in allowances)
    return tuple(sorted(allocations.items()))
