"""Scenario files, out."""

from pathlib import Path
from typing import Any

import yaml

from ..rules import figures
from ..rules.scenario import Combatant, Scenario, Weapon
from ..rules.steps import Cost
from ..rules.words import act_key, exact
from . import disk, fields
from .scenario_reader import FORMAT
from .spelling import write_cost

NO_WRAPPING = 10**6


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


# Allocations are the only tuples, and read best on one line.
_Dumper.add_representer(
    tuple, lambda dumper, row: dumper.represent_sequence("tag:yaml.org,2002:seq", row, flow_style=True)
)


def _set_fields(value: Combatant | Weapon, specs: dict[str, fields.Spec]) -> dict[str, Any]:
    held = ((key, getattr(value, key)) for key in specs)
    return {key: fields.as_data(each) for key, each in held if each != specs[key].blank}


def _weapon(weapon: Weapon) -> object:
    listed = figures.weapons().get(act_key(weapon.name))
    return weapon.name if weapon == listed else _set_fields(weapon, fields.WEAPON)


def _without_blanks(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}


def combatant_data(who: Combatant) -> dict[str, Any]:
    return _set_fields(who, fields.COMBATANT) | _without_blanks(
        {
            "weapon": who.weapon and _weapon(who.weapon),
            "extra": dict(who.extra),
            "plan": [step.text for step in who.plan],
            "allocate": dict(who.allocate),
        }
    )


def costs_data(costs: tuple[Cost, ...]) -> dict[str, object]:
    written = {cost.name: write_cost(cost) for cost in costs}
    return {name: int(text) if text.isdecimal() else text for name, text in written.items()}


def _fight(scenario: Scenario) -> dict[str, Any]:
    head = {"title": scenario.title, "system": scenario.system, "clock": scenario.clock, "notes": scenario.notes}
    tail = {
        "events": [event.text for event in scenario.events],
        "costs": costs_data(scenario.costs),
        "table": costs_data(scenario.table),
        "now": scenario.now and f"{exact(scenario.now)} s",
        "variants": {name: _fight(variant) for name, variant in scenario.variants},
    }
    combatants = [combatant_data(who) for who in scenario.combatants]
    return _without_blanks(head) | {"combatants": combatants} | _without_blanks(tail)


def to_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=NO_WRAPPING)


def dumps(scenario: Scenario) -> str:
    """The text of a scenario file."""
    return to_yaml({"format": FORMAT} | _fight(scenario))


def save(scenario: Scenario, path: str | Path) -> None:
    """Write a scenario file, atomically."""
    disk.write(Path(path), dumps(scenario).encode())
