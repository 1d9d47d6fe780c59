"""The questions take every moment that a wait or an event does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.what_if.influence import cut_down
from rulescore.what_if.moments import find_raced_moment, followed, reach
from tests.fights import firefights, signs
from tests.story import add_event, complaint, crowe, person, scenario, sentry

RAID = scenario(
    crowe("kneel", "attack Sentry 3 times (50%)", side="Squad"),
    sentry("wait until anyone fires", "aim 2 at Crowe (100%)", side="Guards"),
    person("Cook", "wait 5 s", actions=4, side="Guards"),
    events=["Cook down at 4 s", "mark Go at 7 s"],
)


@pytest.mark.parametrize(
    ("moment", "comes"),
    [
        ("Crowe fires", 0.8),
        ("any Guards fire + 1 s", 3),
        ("anyone is down", 4),
        ("Cook is in sight", 0),
        ("Crowe step 2", 0.8),
        ("Crowe step 2 shot 2", 1.2),
        ("Crowe step 2 shot 2 + 1 s", 2.2),
        ("Crowe step 2 done", 1.6),
        ("mark Go", 7),
        ("Sentry is down or Go or 9 s", 7),
    ],
)
def test_when_a_raced_moment_comes(moment, comes):
    assert float(reach(rulescore.simulate(RAID), find_raced_moment(RAID, moment)).at) == comes


@pytest.mark.parametrize(
    ("until", "sentry_is_up"),
    [("Crowe fires", 0.5), ("Crowe step 2 shot 2", 0.25), ("Crowe step 2", 0.125), ("Crowe is down or 1 s", 0.5)],
)
def test_a_fight_can_be_cut_short_at_any_moment(until, sentry_is_up):
    assert rulescore.outcomes(RAID, until=until).found.up["Sentry"] == sentry_is_up


def test_a_sweep_measures_a_reaction():
    table = rulescore.sweep(RAID, vary="Crowe actions = 2, 5", measure="Sentry fires")
    assert list(table["end"]) == [3, 2]


def test_a_moment_that_names_nobody_is_refused():
    assert 'No combatant called "Sentri"' in complaint(find_raced_moment, RAID, "Sentri fires")


def test_a_chosen_step_is_followed_with_the_words_after_it():
    longer = scenario(crowe("duck", "kneel", "attack Sentry 3 times (50%)"), sentry())
    assert followed("Crowe step 2 shot 2", RAID, longer) == "Crowe step 3 shot 2"


@settings(max_examples=40)
@given(firefights(), st.data())
def test_a_raced_sign_comes_when_an_event_tied_to_it_does_and_in_the_smaller_fight_too(fight, data):
    sign = data.draw(signs([*fight.names, "anyone", "any Raiders"]))
    timeline = rulescore.simulate(fight)
    point = find_raced_moment(fight, sign)
    comes = reach(timeline, point).at
    marks = rulescore.simulate(add_event(fight, f"mark Probe when {sign}")).marks
    assert comes == next((mark.at for mark in marks), None)
    assert reach(rulescore.simulate(cut_down(timeline, [point])), point).at == comes
