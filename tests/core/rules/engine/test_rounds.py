import pytest

from rulescore.core.rules.results.working import progress
from tests.story import complaint, crowe, ends, play, rounds, said, scenario, sentry, statuses

RUNNER = {"athletics": 6, "running": 3}
EMPTY = {"name": "Revolver", "capacity": 6, "loaded": 0, "feed": "single"}


@pytest.mark.parametrize(
    ("gait", "metres"), [("move", 10), ("walk", 10), ("jog", 19), ("sprint", 39), ("dodge", 20), ("drive", 50)]
)
def test_exactly_one_rounds_distance_and_a_metre_more(gait, metres):
    speed = " at 60 km/h" * (gait == "drive")
    assert ends(rounds(crowe(f"{gait} {metres} m{speed}", **RUNNER))) == [3]
    assert ends(rounds(crowe(f"{gait} {metres + 1} m{speed}", **RUNNER))) == [6]


@pytest.mark.parametrize(
    ("plan", "times"),
    [
        (["a (3 s)"], [3]),
        (["a (3.01 s)"], [6]),
        (["a (1.5 s)", "b (1.5 s)"], [3, 3]),
        (["a (1.5 s)", "b (1.51 s)"], [3, 6]),
        (["a (1 s)", "wait until 0 s", "b (1 s)"], [3, 3, 6]),
        (["a (4 s)", "b (1 s)"], [6, 9]),
        (["a (1 s)", "draw a pistol", "b (1 s)"], [3, 6, 9]),
        (["kneel", "open a door", "kick open a door", "duck"], [3, 3, 3, 6]),
        (["pick up a weapon"], [3]),
        (["a (1 s) while walking 2 m", "b (1 s)"], [3, 6]),
        (["a (7 s) while walking 5 m"], [9]),
        (["load 3 cartridges into a magazine"], [3]),
        (["load 4 cartridges into a magazine"], [6]),
    ],
)
def test_what_packs_into_a_round(plan, times):
    assert ends(rounds(crowe(*plan))) == times


def test_a_long_feat_shows_its_progress():
    timeline = rounds(crowe("pick the lock (7 s)"))
    assert [progress(timeline, timeline.steps[0], paid) for paid in (1, 2, 3)] == ["3 of 7 s", "6 of 7 s", "7 of 7 s"]


def test_three_cartridges_take_a_round_and_four_take_two():
    assert ends(rounds(crowe("load 3 cartridges", "attack Sentry", weapon=EMPTY), sentry())) == [3, 6]
    timeline = rounds(crowe("load 4 cartridges", weapon=EMPTY))
    assert [timeline.lane("Crowe").cartridges_at(time) for time in (0, 3, 6)] == [0, 3, 4]
    assert "both hands" in said(timeline.steps[0])


def test_only_what_fits_is_loaded():
    timeline = rounds(crowe("load 6 cartridges", "reload", "duck", weapon=EMPTY | {"loaded": 4}))
    assert ends(timeline) == [3, 3, 6]
    assert timeline.lane("Crowe").cartridges_at(9) == 6


@pytest.mark.parametrize(("attacks", "end"), [(2, 3), (3, 6)])
def test_attacks_up_to_the_rate_are_one_action(attacks, end):
    assert ends(rounds(crowe(f"attack Sentry {attacks} times", weapon={"name": "Pistol", "rate": 2}), sentry())) == [
        end
    ]


def test_quickdraw_needs_the_attack_next_and_its_target_in_sight():
    assert ends(rounds(crowe("draw", "attack Sentry", quickdraw=True), sentry())) == [3, 3]
    assert ends(rounds(crowe("draw", "duck", "attack Sentry", quickdraw=True), sentry())) == [3, 6, 9]
    late = ["Sentry out of sight at 0 s", "Sentry in sight at 1 s"]
    assert ends(rounds(crowe("draw", "attack Sentry", quickdraw=True), sentry(), events=late)) == [3, 6]


def test_an_attack_needs_sight_only_as_the_round_begins():
    assert ends(rounds(crowe("attack Sentry"), sentry(), events=["Sentry out of sight at 1 s"])) == [3]


def test_an_act_on_the_move_falls_in_its_last_round():
    assert [shot.at for shot in rounds(crowe("attack Sentry while walking 25 m"), sentry()).steps[0].shots] == [9]


def test_penalties_are_flagged_in_words():
    timeline = rounds(crowe("attack Sentry", "attack Sentry"), sentry("attack Crowe while dodging", "walk 5 m"))
    assert "Sentry is dodging in round 1" in said(timeline.steps[0])
    assert "dodging" not in said(timeline.steps[1])
    assert "severe penalties" in said(timeline.steps[2])
    assert "Walking carries penalties" in said(timeline.steps[3])


def test_each_round_says_why_the_next_step_did_not_fit():
    ((turn, why),) = rounds(crowe("a (2 s)", "b (2 s)")).steps[1].refused
    assert turn == 1
    assert why.words == "2 s + 2 s is more than 3 s, and a step is not split."


@pytest.mark.parametrize("run", [play, rounds])
def test_an_empty_or_undrawn_weapon_blocks_the_shot(run):
    timeline = run(crowe("attack Sentry 3 times", "duck", weapon=EMPTY | {"loaded": 2}), sentry())
    assert statuses(timeline) == ["blocked", "blocked"]
    assert len(timeline.steps[0].shots) == 2
    assert "is empty" in said(timeline.steps[0])
    assert "not drawn" in said(run(crowe("sling a weapon", "attack Sentry", weapon="M16"), sentry()).steps[1])
    assert statuses(run(crowe("attack Sentry (physical)", weapon=EMPTY), sentry())) == ["done"]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("sprint 40 m", "needs Athletics and Running"),
        ("drive 100 m at 0 km/h", "a speed cannot be 0"),
        ("load 7 cartridges", "more than the Revolver holds"),
        ("attack Sentry while driving 100 m at 50 km/h", "nothing can be done while driving"),
        ("kneel while walking 5 m", "uses the legs"),
    ],
)
def test_bad_steps_get_their_place_and_cause(step, cause):
    message = complaint(scenario, crowe(step, weapon=EMPTY), sentry(), system="rounds")
    assert "Crowe, step 1" in message
    assert cause in message
