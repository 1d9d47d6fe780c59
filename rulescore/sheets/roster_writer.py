"""A roster as a spreadsheet that reads back the same."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from rulescore.core.edits.roster import field_text
from rulescore.core.files.safe_csv import to_csv
from rulescore.core.model.scenario import Combatant
from rulescore.core.notation import fields
from rulescore.core.notation.fields import LABELS
from rulescore.sheets.cells import column_letters, unit
from rulescore.sheets.plan_cells import write_plan

WIDE = ("Plan", "GM notes", "Aim figures")
# At most the 15 digits that a spreadsheet keeps. "007" and "1.10" are text.
PLAIN_NUMBER = r"(?!-0$|.{16})-?(0|[1-9]\d*)(\.\d*[1-9])?"


def carried_headings(people: Sequence[Combatant]) -> list[str]:
    """The columns that we do not know, and only carry."""
    return list(dict.fromkeys(heading for who in people for heading, _ in who.extra))


def _texts(who: Combatant) -> dict[str, str]:
    texts = {key: field_text(who, key) for key in LABELS if key not in ("plan", "allocate")}
    listed: dict[str, Any] = {key: fields.weapon_named(texts[key]) for key in fields.GUNS if texts[key]}
    as_listed = replace(who, **listed)
    texts |= {key: fields.NO_FIGURE for key, text in texts.items() if not text and field_text(as_listed, key)}
    return texts | {"plan": write_plan(who.plan), "allocate": fields.write_allocations(who.allocate)}


def _columns(people: Sequence[Combatant]) -> list[tuple[str, list[str]]]:
    """Every column that can be imported, so that none is lost for being empty. Those not in use come last."""
    rows, blank = [_texts(who) for who in people], _texts(Combatant(""))
    used, unused = [], []
    for key, label in LABELS.items():
        cells = [row.get(key, "") for row in rows]
        if key in ("name", "actions") or any(cell != blank.get(key, "") for cell in cells):
            used.append((label, cells))
        elif label not in carried_headings(people):
            unused.append((label, cells))
    extras = [dict(who.extra) for who in people]
    carried = [(heading, [extra.get(heading, "") for extra in extras]) for heading in carried_headings(people)]
    return used + carried + unused


def roster_csv(people: Sequence[Combatant]) -> str:
    columns = _columns(people)
    return to_csv([heading for heading, _ in columns], zip(*(cells for _, cells in columns), strict=True))


def _typed(text: str) -> tuple[Any, str]:
    """The value that was read as this text, and a format that shows it."""
    if re.fullmatch(PLAIN_NUMBER, text):
        return (float(text) if "." in text else int(text)), "General"
    if text.endswith("%") and re.fullmatch(PLAIN_NUMBER, text[:-1]):
        return float(f"{text[:-1]}e-2"), "0.0#%" if "." in text else "0%"
    figure, _, after = text.partition(" ")
    if re.fullmatch(PLAIN_NUMBER, figure) and after.isalpha() and after == unit(after):
        return float(figure), f'General" {after}"'
    if text in ("TRUE", "FALSE"):
        return text == "TRUE", "General"
    if clock := re.fullmatch(r"(\d\d|[1-9]\d\d):([0-5]\d):([0-5]\d)", text):
        return timedelta(hours=int(clock[1]), minutes=int(clock[2]), seconds=int(clock[3])), "[hh]:mm:ss"
    try:
        if re.fullmatch(r"(19|[2-9]\d)\d\d-\d\d-\d\d", text):
            return date.fromisoformat(text), "yyyy-mm-dd"
        if re.fullmatch(r"(19|[2-9]\d)\d\d-\d\d-\d\d (?!00:00:00)\d\d:\d\d:\d\d", text):
            return datetime.fromisoformat(text), "yyyy-mm-dd hh:mm:ss"
    except ValueError:
        pass  # it only looks like a date
    return text, "@"


def roster_xlsx(people: Sequence[Combatant]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Roster"
    sheet.freeze_panes = "B2"
    for column, (heading, texts) in enumerate(_columns(people), 1):
        for row, text in enumerate([heading, *texts], 1):
            if text:
                value, number_format = _typed(ILLEGAL_CHARACTERS_RE.sub("", text))
                cell = sheet.cell(row, column, value)
                cell.number_format = number_format
                cell.alignment = Alignment(vertical="top", wrap_text=True)
                if isinstance(value, str):
                    cell.data_type = "s"  # or text that starts with = is stored as a formula
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[column_letters(column)].width = 34 if heading in WIDE else 16
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
