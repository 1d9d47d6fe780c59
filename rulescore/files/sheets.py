"""A sheet of text, and its plainest form: CSV."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ..rules.problems import Mistake
from . import disk
from .quantities import starts_with_number

MAX_MEGABYTES = 20
MAX_CELLS = 200_000
SNIFFED = 5000
FORMULA_STARTS = ("=", "+", "-", "@")
TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|average):?")
NO_SAVED_VALUE = "\0formula"

Lines = dict[int, dict[int, str]]
Line = tuple[int, Iterable[tuple[int, Any]]]  # a row's number, and its values by column


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class Sheet(NamedTuple):
    place: str  # the file, and the sheet's name if it has one
    rows: Lines  # the cells that hold something, by row and column, from 1
    merges: Sequence[Merge] = ()

    def on_its_side(self) -> "Sheet":
        columns: Lines = {}
        for row, line in self.rows.items():
            for column, cell in line.items():
                columns.setdefault(column, {})[row] = cell
        merges = [Merge(left, top, right, bottom) for top, left, bottom, right in self.merges]
        return Sheet(self.place, dict(sorted(columns.items())), merges)

    def filled_down(self) -> Lines:
        """A cell merged over several rows belongs to each of them that holds anything else."""
        numbers, cells = list(self.rows), 0
        shared: Lines = {}
        for top, left, bottom, _ in self.merges:
            if text := self.rows.get(top, {}).get(left):
                for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    shared.setdefault(number, {})[left] = text
                    _within_limit(cells := cells + 1, self.place)
        return self.rows | {number: dict(sorted((self.rows[number] | line).items())) for number, line in shared.items()}


def looks_like_formula(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(FORMULA_STARTS) and not re.fullmatch(r"'*-[\d.]+", text)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell for cell in row]
        for row in (header, *rows)
    )
    return out.getvalue()


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).strip()


def sheet_place(file: str, title: str) -> str:
    return f"{file}, sheet {title}"


def _within_limit(cells: int, place: str) -> None:
    if cells > MAX_CELLS:
        why = f"the sheet is past the limit of {MAX_CELLS:,} filled cells"
        raise Mistake(why, "Copy what is needed to a smaller workbook.", place=place)


def numbered(rows: Iterable[Sequence[Any]]) -> Iterator[Line]:
    for number, row in enumerate(rows, 1):
        if row.count(None) < len(row):
            yield number, enumerate(row, 1)


def filled_cells(place: str, rows: Iterable[Line]) -> Lines:
    kept, cells = {}, 0
    for number, row in rows:
        texts = ((column, _text(value)) for column, value in row if value is not None)
        if filled := {column: text for column, text in texts if text}:
            kept[number] = filled
            _within_limit(cells := cells + len(filled), place)
    return kept


def from_text(text: str, name: str) -> Sheet:
    """CSV, TSV or pasted cells."""
    import clevercsv  # imported on use, like the workbook readers, so that pages open sooner

    disk.within(len(text), MAX_MEGABYTES, "a workbook", name)
    if "\0" in text:
        raise Mistake("this is not plain text: it has a NUL character", "Save it again as xlsx or csv.", place=name)
    dialect = clevercsv.Sniffer().sniff(text[:SNIFFED], delimiters=[",", ";", "\t", "|"]) if text.strip() else None
    rows = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=(dialect and dialect.delimiter) or ",",
        skipinitialspace=True,
        strict=True,
    )
    try:
        # An export guards a would-be formula with an apostrophe.
        plain = ([c[1:] if c[:1] == "'" and looks_like_formula(c) else c for c in row] for row in rows)
        return Sheet(name, filled_cells(name, numbered(plain)))
    except csv.Error as error:
        fix = "Look for a quotation mark that is not closed, or save it again as CSV."
        raise Mistake(
            f"the text cannot be split into cells ({error})", fix, place=f"{name}, row {rows.line_num}"
        ) from None


def is_total(line: dict[int, str]) -> bool:
    first, *rest = line.values()
    return bool(TOTAL.fullmatch(first)) and all(starts_with_number(cell) or cell == NO_SAVED_VALUE for cell in rest)


def readable(cell: str) -> str:
    if cell == NO_SAVED_VALUE:
        why = "this cell is a formula with no saved value"
        raise Mistake(why, "Open the workbook in your spreadsheet and save it, or type the value.")
    return cell


def column_letters(number: int) -> str:
    above, letter = divmod(number - 1, 26)
    return (column_letters(above) if above else "") + chr(ord("A") + letter)
