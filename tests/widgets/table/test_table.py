import re
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given

import rulescore
from rulescore.core.edits import plans, roster
from rulescore.core.model.event import Event, EventKind
from rulescore.core.rules.results.snapshot import snapshot_of
from rulescore.table import quick_orders
from rulescore.widgets.table import Now
from tests.fights import fights
from tests.story import crowe, ends, person, scenario, sentry

BREACH = rulescore.example("breach")
ORDER = "Orders, or an event"
RIFLE = {"skill": 3, "weapon": "M16", "actions": 4}


def skirmish(**settings):
    """Three raiders fire at Vega at 1 s, as she fires at the first of them."""
    raiders = [
        person(f"Raider {n}", "aim 2 at Vega", "aim 4 at Vega", side="Raiders", position=f"{100 + n} ft", **RIFLE)
        for n in (1, 2, 3)
    ]
    vega = person("Vega", "aim 2 at Raider 1", "move 60 ft", side="Squad", position="0 ft", falls="60%", **RIFLE)
    park = person("Park", "move 90 ft", side="Squad", position="6 ft", **RIFLE)
    return scenario(vega, park, *raiders, **settings)


@pytest.fixture
def play(visit):
    return lambda on=None: visit("at-the-table", on)


def events(page):
    return [event.text for event in page.fight.scenario.events]


def results(page):
    saved = rulescore.simulate(rulescore.load(page.fight.autosave.path))
    return {str(shot.name): str(shot.result) for shot in saved.shots if shot.result}


def test_stepping_through_a_fight_and_back(play):
    page = play(BREACH)
    assert "Next, in Phase 1 (0.8 s): Crowe finishes “kick open a door”" in page.text
    page.click("Next ›", "Next Phase")
    assert "Phase 1 ends · 2 s" in page.text
    assert "draw a pistol 2 of 3 Actions" in page.text
    assert "Guard goes down" not in page.text
    page.click("‹ Back")
    assert "Phase 1 · 1.6 s" in page.text
    assert "looking back" in page.text
    assert not [name for name in page.names if name.startswith("Orders")]
    assert "Phase 1 ends · 2 s" in play().text


def test_rewind_says_what_it_takes_back_and_can_be_undone(play):
    page = play(skirmish())
    page.click("Next ›", "Down: Vega step 1", "Next ›", "Orders: Park", "Go prone: Park", "‹ Back", "Rewind to here…")
    assert "Park has urgent orders at 3 s: go prone" in page.text.partition("takes back")[2]
    page.click("Rewind to 1 s")
    assert page.fight.scenario.now == 1
    assert events(page) == []
    assert results(page) == {"Vega step 1": "down"}
    page.click("Undo", "Rewind all…", "Rewind to preparation")
    assert page.fight.scenario == skirmish()


def test_play_stops_at_each_shot_and_lists_them_all_first(play):
    page = play(skirmish())
    page.click("Next Phase")
    shots, _, _ = page.text.partition("Squad · 2 of 2 up")
    assert "Phase 1 · 1 s" in shots
    assert [f"Raider {n} → Vega" in shots for n in (1, 2, 3)] == [True] * 3
    shot = page.fight.current.step("Vega", 1).shots[0]
    assert f"Vega → Raider 1 roll {shot.odds.roll:02} or under aim 2, range 101 ft" in shots
    assert "Accuracy level" in shots


def test_a_result_is_saved_replays_and_can_be_changed(play):
    page = play(skirmish())
    page.click("Next ›", "Down: Vega step 1", "Raiders all miss", "Hit: Raider 2 step 1")
    assert results(page) == {
        "Vega step 1": "down",
        "Raider 1 step 1": "miss",
        "Raider 2 step 1": "hit",
        "Raider 3 step 1": "miss",
    }
    assert rulescore.simulate(rulescore.load(page.fight.autosave.path)).lane("Raider 1").down == 1
    page.click("Clear: Vega step 1")
    assert page.fight.current.lane("Raider 1").down is None


def test_typing_a_roll_and_then_tapping_its_result_keeps_both(play):
    page = play(skirmish(now="1 s"))
    page.enter("The roll for Vega step 1", "01")
    page.click("Down: Vega step 1")
    assert results(page) == {"Vega step 1": "down"}
    assert page.value("The roll for Vega step 1") == "01"
    assert re.search(r'<input [^>]*inputmode="\w+"[^>]*The roll for Vega|The roll for Vega[^>]*inputmode', page.html)


def test_the_next_turn_stops_at_a_mark_and_the_preview_names_it(play):
    page = play(scenario(crowe("move 90 ft"), events=["mark Grenade explodes at 1.5 s"]))
    assert "Next, in Phase 1 (1.5 s): “Grenade explodes”." in page.text
    page.click("Next Phase")
    assert page.fight.scenario.now == Fraction(3, 2)


def test_the_unarmed_are_not_offered_a_shot(play):
    page = play(scenario(crowe(side="Squad", weapon="M16"), sentry(side="Staff")))
    assert [name for name in page.names if name.startswith("Next enemy")] == ["Next enemy: Crowe"]


def test_an_order_that_needs_a_figure_asks_for_it(play):
    page = play(scenario(crowe(weapon={"name": "Zip gun", "capacity": 2, "loaded": 0}), now="2 s"))
    page.click("Reload: Crowe")
    page.enter("Reload cost in Actions for Crowe", "5")
    assert ends(page.fight.current) == [4]


def test_undo_puts_instead_or_after_back_as_it_was(play):
    page = play(scenario(crowe(), now="2 s"))
    page.click("Orders: Crowe", "Go prone: Crowe", "Undo", "Go prone: Crowe")
    assert events(page) == ["Crowe has new orders at 2 s: go prone"]


def test_a_typed_roll_is_judged_against_the_number_to_roll(play):
    page = play(skirmish())
    page.click("Next ›")
    needed = page.fight.current.step("Vega", 1).shots[0].odds.roll
    for roll, result in ((needed + 1, "miss"), (needed, "down")):
        page.enter("The roll for Vega step 1", str(roll))
        assert results(page)["Vega step 1"] == result
    page.enter("The roll for Raider 1 step 1", "00")
    assert results(page)["Raider 1 step 1"] == "hit"
    assert "60% of hits put Vega down" in page.text
    page.enter("The roll for Raider 2 step 1", "100")
    assert "Give 0 to 99" in page.text
    assert "Raider 2 step 1" not in results(page)


def test_the_page_rolls_for_a_side_and_shows_its_dice(play):
    page = play(skirmish())
    next(view for view in page.views if isinstance(view, Now)).shots.dice = Random(1)
    page.click("Next ›", "Roll for Raiders")
    shots = [shot for shot in page.fight.current.shots_at(1) if shot.shooter != "Vega"]
    missed = [int(page.value(f"The roll for {shot.name}")) > shot.odds.roll for shot in shots]
    assert missed == [shot.result == "miss" for shot in shots]
    assert set(missed) == {True, False}
    assert "Vega step 1" not in results(page)


def test_those_whose_target_is_down_get_the_next_enemy_in_one_tap(play):
    page = play(skirmish())
    page.click("Next ›", "Down: Raider 1 step 1")
    assert "Raider 2 : target is down Instead of the 1 step that they have left" in page.text
    page.click("Next enemy: Raider 2", "Keep firing: Raider 1 and Raider 3")
    assert events(page) == [
        "Raider 2 has new orders at 1 s: aim 2 at Park",
        "Raider 1 has new orders at 1 s: keep firing at the enemy with aim 2",
        "Raider 3 has new orders at 1 s: keep firing at the enemy with aim 2",
    ]
    assert "Needing orders" not in page.text


def test_play_stops_for_someone_empty_who_reloads_and_fires_again(play):
    page = play(scenario(crowe("kneel", "aim 2 at Sentry", weapon={"name": "M16", "loaded": 1}), sentry("move 600 ft")))
    page.click("Next Phase")
    assert "Crowe : out of cartridges" in page.text
    page.click("Reload: Crowe", "Next Phase", "Next Phase", "Next Phase")
    assert "4.4 s" in page.text
    assert "Crowe : nothing to do" in page.text
    page.click("Keep firing: Crowe")
    assert events(page)[-1].endswith("keep firing at Sentry with aim 2")


@given(fights())
def test_every_likely_order_can_be_given(fight):
    timeline = rulescore.simulate(fight)
    now = timeline.moments[len(timeline.moments) // 2]
    for lane in timeline.lanes:
        for step in quick_orders.likely_orders(timeline, snapshot_of(timeline, lane, now), now).values():
            order = Event("", EventKind.NEW_ORDERS, lane.name, steps=(step,))
            ordered = plans.at_the_clock(fight, [order])
            assert len(rulescore.simulate(ordered).lane(lane.name).steps) == len(lane.steps) + 1


def test_orders_go_to_several_or_a_side_by_typing_or_by_taps(play):
    page = play(skirmish())
    page.click("Orders: Raiders", "Also to Raider 2")
    page.enter(ORDER, "go prone")
    assert events(page) == [f"Raider {n} has urgent orders at 0 s: go prone" for n in (1, 3)]
    page.click("Orders: Park")
    for taps in (("move", "18 ft", "toward", "Raider 1"), ("aim", "2 at", "Raider 1")):
        page.tap(ORDER, *taps)
        page.enter(ORDER, page.line)
    assert events(page)[2:] == [
        "Park has urgent orders at 0 s: move 18 ft toward Raider 1",
        "Park has urgent orders at 0 s: aim 2 at Raider 1",
    ]


def test_every_order_is_kept_as_an_event_that_replays(play):
    page = play(scenario(crowe("aim 9 at Sentry", "climb through a window"), sentry("move 60 ft")))
    page.click("Next Phase", "Orders: Crowe", "Fire now: Crowe")
    page.click("Orders: Sentry", "Out of sight: Sentry", "Into sight: Sentry", "Next Phase")
    page.click("Orders: Crowe", "Stop this step: Crowe", "Orders: Sentry")
    page.enter("Combat Actions", "2")
    page.enter(ORDER, "fly")
    assert 'No act called "fly"' in page.text
    page.click("Instead of their plan")
    page.enter(ORDER, "duck")
    page.enter(ORDER, "kneel")
    page.click("Someone new")
    page.submit("Bring them in", {"Newcomer’s name": "Vega", "Combat Actions": "7"})
    page.click("Next Phase", "Orders: Vega", "Down: Vega")
    replay = rulescore.simulate(rulescore.load(page.fight.autosave.path))
    assert [event.text for event in replay.scenario.events] == [
        "Crowe fires at 2 s",
        "Sentry out of sight at 2 s",
        "Sentry in sight at 2 s",
        "Crowe drops the task at 4 s",
        "Sentry has 2 actions at 4 s",
        "Sentry has new orders at 4 s: duck",
        "Sentry has more orders at 4 s: kneel",
        "Vega arrives at 4 s",
        "Vega down at 6 s",
    ]
    assert ends(replay, "Sentry") == [4, 5, 6]


def test_one_tap_accepts_the_hint_for_a_mistyped_order(play):
    page = play(skirmish())
    page.click("Orders: Park")
    page.enter(ORDER, "kneel; aim 2 at Radier 2")
    assert events(page) == []
    page.enter(ORDER, page.offers["Use “kneel; aim 2 at Raider 2”"])
    assert events(page) == ["Park has urgent orders at 0 s: kneel; aim 2 at Raider 2"]


def test_orders_are_urgent_once_the_clock_has_moved_and_the_plan_carries_on(play):
    page = play(scenario(crowe()))
    page.click("Orders: Crowe")
    page.enter(ORDER, "move 90 ft")
    page.click("Next Phase")
    page.enter(ORDER, "duck")
    assert ends(page.fight.current) == [6.4, 2.4]


def test_the_gm_overrules_what_was_prepared(play):
    prepared = ["Crowe down at 0 s", "Sentry arrives at 8 s", "mark Bang at 6 s"]
    page = play(scenario(crowe(), sentry("duck"), events=prepared, now="2 s"))
    page.click("Orders: Crowe", "Back up: Crowe", "In cover: Crowe")
    page.enter("Posture", "kneeling")
    page.enter("Position", "30")
    assert "kneeling, firing over cover at 30 ft" in page.text
    page.click("Orders: Sentry", "Bring in now: Sentry", "Cancel: mark Bang at 6 s")
    assert ends(page.fight.current, "Sentry") == [2.5]
    assert page.fight.current.marks == ()


def test_an_order_to_someone_yet_to_arrive_waits_for_them(play):
    page = play(scenario(sentry("move 60 ft"), events=["Sentry arrives at 8 s"]))
    page.click("Orders: Sentry", "Go prone: Sentry")
    assert ends(page.fight.current, "Sentry")[-1] == 9


def test_later_orders_are_listed_and_do_not_silently_cancel_a_new_one(play):
    page = play(scenario(crowe(), events=["Crowe has new orders at 2 s: duck"]))
    assert "Crowe has new orders at 2 s: duck at the end of Phase 1 (2 s) Cancel" in page.text
    page.click("Orders: Crowe")
    page.enter(ORDER, "move 60 ft")
    page.click("Remove the later orders")
    assert ends(page.fight.current) == [None, 4]
    assert page.fight.current.steps[0].why.words == "These orders were cancelled at 0 s."


@pytest.mark.parametrize(("hidden", "name"), [(False, "Sentry 2"), (True, "Newcomer")])
def test_a_newcomer_takes_figures_but_no_secrets(play, hidden, name):
    page = play(scenario(sentry(side="Guards", weapon="AKM", hidden=hidden, notes="on the roof")))
    page.click("Someone new")
    page.enter("Like", "Sentry")
    page.submit("Bring them in")
    who = page.fight.scenario.combatant(name)
    assert who.side == "Guards"
    assert who.actions == 4
    assert who.weapon.name == "AKM"
    assert who.hidden is False
    assert who.notes == ""


def test_a_newcomer_has_only_the_actions_that_begin_once_they_are_there(play):
    assert (
        "2 of 4 Actions left"
        in play(scenario(sentry("move 60 ft"), events=["Sentry arrives at 2.6 s"], now="2.6 s")).text
    )


def test_someone_blocked_is_told_why(play):
    page = play(
        scenario(crowe("kneel", "aim 2 at Sentry"), sentry("move 60 ft"), events=["Sentry out of sight at 0 s"])
    )
    page.click("Next Phase")
    assert "Crowe : blocked. Sentry is out of sight and does not appear again." in page.text


def test_a_switch_of_system_asks_for_what_an_order_needs(play):
    orders = ["Crowe has new orders at 3 s: dodge; sprint 30 m"]
    page = play(scenario(crowe(athletics=2, running=1), events=orders, system="rounds"))
    page.fight.edit(roster.set_field, 0, "athletics", "")
    page.enter("Athletics for Crowe", "2")
    page.click("Another fight", "Phases")
    page.enter("Seconds for Crowe’s “dodge”", "2")
    assert ends(page.fight.current)[0] == 4.8


def test_an_order_says_what_it_cancels(play):
    page = play(BREACH)
    page.click("Orders: Crowe", "Instead of their plan")
    page.enter(ORDER, "duck")
    assert "will not happen: Guard down at Crowe step 3 Guard: wait for Crowe to kick open a door" in page.text


def test_an_order_at_a_third_of_a_second_is_saved_exactly(play):
    page = play(scenario(crowe("duck", "move 30 ft", actions=3)))
    page.click("Next ›", "Orders: Crowe", "Stop this step: Crowe")
    assert play().fight.scenario.events[0].at.seconds == Fraction(2, 3)


def test_rounds_at_the_table(play):
    revolver = {"name": "Revolver", "capacity": 6, "loaded": 0, "feed": "single"}
    page = play(scenario(crowe("reload", weapon=revolver), system="rounds"))
    page.click("Next round", "Chart")
    assert "reload 1 of 2 rounds spent" in page.text
    assert "3 cartridges" in page.text
    assert len(page.charts) == 1


def test_a_side_is_one_however_it_is_spelled(play):
    page = play(scenario(crowe(side="Squad"), sentry(side="squad")))
    assert "Squad · 2 of 2 up" in page.text


def test_only_someone_in_cover_is_offered_a_duck(play):
    page = play(scenario(crowe(side="Squad"), sentry(side="Raiders", cover=True)))
    assert [name for name in page.names if name.startswith("Duck")] == ["Duck: Sentry"]


def test_the_lit_button_says_what_the_next_order_will_do(play):
    page = play(scenario(crowe()))
    page.click("Orders: Crowe")
    page.enter(ORDER, "kneel")
    assert re.search(r'aria-pressed="true"[^>]*>After their plan', page.html)


def test_a_wait_shows_its_own_end(play):
    page = play(scenario(crowe("wait 2 s", "move 30 ft")))
    assert "wait 2 s over at the end of Phase 1 (2 s) · then move 30 ft" in page.text


def test_a_correction_lists_the_results_that_it_clears_and_stops_there_again(play):
    shooter = person("Vega", "keep firing at the enemy with aim 2", side="Squad", position="0 ft", **RIFLE)
    raiders = [person(f"Raider {n}", side="Raiders", position=f"{100 + n} ft", **RIFLE) for n in (1, 2)]
    page = play(scenario(shooter, *raiders))
    page.click("Next ›", "Down: Vega step 1", "Next ›", "Down: Vega step 1 shot 2", "‹ Back", "Miss: Vega step 1")
    assert "Vega fires at Raider 2" in page.text.partition("now go differently")[2]
    assert results(page) == {"Vega step 1": "miss"}
    assert "Vega → Raider 1" in play().text


def test_a_typed_roll_cannot_be_rolled_over(play):
    page = play(skirmish(now="1 s"))
    assert "Roll: Vega step 1" in page.names
    page.enter("The roll for Vega step 1", "01")
    assert "Roll: Vega step 1" not in page.names


def test_an_action_that_has_begun_is_not_left_to_someone_idle(play):
    assert "Crowe 3 of 5 Actions left" in play(scenario(crowe(), now="0.5 s")).text


def test_orders_to_a_side_are_told_and_cancelled_together(play):
    page = play(skirmish(now="0.5 s"))
    page.click("Orders: Raiders")
    page.enter(ORDER, "kneel")
    for number in (1, 2, 3):
        assert page.text.count(f"Raider {number} gets urgent orders in Phase 1 (0.5 s): kneel.") == 1
    page.click("Cancel: Raider 1 has urgent orders at 0.5 s: kneel")
    assert page.fight.scenario.events == ()


def test_a_newcomer_can_be_given_all_that_the_odds_need(play):
    page = play(skirmish(now="0.5 s"))
    page.click("Someone new")
    page.submit(
        "Bring them in",
        {"Side": "Squad", "Combat Actions": "4", "Gun skill": "2", "Position": "20 ft", "Weapon": "ak47"},
    )
    page.click("Next enemy: Newcomer")
    assert page.fight.timeline.lane("Newcomer").steps[0].hit_chance > 0


def test_an_arrival_deleted_in_the_workbench_is_cancelled_as_at_the_table(visit):
    page = visit("workbench", on=scenario(crowe("move 90 ft"), sentry(), events=["Sentry arrives at 20 s"], now="2 s"))
    page.click("Events", "Delete event 1")
    assert page.fight.current.lane("Sentry").arrived is None
    assert "Cancelled at the end of Phase 1 (2 s)." in page.text


def test_a_typed_roll_stays_when_the_gm_then_taps_down(play):
    page = play(skirmish(now="1 s"))
    page.enter("The roll for Raider 1 step 1", "00")
    page.click("Down: Raider 1 step 1")
    assert results(page) == {"Raider 1 step 1": "down"}
    assert page.value("The roll for Raider 1 step 1") == "00"
    page.click("Clear: Raider 1 step 1")
    assert page.value("The roll for Raider 1 step 1") == ""


def test_a_hits_card_takes_the_wound_and_spares_a_shot_of_the_same_instant(play):
    page = play(skirmish(now="1 s"))
    level = page.fight.current.step("Vega", 1).shots[0].odds.level
    assert "To hit" not in page.names
    page.click("Hit: Raider 1 step 1")
    page.enter("Combat Actions", "2")
    page.enter("To hit", "-3")
    page.enter("Note", "Left arm")
    assert events(page) == ["Vega has 2 actions at 1 s", "Vega has -3 to hit at 1 s"]
    assert page.fight.scenario.combatant("Vega").notes == "Left arm"
    assert page.fight.current.step("Vega", 1).shots[0].odds.level == level
    page.click("Next ›", "‹ Back")
    assert "To hit" not in page.names


def test_several_are_overruled_together_and_undone_together(play):
    page = play(skirmish(now="0.5 s"))
    page.click("Orders: Raiders", "Also to Raider 2")
    page.enter("Posture", "prone")
    page.click("Down: Raider 1 and Raider 3")
    assert "1 of 3 up" in page.text
    assert [page.fight.current.lane(f"Raider {n}").posture_at(1) for n in (1, 2)] == ["prone", "standing"]
    page.click("Undo")
    assert "3 of 3 up" in page.text


def test_what_has_just_happened_to_a_side_and_two_marks_are_sentences(play):
    prepared = ["Raiders surrender at 0.5 s", "mark Boom at 0.5 s", "mark Alarm at 0.5 s"]
    page = play(skirmish(now="0.5 s", events=prepared))
    assert page.text.count("Each of Raiders surrenders in Phase 1 (0.5 s).") == 1
    assert " Boom in Phase 1 (0.5 s). Alarm in Phase 1 (0.5 s). " in page.text


def test_instead_of_their_plan_says_first_what_it_drops_and_what_never_comes(play):
    prepared = scenario(
        crowe("move 90 ft", "kick open a door", "mark Boom"),
        sentry(),
        events=["Sentry down at Crowe step 2"],
        now="1 s",
    )
    page = play(prepared)
    page.click("Orders: Crowe")
    assert "This drops" not in page.text
    page.click("Instead of their plan")
    assert "This drops Crowe’s 3 steps, from “move 90 ft”." in page.text
    assert "These then never come: Boom Sentry down at Crowe step 2" in page.text
    assert events(page) == ["Sentry down at Crowe step 2"]


def test_orders_are_urgent_again_once_new_ones_are_cancelled(play):
    page = play(scenario(crowe("move 90 ft"), now="2 s"))
    page.click("Orders: Crowe", "Instead of their plan", "Go prone: Crowe")
    page.click("Cancel: Crowe has new orders at 2 s: go prone", "Go prone: Crowe")
    assert events(page)[-1] == "Crowe has urgent orders at 2 s: go prone"
