"""OpenDocument sheets, from their XML.

calamine reads an error as an empty cell, and takes gigabytes for one stray cell far down a sheet.
odfpy loads the whole document before any limit can apply.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from .sheets import MAX_CELLS, NO_SAVED_VALUE, Line, Merge, Sheet, filled_cells, sheet_place

TABLE, OFFICE, TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text"))
SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
MOST_SPACES = 100
Parsing = Iterator[tuple[str, Element]]


def _words(node: Element) -> str:
    if node.tag in SPACES:
        return SPACES[node.tag] * min(int(node.get(f"{TEXT}c", 1)), MOST_SPACES)
    return (node.text or "") + "".join(_words(child) + (child.tail or "") for child in node)


def _value(cell: Element) -> Any:
    if figure := cell.get(f"{OFFICE}value"):
        return float(figure)
    if flag := cell.get(f"{OFFICE}boolean-value"):
        return flag.lower() == "true"
    if date := cell.get(f"{OFFICE}date-value"):
        return datetime.fromisoformat(date)
    paragraphs = cell.findall(f"{TEXT}p")
    if cell.get(f"{TABLE}formula") and not paragraphs and cell.get(f"{OFFICE}string-value") is None:
        return NO_SAVED_VALUE
    return (cell.get(f"{OFFICE}string-value") or "\n".join(map(_words, paragraphs))).strip()


def _count(node: Element, what: str) -> int:
    return int(node.get(f"{TABLE}number-{what}", 1))


def _cells(row: Element, number: int, merges: list[Merge]) -> Iterator[tuple[int, Any]]:
    column = 1
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        # What a merge covers is not on show.
        if cell.tag == f"{TABLE}table-cell" and (value := _value(cell)) != "":
            yield from ((column + n, value) for n in range(repeats))
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down * across > 1:
                merges.append(Merge(number, column, number + down - 1, column + across - 1))
        column += repeats


def _rows(parsing: Parsing, merges: list[Merge]) -> Iterator[Line]:
    number = 1
    for event, node in parsing:
        if (event, node.tag) == ("end", f"{TABLE}table"):
            return
        if (event, node.tag) == ("end", f"{TABLE}table-row"):
            repeats = _count(node, "rows-repeated")
            if cells := list(islice(_cells(node, number, merges), MAX_CELLS + 1)):
                yield from ((number + n, cells) for n in range(repeats))
            number += repeats
            node.clear()


def read_ods(content: IO[bytes], name: str) -> Iterator[Sheet]:
    parsing = iterparse(content, ("start", "end"))
    for event, node in parsing:
        if (event, node.tag) == ("start", f"{TABLE}table"):
            place = sheet_place(name, node.get(f"{TABLE}name", ""))
            merges: list[Merge] = []
            yield Sheet(place, filled_cells(place, _rows(parsing, merges)), merges)
