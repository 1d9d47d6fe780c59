"""The chance that one shot hits (B8)."""

from typing import NamedTuple

from . import figures
from .character import accuracy
from .notes import Note, ruling
from .problems import Mistake
from .scenario import Combatant
from .steps import HEX, Shot
from .words import act_key, count, listing, number

SHOOTER_MOVING, TARGET_MOVING = -10, -5


class Odds(NamedTuple):
    chance: int  # percent
    target_moving: bool
    working: tuple[Note, ...]


def odds(shooter: Combatant, shot: Shot, aim: int, moving: bool, target_moving: bool) -> Odds:
    """Raises Mistake, naming what is missing, rather than guess a figure."""
    weapon = shooter.weapon
    if shooter.skill is None or not (weapon and weapon.aim) or shot.range is None:
        raise _lacking(shooter, shot)
    ranges = figures.pairs("range")
    hexes = shot.range.metric / HEX
    row = min((limit for limit in ranges if limit >= hexes), default=None)
    if row is None:
        why = f"the range table has no figure for {shot.range}: it ends at {max(ranges) * 6} ft"
        raise Mistake(why, "Shorten the range, or rule on this shot yourself.")
    aimed = [modifier for actions, modifier in weapon.aim if actions <= aim]
    if not aimed:
        raise Mistake(f"{weapon.name} has no figure for {count(aim, 'Action')} of aim", "Add one to it.")
    conditions = {entry.group: entry for entry in figures.shot_conditions().values() if entry.default}
    for name in shot.conditions:
        named = figures.shot_conditions()[act_key(name)]
        conditions[named.group] = named
    terms = [
        (f"skill {shooter.skill}", accuracy(shooter.skill)),
        (f"the {weapon.name} with aim {aim}", aimed[-1]),
        (f"{shot.range} ({number(hexes)} hexes)", ranges[row]),
        *(
            (entry.name + " (assumed)" * (entry.name not in shot.conditions), entry.figure)
            for entry in conditions.values()
        ),
    ]
    if moving:
        terms.append(("a moving shot", SHOOTER_MOVING))
    elif target_moving:
        terms.append(("a moving target", TARGET_MOVING))
    level = sum(figure for _, figure in terms)
    rolls = figures.pairs("odds")
    roll = rolls.get(min(level, max(rolls)))
    chance = 0 if roll is None else roll + 1
    outcome = "That is below the table" if roll is None else f"Roll {roll:02} or under on 00–99"
    sums = ", ".join(f"{figure:+} for {name}" for name, figure in terms)
    words = f"Accuracy level {level}: {sums}. {outcome}: {chance}% to hit."
    if conditions["stance"].name not in shot.conditions:
        words += " For another stance, name it in the step: (prone)."
    return Odds(chance, target_moving, (ruling("B8", words),))


def _lacking(shooter: Combatant, shot: Shot) -> Mistake:
    weapon = shooter.weapon
    needs = {
        f"a gun skill for {shooter.name}": shooter.skill is None,
        f"aim figures for {weapon.name}" if weapon else "a weapon": not (weapon and weapon.aim),
        f'a range ("at {shot.target} from 40 m")': shot.range is None,
    }
    missing = listing(need for need, lacking in needs.items() if lacking)
    fix = "Add what is missing; nothing is guessed."
    if not (weapon and weapon.aim):
        listed = (each.name for each in figures.weapons().values() if each.aim)
        fix += f" These weapons come with aim figures: {listing(listed)}."
    return Mistake(f"the odds need {missing}", fix)
