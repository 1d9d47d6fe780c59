"""Workbooks that a real spreadsheet program has worked out and saved."""

import io
import os
import shutil
import subprocess
from datetime import date
from fractions import Fraction

import openpyxl
import pytest

from rulescore.sheets.roster_writer import roster_xlsx
from tests.story import crowe, person, scenario

from .test_awkward_sheets import KILOGRAMS, PERCENTS
from .test_rosters import imported, read

SOFFICE = shutil.which("soffice") or shutil.which("libreoffice")
EXPORTED = scenario(
    crowe("duck", "open door; look in (3 s)", weapon="M16", extra={"Joined": "2024-03-01", "Height": "1.0625"}),
    person("=Sørensen", actions=4, notes="a\nb", extra={"Share": "12.5%", "Serial": "007"}),
).combatants


def gms_workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    for row in (
        ["First Platoon"],
        ["Name", "Side", "CA", "Joined"],
        ["Crowe", "Squad", "=2+3", date(2024, 3, 1)],
        ["Иван", None, "=1-1"],
        ["Retired", "Squad", 9],
        ["Vega", "Squad", "=1/0"],
    ):
        sheet.append(row)
    sheet.merge_cells("B3:B4")
    sheet.row_dimensions[5].hidden = True
    backup = book.copy_worksheet(sheet)
    backup.title, backup.sheet_state = "Backup", "hidden"
    book.save(out)
    return out.getvalue()


def formatted_workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name", "CA", "Load", "Falls"])
    for row, (kilograms, (chance, percent, _)) in enumerate(zip(KILOGRAMS, PERCENTS, strict=True), 2):
        book.active.append([f"Guard {row}", 4, 20, chance])
        book.active.cell(row, 3).number_format, book.active.cell(row, 4).number_format = kilograms, percent
    book.save(out)
    return out.getvalue()


@pytest.fixture(scope="module", params=["xlsx", "xls", "ods"])
def resaved(request, tmp_path_factory):
    if SOFFICE is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not on the PATH")
    folder = tmp_path_factory.mktemp("workbooks")
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()
    (folder / "gm.xlsx").write_bytes(gms_workbook())
    (folder / "export.xlsx").write_bytes(roster_xlsx(EXPORTED))
    (folder / "formats.xlsx").write_bytes(formatted_workbook())
    command = [SOFFICE, f"-env:UserInstallation={profile}", "--headless", "--convert-to", request.param]
    books = ["gm.xlsx", "export.xlsx", "formats.xlsx"]
    subprocess.run([*command, "--outdir", "saved", *books], cwd=folder, check=True, timeout=180)
    return {path.stem: (path.read_bytes(), path.name) for path in (folder / "saved").iterdir()}


def test_formulas_errors_merges_dates_and_what_is_hidden(resaved):
    roster = read(*resaved["gm"])
    assert [(entry.who.name, entry.who.side, entry.who.actions, entry.who.extra) for entry in roster.entries] == [
        ("Crowe", "Squad", 5, (("Joined", "2024-03-01"),)),
        ("Иван", "Squad", 0, ()),
    ]
    (problem,) = roster.problems
    assert 'row 6, Vega, CA: this cell holds the error "#DIV/0!"' in str(problem)
    remarks = " ".join(roster.remarks)
    assert "row 5 is hidden" in remarks
    assert "sheet Backup is hidden" in remarks


def test_an_export_comes_back_the_same(resaved):
    assert imported(*resaved["export"]).combatants == EXPORTED


def test_units_and_percentages_are_read_as_they_are_shown(resaved):
    figures = [(who.load, who.falls * 100) for who in imported(*resaved["formats"]).combatants]
    assert figures == [(Fraction("44.1"), chance) for _, _, chance in PERCENTS]
