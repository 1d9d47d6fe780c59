import re

import pytest

import rulescore
from rulescore.campaign import archive
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import disk
from rulescore.handouts.links import read_link
from rulescore.learn.progress import Learner, learner_path, read_learner, save_learner
from rulescore.widgets.kit.address import address

SITE = "https://games.example/rulescore/"
PLOT = rulescore.loads("""
title: Secret title
notes: Secret notes
combatants:
  - {name: Crowe, side: Squad, actions: 7, notes: Secret debts, plan: [move 60 ft]}
  - {name: Vega, side: Squad, actions: 4, plan: [move 12 ft]}
  - {name: Secret mole, side: Squad, actions: 4, hidden: true}
  - {name: Secret raider, side: Raiders, actions: 3, plan: [move 6 ft]}
""")
OWN = rulescore.loads("title: My own\ncombatants: [{name: Ada, actions: 5}]")


@pytest.fixture(autouse=True)
def _no_payload():
    yield
    address.unobserve_all()
    address.payload = ""


@pytest.fixture
def share(visit):
    page = visit("share", on=PLOT)
    page.enter("The site’s address", f"{SITE}#workbench")
    return page


def link_on(page):
    found = re.search(rf'value="{SITE}#link\?(.*?)"', page.html)
    return found and found[1]


def made(page, offer):
    page.click(offer, "Make the link")
    return link_on(page)


def opened(visit, payload):
    address.payload = payload
    return visit("link", on=OWN)


def test_the_installed_app_asks_for_the_site_and_remembers_it(visit):
    page = visit("share")
    page.click("Make the link")
    assert "Enter the site’s address" in page.text
    page.enter("The site’s address", "javascript:alert(1)")
    assert "not a web address" in page.text
    page.enter("The site’s address", SITE)
    assert visit("share").value("The site’s address") == SITE


@pytest.mark.parametrize("offer", ["Players’ scenario", "Exercise", "Character for drills"])
def test_a_players_link_holds_no_secret(share, offer):
    share.enter("Whom", "Crowe")
    carried = read_link(made(share, offer)).scenario
    assert [who.name for who in carried.combatants] == ["Crowe"]
    assert "Secret" not in rulescore.dumps(carried)


def test_a_gms_link_holds_everything_and_goes_when_the_choice_changes(share):
    assert read_link(made(share, "Everything, for a GM")).scenario == PLOT
    share.click("Players’ scenario")
    assert link_on(share) is None


def test_drills_need_one_character(share):
    assert made(share, "Character for drills") is None
    assert "Choose theirs under Whom" in share.text


def test_opening_a_link_leaves_the_visitors_work_until_they_ask(share, visit):
    page = opened(visit, made(share, "Players’ scenario"))
    assert "Vega" in page.text
    assert page.fight.scenario == OWN
    assert page.fight.library.saved() == []
    page.click("Add to my library")
    assert page.fight.scenario == OWN
    assert "Crowe" in rulescore.load(page.fight.library.saved()[0]).names
    page.click("Make it my open scenario")
    assert "Crowe" in page.fight.scenario.names
    assert rulescore.load(page.fight.library.binned()[0]) == OWN


WAITING = rulescore.loads("""
combatants:
  - {name: Guard, side: Guards, actions: 4, plan: [wait for Crowe, draw a pistol]}
  - {name: Crowe, side: Squad, actions: 5, plan: [kick open a door]}
""")


def test_a_plan_that_waits_on_someone_left_out_makes_no_exercise_and_is_still_shown(visit):
    page = visit("share", on=WAITING)
    page.enter("The site’s address", SITE)
    assert made(page, "Exercise") is None
    assert "would be no questions" in page.text
    text = opened(visit, made(page, "Players’ scenario")).text
    assert "Guard. Timed at the table: " in text
    assert "draw a pistol" in text
    assert "no plan" not in text


def test_an_exercise_and_a_character_open_ready_to_answer(share, visit):
    exercise = made(share, "Exercise")
    share.enter("Whom", "Vega")
    character = made(share, "Character for drills")
    page = opened(visit, exercise)
    assert "Question 1 of" in page.text
    address.payload = character
    assert "Vega" in page.text
    address.payload = character[:30]
    assert "cut off" in page.text
    assert page.fight.scenario == OWN


def test_a_campaign_that_would_replace_something_asks_first(share, tmp_path_factory):
    other = OpenScenario(tmp_path_factory.mktemp("other"))
    other.library.save(rulescore.loads("title: My own\ncombatants: [{name: Bo, actions: 2}]"))
    share.fight.library.save(OWN)
    share.upload("campaign.zip", archive.pack(other))
    assert "encounters/My own.yaml" in share.text
    assert rulescore.encounter("My own") == OWN
    share.click("Use the file’s")
    assert "Bo" in rulescore.encounter("My own").names
    put_back(share)
    assert rulescore.encounter("My own") == OWN
    assert share.fight.scenario == PLOT


def put_back(page):
    page.click(next(name for name in page.names if name.startswith("Put back")))


ON_THE_SITE = Learner(right={"Aim": 2}, owed={"Aim": 4}, answers={"a": "wrong"}, kept={"lesson": "begun"})
IN_THE_APP = Learner(right={"Aim": 6}, owed={"Aim": 0}, answers={"a": "right"}, kept={"lesson": "won"})


@pytest.fixture
def asked(share, tmp_path_factory):
    """The site's Share page, asking about a file in which the learner has gone further."""
    app = OpenScenario(tmp_path_factory.mktemp("app"))
    app.open(OWN)
    save_learner(app.folder, IN_THE_APP)
    save_learner(share.fight.folder, ON_THE_SITE)
    share.upload("campaign.zip", archive.pack(app))
    assert "Your progress in the lessons" in share.text
    return share


def test_the_files_progress_is_taken_whole_and_ones_own_can_be_put_back(asked):
    asked.click("Use the file’s")
    assert read_learner(asked.fight.folder) == IN_THE_APP
    put_back(asked)
    assert read_learner(asked.fight.folder) == ON_THE_SITE


def test_keeping_mine_keeps_my_progress_and_bins_the_files_fight(asked):
    asked.click("Keep mine, and add the rest")
    assert read_learner(asked.fight.folder) == ON_THE_SITE
    assert asked.fight.scenario == PLOT
    assert "The fight that was open in the file is in the library’s bin, as “My own" in asked.text


def test_damaged_progress_in_a_campaign_file_does_not_lose_ones_own(share, tmp_path_factory):
    other = OpenScenario(tmp_path_factory.mktemp("other"))
    disk.write(learner_path(other.folder), b"{")
    save_learner(share.fight.folder, ON_THE_SITE)
    share.upload("campaign.zip", archive.pack(other))
    share.click("Use the file’s")
    put_back(share)
    assert read_learner(share.fight.folder) == ON_THE_SITE


def test_whom_to_give_out_goes_with_the_campaign(share, visit, monkeypatch, tmp_path_factory):
    share.enter("Give out Raiders", True)
    share.enter("Give out Squad", False)
    data = archive.pack(share.fight)
    monkeypatch.setenv("RULESCORE_FOLDER", str(tmp_path_factory.mktemp("moved")))
    moved = visit("share")
    moved.upload("campaign.zip", data)
    moved.enter("The site’s address", SITE)
    assert read_link(made(moved, "Players’ scenario")).scenario.names == ("Secret raider",)
