import json
from fractions import Fraction

import pytest

import rulescore
from rulescore.core.model.steps import Measure
from rulescore.core.rules.odds import own_chance
from rulescore.core.rules.outcomes import outcomes
from rulescore.core.views.line_charts import position_chart
from tests.story import CASES, complaint, crowe, ends, person, play, rounds, said, scenario, sentry, statuses

RIFLE = {"skill": 3, "weapon": "M16"}
RUNNER = {"athletics": 0, "running": 0}


@pytest.mark.parametrize("path", sorted(CASES.glob("consequences/*.yaml")), ids=lambda path: path.stem)
def test_worked_case(path):
    fight, expected = rulescore.load(path), json.loads(path.with_suffix(".json").read_text())
    steps = {(row["combatant"], row["step"]): row for row in json.loads(rulescore.simulate(fight).to_json())["steps"]}
    for wanted in expected.get("steps", ()):
        assert {key: steps[wanted["combatant"], wanted["step"]][key] for key in wanted} == wanted
    if "up" in expected:
        found = outcomes(fight)
        assert found.method == ("sampled" if "within" in expected else "exact")
        assert found.up == pytest.approx(expected["up"], abs=expected.get("within", 0.0001))


def working_of(timeline, step=0):
    return timeline.steps[step].shots[0].odds.working[0].words


def test_bracing_lasts_until_they_move_or_change_posture():
    shot = "aim 2 at Sentry from 40 m"
    timeline = play(crowe("kneel", "brace a weapon", shot, "go prone", shot, "move 6 ft", shot, **RIFLE), sentry())
    assert "+5 for kneeling braced," in working_of(timeline, 2)
    assert "+6 for prone," in working_of(timeline, 4)
    assert "+0 for standing," in working_of(timeline, 6)


def test_a_crawl_keeps_them_prone():
    timeline = play(crowe("move 6 ft (belly crawl)", posture="prone"))
    assert timeline.lane("Crowe").posture_at(9) == "prone"
    assert said(timeline.steps[0]) == ""


def test_what_a_step_names_wins_over_the_scenario_and_the_posture():
    shots = crowe("aim 2 at Sentry from 9 m", "aim 2 at Sentry from 9 m (no moon, target standing)", **RIFLE)
    timeline = play(shots, sentry(posture="prone"), conditions=["dusk"])
    assert "-2 for dusk, +2 for target prone" in working_of(timeline, 0)
    assert "-12 for no moon, +7 for target standing" in working_of(timeline, 1)


def test_a_shot_from_behind_cover_is_blocked_and_says_what_to_do():
    timeline = play(crowe("duck", "aim 2 at Sentry", cover="yes"), sentry())
    assert statuses(timeline) == ["done", "blocked"]
    assert 'Add "take a firing stance"' in timeline.steps[1].why.words


def test_ducking_hides_only_those_in_cover_and_moving_leaves_it():
    lanes = play(crowe("duck", "move 12 ft", cover="yes"), sentry("duck")).lanes
    assert lanes[0].unseen == ((Fraction(2, 5), Fraction(4, 5)),)
    assert lanes[0].cover_at(1) is None
    assert lanes[1].unseen == ()


def test_cover_can_be_taken_by_an_event_and_looked_over():
    shooter = crowe("aim 5 at Sentry from 9 m", **RIFLE)
    timeline = play(shooter, sentry("turn", "look around cover"), events=["Sentry in cover at 0.5 s"])
    assert "-4 for target looking over cover" in working_of(timeline)


def positions(timeline):
    return [lane.position_at(3600) for lane in timeline.lanes]


def test_a_plain_move_changes_no_range_and_a_step_can_give_its_own():
    timeline = play(
        crowe("move 30 m", "aim 1 at Sentry", "aim 1 at Sentry from 9 m", position="0 m"), sentry(position="40 m")
    )
    assert [shot.range for shot in timeline.shots] == [40, 9]


def test_a_move_toward_someone_stops_level_with_them():
    timeline = rounds(crowe("walk 40 m toward Sentry", "duck", position="0 m"), sentry(position="15 m"))
    assert ends(timeline) == [6, 9]
    assert positions(timeline) == [15, 15]
    assert timeline.lane("Crowe").travel[-1] == (6, 15)


def test_two_who_close_on_each_other_stop_halfway():
    timeline = rounds(crowe("sprint to Sentry", position="0 m", **RUNNER), sentry("walk to Crowe", position="30 m"))
    assert ends(timeline) == [3]
    assert ends(timeline, "Sentry") == [3]
    assert positions(timeline) == [25, 25]


def test_from_the_same_spot_away_is_toward_higher_positions():
    assert positions(rounds(crowe("walk 8 m away from Sentry", position="0 m"), sentry(position="0 m"))) == [8, 0]


def test_a_pursuer_stops_where_the_pursued_stops():
    dog = person("Dog", "sprint to Crowe", position="0 m", **RUNNER)
    timeline = rounds(dog, crowe("sprint to Sentry", position="5 m", **RUNNER), sentry(position="20 m"))
    assert positions(timeline) == [20, 20, 20]


@pytest.mark.parametrize(("system", "at"), [("phases", 3.6), ("rounds", 6)])
def test_an_attack_on_the_move_comes_as_the_move_reaches_them(system, at):
    charge = crowe("attack Sentry while moving to Sentry", position="0 ft")
    timeline = play(charge, sentry(position="45 ft"), system=system)
    assert ends(timeline) == [at]
    assert timeline.shots[0].range == 0


def test_the_positions_chart_shows_who_closes_on_whom():
    thief, vega = position_chart(rulescore.simulate(rulescore.load(CASES / "consequences/chase.yaml")))["data"]
    assert thief["y"][:5] == [30, 62, 94, 126, 138]
    assert vega["y"][:5] == [0, 39, 78, 117, 138]


def test_the_account_says_when_the_thief_is_caught():
    told = rulescore.simulate(rulescore.load(CASES / "consequences/chase.yaml")).account()
    assert "Vega reaches Thief at the end of round 4 (12 s), after covering 138 m." in told


def test_the_account_gives_range_chance_and_result():
    people = crowe("aim 2 at Sentry (40%)", "aim 2 at Sentry", position="0 m"), sentry("move 60 ft", position="40 m")
    told = play(*people, results={"Crowe step 1": "down"}).account()
    assert "Crowe fires at Sentry (aim 2, range 40 m, 40% to hit) on Action 2 of Phase 1 (0.8 s)" in told
    assert "It hits, and Sentry goes down." in told
    assert "Sentry is already down." in told


def test_an_event_tied_to_a_shot_says_that_it_assumes_a_hit():
    told = play(crowe("aim 2 at Sentry (5%)"), sentry(), events=["Sentry down at Crowe step 1"]).account()
    assert "Sentry goes down in Phase 1 (0.8 s). This assumes a hit, which has a chance of 5%." in told


def test_a_result_whose_shot_no_longer_happens_is_kept_and_pointed_out():
    results = {"Sentry step 1": "down", "Crowe step 1": "down"}
    timeline = play(crowe("aim 5 at Sentry"), sentry("aim 1 at Crowe"), results=results)
    assert timeline.lane("Sentry").down is None
    assert "The result of Crowe step 1 (down) is kept, but that shot no longer happens." in timeline.account()


def test_a_shot_forced_by_an_event_goes_off_though_its_shooter_falls_at_that_instant():
    people = crowe("aim 9 at Sentry"), sentry("aim 2 at Crowe")
    timeline = play(*people, events=["Sentry out of sight at Sentry step 1"], results={"Sentry step 1": "down"})
    assert ends(timeline) == [1]
    assert timeline.lane("Crowe").down == 1


def raiders():
    return [
        person(name, actions=4, side="Raiders", position=at) for name, at in [("B", "9 m"), ("A", "-9 m"), ("C", "5 m")]
    ]


def test_a_standing_order_takes_the_nearest_then_the_first_by_name_and_ends_with_the_last():
    shooter = crowe("keep firing at any Raiders with aim 2", "kneel", position="0 m", **RIFLE)
    results = {"Crowe step 1": "down", "Crowe step 1 shot 3": "down", "Crowe step 1 shot 4": "down"}
    timeline = play(shooter, *raiders(), results=results)
    assert [shot.target for shot in timeline.shots] == ["C", "A", "A", "B"]
    assert ends(timeline) == [3.2, 3.6]


def test_aim_at_someone_who_goes_down_is_wasted_and_the_action_under_way_starts_again():
    shooter = crowe("keep firing at the enemy with aim 3 until 2.1 s", "kneel", position="0 m", side="Squad")
    timeline = play(shooter, *raiders(), events=["C down at 0.9 s"])
    assert [(shot.at, shot.target) for shot in timeline.shots] == [(2, "A")]
    assert ends(timeline) == [2.1, 2.4]


def test_a_standing_order_waits_for_someone_hidden():
    events = ["Sentry out of sight at 0 s", "Sentry in sight at 4 s"]
    timeline = play(crowe("keep firing at Sentry with aim 2 until 5 s"), sentry(), events=events)
    assert [float(shot.at) for shot in timeline.shots] == [4.8]


def test_in_rounds_a_standing_order_is_one_attack_a_round():
    gun = {"name": "Gun", "rate": 3, "capacity": 2}
    timeline = rounds(crowe("keep firing at Sentry with aim 3 (25%)", weapon=gun), sentry())
    assert [(shot.at, shot.odds.chance, shot.odds.roll) for shot in timeline.shots] == [(3, 25, 24), (6, 25, 24)]


def test_a_burst_uses_its_cartridges_or_what_is_left_and_has_no_odds_of_its_own():
    gun = {"name": "M16", "burst": 4, "loaded": 6}
    timeline = play(crowe(*["aim 3 at Sentry from 9 m (burst)"] * 2, skill=3, weapon=gun), sentry())
    assert [each.left for each in timeline.lane("Crowe").ammunition] == [2, 0]
    assert ends(timeline) == [1.2, 2.4]
    assert timeline.steps[0].hit_chance is None
    assert "none for a burst" in said(timeline.steps[0])


@pytest.mark.parametrize(
    ("shooter", "settings", "words"),
    [
        (crowe("move to Sentry", position="0 m"), {}, "needs a position for Sentry"),
        (crowe("keep firing at Sentry with aim 2"), {}, "could never end"),
        (crowe("keep firing at the enemy with aim 2", side="Guards", **RIFLE), {}, "nobody to fire at"),
        (crowe("aim 2 at Sentry (burst)", weapon="M1911A1"), {}, "no figure for the cartridges in a burst"),
        (crowe("aim 2 at Sentry"), {"results": {"Crowe step 2": "hit"}}, "Crowe has no step 2"),
        (crowe("kneel"), {"results": {"Crowe step 1": "hit"}}, "is not a shot"),
        (crowe("aim 2 at Sentry"), {"results": {"Crowe step 1 shot 2": "hit"}}, "is only one shot"),
        (crowe("keep firing at Sentry with aim 9 until Crowe step 2", "kneel"), {}, "this order never ends"),
    ],
)
def test_bad_input_gets_its_cause(shooter, settings, words):
    assert words in complaint(play, shooter, sentry(side="Guards"), **settings)


def test_a_character_has_their_own_chance_by_aim_and_range():
    who = scenario(crowe(**RIFLE)).combatants[0]
    odds = own_chance(who, 4, Measure(Fraction(132), "ft"))
    assert odds.chance == 68
    assert odds.roll == 67
    assert odds.after_aiming(2).chance == 34


def test_a_shot_that_goes_as_its_target_ducks_is_at_what_they_were_showing():
    peeper = sentry("look around cover", "duck", cover="yes")
    timeline = play(crowe("aim 9 at Sentry from 9 m", **RIFLE), peeper)
    assert "-4 for target looking over cover" in working_of(timeline)
    assert timeline.lane("Sentry").cover_at(9) == "ducked behind cover"


def test_the_working_gives_the_range_in_the_unit_of_the_shooters_position():
    timeline = play(crowe("aim 2 at Sentry", position="0 m", **RIFLE), sentry(position="40 m"))
    assert "+11 for 40 m (22 hexes)" in working_of(timeline)


@pytest.mark.parametrize("words", ["take cover", "dive behind the crate (takes cover)"])
def test_taking_cover_gives_cover_when_it_is_done(words):
    shooter = sentry("aim 4 at Crowe from 60 ft", **RIFLE)
    taken = play(crowe(f"{words} (1 s)"), shooter)
    assert taken.shots[0].odds.chance == play(crowe(cover=True), shooter).shots[0].odds.chance
    assert taken.shots[0].odds.chance < play(crowe(f"{words} (3 s)"), shooter).shots[0].odds.chance
    assert "Give its time" in complaint(scenario, crowe(words))


def test_ducking_in_the_open_is_pointed_out():
    assert "no cover to duck behind" in said(play(crowe("duck")).steps[0])
    assert not play(crowe("take cover (1 s)", "duck")).lane("Crowe").in_sight(2)


def test_taking_cover_in_format_1_keeps_its_times():
    saved = play(crowe("take cover (1 s)", "duck"), sentry("aim 4 at Crowe"), format=1)
    assert ends(saved, "Sentry") == [2]
    assert "only takes time" in said(saved.steps[0])
