"""Enemies, events for a side and marks keep their meaning through edits."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import enemies, merging, parties, plans, rewind, roster
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.numbers import sides
from tests.story import add_event, add_steps, person, scenario

RAID = rulescore.example("bank-raid")
FIRE = "keep firing at the enemy with aim 2 (50%) until 8 s"


def fighter(name, side, *plan):
    return person(name, *plan, actions=4, side=side)


def standoff(**settings):
    return scenario(
        fighter("Crowe", "Police", FIRE), fighter("Rook", "Robbers", FIRE), fighter("Finch", "Robbers"), **settings
    )


def in_play(fight, now=3):
    live = Live(fight)
    live.go_to(Fraction(now))
    return live


def events(fight):
    return [event.text for event in fight.events]


def with_side(fight, name, side):
    return roster.set_field(fight, fight.index_of(name), "side", side)


def test_a_side_is_renamed_everywhere_even_during_play():
    live = in_play(add_steps(RAID, 2, "keep firing at Robbers with aim 2"))
    shots = live.playable().shots
    live.edit(parties.rename_side, "Robbers", "Gang")
    assert live.scenario.enemies == (("Police", ("Gang",)),)
    assert events(live.scenario)[1] == "Gang out of sight at 0 s"
    assert live.scenario.combatant("Park").plan[-1].text == "keep firing at any Gang with aim 2"
    assert [shot[:4] for shot in live.playable().shots] == [shot[:4] for shot in shots]
    with pytest.raises(Mistake, match='"staff" is taken'):
        parties.rename_side(RAID, "Robbers", "staff")


def test_a_new_name_never_takes_over_a_mark_or_a_sides_events():
    for name in ("alarm", "Robbers"):
        with pytest.raises(Mistake, match="already stands for a mark or a side"):
            roster.set_field(RAID, 0, "name", name)
    with pytest.raises(Mistake, match='"Boris" is taken'):
        parties.rename_side(RAID, "Robbers", "Boris")


def test_someone_with_no_side_keeps_their_enemies_when_renamed_or_copied():
    fight = standoff(enemies={"Police": ["Robbers"]})
    fight = roster.clone(roster.rename(with_side(fight, "Finch", ""), 2, "Wren"), 2)
    assert fight.foes_of("Crowe") == ("Rook", "Wren", "Wren 2")
    assert roster.remove(fight, 2).enemies == (("Police", ("Robbers", "Wren 2")),)


def test_a_new_side_keeps_its_founders_enemies_and_a_turncoat_takes_on_his_new_sides():
    assert with_side(RAID, "Hale", "Snipers").foes_of("Hale") == ("Boris", "Rook", "Finch")
    assert with_side(RAID, "Teller", "Robbers").foes_of("Teller") == ("Crowe", "Vega", "Park", "Hale")


def test_the_last_of_a_side_takes_its_events_along_and_none_passes_to_the_side_he_joins():
    fight = standoff(events=["Police surrender at 5 s"])
    fight = add_steps(fight, 2, "keep firing at Police with aim 2 until 4 s")
    assert events(with_side(fight, "Crowe", "Law")) == ["Law surrenders at 5 s"]
    turned = with_side(fight, "Crowe", "Robbers")
    assert events(turned) == ["Crowe surrenders at 5 s"]
    assert turned.combatant("Finch").plan[0].target == "Crowe"
    assert "Police surrender at 5 s" in roster.goes_with(fight, 0)
    assert events(roster.remove(fight, 0)) == []


def test_with_the_robbers_gone_the_police_do_not_turn_on_the_staff():
    fight = RAID
    for name in ("Boris", "Rook", "Finch"):
        fight = roster.remove(fight, fight.index_of(name))
    assert fight.enemies == (("Police", ()),)
    assert fight.foes_of("Crowe") == ()


def test_the_first_two_sides_to_be_entered_are_not_written_down_as_enemies():
    fight = scenario(fighter("Crowe", "Police"), fighter("Teller", "Staff"))
    assert roster.add(fight, [Combatant("Rook", "Robbers")]).foes_of("Crowe") == ()


@pytest.mark.parametrize("side", ["Staff", ""])
@pytest.mark.parametrize("sided", [True, False])
def test_a_newcomer_leaves_everyone_the_enemies_that_they_had(side, sided):
    live = in_play(standoff() if sided else scenario(fighter("Crowe", "", FIRE), fighter("Rook", "", FIRE)))
    live.rule(roster.add, [Combatant("Teller", side, actions=3)])
    assert {shot.target for shot in live.playable().shots} == {"Crowe", "Finch" if sided else "Rook"}


def test_what_has_happened_to_a_side_does_not_happen_to_one_who_joins_it_later():
    idle = scenario(fighter("Crowe", "Police"), fighter("Rook", "Robbers"), fighter("Finch", "Robbers"))
    live = in_play(add_event(add_event(idle, "Robbers surrender at 2 s"), "Robbers prone at 6 s"))
    live.rule(roster.add, [Combatant("Boris", "Robbers", actions=4)])
    live.edit(with_side, "Rook", "Police")
    boris, rook = live.playable().lane("Boris"), live.playable().lane("Rook")
    assert boris.is_fighting(3) is True
    assert boris.posture_at(6) == "prone"
    assert rook.out_at(2) == "surrendered"
    assert rook.posture_at(6) == "standing"


def test_reinforcements_can_come_after_an_order_has_run_out_of_targets():
    live = in_play(standoff(events=["Robbers down at 2 s"]))
    live.rule(roster.add, [Combatant("Boris", "Robbers", actions=4)])
    live.go_to(Fraction(5))
    reopened = rulescore.simulate(rulescore.loads(rulescore.dumps(live.scenario)))
    assert reopened.step("Crowe", 1).end == 2
    assert reopened.lane("Boris").is_fighting(3) is True


def test_one_of_a_late_side_is_brought_in_and_stays_when_the_rest_are_cancelled():
    live = in_play(standoff(events=["Robbers arrive at 6 s"]))
    live.rule(rewind.brought_in, "Rook")
    assert [live.playable().lane(name).arrived for name in ("Rook", "Finch")] == [3, 6]
    live.rule(rewind.cancel, [0])
    assert [live.playable().lane(name).arrived for name in ("Rook", "Finch")] == [3, None]


def test_an_added_encounter_keeps_its_own_marks_enemies_and_side_events():
    ours = scenario(fighter("Ash", "Robbers", "wait until Door opens"), events=["mark Door opens at 9 s"])
    both = rulescore.simulate(merging.merge(ours, RAID))
    assert [both.step(name, 1).end for name in ("Ash", "Vega")] == [9, Fraction("0.8")]
    assert [both.lane(name).in_sight(0) for name in ("Ash", "Finch")] == [True, False]
    assert both.scenario.foes_of("Crowe") == ("Ash", "Boris", "Rook", "Finch")
    assert merging.merge(scenario(fighter("Teller", "Staff")), standoff()).foes_of("Crowe") == ("Rook", "Finch")


@pytest.mark.parametrize("deed", ["aim 2 at Rook", "attack Rook", "fire"])
def test_a_wait_for_a_shot_outlasts_the_conditions_that_an_added_encounter_writes_into_it(deed):
    police = fighter("Crowe", "Police", "aim 2 at Rook"), fighter("Vega", "Police", f"wait for Crowe to {deed}")
    at_dusk = scenario(*police, fighter("Rook", "Robbers"), conditions=["dusk"])
    both = rulescore.simulate(merging.merge(scenario(fighter("Ash", "Police")), at_dusk))
    assert both.step("Crowe", 1).text == "aim 2 at Rook (dusk)"
    assert both.step("Vega", 1).end == 1


def test_an_added_encounter_draws_the_gun_that_it_named_at_its_own_cost():
    crowe = person("Crowe", "draw the M1911A1", actions=4, weapon="M1911A1", sidearm="Walther PPK")
    ours = scenario(fighter("Ash", "Police"), costs={"draw a pistol": 2})
    lane = rulescore.simulate(merging.merge(ours, scenario(crowe, costs={"draw a pistol": 7}))).lane("Crowe")
    assert lane.steps[0].cost == 7
    assert lane.gun_at(9).name == "M1911A1"


def test_a_new_label_is_followed_by_all_that_waited_for_the_old():
    fight = plans.set_event(plans.set_step(RAID, 0, 1, "mark Breach"), 0, "mark Siren")
    assert fight.combatant("Boris").plan[0].text == "wait until Breach + 0.5 s"
    assert fight.combatant("Hale").plan[0].text == "wait until Siren"
    assert events(fight)[2] == "Boris in sight at Breach"


def test_a_smaller_side_leaves_its_lost_marks_to_the_gm_and_a_larger_shares_its_events():
    assert "the mark “Back door covered”" in roster.goes_with(RAID, RAID.index_of("Hale"))
    assert "Grenade explodes" in rulescore.simulate(sides.set_size(RAID, "Police", 2)).marks_awaited(60)
    larger = rulescore.simulate(sides.set_size(RAID, "Robbers", 4))
    assert [larger.lane("Boris 2").in_sight(time) for time in (0, 1)] == [False, True]


def test_a_wait_follows_an_order_given_to_a_whole_side():
    fight = standoff(events=["Robbers have new orders at 1 s: kneel; turn", "Crowe down at Finch step 2"])
    changed = plans.set_event(fight, 0, "Robbers have new orders at 1 s: duck; kneel; turn")
    assert events(changed)[1] == "Crowe down at Finch step 3"
    assert rulescore.vary(fight, {"Finch step 1 cost": 3}).events[0].steps[0].act.price.amount == 3


def test_peace_between_two_sides_stays_peace():
    assert enemies.rewritten(standoff(), ("Police", "Robbers")).foes_of("Crowe") == ()


@pytest.mark.parametrize(("alarm", "way_out"), [(4, "surrendered"), (5, "left")])
def test_the_alarm_can_be_given_a_time(alarm, way_out):
    assert rulescore.simulate(rulescore.vary(RAID, {"Alarm time": alarm})).lane("Finch").out_at(60) == way_out


def test_a_fuse_a_figure_to_hit_and_a_burst_are_numbers():
    bursts = add_steps(RAID, 0, "aim 2 at Boris (burst); aim 2 at Boris (burst of 3)", 2)
    numbers = {"Grenade explodes delay": 1, "Boris to hit": -5, "Crowe burst": 4, "Crowe step 4 burst": 2}
    timeline = rulescore.simulate(rulescore.vary(bursts, numbers))
    assert timeline.lane("Boris").to_hit == ((Fraction("3.5"), -5),)
    assert [each.change for each in timeline.lane("Crowe").ammunition[:2]] == [-4, -2]


def test_a_wait_for_an_order_at_a_side_follows_the_side_to_its_new_name():
    order = "keep firing at any {} with aim 2 until 4 s"
    crowe = fighter("Crowe", "Police", order.format("Robbers"))
    vega = fighter("Vega", "Police", "wait for Crowe to " + order.format("Robbers"))
    renamed = parties.rename_side(scenario(crowe, vega, fighter("Rook", "Robbers")), "Robbers", "Gang")
    assert rulescore.simulate(renamed).step("Vega", 1).end == 4
