"""The games' tables, read once from data/ and constant thereafter."""

import csv
import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rulescore.core.model.combatant import Feed, Weapon
from rulescore.core.model.steps import Effect, ListedAct, Price
from rulescore.core.model.words import act_key
from rulescore.paths import DATA


class Condition(NamedTuple):
    """A row of a table of modifiers: hard going for a move, or a circumstance of a shot."""

    name: str
    group: str  # only one condition of a group can apply at a time
    figure: int  # extra Actions per 6 ft for a move, or the modifier for a shot
    default: bool = False  # whether it applies when no other of its group is given


class Rule(NamedTuple):
    """One entry of the rulebook: what the game's text says, and what we rule where it is silent."""

    id: str
    system: str
    title: str
    text: str
    ruling: str


@cache
def rows(name: str, folder: str = "figures") -> tuple[dict[str, str], ...]:
    """The rows of a CSV file in data/, each by its column headings."""
    with (DATA / folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return tuple(csv.DictReader(file))


@cache
def rulebook() -> dict[str, Rule]:
    return {row["id"]: Rule(**row) for row in rows("rules", ".")}


@cache
def actions() -> dict[str, ListedAct]:
    """The game's action table, by the `act_key` of each act."""
    return {
        act_key(row["action"]): ListedAct(
            name=row["action"],
            price=Price(Fraction(row["cost"]), "actions"),
            uses=frozenset(row["uses"].split()),
            source=row["source"],
            effect=Effect(row["effect"]) if row["effect"] else None,
        )
        for row in rows("actions")
    }


@cache
def act_groups() -> dict[str, str]:
    """The heading that each act of the action table is listed under."""
    return {act_key(row["action"]): row["group"] for row in rows("actions")}


@cache
def hard_going() -> dict[str, Condition]:
    """What can slow a move, with the extra Actions that each costs for 6 ft."""
    return {
        act_key(row["condition"]): Condition(row["condition"], row["group"], int(row["extra_per_6_ft"]))
        for row in rows("movement")
    }


@cache
def shot_conditions() -> dict[str, Condition]:
    """What can make a shot easier or harder, with the modifier of each."""
    return {
        act_key(row["condition"]): Condition(
            row["condition"], row["group"], int(row["modifier"]), row["default"] == "yes"
        )
        for row in rows("shot-modifiers")
    }


def aim_figures(text: str) -> tuple[tuple[int, int], ...]:
    """Read `1:-18 2:-11` as pairs: Actions of aim, and the modifier that they give."""
    pairs = (entry.split(":") for entry in text.split())
    return tuple(sorted((int(aim), int(modifier)) for aim, modifier in pairs))


def weapon_key(name: str) -> str:
    """What two names of one weapon share: `AK-47 rifle` and `ak47` both give `ak47`."""
    # A last word that only says what kind of gun it is. It is dropped, and so is all punctuation.
    kinds = r" (?:(?:assault |sniper )?rifle|pistol|smg|(?:sub-?)?machine ?gun)$"
    return re.sub(r"[\W_]", "", act_key(re.sub(kinds, "", name.casefold())))


@cache
def _weapon_rows() -> dict[str, dict[str, str]]:
    """The rows of the weapon table, by `weapon_key`. A weapon with two names has a row under each."""
    listed = {}
    for row in rows("weapons"):
        for name in filter(None, (row["name"], row["also"])):
            listed[weapon_key(name)] = row | {"name": name}
    return listed


def weapon_called(name: str) -> Weapon | None:
    """The listed weapon of that name, however it is spelled: `AK47`, `m-16a1`.

    It takes the table's spelling where only case, spaces or hyphens differ. Otherwise it keeps the name given.
    """
    row = _weapon_rows().get(weapon_key(name))
    if row is None:
        return None
    if act_key(name) == act_key(row["name"]):
        name = row["name"]
    return Weapon(
        name,
        capacity=int(row["capacity"]),
        feed=Feed(row["feed"]),
        reload=int(row["reload_actions"]),
        aim=aim_figures(row["aim_modifiers"]),
        burst=int(row["burst"]) if row["burst"] else None,
    )


def may_be_a_pistol(weapon: Weapon) -> bool:
    """Whether a weapon could be a pistol: any could, unless the table lists it as something else."""
    row = _weapon_rows().get(weapon_key(weapon.name))
    return row is None or row["kind"] == "pistol"


def weapon_names() -> list[str]:
    return [row["name"] for row in _weapon_rows().values()]


@cache
def pairs(name: str) -> dict[int, int]:
    """A table of two columns of whole numbers: the second, by the first."""
    table = {}
    for row in rows(name):
        key, value = row.values()
        table[int(key)] = int(value)
    return table


@cache
def grid(name: str) -> dict[int, dict[Fraction, Fraction]]:
    """A two-way table as `table[row heading][column heading]`, without its empty cells."""
    table = {}
    for row in rows(name):
        # The first cell is the row's heading.
        (_, heading), *cells = row.items()
        table[int(heading)] = {Fraction(column): Fraction(cell) for column, cell in cells if cell}
    return table
