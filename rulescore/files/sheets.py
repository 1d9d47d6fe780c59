"""Spreadsheets of any kind, as sheets of text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..rules.problems import Mistake, ScenarioError
from . import disk
from .quantities import starts_with_number

MAX_MEGABYTES = 20
MAX_UNPACKED = 100 * disk.MEGABYTE
MAX_CELLS = 200_000
SNIFFED = 5000
FORMULA_STARTS = ("=", "+", "-", "@")
TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|average):?")
NO_SAVED_VALUE = "\0formula"
BARE_FORMULA = re.compile(
    rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^>]*/>)(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</(?:\w+:)?c>"
)


class Sheet(NamedTuple):
    place: str  # the file, and the sheet's name if it has one
    rows: dict[int, dict[int, str]]  # the cells that hold something, by row and column, from 1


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


def _sheet(place: str, rows: Iterable[Any]) -> Sheet:
    kept, cells = {}, 0
    for number, row in enumerate(rows, 1):
        if row.count(None) < len(row):
            texts = ((column, _text(value)) for column, value in enumerate(row, 1) if value is not None)
            if filled := {column: text for column, text in texts if text}:
                kept[number] = filled
                if (cells := cells + len(filled)) > MAX_CELLS:
                    why = f"the sheet is past the limit of {MAX_CELLS:,} filled cells"
                    raise Mistake(why, "Copy what is needed to a smaller workbook.", place=place)
    return Sheet(place, kept)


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
        return _sheet(name, ([c[1:] if c[:1] == "'" and looks_like_formula(c) else c for c in row] for row in rows))
    except csv.Error as error:
        fix = "Look for a quotation mark that is not closed, or save it again as CSV."
        raise Mistake(
            f"the text cannot be split into cells ({error})", fix, place=f"{name}, row {rows.line_num}"
        ) from None


def _marking_bare_formulas(values: Any, formulas: Any) -> Iterator[list[Any]]:
    formulas.reset_dimensions()
    for saved, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        # A formula whose saved value is empty text has the type "str".
        yield [
            NO_SAVED_VALUE if cell.value is None and other.data_type == "f" and cell.data_type != "str" else cell.value
            for cell, other in zip(saved, written, strict=True)
        ]


def _last_filled_row(xml: bytes) -> int:
    """Sheets are often formatted far below their last value, and reading that is slow. 0 if it cannot be told."""
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"))
    row = re.compile(rb'<row r="(\d+)"').match(xml, max(0, xml.rfind(b"<row", 0, last_value)))
    return 1 if last_value < 0 else int(row[1]) if row else 0


def _xlsx(data: bytes, archive: zipfile.ZipFile, name: str) -> list[Sheet]:
    """openpyxl, since calamine cannot tell an empty cell from an error or an unworked formula."""
    import openpyxl

    parts = [archive.read(part) for part in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", part)]
    suspect = any(b"f>" in xml and BARE_FORMULA.search(xml) for xml in parts)
    last_rows = [_last_filled_row(xml) for xml in parts]
    last = max(last_rows) if last_rows and all(last_rows) else None
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if suspect else None
        sheets = []
        for sheet in book.worksheets:
            # A file's own note of its size may be wrong.
            sheet.reset_dimensions()
            saved = sheet.iter_rows(max_row=last, values_only=True)
            rows = _marking_bare_formulas(sheet, formulas[sheet.title]) if formulas else saved
            sheets.append(_sheet(f"{name}, sheet {sheet.title}", rows))
    return sheets


def _workbook(data: bytes, name: str) -> list[Sheet]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                why = f"unpacked, the workbook is past the limit of {MAX_UNPACKED // disk.MEGABYTE} MB"
                raise Mistake(why, "Copy the roster to a smaller workbook.", place=name)
            if "xl/workbook.xml" in archive.namelist():
                return _xlsx(data, archive, name)
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        _sheet(f"{name}, sheet {title}", book.get_sheet_by_name(title).to_python(skip_empty_area=False))
        for title in book.sheet_names
    ]


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    disk.within(len(data), MAX_MEGABYTES, "a workbook", name)
    if Path(name).suffix.lower() not in (".xlsx", ".xlsm", ".xls", ".ods"):
        return [from_text(disk.decode(data, name), name)]
    try:
        return _workbook(data, name)
    except ScenarioError:
        raise
    except Exception:
        # A damaged workbook can fail in any of the zip, XML and cell readers.
        why = "this is not a workbook that can be read: it may be damaged, locked, or another kind of file"
        raise Mistake(why, "Open it in your spreadsheet and save it again as xlsx or csv.", place=name) from None


def open_sheets(path: Path) -> list[Sheet]:
    return read_sheets(disk.read(path, MAX_MEGABYTES, "a workbook"), path.name)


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
