import re

import rulescore
from rulescore.edits import roster
from rulescore.widgets.prep import Prep
from rulescore.widgets.table import Table

from ..story import CASES, crowe, ends, person, scenario, sentry

BREACH = rulescore.example("breach")
ORDER = "Search the acts, or type steps (; between them)"


def test_an_import_is_shown_before_it_is_applied(visit):
    prep = visit(Prep, on=BREACH)
    prep.upload("titled.xlsx", (CASES / "rosters/titled.xlsx").read_bytes())
    assert "4 characters: 3 new, 1 already here" in prep.text
    assert prep.page.scenario == BREACH
    prep.enter("Read Rank as", "notes")
    prep.click("Add to the roster", "Export csv")
    assert prep.plan("Crowe") == [step.text for step in BREACH.combatants[0].plan]
    assert prep.page.scenario.combatant("Vega").notes == "Pte"
    assert "Blood type" in prep.downloads["Room breach roster.csv"]


def test_a_failed_import_changes_nothing(visit):
    prep = visit(Prep, on=BREACH)
    prep.enter("Or paste cells here, headings included", "Name\tCA\nVega\t7\nPark\tlots")
    prep.click("Read the pasted cells")
    assert "Pasted cells, row 3, Park, CA" in prep.text
    assert prep.control("Add to the roster").disabled
    assert prep.page.scenario == BREACH
    prep.enter("Leave out the rows with problems", True)
    prep.click("Add to the roster")
    assert prep.page.scenario.names == ("Crowe", "Guard", "Vega")


def test_the_grid_edits_and_makes_six_more(visit):
    prep = visit(Prep, on=BREACH)
    prep.click("Roster")
    prep.enter("Combat Actions of Guard", "x")
    assert "not a number" in prep.cell("Combat Actions of Guard")["error"]
    prep.enter("Combat Actions of Guard", "3")
    prep.enter("Plan of Guard", "duck; kneel")
    prep.enter("More like this one", "Guard")
    prep.click("Add copies")
    last = prep.page.scenario.combatants[-1]
    assert (last.name, last.actions, prep.plan("Guard 7")) == ("Guard 7", 3, ["duck", "kneel"])


def test_the_load_slider_shows_the_gain_and_the_sheet_wins(visit):
    before = scenario(crowe(strength=10, intelligence=10, agility=10, skill=3, load=45))
    prep = visit(Prep, on=before)
    prep.click("Combat Actions")
    assert "give 3 Combat Actions. The sheet says 5, and the sheet wins." in prep.text
    prep.drag("Load to try", 10)
    assert "give 6 Combat Actions: 3 more than now" in prep.text
    assert prep.page.scenario == before
    prep.click("Carry this load")
    assert prep.page.scenario.combatants[0].load == 10


def test_a_changed_table_alters_a_scenario_only_when_asked(visit):
    prep = visit(Prep, on=BREACH)
    prep.click("Action table")
    prep.enter("Search the acts", "kick")
    assert "two transcriptions 1 s 0.8 s" in " ".join(prep.text.split())
    prep.enter("Cost of kick open a door", "5")
    assert ends(prep.page.current)[0] == 0.8
    prep.click("Use the table’s costs here")
    assert ends(prep.page.current)[0] == 2
    prep.click("Reset kick open a door")
    assert ends(rulescore.simulate(rulescore.load(prep.page.store.autosave.path)))[0] == 2


def test_a_gms_own_acts_can_be_planned_with(visit):
    prep = visit(Prep, on=scenario(crowe()))
    prep.click("Action table")
    prep.enter("New act", "move the crate")
    prep.enter("It takes", "2")
    prep.click("Add act")
    prep.upload("ours.csv", b"Act,Cost\ncut the fence,12")
    prep.click("Add them to the table", "Roster")
    prep.enter("Plan of Crowe", "move the crate; cut the fence")
    assert [step.cost for step in rulescore.simulate(rulescore.load(prep.page.store.autosave.path)).steps] == [4, 12]


def test_the_library_deletes_with_a_way_back(visit):
    prep = visit(Prep, on=BREACH)
    prep.click("Library", "Save to library", "Copy Room breach")
    prep.enter("Name of Room breach copy", "Plan B")
    prep.click("Delete Plan B")
    library = prep.page.store.library
    prep.click(f"Restore {library.binned()[0].stem}")
    assert [path.stem for path in library.saved()] == ["Plan B", "Room breach"]


def test_every_handout_downloads(visit):
    prep = visit(Prep, on=scenario(crowe("duck"), person("Zebulon", actions=3, hidden=True), title="Raid"))
    prep.click(
        "Handouts", "GM sheet", "GM cards", "Players’ sheet", "Players’ cards", "Phases reference", "Rounds reference"
    )
    assert [name for name, page in prep.downloads.items() if "Zebulon" in page] == [
        "Raid - GM sheet.html",
        "Raid - GM cards.html",
    ]
    assert len(prep.downloads) == 6


def test_stepping_through_a_fight_and_back(visit):
    table = visit(Table, on=BREACH)
    assert "Next: Crowe finishes “kick open a door” at 0.8 s" in table.text
    table.click("Next thing ›", "Next Phase »")
    assert "Phase 2 · 2 s" in table.text
    assert "draw a pistol (2 of 3 Actions)" in table.text
    assert "Guard goes down" not in table.text
    table.click("‹ Back one thing")
    assert "Phase 1 · 1.6 s" in visit(Table).text


def test_every_order_is_kept_as_an_event_that_replays(visit):
    table = visit(Table, on=scenario(crowe("aim 9 at Sentry", "climb through a window"), sentry("move 60 ft")))
    table.click("Next Phase »", "Fire now: Crowe", "Vanish: Sentry", "Appear: Sentry", "Next Phase »", "Drop it: Crowe")
    table.enter("Combat Actions of Sentry", "2")
    table.click("Orders: Sentry")
    table.enter(ORDER, "fly")
    assert 'No act called "fly"' in table.text
    table.enter(ORDER, "duck")
    table.enter(ORDER, "kneel")
    table.enter("Newcomer’s name", "Vega")
    table.enter("Combat Actions", "7")
    table.click("Bring them in", "Next Phase »", "Down: Vega")
    replay = rulescore.simulate(rulescore.load(table.page.store.autosave.path))
    assert [event.text for event in replay.scenario.events] == [
        "Crowe fires at 2 s", "Sentry out of sight at 2 s", "Sentry in sight at 2 s", "Crowe drops the task at 4 s",
        "Sentry has 2 actions at 4 s", "Sentry has new orders at 4 s: duck", "Sentry has more orders at 4 s: kneel",
        "Vega arrives at 4 s", "Vega down at 6 s",
    ]  # fmt: skip
    assert ends(replay, "Sentry") == [4, 5, 6]
    assert "Crowe wastes 5 Actions on “climb through a window”" in replay.account()


def test_orders_replace_the_plan_again_once_the_clock_has_moved(visit):
    table = visit(Table, on=scenario(crowe()))
    table.click("Orders: Crowe")
    table.enter(ORDER, "move 90 ft")
    table.click("Next Phase »")
    table.enter(ORDER, "duck")
    assert ends(table.page.current) == [2, 2.4]


def test_a_newcomer_takes_figures_but_no_secrets(visit):
    table = visit(Table, on=scenario(sentry(side="Guards", weapon="AKM", hidden=True, notes="on the roof")))
    table.enter("Like", "Sentry")
    table.click("Bring them in")
    who = table.page.scenario.combatant("Sentry 2")
    assert (who.side, who.actions, who.weapon.name, who.hidden, who.notes) == ("Guards", 4, "AKM", False, "")
    assert "Sentry Guards, hidden" in table.text


def test_a_newcomer_has_only_the_actions_that_begin_once_they_are_there(visit):
    table = visit(Table, on=scenario(sentry("move 60 ft"), events=["Sentry arrives at 2.6 s"], now="2.6 s"))
    assert "2 of 4" in table.text


def test_done_at_is_of_the_step_shown_and_never_has_its_reason(visit):
    fight = scenario(
        crowe("kneel", "aim 2 at Vega"),
        sentry("wait for Crowe step 1", "move 60 ft"),
        person("Vega", "move 60 ft", actions=4),
        events=["Vega out of sight at 0 s", "Vega down at 3 s"],
    )
    table = visit(Table, on=fight)
    assert re.search(r"then move 60 ft +0.4 s", table.text)
    assert "never stopped at 3 s" in table.text
    table.click("Next thing ›")
    assert "Vega is out of sight and does not appear again." in table.text


def test_each_attack_of_several_is_announced(visit):
    table = visit(Table, on=scenario(crowe("attack Sentry 3 times"), sentry()))
    assert "Next: Crowe fires at Sentry (attack 1 of 3, aim 1) at 0.4 s" in table.text
    table.click("Next thing ›")
    assert "Now: Crowe fires at Sentry (attack 1 of 3, aim 1) at 0.4 s" in table.text
    assert "Next: Crowe fires at Sentry (attack 2 of 3, aim 1) at 0.8 s" in table.text


def test_a_wide_tie_tells_attacks_first_and_counts_the_rest(visit):
    people = [person(name, "duck") for name in "ABCD"]
    table = visit(Table, on=scenario(*people, person("E", "attack B"), system="rounds"))
    assert re.search(r"Next, a tie: E attacks B .* And 2 more\.", table.text)


def test_a_switch_of_system_asks_for_what_an_order_needs(visit):
    orders = ["Crowe has new orders at 3 s: dodge; sprint 30 m"]
    table = visit(Table, on=scenario(crowe(athletics=2, running=1), events=orders, system="rounds", now="3 s"))
    table.page.edit(roster.set_field, 0, "athletics", "")
    table.enter("Athletics for Crowe", "2")
    table.click("Phases")
    assert "The fight so far is replayed in Phases" in table.text
    table.enter("Seconds for Crowe’s “dodge”", "2")
    assert ends(table.page.current)[0] == 4.8


def test_an_order_says_what_it_cancels(visit):
    table = visit(Table, on=BREACH)
    table.click("Orders: Crowe")
    table.enter(ORDER, "duck")
    assert "will not happen: Guard down at Crowe step 3 Guard: wait for Crowe to kick open a door" in table.text


def test_an_order_at_a_third_of_a_second_is_saved_exactly(visit):
    table = visit(Table, on=scenario(crowe("duck", "move 30 ft", actions=3)))
    table.click("Next thing ›", "Drop it: Crowe")
    assert visit(Table).page.scenario.events[0].text == "Crowe drops the task at 2/3 s"


def test_rounds_at_the_table(visit):
    table = visit(Table, on=rulescore.example("revolver"))
    table.click(*["Next round »"] * 4)
    assert "reload (1 of 2 rounds spent)" in table.text
    assert table.page.current.lane("Ash").cartridges_at(table.page.scenario.now) == 3
