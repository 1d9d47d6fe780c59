"""One combatant of a scenario file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from yaml import MappingNode, Node, ScalarNode

from rulescore.core.files.document import Document, is_empty, value_of
from rulescore.core.model.combatant import Allocations, Combatant, Weapon
from rulescore.core.model.problems import MAX_STEPS, Field, Mistake
from rulescore.core.notation import fields

KEYS = (*fields.COMBATANT, *fields.GUNS, "extra", "plan", "allocate")
FREE_TEXT = ("side", "notes")  # in these, a # need not start a YAML comment


def read_combatant(
    document: Document, node: Node, index: int, weapon_named: Callable[[str], Weapon]
) -> tuple[Combatant, list[str]]:
    """A combatant, and the lines of their plan, which cannot be read until everyone's name is known."""
    field: Field = ("combatants", index)
    document.locate(field, node)
    name = _name(document, node, f"combatant {index + 1}", field)
    if not isinstance(node, MappingNode):
        return Combatant(name), []
    entries = document.mapping(node, name, KEYS)
    values: dict[str, Any] = {}
    for key, value in entries.items():
        place = f"{name}, {key}"
        subfield = (*field, key)
        document.locate(subfield, value)
        if key in FREE_TEXT and not document.is_blank(value):
            values[key] = document.text(value, place, fields.COMBATANT[key].value, subfield)
        elif key == "name" or is_empty(value):
            continue
        elif key in fields.COMBATANT:
            values[key] = document.scalar(value, place, fields.COMBATANT[key].value, subfield)
        elif key in fields.GUNS:
            values[key] = _weapon(document, value, place, subfield, weapon_named)
        elif key == "allocate":
            values[key] = _allocations(document, value, name, subfield)
        elif key == "extra":
            columns = document.mapping(value, place).items()
            values[key] = tuple((column, document.text(cell, place, str) or "") for column, cell in columns)
    who = Combatant(name, **{key: value for key, value in values.items() if value is not None})
    steps = document.limited(entries.get("plan"), f"{name}, plan", MAX_STEPS, "steps in a plan")
    return who, document.lines_of(steps, f"{name}, plan", (*field, "plan"))


def _name(document: Document, node: Node, unnamed: str, field: Field) -> str:
    """A combatant's name or, where that cannot be read, `unnamed`."""
    named = value_of(node, "name")
    if named is None:
        document.report(node, unnamed, Mistake("it has no name", 'Start it with "- name: Crowe", say.'), field)
        return unnamed
    unquoted = isinstance(named, ScalarNode) and not named.style
    if unquoted and named.end_mark.line > named.start_mark.line:
        runs_on = Mistake("the name runs on to the next line", 'Line that line up under "name", and give it a colon.')
        document.report(named, unnamed, runs_on, (*field, "name"))
    return document.text(named, unnamed, fields.read_name, (*field, "name")) or unnamed


def _weapon(
    document: Document, node: Node, place: str, field: Field, weapon_named: Callable[[str], Weapon]
) -> Weapon | None:
    """A listed weapon by its name alone, or any weapon with figures that overrule the list's."""
    if isinstance(node, ScalarNode):
        return document.text(node, place, fields.listed_weapon, field)
    entries = document.mapping(node, place, fields.WEAPON)
    name = None
    if "name" in entries:
        name = document.text(entries.pop("name"), place, fields.read_name, field)
    weapon = weapon_named(name or "weapon")
    for key, value in entries.items():
        document.locate((*field, key), value)
        if value.value == fields.NO_FIGURE:
            weapon = replace(weapon, **{key: fields.WEAPON[key].blank})
        elif not is_empty(value):
            figure = document.scalar(value, f"{place} {key}", fields.WEAPON[key].value, (*field, key))
            if figure is not None:
                weapon = replace(weapon, **{key: figure})
    return weapon


def _allocations(document: Document, node: Node, name: str, field: Field) -> Allocations:
    allocations: dict[int, tuple[int, ...]] = {}
    for key, value in document.mapping(node, f"{name}, allocate").items():
        try:
            turn = fields.read_phase(key, allocations)
        except Mistake as mistake:
            document.report(value, f"{name}, allocate", mistake)
            continue
        place = f"{name}, Phase {turn}"
        document.locate((*field, turn), value)
        allowances = document.limited(value, place, MAX_STEPS, "steps in a plan")
        allocations[turn] = tuple(document.scalar(item, place, fields.read_allowance) or 0 for item in allowances)
    return tuple(sorted(allocations.items()))
