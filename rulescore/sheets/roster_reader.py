"""From a workbook's characters to combatants, with every bad cell named."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake, Problem, ScenarioError
from rulescore.core.model.words import listing, name_key, nearest, tidy
from rulescore.core.notation import fields
from rulescore.core.notation.quantities import with_unit
from rulescore.core.rules.limits import too_many
from rulescore.sheets import headings
from rulescore.sheets.cells import NO_SAVED_VALUE, NOTHING, Sheet, is_caption, readable, unit
from rulescore.sheets.roster_shapes import CharacterCells, Found, find_characters, guess_characters
from rulescore.sheets.roster_writer import carried_headings

KEEP = "extra"  # stands for the field of a column that is not read, only carried along to be exported again
TEXT_FIELDS = ("name", "side", "notes")
MEASURED = ("load", "weapon.reload", "sidearm.reload", "position", "falls")  # a heading's unit matters to these
# The advice given when no roster is found.
SOUGHT = (
    "Head one column Name, and another Combat Actions (or CA), with a character under them. Attributes will do in "
    "place of Combat Actions: STR, INT, AGI, Skill Level, Athletics, Running."
)
Layouts = dict[tuple[str, ...], dict[str, str]]  # for each header in the workbook, its headings' fields


class RosterEntry(NamedTuple):
    """One character, as read from a sheet."""

    place: str  # for messages: the file, the row and the name
    who: Combatant  # with no plan
    given: frozenset[str]  # the fields that the sheet has columns for
    plan: str  # the text of the Plan cell, not yet read


@dataclass
class SheetRoster:
    """All that was read from a workbook: its columns, its characters, and what the user should be told."""

    columns: dict[str, str] = field(default_factory=dict)  # each heading, and the field it was read as
    samples: dict[str, str] = field(default_factory=dict)  # a cell from under each heading
    entries: list[RosterEntry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def _in_every_sheet(sheets: Sequence[Sheet], find: Callable[[Sheet], Found | None]) -> Found:
    """The characters and remarks that `find` gives for each of the sheets, put together."""
    combined = Found([], [])
    for sheet in sheets:
        combined.remarks.extend(sheet.remarks())
        found = find(sheet)
        if found:
            combined.records.extend(found.records)
            combined.remarks.extend(found.remarks)
        elif sheet.rows:
            combined.remarks.append(f"{sheet.place} has no roster and is left out.")
    return combined


def find_roster(sheets: Sequence[Sheet], name: str) -> Found:
    """The characters in all the sheets.

    If no sheet has headings that we know, a header row is guessed, and the user can say what its columns are.
    """
    combined = _in_every_sheet(sheets, find_characters)
    if not combined.records:
        combined = _in_every_sheet(sheets, guess_characters)
    if not combined.records:
        fix = SOUGHT
        if any(sheet.hidden or sheet.hidden_rows for sheet in sheets):
            fix += " Hidden sheets and rows are not read."
        raise Mistake("no roster was found", fix, place=name)
    # A rough early limit, since some records will prove to be titles. `read_roster` applies the exact one.
    if len(combined.records) > 2 * MAX_COMBATANTS:
        raise ScenarioError([too_many(len(combined.records), MAX_COMBATANTS, "combatants").at(name)])
    return combined


def _columns(record: CharacterCells, corrections: Mapping[str, str], roster: SheetRoster) -> dict[str, str]:
    """Each heading's field. Where several could be the same one, the best named wins. Doubts are noted in `roster`."""
    claims: dict[str, list[tuple[int, str]]] = defaultdict(list)  # for each field, (rank, heading)
    for heading in record.headings:
        key, rank = headings.ranked(heading)
        if heading in corrections:
            key, rank = corrections[heading], -1  # the lowest rank wins, so a correction beats any heading
        if key not in ("", KEEP):
            claims[key].append((rank, heading))
    columns = dict.fromkeys(record.headings, KEEP)
    for key, candidates in claims.items():
        label = fields.LABELS[key]
        best, winner = min(candidates)
        tied = []
        for rank, heading in candidates:
            if rank == best:
                columns[heading] = key
                tied.append(f"“{heading}”")
            else:
                roster.remarks.append(f"“{winner}” is read as {label}, so “{heading}” is kept but not used.")
        if len(tied) > 1:
            sheet, _, _ = record.place.rpartition(", ")
            fix = "Rename one."
            if key == "name":
                fix = "If two rosters stand side by side, put one under the other."
            roster.problems.append(Problem(sheet, f"the columns {listing(tied)} could each be {label}", fix))
        if name_key(winner).replace(".", "") == "ac" and winner not in corrections:
            roster.remarks.append(f"“{winner}” is read as Combat Actions. If it is Armour Class, correct the column.")
    roster.columns |= columns
    return columns


def _value(key: str, heading: str, cell: str) -> Any:
    """What a cell gives its field, or None if it says that there is nothing."""
    # A gun's figures have keys such as "weapon.rate".
    _, _, gun_figure = key.partition(".")
    if key == "plan":
        return cell
    if key not in TEXT_FIELDS and cell.casefold() in NOTHING:
        return None
    if key in fields.GUNS:
        return fields.weapon_named(cell)
    if key == "allocate":
        return fields.read_allocations(cell)
    if key in MEASURED:
        cell = with_unit(tidy(cell), unit(heading)).strip()
    if gun_figure:
        return fields.WEAPON[gun_figure].read(cell)
    return fields.COMBATANT[key].read(cell)


def _entry(record: CharacterCells, columns: dict[str, str], problems: list[Problem]) -> RosterEntry | None:
    """The character in these cells or, having added each bad cell to `problems`, None."""
    values: dict[str, Any] = {}
    gun_figures: dict[str, dict[str, Any]] = {gun: {} for gun in fields.GUNS}
    extra = []
    bad_cells = []
    for heading, cell in record.cells.items():
        key = columns[heading]
        gun, _, figure = key.partition(".")
        # An error in a column that we only carry does no harm.
        if key == KEEP and cell != NO_SAVED_VALUE:
            extra.append((heading, cell))
            continue
        if figure and cell == fields.NO_FIGURE:
            gun_figures[gun][figure] = fields.WEAPON[figure].blank
            continue
        try:
            value = _value(key, heading, readable(cell))
        except Mistake as mistake:
            bad_cells.append((heading, mistake))
            continue
        if value is None:
            continue
        if figure:
            gun_figures[gun][figure] = value
        else:
            values[key] = value

    bad_name = any(columns[heading] == "name" for heading, _ in bad_cells)
    if "name" not in values and not bad_name:
        bad_cells.append(("Name", Mistake("the name is missing", "Give a name, or clear these cells.")))
    for gun, its_figures in gun_figures.items():
        if gun in values:
            values[gun] = replace(values[gun], **its_figures)
        elif any(value != fields.WEAPON[figure].blank for figure, value in its_figures.items()):
            bad_cells.append((gun.title(), Mistake(f"there are {gun} figures but no {gun}", f"Name the {gun}.")))
    place = record.place
    if "name" in values:
        place += f", {values['name']}"
    if bad_cells:
        problems += (mistake.at(f"{place}, {heading}") for heading, mistake in bad_cells)
        return None
    plan = values.pop("plan", "")
    carried = (f"{KEEP}.{name_key(heading)}" for heading, key in columns.items() if key == KEEP)
    return RosterEntry(place, Combatant(extra=tuple(extra), **values), frozenset(columns.values()).union(carried), plan)


def _caption(record: CharacterCells, columns: dict[str, str]) -> str:
    """The words of a line that is only a title or a footnote, or "" if it may be a character."""
    # A column of tick boxes says FALSE on every row, even a title's.
    filled = [cell for cell in record.cells.values() if cell != "FALSE"]
    if len(filled) != 1 or len(record.headings) == 1:
        return ""
    (words,) = filled
    if is_caption(words):
        return words
    if len(record.cells) > 1:
        return ""
    # A lone cell is a caption if it follows a gap, or is too long for a name. In a sheet for Rounds it always is,
    # because no later check there would reject a character with no figures.
    figures_asked = set(columns.values()) & set(headings.FIGURES)
    for_rounds = "quickdraw" in figures_asked and len(figures_asked) > 1
    if record.apart or len(words.split()) > 4 or for_rounds:
        return words
    return ""


def _keep_empty_columns(roster: SheetRoster) -> None:
    """Makes an export keep all the carried columns, in their order.

    Characters hold only their filled cells, so an empty column would be lost. The first one is given blanks for these.
    """
    carried = [heading for heading, key in roster.columns.items() if key == KEEP]
    if roster.entries and carried_headings([entry.who for entry in roster.entries]) != carried:
        first = roster.entries[0]
        cells = dict.fromkeys(carried, "") | dict(first.who.extra)
        roster.entries[0] = first._replace(who=replace(first.who, extra=tuple(cells.items())))


def _job_titles(found: Found) -> set[str]:
    """The headings that seem to mean a position, but have no digit under them: "Position" over "Medic" is a job."""
    positions = set()
    with_distances = set()
    for record in found.records:
        for heading, cell in record.cells.items():
            if headings.meaning(heading) == "position":
                positions.add(heading)
                if re.search(r"\d", cell):
                    with_distances.add(heading)
    return positions - with_distances


def read_roster(found: Found, corrections: Mapping[str, str] | None = None) -> SheetRoster:
    """The characters that were found, read as combatants. `corrections` gives a heading another field."""
    roster = SheetRoster(remarks=list(found.remarks))
    file, _, _ = found.records[0].place.partition(",")
    meanings = dict(corrections or {})
    for heading in sorted(_job_titles(found) - meanings.keys()):
        meanings[heading] = KEEP
        roster.remarks.append(f"“{heading}” holds no distances, so it is kept but not used.")
    layouts: Layouts = {}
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
    _add_entries(roster, [record for record in found.records if record.cells], layouts)
    if len(roster.entries) > MAX_COMBATANTS:
        raise ScenarioError([too_many(len(roster.entries), MAX_COMBATANTS, "combatants").at(file)])
    _keep_empty_columns(roster)
    _remark_on_weapons(roster)
    return roster


def _add_entries(roster: SheetRoster, records: list[CharacterCells], layouts: Layouts) -> None:
    """Each line becomes an entry, a remark that it is left out, or problems."""
    places: dict[str, str] = {}  # where each name first appears
    for record in records:
        columns = layouts[record.headings]
        if words := _caption(record, columns):
            roster.remarks.append(f"{record.place} has no figures and is left out: “{words[:60]}”.")
        elif entry := _entry(record, columns, roster.problems):
            first_place = places.setdefault(name_key(entry.who.name), record.place)
            if first_place == record.place:
                roster.entries.append(entry)
            else:
                roster.problems.append(
                    Problem(entry.place, f"this name is also in {first_place}", "Rename one of them.")
                )


def _remark_on_weapons(roster: SheetRoster) -> None:
    """Adds a remark for each gun that is not in the weapon table, suggesting a similar name if there is one."""
    for name in dict.fromkeys(gun.name for entry in roster.entries for gun in entry.who.guns):
        if figures.weapon_called(name) is None:
            remark = f"“{name}” is not in the weapon table, so it has only the figures given here."
            similar = nearest(name, figures.weapon_names(), cutoff=0.7)
            if similar:
                remark += f" Did you mean “{similar}”?"
            roster.remarks.append(remark)
