import re

import pytest

import rulescore
from rulescore.campaign import archive
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.handouts.links import read_link
from rulescore.learn.progress import Learner, read_learner, save_learner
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
    assert (page.fight.scenario, page.fight.library.saved()) == (OWN, [])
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
    assert ("Guard. Timed at the table: " in text, "draw a pistol" in text, "no plan" in text) == (True, True, False)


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
    share.click(next(name for name in share.names if name.startswith("Put back")))
    assert (rulescore.encounter("My own"), share.fight.scenario) == (OWN, PLOT)


@pytest.mark.parametrize("answer", ["Use the file’s", "Keep mine, and add the rest"])
def test_studying_on_two_devices_loses_nothing(share, tmp_path_factory, answer):
    other = OpenScenario(tmp_path_factory.mktemp("other"))
    other.open(rulescore.loads("title: Their evening\ncombatants: [{name: Bo, actions: 2}]"))
    other.library.save(rulescore.loads("title: My own\ncombatants: [{name: Bo, actions: 2}]"))
    save_learner(other.folder, Learner(right={"Aim": 3, "Gaits": 1}, answers={"a": "1", "b": "2"}))
    share.fight.library.save(OWN)
    save_learner(share.fight.folder, Learner(right={"Aim": 2, "Cover": 4}, answers={"a": "1", "c": "3"}))
    share.upload("campaign.zip", archive.pack(other))
    share.click(answer)
    both = Learner(right={"Aim": 3, "Gaits": 1, "Cover": 4}, answers={"a": "1", "b": "2", "c": "3"})
    assert read_learner(share.fight.folder) == both
    told = "The fight that was open in the file is in the library’s bin, as “Their evening" in share.text
    assert told == (share.fight.scenario == PLOT) == answer.startswith("Keep")


def test_damaged_progress_in_a_campaign_file_leaves_ones_own(share, tmp_path_factory):
    other = OpenScenario(tmp_path_factory.mktemp("other"))
    save_learner(other.folder, Learner())
    (other.folder / archive.PROGRESS).write_text("{")
    save_learner(share.fight.folder, Learner(right={"Aim": 2}))
    share.upload("campaign.zip", archive.pack(other))
    assert ("Yours is as it was" in share.text, read_learner(share.fight.folder).right) == (True, {"Aim": 2})
