"""Everyday words that could be taken for something else."""

import pytest

import rulescore
from tests.story import crowe, play, scenario, sentry

GUARD = sentry(position="30 m", side="Raiders")


def refusal(*people, **settings):
    with pytest.raises(rulescore.ScenarioError) as raised:
        scenario(*people, **settings)
    return raised.value.problems[0]


@pytest.mark.parametrize("more", ["quickly", "on foot"])
def test_more_words_do_not_turn_a_heading_into_a_label(more):
    mover = crowe(f"move 10 m toward Sentry {more}", position="0 m")
    assert refusal(mover, GUARD).hints == ("move 10 m toward Sentry",)


@pytest.mark.parametrize("whom", ["the Raiders", "the enemy"])
def test_a_move_toward_a_side_is_no_mere_label(whom):
    assert '"forward"' in refusal(crowe(f"move 10 m toward {whom}"), GUARD).fix


@pytest.mark.parametrize("step", ["move to 20 m", "move to within 5 m of Sentry", "move to 5 m from Sentry"])
def test_where_a_move_ends_is_not_taken_for_its_length(step):
    assert "where the move ends" in refusal(crowe(step, position="0 m"), GUARD).why


@pytest.mark.parametrize("length", ["6 s", "6 actions"])
def test_the_length_of_a_standing_order_is_not_taken_for_its_aim(length):
    problem = refusal(crowe(f"keep firing at Sentry for {length}", weapon="M16"), GUARD)
    assert f"for {length}" in problem.why


@pytest.mark.parametrize(
    ("event", "hints"),
    [
        ("Sentry gets down at 2 s", ("Sentry has new orders at 2 s: get down",)),
        ("Sentry gets up at 2 s", ("Sentry has new orders at 2 s: get up",)),
        ("Sentry lies down at 2 s", ("Sentry has new orders at 2 s: lie down",)),
        ("Sentry ducks down at 2 s", ("Sentry has new orders at 2 s: duck down",)),
        ("Sentry has +2 actions at 2 s", ()),
    ],
)
def test_an_event_is_not_guessed(event, hints):
    assert refusal(GUARD, events=[event]).hints == hints


def test_a_phase_has_an_end():
    assert play(GUARD, events=["Sentry down at the end of phase 2"]).lane("Sentry").down == 4


def test_a_plus_in_format_1_still_gives_the_total():
    assert scenario(GUARD, events=["Sentry has +2 actions at 2 s"], format=1).events[0].actions == 2
