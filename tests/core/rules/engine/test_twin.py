from hypothesis import given, settings
from hypothesis import strategies as st

import rulescore
from tests.fights import TIMES, fights, scenes, signs
from tests.story import add_event, add_steps

from .twin import Twin


@st.composite
def reacting(draw, base):
    """A fight in which a wait, an event and some orders hang on what happens (N1)."""
    fight = draw(base)
    one, other = draw(st.permutations(fight.names))[:2]
    sides = [f"any {side}" for side, members in fight.sides.items() if len(members) > 1]
    # With a time for its alternative, a sign is never left waiting on itself.
    moment = st.builds("{} or {} s + 4 s".format, signs([*fight.names, "anyone", *sides]), TIMES)
    fight = add_steps(fight, fight.index_of(one), f"wait until {draw(moment)}; attack {other} 2 times")
    deed = draw(st.sampled_from(["down", "out of sight", "in sight", "fires"]))
    fight = add_event(fight, f"{one} {deed} when {draw(moment)}")
    return add_event(fight, f"{other} has new orders when {draw(moment)}: wait until {draw(moment)}; attack {one}")


@settings(max_examples=300)
@given(fights() | scenes() | reacting(fights() | scenes()))
def test_the_scheduler_agrees_with_its_twin(fight):
    timeline = rulescore.simulate(fight)
    twin = Twin(fight).play(timeline.last_turn + 8)
    assert [happening.index for happening in timeline.happenings] == twin.applied
    assert sorted((mark.label, mark.at) for mark in timeline.marks) == sorted(twin.marks)
    for lane in timeline.lanes:
        person = twin.people[lane.name]
        assert lane.cartridges_at(3600) == person.cartridges
        for step, job in zip(lane.steps, person.jobs, strict=True):
            assert step.status == (job.status or "blocked")
            assert step.closed == job.closed
            assert [span.turn for span in step.spans for _ in range(span.size)] == job.turns
            assert [(shot.at, shot.aim) for shot in step.shots] == job.shots
