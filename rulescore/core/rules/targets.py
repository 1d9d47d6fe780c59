"""Whom a standing order may fire at, and who is nearest.

The rules are rows of data/rules.csv: S3 (positions), S5 (standing orders) and M2 (who is whose enemy).
"""

from math import inf

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Reference, Shot


def possible_targets(scenario: Scenario, shooter: str, shot: Shot) -> tuple[str, ...]:
    """The names of everyone whom the shot could be aimed at: all enemies, a whole side, or one combatant.

    The shooter may be among them. Raises Mistake for an unknown name.
    """
    return scenario.meant_by(Reference(shot.target, shot.among), shooter)


def nearness(here: float | None, there: float | None, tie_name: str) -> tuple[float, str]:
    """A sort key that puts the nearest first and anyone with no position last. A tie goes by name."""
    if here is None or there is None:
        return inf, tie_name
    # In whole nanometres, so that floating-point error cannot break a tie.
    return round(abs(here - there) * 1e9), tie_name
