"""Going on to the next scene, and exporting the roster, from a played fight."""

import pytest

import rulescore
from rulescore.core.edits import scenes
from tests.story import person, scenario

FIGURES = {"skill": 3, "actions": 4, "falls": "50%"}
DOCKS = scenario(
    person(
        "Vega",
        "aim 2 at Thug",
        "draw a pistol",
        "aim 1 at Thug",
        "aim 1 at Thug",
        "wait until Siren",
        side="Squad",
        position="0 ft",
        posture="kneeling",
        weapon="M16",
        sidearm="M1911A1",
        **FIGURES,
    ),
    person("Park", side="Squad", position="6 ft", **FIGURES),
    person("Thug", "aim 2 at Vega", "aim 2 at Park", side="Gang", position="60 ft", weapon="AKM", **FIGURES),
    title="Docks",
    conditions=["full moon"],
    events=["mark Siren at 30 s"],
)


@pytest.fixture
def page(visit):
    """Vega has been wounded and has fired both her guns, and Park is down."""
    page = visit("at-the-table", DOCKS)
    page.fight.library.save(DOCKS)
    page.click("Next ›", "Hit: Thug step 1", "Orders: Vega")
    page.enter("Combat Actions", "3")
    page.enter("To hit", "-2")
    page.enter("Note", "Left arm")
    page.click("Next ›", "Down: Thug step 2")
    page.fight.go_to(page.fight.current.step("Vega", 4).end)
    return page


def saved(page):
    return [page.fight.library.title(path) for path in page.fight.library.saved()]


def test_the_survivors_of_the_first_side_go_on_as_they_are(page, visit):
    page.click("Next scene", "Start the next scene")
    reloaded = visit("at-the-table")
    scene = reloaded.fight.scenario
    (vega,) = scene.combatants
    assert scene.title == "Docks 2"
    assert not scene.in_play
    assert scene.events == ()
    assert scene.conditions == ()
    assert vega.actions == 3
    assert vega.notes == "Left arm"
    assert vega.weapon.loaded == vega.weapon.capacity - 1
    assert vega.sidearm.loaded == vega.sidearm.capacity - 2
    assert vega.plan == ()
    assert vega.position is None
    assert vega.posture == "standing"
    assert "Vega 1 hit, -2 to hit" in reloaded.text


def test_the_played_fight_is_kept_once_beside_the_prepared_one(page):
    played = page.fight.scenario
    page.click("Next scene", "Start the next scene")
    assert "Start the next scene" not in page.names
    page.click("Undo")
    assert page.fight.scenario == played
    page.click("Start the next scene")
    assert saved(page) == ["Docks (played)", "Docks"]
    assert page.fight.library.binned() == []
    assert rulescore.load(page.fight.library.named("Docks (played)")) == played
    assert not rulescore.load(page.fight.library.named("Docks")).in_play


def test_the_gm_ticks_who_goes_on(page):
    page.click("Next scene")
    page.enter("Vega", False)
    assert "Start the next scene" not in page.names
    page.enter("Park", True)
    page.enter("Thug", True)
    page.click("Start the next scene")
    assert page.fight.scenario.names == ("Park", "Thug")
    assert page.fight.current.lane("Park").is_fighting(0)


def test_a_carried_wound_counts_on_the_next_scenes_shots_and_adds_up():
    def fight(**wounds):
        shooter = person("Vega", "aim 2 at Thug", position="0 ft", weapon="M16", **FIGURES, **wounds)
        thug = person("Thug", "aim 2 at Vega", position="60 ft", weapon="AKM", **FIGURES)
        return rulescore.simulate(scenario(shooter, thug, results={"Thug step 1": "hit"}, now="2 s"))

    wounded = fight(to_hit=-2, hits=2)
    assert wounded.shots[0].odds.level == fight().shots[0].odds.level - 2
    assert scenes.as_they_are(wounded)[0].hits == 3


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_roster_exported_after_play_imports_as_everyone_is(page, visit, suffix):
    people = scenes.as_they_are(page.fight.current)
    prep = visit("gm-prep")
    prep.click("Roster", f"Export {suffix}")
    ((name, data),) = prep.downloads.items()
    prep.click("New scenario", "Import")
    prep.upload(name, data.encode() if suffix == "csv" else data)
    prep.click("Add to the roster")
    assert prep.fight.scenario.combatants == people
    assert prep.fight.scenario.combatant("Vega").actions == 3


def test_the_roster_shows_the_cartridges_and_hits_that_the_table_does(page, visit):
    prep = visit("gm-prep")
    prep.click("Roster", "Wounds")
    assert prep.value("Hits taken of Vega") == "1"
    prep.enter("Hits taken of Vega", "3")
    assert prep.value("Hits taken of Vega") == "3"
    prep.click("Weapon")
    assert prep.value("Loaded of Vega") == "29"
    prep.enter("Rate of Vega", "2")
    assert prep.value("Loaded of Vega") == "29"
    prep.enter("Loaded of Vega", "30")
    assert prep.value("Loaded of Vega") == "30"


def test_the_roster_exported_after_play_changes_nothing_in_the_same_fight(page, visit):
    prep = visit("gm-prep")
    before = prep.fight.scenario
    prep.click("Roster", "Export csv", "Import")
    prep.upload("roster.csv", prep.downloads["Docks roster.csv"].encode())
    prep.click("Add to the roster")
    assert prep.fight.scenario == before


def test_a_new_figure_for_a_gun_imported_in_play_does_not_reload_it(page, visit):
    prep = visit("gm-prep")
    prep.upload("roster.csv", b"Name,CA,Weapon,Rate\nVega,3,M16,2")
    prep.click("Add to the roster")
    assert prep.fight.sheets[0].weapon.rate == 2
    assert prep.fight.sheets[0].weapon.loaded == 29


def test_of_two_guns_of_one_model_the_other_is_drawn(visit):
    twins = person("Doc", actions=4, weapon={"name": "M1911A1", "loaded": 5}, sidearm="M1911A1")
    page = visit("at-the-table", scenario(twins))
    held = []
    for _ in range(2):
        assert page.names.count("Draw the M1911A1: Doc") == 1
        page.click("Draw the M1911A1: Doc", "Next ›")
        held.append(page.fight.current.lane("Doc").cartridges_at(page.fight.scenario.now))
    assert held == [7, 5]
