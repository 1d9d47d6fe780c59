"""Marks, enemies, ways out, sides, modifiers and second guns (M1 to M6)."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.rules.results.snapshot import enemies_by_nearness, is_a_stop, need
from rulescore.what_if.influence import cut_down
from rulescore.what_if.moments import choices, find_raced_moment, reach
from tests.fights import scenes
from tests.story import CASES, complaint, crowe, ends, person, play, rounds, said, scenario, sentry, statuses, text_of

ARMED = {"skill": 4, "weapon": "M16A1", "sidearm": "M1911A1"}
FEUD = {"Police": ["Robbers"]}


def marks(timeline):
    return [(mark.label, float(mark.at)) for mark in timeline.marks]


def bank(order="keep firing at the enemy with aim 2 (50%)"):
    """The teller is nearer to Crowe than Rook is."""
    return (
        crowe(order, actions=4, side="Police", weapon={"name": "M16A1", "loaded": 3}, position="0 ft"),
        person("Teller", side="Staff", position="30 ft"),
        person("Rook", side="Robbers", position="36 ft"),
        person("Finch", side="Robbers", position="60 ft"),
    )


def targets(timeline):
    return [(float(shot.at), shot.target) for shot in timeline.shots]


@pytest.mark.parametrize("path", sorted(CASES.glob("scenes/*.yaml")), ids=lambda path: path.stem)
def test_worked_case(path):
    fight, expected = rulescore.load(path), json.loads(path.with_suffix(".json").read_text())
    result = json.loads(rulescore.simulate(fight).to_json())
    steps = {(row["combatant"], row["step"]): row for row in result["steps"]}
    for wanted in expected["steps"]:
        assert {key: steps[wanted["combatant"], wanted["step"]][key] for key in wanted} == wanted
    assert result["marks"] == expected.get("marks", [])
    if "up" in expected:
        assert rulescore.outcomes(fight).found.up == pytest.approx(expected["up"])


def test_a_fuse_burns_on_if_its_thrower_goes_down_but_is_never_lit_by_someone_who_is_down():
    thrower = crowe("arm a grenade", "mark Bang in 3 s", "throw a grenade")
    timeline = play(thrower, events=["Crowe down at 1.5 s"])
    assert marks(timeline) == [("Bang", 4.2)]
    assert timeline.last_turn == 3
    assert is_a_stop(timeline, Fraction("4.2"))
    assert "Bang in Phase 3 (4.2 s)" in timeline.account()
    assert marks(play(thrower, events=["Crowe down at 1 s"])) == []


def test_each_coming_of_a_mark_is_drawn_and_as_a_moment_it_means_the_first():
    timeline = play(crowe("wait 3 s", "mark Bang"), sentry("wait until BANG + 1 s"), events=["mark Bang at 1 s"])
    assert marks(timeline) == [("Bang", 1), ("Bang", 3)]
    assert ends(timeline, "Sentry") == [2]


def test_a_mark_with_no_time_comes_only_when_the_gm_says_so():
    timeline = play(crowe("wait until Alarm", "kneel"), events=["mark Alarm"])
    assert statuses(timeline) == ["blocked", "blocked"]
    assert timeline.marks_awaited(0) == ["Alarm"]
    assert "only when the GM says so" in said(timeline.steps[0])
    assert need(timeline, timeline.lane("Crowe"), Fraction(1)) is None
    raised = play(crowe("wait until Alarm", "kneel"), events=["mark Alarm", "mark Alarm at 6 s"])
    assert ends(raised) == [6, 6.4]
    assert raised.marks_awaited(5) == ["Alarm"]
    assert raised.marks_awaited(6) == []


def test_a_mark_ends_a_standing_order_and_a_count_of_outcomes():
    order = "keep firing at Sentry with aim 2 (50%) until Ceasefire"
    assert ends(play(crowe(order, actions=4), sentry(), events=["mark Ceasefire at 2.5 s"])) == [2.5]
    assert '"Ceasefire", which never comes' in complaint(play, crowe(order), sentry(), events=["mark Ceasefire"])
    fight = scenario(*bank(), sentry("wait 1.5 s", "mark Lights out"), enemies=FEUD)
    assert rulescore.outcomes(fight, until="lights out").found.up["Rook"] == 0.5


def test_in_rounds_a_mark_breaks_no_series():
    assert ends(rounds(crowe("wave (1 s)", "mark Go", "shout (1 s)"))) == [3, 3, 3]


def test_a_label_that_is_written_nowhere_is_a_mistake_with_the_nearest_offered():
    said = complaint(scenario, crowe("wait until Alrm"), events=["mark Alarm"])
    assert 'no mark or combatant called "Alrm". Did you mean "Alarm"?' in said


@pytest.mark.parametrize(
    ("plan", "events"),
    [
        ([], ["mark Alarm at Alarm + 2 s"]),
        ([], ["mark Bell at Alarm", "mark Alarm at Siren", "mark Siren at Alarm + 1 s"]),
        (["wait until Alarm", "mark Alarm"], []),
        ([], ["Crowe has new orders at Alarm: mark Alarm"]),
    ],
)
def test_a_mark_that_waits_on_itself_is_a_mistake_unless_it_can_come_another_way(plan, events):
    assert 'the mark "Alarm" waits on itself' in complaint(scenario, crowe(*plan), events=events)
    assert marks(play(crowe(*plan), events=[*events, "mark Alarm at 1 s"]))[0] == ("Alarm", 1)


def test_the_enemy_is_never_the_hostage():
    assert "it is not said which of Staff and Robbers Crowe is fighting" in complaint(scenario, *bank())
    timeline = play(*bank(), enemies={"robbers": "police"})
    assert {shot.target for shot in timeline.shots} == {"Rook"}
    assert [enemies_by_nearness(timeline, name, Fraction(0)) for name in ("Crowe", "Rook", "Teller")] == [
        ["Rook", "Finch"],
        ["Crowe"],
        [],
    ]
    assert targets(play(*bank("aim 2 at Teller"))) == [(1, "Teller")]


def test_someone_with_no_side_is_an_enemy_only_if_named_or_if_nobody_has_one():
    police, _, rook, _ = bank()
    stranger = person("Stranger", position="6 ft")
    assert targets(play(police, rook, stranger))[0] == (1, "Rook")
    assert targets(play(police, rook, stranger, enemies={"Police": ["Robbers", "Stranger"]}))[0] == (1, "Stranger")
    assert targets(play(police | {"side": ""}, stranger))[0] == (1, "Stranger")


def test_mistakes_in_who_fights_whom_are_named():
    assert "Police cannot be their own enemy" in complaint(scenario, *bank(), enemies={"Police": ["Robbers", "police"]})
    assert 'no side called "Robers". Did you mean "Robbers"?' in complaint(
        scenario, *bank(), enemies={"Police": ["Robers"]}
    )
    assert "Crowe has nobody to fire at" in complaint(scenario, *bank(), enemies={"Staff": ["Robbers"]})


@pytest.mark.parametrize("teller", [{"side": "Staff"}, {"side": ""}])
def test_a_fight_saved_in_format_2_still_has_everyone_against_everyone_and_says_so(teller):
    police, staff, *robbers = bank()
    fight = rulescore.loads(text_of(police, staff | teller, *robbers, format=2, notes="Mine."))
    reopened = rulescore.loads(rulescore.dumps(fight))
    assert reopened == fight
    assert targets(rulescore.simulate(reopened))[0] == (1, "Teller")
    assert fight.notes.startswith("Mine.")
    assert "everyone else’s enemy" in fight.notes
    assert rulescore.loads(text_of(police, *robbers, format=2)) == scenario(police, *robbers)


@pytest.mark.parametrize(("way", "told"), [("surrenders", "surrendered"), ("leaves", "left")])
def test_a_standing_order_wastes_its_aim_at_someone_who_is_out_and_they_count_as_up(way, told):
    fight = scenario(*bank(), enemies=FEUD, events=[f"Rook {way} at 0.75 s"])
    timeline, found = rulescore.simulate(fight), rulescore.outcomes(fight)
    assert targets(timeline)[0] == (1.5, "Finch")
    assert timeline.lane("Rook").out_at(1) == told
    assert timeline.lane("Rook").in_sight(1) == (way == "surrenders")
    assert found.found.up["Rook"] == 1
    assert json.loads(found.to_json())["out"] == {"Rook": {told: 1}}
    assert f"Rook {way} in 100% of fights" in found.answer()


def test_someone_who_has_got_away_does_not_surrender_with_his_side():
    fight = scenario(*bank(), enemies=FEUD, events=["Rook leaves at 1 s", "Robbers surrender at 2 s"])
    assert [rulescore.simulate(fight).lane(name).out_at(2) for name in ("Rook", "Finch")] == ["left", "surrendered"]


def test_someone_who_has_surrendered_can_still_be_shot_by_name():
    found = rulescore.outcomes(scenario(*bank("aim 2 at Rook (30%)"), events=["Rook surrenders at 0 s"]))
    assert found.found.up["Rook"] == 0.7
    assert json.loads(found.to_json())["out"] == {"Rook": {"surrendered": 0.7}}


def test_only_back_up_returns_someone_who_has_left():
    events = [
        "Crowe leaves at 1 s",
        "Crowe in sight at 2 s",
        "Crowe back up at 4 s",
        "Crowe has new orders at 4 s: turn",
    ]
    timeline = play(crowe("move 60 ft"), events=events)
    assert statuses(timeline) == ["stopped", "done"]
    assert ends(timeline) == [None, 4.4]
    assert [timeline.lane("Crowe").in_sight(time) for time in (0, 3, 4)] == [True, False, True]


def test_an_event_for_a_side_applies_to_each_of_them_but_their_own_arrival_wins():
    robbers = [person(name, actions=4, side="Robbers") for name in ("Rook", "Finch")]
    events = ["Robbers arrives at 2 s", "Finch arrives at 4 s", "Robbers has new orders at 0 s: kneel"]
    timeline = play(*robbers, events=events)
    assert ends(timeline, "Rook") == [2.5]
    assert ends(timeline, "Finch") == [4.5]


def test_a_modifier_replaces_an_earlier_one_and_leaves_a_stated_chance_alone():
    shot = "aim 5 at Sentry from 40 m"
    events = ["Crowe has -4 to hit at 2 s", "Crowe has +0 to hit at 5 s", "Crowe has -9 to hit at 7 s"]
    timeline = play(crowe(shot, shot, shot, f"{shot} (40%)", **ARMED), sentry(), events=events)
    first, wounded, mended, stated = (shot.odds.chance for shot in timeline.shots)
    assert wounded < first
    assert mended == first
    assert stated == 40


def test_the_hits_that_someone_has_taken_are_kept():
    results = {"Crowe step 1": "hit", "Crowe step 2": "miss", "Crowe step 3": "down"}
    timeline = play(crowe(*["aim 5 at Sentry"] * 3), sentry(), results=results)
    assert [timeline.hits_taken("Sentry", time) for time in (1, 2, 4, 6)] == [0, 1, 1, 2]


@pytest.mark.parametrize("system", ["phases", "rounds"])
def test_each_gun_keeps_its_own_cartridges(system):
    shot = "aim 1 at Sentry"
    plan = shot, "draw a pistol", shot, shot, "draw", shot, "draw the M1911A1", "reload", "unsling a weapon"
    timeline = play(crowe(*plan, **ARMED), sentry(), system=system)
    lane = timeline.lane("Crowe")
    held = [(lane.gun_at(step.end).name, lane.cartridges_at(step.end)) for step in lane.steps]
    rifle, pistol = "M16A1", "M1911A1"
    assert [gun for gun, _ in held] == [rifle, pistol, pistol, pistol, rifle, rifle, pistol, pistol, rifle]
    assert [left for _, left in held] == [29, 7, 6, 5, 29, 28, 5, 7, 28]


def test_a_reload_costs_the_figure_of_the_gun_in_hand_and_is_blocked_if_it_has_none():
    assert [step.cost for step in play(crowe("reload", "draw a pistol", "reload", **ARMED)).steps] == [8, 3, 4]
    timeline = play(crowe("draw a pistol", "reload", weapon="M16A1", sidearm={"name": "Derringer"}))
    assert statuses(timeline) == ["done", "blocked"]
    assert "needs the reload cost of the Derringer" in said(timeline.steps[1])


def test_a_sidearm_starts_holstered():
    assert statuses(play(crowe("aim 1 at Sentry", sidearm="M1911A1"), sentry())) == ["blocked"]
    drawn = {"name": "M1911A1", "drawn": True}
    assert play(crowe("aim 1 at Sentry", weapon="M16", sidearm=drawn), sentry()).shots[0].gun.name == "M1911A1"
    assert "only one gun" in complaint(scenario, crowe(weapon={"name": "M16", "drawn": True}, sidearm=drawn))


def test_nobody_draws_a_gun_that_they_do_not_have():
    assert "Crowe has no pistol to draw, only the M16A1" in complaint(scenario, crowe("draw a pistol", weapon="M16A1"))
    assert "Crowe has no M1911A1" in complaint(scenario, crowe("draw the M1911A1", weapon="M16A1"), sentry(**ARMED))
    saved = rulescore.loads(text_of(crowe("draw a pistol", "aim 1 at Sentry", weapon="M16A1"), sentry(), format=2))
    assert ends(rulescore.simulate(saved)) == [1.2, 1.6]


@given(scenes(), st.randoms(use_true_random=False))
def test_a_scene_is_saved_whole_and_told_and_the_order_of_its_roster_changes_nothing(fight, chance):
    assert rulescore.loads(rulescore.dumps(fight)) == fight
    timeline = rulescore.simulate(fight)
    shuffled = rulescore.simulate(replace(fight, combatants=tuple(chance.sample(fight.combatants, 4))))
    assert [shuffled.lane(name) for name in fight.names] == list(timeline.lanes)
    assert shuffled.marks == timeline.marks
    assert all(mark.label in timeline.account() for mark in timeline.marks)


@given(scenes(), st.data())
def test_a_moment_comes_at_the_same_time_in_the_part_of_the_scene_that_bears_on_it(fight, data):
    timeline = rulescore.simulate(fight)
    point = find_raced_moment(fight, data.draw(st.sampled_from(list(choices(timeline)))))
    part = cut_down(timeline, [point])
    assert reach(rulescore.simulate(part), point).at == reach(timeline, point).at
