"""Writing scenario files."""

from pathlib import Path
from typing import Any

from rulescore.core.files import disk
from rulescore.core.files.costs_file import costs_data
from rulescore.core.files.dumping import to_yaml
from rulescore.core.files.play_record import event_data, play_data
from rulescore.core.files.scenario_reader import FORMAT
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import exact
from rulescore.core.notation import fields


def _filled_fields(value: Combatant | Weapon, specs: dict[str, fields.FieldSpec]) -> dict[str, Any]:
    """The fields that are not blank, as a file holds them."""
    data = {}
    for key, spec in specs.items():
        field_value = getattr(value, key)
        if field_value != spec.blank:
            write = spec.write or fields.as_data
            data[key] = write(field_value)
    return data


def _weapon(weapon: Weapon) -> object:
    """A weapon as a file holds it: only its name, if it is just as the table of weapons lists it."""
    listed = fields.weapon_named(weapon.name)
    if weapon == listed and listed != Weapon(weapon.name):
        return weapon.name
    data = _filled_fields(weapon, fields.WEAPON)
    # The table would otherwise supply a figure that this weapon lacks, or has at its default.
    for key in fields.WEAPON:
        if getattr(weapon, key) != getattr(listed, key):
            figure = fields.as_data(getattr(weapon, key))
            data[key] = fields.NO_FIGURE if figure == "" else figure
    return data


def _without_blanks(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}


def combatant_data(who: Combatant) -> dict[str, Any]:
    """A combatant as a file holds them."""
    return _filled_fields(who, fields.COMBATANT) | _without_blanks(
        {
            "weapon": who.weapon and _weapon(who.weapon),
            "sidearm": who.sidearm and _weapon(who.sidearm),
            "extra": dict(who.extra),
            "plan": [step.text for step in who.plan],
            "allocate": dict(who.allocate),
        }
    )


def _fight(scenario: Scenario) -> dict[str, Any]:
    """A fight as a file holds it."""
    head = {
        "title": scenario.title,
        "system": str(scenario.system),
        "clock": str(scenario.clock),
        "notes": scenario.notes,
        "conditions": scenario.conditions,
        "enemies": dict(scenario.enemies),
    }
    tail = {
        "events": [event_data(event) for event in scenario.events],
        "results": {str(shot): roll for shot, roll in scenario.results},
        "costs": costs_data(scenario.costs),
        "table": costs_data(scenario.pinned),
        "now": f"{exact(scenario.now)} s" if scenario.now else None,
        "play": _without_blanks(play_data(scenario.play)),
        "variants": {name: _fight(variant) for name, variant in scenario.variants},
    }
    combatants = [combatant_data(who) for who in scenario.combatants]
    return _without_blanks(head) | {"combatants": combatants} | _without_blanks(tail)


def dumps(scenario: Scenario) -> str:
    """The text of a scenario file."""
    return to_yaml({"format": FORMAT} | _fight(scenario))


def save(scenario: Scenario, path: str | Path) -> None:
    """Write a scenario file, atomically."""
    disk.write(Path(path), dumps(scenario).encode())
