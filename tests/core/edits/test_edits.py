from dataclasses import replace

from hypothesis import given

import rulescore
from rulescore.core.edits import merging, plans, roster
from tests.fights import fights
from tests.story import add_steps, complaint, crowe, ends, person, scenario, sentry

BREACH = rulescore.example("breach")


def lines(fight):
    return [step.text for step in fight.combatants[1].plan] + [event.text for event in fight.events]


def test_clones_never_share_a_name_and_nobody_is_renumbered():
    squad = roster.remove(roster.clone(BREACH, 1, 3), 2)
    assert roster.clone(squad, 1).names == ("Crowe", "Guard", "Guard 3", "Guard 4", "Guard 5")


def test_a_rename_is_followed_everywhere():
    assert lines(roster.rename(BREACH, 0, "Sgt. Crowe 2")) == [
        "wait for Sgt. Crowe 2 to kick open a door",
        "draw a pistol",
        "aim 2 at Sgt. Crowe 2",
        "Guard down at Sgt. Crowe 2 step 3",
    ]
    assert "already a combatant" in complaint(roster.rename, BREACH, 0, "guard")


@given(fights())
def test_renaming_changes_no_result(fight):
    renamed = rulescore.loads(rulescore.dumps(roster.rename(fight, 0, "Somebody else")))
    assert [s[3:9] for s in rulescore.simulate(renamed).steps] == [s[3:9] for s in rulescore.simulate(fight).steps]


def test_inserting_a_step_moves_events_waits_and_allocations():
    fight = add_steps(plans.allocate(BREACH, 0, 1, [2, 1]), 0, "kick open a door", at=0)
    assert lines(fight)[0] == "wait for Crowe step 2"
    assert lines(fight)[-1] == "Guard down at Crowe step 4"
    assert fight.combatants[0].allocate == ((1, (0, 2, 1, 0)),)


def test_moving_a_step_is_followed():
    assert lines(plans.move_step(BREACH, 0, 2, 0))[-1] == "Guard down at Crowe step 1"


def test_deleting_an_awaited_step_is_a_mistake_to_mend_and_not_a_silent_change():
    fight = plans.delete_step(BREACH, 0, 0)
    assert lines(fight)[0] == "wait for Crowe step ?"
    assert lines(fight)[-1] == "Guard down at Crowe step 2"
    assert "Guard, step 1: this names no step" in complaint(rulescore.simulate, fight)


def test_deleting_orders_renumbers_later_ones():
    events = ["Crowe has more orders at 1 s: duck", "Crowe has more orders at 2 s: turn", "mark Turned at Crowe step 3"]
    assert (
        plans.delete_event(scenario(crowe("kneel"), events=events), 0).events[1].text == "mark Turned at Crowe step 2"
    )


def test_removing_someone_changes_nobody_elses_actions():
    fight = scenario(
        person("Vega", "duck", actions=7), crowe("move 42 ft"), sentry("open a door"), events=["Vega down at 1 s"]
    )
    assert rulescore.simulate(roster.remove(fight, 0)).lanes == rulescore.simulate(fight).lanes[1:]


def test_adding_an_encounter_keeps_both_fights_as_they_were():
    timeline = rulescore.simulate(merging.merge(BREACH, BREACH))
    assert timeline.scenario.names == ("Crowe", "Guard", "Crowe 2", "Guard 2")
    assert ends(timeline, "Guard 2") == ends(timeline, "Guard") == [0.8, 2.5, None]


def test_adding_an_encounter_keeps_its_own_costs_too():
    other = scenario(person("Vega", "kick open a door", actions=5), costs={"kick open a door": 10})
    timeline = rulescore.simulate(merging.merge(BREACH, other))
    assert ends(timeline)[0] == 0.8
    assert ends(timeline, "Vega") == [4]


def test_renaming_a_weapon_keeps_its_figures_and_its_steps():
    weapon = {"name": "Colt Pyton", "capacity": 6, "loaded": 1, "feed": "single", "reload": 12, "drawn": "no"}
    fight = scenario(crowe("draw the Colt (1 s)", "reload the Colt", "attack Sentry", weapon=weapon), sentry())
    for name in ("Colt Python", "Betsy"):
        renamed = rulescore.loads(rulescore.dumps(roster.set_field(fight, 0, "weapon", name)))
        assert renamed.combatants[0].weapon == replace(fight.combatants[0].weapon, name=name)
        assert ends(rulescore.simulate(renamed)) == ends(rulescore.simulate(fight)) == [0.8, 4.8, 5.2]


def test_naming_a_weapon_of_the_table_picks_it():
    assert roster.set_field(scenario(crowe(weapon="M16")), 0, "weapon", "uzi").combatants[0].weapon.capacity == 32


def test_a_shot_keeps_what_hangs_on_it_when_a_whole_plan_puts_a_step_before_it_and_changes_its_aim():
    fight = scenario(crowe("aim 3 at Sentry"), sentry(), events=["Sentry down at Crowe step 1"])
    changed = rulescore.vary(fight, {"Crowe": ["kneel", "aim 4 at Sentry"]})
    assert changed.events[0].text == "Sentry down at Crowe step 2"
