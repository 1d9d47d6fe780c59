from fractions import Fraction

import pytest

import rulescore
from rulescore.core.views.markup import prose
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.sentences import last_word
from rulescore.core.views.timeline_chart import timeline_chart
from tests.story import crowe, play, rounds, scenario, sentry


@pytest.mark.parametrize(
    ("time", "said"),
    [("0", "at the start"), ("14/3", "in Phase 3 (4.67 s)"), ("4", "at the end of Phase 2 (4 s)")],
)
def test_a_time_is_said_by_its_phase(time, said):
    assert play(crowe("duck")).when(Fraction(time)) == said


def test_a_shot_is_said_by_its_action():
    timeline = play(crowe("keep firing at Sentry with aim 3", weapon="Glock 17"), sentry())
    said = [timeline.when(shot.at, timeline.step("Crowe", 1)) for shot in timeline.shots[:2]]
    assert said == ["on Action 3 of Phase 1 (1.2 s)", "on Action 1 of Phase 2 (2.4 s)"]


def test_steps_that_share_an_impulse_have_their_own_actions():
    timeline = play(crowe("move 6 ft", "move 6 ft", actions=8), clock="impulses")
    said = [timeline.when(step.end, step) for step in timeline.steps]
    assert said == ["on Action 1 of Phase 1 (0.5 s)", "on Action 2 of Phase 1 (0.5 s)"]


def test_a_round_has_no_actions_to_number():
    timeline = rounds(crowe("attack Sentry"), sentry())
    assert timeline.when(Fraction(3), timeline.step("Crowe", 1)) == "at the end of round 1 (3 s)"


def test_someone_who_waits_for_the_gm_is_waiting_and_loses_nothing():
    timeline = rulescore.simulate(rulescore.example("bank-raid"))
    assert last_word(timeline, "Hale") == "Hale is waiting. “Alarm” comes only when the GM says so."
    assert "by Hale" not in timeline.account()
    assert "Hale: 5 Actions lost" not in str(timeline_chart(timeline))
    assert "blocked" not in str(timeline_chart(timeline))


def test_actions_after_a_wait_are_lost_and_those_within_it_are_not():
    timeline = play(crowe("wait 0.8 s", "move 6 ft"))
    assert timeline.lost(timeline.lane("Crowe"), 1) == [4, 5]
    assert timeline.ledger[0].lost == 4


def test_someone_with_no_plan_is_not_said_to_lose_actions():
    timeline = play(crowe("move 42 ft"), sentry())
    assert "by Crowe" in timeline.account()
    assert "Sentry" not in timeline.account()


def test_a_range_is_whole_feet():
    armed = crowe("aim 2 at Sentry", position="0 ft", weapon="Glock 17", skill=3)
    told = play(armed, sentry(position="40 m")).account()
    assert "range 131 ft" in told
    assert "131.2" not in told


def test_a_number_keeps_its_unit_on_its_line():
    assert prose("6 ft in 0.8 s, 2 shots") == "6\xa0ft in 0.8\xa0s, 2 shots"


def test_an_event_is_shown_without_a_fraction_and_keeps_its_exact_time():
    (event,) = scenario(crowe(), events=["mark Flash at 14/3 s"]).events
    assert event.words == "mark Flash at 4.67 s"
    assert event.retyped("mark Bang at 4.67 s") == "mark Bang at 14/3 s"
    assert event.retyped("mark Bang at 14.67 s") == "mark Bang at 14.67 s"


def test_the_dotted_default_ends_before_the_finish_label():
    timeline = play(crowe("move 42 ft", "aim 2 at Sentry", allocate={1: [3, 2]}), sentry())
    traces = progress_chart(timeline, name="Crowe")["data"]
    (labels,) = (trace for trace in traces if "sooner" in str(trace.get("text")))
    assert labels["x"] == pytest.approx([3.6, 3.6])
