import json

import pytest

import rulescore
from rulescore.core.files.examples import example_names
from tests.story import CASES

WORKED = sorted([*CASES.glob("phases/*.yaml"), *CASES.glob("rounds/*.yaml")])


@pytest.mark.parametrize("path", WORKED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_worked_case(path):
    result = json.loads(rulescore.simulate(rulescore.load(path)).to_json())
    expected = json.loads(path.with_suffix(".json").read_text())
    for part, rows in expected.items():
        assert [{key: row[key] for key in want} for row, want in zip(result[part], rows, strict=True)] == rows


def test_the_json_of_a_step_is_as_documented():
    step = json.loads(rulescore.simulate(rulescore.example("breach")).to_json())["steps"][2]
    assert step == {
        "combatant": "Crowe",
        "step": 3,
        "text": "aim 3 at Guard",
        "status": "done",
        "cost": 3,
        "spent": 3,
        "start": 1.6,
        "end": 2.8,
        "aim": 3,
        "hit_chance": None,
        "notes": [],
        "side": rulescore.example("breach").combatants[0].side,
        "target": "Guard",
        "phase": 2,
    }


@pytest.mark.parametrize("name", example_names())
def test_every_step_of_every_example_gives_its_working(name):
    timeline = rulescore.simulate(rulescore.example(name))
    for step in timeline.steps:
        notes = timeline.working(step.combatant, step.step)
        assert notes
        for note in notes:
            assert getattr(rulescore.core.model.figures.rulebook()[note.rule], note.kind), note
