"""A file that is not Unicode is ambiguous, so whoever opens it is told how it was read."""

import pytest
from typer.testing import CliRunner

from rulescore import cli
from rulescore.core.files.costs_file import read_action_table

FIGHT = "combatants:\n- name: Łukasz\n  actions: 4\n  plan: [duck]\n"
TOLD = "a.yaml is not UTF-8, and is read as Western European. If its letters look wrong, save it as UTF-8."


def command(tmp_path, data, name, *options):
    (tmp_path / "a.yaml").write_bytes(data)
    return CliRunner().invoke(cli.app, [name, str(tmp_path / "a.yaml"), *options])


@pytest.mark.parametrize(
    "words", [["run"], ["outcomes"], ["sweep", "--vary", "£ukasz actions=1..2", "--measure", "£ukasz step 1"]]
)
def test_each_command_says_how_it_read_a_code_page(tmp_path, words):
    result = command(tmp_path, FIGHT.encode("cp1250"), *words)
    assert result.exit_code == 0
    assert result.stderr.strip() == TOLD


@pytest.mark.parametrize("data", [FIGHT.encode(), FIGHT.encode("utf-16"), FIGHT.replace("Ł", "L").encode("ascii")])
def test_nothing_is_said_of_unicode(tmp_path, data):
    result = command(tmp_path, data, "run")
    assert "ukasz" in result.stdout
    assert result.stderr == ""


def test_an_action_table_says_how_it_was_read(tmp_path):
    (tmp_path / "a.yaml").write_bytes("costs:\n  ładuj: 3\n".encode("cp1250"))
    told = []
    read_action_table(tmp_path / "a.yaml", told.append)
    assert told == [TOLD]
