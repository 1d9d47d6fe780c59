"""Fights that 0.2.0 stopped half-way, beside what it gave for them: every worked case, and 300 generated ones."""

import gzip
import json

import pytest

import rulescore
from rulescore.core.files.scenario_reader import read_draft
from rulescore.handouts.links import read_link
from tests.story import CASES

SAVED = json.loads(gzip.decompress((CASES / "saved-format-2/stopped-half-way.json.gz").read_bytes()))


def past(scenario):
    timeline, now = rulescore.simulate(scenario), scenario.now
    shots = [
        [str(shot.at), shot.shooter, shot.target, shot.odds and shot.odds.chance, shot.result]
        for shot in timeline.shots
        if shot.at <= now
    ]
    steps = [
        [step.combatant, step.step, timeline.paid_by(step, now)]
        + ([str(step.closed), step.status] if step.over_by(now) else [None, None])
        for step in timeline.steps
        if timeline.paid_by(step, now) or (step.closed is not None and step.closed < now)
    ]
    people = [
        [lane.name, lane.is_down(now), lane.posture_at(now), str(lane.position_at(now)), lane.cartridges_at(now)]
        for lane in timeline.lanes
    ]
    return {"shots": shots, "steps": steps, "people": people}


def recorded(saved):
    return {key: saved[key] for key in ("shots", "steps", "people")}


@pytest.mark.parametrize("saved", SAVED, ids=lambda saved: saved["name"])
def test_every_played_time_chance_and_result_is_kept(saved):
    opened = read_draft(saved["file"].encode(), "saved")
    assert opened.in_play is True
    assert past(opened) == recorded(saved)
    assert past(rulescore.loads(rulescore.dumps(opened))) == recorded(saved)


def test_links_already_sent_still_open():
    sent = [saved for saved in SAVED if "link" in saved]
    assert len(sent) == 10
    assert [past(read_link(saved["link"]).scenario) for saved in sent] == list(map(recorded, sent))
