from fractions import Fraction

import pytest

from rulescore.core.rules.results.snapshot import snapshot_of
from tests.story import complaint, crowe, ends, person, play, rounds, said, sentry, statuses


def test_a_wait_counts_from_the_end_of_the_steps_before_it():
    assert ends(play(crowe("kneel", "wait 1 s", "duck"))) == [0.4, 1.4, 2]


def test_a_wait_is_over_only_when_the_steps_before_it_are():
    assert ends(play(crowe("open a door", "wait until 0.2 s", "duck"))) == [1.2, 1.2, 1.6]


def test_phase_two_and_round_two_are_their_beginnings():
    assert ends(play(crowe("wait until phase 2", "wait until round 2"))) == [2, 3]


def test_a_fuse_ends_at_the_offset_at_which_it_began():
    assert play(crowe("kneel"), events=["mark Bang at Crowe step 1 + 4 s"]).marks[0].at == Fraction(22, 5)


def test_a_moment_tied_to_a_wasted_step_never_comes():
    events = ["Sentry out of sight at 1 s", "mark Hit at Crowe step 1"]
    timeline = play(crowe("aim 5 at Sentry or hold"), sentry("wait for Crowe"), events=events)
    assert timeline.marks == ()
    assert statuses(timeline, "Sentry") == ["blocked"]


def test_events_of_one_instant_apply_in_the_order_written():
    events = ["Crowe down at 1 s", "Sentry out of sight at 1 s"]
    assert statuses(play(crowe("aim 5 at Sentry"), sentry(), events=events)) == ["stopped"]
    assert statuses(play(crowe("aim 5 at Sentry"), sentry(), events=events[::-1])) == ["done"]


def test_going_down_loses_the_turn_in_progress_but_not_sight():
    timeline = rounds(crowe("walk 20 m"), sentry("wait 6 s", "attack Crowe"), events=["Crowe down at 5.9 s"])
    assert timeline.steps[0].spent == 1
    assert statuses(timeline, "Sentry") == ["done", "done"]
    assert [row.granted for row in timeline.ledger if row.combatant == "Crowe"] == [1, 1, 0]


@pytest.mark.parametrize(("when", "granted"), [("0", [2, 2]), ("2", [5, 2]), ("2.01", [5, 5])])
def test_a_change_of_actions_starts_with_the_first_phase_to_begin(when, granted):
    timeline = play(crowe("move 60 ft"), events=[f"Crowe has 2 actions at {when} s"])
    assert [row.granted for row in timeline.ledger[:2]] == granted


def test_blocked_plans_say_why():
    assert "no Combat Actions" in said(play(crowe("duck", actions=0)).steps[0])
    assert "waiting for each other" in said(play(crowe("wait for Sentry"), sentry("wait for Crowe")).steps[0])
    assert ends(play(crowe("duck", actions=0), events=["Crowe has 2 actions at 1 s"])) == [3]


def test_a_long_chain_of_waits_settles_in_one_instant():
    chain = [person(f"P{n}", f"wait for P{n + 1}", actions=1) for n in range(499)]
    assert ends(play(*chain, person("P499", "duck", actions=1)), "P0") == [2]


def test_a_fight_that_runs_past_the_hour_is_refused():
    assert ends(play(crowe("wait 3598 s", "duck", actions=1))) == [3598, 3600]
    assert "one hour" in complaint(play, crowe("wait 3599 s", "duck", actions=1))
    assert "Crowe, step 1: this runs past" in complaint(play, crowe("move 100 km"))


def test_new_orders_waste_what_was_paid():
    timeline = play(crowe("climb through a window", "kneel"), events=["Crowe has new orders at 1 s: duck; turn"])
    assert statuses(timeline) == ["wasted", "stopped", "done", "done"]
    assert timeline.steps[0].spent == 2
    assert ends(timeline) == [1, None, 1.6, 2]


def test_dropping_a_task_goes_on_to_the_next_and_more_orders_go_last():
    events = ["Crowe drops the task at 0.8 s", "Crowe has more orders at 0.8 s: duck"]
    assert ends(play(crowe("climb through a window", "kneel"), events=events)) == [0.8, 1.2, 1.6]


def test_firing_now_uses_the_aim_gathered():
    timeline = play(crowe("aim 9 at Sentry or hold", "duck"), sentry(), events=["Crowe fires at 1 s"])
    assert timeline.steps[0].aim == 2
    assert ends(timeline) == [1, 1.2]


def test_a_later_order_does_not_change_what_a_wait_meant():
    timeline = play(crowe("kneel"), sentry("wait for Crowe"), events=["Crowe has more orders at 3 s: duck"])
    assert ends(timeline, "Sentry") == [0.4]


def test_a_newcomer_cannot_act_or_be_aimed_at_before_arriving():
    timeline = play(crowe("snap shot at Sentry"), sentry("duck"), events=["Sentry arrives at 2.2 s"])
    assert ends(timeline) == [2.8]
    assert ends(timeline, "Sentry") == [3]
    assert timeline.ledger[1].granted == 0


def test_going_back_takes_ammunition_aim_sight_and_progress_back():
    timeline = play(crowe("aim 7 at Sentry", weapon="M16"), sentry(), events=["Sentry out of sight at 3 s"])
    later, earlier = ([snapshot_of(timeline, lane, Fraction(now)) for lane in timeline.lanes] for now in (4, 2))
    assert later[0].cartridges == 29
    assert later[0].aim == 0
    assert later[0].doing == ()
    assert not later[1].in_sight
    assert earlier[0].cartridges == 30
    assert earlier[0].aim == 5
    assert earlier[0].doing[0][1] == 5
    assert earlier[1].in_sight
