"""The games' tables, read once from data/ and constant thereafter."""

import csv
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ..paths import DATA
from .scenario import Weapon
from .steps import Cost, Price
from .words import act_key


class Condition(NamedTuple):
    name: str
    group: str
    figure: int
    default: bool = False


class Rule(NamedTuple):
    id: str
    system: str
    title: str
    text: str
    ruling: str


@cache
def rows(name: str, folder: str = "figures") -> tuple[dict[str, str], ...]:
    with (DATA / folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return tuple(csv.DictReader(file))


@cache
def rulebook() -> dict[str, Rule]:
    return {row["id"]: Rule(**row) for row in rows("rules", ".")}


@cache
def actions() -> dict[str, Cost]:
    return {
        act_key(row["action"]): Cost(
            row["action"], Price(Fraction(row["cost"]), "actions"), frozenset(row["uses"].split()), row["source"]
        )
        for row in rows("actions")
    }


@cache
def weapon_effects() -> dict[str, str]:
    """The acts that leave the weapon drawn ("draws") or put away ("stows")."""
    return {act_key(row["action"]): row["weapon"] for row in rows("actions") if row["weapon"]}


@cache
def hard_going() -> dict[str, Condition]:
    return {
        act_key(row["condition"]): Condition(row["condition"], row["group"], int(row["extra_per_6_ft"]))
        for row in rows("movement")
    }


@cache
def shot_conditions() -> dict[str, Condition]:
    return {
        act_key(row["condition"]): Condition(
            row["condition"], row["group"], int(row["modifier"]), row["default"] == "yes"
        )
        for row in rows("shot-modifiers")
    }


def aim_figures(text: str) -> tuple[tuple[int, int], ...]:
    """`1:-18 2:-11` as pairs."""
    pairs = (entry.split(":") for entry in text.split())
    return tuple(sorted((int(aim), int(modifier)) for aim, modifier in pairs))


@cache
def weapons() -> dict[str, Weapon]:
    return {
        act_key(row["name"]): Weapon(
            row["name"],
            capacity=int(row["capacity"]),
            feed=row["feed"],
            reload=int(row["reload_actions"]),
            aim=aim_figures(row["aim_modifiers"]),
        )
        for row in rows("weapons")
    }


@cache
def pairs(name: str) -> dict[int, int]:
    """A table of two columns."""
    return {int(key): int(value) for key, value in (row.values() for row in rows(name))}


@cache
def grid(name: str) -> dict[int, dict[Fraction, Fraction]]:
    """A table of rows by columns, without its empty cells."""
    table = {}
    for row in rows(name):
        (_, heading), *cells = row.items()
        table[int(heading)] = {Fraction(column): Fraction(cell) for column, cell in cells if cell}
    return table
