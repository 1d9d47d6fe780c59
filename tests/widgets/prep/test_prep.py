from dataclasses import replace

import pytest

import rulescore
from rulescore.campaign import house_acts
from rulescore.widgets import live, prep
from tests.story import CASES, crowe, ends, person, scenario

BREACH = rulescore.example("breach")


def plan(page, name):
    return [step.text for step in page.fight.scenario.combatant(name).plan]


def saved(page):
    return rulescore.simulate(rulescore.load(page.fight.autosave.path))


def paste(page, text):
    page.enter("Or paste cells here, headings included", text)
    page.click("Read the pasted cells")


@pytest.mark.parametrize("name", prep.__all__)
@pytest.mark.parametrize("fight", [BREACH, rulescore.Scenario()])
def test_each_widget_stands_alone_on_a_scratch_scenario(drive, tmp_path, name, fight):
    assert drive(getattr(prep, name)(live(fight))).text
    assert list(tmp_path.iterdir()) == []


def test_an_import_is_shown_before_it_is_applied(visit):
    page = visit("gm-prep", on=BREACH)
    page.upload("titled.xlsx", (CASES / "rosters/titled.xlsx").read_bytes())
    assert "4 characters: 3 new, 1 already here" in page.text
    assert page.fight.scenario == BREACH
    page.enter("Read Rank as", "GM notes")
    page.click("Add to the roster", "Export csv")
    assert plan(page, "Crowe") == [step.text for step in BREACH.combatants[0].plan]
    assert page.fight.scenario.combatant("Vega").notes == "Pte"
    assert "Blood type" in page.downloads["Room breach roster.csv"]


def test_a_mark_that_only_an_event_brought_on_is_imported_as_the_gms_signal(visit):
    raid = rulescore.example("bank-raid")
    page = visit("gm-prep", on=raid)
    page.click("Roster", "Export csv", "New scenario", "Import")
    page.upload("roster.csv", page.downloads["Bank raid roster.csv"].encode())
    assert "Nothing sets off “Alarm”, so it will come when you say so" in page.text
    page.click("Add to the roster")
    assert [event.text for event in page.fight.scenario.events] == ["mark Alarm"]
    assert plan(page, "Hale") == [step.text for step in raid.combatant("Hale").plan]


def test_a_message_from_a_tab_that_was_left_is_not_shown_on_returning(visit):
    page = visit("gm-prep", on=BREACH)
    paste(page, "Name,CA\nVega,7")
    page.click("Add to the roster", "Undo", "Import")
    assert "Imported" not in page.text


def test_a_new_combatant_has_an_empty_name_box_and_is_the_one_chosen(visit):
    page = visit("gm-prep", on=BREACH)
    page.click("Roster", "Add a combatant")
    assert page.value("Name of New combatant") == ""
    page.enter("Name of New combatant", "Mira")
    page.click("Combat Actions")
    assert page.value("Character") == "Mira"


def test_a_failed_import_changes_nothing(visit):
    page = visit("gm-prep", on=BREACH)
    paste(page, "Name\tCA\nVega\t7\nPark\tlots")
    assert "Pasted cells, row 3, Park, CA" in page.text
    assert "Add to the roster" not in page.names
    assert page.fight.scenario == BREACH
    page.enter("Leave out the rows with problems", True)
    page.click("Add to the roster")
    assert page.fight.scenario.names == ("Crowe", "Guard", "Vega")


def test_unknown_headings_can_be_corrected(visit):
    page = visit("gm-prep", on=BREACH)
    paste(page, "Callsign,Action Pts\nVega,7")
    assert "Add to the roster" not in page.names
    page.enter("Read Callsign as", "Name")
    page.enter("Read Action Pts as", "Combat Actions")
    page.click("Replace the roster")
    assert [(who.name, who.actions) for who in page.fight.scenario.combatants] == [("Vega", 7)]


def test_the_grid_edits_and_makes_six_more(visit):
    page = visit("gm-prep", on=BREACH)
    page.click("Roster")
    page.enter("Combat Actions of Guard", "x")
    assert "not a number" in page.text
    page.enter("Combat Actions of Guard", "3")
    page.enter("Plan of Guard", "duck; kneel")
    page.submit("Add copies", {"More like this one": "Guard"})
    last = page.fight.scenario.combatants[-1]
    assert last.name == "Guard 7"
    assert last.actions == 3
    assert plan(page, "Guard 7") == ["duck", "kneel"]


def test_a_second_click_on_remove_takes_nobody_else(visit):
    page = visit("gm-prep", on=scenario(crowe(), person("Vega", actions=4)))
    page.click("Roster")
    view, key, _ = page.find("Remove Crowe")
    page.send(view, key)
    page.send(view, key)
    assert page.fight.scenario.names == ("Vega",)


def test_the_load_slider_shows_the_gain_and_the_sheet_wins(visit):
    before = scenario(crowe(strength=10, intelligence=10, agility=10, skill=3, load=45))
    page = visit("gm-prep", on=before)
    page.click("Combat Actions")
    assert "give 3 Combat Actions. Their sheet says 5, so 5 is used." in page.text
    page.drag("Load to try", 10)
    assert "give 6 Combat Actions: 3 more than now" in page.text
    assert page.fight.scenario == before
    page.click("Carry this load")
    assert page.fight.scenario.combatants[0].load == 10


def test_a_changed_table_alters_a_scenario_only_when_asked(visit):
    page = visit("gm-prep", on=BREACH)
    page.click("Action table")
    page.enter("Search the acts", "kick")
    assert "two transcriptions 1 s 0.8 s" in page.text
    page.enter("Cost of kick open a door", "5")
    assert ends(page.fight.current)[0] == 0.8
    page.click("Use the table’s costs here")
    assert ends(page.fight.current)[0] == 2
    page.click("Reset kick open a door")
    assert ends(saved(page))[0] == 2


def test_a_gms_own_acts_can_be_planned_with(visit):
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.submit("Add act", {"New act": "move the crate", "It takes": "2"})
    page.upload("ours.csv", b"Act,Cost\ncut the fence,12")
    page.click("Add them to the table", "Roster")
    page.enter("Plan of Crowe", "move the crate; cut the fence")
    assert [step.cost for step in saved(page).steps] == [4, 12]


def test_an_act_overwritten_or_deleted_can_be_brought_back(visit, tmp_path):
    def costs():
        return [act.price.actions for act in house_acts.own_rows(tmp_path).values()]

    (tmp_path / "action-table.yaml").write_text("costs:\n  dig: 12  # with a spade\n")
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.submit("Add act", {"New act": "Dig", "It takes": "2"})
    assert "It was 12 actions" in page.text
    assert costs() == [4]
    page.click("Delete Dig")
    assert costs() == []
    page.click("Undo that")
    assert costs() == [4]

    page = visit("gm-prep")
    page.click("Action table")
    (typed,) = (path for path in house_acts.earlier_tables(tmp_path) if "spade" in path.read_text())
    page.click(f"Bring back {typed.stem}")
    assert costs() == [12]


def test_a_newer_action_table_is_left_alone(visit, tmp_path):
    newer = "format: 99\ncosts:\n  dig: 12\n"
    (tmp_path / "action-table.yaml").write_text(newer)
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.submit("Add act", {"New act": "wave", "It takes": "2"})
    assert (tmp_path / "action-table.yaml").read_text() == newer


def test_the_ground_is_set_in_the_grid(visit):
    page = visit("gm-prep", on=BREACH)
    page.click("Roster", "Ground")
    for field, value in {"Position": "40 m", "Posture": "prone", "Cover": True, "Falls when hit": "60%"}.items():
        page.enter(f"{field} of Guard", value)
    guard = page.fight.scenario.combatant("Guard")
    assert guard.position.metric == 40
    assert guard.posture == "prone"
    assert guard.cover
    assert float(guard.falls) == 0.6


def test_a_gms_own_act_has_the_effect_given_to_it(visit):
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.upload("ours.csv", b"Act,Cost,Effect\nhit the deck,5,goes prone\ncrouch down,5,")
    page.click("Add them to the table")
    page.enter("Cost of crouch down", "5, kneels")
    page.submit("Add act", {"New act": "spring up", "It takes": "5", "In": "Actions", "Its effect": "stands"})
    page.click("Roster")
    page.enter("Plan of Crowe", "hit the deck; crouch down; spring up")
    lane = saved(page).lane("Crowe")
    assert [lane.posture_at(time) for time in (2, 4, 6)] == ["prone", "kneeling", "standing"]


def test_importing_during_play_leaves_the_past_as_it_was(visit):
    page = visit("gm-prep", on=scenario(crowe("aim 5 at Guard", "move 90 ft"), person("Guard", actions=4), now="4 s"))
    paste(page, "Name,CA,Plan\nCrowe,2,\nVega,4,kneel")
    assert "Crowe 2 " in page.text
    page.click("Add to the roster")
    assert ends(page.fight.current)[0] == 2
    assert ends(page.fight.current, "Vega") == [4.5]


def test_prep_says_how_many_raiders_make_an_even_fight(visit):
    def gunman(name, side):
        return person(name, "keep firing at the enemy with aim 2 (50%) until 1 s", actions=4, side=side)

    page = visit("gm-prep", on=scenario(gunman("Crowe", "Squad"), gunman("Vega", "Squad"), gunman("Raider", "Raiders")))
    page.click("Even fight")
    page.drag("How many Raiders", 2)
    assert "most even with 2" in page.text


@pytest.mark.parametrize("own", [{}, {"title": "Docks"}, {"title": "Trail ambush", "notes": "At dawn."}])
def test_a_new_roster_keeps_the_gms_title_and_notes_but_not_an_examples(visit, own):
    page = visit("gm-prep", on=replace(rulescore.example("window"), **own))
    paste(page, "Name,CA\nCrowe,4\nVega,7")
    page.click("Replace the roster")
    assert page.fight.scenario.title == own.get("title", "")
    assert page.fight.scenario.notes == own.get("notes", "")


@pytest.mark.parametrize("clicks", [("Open Docks", "Cancel"), ("Open Docks", "Replace them", "New scenario")])
def test_saving_over_an_encounter_that_is_not_open_asks_first(visit, clicks):
    page = visit("gm-prep", on=scenario(crowe("turn"), title="Mine"))
    page.fight.library.add(scenario(crowe("kneel"), title="Docks"))
    page.click("Library", *clicks)
    page.enter("Scenario", "Docks")
    page.click("Save to library")
    assert "Keep both" in page.names


def test_the_preview_chooses_the_alphabet_of_a_csv_that_is_not_unicode(visit):
    page = visit("gm-prep", on=BREACH)
    page.upload("squad.csv", "Name;CA;Side\nИван Петров;4;Отряд".encode("cp1251"))
    assert "squad.csv does not say what alphabet it is in, so it is read as Western European" in page.text
    page.enter("Read its letters as", "Cyrillic")
    page.click("Add to the roster")
    assert page.fight.scenario.combatant("Иван Петров").side == "Отряд"


@pytest.mark.parametrize(
    "cells", ["Name,CA,Weapon,,Name,CA,Weapon\nVega,5,M16,,Rook,4,Uzi", "Name,CA,Weapon,Weapon\nVega,5,M16,M1911A1"]
)
def test_a_fault_in_the_columns_cannot_be_left_out(visit, cells):
    page = visit("gm-prep", on=BREACH)
    paste(page, cells)
    assert "could each be Weapon" in page.text
    assert {"Leave out the rows with problems", "Add to the roster"}.isdisjoint(page.names)


def test_a_column_corrected_into_a_fault_ends_the_leaving_out(visit):
    page = visit("gm-prep", on=BREACH)
    paste(page, "Name,CA,Weapon,Spare\nVega,5,M16,Uzi\nPark,lots")
    page.enter("Leave out the rows with problems", True)
    page.enter("Read Spare as", "Weapon")
    page.enter("Read Weapon as", "Weapon")
    assert {"Leave out the rows with problems", "Add to the roster"}.isdisjoint(page.names)


def test_removing_someone_says_what_goes_with_them(visit):
    fight = scenario(crowe("turn"), person("Vega", actions=4), events=["Vega hides at 2 s", "Crowe hides at 3 s"])
    page = visit("gm-prep", on=fight)
    page.click("Roster", "Remove Vega")
    assert "Removed with Vega: “Vega hides at 2 s”." in page.text


def test_titles_that_come_to_one_file_name_are_two_encounters(visit):
    titles = ["Night " * 10 + "one", "Night " * 10 + "two", "Plan: B", "Plan? B"]
    page = visit("gm-prep", on=BREACH)
    page.click("Library")
    for title in titles * 2:
        page.enter("Scenario", title)
        page.click("Save to library")
    assert [rulescore.encounter(title).title for title in titles] == titles
    assert len(page.fight.library.saved()) == 4
    assert page.fight.library.binned() == []


@pytest.mark.parametrize("title", ["Act 2: Lock & key?", "Night " * 14 + "on", "room BREACH", "Room: breach"])
def test_a_renamed_encounter_has_its_whole_title(visit, title):
    page = visit("gm-prep", on=BREACH)
    page.click("Library", "Save to library")
    page.enter("Name of Room breach", title)
    assert page.fight.scenario.title == title
    page.click(f"Copy {title}", f"Copy {title}")
    for each in (title, f"{title} copy", f"{title} copy 2"):
        assert page.value(f"Name of {each}") == rulescore.encounter(each).title == each


def test_the_effect_that_a_new_acts_name_suggests_is_offered(visit):
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.submit("Add act", {"New act": "take a knee", "It takes": "2"})
    assert "It takes time, and changes nothing else." in page.text
    page.click("Give it the effect “kneels”", "Roster")
    page.enter("Plan of Crowe", "take a knee")
    assert saved(page).lane("Crowe").posture_at(4) == "kneeling"


def test_a_sidearm_is_given_in_the_roster(visit):
    page = visit("gm-prep", on=BREACH)
    page.click("Roster", "Sidearm")
    page.enter("Sidearm of Crowe", "M1911A1")
    page.enter("Sidearm loaded of Crowe", "3")
    who = page.fight.scenario.combatant("Crowe")
    assert who.weapon == BREACH.combatants[0].weapon
    assert who.sidearm.name == "M1911A1"
    assert who.sidearm.loaded == 3


def test_saving_beside_a_damaged_file_leaves_it_and_makes_one_encounter(visit):
    page = visit("gm-prep", on=BREACH)
    damaged = page.fight.library.save(BREACH)
    damaged.write_text("combatants: [{")
    page.click("Library", "Save to library", "Save to library")
    assert damaged.read_text() == "combatants: [{"
    assert len(page.fight.library.saved()) == 2
