"""Runs share the bills of steps, but never between fights in which a step costs something else."""

import pytest

from tests.story import crowe, play


def cost(*plan, costs=None, system="phases", **figures):
    return play(crowe(*plan, **figures), costs=costs or {}, system=system).lane("Crowe").steps[0].cost


def test_a_step_costs_what_its_own_scenario_says():
    assert [cost("open a door", costs={"open a door": actions}) for actions in (9, 4, 9)] == [9, 4, 9]


def test_a_reload_costs_what_this_gun_of_that_name_takes():
    guns = [{"name": "M16", "loaded": 0, "reload": actions} for actions in (9, 4, 9)]
    assert [cost("reload", weapon=gun) for gun in guns] == [9, 4, 9]


@pytest.mark.parametrize(("system", "paid"), [("phases", 4), ("rounds", 1)])
def test_a_step_costs_what_its_own_system_says(system, paid):
    assert cost("wave (2 s)", system=system) == paid
