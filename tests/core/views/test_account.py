import re
from fractions import Fraction

import pytest
from hypothesis import given, settings

import rulescore
from rulescore.core.model.words import seconds
from rulescore.core.views.account import account, loose_ends
from rulescore.core.views.timeline_chart import timeline_chart
from tests.fights import fights, firefights
from tests.story import crowe, person, play, sentry, statuses

SIX_GUN = {"name": "Six-gun", "capacity": 6, "loaded": 0, "feed": "single", "reload": 12}


def traces(timeline):
    return {trace.get("name"): trace for trace in timeline_chart(timeline)["data"]}


def test_an_order_that_is_blocked_as_it_is_given_is_told():
    ada = crowe("move 60 ft", actions=4, weapon={"name": "M16", "loaded": 0})
    told = play(ada, sentry(), events=["Crowe has new orders at 2 s: snap shot at Sentry"]).account()
    assert "Crowe is blocked at “snap shot at Sentry”. The M16 is empty." in told


def test_ground_covered_is_not_wasted():
    timeline = play(crowe("move 60 ft"), events=["Crowe drops the task at 2 s"])
    assert "Crowe gives up “move 60 ft” at the end of Phase 1 (2 s), after covering 30 ft." in timeline.account()
    assert "wasted" not in str(timeline_chart(timeline))


@pytest.mark.parametrize(("system", "loaded"), [("phases", 4), ("rounds", 3)])
def test_loose_cartridges_stay_in_when_a_load_is_given_up(system, loaded):
    events = ["Crowe has new orders at 4 s: snap shot at Sentry"]
    timeline = play(crowe("reload", actions=4, weapon=SIX_GUN), sentry(), events=events, system=system)
    assert timeline.lane("Crowe").cartridges_at(Fraction(4)) == loaded
    assert statuses(timeline) == ["wasted", "done"]
    assert f"after loading {loaded} cartridges" in timeline.account()


def test_lost_actions_are_not_run_into_names():
    guards = person("Guard", "duck", actions=3), person("Guard 2", "duck", actions=3)
    assert "Actions lost: 2 by Guard; 2 by Guard 2." in play(*guards).account()


def test_an_order_is_told_before_the_shot_that_it_causes_and_after_one_that_it_does_not():
    told = play(crowe("aim 9 at Sentry"), sentry("aim 2 at Crowe"), events=["Crowe fires at 1 s"]).account()
    assert told.index("Sentry fires at") < told.index("Crowe is told to fire") < told.index("Crowe fires at")


def test_a_fixed_phase_shows_in_the_account_and_on_the_chart():
    timeline = play(crowe("move 42 ft", "aim 4 at Sentry", allocate={1: [1, 2]}), sentry())
    assert (
        "Crowe splits this Phase by hand: at most 1 for “move 42 ft” and 2 for “aim 4 at Sentry”." in timeline.account()
    )
    assert traces(timeline)["split by hand"]["x"][:2] == [0, 2]


def test_result_tables_carry_side_target_and_phase():
    timeline = play(crowe("aim 6 at Sentry", side="Squad"), sentry(side="Guards"))
    assert timeline.table()[["side", "target", "phase"]].values.tolist() == [["Squad", "Sentry", 2]]
    assert timeline.ledger_table()["side"].tolist()[:2] == ["Squad", "Guards"]
    assert timeline.to_csv().splitlines()[0].endswith("notes,side,target,phase")


def is_true(timeline, line):
    """Read a sentence back, and look for what it claims."""
    lane = timeline.lane(line.who)
    words = line.words.removeprefix(f"{line.who} ")
    named = [step for step in lane.steps if f"“{step.text}”" in words]
    closing = [step for step in named if step.closed == line.at]
    if line.kind not in ("progress", "fixed") and not words.startswith(("is blocked", "is held up")):
        assert f"({seconds(line.at)})" in words or (line.at == 0 and "at the start" in words)
    if match := re.search(r"on Action (\d+) of Phase (\d+) \(.*? s\)(?:, with (\d+) Actions? left)?", words):
        action, turn, left = (int(figure or 0) for figure in match.groups())
        assert timeline.clock.start(turn) + timeline.clock.slots(lane.granted(turn))[action - 1][1] == line.at
        assert not left or action + left == lane.granted(turn)
    if line.kind == "event":
        return any((each.at, each.event.subject) == (line.at, line.who) for each in timeline.happenings)
    if line.kind == "fixed":
        return timeline.clock.turn_at(line.at) in dict(lane.who.allocate)
    if words.startswith(("fires at", "attacks")):
        shots = [shot for shot in timeline.shots if (shot.at, shot.shooter) == (line.at, line.who)]
        aimed = [shot for shot in shots if shot.aim and not lane.steps[shot.step - 1].source.act.physical]
        return any(f" {shot.target} " in words and (shot not in aimed or f"aim {shot.aim}" in words) for shot in shots)
    if match := re.match(r"works on .*”: (\d+) (of \d+ )?(Action|round)", words):
        return any(timeline.paid_by(step, line.at) == int(match[1]) and not step.over_by(line.at) for step in named)
    if match := re.match(r"wastes (\d+)", words):
        return any(step.spent == int(match[1]) and not step.source.move and not step.shots for step in closing)
    if words.startswith("works on"):
        return any(timeline.paid_by(step, line.at) and not step.over_by(line.at) for step in named)
    if words.startswith("reaches"):
        return any(step.end == line.at and f"reaches {step.reached} " in words for step in lane.steps)
    if words.startswith("stops waiting"):
        return any(step.source.kind == "wait" and step.end == line.at for step in lane.steps)
    claims = {
        "finishes": "done",
        "is blocked": "blocked",
        "is held up": "blocked",
        "is stopped": "stopped",
        "gives up": "wasted",
    }
    status = next(status for verb, status in claims.items() if words.startswith(verb))
    return any(step.status == status for step in closing)


@settings(max_examples=150)
@given(fights() | firefights())
def test_every_sentence_is_true_and_every_block_is_told(fight):
    timeline = rulescore.simulate(fight)
    lines = [line for turn in account(timeline) for line in turn.lines]
    assert [line.words for line in lines if not is_true(timeline, line)] == []
    assert [line.at for line in lines] == sorted(line.at for line in lines)
    told = " ".join([line.words for line in lines] + loose_ends(timeline))
    for step in timeline.steps:
        if step.waiting:
            assert f"{step.combatant} is waiting. {step.why.words}" in told
        elif step.status == "blocked" and not step.behind:
            assert f"{step.combatant} is blocked at “{step.text}”. {step.why.words}" in told
