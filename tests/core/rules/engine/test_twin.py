from hypothesis import given, settings

import rulescore
from tests.fights import fights, scenes

from .twin import Twin


@settings(max_examples=300)
@given(fights() | scenes())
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
