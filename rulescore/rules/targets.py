"""Whom a standing order may fire at (S5)."""

from ..model.scenario import Scenario
from ..model.steps import Among, Shot


def possible_targets(scenario: Scenario, own_side: str, shot: Shot) -> tuple[str, ...]:
    """The shooter may be among them. Raises Mistake for an unknown name."""
    if shot.among == Among.ONE:
        return (scenario.combatant(shot.target).name,)
    return scenario.foes_of(own_side) if shot.among == Among.ENEMY else scenario.members(shot.target)
