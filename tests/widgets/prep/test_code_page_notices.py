"""The pages say how they read a scenario or an action table that is not Unicode."""

import pytest

import rulescore
from rulescore import widgets as w
from rulescore.core.files import disk
from tests.story import person, scenario

FIGHT = "combatants:\n- name: Łukasz\n  actions: 4\n  plan: [duck]\n".encode("cp1250")
TOLD = "is not UTF-8, and is read as Western European"


def test_an_upload_says_how_it_was_read(drive):
    fight = w.live(rulescore.example("breach"))
    page = drive(w.Library(fight))
    page.upload("squad.yaml", FIGHT)
    assert f"squad.yaml {TOLD}" in page.text
    assert fight.scenario.names == ("£ukasz",)


def test_that_is_said_beside_the_question_whether_to_replace_work(drive):
    page = drive(w.Library(w.live(scenario(person("Vega", "duck", actions=4)))))
    page.upload("squad.yaml", FIGHT)
    assert TOLD in page.text
    assert "Replace them" in page.text


@pytest.mark.parametrize("button", ["Open squad", "Copy squad"])
def test_a_file_put_in_the_library_says_how_it_was_read(drive, tmp_path, button):
    disk.write(tmp_path / "encounters/squad.yaml", FIGHT)
    page = drive(w.Library(w.live(rulescore.example("breach"))))
    assert TOLD not in page.text
    page.click(button)
    assert f"squad.yaml {TOLD}" in page.text


def test_the_campaigns_action_table_says_how_it_was_read(visit, tmp_path):
    disk.write(tmp_path / "action-table.yaml", "costs:\n  ładuj: 3\n".encode("cp1250"))
    assert f"action-table.yaml {TOLD}" in visit("gm-prep").text
