"""Everyday words that could be taken for something else."""

import pytest

import rulescore

from ..story import crowe, play, said, scenario, sentry

GUARD = sentry(position="30 m", side="Raiders")


def refusal(*people, **settings):
    with pytest.raises(rulescore.ScenarioError) as raised:
        scenario(*people, **settings)
    return raised.value.problems[0]


@pytest.mark.parametrize("more", ["quickly", "on foot", "firing"])
def test_more_words_do_not_turn_a_heading_into_a_label(more):
    mover = crowe(f"move 10 m toward Sentry {more}", position="0 m")
    assert refusal(mover, GUARD).hints == ("move 10 m toward Sentry",)


@pytest.mark.parametrize("whom", ["the Raiders", "the enemy"])
def test_a_move_toward_a_side_says_that_it_changes_no_range(whom):
    assert "changes no range" in said(play(crowe(f"move 10 m toward {whom}"), GUARD).steps[0])


@pytest.mark.parametrize("step", ["move to 20 m", "move to within 5 m of Sentry", "move to 5 m from Sentry"])
def test_where_a_move_ends_is_not_taken_for_its_length(step):
    assert "where the move ends" in refusal(crowe(step, position="0 m"), GUARD).why


@pytest.mark.parametrize("length", ["6 s", "6 actions"])
def test_the_length_of_a_standing_order_is_not_taken_for_its_aim(length):
    problem = refusal(crowe(f"keep firing at Sentry for {length}", weapon="M16"), GUARD)
    assert ("until" in problem.fix, problem.hints) == (True, ())


@pytest.mark.parametrize(
    ("event", "hints"),
    [
        ("Sentry gets down at 2 s", ("Sentry is prone at 2 s", "Sentry goes down at 2 s")),
        ("Sentry gets up at 2 s", ("Sentry is back up at 2 s", "Sentry is standing at 2 s")),
        ("Sentry lies down at 2 s", ("Sentry has new orders at 2 s: lie down",)),
        ("Sentry ducks down at 2 s", ("Sentry has new orders at 2 s: duck down",)),
        ("Sentry has +2 actions at 2 s", ()),
    ],
)
def test_an_event_is_not_guessed(event, hints):
    assert refusal(GUARD, events=[event]).hints == hints


def test_after_a_phase_is_its_end():
    assert play(GUARD, events=["Sentry down after phase 2"]).lane("Sentry").down == 4


@pytest.mark.parametrize("step", ["peek over the crate (1 s)", "look over the wall (1 s)"])
def test_looking_over_something_comes_back_into_sight(step):
    assert play(crowe("duck", step, cover=True)).lane("Crowe").in_sight(2)


def test_a_plus_in_format_1_still_gives_the_total():
    assert scenario(GUARD, events=["Sentry has +2 actions at 2 s"], format=1).events[0].actions == 2
