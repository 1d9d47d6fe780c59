"""The chance that one shot hits (B8, S4).

Skill, aim, range and conditions add up to an accuracy level, which the odds table turns into a roll on 00 to 99.
"""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, floor
from typing import NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import HEX, Measure
from rulescore.core.model.words import act_key, count, distance, listing
from rulescore.core.rules.character import accuracy
from rulescore.core.rules.phases import MOVING_AIM
from rulescore.core.rules.pose import starting_pose

# These two are added to a shot's accuracy level.
SHOOTER_MOVING = -10
TARGET_MOVING = -5
STATE_IT = "state the shot's chance in its step, as in (40%)"


class Scene(NamedTuple):
    """Everything about one shot that its odds depend on."""

    shooter: Combatant
    weapon: Weapon | None
    aim: int
    range: Measure | None
    conditions: tuple[str, ...] = ()  # of two in one group, the later wins
    moving: bool = False
    target_moving: bool = False
    to_hit: int = 0  # the GM's own modifier (M5)


@dataclass(frozen=True)
class Odds:
    """A shot's chance to hit, and where it came from."""

    probability: Fraction
    scene: Scene | None = None  # None where the GM stated the chance
    played: bool = False  # True if this is the chance recorded at the Table, and today's figures give another

    @property
    def stated(self) -> bool:
        return self.scene is None

    @property
    def target_moving(self) -> bool:
        return self.scene is not None and self.scene.target_moving

    @cached_property
    def chance(self) -> float:
        """In percent, and an int if it is whole."""
        percent = self.probability * 100
        if percent.denominator == 1:
            return int(percent)
        return round(float(percent), 2)

    @property
    def roll(self) -> int | None:
        """It hits on this or under, on 00 to 99. None if it cannot."""
        faces = floor(self.probability * 100 + Fraction(1, 2))  # how many of the 100 rolls hit; a half rounds up
        return faces - 1 if faces else None

    @cached_property
    def working(self) -> tuple[Note, ...]:
        to_hit = f"No roll hits: {self.chance}% to hit."
        if self.roll is not None:
            to_hit = f"Roll {self.roll:02} or under on 00–99: {self.chance}% to hit."
        if self.played:
            return (ruling("T5", f"It was played at this chance. {to_hit}"),)
        if self.scene is None:
            return (ruling("S4", f"The step states its chance. {to_hit}"),)
        sums = ", ".join(f"{figure:+} for {name}" for name, figure in terms(self.scene))
        return (ruling("B8", f"Accuracy level {self.level}: {sums}. {to_hit}"),)

    @property
    def level(self) -> int:
        """The accuracy level, of odds that come from the table."""
        assert self.scene
        return sum(figure for _, figure in terms(self.scene))

    def after_aiming(self, aim: int) -> "Odds":
        """The odds of the same shot after another aim. A stated chance stays as stated."""
        if self.scene is None:
            return self
        if self.scene.moving:
            aim = min(aim, MOVING_AIM)
        return table_odds(self.scene._replace(aim=aim))


def table_odds(scene: Scene) -> Odds:
    """The odds that the game's table gives. Raises Mistake, naming what is missing, rather than guess a figure."""
    rolls = figures.pairs("odds")
    level = sum(figure for _, figure in terms(scene))
    highest_hit = rolls.get(min(level, max(rolls)), -1)  # below the table, not even 00 hits
    return Odds(Fraction(highest_hit + 1, 100), scene)


def own_chance(who: Combatant, aim: int, range: Measure, conditions: tuple[str, ...] = ()) -> Odds:
    """Their odds as they start the fight, at someone standing still in good light unless `conditions` differ."""
    return table_odds(Scene(who, who.weapon, aim, range, (*starting_pose(who).stance, *conditions)))


def terms(scene: Scene) -> list[tuple[str, int]]:
    """The figures that add up to the shot's accuracy level, each with what it is for."""
    shooter = scene.shooter
    weapon = scene.weapon
    if missing := lacking(shooter, weapon, scene.range is not None):
        raise missing
    assert shooter.skill is not None and weapon and scene.range
    by_range = figures.pairs("range")
    rows = sorted(by_range)  # ranges in hexes, of 6 ft each
    hexes = scene.range.metric / HEX
    far = distance(scene.range.amount, scene.range.unit)
    row = bisect_left(rows, ceil(hexes))
    if row == len(rows):
        why = f"the range table has no figure for {far}: it ends at {rows[-1] * 6} ft"
        raise Mistake(why, f"Shorten the range, or {STATE_IT}.")
    aimed = [modifier for actions, modifier in weapon.aim if actions <= scene.aim]
    if not aimed:
        raise Mistake(f"{weapon.name} has no figure for {count(scene.aim, 'Action')} of aim", "Add one to it.")
    added = [
        (f"skill {shooter.skill}", accuracy(shooter.skill)),
        (f"the {weapon.name} with aim {scene.aim}", aimed[-1]),
        (f"{far} ({ceil(hexes)} hexes)", by_range[rows[row]]),
        *_conditions(scene.conditions),
    ]
    if scene.to_hit:
        added.append(("the GM's modifier", scene.to_hit))
    if scene.moving:
        added.append(("a moving shot", SHOOTER_MOVING))
    elif scene.target_moving:
        added.append(("a moving target", TARGET_MOVING))
    return added


@cache
def _conditions(names: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """One term for each group of conditions, such as the light: the one named, or else the group's default."""
    listed = figures.shot_conditions()
    by_group = {entry.group: (f"{entry.name} (assumed)", entry.figure) for entry in listed.values() if entry.default}
    for name in names:
        entry = listed[act_key(name)]
        by_group[entry.group] = (entry.name, entry.figure)
    return tuple(by_group.values())


def lacking(shooter: Combatant, weapon: Weapon | None, has_range: bool) -> Mistake | None:
    """The mistake that names all that the odds still need, or None if nothing is missing."""
    missing = []
    if shooter.skill is None:
        missing.append(f"a gun skill for {shooter.name}")
    if weapon is None:
        missing.append("a weapon from the table")
    elif not weapon.aim:
        missing.append(f"aim figures for {weapon.name}")
    if not has_range:
        missing.append('a range (a position for both, or "from 40 m")')
    if not missing:
        return None
    return Mistake(f"the odds need {listing(missing)}", f"Add what is missing, or {STATE_IT}.")
