"""Finding the characters in a sheet: one to a row, one to a column, or one to the sheet."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..rules.words import name_key, tidy
from .headings import FIGURES, meaning
from .quantities import starts_with_number
from .sheets import NO_SAVED_VALUE, Lines, Sheet, column_letters, is_total

HEADER_WITHIN = 60  # filled rows or columns from the edge


class Record(NamedTuple):
    """One character's cells, by heading."""

    place: str
    headings: tuple[str, ...]
    cells: dict[str, str]
    apart: bool = False  # whether a gap stands between it and the line before


class Found(NamedTuple):
    records: list[Record]
    remarks: list[str]


def _is_header(line: Iterable[str]) -> bool:
    meanings = set(map(meaning, line))
    return "name" in meanings and not meanings.isdisjoint(FIGURES)


def _unique(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        numbered = (name if n == 1 else f"{name} ({n})" for n in range(1, len(taken) + 2))
        free = next(each for each in numbered if name_key(each) not in taken)
        taken[name_key(free)] = free
    return list(taken.values())


def _heading(cell: str) -> str:
    return tidy(cell.replace(NO_SAVED_VALUE, "formula")).rstrip(": ")[:100] or "?"


def _header_at(lines: Lines) -> int | None:
    for number, line in list(lines.items())[:HEADER_WITHIN]:
        # "Name | Crowe | CA | 5" is a character sheet's line, and no header.
        valued = (starts_with_number(line.get(at + 1, "")) for at, cell in line.items() if meaning(cell) in FIGURES)
        if _is_header(line.values()) and not all(valued):
            return number
    return None


def _listed(sheet: Sheet, lines: Lines, start: int, sideways: bool) -> Found:
    def name(number: int, across: bool) -> str:
        return f"column {column_letters(number)}" if across else f"row {number}"

    found = Found([], [])
    header: dict[int, str] = {}
    headings: tuple[str, ...] = ()
    written: dict[int, str] = {}
    words: set[str] = set()
    for number, line in lines.items():
        place = f"{sheet.place}, {name(number, sideways)}"
        if number < start:
            found.remarks.append(
                f"{place} comes before the headings and is left out: “{_heading(min(line.items())[1])}”."
            )
        elif number == start or (not words.isdisjoint(line.values()) and _is_header(line.values())):
            header = dict(zip(line, _unique(map(_heading, line.values())), strict=True))
            headings, written, words = tuple(header.values()), line, set(line.values())
        elif is_total(line):
            found.remarks.append(f"{place} is left out as a total.")
        else:
            cells = {
                header.get(at) or name(at, not sideways).capitalize(): cell
                for at, cell in line.items()
                # A title merged from the headings over the characters is no value of theirs.
                if at in sheet.rows[number] or cell != written.get(at)
            }
            spare = () if line.keys() <= header.keys() else tuple(key for key in cells if key not in headings)
            found.records.append(Record(place, headings + spare, cells, number - 1 not in lines))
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
    cells = list(line.values())
    while cells:
        label = cells.pop(0)
        has_value = cells and not (cells[0].endswith(":") or (meaning(cells[0]) and len(cells) > 1))
        yield _heading(label), cells.pop(0) if has_value else ""


def _character_sheet(sheet: Sheet) -> Found | None:
    pairs = [pair for line in sheet.rows.values() for pair in _pairs(line) if pair[1] or meaning(pair[0])]
    labels = _unique(label for label, _ in pairs[:500])
    if not _is_header(labels):
        return None
    cells = {label: value for label, (_, value) in zip(labels, pairs, strict=False) if value}
    if not cells:
        return Found([], [f"{sheet.place} is a blank character sheet and is left out."])
    return Found([Record(sheet.place, tuple(labels), cells)], [])


def find_characters(sheet: Sheet) -> Found | None:
    rows = sheet.filled_down()
    if (start := _header_at(rows)) is not None:
        return _listed(sheet, rows, start, sideways=False)
    turned = sheet.on_its_side()
    start = _header_at(turned.rows)
    if start is not None and not _has_one_character(turned.rows, start):
        return _listed(turned, turned.filled_down(), start, sideways=True)
    return _character_sheet(sheet)
