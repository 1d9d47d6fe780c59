"""Our widgets behave as ipywidgets do."""

import inspect
import subprocess
import sys
from fractions import Fraction

import ipywidgets
import pytest
import traitlets
from ipywidgets.embed import dependency_state

import rulescore
from rulescore import widgets as w
from rulescore.widgets import learn, prep, table, what_if
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.identities import Identities

BREACH = rulescore.example("breach")
ON_A_FIGHT = [
    kind
    for module in (w, prep, table, what_if)
    for name, kind in vars(module).items()
    if inspect.isclass(kind) and issubclass(kind, ipywidgets.Widget)
    if "fight" in inspect.signature(kind.__init__).parameters
    if name not in ("Slider", "Tabs", "QuestionBar")
]
MAKERS = {kind.__name__: kind for kind in ON_A_FIGHT} | {
    "Slider": lambda fight, **traits: w.Slider(fight, "Crowe actions", **traits),
    "Tabs": lambda fight, **traits: w.Tabs({"Plan": lambda: w.Stack(w.Plan(fight))}, fight, **traits),
}
LAYOUTS = {
    "Stack": lambda _, **traits: w.Stack(**traits),
    "Columns": lambda _, **traits: w.Columns([], [], **traits),
    "Drills": lambda _, **traits: learn.Drills(**traits),
}


@pytest.fixture
def fight(drive):
    return w.live(BREACH)


def actions(fight):
    return fight.scenario.combatants[0].actions


@pytest.mark.parametrize("name", MAKERS | LAYOUTS)
def test_each_has_its_own_layout_and_takes_one(fight, name):
    make, given = (MAKERS | LAYOUTS)[name], ipywidgets.Layout(width="30em")
    one, other = make(fight), make(fight)
    one.layout.width = "200px"
    assert other.layout.width is None
    assert make(fight, layout=given).layout is given
    assert make(fight, layout={"height": "9em"}).layout.height == "9em"


@pytest.mark.parametrize("name", MAKERS)
def test_each_lets_go_when_closed(fight, name):
    before = list(fight.watchers)
    widget = MAKERS[name](fight)
    assert fight.watchers != before
    widget.close()
    widget.close()
    assert fight.watchers == before


@pytest.mark.parametrize("name", MAKERS)
def test_each_says_that_it_wants_a_live_scenario(name):
    with pytest.raises(rulescore.ScenarioError, match=r"follows a live scenario, and was given a Scenario\. Make one"):
        MAKERS[name](BREACH)


def test_a_keyword_that_means_nothing_is_refused(fight):
    with pytest.raises(TypeError, match="laytou"):
        w.Plan(fight, laytou={})


def test_closing_a_box_leaves_the_widgets_that_it_was_given(drive, fight):
    headline = w.Headline(fight)
    w.Tabs({"Headline": headline}).close()
    w.Columns([headline], []).close()
    before = drive(headline).text
    w.Slider(fight, "Crowe actions").value = 2
    assert drive(headline).text != before


def test_a_closed_pane_does_not_break_its_tabs(fight):
    account = w.Account(fight)
    tabs = w.Tabs({"Plan": w.Plan(fight), "Account": account})
    w.Slider(fight, "Crowe actions").value = 2
    account.close()
    tabs.selected_index = 1
    assert tabs.deck.shown == "Account"


def test_a_sliders_value_is_the_fights_number(fight):
    slider, heard = w.Slider(fight, "Crowe actions", high=8), []
    slider.observe(lambda change: heard.append((change.new, actions(fight))), "value")
    slider.value = 6
    slider.set_state({"value": 7})
    fight.scenario = rulescore.vary(fight.scenario, {"Crowe actions": 20})
    assert heard == [(6, 6), (7, 7), (20, 20)]
    assert slider.value == 20
    assert slider.max == 20
    assert w.Slider(fight, "Crowe actions", value=3).value == actions(fight) == 3


def test_a_run_of_moves_is_one_step_to_undo(fight):
    slider = w.Slider(fight, "Crowe actions")
    for slider.value in (6, 7, 8):
        assert actions(fight) == slider.value
    fight.undo()
    assert fight.scenario == w.live(BREACH).scenario
    assert slider.value == BREACH.combatants[0].actions


def test_a_slider_links_and_drives_interact(fight):
    slider, stock, seen = w.Slider(fight, "Crowe actions"), ipywidgets.IntSlider(), []
    ipywidgets.link((slider, "value"), (stock, "value"))
    ipywidgets.interactive(lambda count: seen.append(count), count=slider)
    stock.value = 7
    assert actions(fight) == 7
    assert seen[-1] == 7
    fight.undo()
    assert stock.value == actions(fight) != 7


def test_an_observer_of_the_fight_finds_every_widget_up_to_date(fight):
    seen = []
    fight.observe(lambda _: seen.append((slider.value, board.value, chart.figure)), "scenario")
    slider, board, chart = w.Slider(fight, "Crowe actions"), w.Allocations(fight), w.TimelineChart(fight)
    slider.value = 3
    assert seen == [(3, {}, w.TimelineChart(fight).figure)]
    board.value = {1: [2]}
    assert seen[1:] == [(3, {1: [2]}, w.TimelineChart(fight).figure)]


@pytest.mark.parametrize("from_the_browser", [False, True])
@pytest.mark.parametrize("other", ["Crowe actions", "Guard actions"])
@pytest.mark.parametrize("dragged", [0, 1])
def test_a_drag_of_linked_sliders_is_one_step_to_undo(drive, other, from_the_browser, dragged):
    fight = w.live(rulescore.vary(BREACH, {"Crowe actions": 5, "Guard actions": 5}))
    start = fight.scenario
    sliders = [w.Slider(fight, "Crowe actions"), w.Slider(fight, other)]
    ipywidgets.link(*((slider, "value") for slider in sliders))
    for value in (6, 7, 8):
        if from_the_browser:
            sliders[dragged].set_state({"value": value})
        else:
            sliders[dragged].value = value
    assert fight.scenario == rulescore.vary(start, {"Crowe actions": 8, other: 8})
    fight.undo()
    assert fight.scenario == start
    assert [slider.value for slider in sliders] == [5, 5]


def test_sliders_that_are_not_linked_undo_apart(fight):
    w.Slider(fight, "Crowe actions").value = 7
    w.Slider(fight, "Guard actions").value = 7
    fight.undo()
    assert fight.scenario == rulescore.vary(w.live(BREACH).scenario, {"Crowe actions": 7})


def test_a_sliders_keywords_may_come_in_any_order(fight):
    assert w.Slider(fight, "Crowe actions", value=30, max=40).value == actions(fight) == 30


@pytest.mark.parametrize(("low", "high", "value"), [(10, 20, 10), (1, 3, 3)])
def test_a_range_set_all_at_once_moves_the_fights_number(fight, low, high, value):
    slider = w.Slider(fight, "Crowe actions")
    with slider.hold_trait_notifications():
        slider.min, slider.max = low, high
    assert slider.value == actions(fight) == value


def test_an_allocation_refused_under_held_notifications_is_put_back(fight):
    board = w.Allocations(fight)
    with pytest.raises(rulescore.ScenarioError, match="list of numbers"), board.hold_trait_notifications():
        board.value = "all of them"
    assert board.value == {}


def test_widgets_can_be_made_after_all_have_been_closed():
    """In a process of its own, since it would close other tests' widgets."""
    program = """
import ipywidgets, rulescore
from rulescore import widgets as w
fight = w.live(rulescore.example("breach"))
w.TimelineChart(fight)
ipywidgets.Widget.close_all()
print(len(w.TimelineChart(fight).get_state()["carriers"]), len(w.Slider(fight, "Crowe aim").get_state()["carriers"]))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["2", "1"]


@pytest.mark.parametrize("from_the_browser", [False, True])
def test_a_slider_says_why_it_did_not_take_a_value(fight, from_the_browser):
    slider, before = w.Slider(fight, "Crowe actions"), actions(fight)
    label = slider.description
    if from_the_browser:
        slider.set_state({"value": 2.5})
    else:
        slider.value = 2.5
    assert slider.value == actions(fight) == before
    assert "whole number" in slider.description
    slider.value = 2
    assert slider.description == label


def test_a_slider_does_not_change_what_has_been_played(fight):
    slider = w.Slider(fight, "Crowe distance")
    fight.go_to(Fraction(2))
    played = fight.scenario
    assert slider.disabled
    slider.value = 30
    assert slider.value == 12
    assert fight.scenario == played
    assert "has been played" in slider.description


def test_a_slider_whose_number_has_gone_waits_for_it(fight):
    slider = w.Slider(fight, "Crowe actions")
    fight.scenario = rulescore.example("revolver")
    assert slider.disabled
    assert 'No number called "Crowe actions"' in slider.description
    fight.undo()
    assert not slider.disabled
    assert slider.description == "Crowe: Combat Actions"


def test_selected_index_reads_and_turns_the_tabs(drive, fight):
    tabs, heard = w.Tabs({"Plan": w.Plan(fight), "Shots": lambda: w.Shots(fight)}, selected_index=1), []
    page = drive(tabs)
    assert "To hit" in page.text
    tabs.observe(lambda change: heard.append(change.new), "selected_index")
    page.click("Plan")
    assert tabs.selected_index == 0
    assert heard == [0]
    assert "To hit" not in page.text
    with pytest.raises(traitlets.TraitError, match="from 0 to 1"):
        tabs.selected_index = 2


def test_tabs_past_six_are_under_more(drive):
    panes = {f"Tab {number}": w.Stack() for number in range(1, 9)}
    assert "More" not in drive(w.Tabs(dict(list(panes.items())[:6]))).text
    page = drive(w.Tabs(panes))
    assert page.text.endswith("Tab 6 More Tab 7 Tab 8")
    page.click("Tab 8")
    assert "More: Tab 8" in page.text


def test_a_field_can_ask_for_the_number_keyboard():
    ui = Controls(Identities(), {})
    assert 'inputmode="decimal"' in ui.field("Roll", "", print, numeric=True)
    assert 'inputmode="decimal"' in ui.form("answer", {"Seconds": ""}, "Check", print, numeric=True)
    assert "inputmode" not in ui.field("Name", "", print)


CHARTS = (w.TimelineChart, w.Progress, w.Positions, w.Cartridges, w.BothSystems, what_if.Race)


@pytest.mark.parametrize("kind", CHARTS)
def test_each_chart_has_a_plotly_figure(drive, fight, kind):
    chart = kind(fight)
    assert [trace.type for trace in chart.figure.data] == [trace["type"] for trace in drive(chart).charts[0]["data"]]


def test_a_hidden_charts_figure_is_up_to_date(fight):
    chart = w.TimelineChart(fight)
    before = chart.figure
    w.Tabs({"Plan": w.Plan(fight), "Timeline": chart})
    w.Slider(fight, "Crowe actions").value = 2
    assert before != chart.figure == w.TimelineChart(fight).figure


def test_the_scripts_are_reached_through_traits(fight):
    def scripts(widget):
        return "".join(model["state"].get("_esm", "") for model in dependency_state(widget).values())

    assert "function morph" in scripts(w.Headline(fight))
    assert 'model.get("script")' not in scripts(w.Headline(fight))
    assert 'model.get("script")' in scripts(w.TimelineChart(fight))
