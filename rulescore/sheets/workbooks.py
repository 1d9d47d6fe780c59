"""Any spreadsheet file, as sheets of text. An error or a formula with no saved result is never taken for a value.

openpyxl and xlrd do the reading, since both are pure Python and so also run in a browser. python-calamine cannot
replace them: it reads an error as an empty cell, and tells nothing of formulas or hidden rows.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulescore.core.files import disk
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.sheets.cells import (
    CODE_PAGES,
    MAX_MEGABYTES,
    Merge,
    Sheet,
    as_shown,
    filled_cells,
    from_text,
    sheet_place,
)

MAX_UNPACKED = 100 * disk.MEGABYTE
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (*WORKBOOKS, ".csv", ".tsv", ".txt")
# The first bytes of each kind of file. Both xlsx and ods are zip archives.
ZIP = b"PK\x03\x04"
XLS = b"\xd0\xcf\x11\xe0"


def _xls(data: bytes, name: str) -> Iterator[Sheet]:
    """The sheets of a workbook in Excel's old binary format."""
    import xlrd  # imported only when needed, like the other readers, so that pages open sooner

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_NUMBER:
                return as_shown(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
            case xlrd.XL_CELL_DATE:
                try:
                    moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
                except OverflowError:
                    return cell.value  # a number that only has a date's format
                if 0 <= cell.value < 1:  # a date is a count of days, so this is only a time of day
                    return moment.time()
                return moment
        return cell.value

    for sheet in book.sheets():
        place = sheet_place(name, sheet.name)
        if sheet.visibility:  # 0 means visible
            yield Sheet(place, {}, hidden=True)
            continue
        rows = (enumerate(map(value, row), 1) for row in sheet.get_rows())
        yield Sheet(
            place,
            filled_cells(place, enumerate(rows, 1)),
            # xlrd counts from 0 and leaves out the end of a range. We count from 1 and include it.
            merges=[Merge(top + 1, left + 1, bottom, right) for top, bottom, left, right in sheet.merged_cells],
            hidden_rows={index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden},
            hidden_columns={index + 1 for index, column in sheet.colinfo_map.items() if column.hidden},
        )


def _workbook(data: bytes, name: str) -> list[Sheet]:
    """The sheets of an xls, ods or xlsx file, told apart by what is in it."""
    if not data.startswith(ZIP):
        return list(_xls(data, name))
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            why = f"unpacked, the workbook is past the limit of {MAX_UNPACKED // disk.MEGABYTE} MB"
            raise Mistake(why, "Copy the roster to a smaller workbook.", place=name)
        if "content.xml" in archive.namelist():
            from rulescore.sheets.ods import read_ods

            with archive.open("content.xml") as content:
                return list(read_ods(content, name))
        from rulescore.sheets.xlsx import read_xlsx

        return list(read_xlsx(archive, name))


def read_sheets(data: bytes, name: str, code_page: str = "") -> list[Sheet]:
    """The sheets of a workbook or text file. `code_page` overrules the guess at a text file's encoding."""
    disk.within(len(data), MAX_MEGABYTES, "a workbook", name)
    if Path(name).suffix.lower() not in WORKBOOKS and not data.startswith((ZIP, XLS)):
        encoding = code_page or disk.encoding_of(data)
        sheet = from_text(disk.decode(data, name, encoding), name)
        if encoding in CODE_PAGES and not data.isascii():
            sheet = replace(sheet, code_page=encoding)
        return [sheet]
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
