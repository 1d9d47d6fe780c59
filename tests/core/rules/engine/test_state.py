"""Costs and odds follow how someone is as a step starts (S1 to S3, S6)."""

from fractions import Fraction

import pytest

import rulescore
from tests.story import complaint, crowe, ends, person, play, rounds, said, scenario, sentry, statuses

RIFLE = {"skill": 3, "weapon": "M16"}


def costs(timeline):
    return [step.cost for step in timeline.lane("Crowe").steps]


def chances(timeline):
    return [shot.odds.chance for shot in timeline.shots]


@pytest.mark.parametrize(("start", "wanted"), [("standing", [0, 1, 2]), ("kneeling", [1, 0, 1]), ("prone", [3, 2, 0])])
def test_a_change_of_posture_costs_the_row_for_where_it_starts(start, wanted):
    for words in (
        ["stand up", "kneel", "go prone"],
        ["stand up from prone", "kneel from prone", "go prone from kneeling"],
    ):
        assert [costs(play(crowe(step, posture=start)))[0] for step in words] == wanted


def test_a_time_in_the_step_or_the_gms_own_cost_wins():
    assert costs(play(crowe("kneel (4 actions)", posture="prone"))) == [4]
    assert costs(play(crowe("kneel", posture="prone"), costs={"kneel": 5})) == [5]
    assert costs(play(crowe("move 12 ft (3 actions)", posture="prone"))) == [3]
    assert costs(play(crowe("move 12 ft", posture="prone"), costs={"stand up from prone": 4})) == [6]


def test_a_move_first_pays_to_rise_and_only_then_covers_ground():
    timeline = play(crowe("move 12 ft toward Sentry", posture="prone", position="0 ft"), sentry(position="60 ft"))
    lane, times = timeline.lane("Crowe"), [Fraction(2 * action, 5) for action in range(1, 6)]
    assert [lane.posture_at(time) for time in times] == ["prone", "prone", "standing", "standing", "standing"]
    assert [lane.position_at(time) / Fraction("0.3048") for time in times] == [0, 0, 0, 6, 12]


def test_someone_still_getting_up_is_no_moving_target():
    timeline = play(crowe("move 12 ft", posture="prone"), sentry(*["aim 1 at Crowe from 20 m"] * 3, **RIFLE))
    assert [shot.odds.target_moving for shot in timeline.shots] == [False, False, True]


def test_in_rounds_rising_is_part_of_the_move_and_a_free_act_breaks_no_series():
    assert ends(rounds(crowe("walk 10 m", posture="prone"))) == [3]
    assert ends(rounds(crowe("kneel", "kneel", "wave (2 s)"))) == [3, 3, 3]
    assert ends(rounds(crowe("kneel", "wave (2.5 s)", posture="prone"))) == [3, 6]


def test_being_knocked_down_changes_the_cost_of_a_step_not_yet_begun():
    assert costs(play(crowe("turn", "move 6 ft"), events=["Crowe is prone at 0.5 s"])) == [1, 4]


@pytest.mark.parametrize("after", ["move 6 ft", "take a firing stance", "kneel; stand up"])
def test_a_hip_stance_shoots_from_the_hip_until_they_leave_it(after):
    shot = "aim 2 at Sentry from 40 m"
    plain, hip = chances(play(crowe(shot, f"{shot} (from the hip)", **RIFLE), sentry()))
    timeline = play(crowe("take a hip firing stance", shot, *after.split("; "), shot, **RIFLE), sentry())
    assert chances(timeline) == [hip, plain]
    assert hip < plain


def test_advance_and_retreat_go_by_the_nearest_enemy_who_is_in_the_fight():
    def ends_at(step, *events):
        robbers = [person(name, side="Robbers", position=at) for name, at in (("Rook", "-10 m"), ("Finch", "20 m"))]
        timeline = play(crowe(step, side="Police", position="0 m"), *robbers, events=list(events))
        return timeline.steps[0].quarry, timeline.lane("Crowe").position_at(60)

    assert ends_at("advance 5 m") == ("Rook", -5)
    assert ends_at("retreat 5 m") == ("Rook", 5)
    assert ends_at("advance 15 m") == ("Rook", -10)
    assert ends_at("advance 5 m", "Rook surrenders at 0 s") == ("Finch", 5)
    assert ends_at("advance 5 m", "Rook arrives at 9 s") == ("Finch", 5)
    assert ends_at("advance 5 m", "Robbers down at 0 s") == (None, 0)


def test_with_no_position_an_advance_is_a_plain_move():
    assert ends(play(crowe("advance 12 ft"), sentry())) == [0.8]


def test_a_burst_has_the_size_given_and_says_when_it_is_cut_short():
    burst = "aim 2 at Sentry (burst of 3, 60%)"
    timeline = play(crowe(burst, burst, weapon={"name": "M1911A1", "loaded": 5}), sentry())
    assert [change.left for change in timeline.lane("Crowe").ammunition] == [2, 0]
    assert [said(step) for step in timeline.steps] == ["", "The burst of 3 is cut short, with only 2 left."]


def test_a_wait_for_an_act_ends_with_the_first_such_step_to_be_done():
    people = crowe("move 60 ft", "open a door"), sentry("wait for Crowe to open a door")
    timeline = play(*people, events=["Crowe has new orders at 2 s: open a door"])
    assert ends(timeline) == [2, None, 3.2]
    assert ends(timeline, "Sentry") == [3.2]


def test_steps_begun_in_format_2_keep_its_rules_and_later_ones_do_not():
    fight = scenario(crowe("move 12 ft", "go prone", "go prone", "go prone", "move 12 ft", posture="prone"))
    upgraded = rulescore.loads(rulescore.dumps(fight).replace("format: 4", "format: 2\nnow: 2 s"))
    assert costs(rulescore.simulate(upgraded)) == [2, 2, 2, 0, 5]


def test_someone_with_no_steps_needs_no_combat_actions_yet():
    assert play(crowe("kneel"), person("Teller")).lane("Teller").granted(1) == 0
    assert "Phases need Combat Actions" in complaint(scenario, person("Teller", "kneel"))


def test_an_allocation_larger_than_their_actions_is_kept_and_the_phase_runs_out():
    timeline = play(crowe("climb through a window", "shout (2 s)", actions=4, allocate={1: [3, 3]}))
    assert [step.paid_in(1) for step in timeline.steps] == [3, 1]
    assert statuses(timeline) == ["done", "done"]
    assert said(timeline.steps[0]) == ""
    assert "2 Actions allocated to it in Phase 1 went unused. The Phase runs out" in said(timeline.steps[1])


def test_a_load_is_priced_when_it_starts_and_not_while_an_allocation_passes_over_it():
    revolver = {"name": "Revolver", "capacity": 6, "feed": "single", "reload": 12}
    timeline = play(crowe("aim 5 at Sentry", "reload", weapon=revolver, allocate={1: [2, 0]}), sentry())
    assert costs(timeline) == [5, 2]
    assert said(timeline.steps[1]) == ""
