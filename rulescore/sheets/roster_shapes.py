"""Finding the characters in a sheet: one to a row, one to a column, or one to the sheet."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import name_key, tidy
from rulescore.core.notation.quantities import starts_with_number
from rulescore.sheets.cells import NO_SAVED_VALUE, NOTHING, Lines, Sheet, column_letters, is_total, unit
from rulescore.sheets.headings import FIGURES, make_a_roster, meaning

HEADER_WITHIN = 60  # filled rows or columns from the edge
MAX_HEADINGS = 500


class CharacterCells(NamedTuple):
    """One character's cells, by heading."""

    place: str
    headings: tuple[str, ...]
    cells: dict[str, str]
    apart: bool = False  # whether a gap stands between it and the line before


class Found(NamedTuple):
    records: list[CharacterCells]
    remarks: list[str]


def _is_header(line: Iterable[str]) -> bool:
    return make_a_roster(map(meaning, line))


def _unique(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        free, number = name, 1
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
    return tidy(cell.replace(NO_SAVED_VALUE, "formula")).rstrip(": ")[:100] or "?"


def _header_at(lines: Lines) -> int | None:
    for number, line in list(lines.items())[:HEADER_WITHIN]:
        # "Name | Crowe | CA | 5" is a character sheet's line, and no header.
        neighbours = pairwise([*line.values(), ""])
        valued = (starts_with_number(following) for cell, following in neighbours if meaning(cell) in FIGURES)
        if _is_header(line.values()) and not all(valued):
            return number
    return None


def _gives_units(line: dict[int, str], header: dict[int, str]) -> bool:
    under_figures = all(at in header and meaning(header[at]) != "name" for at in line)
    return under_figures and any(map(unit, line.values())) and not any(map(starts_with_number, line.values()))


def _listed(sheet: Sheet, lines: Lines, start: int, sideways: bool) -> Found:
    def name(number: int, across: bool) -> str:
        return f"column {column_letters(number)}" if across else f"row {number}"

    merged_across = {(merge.top, merge.left) for merge in sheet.merges if merge.right > merge.left}
    found = Found([], [])
    header: dict[int, str] = {}
    written: dict[int, str] = {}
    words: set[str] = set()
    for number, line in lines.items():
        place = f"{sheet.place}, {name(number, sideways)}"
        first = _heading(line[min(line)])
        if number < start:
            found.remarks.append(f"{place} comes before the headings and is left out: “{first}”.")
        elif number == start or line == written or (not words.isdisjoint(line.values()) and _is_header(line.values())):
            _within_limit(len(line), place)
            header = dict(zip(line, _unique(map(_heading, line.values())), strict=True))
            written, words = line, set(line.values())
        elif number == start + 1 and _gives_units(line, header):
            header |= {at: f"{header[at]} ({cell.strip('()[]')})" for at, cell in line.items()}
        elif number in sheet.hidden_rows:
            found.remarks.append(f"{place} is hidden and is left out: “{first}”.")
        elif len(line) == 1 and (number, min(line)) in merged_across:
            found.remarks.append(f"{place} is left out as a title: “{first}”.")
        elif NOTHING.issuperset(line.values()):
            found.remarks.append(f"{place} holds no values and is left out.")
        elif is_total(line, sheet):
            found.remarks.append(f"{place} is left out as a total: “{first}”.")
        else:
            # A title merged from the headings over the characters is no column of theirs.
            titles = {at for at in line.keys() - sheet.rows[number].keys() if line[at] == written.get(at)}
            labels = {at: name(at, not sideways).capitalize() for at in line.keys() - header.keys()} | header
            _within_limit(len(labels), place)
            headings = tuple(labels[at] for at in sorted(labels) if at not in titles or meaning(labels[at]))
            cells = {labels[at]: cell for at, cell in line.items() if at not in titles}
            found.records.append(CharacterCells(place, headings, cells, apart=number - 1 not in lines))
    return found


def _is_label(cell: str) -> bool:
    return cell.endswith(":") or bool(meaning(cell))


def _has_one_character(columns: Lines, labels: int) -> bool:
    """Whether labels down a column belong to a character sheet, rather than a roster on its side."""
    row = next(at for at, cell in columns[labels].items() if meaning(cell) == "name")
    beyond = [(at, line) for at, line in columns.items() if at > labels + 1]
    if any(sum(map(_is_label, line.values())) > (0 if _is_label(line.get(row, "")) else 1) for _, line in beyond):
        return True
    figures = [at for at, cell in columns[labels].items() if meaning(cell) in FIGURES]
    return not any(row in line or any(at in line for at in figures) for _, line in beyond)


def _pairs(line: dict[int, str]) -> Iterator[tuple[str, str]]:
    cells = deque(line.values())
    while cells:
        label = cells.popleft()
        has_value = cells and not (cells[0].endswith(":") or (meaning(cells[0]) and len(cells) > 1))
        yield _heading(label), cells.popleft() if has_value else ""


def _character_sheet(sheet: Sheet) -> Found | None:
    pairs = [pair for line in sheet.rows.values() for pair in _pairs(line) if pair[1] or meaning(pair[0])]
    if not _is_header(label for label, _ in pairs):
        return None
    _within_limit(len(pairs), sheet.place)
    labels = _unique(label for label, _ in pairs)
    cells = {label: value for label, (_, value) in zip(labels, pairs, strict=True) if value}
    if not cells:
        return Found([], [f"{sheet.place} is a blank character sheet and is left out."])
    return Found([CharacterCells(sheet.place, tuple(labels), cells)], [])


def find_characters(sheet: Sheet) -> Found | None:
    rows = sheet.filled_down()
    if (start := _header_at(rows)) is not None:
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
        if len(line) > max(1, widest / 2) and not any(map(starts_with_number, line.values())):
            return _listed(sheet, rows, number, sideways=False)
    return None
