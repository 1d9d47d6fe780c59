"""Steps that were once taken for something that they do not say."""

import pytest

import rulescore
from rulescore.core.model.steps import Effect
from rulescore.core.rules.acts import effect_of
from tests.story import crowe, ends, person, play, scenario

GUARD = person("Guard", actions=4, side="Raiders", position="120 ft")


def squaddie(*plan, **figures):
    return crowe(*plan, side="Squad", position="0 ft", **figures)


def refusal(*people, **settings):
    with pytest.raises(rulescore.ScenarioError) as raised:
        scenario(*people, **settings)
    return raised.value.problems[0]


@pytest.mark.parametrize(
    "step",
    [
        "draw a map of the gun room (4 s)",
        "drop the gun oil (1 s)",
        "crouch (1 s)",
        "cap Guard (1 s)",
        "bandage Guard (30 s)",
    ],
)
def test_an_unlisted_act_only_takes_time(step):
    fight = scenario(squaddie(step, weapon="M16"), GUARD)
    who, timeline = fight.combatants[0], rulescore.simulate(fight)
    assert effect_of(fight, who, who.plan[0]) == Effect.NONE
    assert timeline.shots == ()
    assert timeline.steps[0].status == "done"


def test_an_act_that_holds_a_shot_is_refused_until_it_is_quoted():
    assert "not a whole shot" in refusal(squaddie("if Guard enters shoot Guard (3 s)"), GUARD).why
    assert play(squaddie('"if Guard enters shoot Guard" (3 s)'), GUARD).shots == ()


@pytest.mark.parametrize(
    ("step", "feet"),
    [
        ("move 60 ft forward toward Guard", 60),
        ("advance 60 ft", 60),
        ("move 60 ft closer", 60),
        ("retreat 60 ft", -60),
        ("move 60 ft back", -60),
        ("run 90 ft for the back door", 0),
    ],
)
def test_a_move_goes_where_it_says(step, feet):
    assert round(play(squaddie(step), GUARD).lane("Crowe").position_at(60) / 0.3048) == feet


@pytest.mark.parametrize("whither", ["toward him", "past Guard", "toward the enemy", "to Guard’s left"])
def test_words_for_a_combatant_are_no_mere_label(whither):
    assert "whom the move is toward" in refusal(squaddie(f"move 60 ft {whither}"), GUARD).why


@pytest.mark.parametrize("act", ["crawl under the wire", "fire a flare", "mark the trail", "wait for the lift", "draw"])
def test_a_house_act_is_played_whatever_its_words(act):
    assert ends(play(crowe(act, actions=4), costs={act: 6})) == [3]


@pytest.mark.parametrize(
    "event", ["Gaurd down at 3", "Gaurd dies at 3 s", "Guard arives at Crow step 1", "3 s: Guard runs 30 ft"]
)
def test_what_is_offered_for_an_event_with_slips_is_accepted(event):
    people = squaddie("kneel"), GUARD
    hints = refusal(*people, events=[event]).hints
    assert hints
    for hint in hints:
        assert scenario(*people, events=[hint]).events[0].subject == "Guard"


@pytest.mark.parametrize(
    ("posture", "step", "cost"),
    [("prone", "kneel", 2), ("kneeling", "go prone", 1), ("kneeling", "stand up", 1), ("prone", "move 12 ft", 5)],
)
def test_a_step_costs_what_it_does_from_the_posture_that_they_are_in(posture, step, cost):
    assert play(crowe(step, posture=posture)).steps[0].cost == cost


def test_nothing_is_offered_for_a_line_whose_words_are_not_at_fault():
    assert refusal(GUARD, events=["mark Loop at Loop + 1 s"]).hints == ()
