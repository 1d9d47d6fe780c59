"""A roster as a spreadsheet that reads back the same."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from rulescore.core.edits.roster import field_text
from rulescore.core.files.safe_csv import to_csv
from rulescore.core.model.combatant import Combatant
from rulescore.core.notation import fields
from rulescore.core.notation.fields import LABELS
from rulescore.sheets.cells import column_letters, unit
from rulescore.sheets.plan_cells import write_plan

WIDTHS = {"Plan": 34, "GM notes": 34, "Aim figures": 34}  # of the columns that need more room, by heading
# A number that a spreadsheet gives back exactly as written, such as 12 or -0.5. It has at most 15 characters,
# since a spreadsheet keeps 15 digits. "007", "1.10" and "-0" would be changed, so they stay text.
PLAIN_NUMBER = r"(?!-0$|.{16})-?(0|[1-9]\d*)(\.\d*[1-9])?"


def carried_headings(people: Sequence[Combatant]) -> list[str]:
    """The columns that we do not know, and only carry."""
    return list(dict.fromkeys(heading for who in people for heading, _ in who.extra))


def _texts(who: Combatant) -> dict[str, str]:
    """The text of each of one combatant's cells, by field."""
    texts = {key: field_text(who, key) for key in LABELS if key not in ("plan", "allocate")}
    # An empty cell would be read as the weapon table's figure, so one that they have cleared says so.
    listed_guns: dict[str, Any] = {key: fields.weapon_named(texts[key]) for key in fields.GUNS if texts[key]}
    as_listed = replace(who, **listed_guns)
    for key, text in texts.items():
        if not text and field_text(as_listed, key):
            texts[key] = fields.NO_FIGURE
    return texts | {"plan": write_plan(who.plan), "allocate": fields.write_allocations(who.allocate)}


def _columns(people: Sequence[Combatant]) -> list[list[str]]:
    """Every column that can be imported, as its heading and then its cells. Those not in use come last."""
    rows = [_texts(who) for who in people]
    blank = _texts(Combatant(""))
    used, unused = [], []
    for key, label in LABELS.items():
        cells = [row[key] for row in rows]
        if key in ("name", "actions") or any(cell != blank[key] for cell in cells):
            used.append([label, *cells])
        elif label not in carried_headings(people):
            unused.append([label, *cells])
    extras = [dict(who.extra) for who in people]
    for heading in carried_headings(people):
        used.append([heading] + [extra.get(heading, "") for extra in extras])
    return used + unused


def roster_csv(people: Sequence[Combatant]) -> str:
    header, *rows = zip(*_columns(people), strict=True)
    return to_csv(header, rows)


def _typed(text: str) -> tuple[Any, str]:
    """The value and Excel number format to store, so that the cell reads back as this text: "60%" is (0.6, "0%")."""
    if re.fullmatch(PLAIN_NUMBER, text):
        return float(text), "General"
    if text.endswith("%") and re.fullmatch(PLAIN_NUMBER, text[:-1]):
        number_format = "0.0#%" if "." in text else "0%"
        # "e-2" divides by 100 without a rounding error.
        return float(f"{text[:-1]}e-2"), number_format
    figure, _, after = text.partition(" ")
    if re.fullmatch(PLAIN_NUMBER, figure) and after.isalpha() and after == unit(after):
        return float(figure), f'General" {after}"'
    if text in ("TRUE", "FALSE"):
        return text == "TRUE", "General"
    # A duration such as 01:30:00, with up to 999 hours.
    clock = re.fullmatch(r"(\d\d|[1-9]\d\d):([0-5]\d):([0-5]\d)", text)
    if clock:
        hours, minutes, seconds = map(int, clock.groups())
        return timedelta(hours=hours, minutes=minutes, seconds=seconds), "[hh]:mm:ss"
    try:
        # Excel's dates start in 1900. A time of midnight stays text, or it would read back as a bare date.
        if re.fullmatch(r"(19|[2-9]\d)\d\d-\d\d-\d\d", text):
            return date.fromisoformat(text), "yyyy-mm-dd"
        if re.fullmatch(r"(19|[2-9]\d)\d\d-\d\d-\d\d (?!00:00:00)\d\d:\d\d:\d\d", text):
            return datetime.fromisoformat(text), "yyyy-mm-dd hh:mm:ss"
    except ValueError:
        pass  # it only looks like a date
    return text, "@"  # Excel's format for text


def roster_xlsx(people: Sequence[Combatant]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Roster"
    sheet.freeze_panes = "B2"  # the headings and the names stay in view
    for column, texts in enumerate(_columns(people), 1):
        for row, text in enumerate(texts, 1):
            if text:
                value, number_format = _typed(ILLEGAL_CHARACTERS_RE.sub("", text))
                cell = sheet.cell(row, column, value)
                cell.number_format = number_format
                cell.alignment = Alignment(vertical="top", wrap_text=True)
                if isinstance(value, str):
                    cell.data_type = "s"  # or text that starts with = is stored as a formula
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[column_letters(column)].width = WIDTHS.get(texts[0], 16)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
