"""Generated lines that 0.2.0 accepted, recorded with what it read each as."""

import json
from copy import deepcopy
from pathlib import Path

import pytest
import yaml

import rulescore
from rulescore.core.files.costs_file import read_action_table
from rulescore.core.files.scenario_reader import read_saved
from tests.story import crowe, person, scenario

from .meanings import FIGHT, meaning

RECORDED = (Path(__file__).parents[2] / "cases/format-2-lines.jsonl").read_text(encoding="utf-8").splitlines()


def opened(steps=(), events=()):
    saved = deepcopy(FIGHT) | {"events": list(events)}
    saved["combatants"][0]["plan"] = list(steps)
    return read_saved(yaml.safe_dump(saved).encode(), "saved")


def within_reach(part):
    """Everyone is far from Crowe, so a blow of his keeps its meaning by being given a range (N4)."""
    if part.get("physical"):
        return part | {"range": {"amount": "6", "unit": "ft"}}
    return part


@pytest.mark.parametrize("batch", range(12))
def test_a_line_saved_in_format_2_keeps_its_meaning_and_keeps_it_when_saved_again(batch):
    rows = [json.loads(row, object_hook=within_reach) for row in RECORDED[batch::12]]
    steps, events = ({line: meant for kind, line, meant in rows if kind == wanted} for wanted in ("steps", "events"))
    fight = opened(steps, events)
    for each in (fight, read_saved(rulescore.dumps(fight).encode(), "saved again")):
        read = [meaning(line, each) for line in (*each.combatants[0].plan, *each.events)]
        assert dict(zip([*steps, *events], read, strict=True)) == steps | events


@pytest.mark.parametrize(
    ("saved", "written"),
    [
        ("aim for 3 at the guard", "aim for 3 at the guard"),
        ("draw a map of the gun room (4 s)", "draw a map of the gun room (4 s, draws)"),
        ("draw a pistol", "draw"),
        ("advance 60 ft", "move 60 ft"),
        ("move 60 ft forward", 'move 60 ft "forward"'),
        ("wait until Guard kicks open a door", "wait for Guard to kick open a door"),
    ],
)
def test_a_line_is_rewritten_only_where_it_would_now_mean_something_else(saved, written):
    assert opened([saved]).combatants[0].plan[0].text == written


def test_a_label_or_a_house_act_that_now_reads_as_something_else_does_not():
    guard = person("Guard", "snap shot at Crowe", actions=4)
    people = crowe("wait until Guard fires", "stab Guard"), guard
    fight = scenario(*people, events=["mark Guard fires at 9 s"], costs={"stab Guard": 4}, format=2)
    assert [step.text for step in fight.combatants[0].plan] == ["wait for Guard to finish firing", '"stab Guard"']


def test_an_old_action_table_has_its_effects_written_in(tmp_path):
    path = tmp_path / "action-table.yaml"
    for version, effect in ((1, "draws"), (2, None)):
        path.write_text(f"format: {version}\ncosts: {{draw from a boot holster: 3}}")
        assert [row.effect for row in read_action_table(path).values()] == [effect]
