import json
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import roster
from rulescore.core.files.scenario_writer import dumps
from rulescore.handouts import papers
from rulescore.handouts.links import Link, LinkKind, write_link
from rulescore.handouts.players_copy import Share, given_out, is_stand_in, mistimed, own_words, sides_of
from rulescore.learn.exercises import worksheet
from tests.fights import fights, firefights
from tests.story import crowe, ends, person, scenario

SQUAD = Share(("Squad",))
SECRETS = ["Zeb", "zebulon", "Walther", "sharpen", "traitor", "ambushers", "Blood", "Cellar", "down at", "radios"]


def secretive(**settings):
    return scenario(
        crowe("kneel", "aim 2 at zebulon from 90 m", side="Squad", notes="traitor", extra={"Blood": "O"}),
        person("Vega", "duck", "wait for Zebulon to sharpen a stake", "aim 2 at Guard", actions=4, side="Squad"),
        person("Park", "wait for Vega step 2", "go prone", actions=4, side="Squad"),
        person("Hale", "wait for Crowe to aim 2 at Zebulon from 90 m", "aim 1 at Guard", actions=4, side="squad"),
        person("Guard", "sharpen a stake", actions=4, side="Zeb’s ambushers", weapon={"name": "Walther"}),
        person("Zebulon", "sharpen a stake", "aim 9 at Crowe", actions=6, side="Squad", hidden=True),
        title="Zeb in the Cellar",
        notes="The ambushers wait.",
        costs={"sharpen a stake": 3},
        events=["Crowe down at Zebulon step 2", "mark Zeb radios at 1 s"],
        **settings,
    )


@pytest.mark.parametrize("make", [papers.encounter_sheet, papers.character_cards])
def test_a_handout_holds_no_secret(make):
    for_gm = make(rulescore.simulate(secretive())).page()
    for_players = make(rulescore.simulate(given_out(secretive(), SQUAD)), players=True).page()
    assert all(secret in for_gm for secret in ("Zebulon", "Walther", "sharpen", "traitor"))
    assert [secret for secret in SECRETS if secret in for_players] == []
    assert "unseen" not in for_players


def test_a_worksheet_holds_no_secret():
    assert [secret for secret in SECRETS if secret in worksheet(given_out(secretive(), SQUAD))] == []


def test_the_scenario_given_out_holds_no_secret():
    assert [secret for secret in [*SECRETS, "90 m"] if secret in dumps(given_out(secretive(), SQUAD))] == []


def test_targets_are_only_names():
    people = given_out(secretive(), SQUAD).combatants
    assert [who.name for who in people if is_stand_in(who)] == ["Guard"]


def test_a_wait_on_a_wait_gives_no_time_away():
    shared = given_out(secretive(), SQUAD)
    assert [step.text for step in shared.combatant("Vega").plan] == ["duck"]
    assert shared.combatant("Park").plan == ()
    assert shared.combatant("Park").notes == "Timed at the table: wait for Vega step 2; go prone"
    assert shared.combatant("Hale").notes == "Timed at the table: wait for the GM’s word; aim 1 at Guard"


def test_what_has_happened_to_them_is_told_without_its_cause():
    shared = given_out(secretive(now="4 s"), SQUAD)
    assert [event.text for event in shared.events] == ["Crowe down at 4 s"]
    assert ends(rulescore.simulate(shared), "Park") == ends(rulescore.simulate(secretive()), "Park")


def test_one_character_without_a_plan_under_a_chosen_title():
    shared = given_out(secretive(), Share(("Squad",), title="Tuesday", plans=False, only=("vega",)))
    assert shared.title == "Tuesday"
    assert shared.names == ("Vega",)
    assert shared.combatants[0].plan == ()


def test_hiding_one_guard_leaves_the_other_named():
    guards = person("Guard", actions=1, hidden=True), person("Guard 2", actions=1)
    assert given_out(scenario(crowe("attack Guard 2", side="Squad"), *guards), SQUAD).names == ("Crowe", "Guard 2")


def test_a_side_that_is_all_hidden_is_not_on_offer():
    assert sides_of(scenario(person("Zed", actions=1, side="Snipers", hidden=True), crowe(side="Squad"))) == ("Squad",)


def test_giving_everything_keeps_every_time():
    fight = rulescore.example("ambush")
    shared = rulescore.simulate(given_out(fight, Share.everything(fight)))
    assert [step.end for step in shared.steps] == [step.end for step in rulescore.simulate(fight).steps]


@given(fights(), st.booleans(), st.booleans())
def test_what_is_given_out_plays_and_reopens(fight, events, hidden):
    fight = roster.set_field(fight, 0, "hidden" if hidden else "side", "yes")
    shared = given_out(fight, Share(("",), events=events))
    rulescore.simulate(shared)
    assert rulescore.loads(dumps(shared)) == shared


def everything_for_players(fight, share):
    given = given_out(fight, share)
    timeline = rulescore.simulate(given)
    printed = [make(timeline, players=True).parts for make in (papers.encounter_sheet, papers.character_cards)]
    return printed, write_link("https://example.org/", Link(LinkKind.SCENARIO, given))


@st.composite
def secrets(draw, fight, now):
    """A sniper who has not fired yet, and whatever else the GM has in store after the clock."""
    whom, later = st.sampled_from(fight.names), st.integers(now + 1, now + 5)
    plan = [f"wait {draw(later)} s", f"aim 1 at {draw(whom)} (50%)"]
    side = draw(st.sampled_from(["Squad", "Raiders"]))
    written = yaml.safe_load(dumps(fight))
    written["combatants"].insert(draw(st.integers(0, 2)), person("Viper", *plan, actions=4, side=side, hidden=True))
    fates = st.sampled_from(["down", "out of sight", "has 1 action", "drops the task", "is prone"])
    moments = st.one_of(later.map("{} s".format), st.just("Viper step 2"))
    events = draw(st.lists(st.builds("{} {} at {}".format, whom, fates, moments), max_size=3))
    written["events"] = [*written.get("events", []), *events, f"mark Flare at {draw(st.integers(0, 9))} s"]
    written |= {"title": "Trap", "notes": "Viper waits.", "results": {"Viper step 2": "down"}}
    return written


def at(written, now):
    return rulescore.loads(json.dumps(written | ({"now": f"{now} s"} if now else {})))


@given(firefights(), st.sampled_from([0, 0, 1, 3]), st.booleans(), st.data())
def test_fights_that_differ_only_in_the_unseen_give_the_same_handouts_and_links(fight, now, enemies, data):
    share = Share(("Squad", "Raiders") if enemies else ("Squad",), enemies=enemies)
    written = data.draw(secrets(fight, now))
    for who in written["combatants"]:
        who |= {"notes": "traitor", "extra": {"Blood": "O"}}
        if who["side"] not in share.sides and not now and who["name"] != "Viper":
            who |= {"actions": 9, "weapon": "AKM", "position": "99 m", "plan": ["dig a pit (9 s)", "duck"]}
    plain, trapped = at(yaml.safe_load(dumps(fight)), now), at(written, now)
    assert everything_for_players(trapped, share) == everything_for_players(plain, share)


@given(st.one_of(fights(), firefights()), st.sampled_from([0, 0, 1, 3]), st.booleans(), st.booleans())
def test_paper_never_gives_a_time_that_is_not_the_gms(fight, now, events, times):
    written = yaml.safe_load(dumps(fight))
    written["combatants"][0]["side"] = written["combatants"][-1]["side"] = "Squad"
    written["combatants"][1]["side"] = "Raiders"
    for who in written["combatants"]:
        who.setdefault("side", "Squad")
    whole = rulescore.simulate(at(written, now))
    given = rulescore.simulate(given_out(whole.scenario, replace(SQUAD, events=events, times=times)))
    if mistimed(given, whole):
        assert times, "without its times, a plan can always be printed"
        return
    for lane in given.lanes:
        true = whole.lane(lane.name)
        for step, gms in zip(lane.steps[: len(lane.who.plan)], true.steps, strict=False):
            assert step.end == gms.end
            assert [shot.at for shot in step.shots] == [shot.at for shot in gms.shots]
        assert {step.end for step in lane.steps} <= {step.end for step in true.steps}


def standoff(**settings):
    armed = {"actions": 4, "weapon": "M16", "skill": 3}
    return scenario(
        crowe("move to Zebulon", "kneel", side="Squad", position="0 m"),
        person("Vega", "go prone", "keep firing at any Snipers with aim 2", side="Squad", position="2 m", **armed),
        person("Park", "keep firing at Guard with aim 2 until Zebulon step 1", side="Squad", **armed),
        person("Guard", actions=1, side="Watch", position="77 m"),
        person("Zebulon", "aim 2 at Vega", side="Snipers", hidden=True, position="333 m", **armed),
        results={"Zebulon step 1": "down"},
        conditions=["dusk"],
        **settings,
    )


def test_no_position_side_or_result_of_the_others_is_given_out():
    shared = given_out(standoff(), SQUAD)
    assert [secret for secret in ("Zeb", "Snipers", "333", "77", "down") if secret in dumps(shared)] == []
    assert shared.combatant("Vega").notes == ""
    assert rulescore.simulate(shared).scenario.conditions == ("dusk",)


def test_whoever_has_been_shot_down_is_down_in_the_handout():
    assert [event.text for event in given_out(standoff(now="2 s"), SQUAD).events] == ["Vega down at 1 s"]


def talkative(hidden="Zebulon Pike", **settings):
    side, gun = "Squad", {"name": "Zeb’s gun", "capacity": 6, "loaded": 0, "reload": 4}
    plan = ["draw Zeb’s gun (1 s)", "reload Zeb’s gun", "move 12 ft to Zeb’s tower", "signal to the sniper"]
    return scenario(
        crowe(*plan, "aim 1 at Guard", side=side, weapon=gun),
        person("Vega", "wait for Crowe to signal to the sniper", "kneel", "wait for Guard", actions=4, side=side),
        person("Guard", "keep firing at any Squad with aim 2 until 1 s", actions=4, side="Watch"),
        person(hidden, actions=4, hidden=True),
        costs={"signal to the sniper": 3},
        events=["mark Zebulon’s cue at 1 s", "Vega has new orders at 9 s: curse Pike (1 s)"],
        **settings,
    )


@pytest.mark.parametrize("system", ["phases", "rounds"])
@pytest.mark.parametrize("sides", [1, 2])
def test_while_anyone_is_hidden_no_word_of_the_gms_goes_out_unticked(system, sides):
    fight = talkative(system=system)
    share = Share(sides_of(fight)[:sides], events=True)
    shared = given_out(fight, share)
    assert [word for word in ("Zeb", "Pike", "sniper") if word in dumps(shared)] == []
    assert given_out(talkative("Nobody", system=system), share) == shared
    assert ends(rulescore.simulate(shared)) == ends(rulescore.simulate(fight))


def test_the_gm_ticks_their_own_words_one_by_one():
    fight = talkative()
    share = replace(Share.default(fight), words=("signal to the sniper",))
    assert own_words(fight, share)[:3] == ["Zebulon’s cue", "Zeb’s gun", "to Zeb’s tower"]
    plan = [step.text for step in given_out(fight, share).combatants[0].plan]
    assert plan[:4] == ["draw the First gun (1 s)", "reload", "move 12 ft", "signal to the sniper"]


def test_with_nobody_hidden_only_a_marks_label_is_kept_back():
    fight = roster.set_field(talkative(), 3, "hidden", "no")
    share = replace(Share.default(fight), events=True)
    assert "signal to the sniper" in dumps(given_out(fight, share))
    assert own_words(fight, share) == ["Zebulon’s cue"]
    assert "cue" not in dumps(given_out(fight, share))
    assert "cue" in dumps(given_out(fight, replace(share, words=("Zebulon’s cue",))))


@given(fights())
def test_keeping_words_back_changes_no_time(fight):
    haunted = roster.add(fight, [replace(fight.combatants[0], name="Ghost", plan=(), allocate=(), hidden=True)])
    share = Share(sides_of(fight), events=True)
    plain, guarded = (rulescore.simulate(given_out(each, share)) for each in (fight, haunted))
    assert [step.end for step in guarded.steps] == [step.end for step in plain.steps]


@pytest.mark.parametrize(
    ("orders", "untimed"),
    [
        ("more orders at 1 s: kneel", "sprint 30 m toward Guard; kneel"),
        ("new orders at 1 s: sprint 10 m toward Guard; kneel", "sprint 10 m toward Guard; kneel"),
    ],
)
def test_orders_behind_an_untimed_step_are_listed_and_not_timed(orders, untimed):
    runner = crowe("sprint 30 m toward Guard", side="Squad", position="0 m")
    guard = person("Guard", actions=4, side="Raiders", position="60 m")
    given = given_out(scenario(runner, guard, events=[f"Crowe has {orders}"], now="2 s"), SQUAD)
    assert given.steps_of("Crowe") == ()
    assert given.combatant("Crowe").notes == f"Timed at the table: {untimed}"


@pytest.mark.parametrize("step", ["aim 3 at Viper", "keep firing at any Snipers with aim 2", "move to Viper"])
def test_a_plan_is_given_out_as_if_it_ended_where_it_names_someone_hidden(step):
    sheet = {"side": "Squad", "weapon": "M16", "position": "0 m"}
    viper = person("Viper", actions=4, side="Snipers", position="9 m", hidden=True)
    stalked = scenario(crowe("kneel", step, "duck", **sheet), viper)
    assert given_out(stalked, SQUAD) == given_out(scenario(crowe("kneel", **sheet)), SQUAD)


def test_a_latecomer_and_a_move_to_someone_on_the_move_get_no_time():
    fight = scenario(
        crowe("move 30 ft toward Guard", side="Squad", position="12 ft"),
        person("Vega", "kneel", "move to Crowe", actions=4, side="Squad", position="0 ft"),
        person("Park", "kneel", actions=4, side="Squad"),
        person("Guard", actions=4, position="90 ft"),
        events=["Park arrives at 6 s"],
    )
    assert [step.text for step in given_out(fight, SQUAD).all_steps()] == ["kneel"]
    assert ends(rulescore.simulate(given_out(fight, replace(SQUAD, events=True))), "Park") == [6.5]


def test_what_befalls_a_target_out_of_sight_is_not_given_out():
    def later(*events):
        guard = person("Guard", "duck", actions=4, cover=True)
        return given_out(scenario(crowe("aim 9 at Guard", side="Squad"), guard, events=events, now="3 s"), SQUAD)

    assert later("Guard down at 2 s") == later() == later("Guard in sight at 4 s")
    assert [event.text for event in later().events] == ["Guard out of sight at 0.5 s"]


def test_orders_given_before_the_clock_moves_are_given_out():
    fight = scenario(crowe("move 24 ft", side="Squad"), events=["Crowe has new orders at 0 s: kneel"])
    assert ends(rulescore.simulate(given_out(fight, SQUAD))) == [None, 0.4]


def test_a_players_sheet_says_what_its_chances_assume_of_those_left_out():
    shooter = crowe("aim 4 at Guard from 20 m", side="Squad", skill=4, weapon="M16")
    given = given_out(scenario(shooter, person("Guard", actions=4, cover=True)), SQUAD)
    assert "standing still in the open" in papers.encounter_sheet(rulescore.simulate(given), players=True).page()


@pytest.mark.parametrize("gun", ["Zeb’s gun", "Zeb’s spare"])
def test_a_reload_does_not_give_away_the_name_of_a_gun(gun):
    shooter = person("Crowe", f"reload {gun}", actions=4, weapon={"name": "Zeb’s gun", "reload": 4}, sidearm="M1911A1")
    waiter = person("Vega", f"wait for Crowe to reload {gun}", actions=4)
    fight = scenario(shooter, waiter, person("Pike", actions=4, weapon={"name": "Zeb’s spare"}, hidden=True))
    shared = given_out(fight, Share.default(fight))
    assert len(shared.combatants[0].plan) == 1
    assert "Zeb" not in dumps(shared)
