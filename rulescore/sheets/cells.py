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
from string import ascii_uppercase
from typing import Any, NamedTuple

from rulescore.core.files import disk
from rulescore.core.files.safe_csv import unguarded
from rulescore.core.model.problems import Mistake
from rulescore.core.notation.quantities import starts_with_number

MAX_MEGABYTES = 20
MAX_CELLS = 200_000
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # as in a spreadsheet
SNIFFED = 20_000  # the characters that are looked at to find the delimiter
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
TOTAL = re.compile(r"(?i)(?:\w+ |sub)?totals?:?|(?:(?P<whose>\w+) )?(?:sum|average):?")
GROUPS = frozenset({"grand", "overall", "group", "party", "side", "squad", "team"})
# Spreadsheets translate their errors, which keep their shape: #NAME? is #NOM?, #¿NOMBRE? or #ИМЯ?.
CAPITAL = r"[^\W\da-z]"  # a letter of any alphabet, but not a to z
ERROR = re.compile(
    rf"#[¡¿]?{CAPITAL}({CAPITAL}|[/0.]){{1,20}}[!?]|#({CAPITAL}/{CAPITAL}|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)"
    r"|(Err\w*|Fehler|Fout|Ошибка)\s?:[57]\d\d"
)
# A lone g, m or s is a unit only at the start, or after a space or an opening bracket.
UNIT = re.compile(
    r"(?i)(?<![a-z])(?:in )?(lbs?|pounds|kgs?|kilo(?:gram(?:me)?)?s?|grams|oz|stone|secs?|seconds"
    r"|ft|feet|yds?|yards|met(?:er|re)s|hexes|(?<![^(\[ ])[gms]|%)(?![a-z])"
)
SCALED = re.compile(r"[0#],+(?![0#,])")  # a format that shows thousands or millions: the M of 2.5M is no unit
SECTION = re.compile(r"(?i)\W.*|.*:|(the )?(players?|party|n?pcs|enemies|allies|opponents|(player )?characters)")
NOTHING = frozenset({"-", "–", "—", "n/a", "none"})
DITTOS = frozenset({"ditto", '"', "”", "〃", "as above", "same as above"})
NO_SAVED_VALUE = "\0formula"  # stands for a formula that was saved without its value

Line = dict[int, str]  # a row's filled cells, by column
Lines = dict[int, Line]
NumberedRow = tuple[int, Iterable[tuple[int, Any]]]  # a row's number, and its values by column


class Merge(NamedTuple):
    """A block of cells merged into one."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook, or a CSV file, with every cell as text."""

    place: str  # the file, and the sheet's name if it has one
    rows: Lines  # the cells that hold something, by row and column, from 1
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    hidden: bool = False
    code_page: str = ""  # of text that is not Unicode, and so could have been meant in another

    def remarks(self) -> list[str]:
        """What the user should be told about how it was read."""
        if self.code_page:
            read = f"{self.place} does not say what alphabet it is in, so it is read as {CODE_PAGES[self.code_page]}."
            return [f"{read} If its letters look wrong, save it as “CSV UTF-8”."]
        if self.hidden:
            return [f"{self.place} is hidden and is left out."]
        return []

    def on_its_side(self) -> "Sheet":
        """The same sheet, with its rows as columns."""
        columns: Lines = {}
        for row, line in self.rows.items():
            for column, cell in line.items():
                columns.setdefault(column, {})[row] = cell
        merges = [Merge(left, top, right, bottom) for top, left, bottom, right in self.merges]
        rows = dict(sorted(columns.items()))
        return Sheet(self.place, rows, merges, hidden_rows=self.hidden_columns, hidden_columns=self.hidden_rows)

    def filled_down(self) -> Lines:
        """Its rows, with a cell that is merged over several copied into each of them that holds anything else."""
        rows = {number: dict(line) for number, line in self.rows.items()}
        numbers = list(rows)
        copies = 0
        for top, left, bottom, _ in self.merges:
            if text := self.rows.get(top, {}).get(left):
                for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                    rows[number][left] = text
                    copies += 1
                    _within_limit(copies, self.place)
        return {number: dict(sorted(line.items())) for number, line in rows.items()}


def _text(value: Any) -> str:
    """A cell's value, as text."""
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
    """A number with the unit that its format shows. 60% is held as 0.6, unless the % is quoted; 20 kg as 20."""
    if "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format):
        return f"{_text(value * 100.0)}%"
    if SCALED.search(number_format):
        return value
    # Without the format's own codes, only the words that it prints are left.
    words = re.sub(r'General|[_*].|[\d#?$"]', " ", number_format.replace("\\", ""))
    if shown := unit(words):
        return f"{_text(value)} {shown}".replace(" %", "%")
    return value


def columns_between(first: int, last: int) -> range:
    return range(first, min(last, MAX_COLUMNS) + 1)


def sheet_place(file: str, title: str) -> str:
    return f"{file}, sheet {title}"


def _within_limit(cells: int, place: str) -> None:
    if cells > MAX_CELLS:
        why = f"the sheet is past the limit of {MAX_CELLS:,} filled cells"
        raise Mistake(why, "Copy what is needed to a smaller workbook.", place=place)


def filled_cells(place: str, rows: Iterable[NumberedRow]) -> Lines:
    """The cells that hold something, as text."""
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
    """The text with a cell such as `"Doc" Holliday` quoted as CSV needs. Spreadsheets copy it bare."""
    if '"' not in text:
        return text
    edge = rf"{re.escape(delimiter)}\r\n"  # the characters that end a cell
    well_quoted = rf'(?P<whole>"(?:[^"]|"")*+") *(?![^{edge}])'
    nickname = rf'(?P<bare>"[^"{edge}]*"[^{edge}]+)'

    def quoted(cell: re.Match[str]) -> str:
        return cell["whole"] or '"' + cell["bare"].replace('"', '""') + '"'

    return re.sub(rf"(?<![^{edge}]) *(?:{well_quoted}|{nickname})", quoted, text)


def from_text(text: str, name: str) -> Sheet:
    """The sheet in CSV, TSV or pasted cells."""
    disk.within(len(text), MAX_MEGABYTES, "a workbook", name)
    if "\0" in text:
        raise Mistake("this is not plain text", "Save it again as xlsx or csv.", place=name)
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
    except csv.Error:
        why = "the text cannot be split into cells"
        fix = "Look for a quotation mark that is not closed, or save it again as CSV."
        raise Mistake(why, fix, place=f"{name}, row {rows.line_num}") from None


def is_total(line: Line, sheet: Sheet) -> bool:
    """Whether a row sums others up. "Raiders Average" does, if another cell says Raiders; Joe Average is someone."""
    first, *rest = line.values()
    total = TOTAL.fullmatch(first)
    if not total or not all(starts_with_number(cell) or cell == NO_SAVED_VALUE for cell in rest):
        return False
    whose = total["whose"]
    if not whose or whose.casefold() in GROUPS:
        return True
    return any(whose in row.values() for row in sheet.rows.values())


def is_caption(words: str) -> bool:
    """Whether a lone cell reads as a section's title."""
    return words.isupper() or bool(SECTION.fullmatch(words))


def readable(cell: str) -> str:
    """The cell's text. Raises Mistake if it holds an error, a ditto or a formula with no value."""
    if cell == NO_SAVED_VALUE:
        why = "this cell is a formula with no saved value"
        raise Mistake(why, "Open the workbook in your spreadsheet and save it, or type the value.")
    if ERROR.fullmatch(cell):
        raise Mistake(f'this cell holds the error "{cell}"', "Mend its formula, or type the value.")
    if cell.casefold() in DITTOS:
        raise Mistake("this cell only says “the same again”", "Write the value out.")
    return cell


def column_letters(number: int) -> str:
    """A column's name in a spreadsheet: 1 is A, and 27 is AA."""
    letters = ""
    while number:
        number, letter = divmod(number - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return letters
