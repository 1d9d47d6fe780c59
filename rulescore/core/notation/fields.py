"""A combatant's fields as text, read alike from files, spreadsheets and widgets."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from rulescore.core.model import figures
from rulescore.core.model.combatant import Allocations, Feed, Weapon
from rulescore.core.model.problems import MAX_ACTIONS, Mistake
from rulescore.core.model.steps import Posture
from rulescore.core.model.words import act_key, exact, name_key, percent, suggest, tidy
from rulescore.core.notation import quantities
from rulescore.core.notation.punctuation import matching

T = TypeVar("T", bound=str)
MAX_NAME = 80
GUNS = ("weapon", "sidearm")
NO_FIGURE = "none"  # written for a figure that is to stay empty, though the table of weapons has one
KILOGRAMS_A_POUND = Fraction("0.45359237")
YES = {"true", "yes", "y", "on", "1", "x", "✓"}
NO = {"false", "no", "n", "off", "0"}
FEEDS = {feed.value: feed for feed in Feed} | {"power source": Feed.MAGAZINE, "loose": Feed.SINGLE}

POSTURES = {posture.value: posture for posture in Posture}
POSTURES |= {"stand": Posture.STANDING, "kneel": Posture.KNEELING, "lying": Posture.PRONE, "lying down": Posture.PRONE}


class FieldSpec(NamedTuple):
    """One field of a combatant or a weapon: what it is called, and how it is read and written."""

    label: str
    read: Callable[[str], Any]
    blank: Any = None  # its value when nothing is given
    write: Callable[[Any], str] | None = None  # where `as_text` would not do

    def text(self, value: Any) -> str:
        write = self.write or as_text
        return write(value)

    def value(self, text: str) -> Any:
        return self.read(text) if text.strip() else self.blank


def read_name(text: str) -> str:
    name = tidy(text)
    if not name:
        raise Mistake("the name is empty", "Give a name.")
    if len(name) > MAX_NAME:
        raise Mistake(f"the name is past the limit of {MAX_NAME} characters", "Shorten it.")
    return name


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """`Guard` if it is free, or else one past the highest Guard, so that no number is reused in between."""
    keys = {name_key(name) for name in taken}
    if name_key(wanted) not in keys:
        return wanted
    stem = re.sub(r" \d+$", "", wanted)[: MAX_NAME - 8]  # leaves room for the number
    numbered = (re.fullmatch(re.escape(name_key(stem)) + r"(\d{1,6})", key) for key in keys)
    highest = max((int(match[1]) for match in numbered if match), default=1)
    return f"{stem} {highest + 1}"


def read_flag(text: str) -> bool:
    if name_key(text) not in YES | NO:
        raise Mistake(f'"{text[:40]}" is neither yes nor no', "Write yes or no.")
    return name_key(text) in YES


def read_choice(text: str, choices: Mapping[str, T], what: str) -> T:
    """The meaning of the one of `choices` that the text spells. `what` they are goes into any complaint."""
    for spelling, meaning in choices.items():
        if act_key(spelling) == act_key(text):
            return meaning
    raise Mistake(f'no {what} called "{text[:40]}"', suggest(text, dict.fromkeys(choices.values())))


def _pounds(text: str) -> Fraction:
    """A load in pounds, from text in pounds or in kilograms."""
    kilograms = matching(r"(.+?) ?(?:kgs?\.?|kilos?|kilogram(?:me)?s?)", tidy(text))
    if kilograms:
        amount = quantities.number(kilograms[1])
    else:
        amount = quantities.number(re.sub(r"(?i) ?(lbs?\.?|pounds?)$", "", tidy(text)))
    if amount < 0:
        raise Mistake(f"a load cannot be {text.strip()}", "Give 0 lb or more.")
    if kilograms:
        return quantities.bounded(round(amount / KILOGRAMS_A_POUND, 1))
    return amount


def _falls(text: str) -> Fraction:
    """The chance that a hit puts someone down, from `60%`, `60` or `0.6`."""
    if not matching(quantities.NUMBER, text.strip()):
        return quantities.chance(text)
    # A spreadsheet holds 60% as 0.6.
    amount = quantities.number(text)
    if 1 < amount < 2:  # ambiguous: 1.5 could be 1.5% or a spreadsheet's 150%
        raise Mistake(f"a chance cannot be {text.strip()}", "Give 0% to 100%, with its % sign.")
    if 0 <= amount <= 1:
        return amount
    return quantities.chance(f"{text.strip()}%")


def read_conditions(items: Iterable[str], listed: dict[str, figures.Condition]) -> tuple[str, ...]:
    """The names of these conditions as they are `listed`. Two of one group are refused."""
    chosen: dict[str, str] = {}
    for item in items:
        condition = listed.get(act_key(item))
        if condition is None:
            names = [row.name for row in listed.values()]
            raise Mistake(f'no condition called "{item}"', suggest(item, names))
        first = chosen.setdefault(condition.group, condition.name)
        if first != condition.name:
            raise Mistake(f'"{first}" and "{condition.name}" are both {condition.group} conditions', "Keep one.")
    return tuple(chosen.values())


def read_shared_conditions(names: Iterable[str]) -> tuple[str, ...]:
    """A scenario's own conditions, which apply to every shot."""
    return read_conditions((tidy(name) for name in names if name.strip()), figures.shot_conditions())


def _aim(text: str) -> tuple[tuple[int, int], ...]:
    """A weapon's aim figures, from `1:-18 2:-11`: Actions of aim, and the modifier that they give."""
    if not all(re.fullmatch(r"\d{1,3}:[-+]?\d{1,3}", entry) for entry in text.split()):
        raise Mistake(f'"{text[:40]}" is not a list of aim figures', 'Write Actions:modifier, as "1:-18 2:-11".')
    return figures.aim_figures(text)


def _whole(label: str, least: int, most: int, blank: int | None = None) -> FieldSpec:
    """The spec of a field that holds a whole number from `least` to `most`."""
    return FieldSpec(label, lambda text: quantities.whole(text, least, most, label), blank)


# The attributes' ranges are those of the character tables.
COMBATANT = {
    "name": FieldSpec("Name", read_name),
    "side": FieldSpec("Side", tidy, ""),
    "actions": _whole("Combat Actions", 0, MAX_ACTIONS),
    "athletics": _whole("Athletics", 0, 1000),
    "running": _whole("Running", 0, 1000),
    "quickdraw": FieldSpec("Quickdraw", read_flag, False),
    "strength": _whole("Strength", 1, 21),
    "intelligence": _whole("Intelligence", 1, 100),
    "agility": _whole("Agility", 1, 21),
    "skill": _whole("Gun skill", 0, 20),
    "load": FieldSpec("Load (lb)", _pounds),
    "posture": FieldSpec("Posture", lambda text: read_choice(text, POSTURES, "posture"), Posture.STANDING),
    "cover": FieldSpec("Cover", read_flag, False),
    "position": FieldSpec("Position", quantities.position),
    "falls": FieldSpec("Falls when hit", _falls, Fraction(1), write=percent),
    "to_hit": FieldSpec("Modifier to hit", quantities.to_hit, 0),
    "hits": _whole("Hits taken", 0, 100_000, 0),
    "hidden": FieldSpec("Hidden", read_flag, False),
    "notes": FieldSpec("GM notes", str.strip, ""),
}
WEAPON = {
    "name": FieldSpec("Weapon", read_name),
    "capacity": _whole("Capacity", 1, 10_000),
    "loaded": _whole("Loaded", 0, 10_000),
    "rate": _whole("Rate", 1, 1000, 1),
    "feed": FieldSpec("Feed", lambda text: read_choice(text, FEEDS, "feed"), Feed.MAGAZINE),
    "reload": _whole("Reload cost", 1, 10_000),
    "drawn": FieldSpec("Drawn", read_flag),
    "aim": FieldSpec("Aim figures", _aim, ()),
    "burst": _whole("Burst", 1, 1000),
}


def read_phase(text: str, earlier: Container[int]) -> int:
    """The number of an allocated Phase, refused if it is one of the `earlier` ones."""
    turn = quantities.whole(name_key(text).removeprefix("phase"), 1, 10**9, "a Phase number")
    if turn in earlier:
        raise Mistake(f"Phase {turn} is allocated twice", "Keep one of them.")
    return turn


def read_allowance(text: str) -> int:
    """The Actions that an allocation gives to one step."""
    return quantities.whole(text, 0, MAX_ACTIONS, "an allocation")


def read_allocations(text: str) -> Allocations:
    """The allocations in a spreadsheet's cell: `Phase 2: 0, 1, 0`, one to a line or between semicolons."""
    rows: dict[int, tuple[int, ...]] = {}
    for line in filter(str.strip, re.split(r"[;\n]", text)):
        phase, colon, amounts = line.partition(":")
        if not colon:
            raise Mistake(f'"{line.strip()[:40]}" is not an allocation', 'Write, say, "Phase 2: 0, 1, 0".')
        # The amounts are separated by spaces or commas, and may be in square brackets.
        rows[read_phase(phase, rows)] = tuple(map(read_allowance, re.findall(r"[^\s,\[\]]+", amounts)))
    return tuple(sorted(rows.items()))


def write_allocations(allocations: Allocations) -> str:
    return "\n".join(f"Phase {turn}: {', '.join(map(str, row))}" for turn, row in allocations)


def listed_weapon(name: str) -> Weapon:
    """The table's weapon of that name. Any other is refused."""
    if weapon := figures.weapon_called(read_name(name)):
        return weapon
    known = suggest(name, figures.weapon_names())
    raise Mistake(f'no weapon called "{name}"', f"{known} Or define your own: {{name: {name}, capacity: 6}}.")


def weapon_named(name: str) -> Weapon:
    """The table's weapon, or else a new one with no figures."""
    return figures.weapon_called(read_name(name)) or Weapon(read_name(name))


def renamed(weapon: Weapon | None, name: str) -> Weapon:
    """The weapon under a new name. Naming another weapon of the table picks that one, with its figures."""
    named = weapon_named(name)
    if weapon is None:
        return named
    is_unlisted = named == Weapon(named.name)
    is_the_same_gun = named == replace(weapon_named(weapon.name), name=named.name)
    if is_unlisted or is_the_same_gun:
        return replace(weapon, name=named.name)
    return replace(named, drawn=weapon.drawn)


def with_figure(weapon: Weapon, key: str, text: str) -> Weapon:
    """The weapon with one figure changed. A figure left blank goes back to the table's."""
    if text.strip():
        value = WEAPON[key].read(text)
    else:
        value = getattr(weapon_named(weapon.name), key)
    return replace(weapon, **{key: value})


def as_text(value: object) -> str:
    """A field's value as a form or a spreadsheet shows it."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Fraction():
            return exact(value)
        case Weapon():
            return value.name
        case tuple():  # a weapon's aim figures
            return " ".join(f"{aim}:{modifier}" for aim, modifier in value)
    return str(value)


def as_data(value: object) -> object:
    """A field as YAML or JSON holds it."""
    if isinstance(value, Fraction) and value.denominator == 1:
        return int(value)
    # Use a float only if it is written with exactly the same digits, as 2.4 is and 1/3 is not.
    if isinstance(value, Fraction) and repr(float(value)) == exact(value):
        return float(value)
    if isinstance(value, int):
        return value
    return as_text(value)


# What each field is called on a form, or as the heading of a spreadsheet's column.
LABELS = (
    {key: spec.label for key, spec in COMBATANT.items()}
    | {"weapon": "Weapon"}
    | {f"weapon.{key}": spec.label for key, spec in WEAPON.items() if key != "name"}
    | {"sidearm": "Sidearm"}
    | {f"sidearm.{key}": f"Sidearm {spec.label.lower()}" for key, spec in WEAPON.items() if key != "name"}
    | {"plan": "Plan", "allocate": "Allocated Phases"}
)
