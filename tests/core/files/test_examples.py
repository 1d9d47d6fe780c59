"""The shipped examples show the rules truthfully."""

import pytest

import rulescore
from rulescore.core.model.event import EventKind
from rulescore.core.rules.outcomes import outcomes
from rulescore.paths import EXAMPLES


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.yaml")))
def test_no_shot_with_a_chance_is_assumed_to_drop_its_target(name):
    timeline = rulescore.simulate(rulescore.example(name))
    dropped = {event.subject for event in timeline.scenario.events if event.kind == EventKind.DOWN}
    assert not [shot for shot in timeline.shots if shot.odds and shot.target in dropped]


@pytest.mark.parametrize("name", ["aim-or-fire", "trail-ambush", "lock", "revolver"])
def test_examples_of_both_systems_say_who_is_left_standing(name):
    assert any(0 < chance < 1 for chance in outcomes(rulescore.example(name), error=0.1).up.values())


def test_cover_keeps_ash_out_of_sight_while_she_reloads():
    shots = rulescore.simulate(rulescore.example("revolver")).shots
    assert [shot.at for shot in shots if shot.target == "Ash"] == [3, 6, 9, 21]
