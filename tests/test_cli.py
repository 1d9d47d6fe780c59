import csv
import json
import os
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

import rulescore

from .story import CASES

BREACH = CASES / "phases/breach.yaml"
ROOT = Path(__file__).parents[1]


def command(*words, **settings):
    return subprocess.run(
        [sys.executable, "-m", "rulescore", *map(str, words)], capture_output=True, encoding="utf-8", **settings
    )


def test_run_prints_the_account_or_the_data():
    timeline = rulescore.simulate(rulescore.load(BREACH))
    assert "Crowe fires at Guard (aim 3) on Action 2 of Phase 2 (2.8 s)" in command("run", BREACH).stdout
    assert "[P4 · our ruling]" in command("run", BREACH, "--working").stdout
    assert command("run", BREACH, "--format", "json").stdout == timeline.to_json() + "\n"
    assert [*csv.DictReader(command("run", BREACH, "--format", "csv").stdout.splitlines())][2]["end"] == "2.8"


def test_run_switches_system():
    switched = json.loads(command("run", BREACH, "--system", "rounds", "--format", "json").stdout)
    assert [step["end"] for step in switched["steps"]] == [3, 6, 9, 3, 6, 9]
    assert "Phases need Combat Actions" in command("run", CASES / "rounds/gaits.yaml", "--system", "phases").stderr


def test_outcomes_shows_its_progress_only_on_a_terminal(tmp_path):
    pty = pytest.importorskip("pty")
    shots = {"Ann": "Bob", "Bob": "Ann"}.items()
    people = [{"name": who, "side": who, "actions": 4, "plan": [f"aim 1 at {foe} (2%)"] * 30} for who, foe in shots]
    duel = tmp_path / "duel.yaml"
    duel.write_text(json.dumps({"combatants": people}))
    piped = command("outcomes", duel)
    assert piped.returncode == 0
    assert piped.stderr == ""

    screen, terminal = pty.openpty()
    words = [sys.executable, "-m", "rulescore", "outcomes", duel]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=terminal, encoding="utf-8") as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 4096):
                shown += more
        assert process.stdout.read() == piped.stdout
    os.close(screen)
    percentages = [int(number) for number in re.findall(rb"(\d+)%", shown)]
    assert percentages[-1] == 100
    assert any(0 < number < 100 for number in percentages)


def test_a_blocked_plan_is_no_error():
    result = command("run", CASES / "phases/after-you.yaml")
    assert result.returncode == 0
    assert "waiting for each other" in result.stdout


@pytest.mark.parametrize(
    "words",
    [
        ["run", "nowhere.yaml"],
        ["run", CASES],
        ["run", CASES / "rosters/titled.xlsx"],
        ["run", BREACH, "--system", "turns"],
        ["roster", BREACH],
        ["init", BREACH],
        ["sweep", BREACH, "--vary", "Crow actions=1..2", "--measure", "Crowe"],
    ],
)
def test_bad_input_exits_2_with_no_traceback(words):
    result = command(*words)
    assert result.returncode == 2
    assert result.stdout == ""
    assert result.stderr.strip()
    assert "Traceback" not in result.stderr


def test_roster_prints_combatants_that_a_scenario_accepts():
    people = json.loads(command("roster", CASES / "rosters/attributes.csv", "--format", "json").stdout)
    assert [(who["name"], who["actions"], who["load"]) for who in people] == [("Crowe", 6, 10), ("Vega", 7, 12.9)]
    assert rulescore.loads(json.dumps({"combatants": people})).names == ("Crowe", "Vega")


def test_sweep_prints_a_column_for_each_number():
    vary = ["--vary", "Crowe actions=1..12", "--vary", "Guard actions=1..12"]
    lines = command("sweep", BREACH, *vary, "--measure", "Crowe step 3", "--format", "csv").stdout.splitlines()
    assert lines[0] == "Crowe actions,Guard actions,status,end"
    assert len(lines) == 145
    assert "5,4,done,2.8" in lines


def test_init_never_overwrites_a_users_file(tmp_path):
    mine = tmp_path / "notebooks/workbench.ipynb"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert "Kept your notebooks/workbench.ipynb" in command("init", tmp_path).stdout
    assert mine.read_text() == "mine"
    assert (tmp_path / "examples/window.yaml").exists()


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    where = subprocess.check_output(
        [sys.executable, "-c", "import rulescore.paths as p; print(p.DATA)"], cwd=tmp_path / "site", text=True
    )
    assert Path(where.strip()).is_relative_to(tmp_path.resolve())
    command("init", tmp_path / "campaign", cwd=tmp_path / "site")
    assert (tmp_path / "campaign/notebooks/lessons/drills.ipynb").exists()
    assert (
        "Plotly.newPlot"
        in command("run", tmp_path / "campaign/examples/duel.yaml", "--format", "html", cwd=tmp_path / "site").stdout
    )


def test_a_fight_in_play_is_asked_about_from_its_clock_or_as_prepared():
    played = CASES / "played/rename-moves-kill.yaml"
    asked = ("outcomes", played, "--until", "2 s", "--format", "json")
    assert json.loads(command(*asked).stdout)["up"]["Abel"] == 0
    assert json.loads(command(*asked, "--prepared").stdout)["up"]["Abel"] == 0.25
    assert "add --prepared" in command("sweep", played, "--vary", "Crowe loaded=1..2", "--measure", "Crowe").stderr
