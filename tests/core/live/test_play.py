"""What was played stays played."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import merging, parties, plans, rewind, roster
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import SystemName
from rulescore.core.model.words import act_key
from rulescore.core.notation.terms import read_cost
from rulescore.core.numbers import sides
from rulescore.core.numbers.catalogue import numbers
from rulescore.what_if import variants
from rulescore.what_if.even_fight import Scales, balance
from rulescore.what_if.lens import Lens
from tests.story import CASES, add_event, add_steps, complaint, crowe, ends, person, scenario, sentry


def case(name):
    return Live(rulescore.load(CASES / "played" / f"{name}.yaml"))


def played(now, *people, **settings):
    fight = Live(scenario(*people, **settings))
    fight.go_to(Fraction(now))
    return fight


def events(fight):
    return [event.text for event in fight.scenario.events]


def shots(fight):
    return [(float(shot.at), shot.target, shot.result) for shot in fight.current.shots if shot.at <= fight.scenario.now]


def refusal(fight, change, *values):
    before = fight.scenario
    fight.edit(change, *values)
    assert fight.scenario is before
    return fight.take_notice()


def ambush(now, *raiders):
    """Vega fires every second, at the nearest raider who is up."""
    vega = person("Vega", "keep firing at the enemy with aim 2", side="Squad", position="0 ft", actions=4, skill=4)
    others = [person(name, side="Raiders", position=place, actions=4) for name, place in raiders]
    return played(now, vega | {"weapon": "M16A1"}, *others)


def test_a_new_name_does_not_move_a_kill_or_a_later_choice_of_target():
    fight = case("rename-moves-kill")
    fight.edit(roster.rename, 1, "Zeke")
    reopened = rulescore.simulate(rulescore.loads(rulescore.dumps(fight.scenario)))
    assert reopened.lane("Zeke").down == 1
    assert reopened.lane("Boris").down is None
    fight = ambush(1, ("Abel", "60 ft"), ("Boris", "60 ft"))
    fight.edit(roster.rename, 1, "Zeke")
    assert {shot.target for shot in fight.current.shots} == {"Zeke"}


def test_a_step_cannot_be_put_before_those_played_and_rewind_is_offered():
    fight = case("insert-moves-result")
    fight.edit(add_steps, 0, "aim 2 at Abel (50%)", 0)
    assert shots(fight) == [(1, "Abel", "miss"), (2, "Abel", "down")]
    assert fight.current.lane("Abel").down == 2
    notice = refusal(fight, add_steps, 0, "kneel", 1)
    assert "has been played" in notice.words
    assert "The result of 1 shot; Abel down at 2 s" in notice.items
    notice.answers["Rewind to 1 s"]()
    assert fight.scenario.now == 1
    assert fight.current.lane("Abel").down is None
    fight.undo()
    assert fight.scenario.now == 2
    assert fight.current.lane("Abel").down == 2


@pytest.mark.parametrize("in_play", [True, False])
def test_a_house_row_never_reaches_a_line_that_could_already_be_played(in_play):
    fight = case("house-reload")
    if not in_play:
        fight = Live(rulescore.as_prepared(fight.scenario))
    saved, before = fight.scenario, ends(fight.current)
    fight.set_own_acts({"reload": read_cost("reload", "12")})
    fight.edit(roster.set_field, 1, "notes", "tall")
    assert ends(fight.current) == before
    fight.open(saved)
    assert ends(fight.current) == before


def test_a_house_cost_for_getting_up_reaches_a_new_move_but_not_a_saved_one():
    fight = Live(scenario(crowe(posture="prone")))
    fight.set_own_acts({act_key("stand up from prone"): read_cost("stand up from prone", "9")})
    fight.edit(add_steps, 0, "move 6 ft")
    assert fight.current.steps[0].cost == 10
    fight.open(scenario(crowe("move 6 ft", posture="prone")))
    assert fight.current.steps[0].cost == 4


def test_undo_takes_back_a_change_to_the_action_table_and_nothing_else():
    fight = Live(scenario(crowe("kneel")))
    fight.edit(roster.set_field, 0, "actions", "2")
    fight.set_own_acts({"dig": read_cost("dig", "12")})
    fight.undo()
    assert fight.own_acts == {}
    assert fight.scenario.combatants[0].actions == 2
    fight.redo()
    assert list(fight.own_acts) == ["dig"]


def test_someone_whose_arrival_is_cancelled_never_comes():
    fight = case("cancel-arrival")
    fight.go_to(Fraction(8))
    before = shots(fight)
    assert "the fight without late" in refusal(fight, plans.delete_event, 0).words.casefold()
    fight.rule(rewind.cancel, [0])
    assert fight.current.lane("Late").arrived is None
    assert shots(fight) == before


def test_earlier_shots_never_turn_on_a_newcomer():
    fight = ambush(6, ("Abel", "60 ft"))
    before = shots(fight)
    fight.rule(roster.add, [scenario(sentry(side="Raiders", position="6 ft")).combatants[0]])
    assert shots(fight) == before
    assert fight.current.shots[-1].target == "Sentry"
    fight.rule(rewind.cancel, [0])
    assert shots(fight) == before
    assert fight.scenario.names == ("Vega", "Abel")


def test_a_figure_is_put_right_from_the_clock():
    fight = ambush(2, ("Abel", "60 ft"))
    chance = fight.current.shots[0].odds.chance
    for key, text in (("skill", "1"), ("actions", "2"), ("posture", "prone"), ("position", "-30 ft")):
        fight.edit(roster.set_field, 0, key, text)
    assert events(fight) == [
        "Vega has skill 1 at 2 s",
        "Vega has 2 actions at 2 s",
        "Vega is prone at 2 s",
        "Vega is placed at -30 ft at 2 s",
    ]
    first, _, third, *_ = fight.current.shots
    assert first.at == 1
    assert first.odds.chance == chance
    assert third.at == 4
    assert third.odds.chance < chance
    assert fight.sheets[0].actions == 2
    assert fight.sheets[0].posture == "prone"
    fight.edit(roster.set_field, 0, "actions", "4")
    assert fight.current.shots[2].at == 3
    assert len(events(fight)) == 4


def test_a_gun_picked_up_is_a_sidearm_and_cartridges_are_put_right_from_the_clock():
    fight = ambush(2, ("Abel", "60 ft"))
    fired = shots(fight)
    fight.edit(roster.set_field, 0, "sidearm", "AKM")
    fight.rule(add_event, "Vega has new orders at 2 s: draw the AKM; aim 2 at Abel")
    assert shots(fight) == fired
    assert "the AKM with aim 2" in rulescore.simulate(fight.scenario).account()
    fight.edit(roster.set_field, 0, "weapon.loaded", "10")
    assert [fight.current.lane("Vega").cartridges_at(time) for time in (1, 2)] == [29, 10]


def test_only_a_phase_that_has_not_begun_can_be_allocated():
    fight = played(3, crowe("move 90 ft"))
    assert "Rewind to 2 s" in refusal(fight, plans.allocate, 0, 2, [1]).answers
    fight.edit(plans.allocate, 0, 3, [1])
    assert ends(fight.current) == [7.6]


def test_steps_not_yet_reached_can_change_and_a_finished_plan_gets_orders():
    fight = played(1, crowe("move 30 ft", "duck"))
    fight.edit(plans.set_step, 0, 1, "move 12 ft")
    assert ends(fight.current) == [2, 2.8]
    assert events(fight) == []
    fight.go_to(Fraction(4))
    fight.edit(add_steps, 0, "duck")
    assert ends(fight.current) == [2, 2.8, 4.4]
    assert events(fight) == ["Crowe has more orders at 4 s: duck"]


@pytest.mark.parametrize(
    "change",
    [
        (plans.set_step, 0, 0, "move 30 ft (uphill)"),
        (plans.set_step, 0, 0, "dig (5 actions)"),
        (plans.delete_step, 0, 0),
        (add_event, "Crowe is prone at 1 s"),
        (plans.set_event, 0, "Sentry has 2 actions at 1 s"),
        (plans.delete_event, 0),
        (roster.remove, 1),
    ],
)
def test_the_past_cannot_be_edited(change):
    fight = played(3, crowe("move 30 ft", "move 30 ft"), sentry(), events=["Sentry has 3 actions at 1 s"])
    assert "has been played" in refusal(fight, *change).words


def test_a_correction_keeps_the_results_of_shots_that_are_the_same():
    fight = ambush(3, ("Abel", "60 ft"), ("Boris", "200 ft"))
    fight.record({ShotName("Vega", 1, 1): Roll.MISS, ShotName("Vega", 1, 2): Roll.MISS})
    fight.record({ShotName("Vega", 1, 3): Roll.DOWN})
    fight.record({ShotName("Vega", 1, 1): Roll.HIT})
    assert shots(fight) == [(1, "Abel", "hit"), (2, "Abel", "miss"), (3, "Abel", "down")]
    assert fight.notice is None


def test_a_correction_clears_and_lists_the_others_and_the_clock_goes_back_to_them():
    fight = ambush(1, ("Abel", "60 ft"), ("Boris", "200 ft"))
    fight.record({ShotName("Vega", 1, 1): Roll.DOWN})
    fight.go_to(Fraction(2))
    fight.record({ShotName("Vega", 1, 2): Roll.DOWN})
    fight.go_to(Fraction(4))
    fight.record({ShotName("Vega", 1, 1): Roll.MISS})
    (cleared,) = fight.notice.items
    assert "Boris" in cleared
    assert not fight.notice.answers
    reopened = Live(rulescore.loads(rulescore.dumps(fight.scenario)))
    assert shots(reopened) == [(1, "Abel", "miss"), (2, "Abel", None)]
    assert all(lane.down is None for lane in reopened.current.lanes)


def test_a_kept_result_beyond_the_clock_waits_for_its_own_shot():
    abel = person("Abel", "aim 4 at Sentry (50%)", actions=4)
    fight = played(3, crowe("aim 2 at Abel (50%)", "aim 4 at Sentry (30%)", actions=4), abel, sentry())
    fight.record({ShotName("Crowe", 1): Roll.DOWN})
    fight.record({ShotName("Crowe", 2): Roll.DOWN})
    fight.record({ShotName("Crowe", 1): Roll.MISS})
    assert fight.scenario.now == 2
    assert fight.current.lane("Sentry").down == 3
    fight.edit(add_event, "Crowe has new orders at 2 s: aim 2 at Sentry (5%)")
    assert fight.current.shots[-1].at == 3
    assert fight.current.lane("Sentry").down is None


def test_a_correction_does_not_carry_a_later_change_of_skill_or_light_back():
    fight = Live(rulescore.example("trail-ambush"))
    fight.go_to(Fraction(3))
    fight.record({shot.name: Roll.MISS for shot in fight.current.shots if shot.at <= 3})
    before = fight.scenario.play.shots
    fight.edit(roster.set_field, 0, "skill", "9")
    fight.edit(plans.set_conditions, ["dusk"])
    fight.go_to(Fraction(4))
    fight.record({ShotName("Raider 3", 1): Roll.DOWN})
    lost = {(shot.shooter, shot.target) for shot in before if shot not in fight.scenario.play.shots}
    assert fight.scenario.now == 4
    assert lost == {("Raider 3", "Hale"), ("Hale", "Raider 1")}


def test_a_new_name_in_play_leaves_the_variants_playable():
    fight = ambush(2, ("Abel", "60 ft"))
    fight.edit(variants.add, "Quicker", rulescore.vary(fight.scenario, {"Vega actions": 8}))
    fight.edit(roster.rename, 0, "Zeke")
    fight.edit(parties.rename_side, "Raiders", "Bandits")
    assert list(dict(fight.scenario.variants)["Quicker"].sides) == ["Squad", "Bandits"]
    assert "Zeke has 8 actions at 2 s" in list(rulescore.compare(fight.scenario)["Quicker"])


def test_looking_back_changes_nothing():
    fight = ambush(3, ("Abel", "60 ft"))
    before, history = fight.scenario, len(fight.past)
    fight.go_to(Fraction(1))
    assert fight.moment == 1
    assert fight.scenario == before
    assert len(fight.past) == history


def test_rewind_cuts_the_log_and_keeps_what_was_only_edited():
    fight = played(2, crowe("move 90 ft", "duck"), sentry(), events=["mark Bang at 9 s"])
    prepared = fight.past[0].scenario
    fight.edit(add_event, "Sentry is prone at 8 s")
    fight.go_to(Fraction(4))
    fight.rule(rewind.cancel, [0])
    fight.edit(plans.allocate, 0, 3, [1])
    fight.edit(roster.add, [Combatant("Late", actions=3)])
    fight.go_to(Fraction(5))
    fight.edit(roster.rename, 1, "Guard")
    fight = Live(rulescore.loads(rulescore.dumps(fight.scenario)))
    fight.offer_rewind(Fraction(3))
    assert fight.notice.items == [
        "2 s of play",
        "The cancelling of “mark Bang at 9 s”",
        "Late arrives at 4 s",
        "Late, who was added",
    ]
    fight.notice.answers["Rewind to 3 s"]()
    assert events(fight) == ["mark Bang at 9 s", "Guard is prone at 8 s"]
    assert ends(fight.current) == [7.6, 8]
    edited = plans.allocate(add_event(roster.rename(prepared, 1, "Guard"), "Guard is prone at 8 s"), 0, 3, [1])
    assert rulescore.as_prepared(fight.scenario) == edited


def test_a_supposed_result_stands_when_its_shot_is_reached_and_is_back_in_preparation():
    fight = played(2, crowe("aim 2 at Sentry (50%)", actions=4), sentry(), results={"Crowe step 1": "down"})
    assert shots(fight) == [(1, "Sentry", "down")]
    fight.record({ShotName("Crowe", 1): None})
    assert shots(fight) == [(1, "Sentry", None)]
    assert rulescore.as_prepared(fight.scenario).rolled == {ShotName("Crowe", 1): Roll.DOWN}


def test_a_shot_passed_with_no_result_stays_as_nothing():
    fight = played(2, crowe("aim 2 at Sentry (50%)", "aim 6 at Sentry (20%)", actions=4), sentry())
    assert rulescore.outcomes(fight.scenario).found.up["Sentry"] == 0.8
    assert rulescore.outcomes(rulescore.as_prepared(fight.scenario)).found.up["Sentry"] == 0.4


def test_vary_and_sweep_are_about_the_rest_of_the_fight():
    fight = played(2, crowe("aim 2 at Sentry (50%)", "move 12 ft", "aim 6 at Sentry", actions=4), sentry())
    fight.scenario = rulescore.vary(fight.scenario, {"Crowe actions": 2, "Crowe aim": 3})
    assert ends(fight.current) == [1, 2, 5]
    assert list(rulescore.sweep(fight.scenario, "Crowe actions=1,3", "Crowe step 3").end) == [8, 4]
    assert ends(rulescore.simulate(rulescore.vary(fight.scenario, {"Crowe": ["duck"]}))) == [1, 2, None, 3]


def test_a_number_in_the_past_is_refused_with_the_way_out():
    fight = played(2, crowe("kick open a door", "aim 1 at Sentry", "move 90 ft"), sentry()).scenario
    for name in ("Crowe aim", "Crowe distance", "kick open a door cost"):
        assert "choose As prepared" in complaint(rulescore.vary, fight, {name: 3})
        assert "has been played" in complaint(rulescore.sweep, fight, f"{name}=1..3", "Crowe step 3")
        assert rulescore.vary(rulescore.as_prepared(fight), {name: 3})
    assert not [each.name for each in numbers(fight) if "step" in each.name]


def test_a_standing_order_under_way_is_varied_by_giving_it_anew():
    varied = rulescore.vary(ambush(2, ("Abel", "60 ft")).scenario, {"Vega aim": 4})
    assert [shot.at for shot in rulescore.simulate(varied).shots[:4]] == [1, 2, 4, 6]


def test_even_fight_weighs_the_fight_that_its_button_makes():
    raider = person("Raider", "keep firing at Crowe with aim 3 (20%)", side="Raiders", actions=4)
    hero = crowe("keep firing at Raider with aim 2 (50%)", side="Squad")
    few = {"weapon": {"name": "M16", "loaded": 4}}
    fight = played(1, hero | few, raider | few)
    scales = Scales(fight.scenario, "Raiders")
    list(scales.run(2))
    fight.edit(sides.set_size, "Raiders", 2)
    assert events(fight) == ["Raider 2 arrives at 1 s"]
    made = balance(rulescore.outcomes(fight.scenario).found, "Raiders", ["Crowe"])
    assert made.better == scales.weighed[2].better
    assert made.outcomes.up["Raider 2"] < 1


def test_the_other_system_and_the_switch_show_the_fight_as_prepared():
    fight = played(2, crowe("move 60 ft"))
    fight.edit(roster.set_field, 0, "actions", "1")
    lens = Lens(fight)
    assert ends(lens.current) == [12]
    lens.show(prepared=True)
    assert ends(lens.current) == [4]
    lens.show(prepared=False, tried_system=SystemName.ROUNDS)
    assert ends(lens.current) == [6]
    assert fight.scenario.now == 2


def test_a_variant_goes_on_from_the_clock_and_cannot_be_adopted_over_the_past():
    fight = Live(scenario(crowe("move 30 ft", "move 30 ft")))
    fight.edit(variants.add, "Early", rulescore.vary(fight.scenario, {"Crowe step 1 distance": 6}))
    fight.edit(variants.add, "Late", rulescore.vary(fight.scenario, {"Crowe step 2 distance": 6}))
    fight.go_to(Fraction(2))
    assert "has been played" in refusal(fight, variants.adopt, "Early").words
    fight.edit(variants.adopt, "Late")
    assert ends(fight.current) == [2, 2.4]
    assert fight.scenario.now == 2


def test_a_file_edited_against_its_record_says_so_and_can_be_rewound():
    text = rulescore.dumps(played(3, crowe("move 30 ft")).scenario).replace("- move 30 ft", "- move 12 ft")
    assert "has been played" in complaint(rulescore.simulate, rulescore.loads(text))
    fight = Live(rulescore.loads(text))
    fight.troubles()[0].answers["Rewind to preparation"]()
    fight.notice.answers["Rewind to preparation"]()
    assert ends(fight.current) == [0.8]


def test_lowering_combat_actions_and_raising_them_again_keeps_the_allocations():
    fight = Live(scenario(crowe("move 90 ft", "aim 9 at Sentry", allocate={1: [3, 2]}), sentry()))
    before = fight.scenario
    fight.edit(roster.set_field, 0, "actions", "2")
    assert fight.current.step("Crowe", 1).paid_in(1) == 2
    fight.edit(roster.set_field, 0, "actions", "5")
    assert fight.scenario == before


def test_an_added_encounter_keeps_its_conditions_on_its_own_shots():
    rifle = {"skill": 4, "weapon": "M16"}
    here = scenario(crowe("aim 3 at Sentry from 40 m", **rifle), sentry())
    other = scenario(sentry("aim 3 at Crowe from 40 m", **rifle), crowe(), conditions=["dusk"])
    apart = [rulescore.simulate(each).shots[0].odds.chance for each in (here, other)]
    assert [shot.odds.chance for shot in rulescore.simulate(merging.merge(here, other)).shots] == apart


def test_an_encounter_added_during_play_counts_from_the_clock():
    fight = played(4, crowe("move 90 ft"))
    fight.edit(merging.merge, scenario(sentry("duck"), events=["mark Bang at 1 s"]))
    assert events(fight) == ["mark Bang at 5 s", "Sentry arrives at 4 s"]
