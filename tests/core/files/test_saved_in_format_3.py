"""Fights that 0.3.0 saved, beside what it gave for them.

They are its worked cases, 240 generated fights, and some that it had upgraded from format 2. Most were edited in play.
"""

import gzip
import json
import re

import pytest

import rulescore
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.model.steps import HEX
from tests.story import CASES

SAVED = json.loads(gzip.decompress((CASES / "saved-format-3/with-results.json.gz").read_bytes()))


def results(scenario):
    timeline, now = rulescore.simulate(scenario), scenario.now
    shots = [
        f"{shot.at} s: {shot.shooter} at {shot.target}, aim {shot.aim}, {shot.range} m, "
        f"{shot.odds and shot.odds.chance}%, {shot.result}"
        for shot in timeline.shots
    ]
    steps = [
        f"{step.combatant}: {step.status}, {step.start} to {step.end}, {step.spent} spent" for step in timeline.steps
    ]
    people = [
        f"{lane.name} at {time} s: {lane.out_at(time)}, {lane.posture_at(time)}, {lane.position_at(time)} m, "
        f"{lane.cartridges_at(time)} left"
        for lane in timeline.lanes
        for time in (now, 3600)
    ]
    marks = [f"{mark.at} s: {mark.label}" for mark in timeline.marks]
    return {"now": str(now), "shots": shots, "steps": steps, "people": people, "marks": marks}


def with_blows_from_6_ft(saved, opened):
    """What 0.3.0 gave, with the range that the upgrade has written into a physical attack and pointed out."""
    timeline = rulescore.simulate(opened)
    shots = []
    for line, shot in zip(saved["shots"], timeline.shots, strict=True):
        step = timeline.step(shot.shooter, shot.step).source
        if step.act.physical and "from 6 ft" in step.text and step.text in opened.notes:
            line = re.sub(r"\S+ m, ", f"{HEX} m, ", line)
        shots.append(line)
    return saved | {"shots": shots}


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["name"])
def test_every_time_chance_and_result_is_the_same(saved):
    opened = read_draft(saved["file"].encode(), "saved")
    assert results(opened) == with_blows_from_6_ft(saved["results"], opened)
    assert read_draft(rulescore.dumps(opened).encode(), "saved again") == opened
    if "prepared" in saved:
        first = dict(opened.variants).get("As first prepared") or rulescore.as_prepared(opened)
        assert results(first) == with_blows_from_6_ft(saved["prepared"], first)
