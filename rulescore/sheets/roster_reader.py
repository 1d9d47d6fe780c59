"""From a workbook's characters to combatants, with every bad cell named."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake, Problem, ScenarioError
from rulescore.core.model.scenario import Combatant
from rulescore.core.model.words import listing, name_key, nearest, tidy
from rulescore.core.notation import fields
from rulescore.core.notation.quantities import with_unit
from rulescore.core.rules.limits import too_many
from rulescore.sheets import headings
from rulescore.sheets.cells import NO_SAVED_VALUE, NOTHING, Sheet, is_caption, readable, unit
from rulescore.sheets.roster_shapes import CharacterCells, Found, find_characters, guess_characters
from rulescore.sheets.roster_writer import carried_headings

KEEP = "extra"
TEXT_FIELDS = ("name", "side", "notes")
MEASURED = ("load", "weapon.reload", "sidearm.reload", "position", "falls")  # a heading's unit matters to these
SOUGHT = (
    "Sought: Name (or Character), with Combat Actions (or CA, AC) or attributes (STR, INT, AGI, Skill Level, "
    "Athletics, Running). Give the columns those headings, with a character under them."
)


class Entry(NamedTuple):
    place: str
    who: Combatant  # with no plan
    given: frozenset[str]  # the fields that the sheet has columns for
    plan: str


@dataclass
class SheetRoster:
    columns: dict[str, str] = field(default_factory=dict)  # each heading, and the field it was read as
    samples: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def _in_every_sheet(sheets: Sequence[Sheet], find: Callable[[Sheet], Found | None]) -> Found:
    whole = Found([], [])
    for sheet in sheets:
        whole.remarks.extend(sheet.remarks())
        if found := find(sheet):
            whole.records.extend(found.records)
            whole.remarks.extend(found.remarks)
        elif sheet.rows:
            whole.remarks.append(f"{sheet.place} has no roster and is left out.")
    return whole


def find_roster(sheets: Sequence[Sheet], name: str) -> Found:
    """With no headings that we know, any rows under headings will do: their columns can be corrected."""
    whole = _in_every_sheet(sheets, find_characters)
    if not whole.records:
        whole = _in_every_sheet(sheets, guess_characters)
    if not whole.records:
        hidden = any(sheet.hidden or sheet.hidden_rows for sheet in sheets)
        fix = f"{SOUGHT} Hidden sheets and rows are not read." if hidden else SOUGHT
        raise Mistake("no roster was found", fix, place=name)
    if len(whole.records) > 2 * MAX_COMBATANTS:
        raise ScenarioError([too_many(len(whole.records), MAX_COMBATANTS, "combatants").at(name)])
    return whole


def _columns(record: CharacterCells, corrections: Mapping[str, str], roster: SheetRoster) -> dict[str, str]:
    """Each heading's field. Where several could be the same one, the best named wins."""
    claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for heading in record.headings:
        key, rank = (corrections[heading], -1) if heading in corrections else headings.ranked(heading)
        if key not in ("", KEEP):
            claims[key].append((rank, heading))
    columns = dict.fromkeys(record.headings, KEEP)
    for key, rivals in claims.items():
        label, (best, winner) = fields.LABELS[key], min(rivals)
        tied = [heading for rank, heading in rivals if rank == best]
        columns |= dict.fromkeys(tied, key)
        if len(tied) > 1:
            why = f"the columns {listing(f'“{heading}”' for heading in tied)} could each be {label}"
            fix = "If two rosters stand side by side, put one under the other." if key == "name" else "Rename one."
            roster.problems.append(Problem(record.place.rpartition(", ")[0], why, fix))
        roster.remarks += (
            f"“{winner}” is read as {label}, so “{heading}” is only kept." for rank, heading in rivals if rank > best
        )
        if key == "actions" and name_key(winner).replace(".", "") == "ac" and winner not in corrections:
            roster.remarks.append(f"“{winner}” is read as Combat Actions. If it is Armour Class, correct the column.")
    roster.columns |= columns
    return columns


def _value(key: str, heading: str, cell: str) -> Any:
    group, _, detail = key.partition(".")
    if key == "plan":
        return cell
    if key not in TEXT_FIELDS and cell.casefold() in NOTHING:
        return None
    if key in fields.GUNS:
        return fields.weapon_named(cell)
    if key == "allocate":
        return fields.read_allocations(cell)
    text = with_unit(tidy(cell), unit(heading)).strip() if key in MEASURED else cell
    return (fields.WEAPON[detail] if detail else fields.COMBATANT[group]).read(text)


def _entry(record: CharacterCells, columns: dict[str, str], problems: list[Problem]) -> Entry | None:
    values: dict[str, Any] = {}
    gun_figures: dict[str, dict[str, Any]] = {gun: {} for gun in fields.GUNS}
    extra, wrong = [], []
    for heading, cell in record.cells.items():
        key = columns[heading]
        gun, _, figure = key.partition(".")
        try:
            # An error in a column that we only carry does no harm.
            if key == KEEP and cell != NO_SAVED_VALUE:
                extra.append((heading, cell))
            elif figure and cell == fields.NO_FIGURE:
                gun_figures[gun][figure] = fields.WEAPON[figure].blank
            elif (value := _value(key, heading, readable(cell))) is not None:
                target = gun_figures[gun] if figure else values
                target[figure or key] = value
        except Mistake as mistake:
            wrong.append((heading, mistake))
    if "name" not in values and not any(columns[heading] == "name" for heading, _ in wrong):
        wrong.append(("Name", Mistake("the name is missing", "Give a name, or clear these cells.")))
    for gun, own in gun_figures.items():
        if gun in values:
            values[gun] = replace(values[gun], **own)
        elif any(value != fields.WEAPON[figure].blank for figure, value in own.items()):
            wrong.append((gun.title(), Mistake(f"there are {gun} figures but no {gun}", f"Name the {gun}.")))
    place = f"{record.place}, {values['name']}" if "name" in values else record.place
    problems += (mistake.at(f"{place}, {heading}") for heading, mistake in wrong)
    if wrong:
        return None
    plan = values.pop("plan", "")
    given = frozenset([*columns.values(), *(f"{KEEP}.{name_key(h)}" for h, key in columns.items() if key == KEEP)])
    return Entry(place, Combatant(extra=tuple(extra), **values), given, plan)


def _is_no_character(record: CharacterCells, columns: dict[str, str], capitals: bool) -> bool:
    """Whether a lone cell is a section's title or a footnote. `capitals` is whether names are written in them."""
    # A column of tick boxes says FALSE on every row, even a title's.
    said = [cell for cell in record.cells.values() if cell != "FALSE"]
    if len(said) != 1 or len(record.headings) == 1:
        return False
    (words,) = said
    if len(record.cells) > 1:
        return is_caption(words, capitals)
    if record.apart or len(words.split()) > 4 or is_caption(words, capitals):
        return True
    # In a sheet for Rounds, nothing later would object to a character with no figures.
    figures_asked = set(columns.values()) & set(headings.FIGURES)
    return "quickdraw" in figures_asked and len(figures_asked) > 1


def _keeping_empty_columns(roster: SheetRoster) -> None:
    """If filled cells alone would not bring the other columns back in order, the first character has them all."""
    kept = [heading for heading, key in roster.columns.items() if key == KEEP]
    if roster.entries and carried_headings([entry.who for entry in roster.entries]) != kept:
        first = roster.entries[0]
        cells = dict.fromkeys(kept, "") | dict(first.who.extra)
        roster.entries[0] = first._replace(who=replace(first.who, extra=tuple(cells.items())))


def _job_titles(found: Found) -> set[str]:
    """Headings such as Position over words such as "Medic", which are no place on the ground."""
    cells = [pair for record in found.records for pair in record.cells.items()]
    positions = [(heading, cell) for heading, cell in cells if headings.meaning(heading) == "position"]
    return {heading for heading, _ in positions} - {heading for heading, cell in positions if re.search(r"\d", cell)}


def read_roster(found: Found, corrections: Mapping[str, str] | None = None) -> SheetRoster:
    """`corrections` gives a heading another field than the one guessed."""
    roster = SheetRoster(remarks=list(found.remarks))
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    places: dict[str, str] = {}
    file = found.records[0].place.partition(",")[0]
    meanings = dict(corrections or {})
    for heading in sorted(_job_titles(found) - meanings.keys()):
        meanings[heading] = KEEP
        roster.remarks.append(f"“{heading}” holds no distances, so it is only kept.")
    for record in found.records:
        if record.headings not in layouts:
            layouts[record.headings] = _columns(record, meanings, roster)
    # The fullest rows first, so that a section's title is no sample of the names.
    for record in sorted(found.records, key=lambda record: -len(record.cells)):
        roster.samples = record.cells | roster.samples
    if not headings.make_a_roster(roster.columns.values()):
        roster.problems.append(Problem(file, "no roster was found", SOUGHT))
    # While the columns are in doubt, so is every row.
    if roster.problems:
        return roster

    full_rows = (record for record in found.records if len(record.cells) > 1)
    capitals = all(next(iter(record.cells.values())).isupper() for record in full_rows)
    for record in filter(lambda record: record.cells, found.records):
        columns = layouts[record.headings]
        if _is_no_character(record, columns, capitals):
            words = next(cell for cell in record.cells.values() if cell != "FALSE")
            roster.remarks.append(f"{record.place} has no figures and is left out: “{words[:60]}”.")
        elif entry := _entry(record, columns, roster.problems):
            if (first := places.setdefault(name_key(entry.who.name), record.place)) == record.place:
                roster.entries.append(entry)
            else:
                roster.problems.append(Problem(entry.place, f"this name is also in {first}", "Rename one of them."))
    if len(roster.entries) > MAX_COMBATANTS:
        raise ScenarioError([too_many(len(roster.entries), MAX_COMBATANTS, "combatants").at(file)])
    _keeping_empty_columns(roster)
    _remark_on_weapons(roster)
    return roster


def _remark_on_weapons(roster: SheetRoster) -> None:
    for name in dict.fromkeys(gun.name for entry in roster.entries for gun in entry.who.guns):
        if figures.weapon_called(name) is None:
            close = nearest(name, figures.weapon_names(), 0.7)
            hint = f" Did you mean “{close}”?" if close else ""
            roster.remarks.append(f"“{name}” is not in the weapon table, so it has only the figures given here.{hint}")
