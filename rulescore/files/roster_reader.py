"""From a workbook's characters to combatants, with every bad cell named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from ..rules import figures
from ..rules.check import too_many
from ..rules.problems import MAX_COMBATANTS, Mistake, Problem
from ..rules.scenario import Combatant
from ..rules.words import act_key, listing, name_key, nearest
from . import fields, headings
from .roster_shapes import Found, Record, find_characters
from .sheets import Sheet, readable

KEEP = "extra"
NOTHING = frozenset({"-", "–", "—", "n/a", "none"})
TEXT_FIELDS = ("name", "side", "notes")


class Entry(NamedTuple):
    place: str
    who: Combatant  # with no plan
    given: frozenset[str]  # the fields that the sheet has columns for
    plan: str


@dataclass
class Roster:
    columns: dict[str, str] = field(default_factory=dict)  # each heading, and the field it was read as
    samples: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def find_roster(sheets: Sequence[Sheet], name: str) -> Found:
    whole = Found([], [])
    for sheet in sheets:
        if found := find_characters(sheet):
            whole.records.extend(found.records)
            whole.remarks.extend(found.remarks)
        elif sheet.rows:
            whole.remarks.append(f"{sheet.place} has no roster and is left out.")
    if not whole.records:
        sought = (
            "Sought: Name (or Character), with Combat Actions (or CA, AC) or attributes (STR, INT, AGI, Skill Level, "
            "Athletics, Running). Give the columns those headings, with a character under them."
        )
        raise Mistake("no roster was found", sought, place=name)
    if len(whole.records) > 2 * MAX_COMBATANTS:
        raise _crowded(len(whole.records), name)
    return whole


def _crowded(size: int, name: str) -> Mistake:
    mistake = too_many(size, MAX_COMBATANTS, "combatants")
    return Mistake(mistake.why, mistake.fix, place=name)


def _columns(record: Record, corrections: Mapping[str, str], roster: Roster) -> dict[str, str]:
    ranks = {h: (corrections[h], -1) if h in corrections else headings.ranked(h) for h in record.headings}
    columns = {}
    for heading, (key, rank) in ranks.items():
        rivals = [other for other, (same, its) in ranks.items() if same == key and its <= rank and other != heading]
        columns[heading] = key or KEEP
        if rivals and key not in ("", KEEP):
            label = headings.LABELS[key]
            if any(ranks[other][1] < rank for other in rivals):
                columns[heading] = KEEP
                roster.remarks.append(f"“{rivals[0]}” is read as {label}, so “{heading}” is only kept.")
            elif heading == max(heading, *rivals):
                why = f"the columns {listing(f'“{h}”' for h in [*rivals, heading])} could each be {label}"
                roster.problems.append(Problem(record.place.rpartition(", ")[0], why, "Rename one of them."))
    roster.columns |= columns
    return columns


@lru_cache(maxsize=1024)
def _value(key: str, cell: str) -> Any:
    if key not in TEXT_FIELDS and cell.casefold() in NOTHING:
        return None
    if key == "weapon":
        return fields.weapon_named(cell)
    if key == "allocate":
        return fields.read_allocations(cell)
    group, _, detail = key.partition(".")
    return (fields.WEAPON[detail] if detail else fields.COMBATANT[group]).read(cell)


def _entry(record: Record, columns: dict[str, str], problems: list[Problem]) -> Entry | None:
    values: dict[str, Any] = {}
    extra, wrong = [], []
    for heading, cell in record.cells.items():
        key = columns[heading]
        try:
            readable(cell)
            if key == KEEP:
                extra.append((heading, cell))
            elif key == "plan":
                values[key] = cell
            elif (
                value := _value(key, f"{cell} kg" if key == "load" and "kg" in heading.lower() else cell)
            ) is not None:
                values[key] = value
        except Mistake as mistake:
            wrong.append((heading, mistake))
    place = f"{record.place}, {values['name']}" if "name" in values else record.place
    own = {key.partition(".")[2]: values.pop(key) for key in list(values) if "." in key}
    if "name" not in values and not any(columns[heading] == "name" for heading, _ in wrong):
        wrong.append(("Name", Mistake("the name is missing", "Give a name, or clear these cells.")))
    if own and "weapon" not in values:
        wrong.append(("Weapon", Mistake("there are weapon figures but no weapon", "Name the weapon.")))
    problems += (mistake.at(f"{place}, {heading}") for heading, mistake in wrong)
    if wrong:
        return None
    if own:
        values["weapon"] = replace(values["weapon"], **own)
    plan = values.pop("plan", "")
    given = frozenset([*columns.values(), *(f"{KEEP}.{name_key(h)}" for h, key in columns.items() if key == KEEP)])
    return Entry(place, Combatant(extra=tuple(extra), **values), given, plan)


def _is_footnote(record: Record) -> bool:
    words = next(iter(record.cells.values()))
    return (
        len(record.cells) == 1
        and len(record.headings) > 1
        and (record.apart or len(words.split()) > 4 or words[0] in "#*")
    )


def read_roster(found: Found, corrections: Mapping[str, str] | None = None) -> Roster:
    """`corrections` gives a heading another field than the one guessed."""
    roster = Roster(remarks=list(found.remarks))
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    places: dict[str, str] = {}
    for record in found.records:
        if _is_footnote(record):
            roster.remarks.append(
                f"{record.place} has no figures and is left out: “{min(record.cells.values())[:60]}”."
            )
            continue
        if record.headings not in layouts:
            layouts[record.headings] = _columns(record, corrections or {}, roster)
        if len(roster.samples) < len(roster.columns):
            roster.samples = record.cells | roster.samples
        if entry := _entry(record, layouts[record.headings], roster.problems):
            if (first := places.setdefault(name_key(entry.who.name), record.place)) == record.place:
                roster.entries.append(entry)
            else:
                roster.problems.append(Problem(entry.place, f"this name is also in {first}", "Rename one of them."))
    if len(roster.entries) > MAX_COMBATANTS:
        raise _crowded(len(roster.entries), found.records[0].place.partition(",")[0])
    listed = [weapon.name for weapon in figures.weapons().values()]
    for name in dict.fromkeys(entry.who.weapon.name for entry in roster.entries if entry.who.weapon):
        if act_key(name) not in figures.weapons():
            close = nearest(name, listed, 0.7)
            hint = f" Did you mean “{close}”?" if close else ""
            roster.remarks.append(f"“{name}” is not in the weapon table, so it has only the figures given here.{hint}")
    return roster
