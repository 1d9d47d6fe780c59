from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.live.live import Live
from rulescore.core.numbers.catalogue import find_number, numbers, set_number
from tests.fights import fights
from tests.story import complaint, crowe, person, scenario

BREACH = rulescore.example("breach")
WORKED_OUT = scenario(person("Vega", "kneel", strength=12, intelligence=12, agility=12, skill=3, load=20))


@given(fights(), st.data())
def test_a_number_reads_back_as_it_was_set(fight, data):
    number = data.draw(st.sampled_from(numbers(fight)))
    saved = rulescore.dumps(number.put(fight, number.high))
    assert find_number(read_draft(saved.encode(), "a"), number.name).value == number.high


@pytest.mark.parametrize("fight", [BREACH, WORKED_OUT])
def test_setting_any_number_to_its_present_value_changes_nothing(fight):
    assert [each.name for each in numbers(fight) if set_number(fight, each.name, each.value) != fight] == []


def test_combat_actions_that_are_nudged_and_put_back_follow_the_attributes_again():
    actions = find_number(WORKED_OUT, "Vega actions").value
    nudged = set_number(WORKED_OUT, "Vega actions", actions + 1)
    assert nudged.combatants[0].actions == actions + 1
    assert set_number(nudged, "Vega actions", actions) == WORKED_OUT


def test_a_drag_that_ends_where_it_began_leaves_a_listed_cost_unwritten():
    fight = Live(BREACH)
    before, cost = fight.scenario, find_number(BREACH, "Crowe step 1 cost").value
    for value in (cost + 1, cost):
        fight.edit(set_number, "Crowe step 1 cost", value, gesture="drag")
    assert fight.scenario == before


@pytest.mark.parametrize(("name", "hint"), [("Crow actions", '"Crowe actions"'), ("zzz", "The numbers are")])
def test_an_unknown_number_is_met_with_a_suggestion(name, hint):
    assert hint in complaint(find_number, BREACH, name)


def test_a_short_name_is_enough_where_it_fits_only_one_number():
    assert find_number(BREACH, "Crowe cost").name == "Crowe step 1 cost"


def test_a_number_in_orders_can_be_varied():
    fight = scenario(crowe("kneel"), events=["Crowe has more orders at 1 s: duck; move 6 ft"])
    changed = find_number(fight, "Crowe step 3 distance").put(fight, Fraction(18))
    assert changed.events[0].text == "Crowe has more orders at 1 s: duck; move 18 ft"
