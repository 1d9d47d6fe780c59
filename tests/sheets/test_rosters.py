import io
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given

from rulescore import Scenario
from rulescore.core.rules.character import combat_actions
from rulescore.sheets.cost_sheets import read_cost_table
from rulescore.sheets.importing import try_roster
from rulescore.sheets.roster_reader import find_roster, read_roster
from rulescore.sheets.roster_writer import roster_csv, roster_xlsx
from rulescore.sheets.workbooks import read_sheets
from tests.fights import fights
from tests.story import CASES, complaint, crowe, person, scenario, sentry

FOUR = [
    ("Crowe", "Bandits", 5, "M16"),
    ("Vega", "Bandits", 7, "MP5"),
    ("Sørensen", "Bandits", 4, "M249"),
    ("Sentry", "Guards", 4, "AKM"),
]
HEADER = ("Name", "Side", "CA", "Weapon")


def read(data, name="a.csv", corrections=None):
    data = data.encode() if isinstance(data, str) else data
    return read_roster(find_roster(read_sheets(data, name), name), corrections)


def imported(data, name="a.csv", into=Scenario(), replacing=False):  # noqa: B008
    result = try_roster(into, read(data, name), replacing)
    assert result.problems == []
    return result.scenario


def problems(data, name="a.csv"):
    return "\n".join(map(str, try_roster(Scenario(), read(data, name)).problems))


def summary(fight):
    return [(who.name, who.side, who.actions, who.weapon.name) for who in fight.combatants]


def sample(name):
    return (CASES / "rosters" / name).read_bytes(), name


def ods(*rows):
    """Rows as OpenDocument XML."""
    spaces = (f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="One">{"".join(rows)}</table:table>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("content.xml", f"<office:spreadsheet {' '.join(spaces)}>{table}</office:spreadsheet>")
    return out.getvalue()


def ods_row(*cells, repeats=1):
    made = (
        c if c.startswith("<table") else f"<table:table-cell><text:p>{c}</text:p></table:table-cell>" for c in cells
    )
    return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(made)}</table:table-row>'


def workbook(*rows, merges=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("name", ["clean.csv", "semicolons.csv", "titled.xlsx", "sideways.xlsx", "sheet-each.xlsx"])
def test_every_sample_shape_gives_the_same_four(name):
    assert summary(imported(*sample(name))) == FOUR


@pytest.mark.parametrize("name", ["merged.xlsx", "merged.xls", "merged.ods"])
def test_a_cell_merged_down_belongs_to_every_row_headings_included(name):
    assert summary(imported(*sample(name))) == FOUR


def test_a_roster_on_its_side_shares_merged_cells_but_not_its_title():
    rows = [["Platoon"], ["Name", "Crowe", "Vega"], ["Side", "Bandits"], ["CA", 5, 7]]
    people = imported(workbook(*rows, merges=["A1:C1", "B3:C3"]), "a.xlsx").combatants
    assert [(who.side, who.extra) for who in people] == [("Bandits", ())] * 2


def test_a_character_sheet_is_not_doubled_by_its_merged_cells():
    rows = [["Name", "Crowe", "Notes", "Limps"], ["CA", 5]]
    (who,) = imported(workbook(*rows, merges=["C1:C2", "D1:D2"]), "a.xlsx").combatants
    assert who.actions == 5
    assert who.notes == "Limps"
    assert who.extra == ()


def test_the_worked_characters():
    people = imported((CASES / "rosters/attributes.csv").read_bytes()).combatants
    assert [combat_actions(who) for who in people] == [6, 7]


def test_ods_xls_and_tsv():
    odf, xls, book = io.BytesIO(), io.BytesIO(), xlwt.Workbook()
    pd.DataFrame(FOUR, columns=HEADER).to_excel(odf, index=False, engine="odf")
    sheet = book.add_sheet("Roster")
    for row, values in enumerate([HEADER, *FOUR]):
        for column, value in enumerate(values):
            sheet.write(row + 2, column + 1, value)
    book.save(xls)
    tsv = "\n".join("\t".join(map(str, row)) for row in [HEADER, *FOUR])
    for data, name in ((odf.getvalue(), "a.ods"), (xls.getvalue(), "a.xls"), (tsv.encode("utf-16"), "a.tsv")):
        assert summary(imported(data, name)) == FOUR


def test_rows_that_are_no_characters_are_left_out_aloud():
    roster = read("First Platoon\n\nName,CA\nCrowe,5\nName,CA\nNA,4\nTotal,9\n\nPrinted on Tuesday\n")
    assert [entry.who.name for entry in roster.entries] == ["Crowe", "NA"]
    assert [remark.split()[2] for remark in roster.remarks] == ["1", "7", "9"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,CA\nCrowe,five", 'a.csv, row 2, Crowe, CA: "five" is not a number'),
        ("Name,CA\nCrowe,5\n,4", "a.csv, row 3, Name: the name is missing"),
        ("Name,CA\nCrowe,5\nVega,", "a.csv, row 3, Vega: Phases need Combat Actions"),
        ("Name,CA\nCrowe,5\ncrowe,4", "row 3, crowe: this name is also in a.csv, row 2"),
        ("Name,CA,Plan\nCrowe,5,kneel; clim window", 'row 2, Crowe, Plan step 2: no act called "clim window"'),
        ("Name,CA,Load (stone)\nCrowe,5,10", "row 2, Crowe, Load (stone)"),
        ("Name,CA,Weapon,Reload (s)\nCrowe,5,M16,4", 'Reload (s): "4 s" is not a number'),
        ("Name,CA\n#REF!,5", 'row 2, Name: this cell holds the error "#REF!"'),
        ("Name,CA,Plan,Allocate\nCrowe,5,duck,2", 'row 2, Crowe, Allocate: "2" is not an allocation'),
        ("Name,CA,Plan,Allocate\nCrowe,5,duck,1: 0; phase 1: 1", "Phase 1 is allocated twice"),
        ("Name,CA,CA\nCrowe,5,6", "could each be Combat Actions"),
    ],
)
def test_a_bad_cell_is_named(text, message):
    assert message in problems(text)


def test_a_formula_with_no_saved_value_and_an_error_value_say_so():
    message = problems(workbook(["Name", "CA"], ["Crowe", "=2+3"], ["Vega", "#REF!"]), "a.xlsx")
    assert "a.xlsx, sheet Sheet, row 2, Crowe, CA: this cell is a formula with no saved value" in message
    assert 'row 3, Vega, CA: this cell holds the error "#REF!"' in message


@pytest.mark.parametrize("name", ["errors.xls", "errors.ods"])
def test_an_error_is_no_blank_to_be_filled_from_attributes(name):
    (problem,) = read(*sample(name)).problems
    assert 'row 2, Crowe, CA: this cell holds the error "#DIV/0!"' in str(problem)
    assert [(entry.who.name, entry.who.actions) for entry in read(*sample(name)).entries] == [
        ("Vega", 5),
        ("Holt", None),
    ]


def test_ods_repeats_spaces_comments_and_unworked_formulas():
    noted = "<table:table-cell><office:annotation><text:p>Ask</text:p></office:annotation></table:table-cell>"
    twice = (
        '<table:table-cell table:number-columns-repeated="2" office:value="4"><text:p>£4</text:p></table:table-cell>'
    )
    data = ods(
        ods_row("Name", "Side", "CA", "Running"),
        ods_row(repeats=3),
        ods_row("Van<text:s/><text:span>Dyke</text:span>", noted, twice),
        ods_row("Vega", "", '<table:table-cell table:formula="of:=2+3"/>'),
    )
    assert read_sheets(data, "a.ods")[0].rows[5] == {1: "Van Dyke", 3: "4", 4: "4"}
    assert "a.ods, sheet One, row 6, Vega, CA: this cell is a formula with no saved value" in problems(data, "a.ods")


def test_ods_keeps_only_filled_cells_and_refuses_too_many():
    assert read_sheets(*sample("far.ods"))[0].rows == {
        1: {1: "Name", 2: "CA"},
        2: {1: "Crowe", 2: "5"},
        60000: {1024: "x"},
    }
    wide = '<table:table-cell table:number-columns-repeated="9999999999" office:value="1"/>'
    for row in (ods_row(wide), ods_row("x", repeats=10**10)):
        assert "limit of 200,000 filled cells" in complaint(read, ods(row), "a.ods")


def test_files_that_are_no_roster():
    assert "Head one column Name" in complaint(read, workbook(["Bring dice"]), "a.xlsx")
    assert "not a workbook" in complaint(read, b"PK nonsense", "a.xlsx")
    assert "not plain text" in complaint(read, "Name,CA\nCro\0we,5")
    assert "quotation mark" in complaint(read, 'Name,CA\n"Crowe,5\nVega,4')
    assert "limit of 500" in complaint(read, "Name,CA\n" + "\n".join(f"P{n},1" for n in range(501)))


def test_an_oversized_workbook_is_refused_unopened(monkeypatch):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(101 * 2**20))
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "past the limit of 100 MB" in complaint(read, bomb.getvalue(), "a.xlsx")
    assert "past the limit of 20 MB" in complaint(read, bytes(20 * 2**20 + 1), "a.xlsx")


def test_a_column_can_be_corrected():
    text = "Name,CA,AC\nCrowe,5,14"
    assert read(text).entries[0].who.actions == 5
    assert read(text).entries[0].who.extra == (("AC", "14"),)
    assert read(text, corrections={"AC": "actions"}).entries[0].who.actions == 14


def test_importing_again_updates_by_name_and_keeps_plans():
    before = scenario(crowe("move 60 ft", allocate={1: [5]}, side="Bandits"), sentry())
    after = imported("Name,CA\ncrowe,3\nVega,7", into=before)
    assert after.names == ("Crowe", "Sentry", "Vega")
    assert after.combatants[0] == replace(before.combatants[0], actions=3)
    assert imported("Name,CA\nCrowe,5", into=before, replacing=True).combatants == before.combatants[:1]


@pytest.mark.parametrize(("write", "name"), [(roster_csv, "a.csv"), (roster_xlsx, "a.xlsx")])
def test_unknown_columns_and_awkward_text_come_back(write, name):
    extra = {"Blood type": "O+", "Serial": "007", "=Kills": "12", "Motto": "'=x"}
    people = scenario(
        person("=1+1", actions=4, extra=extra, notes="a\nb"), person("<b>", actions=2), person("Total", actions=1)
    ).combatants
    assert imported(write(people), name).combatants == people


def test_a_name_like_a_formula_is_exported_as_text():
    people = scenario(person("=1+1", actions=4)).combatants
    cell = openpyxl.load_workbook(io.BytesIO(roster_xlsx(people))).active["A2"]
    assert cell.value == "=1+1"
    assert cell.data_type == "s"
    assert roster_csv(people).splitlines()[1].startswith("'=1+1,")


@given(fights())
def test_export_then_import_changes_nothing(fight):
    assert imported(roster_csv(fight.combatants), into=fight, replacing=True) == fight
    fresh = imported(roster_xlsx(fight.combatants), "a.xlsx", Scenario(system=fight.system))
    assert fresh.combatants == fight.combatants


def test_a_gms_own_action_table():
    def table(text):
        return read_cost_table(read_sheets(text.encode(), "t.csv"), "t.csv").rows

    lines = ["Ours", "Action;Cost;Seconds;Uses", "BREAKING IN", "cut the fence;12;-;hands"]
    rows = table("\n".join([*lines, "start the truck;n/a;1,5E+00;", "Total;12;;"]))
    assert [(row.name, row.price.actions, row.uses) for row in rows.values()] == [
        ("cut the fence", 12, {"hands"}),
        ("start the truck", 3, None),
    ]
    assert "t.csv, row 2: the time 4 could be seconds or Actions" in complaint(table, "Act,Time\ndig,4")


def test_a_sidearm_has_columns_of_its_own():
    fight = imported("Name,CA,Weapon,Loaded,Sidearm,Sidearm loaded\nCrowe,5,M16,12,M1911A1,3")
    assert [(gun.name, gun.loaded) for gun in fight.combatants[0].guns] == [("M16", 12), ("M1911A1", 3)]
    assert imported(roster_csv(fight.combatants)) == fight
    assert imported("Name,CA,Sidearm\nCrowe,5,M1911A1", into=fight) == fight
    assert "sidearm figures but no sidearm" in problems("Name,CA,Sidearm loaded\nCrowe,5,3")
