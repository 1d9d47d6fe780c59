from dataclasses import replace
from fractions import Fraction

import rulescore
from rulescore.core.views.line_charts import position_chart
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.sentences import going_on, last_word
from rulescore.core.views.timeline_chart import BAR, timeline_chart
from tests.story import crowe, play, sentry

ORDER = "keep firing at Sentry with aim 5 (25%)"


def test_charts_of_the_trail_ambush_show_its_opening_and_say_that_it_goes_on():
    timeline = rulescore.simulate(rulescore.example("trail-ambush"))
    for chart in (timeline_chart(timeline), position_chart(timeline)):
        seconds = chart["layout"]["xaxis"]
        assert round(seconds["range"][1]) == 10
        assert "go on" in seconds["title"]["text"]
    assert "goes on" in str(progress_chart(timeline, name="Crowe"))


def test_the_account_of_the_trail_ambush_stops_at_its_opening_but_the_chart_page_has_it_all():
    timeline = rulescore.simulate(rulescore.example("trail-ambush"))
    shown = timeline._repr_html_()
    assert "Phase 5 ·" in shown
    assert "Phase 6 ·" not in shown
    assert "The firing goes on. If every shot still to be rolled misses, it lasts to Phase 134." in shown
    assert "Phase 134 ·" in timeline.to_html()


def test_the_opening_takes_in_all_that_is_planned_rolled_or_played():
    shooter = crowe(ORDER, "reload", weapon="M16A1")
    plain = play(shooter, sentry())
    assert plain.opening_turns == 5
    assert plain.last_turn == 32
    assert play(shooter, sentry("wait 15 s", "kneel")).opening_turns == 8
    assert play(shooter, sentry(), results={"Crowe step 1 shot 9": "miss"}).opening_turns == 9
    assert play(shooter, sentry(), events=["mark Dawn at 21 s"]).opening_turns == 11
    assert rulescore.simulate(replace(plain.scenario, now=Fraction(13))).opening_turns == 7


def test_a_short_fight_or_one_with_no_standing_order_is_shown_whole():
    for plan, turns in (("move 600 ft", 20), (f"{ORDER} until 16 s", 8)):
        timeline = play(crowe(plan), sentry())
        assert timeline.opening_turns == turns
        assert going_on(timeline) == ""


def test_the_headline_tells_a_standing_order_by_its_first_shot():
    assert last_word(play(crowe(ORDER, weapon="M16A1"), sentry()), "Crowe") == (
        "Crowe fires at Sentry (aim 5, 25% to hit) on Action 5 of Phase 1 (2 s), and keeps firing."
    )


def test_turn_lines_pass_between_the_bars():
    chart = timeline_chart(play(crowe("move 60 ft"), sentry("move 60 ft")))
    heights = next(trace["y"] for trace in chart["data"] if trace.get("mode") == "lines")
    lanes = chart["layout"]["yaxis"]["tickvals"]
    for top, bottom in zip(heights[::3], heights[1::3], strict=True):
        assert all(bottom <= lane - BAR / 2 + 1e-9 or top >= lane + BAR / 2 - 1e-9 for lane in lanes)
