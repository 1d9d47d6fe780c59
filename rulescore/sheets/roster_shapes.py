"""Finding the characters in a sheet: one to a row, one to a column, or one to the sheet."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import name_key, tidy
from rulescore.core.notation.quantities import starts_with_number
from rulescore.sheets.cells import NO_SAVED_VALUE, NOTHING, Line, Lines, Sheet, column_letters, is_total, unit
from rulescore.sheets.headings import FIGURES, make_a_roster, meaning

HEADER_WITHIN = 60  # the header is sought in this many filled rows, or columns, from the start
MAX_HEADINGS = 500


class CharacterCells(NamedTuple):
    """One character's cells, by heading."""

    place: str
    headings: tuple[str, ...]
    cells: dict[str, str]
    apart: bool = False  # whether a gap stands between it and the line before


class Found(NamedTuple):
    """The characters that were found, and remarks on what was left out."""

    records: list[CharacterCells]
    remarks: list[str]


def _is_header(line: Iterable[str]) -> bool:
    return make_a_roster(map(meaning, line))


def _unique(names: Iterable[str]) -> list[str]:
    """The names, with each repeat numbered: Skill, Skill (2)."""
    taken: dict[str, str] = {}
    for name in names:
        free = name
        number = 1
        while name_key(free) in taken:
            number += 1
            free = f"{name} ({number})"
        taken[name_key(free)] = free
    return list(taken.values())


def _within_limit(headings: int, place: str) -> None:
    if headings > MAX_HEADINGS:
        why = f"{headings:,} fields for one character is past the limit of {MAX_HEADINGS}"
        raise Mistake(why, "Copy those that are needed to a smaller sheet.", place=place)


def _heading(cell: str) -> str:
    """A cell's text, tidied to serve as a heading."""
    return tidy(cell.replace(NO_SAVED_VALUE, "formula")).rstrip(": ")[:100] or "?"


def _header_at(lines: Lines) -> int | None:
    """The number of the first line that is a roster's header."""
    for number, line in list(lines.items())[:HEADER_WITHIN]:
        # "Name | Crowe | CA | 5" is a character sheet's line, and no header.
        after_figures = [following for cell, following in pairwise([*line.values(), ""]) if meaning(cell) in FIGURES]
        if _is_header(line.values()) and not all(map(starts_with_number, after_figures)):
            return number
    return None


def _gives_units(line: Line, header: Line) -> bool:
    """Whether a line is the second line of the header, with units such as "kg" under its headings."""
    if any(column not in header or meaning(header[column]) == "name" for column in line):
        return False
    return any(map(unit, line.values())) and not any(map(starts_with_number, line.values()))


def _repeats_header(line: Line, header: Line) -> bool:
    """Whether a line heads a further section, with some or all of the same headings."""
    shares_a_heading = not set(header.values()).isdisjoint(line.values())
    return line == header or (shares_a_heading and _is_header(line.values()))


def _line_name(number: int, is_column: bool) -> str:
    if is_column:
        return f"column {column_letters(number)}"
    return f"row {number}"


def _listed(sheet: Sheet, lines: Lines, start: int, sideways: bool) -> Found:
    """The characters, one to a line, under the header at line `start`. If `sideways`, lines are the user's columns."""
    merged_across = {(merge.top, merge.left) for merge in sheet.merges if merge.right > merge.left}
    found = Found([], [])
    header: Line = {}
    header_as_written: Line = {}
    for number, line in lines.items():
        place = f"{sheet.place}, {_line_name(number, sideways)}"
        first = _heading(line[min(line)])
        if number < start:
            found.remarks.append(f"{place} comes before the headings and is left out: “{first}”.")
        elif number == start or _repeats_header(line, header_as_written):
            _within_limit(len(line), place)
            header = dict(zip(line, _unique(map(_heading, line.values())), strict=True))
            header_as_written = line
        elif number == start + 1 and _gives_units(line, header):
            header |= {column: f"{header[column]} ({cell.strip('()[]')})" for column, cell in line.items()}
        elif number in sheet.hidden_rows:
            found.remarks.append(f"{place} is hidden and is left out: “{first}”.")
        elif len(line) == 1 and (number, min(line)) in merged_across:
            found.remarks.append(f"{place} is left out as a title: “{first}”.")
        elif NOTHING.issuperset(line.values()):
            found.remarks.append(f"{place} holds no values and is left out.")
        elif is_total(line, sheet):
            found.remarks.append(f"{place} is left out as a total: “{first}”.")
        else:
            # `lines` has merged cells copied downwards. One merged down from the header is a title, not a value.
            merged_down = line.keys() - sheet.rows[number].keys()
            titles = {column for column in merged_down if line[column] == header_as_written.get(column)}
            # A cell with no heading goes by where it is, as "Column F".
            labels = {column: _line_name(column, not sideways).capitalize() for column in line} | header
            _within_limit(len(labels), place)
            headings = tuple(
                labels[column] for column in sorted(labels) if column not in titles or meaning(labels[column])
            )
            cells = {labels[column]: cell for column, cell in line.items() if column not in titles}
            found.records.append(CharacterCells(place, headings, cells, apart=number - 1 not in lines))
    return found


def _is_label(cell: str) -> bool:
    return cell.endswith(":") or bool(meaning(cell))


def _has_one_character(columns: Lines, start: int) -> bool:
    """Whether the labels down column `start` belong to a character sheet, rather than to a roster on its side."""
    labels = columns[start]
    name_row = next(row for row, label in labels.items() if meaning(label) == "name")
    beyond_the_values = [column for number, column in columns.items() if number > start + 1]
    # A character sheet may have a second column of labels.
    for column in beyond_the_values:
        if _is_label(column.get(name_row, "")) or sum(map(_is_label, column.values())) > 1:
            return True
    # A roster has a second character's name or figures.
    name_and_figure_rows = {name_row} | {row for row, label in labels.items() if meaning(label) in FIGURES}
    return all(name_and_figure_rows.isdisjoint(column) for column in beyond_the_values)


def _pairs(line: Line) -> Iterator[tuple[str, str]]:
    """Each label on a character sheet's line, with its value. A label that we know may have none."""
    cells = deque(line.values())
    while cells:
        label = _heading(cells.popleft())
        if cells and not _starts_with_label(cells):
            yield label, cells.popleft()
        elif meaning(label):
            yield label, ""


def _starts_with_label(cells: deque[str]) -> bool:
    """Whether the next cell is a label. The last of a line is one only with a colon: in "Notes | Cover", it is not."""
    if len(cells) == 1:
        return cells[0].endswith(":")
    return _is_label(cells[0])


def _character_sheet(sheet: Sheet) -> Found | None:
    """The one character on a sheet of labels and values, if it is such a sheet."""
    pairs = [pair for line in sheet.rows.values() for pair in _pairs(line)]
    if not _is_header(label for label, _ in pairs):
        return None
    _within_limit(len(pairs), sheet.place)
    labels = _unique(label for label, _ in pairs)
    cells = {label: value for label, (_, value) in zip(labels, pairs, strict=True) if value}
    if not cells:
        return Found([], [f"{sheet.place} is a blank character sheet and is left out."])
    return Found([CharacterCells(sheet.place, tuple(labels), cells)], [])


def find_characters(sheet: Sheet) -> Found | None:
    """The characters under headings that we know: in rows, or else in columns, or else on a character sheet."""
    rows = sheet.filled_down()
    start = _header_at(rows)
    if start is not None:
        return _listed(sheet, rows, start, sideways=False)
    turned = sheet.on_its_side()
    start = _header_at(turned.rows)
    if start is not None and not _has_one_character(turned.rows, start):
        return _listed(turned, turned.filled_down(), start, sideways=True)
    return _character_sheet(sheet)


def guess_characters(sheet: Sheet) -> Found | None:
    """Rows under headings that we do not know, for the user to say what each column is."""
    rows = sheet.filled_down()
    first_rows = list(rows.items())[:HEADER_WITHIN]
    widest = max((len(line) for _, line in first_rows), default=0)
    for number, line in first_rows:
        # The header is taken to be the first row with no numbers that is over half as wide as the widest.
        if len(line) > max(1, widest / 2) and not any(map(starts_with_number, line.values())):
            return _listed(sheet, rows, number, sideways=False)
    return None
