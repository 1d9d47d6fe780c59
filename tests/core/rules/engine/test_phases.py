import pytest

from tests.story import complaint, crowe, ends, person, play, said, scenario, sentry, statuses

REVOLVER = {"name": "Revolver", "capacity": 6, "loaded": 0, "feed": "single", "reload": 10}


def test_leftover_actions_go_to_the_next_step():
    assert ends(play(crowe("climb through a window", "move 24 ft"))) == [2.4, 4]


@pytest.mark.parametrize(
    ("step", "cost"),
    [
        ("move 6 ft", 1),
        ("move 6.1 ft", 2),
        ("move 2 yd", 1),
        ("move 5.5 m", 4),
        ("sprint 18 ft", 3),
        ("move 18 ft (low crouch, uphill)", 12),
        ("move 7 ft (sand)", 4),
        ("wave (3 s)", 6),
        ("wave (1.2 s)", 3),
        ("climb through a window (2 actions)", 2),
        ("draw", 3),
        ("attack Sentry 3 times", 3),
        ("dodge (1.5 s)", 3),
        ("load 5 cartridges into a magazine", 20),
        ("wave (1 s) while moving 12 ft", 4),
    ],
)
def test_what_a_step_costs(step, cost):
    assert play(crowe(step), sentry()).steps[0].spent == cost


def test_a_step_beats_the_scenarios_costs_which_beat_the_table():
    timeline = play(
        crowe("open a door", "open a door (1 action)", "move the crate"),
        costs={"Open door": 9, "move the crate": "2 s"},
    )
    assert [step.cost for step in timeline.steps] == [9, 1, 4]
    assert timeline.steps[0].uses == {"hands", "legs"}


@pytest.mark.parametrize(
    ("actions", "times"), [(1, [0.5]), (2, [0.5, 1.5]), (3, [0.5, 1.5, 2]), (6, [0.5, 0.5, 1, 1.5, 1.5, 2])]
)
def test_spare_actions_go_to_impulses_one_three_and_four(actions, times):
    assert ends(play(crowe(*["turn"] * actions, actions=actions), clock="impulses")) == times


def test_an_act_that_uses_neither_can_go_ahead_of_anything():
    assert ends(play(crowe("climb through a window", "shout (1 s)", allocate={1: [3, 2]}))) == [3.2, 2]


def test_a_clash_loses_the_actions_and_says_why():
    timeline = play(crowe("aim 4 at Sentry", "draw a knife", allocate={1: [2, 2]}), sentry())
    assert timeline.ledger[0].lost == 3
    assert "2 Actions allocated to it in Phase 1 went unused. It needs the same hands" in said(timeline.steps[1])


def test_an_act_that_needs_the_legs_cannot_be_done_on_the_move():
    assert "uses the legs" in complaint(scenario, crowe("kick open a door while moving 6 ft"))


def test_moving_with_aim_part_paid_caps_it_and_the_next_aim_action_fires():
    timeline = play(crowe("aim 6 at Sentry", "move 12 ft", allocate={1: [3, 2]}), sentry())
    shot = timeline.steps[0]
    assert shot.cost == 2
    assert shot.spent == 4
    assert shot.aim == 2
    assert ends(timeline) == [2.4, 2]


def test_an_action_that_ends_as_the_target_vanishes_counts():
    assert play(crowe("aim 5 at Sentry"), sentry(), events=["Sentry out of sight at 1.2 s"]).steps[0].aim == 3
    assert play(crowe("aim 5 at Sentry"), sentry(), events=["Sentry out of sight at 1.19 s"]).steps[0].aim == 2


def test_a_shooter_with_no_aim_waits_for_a_whole_action_in_sight():
    events = ["Sentry out of sight at 0 s", "Sentry in sight at 0.5 s"]
    assert ends(play(crowe("aim 2 at Sentry", "duck"), sentry(), events=events)) == [1.6, 2]


def test_a_glimpse_shorter_than_an_action_gives_no_shot():
    events = ["Sentry out of sight at 0 s", "Sentry in sight at 0.5 s", "Sentry out of sight at 1 s"]
    timeline = play(crowe("snap shot at Sentry"), sentry(), events=events)
    assert statuses(timeline) == ["blocked"]
    assert "out of sight" in said(timeline.steps[0])


def test_the_second_aim_works_like_the_first():
    timeline = play(crowe("aim 3 at Sentry", "aim 3 at Sentry"), sentry())
    assert [(step.aim, step.spent) for step in timeline.steps] == [(3, 3), (3, 3)]


def test_reloading_costs_the_weapons_figure_or_a_share_of_it():
    assert play(crowe("reload", weapon="M16")).steps[0].cost == 8
    assert [step.cost for step in play(crowe("load 2 cartridges", "reload", weapon=REVOLVER)).steps] == [4, 7]


def test_a_load_mixed_into_a_move_is_priced_for_the_room_there_is():
    timeline = play(crowe("move 60 ft", "reload", weapon=REVOLVER | {"loaded": 5}, allocate={1: [1, 4]}))
    assert timeline.steps[1].spent == 2
    assert timeline.lane("Crowe").cartridges_at(2) == 6


@pytest.mark.parametrize("step", ["dodge", "attack Sentry while dodging"])
def test_phases_ask_for_the_time_of_what_they_have_no_rule_for(step):
    assert "Crowe, step 1: Phases have no rule for" in complaint(scenario, crowe(step), sentry())


def test_combat_actions_come_from_attributes_unless_the_sheet_gives_them():
    first = {"strength": 10, "intelligence": 10, "agility": 10, "skill": 3, "load": 10}
    second = {"strength": 16, "intelligence": 12, "agility": 10, "skill": 5, "load": 12.9}
    timeline = play(person("A", "kneel", **first), person("B", **second), person("C", actions=2, **second))
    assert [row.granted for row in timeline.ledger] == [6, 7, 2]
    assert "more than Strength 10 can carry" in complaint(scenario, person("A", **first | {"load": 101}))
    assert "their load" in complaint(scenario, person("A", "kneel", **first | {"load": ""}))
