"""Combat Actions from a character's attributes (C1)."""

from typing import NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import listing, number

ATTRIBUTES = ("strength", "intelligence", "agility", "skill", "load")


class Generated(NamedTuple):
    """The Combat Actions that someone's attributes give, and each look-up that led there."""

    actions: int
    working: tuple[Note, ...]


def accuracy(skill: int) -> int:
    """What a gun skill adds to the skill factor, and to a shot's accuracy level."""
    return figures.pairs("skill-accuracy")[skill]


def generate(who: Combatant) -> Generated:
    """Go through the game's tables, from base speed to Combat Actions. Raises Mistake if an attribute is missing."""
    if who.strength is None or who.intelligence is None or who.agility is None or who.skill is None or who.load is None:
        raise _lacking(who)
    speeds = figures.grid("base-speed")[who.strength]
    load_column = min((pounds for pounds in speeds if pounds >= who.load), default=None)
    if load_column is None:
        raise Mistake(
            f"{number(who.load)} lb is more than Strength {who.strength} can carry ({max(speeds)} lb)",
            "Lighten the load, or give their Combat Actions.",
            about=("load",),
        )
    base = speeds[load_column]
    speed = int(figures.grid("max-speed")[who.agility][base])
    factor = who.intelligence + accuracy(who.skill)
    row = figures.grid("combat-actions")[speed]
    factor_column = max((heading for heading in row if heading <= factor), default=min(row))
    actions = int(row[factor_column])
    lines = (
        f"Strength {who.strength} carrying {number(who.load)} lb (counted as {load_column} lb): "
        f"base speed {number(base)}.",
        f"Agility {who.agility} at base speed {number(base)}: maximum speed {speed}.",
        f"Intelligence {who.intelligence} + accuracy {accuracy(who.skill)} (skill {who.skill}): skill factor {factor}.",
        f"Maximum speed {speed} at skill factor {factor} (counted as {factor_column}): {actions} Combat Actions.",
    )
    return Generated(actions, tuple(ruling("C1", line) for line in lines))


def _lacking(who: Combatant) -> Mistake:
    missing = [name for name in ATTRIBUTES if getattr(who, name) is None]
    fix = 'Give their Combat Actions ("actions", in a file)'
    if len(missing) < len(ATTRIBUTES):
        fix += f", or their {listing(missing)} to work them out"
    return Mistake("Phases need Combat Actions", f"{fix}.", about=("actions",))


def generated(who: Combatant) -> int | None:
    """The Combat Actions that their attributes give, or None if one is missing or their load is too heavy."""
    try:
        return generate(who).actions
    except Mistake:
        return None


def known_actions(who: Combatant) -> int | None:
    """As `combat_actions`, but None if they cannot be worked out."""
    if who.actions is None:
        return generated(who)
    return who.actions


def combat_actions(who: Combatant) -> int:
    """The Combat Actions stated for them, or else those that their attributes give."""
    if who.actions is None:
        return generate(who).actions
    return who.actions
