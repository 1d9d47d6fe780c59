"""Whom a standing order may fire at (S5)."""

from ..model.problems import Mistake
from ..model.scenario import Scenario
from ..model.steps import Among, Shot
from ..model.words import name_key, suggest


def possible_targets(scenario: Scenario, own_side: str, shot: Shot) -> tuple[str, ...]:
    """The shooter may be among them. Someone with no side is everyone's enemy. Raises Mistake for an unknown name."""
    if shot.among == Among.ONE:
        return (scenario.combatant(shot.target).name,)
    if shot.among == Among.ENEMY:
        own = name_key(own_side)
        return tuple(who.name for who in scenario.combatants if not own or name_key(who.side) != own)
    for side, members in scenario.sides.items():
        if name_key(side) == name_key(shot.target):
            return members
    raise Mistake(f'no side called "{shot.target}"', suggest(shot.target, scenario.sides))
