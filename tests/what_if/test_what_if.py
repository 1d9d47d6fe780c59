from fractions import Fraction
from itertools import pairwise
from math import prod

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.core.numbers.catalogue import find_number
from rulescore.what_if import aiming, both_systems, break_even, sweep_words, sweeps, variants
from rulescore.what_if.answer_charts import aim_chart
from rulescore.what_if.moments import find_raced_moment, usual_moments
from rulescore.what_if.sweep_chart import sweep_chart
from rulescore.what_if.sweeps import Quantity
from tests.story import CASES, complaint, crowe, person, play, scenario, sentry

BREACH, AMBUSH, GRENADE = map(rulescore.example, ("breach", "ambush", "grenade"))
SHOTS = ("Crowe step 3", "Guard step 3")


def race(fight, *moments):
    return rulescore.race(fight, *moments).iloc[0]


def test_a_race_gives_its_margin_in_seconds_and_actions():
    result = race(GRENADE, "Slow step 3", "Grenade explodes")
    assert result.outcome == "second"
    assert result.margin == -2.4
    assert result.actions == 4
    assert (
        result.answer == "“Grenade explodes” comes first, by 2.4 s, in Phase 3 (5.6 s), and Slow is 4 Actions behind."
    )
    assert race(rulescore.example("chase"), "Thief step 1", "12 s").answer.endswith(
        "by 3 s, at the end of round 3 (9 s), with 1 round to spare."
    )


def test_a_tie_is_a_tie_and_never_has_its_reason():
    assert race(rulescore.example("dead-heat"), "Crowe step 1", "Guard step 1").answer.startswith("It is a tie")
    assert "Guard went down at 2.8 s, 2 Actions short" in race(BREACH, *SHOTS).answer
    assert "waiting for each other" in race(rulescore.example("after-you"), "Crowe step 2", "Vega step 1").answer


@pytest.mark.parametrize("system", ["phases", "rounds"])
def test_every_cell_equals_a_lone_run(system):
    text = (CASES / "phases/breach.yaml").read_text()
    vary = ["Crowe step 2 distance=6..48 step 7", "Guard actions=1..9"]
    table = rulescore.sweep(rulescore.loads(text, system=system), vary, "Guard step 3")
    assert len(table) == 63
    for feet, actions, status, end in table.itertuples(index=False):
        lone = rulescore.loads(
            text.replace("12 ft", f"{feet} ft").replace("actions: 4", f"actions: {actions}"), system=system
        )
        step = rulescore.simulate(lone).steps[-1]
        assert status == step.status
        assert (None if pd.isna(end) else end) == (step.end and round(float(step.end), 4))


def test_failed_cells_are_shown_as_such():
    fight = scenario(crowe("move 30 ft", actions=4))
    for vary in (["Crowe distance=0, 30"], ["Crowe distance=0, 30", "Crowe actions=4..4"]):
        plan = sweeps.plan_sweep(fight, vary, "Crowe")
        cells = list(sweeps.cells(plan))
        assert [row[-2:] for row in sweeps.as_rows(plan, cells)[1]] == [["error", None], ["done", 2.5]]
        values, *marks = sweep_chart(plan, cells, Quantity.TIME)["data"]
        assert values.get("z", values["y"]) == [None, 2.5]
        assert [mark["x"] for mark in marks if mark.get("name") == "failed"] == [[0]]
        assert "1 cannot be played (A distance cannot be 0)" in sweep_words.answer(plan, cells, Quantity.TIME)


@pytest.mark.parametrize(
    ("vary", "measure", "cause"),
    [
        (["Crow actions=1..3"], "Crowe", 'Did you mean "Crowe actions"'),
        (["Crowe actions=5..1"], "Crowe", "is empty"),
        (["Crowe actions"], "Crowe", "is empty"),
        (["Crowe distance=1..99999999999"], "Crowe", "limit of 100,000"),
        (["Crowe distance=1..400", "Crowe aim=1..400"], "Crowe", "160,000 cells"),
        (["Crowe actions=1..3"], "Crow step 1", 'Did you mean "Crowe"'),
        (["Crowe actions=1..3"], "Crow standing", 'Did you mean "Crowe standing"'),
        (["Crowe actions=1..3", "crowe actions=1..3"], "Crowe", "two different ones"),
    ],
)
def test_a_bad_sweep_is_refused(vary, measure, cause):
    assert cause in complaint(rulescore.sweep, BREACH, vary, measure)


@pytest.mark.parametrize(
    ("fight", "moments"),
    [
        (BREACH, SHOTS),
        (GRENADE, ("Slow step 3", "Grenade explodes")),
        (rulescore.example("chase"), ("Vega step 1", "Thief step 1")),
    ],
)
def test_each_break_even_flips_the_race_and_no_smaller_change_does(fight, moments):
    now, found = race(fight, *moments).outcome, rulescore.break_even(fight, *moments)
    assert len(found) >= 3
    for row in found.itertuples():
        number, flips_at = find_number(fight, row.number), Fraction(str(row.flips_at))
        assert race(number.put(fight, flips_at), *moments).outcome == row.winner != now
        gap = abs(flips_at - number.value)
        nearer = (number.value + way * number.step * n for n in range(int(gap / number.step)) for way in (1, -1))
        for value in (value for value in nearer if value >= number.low):
            assert race(number.put(fight, value), *moments).outcome in (now, "tie", "neither")


def test_the_breachs_break_evens():
    found = rulescore.break_even(BREACH, *SHOTS).set_index("number")["flips_at"]
    assert found["Guard actions"] == 6
    assert found["Crowe step 2 distance"] == 19


def test_fewer_actions_trim_a_fixed_phase_rather_than_hide_a_flip():
    fight = scenario(crowe("move 30 ft", allocate={1: [5]}), sentry("move 30 ft"))
    assert rulescore.break_even(fight, "Crowe", "Sentry").set_index("number")["flips_at"]["Crowe actions"] == 3


def test_from_a_tie_the_answer_gives_a_way_for_each_side():
    points = find_raced_moment(AMBUSH, "Crowe step 1"), find_raced_moment(AMBUSH, "Runner step 1")
    said = break_even.answer(break_even.search(AMBUSH, points))
    assert "” comes first if" in said
    assert "Runner finishes first if" in said


def test_actions_short_counts_the_unfinished_steps_before():
    quicker = rulescore.vary(BREACH, {"Crowe aim": 1})
    assert "went down at 2 s, 3 Actions short." in race(quicker, *SHOTS).answer


def test_a_margin_can_run_on_past_the_losers_fall():
    for moments, margin in ((SHOTS, Fraction(7, 10)), (SHOTS[::-1], Fraction(-7, 10))):
        plan = sweeps.plan_sweep(BREACH, ["Crowe actions=5"], *moments)
        assert [next(sweeps.cells(plan._replace(past_a_fall=on))).margin for on in (False, True)] == [None, margin]


def test_a_certain_hit_is_taken_as_soon_as_it_is_certain():
    fight = scenario(crowe("aim 9 at Sentry from 5 m", skill=4, weapon="M16"), sentry())
    found = aiming.study(fight, find_raced_moment(fight, "Crowe"))
    certain = [shot.odds.chance for shot in found.shots.values()].index(100) + 1
    assert certain < found.available
    assert aiming.best_split(found).aims == (certain,)
    assert aiming.best_split(found).chance == 1


def test_every_winning_range_is_given():
    # An Action that begins just as the wait ends beats a slightly quicker one that does not.
    fight = scenario(crowe("wait until 1 s", "duck", actions=1))
    found = rulescore.break_even(fight, "Crowe step 2", "1.55 s").set_index("number")
    assert found["winning_ranges"]["Crowe actions"] == "4 Combat Actions or 6 to 24 Combat Actions"


def splits(actions):
    yield ()
    for first in range(1, actions + 1):
        yield from ((first, *rest) for rest in splits(actions - first))


@settings(max_examples=25)
@given(
    st.integers(2, 7),
    st.sampled_from(["M16", "M1911A1", "M249"]),
    st.integers(0, 8),
    st.sampled_from([3, 12, 40]),
    st.integers(1, 4),
    st.sampled_from([[], ["move 12 ft"]]),
)
def test_the_best_split_equals_a_brute_force_search(actions, weapon, skill, metres, loaded, target_plan):
    def fight(aims):
        plan = [f"aim {aim} at Sentry from {metres} m" for aim in aims]
        return crowe(*plan, skill=skill, weapon={"name": weapon, "loaded": loaded}), sentry(*target_plan)

    def chance(aims):
        return 1 - prod(Fraction(100 - (step.hit_chance or 0), 100) for step in play(*fight(aims)).lanes[0].steps)

    whole = scenario(*fight([actions]))
    best = aiming.best_split(aiming.study(whole, find_raced_moment(whole, "Crowe step 1")))
    assert best.chance == chance(best.aims) == max(map(chance, splits(actions)))


def test_the_time_available_ends_when_the_target_vanishes_or_fires_back():
    assert (
        "6 Actions before Runner vanishes in Phase 2 (2.5 s)" in rulescore.best_split(AMBUSH, "Crowe step 1").answer[0]
    )
    chances = rulescore.aim_chances(AMBUSH, "Crowe step 1")["hit_chance"]
    assert len(chances) == 6
    assert all(shorter < longer for shorter, longer in pairwise(chances))
    duel = scenario(
        crowe("aim 2 at Sentry from 30 m", skill=1, weapon="M16"),
        sentry("aim 3 at Crowe"),
        events=["Sentry down at Crowe step 1"],
    )
    assert (
        "3 Actions before Sentry fires back in Phase 1 (1.5 s)" in rulescore.best_split(duel, "Crowe step 1").answer[0]
    )


def test_aim_says_what_is_missing():
    assert "a gun skill for Crowe, a weapon from the table and a range" in complaint(
        rulescore.best_split, BREACH, "Crowe step 3"
    )
    assert "Rounds have no aim" in complaint(rulescore.best_split, rulescore.example("duel"), "Ash step 2")


def test_compare_shows_only_what_differs():
    table = rulescore.compare(BREACH, {"Longer": rulescore.vary(BREACH, {"Crowe aim": 4})})
    assert table[table.part == "input"].values.tolist() == [
        ["input", "Crowe step 3", "aim 3 at Guard", "aim 4 at Guard"]
    ]
    assert table[table.part == "outcome"].values.tolist() == [
        ["outcome", "Crowe’s step 3, aim 3 at Guard", "2.8 s", "3.2 s (aim 4 at Guard)"]
    ]


def test_variants_are_saved_with_the_scenario():
    quicker = rulescore.vary(BREACH, {"Guard actions": 6})
    kept = rulescore.loads(rulescore.dumps(variants.add(BREACH, "Quicker", quicker)))
    assert variants.bare(kept) == BREACH
    assert kept.variants == (("Quicker", quicker),)
    assert "already a variant" in complaint(variants.add, kept, "quicker", quicker)
    adopted = variants.adopt(kept, "Quicker")
    assert variants.bare(adopted) == quicker
    assert adopted.variants == (("Before Quicker", BREACH),)


def test_both_systems_say_what_changes_order():
    sentences = both_systems.order_changes(both_systems.under_both(BREACH))
    assert sentences[0] == "Guard’s “aim 2 at Crowe” is stopped in Phases, but done in Rounds."
    assert both_systems.order_changes(both_systems.under_both(rulescore.example("window"))) == [
        "Nothing changes order between combatants."
    ]


def test_a_scan_starts_from_the_present_value():
    number = find_number(scenario(crowe("move 5.5 m")), "Crowe distance")
    assert break_even.scanned_values(number)[:5] == [1.5, 2.5, 3.5, 4.5, 5.5]


def test_a_split_of_a_stated_chance_says_what_it_assumes_and_is_not_called_certain():
    fight = scenario(crowe("aim 6 at Sentry (90%)"), sentry())
    answer = rulescore.best_split(fight, "Crowe step 1").answer[0]
    assert answer.startswith("If the stated 90% holds however short the aim")
    assert "over 99.9% to hit" in answer


def test_a_shot_at_the_instant_of_the_reply_is_not_said_to_come_before_it():
    fight = scenario(crowe("aim 5 at Sentry (50%)"), sentry("aim 4 at Crowe (50%)"))
    assert (
        "5 Actions until Sentry fires back at the end of Phase 1 (2 s)"
        in rulescore.best_split(fight, "Crowe step 1").answer[0]
    )
    _, deadline, *_ = aim_chart(aiming.study(fight, find_raced_moment(fight, "Crowe step 1")), 800)["data"]
    assert deadline["x"][0] == 5


def test_compare_tells_a_standing_order_by_its_first_shot():
    fight = scenario(crowe("keep firing at Sentry with aim 5 (50%)", weapon="M16"), sentry())
    table = rulescore.compare(fight, {"Hasty": rulescore.vary(fight, {"Crowe aim": 1})})
    assert table["As it stands"].iloc[-1] == "first of 30 shots at 2 s, 50% to hit"


def test_both_systems_says_which_of_two_like_steps_it_means():
    doc = person("Doc", "aim 1 at Ike", "aim 1 at Ike", actions=4)
    ike = person("Ike", "aim 1 at Doc", "aim 1 at Doc", actions=5)
    sentences = both_systems.order_changes(both_systems.under_both(scenario(doc, ike)))
    assert sentences[-1].startswith("Ike’s “aim 1 at Doc” at step 2 comes before Doc’s “aim 1 at Ike” at step 2 in")


def test_both_systems_orders_every_shot_of_a_step():
    doc = person("Doc", "keep firing at Ike with aim 1", actions=4, weapon={"name": "M16", "loaded": 2})
    ike = person("Ike", "aim 3 at Doc", actions=4)
    sentences = both_systems.order_changes(both_systems.under_both(scenario(doc, ike)))
    assert "Doc’s shot 2 comes before Ike’s “aim 3 at Doc” in Phases, but after it in Rounds." in sentences


def test_a_race_says_which_of_two_like_steps_it_means():
    fight = scenario(crowe("aim 1 at Sentry", "aim 1 at Sentry"), sentry())
    assert race(fight, "Crowe step 2", "3 s").answer.startswith("Crowe’s “aim 1 at Sentry” at step 2 comes first")


def test_a_stab_is_not_called_firing():
    farm = rulescore.load(CASES / "farm.yaml")
    assert race(farm, *usual_moments(rulescore.simulate(farm))[:2]).answer.startswith(
        "Reyes attacks before Sentry fires"
    )
