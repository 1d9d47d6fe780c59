"""Whom a standing order may fire at, and who is nearest (S3, S5, M2)."""

from math import inf

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Shot


def possible_targets(scenario: Scenario, shooter: str, shot: Shot) -> tuple[str, ...]:
    """The shooter may be among them. Raises Mistake for an unknown name."""
    if shot.among == Among.ONE:
        return (scenario.combatant(shot.target).name,)
    return scenario.foes_of(shooter) if shot.among == Among.ENEMY else scenario.members(shot.target)


def nearness(here: float | None, there: float | None, tie_name: str) -> tuple[float, str]:
    """Sorts the nearest first, and then by name."""
    # Rounding makes equal distances equal as floats.
    distance = inf if here is None or there is None else round(abs(here - there) * 1e9)
    return distance, tie_name
