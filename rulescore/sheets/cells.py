"""A sheet of text, and its plainest form: CSV.

The standard library splits CSV. clevercsv guesses dialects better, but has no wheel that runs in a browser.
"""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from rulescore.core.files import disk
from rulescore.core.files.safe_csv import to_csv as to_csv
from rulescore.core.files.safe_csv import unguarded
from rulescore.core.model.problems import Mistake
from rulescore.core.notation.quantities import starts_with_number

MAX_MEGABYTES = 20
MAX_CELLS = 200_000
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # as in a spreadsheet
SNIFFED = 20_000
DELIMITERS = "\t,;|"
UTF8_MARK = "\ufeff"  # without it, Excel misreads a csv
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac-roman": "Old Macintosh",
}
TOTAL = re.compile(r"(?i)(?:\w+ |sub)?totals?:?|(?:(\w+) )?(?:sum|average):?")
GROUPS = frozenset({"grand", "overall", "group", "party", "side", "squad", "team"})
# Spreadsheets translate their errors, which keep their shape: #NAME? is #NOM?, #¿NOMBRE? or #ИМЯ?.
CAPITAL = r"[^\W\da-z]"
ERROR = re.compile(
    rf"#[¡¿]?{CAPITAL}({CAPITAL}|[/0.]){{1,20}}[!?]|#({CAPITAL}/{CAPITAL}|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)"
    r"|(Err\w*|Fehler|Fout|Ошибка)\s?:[57]\d\d"
)
UNIT = re.compile(
    r"(?i)(?<![a-z])(?:in )?(lbs?|pounds|kgs?|kilo(?:gram(?:me)?)?s?|grams|oz|stone|secs?|seconds"
    r"|ft|feet|yds?|yards|met(?:er|re)s|hexes|(?<![^(\[ ])[gms]|%)(?![a-z])"
)
SCALED = re.compile(r"[0#],+(?![0#,])")  # a format that shows thousands or millions: the M of 2.5M is no unit
SECTION = re.compile(r"(?i)\W.*|.*:|(the )?(players?|party|n?pcs|enemies|allies|opponents|(player )?characters)")
NOTHING = frozenset({"-", "–", "—", "n/a", "none"})
DITTOS = frozenset({"ditto", '"', "”", "〃", "as above", "same as above"})
NO_SAVED_VALUE = "\0formula"

Lines = dict[int, dict[int, str]]
NumberedRow = tuple[int, Iterable[tuple[int, Any]]]  # a row's number, and its values by column


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Sheet:
    place: str  # the file, and the sheet's name if it has one
    rows: Lines  # the cells that hold something, by row and column, from 1
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    hidden: bool = False
    code_page: str = ""  # of text that is not Unicode, and so could have been meant in another

    def remarks(self) -> list[str]:
        if self.code_page:
            read = f"{self.place} is not UTF-8, and is read as {CODE_PAGES[self.code_page]}."
            return [f"{read} If its letters look wrong, save it as “CSV UTF-8”."]
        return [f"{self.place} is hidden and is left out."] if self.hidden else []

    def on_its_side(self) -> "Sheet":
        columns: Lines = {}
        for row, line in self.rows.items():
            for column, cell in line.items():
                columns.setdefault(column, {})[row] = cell
        merges = [Merge(left, top, right, bottom) for top, left, bottom, right in self.merges]
        rows = dict(sorted(columns.items()))
        return Sheet(self.place, rows, merges, hidden_rows=self.hidden_columns, hidden_columns=self.hidden_rows)

    def filled_down(self) -> Lines:
        """A cell merged over several rows belongs to each of them that holds anything else."""
        numbers, cells = list(self.rows), 0
        shared: Lines = {}
        for top, left, bottom, _ in self.merges:
            if text := self.rows.get(top, {}).get(left):
                for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    shared.setdefault(number, {})[left] = text
                    cells += 1
                    _within_limit(cells, self.place)
        return self.rows | {number: dict(sorted((self.rows[number] | line).items())) for number, line in shared.items()}


def _text(value: Any) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # all the digits that a spreadsheet keeps
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return re.sub(r"\r+\n?", "\n", str(value)).strip()


def unit(words: str) -> str:
    """The unit that a heading or a format gives its figures, as in "Load (kilograms)", or ""."""
    match = UNIT.search(words)
    return match[1] if match else ""


def as_shown(value: float, number_format: str) -> float | str:
    """A cell that shows 60% holds 0.6, unless its % is quoted. One that shows 20 kg may hold just 20."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format):
        return f"{_text(value * 100.0)}%"
    if SCALED.search(number_format):
        return value
    words = re.sub(r'General|[_*].|[\d#?$"]', " ", number_format.replace("\\", ""))
    shown = unit(words)
    return f"{_text(value)} {shown}".replace(" %", "%") if shown else value


def columns_between(first: int, last: int) -> range:
    return range(first, min(last, MAX_COLUMNS) + 1)


def sheet_place(file: str, title: str) -> str:
    return f"{file}, sheet {title}"


def _within_limit(cells: int, place: str) -> None:
    if cells > MAX_CELLS:
        why = f"the sheet is past the limit of {MAX_CELLS:,} filled cells"
        raise Mistake(why, "Copy what is needed to a smaller workbook.", place=place)


def filled_cells(place: str, rows: Iterable[NumberedRow]) -> Lines:
    kept, cells = {}, 0
    for number, row in rows:
        texts = ((column, _text(value)) for column, value in row if value is not None)
        if filled := {column: text for column, text in texts if text}:
            kept[number] = filled
            cells += len(filled)
            _within_limit(cells, place)
    return kept


def _delimiter(text: str) -> str:
    """The one that splits the most rows, and then into the most cells."""

    def splits(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(text[:SNIFFED], newline=""), delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for row in rows if len(row) > 1]
        return len(widths), sum(widths)

    return max(DELIMITERS, key=splits)


def _quoting_nicknames(text: str, delimiter: str) -> str:
    """Spreadsheets copy a cell such as `"Doc" Holliday` bare, where CSV would have it in further quotes."""
    edge = rf"{re.escape(delimiter)}\r\n"
    cell = rf'(?<![^{edge}]) *(?:("(?:[^"]|"")*+") *(?![^{edge}])|("[^"{edge}]*"[^{edge}]+))'

    def quoted(match: re.Match[str]) -> str:
        return match[1] or '"{}"'.format(match[2].replace('"', '""'))

    return re.sub(cell, quoted, text) if '"' in text else text


def from_text(text: str, name: str) -> Sheet:
    """CSV, TSV or pasted cells."""
    disk.within(len(text), MAX_MEGABYTES, "a workbook", name)
    if "\0" in text:
        raise Mistake("this is not plain text: it has a NUL character", "Save it again as xlsx or csv.", place=name)
    delimiter = _delimiter(text)
    # A spreadsheet also saves the empty rows that were only formatted.
    text = text.rstrip(f"{delimiter} \r\n")
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise Mistake(f"the text is past the limit of {MAX_ROWS:,} rows", "Remove the empty ones.", place=name)
    source = io.StringIO(_quoting_nicknames(text, delimiter), newline="")
    rows = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        lines = ((number, enumerate(map(unguarded, row), 1)) for number, row in enumerate(rows, 1) if any(row))
        return Sheet(name, filled_cells(name, lines))
    except csv.Error as error:
        why = f"the text cannot be split into cells ({error})"
        fix = "Look for a quotation mark that is not closed, or save it again as CSV."
        raise Mistake(why, fix, place=f"{name}, row {rows.line_num}") from None


def is_total(line: dict[int, str], sheet: Sheet) -> bool:
    """Joe Average is someone. "Raiders Average" is not, where another cell says Raiders."""
    first, *rest = line.values()
    total = TOTAL.fullmatch(first)
    if not total or not all(starts_with_number(cell) or cell == NO_SAVED_VALUE for cell in rest):
        return False
    whose = total[1]
    return not whose or whose.casefold() in GROUPS or any(whose in row.values() for row in sheet.rows.values())


def is_caption(words: str, capitals: bool = False) -> bool:
    """Whether a lone cell reads as a section's title. With `capitals`, everything else is written in them too."""
    return bool(SECTION.fullmatch(words)) or (words.isupper() and not capitals)


def readable(cell: str) -> str:
    if cell == NO_SAVED_VALUE:
        why = "this cell is a formula with no saved value"
        raise Mistake(why, "Open the workbook in your spreadsheet and save it, or type the value.")
    if ERROR.fullmatch(cell):
        raise Mistake(f'this cell holds the error "{cell}"', "Mend its formula, or type the value.")
    if cell.casefold() in DITTOS:
        raise Mistake("this cell only says “the same again”", "Write the value out.")
    return cell


def column_letters(number: int) -> str:
    above, letter = divmod(number - 1, 26)
    return (column_letters(above) if above else "") + chr(ord("A") + letter)
