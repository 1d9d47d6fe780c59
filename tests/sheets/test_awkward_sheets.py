"""Spreadsheets as people and their programs really save them."""

import io
from datetime import date, datetime, timedelta
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulescore.core.files.safe_csv import to_csv
from rulescore.sheets.cells import from_text
from rulescore.sheets.ods import OFFICE, TABLE, TEXT, read_ods
from rulescore.sheets.roster_writer import roster_csv, roster_xlsx
from tests.story import complaint, crowe, scenario

from .test_rosters import imported, problems, read, sample, workbook

THREE = [("Crowe", 5), ("Vance", 4), ("Okafor", 3)]


def actions(fight):
    return [(who.name, who.actions) for who in fight.combatants]


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("strict.xlsx", THREE),
        ("odd-date.xls", THREE),
        ("hidden-sheet.xlsx", THREE),
        ("ticks.csv", THREE),
        ("nickname.tsv", [('"Doc" Holliday', 5)]),
        ("label-gap.csv", [("Ada Quill", 5)]),
        ("error-heading.csv", [("Ada", 4)]),
        ("cyrillic.csv", [("Иван", 5), ("Bob", 4)]),
    ],
)
def test_it_is_read(name, people):
    assert actions(imported(*sample(name))) == people


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("error-as-zero.ods", 'row 2, Crowe, CA: this cell holds the error "#DIV/0!"'),
        ("uncalculated.xlsx", "row 2, Crowe, CA: this cell is a formula with no saved value"),
        ("aim-as-time.xlsx", "row 2, Crowe, Aim Figures: "),
        ("carriage-returns.xlsx", 'row 2, Crowe, Plan step 2: "fire"'),
    ],
)
def test_the_cell_is_named(name, message):
    assert message in problems(*sample(name))


def test_carriage_returns_are_line_breaks():
    assert read(*sample("carriage-returns.xlsx")).entries[0].who.notes == "a\nb"


@pytest.mark.parametrize("heading", ["Load (kilograms)", "Load kg", "Encumbrance in kilos", "Load [Kgs]"])
def test_kilograms_become_pounds(heading):
    assert round(imported(f"Name,CA,{heading}\nAda,4,20").combatants[0].load) == 44


def test_units_may_have_a_row_of_their_own():
    assert round(imported("Name,CA,Load\n,,kg\nAda,4,20").combatants[0].load) == 44


def test_armour_class_is_remarked_on():
    assert "If it is Armour Class" in read(*sample("armour-class.csv")).remarks[0]


def test_what_is_hidden_is_left_out_and_listed():
    assert read(*sample("hidden-sheet.xlsx")).remarks == ["hidden-sheet.xlsx, sheet old is hidden and is left out."]
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(["Name", "Crowe", "Old"], ["CA", 5, 9]))), io.BytesIO()
    book.active.column_dimensions["C"].hidden = True
    book.save(out)
    assert actions(imported(out.getvalue(), "a.xlsx")) == [("Crowe", 5)]
    assert "column C is hidden and is left out: “Old”" in read(out.getvalue(), "a.xlsx").remarks[0]


@pytest.mark.parametrize("columns", ["CA", "CA,Quickdraw", "Quickdraw"])
def test_section_rows_are_no_people(columns):
    roster = read(f"Name,{columns}\nPLAYERS\nCrowe,1\nEnemies:\nGuard,1\nNPCs\nVega,1")
    assert [entry.who.name for entry in roster.entries] == ["Crowe", "Guard", "Vega"]
    assert len(roster.remarks) == 3


def test_a_row_merged_across_is_a_title():
    data = workbook(["Name", "CA"], ["Red team"], ["Crowe", 5], merges=["A2:B2"])
    assert actions(imported(data, "a.xlsx")) == [("Crowe", 5)]


def test_unknown_headings_are_offered_for_correction():
    text = "Our squad\nCallsign,Action Pts\nVega,7"
    assert "no roster was found. Head one column Name" in problems(text)
    (entry,) = read(text, corrections={"Callsign": "name", "Action Pts": "actions"}).entries
    assert entry.who.name == "Vega"
    assert entry.who.actions == 7


@pytest.mark.parametrize("heading", ["x{}", "x"])
def test_sixteen_thousand_columns_are_refused(heading):
    text = "Name,CA," + ",".join(map(heading.format, range(16_000))) + "\nCrowe,5" + ",1" * 16_000
    assert "past the limit of 500" in complaint(read, text)


def test_a_nickname_beside_a_quoted_cell():
    sheet = from_text('Name\tNotes\n"Doc" Holliday\t"Coughs\n""Lunger"" to some"\n"Ike" \tx', "a")
    assert [list(row.values()) for row in sheet.rows.values()][1:] == [
        ['"Doc" Holliday', 'Coughs\n"Lunger" to some'],
        ["Ike", "x"],
    ]


@given(st.lists(st.text(st.sampled_from("a1 ,;|\t\"'=\n€"), min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_text_survives_csv(cells):
    rows = from_text(to_csv(["Name", "Notes"], [["x", cell] for cell in cells]), "a.csv").rows
    assert [row[2] for row in rows.values()][1:] == cells


def test_export_gives_back_what_was_imported():
    cells = {
        "Name": "Crowe",
        "Side": None,
        "CA": 5,
        "Weapon": "M16",
        "Capacity": 30,
        "Reload": 8,
        "Joined": date(2024, 3, 1),
        "Empty": None,
        "Seen": datetime(2024, 3, 1, 14, 30),
        "Awake": timedelta(hours=30),
        "Height": 1.0625,
        "Serial": "007",
        "Paid": True,
    }
    people = imported(workbook(list(cells), list(cells.values())), "a.xlsx").combatants
    exported = dict(zip(*openpyxl.load_workbook(io.BytesIO(roster_xlsx(people))).active.values, strict=True))
    exported |= {"CA": exported["Combat Actions"], "Reload": exported["Reload cost"]}
    assert {heading: exported[heading] for heading in cells} == cells | {"Joined": datetime(2024, 3, 1)}
    assert "Joined,Empty,Seen" in roster_csv(people)


@pytest.mark.parametrize(("write", "name"), [(roster_csv, "a.csv"), (roster_xlsx, "a.xlsx")])
@pytest.mark.parametrize("plan", [["open door; look in (3 s)"], ["duck", "open door; look in (3 s)"]])
def test_a_step_with_a_semicolon_stays_whole(write, name, plan):
    people = scenario(crowe(*plan, load="44.092452437")).combatants
    (who,) = imported(write(people), name).combatants
    assert [step.text for step in who.plan] == plan
    assert who.load == Fraction("44.092452437")


GROUND = "Name,CA,Position (ft),Stance,In cover,Falls %,Weapon,Burst\nCrowe,5,-36,Prone,x,60,M16,3\nVega,4,0,,,,,"


@pytest.mark.parametrize(("write", "name"), [(roster_csv, "a.csv"), (roster_xlsx, "a.xlsx")])
def test_position_posture_cover_and_falls_come_in_and_go_out(write, name):
    people = imported(GROUND).combatants
    assert [(str(who.position), who.posture, who.cover, who.falls) for who in people] == [
        ("-36 ft", "prone", True, Fraction(3, 5)),
        ("0 ft", "standing", False, 1),
    ]
    assert people[0].weapon.burst == 3
    assert imported(write(people), name).combatants == people


@pytest.mark.parametrize(("heading", "cell"), [("Position", "40"), ("Falls", "140%"), ("Posture", "slouching")])
def test_nothing_on_the_ground_is_guessed(heading, cell):
    assert f"row 2, Crowe, {heading}: " in problems(f"Name,CA,{heading}\nCrowe,5,{cell}")


def test_a_position_in_the_squad_is_only_kept():
    people = imported("Name,CA,Position\nCrowe,5,Medic").combatants
    assert people[0].position is None
    assert people[0].extra == (("Position", "Medic"),)
    assert imported(roster_csv(people)).combatants == people


def test_a_section_row_is_no_person_for_its_unticked_box():
    roster = read("Name,CA,Quickdraw\nPLAYERS,,FALSE\nCrowe,5,FALSE\n\nVega,,FALSE")
    assert [entry.who.name for entry in roster.entries] == ["Crowe", "Vega"]
    assert "“PLAYERS”" in roster.remarks[0]
    assert roster.samples["Name"] == "Crowe"


def test_armour_class_with_stops_is_remarked_on():
    assert "If it is Armour Class" in read("Name,A.C.\nCrowe,15").remarks[0]


@pytest.mark.parametrize("heading", ["Hidden?", "Hidden from players", "Unseen"])
def test_a_sniper_comes_in_hidden(heading):
    assert imported(f"Name,CA,{heading}\nZeb,5,x").combatants[0].hidden


def test_a_unit_that_is_only_in_a_cells_format_is_read():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "CA", "Load", "Position"], ["Crowe", 5, 20, 40]):
        book.active.append(row)
    book.active["C2"].number_format, book.active["D2"].number_format = '0" kg"', r"0.0\ \f\t"
    book.save(saved)
    (who,) = imported(saved.getvalue(), "a.xlsx").combatants
    assert who.load == Fraction("44.1")
    assert str(who.position) == "40 ft"


def test_a_sides_total_is_nobody():
    assert imported(b"Name,CA\nCrowe,4\nVega,6\nSquad total,10\n").names == ("Crowe", "Vega")


def test_a_ditto_is_not_a_new_side():
    assert "Write the value out" in str(problems(b"Name,Side,CA\nCrowe,Squad,4\nVega,ditto,6\n"))


def test_a_figure_taken_off_a_listed_weapon_stays_off():
    people = scenario(crowe(weapon={"name": "M16", "burst": "none", "aim": "none"})).combatants
    assert imported(roster_csv(people).encode()).combatants == people


def formatted(heading, value, number_format):
    book, out = openpyxl.load_workbook(io.BytesIO(workbook(["Name", "CA", heading], ["Ada", 4, value]))), io.BytesIO()
    book.active["C2"].number_format = number_format
    book.save(out)
    return out.getvalue()


KILOGRAMS = ['General" kg"', '0" kg"_)', "0.0\\ \\k\\g", '"kg "0', '#,##0" kg";[Red]-#,##0" kg"', "0\\ [$kg]"]
PERCENTS = [(60, '0"%"', 60), (1, "0\\%", 1), (0.6, "0%", 60), (0.6, '0" "%', 60), (0.6, "0.0_%", 60), (1, '0" %"', 1)]


@pytest.mark.parametrize("number_format", KILOGRAMS)
def test_a_unit_may_be_in_the_cells_format(number_format):
    assert imported(formatted("Load", 20, number_format), "a.xlsx").combatants[0].load == Fraction("44.1")


@pytest.mark.parametrize("number_format", ['0.0,,"M"', "#,##0.0,,\\ \\m", '[>=1000000]0.0,,"M";0'])
def test_a_figure_shown_in_millions_is_not_in_metres(number_format):
    (who,) = imported(formatted("Bounty", 2_500_000, number_format), "a.xlsx").combatants
    assert who.extra == (("Bounty", "2500000"),)


@pytest.mark.parametrize(("value", "shown", "read_as"), [(2_500_000, "2.5M", "2500000"), (2500, "2,500 m", "2500 m")])
def test_an_opendocument_figure_has_a_unit_only_if_it_is_shown_in_full(value, shown, read_as):
    cell = f'<t:table-cell o:value-type="float" o:value="{value}"><x:p>{shown}</x:p></t:table-cell>'
    spaces = f'xmlns:t="{TABLE[1:-1]}" xmlns:o="{OFFICE[1:-1]}" xmlns:x="{TEXT[1:-1]}"'
    content = f"<t:table {spaces}><t:table-row>{cell}</t:table-row></t:table>"
    (sheet,) = read_ods(io.BytesIO(content.encode()), "a.ods")
    assert sheet.rows == {1: {1: read_as}}


@pytest.mark.parametrize(("value", "unit"), [(20, "kg"), (1.85, "m"), (-3, "ft")])
def test_a_carried_figure_with_a_unit_is_exported_as_a_number(value, unit):
    fight = imported(formatted("Pack", value, f'0.00" {unit}"'), "a.xlsx")
    exported = roster_xlsx(fight.combatants)
    columns = openpyxl.load_workbook(io.BytesIO(exported)).active.columns
    cell = next(cell for heading, cell in columns if heading.value == "Pack")
    assert cell.value == value
    assert unit in cell.number_format
    assert imported(exported, "a.xlsx") == fight


def test_a_format_in_a_unit_that_we_do_not_convert_is_reported():
    assert '"20 oz"' in problems(formatted("Load", 20, '0" oz"'), "a.xlsx")


@pytest.mark.parametrize(("value", "number_format", "chance"), PERCENTS)
def test_a_percentage_is_read_as_it_is_shown(value, number_format, chance):
    assert imported(formatted("Falls", value, number_format), "a.xlsx").combatants[0].falls == Fraction(chance, 100)


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_any_space_may_stand_before_a_unit(space):
    text = f"Name;CA;Falls;Load;Position\nAda;4;60{space}%;20{space}kg;3{space}m"
    assert imported(text) == imported(text.replace(space, " "))
    assert imported(text).combatants[0].falls == Fraction(3, 5)


@pytest.mark.parametrize("error", ["#NV", "#NOM?", "#WERT!", "#¡VALOR!", "#N/D", "#Н/Д", "#ДЕЛ/0!", "Fehler:502"])
def test_an_error_in_another_language_is_an_error(error):
    assert f'Crowe, Side: this cell holds the error "{error}"' in problems(f"Name;CA;Side\nCrowe;5;{error}")


@pytest.mark.parametrize("side", ["#1", "#REDS", "#go!", "Team:501"])
def test_other_text_is_no_error(side):
    assert imported(f"Name;CA;Side\nCrowe;5;{side}").combatants[0].side == side


def test_joe_average_is_someone():
    text = "Name,CA,Side\nKim Sum,5,Reds\nJoe Average,4\nReds Average,5\nParty average,4.5\nAverage,4.5"
    assert imported(text).names == ("Kim Sum", "Joe Average")


@pytest.mark.parametrize(("encoding", "told"), [("cp1252", True), ("utf-8", False), ("utf-16", False)])
def test_text_that_is_not_unicode_is_remarked_on(encoding, told):
    roster = read("Name,CA\nRené,5".encode(encoding))
    assert roster.entries[0].who.name == "René"
    assert (
        any("what alphabet it is in, so it is read as Western European" in remark for remark in roster.remarks) == told
    )


def test_a_row_of_dashes_is_nobody():
    assert actions(imported("Name,CA,Load\n,-,-\nCrowe,5,20\n-,-,-")) == [("Crowe", 5)]
