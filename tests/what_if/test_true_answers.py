"""Each sentence is true of the Timeline under it."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rulescore
from benchmarks.subjects import fight as crowd
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.rules.facts import played_to
from rulescore.core.rules.outcomes import outcomes
from rulescore.what_if import break_even, compare, races, sweeps
from rulescore.what_if.influence import Influence, cut_down
from rulescore.what_if.moments import choices, find_raced_moment, reach, usual_moments
from rulescore.what_if.sweep_chart import cell_at, sweep_chart
from rulescore.what_if.sweeps import Quantity
from tests.fights import fights, firefights
from tests.story import complaint, crowe, person, scenario, sentry

BREACH = rulescore.example("breach")
VOLLEY = scenario(crowe("attack Sentry 5 times"), sentry("aim 3 at Crowe"))
OPENERS = ("Crowe step 1", "Sentry step 1")


@st.composite
def played_firefights(draw):
    """With a result recorded for each shot."""
    fight = draw(firefights())
    return replace(fight, results=draw(st.sampled_from(outcomes(fight).ways())).results)


ANY_FIGHT = st.one_of(fights(), firefights(), played_firefights())


def said(fight, *moments):
    return rulescore.race(fight, *moments).answer[0]


def points_of(fight, *moments):
    return tuple(find_raced_moment(fight, moment) for moment in moments)


def test_firing_first_is_timed_by_the_first_shot():
    assert (
        said(VOLLEY, *OPENERS)
        == "Crowe fires first, by 1.1 s, on Action 1 of Phase 1 (0.4 s), and Sentry is 3 Actions behind."
    )
    swept = rulescore.sweep(VOLLEY, "Crowe actions=1, 5", *OPENERS)
    assert list(swept.outcome) == ["second", "first"]
    assert list(swept.margin) == [-0.5, 1.1]
    assert rulescore.break_even(VOLLEY, *OPENERS).set_index("number").flips_at["Crowe actions"] == 1


def test_a_shot_counts_even_if_its_step_is_cut_short():
    fight = scenario(crowe("attack Sentry 5 times"), sentry("aim 3 at Crowe"), events=["Crowe down at Sentry step 1"])
    assert said(fight, *OPENERS).startswith("Crowe fires first, by 1.1 s")


def test_a_later_shot_or_the_steps_end_can_be_asked_for():
    assert list(choices(rulescore.simulate(VOLLEY))) == ["Crowe step 1", "Crowe step 1 done", "Sentry step 1"]
    late = said(VOLLEY, "Crowe step 1 done", "Sentry step 1")
    assert late.startswith("Sentry’s “aim 3 at Crowe” comes first, by 0.5 s")
    assert said(VOLLEY, "Crowe step 1 shot 3", "Sentry step 1").startswith("Crowe’s shot 3 comes first")
    assert "has no shot 6" in complaint(said, VOLLEY, "Crowe step 1 shot 6", "Sentry")


def test_nobody_fires_first_who_has_been_fired_at():
    fight = scenario(crowe("snap shot at Sentry", "aim 6 at Sentry"), sentry("aim 3 at Crowe"))
    assert said(fight, "Crowe step 2", "Sentry step 1").startswith("Sentry’s “aim 3 at Crowe” comes first")


def test_a_race_starts_on_the_first_shots_of_two_sides():
    ally = person("Vega", "aim 1 at Sentry", actions=3, side="Squad")
    fight = scenario(crowe("kneel", "aim 2 at Sentry", "duck", side="Squad"), ally, sentry("aim 2 at Crowe"))
    assert usual_moments(rulescore.simulate(fight))[:2] == ["Vega step 1", "Sentry step 1"]


DOCKS = scenario(
    person("Mara", "open a door", "move 18 ft", "aim 3 at Boris", "aim 2 at Ivo", side="Crew", actions=4),
    person("Boris", "wait for Mara step 1", "kneel", "aim 9 at Mara", side="Smugglers", actions=3),
    person("Ivo", "wait 1 s", "aim 3 at Mara", "aim 3 at Mara", side="Smugglers", actions=4),
)


def test_with_a_third_shooter_one_of_a_pair_only_fires_before_the_other():
    assert usual_moments(rulescore.simulate(DOCKS))[:2] == ["Mara step 3", "Ivo step 2"]
    pair = "Mara step 3", "Boris step 3"
    assert said(DOCKS, *pair).startswith("Mara fires before Boris, by ")
    search = break_even.search(DOCKS, points_of(DOCKS, *pair))
    assert break_even.answer(search).startswith("Boris fires before Mara if")


ORDER = "keep firing at Raider with aim 2 (50%)"
RAIDER = person("Raider", "keep firing at Crowe with aim 3 (20%)", side="Raiders", actions=4, weapon="AKM")


@pytest.mark.parametrize("given", [{"plan": [ORDER]}, {"events": [f"Crowe has new orders at 0 s: {ORDER}"]}])
def test_whoever_fires_on_at_someone_goes_on_to_their_copies(given):
    squad = {"side": "Squad", "actions": 4, "weapon": "M16A1"}
    fight = scenario(crowe(*given.get("plan", []), **squad), RAIDER, events=given.get("events", []))
    at_all_of_them = scenario(crowe(ORDER.replace("Raider", "any Raiders"), **squad), RAIDER)
    axes = ["Raiders count=3", "Crowe aim=1, 2"]
    chances = [list(rulescore.sweep(each, axes, "Raiders wiped out").chance) for each in (fight, at_all_of_them)]
    assert chances[0] == pytest.approx(chances[1], abs=0.04)
    assert chances[0][0] > chances[0][1] > 0


def test_a_sweep_measures_the_same_step_when_copies_add_orders_before_it():
    fight = scenario(crowe(f"{ORDER} until 2 s", "kneel"), RAIDER)
    assert list(rulescore.sweep(fight, "Raiders count=1, 3", "Crowe step 2").end) == [2.4, 2.4]


@given(ANY_FIGHT, st.data())
def test_fires_first_agrees_with_the_shots_on_the_timeline(fight, data):
    timeline = rulescore.simulate(fight)
    shooting = [step for step in timeline.steps if step.source.kind == "shot"]
    assume(len({step.combatant for step in shooting}) > 1)
    one = data.draw(st.sampled_from(shooting))
    other = data.draw(st.sampled_from([step for step in shooting if step.combatant != one.combatant]))
    race = races.run_race(timeline, *points_of(fight, *(f"{s.combatant} step {s.step}" for s in (one, other))))
    for step, runner in ((one, race.first), (other, race.second)):
        assert runner.at == (step.shots[0].at if step.shots else None)
    fired = [(shot.at, s.combatant) for s in shooting for shot in s.shots]
    if not race.verdict.endswith(" fires first"):
        fired = [pair for pair in fired if pair[1] in (one.combatant, other.combatant)]
    if " fires " in race.verdict:
        assert {who for at, who in fired if at == min(fired)[0]} == {race.placed[0].point.who}
    assert races.answer(race).startswith(race.verdict)


def changes(fight, plan):
    rows = rulescore.compare(fight, {"Other": rulescore.vary(fight, {"Crowe": plan})})
    return {what: tuple(values) for _, what, *values in rows.values.tolist()}


def test_compare_pairs_steps_by_what_they_are():
    assert changes(scenario(crowe("aim 3 at Sentry"), sentry()), ["kneel", "aim 4 at Sentry"]) == {
        "Crowe step 1": ("aim 3 at Sentry", "aim 4 at Sentry"),
        "Crowe’s added step 1": ("—", "kneel"),
        "Crowe’s step 1, aim 3 at Sentry": ("1.2 s", "2 s (aim 4 at Sentry)"),
        "Crowe’s added step 1, kneel": ("—", "0.4 s"),
    }


@pytest.mark.parametrize(
    ("before", "after", "what", "becomes"),
    [
        (["aim 3 at Sentry"] * 2, ["aim 4 at Sentry", "aim 3 at Sentry"], "Crowe’s step 2, aim 3 at Sentry", "2.8 s"),
        (["kneel", "aim 3 at Sentry"], ["aim 3 at Sentry", "kneel"], "Crowe’s step 1, kneel", "1.6 s"),
        (["aim 3 at Sentry"], ["kneel"], "Crowe’s step 1, aim 3 at Sentry", "—"),
    ],
)
def test_compare_follows_steps_that_repeat_move_or_go(before, after, what, becomes):
    assert changes(scenario(crowe(*before), sentry()), after)[what][1] == becomes


def test_compares_sentence_quotes_a_rewritten_step():
    runs = [("A", rulescore.simulate(BREACH)), ("B", rulescore.simulate(rulescore.vary(BREACH, {"Crowe aim": 4})))]
    assert (
        compare.answer(runs) == "Crowe’s step 3, aim 3 at Guard: in “A”, on Action 2 of Phase 2 (2.8 s); "
        "in “B”, “aim 4 at Guard”, on Action 3 of Phase 2 (3.2 s)."
    )


@pytest.mark.parametrize("quantity", [Quantity.WINNER, Quantity.TIME])
def test_only_a_sweeps_cells_take_clicks_and_nothing_covers_their_figures(quantity):
    plan = sweeps.plan_sweep(BREACH, ["Crowe actions=1..9", "Guard actions=1..9"], "Guard step 3", "Crowe step 3")
    cells = list(sweeps.cells(plan))
    chart = sweep_chart(plan, cells, quantity)
    assert {trace["hoverinfo"] for trace in chart["data"][1:]} == {"skip"}
    assert "annotations" not in chart["layout"]
    assert cell_at(cells, 5, 6).values == (5, 6)


def test_a_line_parts_the_cells_of_a_sweep_that_have_different_winners():
    plan = sweeps.plan_sweep(BREACH, ["Crowe actions=5..5", "Guard actions=2, 8"], "Guard step 3", "Crowe step 3")
    *_, boundary = sweep_chart(plan, list(sweeps.cells(plan)), Quantity.TIME)["data"]
    assert boundary["x"] == [4.5, 5.5, None]
    assert boundary["y"] == [5, 5, None]


def test_an_unfinished_break_even_says_so():
    search = break_even.Search(BREACH, points_of(BREACH, "Crowe step 3", "Guard step 3"))
    running = search.run()
    list(islice(running, 2))
    assert break_even.answer(search).startswith("Unfinished: 0 of ")
    list(running)
    assert break_even.answer(search).startswith("Guard fires first if")


@given(ANY_FIGHT, st.data())
def test_a_moment_comes_at_the_same_time_in_the_part_of_the_fight_that_bears_on_it(fight, data):
    point = find_raced_moment(fight, data.draw(st.sampled_from(list(choices(rulescore.simulate(fight))))))
    part = cut_down(rulescore.simulate(fight), [point])
    assert reach(rulescore.simulate(part), point).at == reach(rulescore.simulate(fight), point).at


@settings(max_examples=6)
@given(ANY_FIGHT, st.data())
def test_break_even_equals_the_full_scan(fight, data):
    moments = st.sampled_from(list(choices(rulescore.simulate(fight))))
    points = points_of(fight, data.draw(moments), data.draw(moments))

    def found():
        return [(flip.number.name, flip.trials) for flip in break_even.search(fight, points).flips]

    with patch.object(break_even, "MOST_STEPS", 6):
        quick = found()
        whole = patch.object(break_even, "cut_down", return_value=fight)
        with whole, patch.object(Influence, "can_change", return_value=True):
            assert found() == quick


@given(ANY_FIGHT, st.integers(1, 12), st.data())
def test_in_play_the_part_that_bears_on_a_moment_answers_a_change_as_the_whole_fight_does(fight, half_seconds, data):
    point = find_raced_moment(fight, data.draw(st.sampled_from(list(choices(rulescore.simulate(fight))))))
    fight = played_to(rulescore.simulate(fight), Fraction(half_seconds, 2))
    timeline = rulescore.simulate(fight)
    part = cut_down(timeline, [point])
    assert reach(rulescore.simulate(part), point).at == reach(timeline, point).at
    speeds = [number for number in numbers(fight) if number.who and number.kind in ("actions", "aim", "position")]
    assume(speeds)
    number = data.draw(st.sampled_from(speeds))
    whole = rulescore.simulate(number.put(fight, number.value + 2))
    if number.name in break_even.Search(fight, (point, point)).worth_trying:
        part = number.put(part, number.value + 2)
    assert reach(rulescore.simulate(part), point).at == reach(whole, point).at


def test_break_even_follows_a_chase():
    found = rulescore.break_even(rulescore.example("chase"), "Vega step 1", "13 s").set_index("number")
    assert found.flips_at["Vega athletics"] == 1
    assert "Thief athletics" in found.index


def test_those_who_cannot_affect_a_race_are_left_out_of_it():
    fight = crowd()
    part = cut_down(rulescore.simulate(fight), points_of(fight, "Soldier 0 step 3", "Soldier 5 step 3"))
    assert {who.name: len(who.plan) for who in part.combatants if who.plan} == {"Soldier 0": 3, "Soldier 5": 3}
