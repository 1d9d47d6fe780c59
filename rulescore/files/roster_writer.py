"""A roster as a spreadsheet that reads back the same."""

import io
import re
from collections.abc import Sequence
from typing import Any

from ..rules.scenario import Combatant
from . import fields
from .headings import LABELS
from .sheets import column_letters, to_csv

# With these, even a character who has only a name reads back as a character.
ALWAYS = ("name", "actions", "quickdraw")


def _cells(who: Combatant) -> dict[str, Any]:
    held = {
        key: getattr(who, key)
        for key, spec in fields.COMBATANT.items()
        if key in ALWAYS or getattr(who, key) != spec.blank
    }
    if weapon := who.weapon:
        listed = fields.weapon_named(weapon.name)
        held["weapon"] = weapon.name
        held |= {f"weapon.{k}": getattr(weapon, k) for k in fields.WEAPON if getattr(weapon, k) != getattr(listed, k)}
    if who.plan:
        held["plan"] = "\n".join(step.text for step in who.plan)
    if who.allocate:
        held["allocate"] = fields.write_allocations(who.allocate)
    return {
        key: fields.as_text(value) if isinstance(value, bool) else fields.as_data(value) for key, value in held.items()
    }


def _carried(text: str) -> Any:
    """A number in an unknown column goes back as a number. `007` is not one."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,8})(\.\d{0,2}[1-9])?", text) and text != "-0":
        return float(text) if "." in text else int(text)
    return text


def _table(people: Sequence[Combatant]) -> tuple[list[str], list[list[Any]]]:
    cells = [_cells(who) for who in people]
    keys = [key for key in LABELS if key in ALWAYS or any(key in row for row in cells)]
    unknown = list(dict.fromkeys(heading for who in people for heading, _ in who.extra))
    rows = [
        [*(row.get(key, "") for key in keys), *(_carried(dict(who.extra).get(heading, "")) for heading in unknown)]
        for who, row in zip(people, cells, strict=True)
    ]
    return [*(LABELS[key] for key in keys), *unknown], rows


def roster_csv(people: Sequence[Combatant]) -> str:
    return to_csv(*_table(people))


def roster_xlsx(people: Sequence[Combatant]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    header, rows = _table(people)
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for number, row in enumerate([header, *rows], 1):
        for column, value in enumerate(row, 1):
            if value != "":
                cell = sheet.cell(
                    number, column, ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
                )
                cell.alignment = Alignment(vertical="top", wrap_text=True)
                if isinstance(value, str):
                    # Otherwise text that starts with = is stored as a formula.
                    cell.data_type, cell.number_format = "s", "@"
    for column, heading in enumerate(header, 1):
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[column_letters(column)].width = 34 if heading in ("Plan", "GM notes") else 16
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
