"""Excel's workbooks, by openpyxl's own sheet parser.

Only that parser gives a formula beside its saved value, with the merged cells and the hidden rows, in one pass.
"""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from rulescore.sheets.cells import (
    NO_SAVED_VALUE,
    Merge,
    NumberedRow,
    Sheet,
    as_shown,
    columns_between,
    filled_cells,
    sheet_place,
)

# Strict Open XML differs, in what we read, only by the names of its namespaces.
STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/": b"http://schemas.openxmlformats.org/spreadsheetml/2006/",
    b"http://purl.oclc.org/ooxml/officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
}
TRUE = ("1", "true")  # how XML writes a true attribute


class _Parser(WorkSheetParser):
    """Reads one sheet, giving numbers the unit of their format and marking formulas that have no saved value."""

    def __init__(self, xml: bytes, sheet: Any, reader: Any, uncalculated: bool) -> None:
        super().__init__(
            io.BytesIO(xml),
            reader.shared_strings,
            data_only=True,
            epoch=reader.wb.epoch,
            date_formats=reader.wb._date_formats,
            timedelta_formats=reader.wb._timedelta_formats,
        )
        self._sheet = sheet
        self._uncalculated = uncalculated

    def parse_cell(self, element: Element) -> Any:
        cell = super().parse_cell(element)
        value = cell["value"]
        # A formula whose saved value is empty text has the type "str".
        empty = value is None and cell["data_type"] != "str"
        placeholder = value == 0 and self._uncalculated  # see `read_xlsx`
        if (empty or placeholder) and element.find(FORMULA_TAG) is not None:
            cell["value"] = NO_SAVED_VALUE
        elif isinstance(value, str):
            cell["value"] = unescape(value)
        elif cell["data_type"] == "n" and value is not None and cell["style_id"]:  # a formatted number
            cell["value"] = as_shown(value, ReadOnlyCell(self._sheet, **cell).number_format or "")
        return cell

    def lines(self) -> Iterator[NumberedRow]:
        for number, cells in self.parse():
            yield number, ((cell["column"], cell["value"]) for cell in cells)


def _as_ordinary(archive: ZipFile) -> io.BytesIO:
    """A copy of the workbook in ordinary Open XML, since openpyxl does not read Strict."""
    out = io.BytesIO()
    with ZipFile(out, "w") as copy:
        for part in archive.namelist():
            content = archive.read(part)
            for strict, ordinary in STRICT.items():
                content = content.replace(strict, ordinary)
            copy.writestr(part, content)
    return out


def _without_empty_tail(xml: bytes) -> bytes:
    """A sheet's XML, cut after its last value. Sheets are often formatted far below it, which is slow to parse."""
    end = xml.rfind(b"</sheetData>")
    # These tags close a value, an inline string and a formula.
    last_content = max(xml.rfind(mark, 0, end) for mark in (b"</v>", b"</is>", b"</f>"))
    if end < 0 or last_content < 0:
        return xml
    return xml[: xml.index(b"</row>", last_content)] + b"</row>" + xml[end:]


def read_xlsx(archive: ZipFile, name: str) -> Iterator[Sheet]:
    """The sheets of an xlsx file. A hidden one is given without its cells."""
    reader: Any = ExcelReader(_as_ordinary(archive), read_only=True, data_only=True, keep_links=False)
    reader.read()
    # A program that cannot work out formulas saves 0 for each, and asks for them to be worked out on opening.
    settings = reader.archive.read(reader.parser.workbook_part_name)
    uncalculated = re.search(rb'fullCalcOnLoad="(1|true)"', settings) is not None
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}  # each sheet's XML file
    for sheet in reader.wb.worksheets:
        place = sheet_place(name, sheet.title)
        if sheet.sheet_state != "visible":
            yield Sheet(place, {}, hidden=True)
            continue
        xml = _without_empty_tail(reader.archive.read(parts[sheet.title]))
        parser = _Parser(xml, sheet, reader, uncalculated)
        rows = filled_cells(place, parser.lines())
        merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
        hidden_columns: set[int] = set()
        for span in parser.column_dimensions.values():
            if span.get("hidden") in TRUE:
                hidden_columns.update(columns_between(int(span["min"]), int(span["max"])))
        yield Sheet(
            place,
            rows,
            merges=[Merge(cells.min_row, cells.min_col, cells.max_row, cells.max_col) for cells in merged],
            hidden_rows={int(number) for number, row in parser.row_dimensions.items() if row.get("hidden") in TRUE},
            hidden_columns=hidden_columns,
        )
