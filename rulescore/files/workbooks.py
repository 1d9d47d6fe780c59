"""Any spreadsheet file, as sheets of text. An error or an unworked formula is never taken for an empty cell."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..rules.problems import Mistake, ScenarioError
from . import disk
from .ods import read_ods
from .sheets import MAX_MEGABYTES, NO_SAVED_VALUE, Merge, Sheet, filled_cells, from_text, numbered, sheet_place

MAX_UNPACKED = 100 * disk.MEGABYTE
BARE_FORMULA = re.compile(
    rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^>]*/>)(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</(?:\w+:)?c>"
)
MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')


def _marking_bare_formulas(values: Any, formulas: Any) -> Iterator[list[Any]]:
    formulas.reset_dimensions()
    for saved, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        # A formula whose saved value is empty text has the type "str".
        yield [
            NO_SAVED_VALUE if cell.value is None and other.data_type == "f" and cell.data_type != "str" else cell.value
            for cell, other in zip(saved, written, strict=True)
        ]


def _last_filled_row(xml: bytes) -> int | None:
    """Sheets are often formatted far below their last value, and reading that is slow."""
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"))
    row = re.compile(rb'<row r="(\d+)"').match(xml, max(0, xml.rfind(b"<row", 0, last_value)))
    return 1 if last_value < 0 else int(row[1]) if row else None


def _xlsx(data: bytes, archive: zipfile.ZipFile, name: str) -> Iterator[Sheet]:
    import openpyxl
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import coordinate_to_tuple

    # This is all that load_workbook does, and its parser knows which part of the file holds each sheet.
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    formulas = None
    for sheet in reader.wb.worksheets:
        xml, place = archive.read(parts[sheet.title]), sheet_place(name, sheet.title)
        # A file's own note of its size may be wrong.
        sheet.reset_dimensions()
        rows: Iterable[Sequence[Any]] = sheet.iter_rows(max_row=_last_filled_row(xml), values_only=True)
        if b"f>" in xml and BARE_FORMULA.search(xml):
            formulas = formulas or openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            rows = _marking_bare_formulas(sheet, formulas[sheet.title])
        # openpyxl gives merged ranges only when it loads every empty cell too.
        merges = [
            Merge(*coordinate_to_tuple(first.decode()), *coordinate_to_tuple(last.decode()))
            for first, last in MERGED_RANGE.findall(xml)
        ]
        yield Sheet(place, filled_cells(place, numbered(rows)), merges)


def _xls(data: bytes, name: str) -> Iterator[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    readers = {
        xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
        xlrd.XL_CELL_BOOLEAN: bool,
        xlrd.XL_CELL_DATE: lambda days: xlrd.xldate_as_datetime(days, book.datemode),
    }
    for sheet in book.sheets():
        place = sheet_place(name, sheet.name)
        rows = ([readers[c.ctype](c.value) if c.ctype in readers else c.value for c in row] for row in sheet.get_rows())
        merges = [Merge(top + 1, left + 1, bottom, right) for top, bottom, left, right in sheet.merged_cells]
        yield Sheet(place, filled_cells(place, numbered(rows)), merges)


def _workbook(data: bytes, name: str) -> list[Sheet]:
    # An xls file may have a zip, its theme, inside it.
    if not data.startswith(b"PK"):
        return list(_xls(data, name))
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            why = f"unpacked, the workbook is past the limit of {MAX_UNPACKED // disk.MEGABYTE} MB"
            raise Mistake(why, "Copy the roster to a smaller workbook.", place=name)
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as content:
                return list(read_ods(content, name))
        return list(_xlsx(data, archive, name))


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
