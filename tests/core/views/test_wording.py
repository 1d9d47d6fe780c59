from fractions import Fraction

import pytest

from tests.story import crowe, play, rounds, sentry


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
