"""The questions' widgets, on a fight in play."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.widgets import Slider, live
from rulescore.widgets.what_if import AimOrShoot, BreakEven, Compare, Race, Sweep


def played(now, name):
    fight = live(rulescore.example(name))
    fight.go_to(Fraction(now))
    return fight


def clock_lines(chart):
    return [trace["x"][0] for trace in chart["data"] if trace.get("name") == "now"]


@pytest.mark.parametrize("question", [Race, BreakEven, Sweep])
def test_once_the_duel_is_over_nothing_comes_first(drive, question):
    page = drive(question(played(3, "duel")))
    assert "nothing is still to come" in page.text.lower()
    assert "fires first" not in page.text


def test_a_chosen_shot_gives_way_to_the_next_once_it_is_played(drive):
    fight = played(1, "aim-or-fire")
    page = drive(Race(fight, "Crowe step 1", "Guard step 1"))
    assert "Guard fires first" in page.text
    fight.go_to(Fraction(2))
    assert "gone or played" in page.text
    assert "Crowe fires next, by 0.8 s" in page.text


@pytest.mark.parametrize("question", [Race, Compare])
def test_a_timeline_has_a_line_at_the_clock(drive, question):
    assert clock_lines(drive(question(played(1, "aim-or-fire"))).charts[0]) == [1]
    assert clock_lines(drive(question(live(rulescore.example("aim-or-fire")))).charts[0]) == []


def test_late_in_a_long_fight_compare_shows_what_is_to_come(drive):
    chart = drive(Compare(played(20, "trail-ambush"))).charts[0]
    assert chart["layout"]["xaxis"]["range"] == [18, 30]


def test_so_has_the_timeline_of_a_sweeps_cell(drive):
    page = drive(Sweep(played(1, "aim-or-fire")))
    page.click_chart(5, 4)
    assert clock_lines(page.charts[1]) == [1]


def test_aim_or_shoot_offers_firing_now(drive):
    page = drive(AimOrShoot(played(2, "aim-or-fire")))
    assert "Crowe has aim 5 already" in page.text
    page.drag("Time available", 0)
    assert "does best to fire now" in page.text


def test_a_slider_takes_an_aim_down_to_firing_now_and_up_again():
    fight = played(2, "aim-or-fire")
    slider = Slider(fight, "Crowe aim")
    slider.value = 5
    assert fight.current.step("Crowe", 1).end == 2
    slider.value = 10
    assert fight.current.step("Crowe", 1).end == 4
