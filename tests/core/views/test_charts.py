import re

import rulescore
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.timeline_chart import BAR, timeline_chart
from rulescore.what_if.answer_charts import race_chart
from rulescore.what_if.moments import find_raced_moment, usual_moments
from rulescore.what_if.races import run_race
from tests.story import crowe, person, play, sentry


def rows(chart):
    axis = chart["layout"]["yaxis"]
    return {words: y for y, words in sorted(zip(axis["tickvals"], axis["ticktext"], strict=True))}


def words(chart):
    return [text.replace("\xa0", "") for trace in chart["data"] for text in trace.get("text", ())]


def test_the_timeline_groups_by_side():
    people = crowe("duck", side="Squad"), sentry(side="Guards"), person("Vega", actions=4, side="Squad")
    assert list(rows(timeline_chart(play(*people)))) == ["<b>Squad</b>", "Crowe", "Vega", "<b>Guards</b>", "Sentry"]
    assert list(rows(timeline_chart(play(*people[:2])))) == ["Crowe", "Sentry"]


def test_a_standing_order_is_a_thin_line_that_names_its_target():
    chart = timeline_chart(rulescore.simulate(rulescore.example("trail-ambush")))
    orders = next(trace for trace in chart["data"] if trace.get("name") == "keeps firing")
    assert len(set(orders["y"])) == 12
    assert orders["width"] < BAR / 4
    assert words(chart).count("at Raider 1") == 4


def test_marks_that_are_close_get_a_line_each_above_the_lanes():
    chart = timeline_chart(play(crowe("move 60 ft"), events=["mark Flare at 1 s", "mark Fuse at 1.1 s"]))
    flags = {trace["text"][0]: trace["y"][0] for trace in chart["data"] if "⚑" in str(trace.get("text"))}
    assert flags["<b>⚑ Flare (1 s)</b>"] < flags["<b>⚑ Fuse (1.1 s)</b>"] < rows(chart)["Crowe"]


def test_a_race_rings_its_two_moments_and_says_which_is_first():
    timeline = play(crowe("aim 5 at Sentry"), sentry("aim 2 at Crowe"))
    points = (find_raced_moment(timeline.scenario, f"{name} step 1") for name in ("Crowe", "Sentry"))
    chart = race_chart(run_race(timeline, *points), 800)
    rings = [(*each["x"], *each["y"]) for each in chart["data"] if "circle-open" in str(each.get("marker"))]
    assert rings == [(1, rows(chart)["Sentry"]), (2, rows(chart)["Crowe"])]
    assert [text[3:14] for text in words(chart) if text[3:6] in ("1st", "2nd")] == ["1st: Sentry", "2nd: Crowe "]


def test_the_poles_of_a_race_begin_below_all_its_labels():
    timeline = rulescore.simulate(rulescore.example("bank-raid"))
    points = (find_raced_moment(timeline.scenario, text) for text in usual_moments(timeline)[:2])
    traces = race_chart(run_race(timeline, *points), 800)["data"]
    labels = [trace["y"][0] for trace in traces if re.search("1st: |2nd: ", str(trace.get("text")))]
    poles = [trace["y"][0] for trace in traces if trace.get("line", {}).get("width") == 2.5]
    assert len(labels) == 2
    assert max(labels) < min(poles)


def test_progress_rises_by_what_each_phase_pays_and_tells_of_what_is_not_done():
    chart = progress_chart(play(crowe("climb through a window", "move 60 ft"), events=["Crowe down at 4 s"]))
    dots = next(trace for trace in chart["data"] if trace.get("mode") == "markers")
    assert dots["x"] == [2, 2.4, 4]
    assert [text.partition("<br>")[2] for text in dots["hovertext"]] == [
        "Phase 1: 5 of 6 Actions",
        "Phase 2: 6 of 6 Actions",
        "Phase 2: 4 of 10 Actions",
    ]
    assert words(chart)[-2:] == ["<b>✓ 2.4 s</b>", "<b>stopped at 4 s</b>"]
