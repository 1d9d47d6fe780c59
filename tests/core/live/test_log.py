"""Whatever changes in play has a time, and Rewind cuts the log."""

from dataclasses import fields
from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import parties, pinning, plans, rewind, roster
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation.terms import read_cost
from rulescore.core.numbers import sides
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.rules.world import FIELDS
from rulescore.core.views.account import loose_ends
from rulescore.core.views.sentences import last_word, outcome
from rulescore.what_if.even_fight import Scales
from tests.core.live.test_play import ambush, case, events, played
from tests.story import CASES, add_steps, complaint, crowe, ends, person, scenario, sentry, text_of


def fired(fight):
    shots = fight.playable().shots
    return [(shot.at, shot.target, shot.range, shot.odds.chance) for shot in shots if shot.at <= fight.scenario.now]


def test_every_field_is_of_just_one_kind():
    names = {field.name for record in (Scenario, Combatant) for field in fields(record)}
    assert sorted(name for kind in FIELDS.values() for name in kind) == sorted(names)


@pytest.mark.parametrize(
    ("change", "event"),
    [
        ((roster.set_field, 2, "side", "Blue"), "Teller joins Blue at 4 s"),
        ((plans.set_feud, ("Red", "Staff"), True), "Red fights Staff at 4 s"),
    ],
)
def test_a_new_enemy_does_not_turn_a_played_advance(change, event):
    fight = case("advance-flips")
    before = fired(fight)
    fight.edit(*change)
    assert events(fight) == [event]
    assert fired(fight) == before
    assert fight.current.lane("Ash").position_at(4) == Fraction("9.144")
    assert fight.world.foes_of("Ash") == ("Bo", "Teller")


def test_a_bystander_changes_sides_from_the_clock_and_rewind_takes_it_back():
    fight = case("change-sides")
    fight.edit(roster.set_field, 3, "side", "Blue")
    assert [shot.target for shot in fight.current.shots if shot.shooter == "Ash"][:4] == ["Bo", "Bo", "Bo", "Teller"]
    assert fight.sheets[3].side == "Blue"
    assert rewind.rewind(fight.scenario, Fraction(2)).events == ()


def test_anyone_in_the_bank_raid_can_change_to_any_side():
    fight = Live(rulescore.example("bank-raid"))
    fight.go_to(Fraction(10))
    scenario = fight.scenario
    for index, who in enumerate(scenario.combatants):
        for side in scenario.sides.keys() - {who.side}:
            fight.edit(roster.set_field, index, "side", side)
            assert fight.sheets[index].side == side
            fight.undo()


def test_a_name_that_the_fight_has_had_is_taken():
    fight = case("name-reuse")
    fight.go_to(Fraction(2))
    fight.rule(rewind.cancel, [0])
    assert "already a combatant" in complaint(fight.edit, roster.rename, 1, "Boss")
    fight = case("side-reuse")
    fight.go_to(Fraction(2))
    fight.edit(roster.set_field, 2, "side", "Red")
    assert "is taken" in complaint(fight.edit, parties.rename_side, "Blue", "Law")


def test_new_names_reach_the_log():
    fight = case("side-reuse")
    fight.go_to(Fraction(2))
    fight.edit(roster.set_field, 2, "side", "Rebels")
    fight.edit(plans.set_feud, ("Blue", "Rebels"), True)
    fight.edit(parties.rename_side, "Rebels", "Green")
    fight.edit(parties.rename_side, "Blue", "Mob")
    fight.edit(roster.rename, 2, "Hale")
    assert events(fight) == ["Hale joins Green at 2 s", "Mob fights Green at 2 s"]
    assert [event.given for event in fight.scenario.events] == [2, 2]


def test_an_old_file_whose_position_was_edited_gives_no_false_range():
    fight = case("hand-position")
    assert fired(fight) == [(2, "Bo", 30, 81), (2, "Ash", None, 47), (4, "Cy", None, 54), (4, "Ash", None, 87)]
    assert "show no range" in fight.scenario.notes


def test_an_old_file_whose_name_was_edited_names_the_fact_and_offers_rewind():
    fight = case("hand-rename")
    assert fight.problem("play").why == "Cy’s fire at 2 s has been played"
    fight.troubles()[0].answers["Rewind to preparation"]()
    fight.notice.answers["Rewind to preparation"]()
    assert fight.playable().scenario.names == ("Ash", "Bo", "Cyd")


def test_a_position_edited_by_hand_names_the_fact():
    text = rulescore.dumps(case("advance-flips").scenario).replace("position: 40 m", "position: 80 m")
    assert "ow Bo starts (Blue, standing, 40 m, 30 loaded)" in complaint(rulescore.simulate, rulescore.loads(text))


def test_a_fight_changed_in_every_one_of_many_phases_opens():
    fight = played(0, crowe("move 3000 ft", actions=2))
    for turn in range(2, 205):
        fight.go_to(Fraction(2 * turn - 2))
        fight.edit(plans.allocate, 0, turn, [1])
    scenario = fight.scenario
    assert len(scenario.combatants[0].allocate) == 203
    assert rulescore.loads(rulescore.dumps(scenario)) == scenario


def test_the_tables_costs_reach_only_the_acts_that_are_not_played():
    fight = played(1, crowe("open a door", "wait 2 s", "duck", actions=4))
    first = ends(fight.current)[0]
    fight.set_own_acts({"opendoor": read_cost("open a door", "9"), "duck": read_cost("duck", "4")})
    fight.edit(pinning.updated, fight.acts)
    assert ends(fight.current)[0] == first
    assert fight.current.step("Crowe", 3).cost == 4
    assert pinning.outdated(fight.scenario, fight.acts) == []


def test_what_waited_for_a_cancelled_mark_never_comes():
    fight = case("cancel-mark")
    fight.rule(rewind.cancel, [0])
    assert fight.current.marks == ()
    assert ends(fight.current, "Bo") == [None, None]
    reopened = rulescore.loads(rulescore.dumps(fight.scenario))
    assert ends(rulescore.simulate(rewind.rewind(reopened, Fraction(1))), "Bo") == [9, 9.5]


def test_an_order_waits_for_a_latecomer_until_the_arrival_is_cancelled():
    hero = crowe("keep firing at Sentry with aim 2", "duck", "aim 2 at Sentry", actions=4, weapon="M16")
    fight = played(3, hero, sentry(), events=["Sentry arrives at 20 s"])
    fight.rule(rewind.cancel, [0])
    assert ends(fight.current) == [3, 3.5, None]


def test_one_who_never_comes_is_not_counted_as_standing():
    guards = [person(name, side="Guards", actions=4) for name in ("Abel", "Boris")]
    fight = played(1, crowe("aim 6 at Abel (100%)", side="Squad"), *guards, events=["Boris arrives at 9 s"])
    fight.rule(rewind.cancel, [0])
    assert rulescore.outcomes(fight.scenario).found.sides["Guards"].members == ("Abel",)


def test_rewind_keeps_a_plan_that_was_mended_in_passing():
    fight = played(1, crowe("move 90 ft", "duck"))
    fight.edit(add_steps, 0, "kneel")
    fight.go_to(Fraction(3))
    for to in (Fraction(0), None):
        assert [step.text for step in rewind.rewind(fight.scenario, to).combatants[0].plan][-1] == "kneel"


def test_a_change_counts_for_the_shot_that_is_waiting_to_be_rolled():
    fight = ambush(2, ("Abel", "60 ft"))
    first, second = fired(fight)
    fight.edit(plans.set_conditions, ["dusk"])
    assert fired(fight)[0] == first
    assert fired(fight)[1][3] < second[3]
    assert rulescore.as_prepared(fight.scenario).conditions == ()


def test_an_old_file_keeps_its_first_setup_where_the_log_cannot_give_it_back():
    text = (CASES / "played/hand-rename.yaml").read_text(encoding="utf-8").replace("Cyd", "Cy")
    scenario = rulescore.loads(text)
    assert scenario.combatant("Ash").skill == 5
    assert dict(scenario.variants)["As first prepared"].combatant("Ash").skill == 3
    assert [event.given for event in scenario.events] == [2]
    assert case("change-sides").scenario.variants == ()


def test_a_side_is_sized_and_weighed_as_it_stands_at_the_clock():
    fight = case("change-sides")
    fight.edit(roster.set_field, 3, "side", "Blue")
    assert Scales(fight.scenario, "Blue").size == 3
    fight.edit(sides.set_size, "Blue", 6)
    assert rulescore.outcomes(fight.scenario, until="4 s").found.sides["Blue"].members[-1] == "Teller 2"
    assert [number.name for number in numbers(fight.scenario) if "Staff size" in number.name] == []


def test_a_wait_played_in_format_2_is_not_ended_by_a_later_such_step():
    people = crowe("wait 5 s", "duck"), sentry("wait for Crowe to duck", "kneel")
    text = rulescore.dumps(scenario(*people, events=["Crowe has new orders at 1 s: duck"]))
    opened = rulescore.loads(text.replace("format: 4", "format: 2\nnow: 3 s"))
    assert ends(rulescore.simulate(opened), "Sentry") == [None, None]
    assert "Sentry’s “wait for Crowe step 2”" in opened.notes


def test_a_gun_that_is_renamed_in_play_is_the_same_gun():
    plan = "draw the AKM", "aim 2 at Sentry", "wait 5 s", "reload the AKM"
    fight = played(4, crowe(*plan, weapon="AKM"), sentry())
    before = ends(fight.current)
    fight.edit(roster.set_field, 0, "weapon", "Betsy")
    assert events(fight) == []
    assert fight.current.lane("Crowe").gun_at(4).name == "Betsy"
    assert fight.current.lane("Crowe").cartridges_at(4) == 29
    assert ends(fight.current) == before
    assert rulescore.as_prepared(fight.scenario).combatant("Crowe").weapon.name == "Betsy"


def test_a_gun_that_was_taken_up_in_play_keeps_its_cartridges_when_renamed():
    fight = played(1, crowe("wait 1 s", "aim 2 at Sentry", weapon="M1911A1"), sentry())
    fight.edit(roster.set_field, 0, "weapon", "AKM")
    fight.go_to(Fraction(4))
    fight.edit(roster.set_field, 0, "weapon", "Betsy")
    assert fight.current.lane("Crowe").gun_at(4).name == "Betsy"
    assert fight.current.lane("Crowe").cartridges_at(4) == 29


@pytest.mark.parametrize("to", [None, Fraction(1)])
def test_rewinding_past_a_newcomer_says_which_step_still_names_them(to):
    fight = played(2, crowe("wait 5 s", "aim 2 at Sentry"), sentry())
    fight.edit(roster.add, [Combatant("Dog", actions=3)])
    fight.edit(plans.set_step, 0, 1, "aim 2 at Dog")
    fight.offer_rewind(to)
    assert fight.notice.items[-2:] == [
        "Dog, who was added",
        'That leaves a mistake to mend, at Crowe, step 2: no combatant called "Dog"',
    ]


@pytest.mark.parametrize(
    ("side", "joins", "statuses"),
    [("Staff", "Robbers", ["skipped", "done"]), ("Robbers", "Staff", ["done", "skipped"])],
)
def test_a_sides_orders_are_no_loose_end_for_someone_who_was_not_on_it(side, joins, statuses):
    orders = ["Robbers has more orders at 1 s: kneel", "Robbers has more orders at 4 s: go prone"]
    people = crowe(side="Robbers"), sentry(side="Staff"), person("Teller", side=side, actions=3)
    fight = played(3, *people, events=orders)
    fight.edit(roster.set_field, 2, "side", joins)
    timeline = rulescore.simulate(fight.scenario)
    assert [step.status for step in timeline.lane("Teller").steps] == statuses
    assert loose_ends(timeline) == []
    assert "blocked" not in last_word(timeline, "Teller")
    skipped = timeline.step("Teller", statuses.index("skipped") + 1)
    assert outcome(timeline, skipped) == "These orders are for a side that Teller is not on at the time."


def test_waits_and_results_keep_to_their_steps_through_a_change_of_side():
    people = crowe("wait for Teller step 1", side="A"), sentry(side="B"), person("Teller", side="B", actions=3)
    orders = ["A has more orders at 1 s: duck", "Teller has more orders at 5 s: aim 2 at Crowe"]
    fight = played(2, *people, events=orders, results={"Teller step 1": "hit"})
    prepared = rulescore.as_prepared(fight.scenario)
    before = ends(fight.current)
    for side in ("A", "C", "A"):
        fight.edit(roster.set_field, 2, "side", side)
        assert ends(fight.playable()) == before
        assert [shot.result for shot in fight.current.shots] == ["hit"]
    assert rulescore.as_prepared(fight.scenario) == prepared


def test_a_format_2_fight_with_a_mistake_keeps_its_played_times_once_mended():
    def saved(last_step):
        return text_of(crowe("go prone", "move 12 ft", "kneel", "wait 5 s", last_step), format=2, now="3 s").encode()

    sound = read_draft(saved("duck"), "old")
    assert "Crowe’s “move 12 ft (2 actions)”" in sound.notes
    autosaved = rulescore.dumps(read_draft(saved("dcuk"), "old"))
    fight = Live(read_draft(autosaved.encode(), "autosave"))
    assert fight.problems
    fight.edit(plans.set_step, 0, 4, "duck")
    assert ends(fight.playable()) == ends(rulescore.simulate(sound))
    assert fight.scenario == sound
