"""A combatant's fields as text, read alike from files, spreadsheets and widgets."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ..rules import figures
from ..rules.problems import MAX_ACTIONS, Mistake
from ..rules.scenario import Allocations, Weapon
from ..rules.words import act_key, exact, name_key, suggest, tidy
from . import quantities

MAX_NAME = 80
YES = {"true", "yes", "y", "on", "1", "x", "✓"}
NO = {"false", "no", "n", "off", "0"}
FEEDS = {"magazine": "magazine", "single": "single", "speed-loader": "speed-loader"}
FEEDS |= {"power source": "magazine", "loose": "single"}


class Spec(NamedTuple):
    label: str
    read: Callable[[str], Any]
    blank: Any = None

    def value(self, text: str) -> Any:
        return self.read(text) if text.strip() else self.blank


def read_name(text: str) -> str:
    name = tidy(text)
    if not name:
        raise Mistake("the name is empty", "Give a name.")
    if len(name) > MAX_NAME:
        raise Mistake(f"the name is past the limit of {MAX_NAME} characters", "Shorten it.")
    return name


def read_flag(text: str) -> bool:
    if name_key(text) not in YES | NO:
        raise Mistake(f'"{text[:40]}" is neither yes nor no', "Write yes or no.")
    return name_key(text) in YES


def read_choice(text: str, choices: Mapping[str, str], what: str) -> str:
    for spelling, meaning in choices.items():
        if act_key(spelling) == act_key(text):
            return meaning
    raise Mistake(f'no {what} called "{text[:40]}"', suggest(text, dict.fromkeys(choices.values())))


def _pounds(text: str) -> Fraction:
    if re.search(r"(?i)kg|kilo", text):
        raise Mistake(f'the load "{text}" is not in pounds', "Give it in pounds: 1 kg is 2.2 lb.")
    pounds = quantities.number(re.sub(r"(?i)\s*(lbs?\.?|pounds?)\s*$", "", text))
    if pounds < 0:
        raise Mistake(f"a load cannot be {text.strip()}", "Give 0 lb or more.")
    return pounds


def _aim(text: str) -> tuple[tuple[int, int], ...]:
    if not re.fullmatch(r"(\d{1,3}:[-+]?\d{1,3} ?)+", tidy(text)):
        raise Mistake(f'"{text[:40]}" is not a list of aim figures', 'Write Actions:modifier, as "1:-18 2:-11".')
    return figures.aim_figures(text)


def _whole(label: str, least: int, most: int, blank: int | None = None) -> Spec:
    return Spec(label, lambda text: quantities.whole(text, least, most, label), blank)


# The attributes' ranges are those of the character tables.
COMBATANT = {
    "name": Spec("Name", read_name),
    "side": Spec("Side", tidy, ""),
    "actions": _whole("Combat Actions", 0, MAX_ACTIONS),
    "athletics": _whole("Athletics", 0, 1000),
    "running": _whole("Running", 0, 1000),
    "quickdraw": Spec("Quickdraw", read_flag, False),
    "strength": _whole("Strength", 1, 21),
    "intelligence": _whole("Intelligence", 1, 100),
    "agility": _whole("Agility", 1, 21),
    "skill": _whole("Gun skill", 0, 20),
    "load": Spec("Load (lb)", _pounds),
    "hidden": Spec("Hidden", read_flag, False),
    "notes": Spec("GM notes", str.strip, ""),
}
WEAPON = {
    "name": Spec("Weapon", read_name),
    "capacity": _whole("Capacity", 1, 10_000),
    "loaded": _whole("Loaded", 0, 10_000),
    "rate": _whole("Rate", 1, 1000, 1),
    "feed": Spec("Feed", lambda text: read_choice(text, FEEDS, "feed"), "magazine"),
    "reload": _whole("Reload cost", 1, 10_000),
    "drawn": Spec("Drawn", read_flag),
    "aim": Spec("Aim figures", _aim, ()),
}


def read_phase(text: str, earlier: Container[int]) -> int:
    turn = quantities.whole(name_key(text).removeprefix("phase"), 1, 10**9, "a Phase number")
    if turn in earlier:
        raise Mistake(f"Phase {turn} is allocated twice", "Keep one of them.")
    return turn


def read_allowance(text: str) -> int:
    return quantities.whole(text, 0, MAX_ACTIONS, "an allocation")


def read_allocations(text: str) -> Allocations:
    """A spreadsheet's cell: `Phase 2: 0, 1, 0`, one Phase to a line or between semicolons."""
    rows: dict[int, tuple[int, ...]] = {}
    for line in filter(str.strip, re.split(r"[;\n]", text)):
        phase, colon, amounts = line.partition(":")
        if not colon:
            raise Mistake(f'"{line.strip()[:40]}" is not an allocation', 'Write, say, "Phase 2: 0, 1, 0".')
        rows[read_phase(phase, rows)] = tuple(map(read_allowance, re.findall(r"[^\s,\[\]]+", amounts)))
    return tuple(sorted(rows.items()))


def write_allocations(allocations: Allocations) -> str:
    return "\n".join(f"Phase {turn}: {', '.join(map(str, row))}" for turn, row in allocations)


def listed_weapon(name: str) -> Weapon:
    if weapon := figures.weapons().get(act_key(name)):
        return weapon
    known = suggest(name, [weapon.name for weapon in figures.weapons().values()])
    raise Mistake(f'no weapon called "{name}"', f"{known} Or define your own: {{name: {name}, capacity: 6}}.")


def weapon_named(name: str) -> Weapon:
    """The table's weapon, or else a new one with no figures."""
    return figures.weapons().get(act_key(name)) or Weapon(read_name(name))


def with_figure(weapon: Weapon, key: str, text: str) -> Weapon:
    """A figure left blank goes back to the table's."""
    value = WEAPON[key].read(text) if text.strip() else getattr(weapon_named(weapon.name), key)
    return replace(weapon, **{key: value})


def as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Fraction():
            return exact(value)
        case Weapon():
            return value.name
        case tuple():
            return " ".join(f"{aim}:{modifier}" for aim, modifier in value)
    return str(value)


def as_data(value: object) -> object:
    """A field as YAML or JSON holds it."""
    if isinstance(value, Fraction) and "/" not in exact(value):
        return int(value) if value.denominator == 1 else float(value)
    return value if isinstance(value, int) else as_text(value)
