from rulescore import widgets as w
from tests.story import person, scenario

WORKED_OUT = scenario(person("Vega", "kneel", strength=12, intelligence=12, agility=12, skill=3, load=20))


def test_nudging_worked_out_combat_actions_and_putting_them_back_changes_nothing(drive):
    fight = w.live(WORKED_OUT)
    before = fight.scenario
    page = drive(w.Figures(fight))
    actions = int(page.value("Combat Actions"))
    page.drag("Combat Actions", actions + 1)
    assert fight.scenario.combatants[0].actions == actions + 1
    page.drag("Combat Actions", actions)
    assert fight.scenario == before


def test_a_stock_slider_that_is_put_back_changes_nothing():
    fight = w.live(WORKED_OUT)
    before = fight.scenario
    slider = w.Slider(fight, "Vega actions")
    slider.value += 1
    assert fight.scenario != before
    slider.value -= 1
    assert fight.scenario == before
