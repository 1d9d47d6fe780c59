"""Scenario files, out."""

from pathlib import Path
from typing import Any

from rulescore.core.files import disk
from rulescore.core.files.costs_file import costs_data
from rulescore.core.files.dumping import to_yaml
from rulescore.core.files.play_record import play_data
from rulescore.core.files.scenario_reader import FORMAT
from rulescore.core.model.scenario import Combatant, Scenario, Weapon
from rulescore.core.model.words import exact
from rulescore.core.notation import fields


def _set_fields(value: Combatant | Weapon, specs: dict[str, fields.FieldSpec]) -> dict[str, Any]:
    data = {}
    for key, spec in specs.items():
        if (held := getattr(value, key)) != spec.blank:
            data[key] = spec.write(held) if spec.write else fields.as_data(held)
    return data


def _weapon(weapon: Weapon) -> object:
    listed = fields.weapon_named(weapon.name)
    if weapon == listed and listed != Weapon(weapon.name):
        return weapon.name
    # The table would otherwise supply a figure that this weapon lacks, or has at its default.
    differing = (key for key in fields.WEAPON if getattr(weapon, key) != getattr(listed, key))
    overruled = {key: fields.as_data(getattr(weapon, key)) for key in differing}
    written = _set_fields(weapon, fields.WEAPON) | overruled
    return {key: fields.NO_FIGURE if value == "" else value for key, value in written.items()}


def _without_blanks(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}


def combatant_data(who: Combatant) -> dict[str, Any]:
    return _set_fields(who, fields.COMBATANT) | _without_blanks(
        {
            "weapon": who.weapon and _weapon(who.weapon),
            "sidearm": who.sidearm and _weapon(who.sidearm),
            "extra": dict(who.extra),
            "plan": [step.text for step in who.plan],
            "allocate": dict(who.allocate),
        }
    )


def _fight(scenario: Scenario, later: Scenario | None = None) -> dict[str, Any]:
    """Those who are the same in a `later` setup are only named."""
    unchanged = later.combatants if later else ()
    head = {
        "title": scenario.title,
        "system": str(scenario.system),
        "clock": str(scenario.clock),
        "notes": scenario.notes,
        "conditions": scenario.conditions,
        "enemies": dict(scenario.enemies),
    }
    tail = {
        "events": [event.text for event in scenario.events],
        "results": {str(shot): roll for shot, roll in scenario.results},
        "costs": costs_data(scenario.costs),
        "table": costs_data(scenario.pinned),
        "now": f"{exact(scenario.now)} s" if scenario.now else None,
        "play": _without_blanks(play_data(scenario, _fight)),
        "variants": {name: _fight(variant) for name, variant in scenario.variants},
    }
    combatants = [who.name if who in unchanged else combatant_data(who) for who in scenario.combatants]
    return _without_blanks(head) | {"combatants": combatants} | _without_blanks(tail)


def dumps(scenario: Scenario) -> str:
    """The text of a scenario file."""
    return to_yaml({"format": FORMAT} | _fight(scenario))


def save(scenario: Scenario, path: str | Path) -> None:
    """Write a scenario file, atomically."""
    disk.write(Path(path), dumps(scenario).encode())
