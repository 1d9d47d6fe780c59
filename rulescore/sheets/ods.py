"""OpenDocument sheets, from their XML.

odfpy, the one pure library for them, loads the whole document before any limit can apply.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from rulescore.sheets.cells import (
    ERROR,
    MAX_CELLS,
    NO_SAVED_VALUE,
    Merge,
    NumberedRow,
    Sheet,
    as_shown,
    columns_between,
    filled_cells,
    sheet_place,
)

# XML namespaces, as ElementTree writes them before a tag or an attribute.
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
MOST_SPACES = 100  # in a row: the attribute text:c gives a repeat count, which could be huge
Parsing = Iterator[tuple[str, Element]]  # what iterparse yields: "start" or "end", and the element


def _words(node: Element) -> str:
    """The text in an element, with its spaces and line breaks."""
    if node.tag in SPACES:
        return SPACES[node.tag] * min(int(node.get(f"{TEXT}c", 1)), MOST_SPACES)
    return (node.text or "") + "".join(_words(child) + (child.tail or "") for child in node)


def _number(value: float, shown: str, kind: str | None) -> float | str:
    """A number with the unit that it is shown in, if it has one."""
    if kind == "percentage":
        return as_shown(value, "0%")
    digits_shown = sum(map(str.isdigit, shown))
    if abs(value) >= 10**digits_shown:
        return value  # it is shown in thousands or millions
    # The shown text is passed as a quoted number format, from which `as_shown` picks out any unit.
    return as_shown(value, '"' + shown.replace('"', "") + '"')


def _value(cell: Element) -> Any:
    """What a cell holds: a number, a boolean, a date or text."""
    paragraphs = cell.findall(f"{TEXT}p")
    shown = "\n".join(map(_words, paragraphs)).strip()
    if ERROR.fullmatch(shown):
        return shown  # Excel saves 0 as its value
    if figure := cell.get(f"{OFFICE}value"):
        return _number(float(figure), shown, cell.get(f"{OFFICE}value-type"))
    if flag := cell.get(f"{OFFICE}boolean-value"):
        return flag.lower() == "true"
    if date := cell.get(f"{OFFICE}date-value"):
        try:
            return datetime.fromisoformat(date)
        except ValueError:
            return shown
    if cell.get(f"{TABLE}formula") and not paragraphs and cell.get(f"{OFFICE}string-value") is None:
        return NO_SAVED_VALUE
    return (cell.get(f"{OFFICE}string-value") or shown).strip()


def _is_hidden(node: Element) -> bool:
    return node.get(f"{TABLE}visibility", "visible") != "visible"


def _count(node: Element, what: str) -> int:
    """How many rows or columns an element repeats over, or spans."""
    return int(node.get(f"{TABLE}number-{what}", 1))


def _cells(row: Element, number: int, merges: list[Merge]) -> Iterator[tuple[int, Any]]:
    """A row's values, each with its column. Its merged cells are added to `merges`."""
    column = 1
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        # A cell hidden under a merged one has another tag, covered-table-cell, and counts as empty.
        value = _value(cell) if cell.tag == f"{TABLE}table-cell" else ""
        if value != "":
            yield from ((column + n, value) for n in range(repeats))
            down = _count(cell, "rows-spanned")
            across = _count(cell, "columns-spanned")
            if down * across > 1:
                merges.append(Merge(number, column, number + down - 1, column + across - 1))
        column += repeats


def _rows(parsing: Parsing, sheet: Sheet) -> Iterator[NumberedRow]:
    """The rows of the sheet that is being parsed. What is merged or hidden is noted in `sheet` on the way."""
    row = column = 1
    for event, node in parsing:
        if event == "start":
            continue
        if node.tag == f"{TABLE}table":
            return
        if node.tag == f"{TABLE}table-column":
            repeats = _count(node, "columns-repeated")
            if _is_hidden(node):
                sheet.hidden_columns.update(columns_between(column, column + repeats - 1))
            column += repeats
        elif node.tag == f"{TABLE}table-row":
            repeats = _count(node, "rows-repeated")
            # A cell may repeat any number of times, so read no more than just past the limit.
            cells = list(islice(_cells(node, row, sheet.merges), MAX_CELLS + 1))
            if cells:
                for number in range(row, row + repeats):
                    if _is_hidden(node):
                        sheet.hidden_rows.add(number)
                    yield number, cells
            row += repeats
            node.clear()  # frees the memory of a row that has been read


def read_ods(content: IO[bytes], name: str) -> Iterator[Sheet]:
    """The sheets in a document's content.xml."""
    parsing = iterparse(content, ("start", "end"))
    hiding_styles = set()  # a sheet is hidden by having one of these styles
    for event, node in parsing:
        if (event, node.tag) == ("end", f"{STYLE}style"):
            if node.find(f"{STYLE}table-properties[@{TABLE}display='false']") is not None:
                hiding_styles.add(node.get(f"{STYLE}name"))
        elif (event, node.tag) == ("start", f"{TABLE}table"):
            hidden = node.get(f"{TABLE}style-name") in hiding_styles
            sheet = Sheet(sheet_place(name, node.get(f"{TABLE}name", "")), {}, hidden=hidden)
            if not hidden:
                sheet.rows.update(filled_cells(sheet.place, _rows(parsing, sheet)))
            yield sheet
