"""A number of a scenario that has a name, a range, and a way to be changed."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import ceil

from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, number

HALF, TENTH, ONE = Fraction(1, 2), Fraction(1, 10), Fraction(1)
VALUE = "\0"  # stands for the value in a phrase, as no name can
COUNTED = ("Action", "Combat Action", "cartridge")

Put = Callable[[Scenario, Fraction], Scenario]


class NumberKind(StrEnum):
    ACTIONS = "actions"
    LATER_ACTIONS = "later actions"  # those that an event gives
    LOAD = "load"
    SKILL = "skill"
    STRENGTH = "strength"
    AGILITY = "agility"
    INTELLIGENCE = "intelligence"
    ATHLETICS = "athletics"
    RUNNING = "running"
    LOADED = "loaded"
    POSITION = "position"
    FALLS = "falls"
    DISTANCE = "distance"
    SPEED = "speed"
    AIM = "aim"
    ATTACKS = "attacks"
    CHANCE = "chance"
    RANGE = "range"
    CARTRIDGES = "cartridges"
    BURST = "burst"
    WAIT = "wait"
    DELAY = "delay"  # of a mark that a step brings on
    TO_HIT = "to hit"
    TIME = "time"
    COST = "cost"
    TABLE = "table"  # a row of the action table
    EVENT = "event"
    CUE = "cue"  # a time for a mark that is left to the GM
    COUNT = "count"  # of a side's combatants
    GAP = "gap"


@dataclass(frozen=True, kw_only=True)
class Number:
    name: str  # as typed after --vary
    also: tuple[str, ...] = ()  # other names for it
    kind: NumberKind
    label: str
    who: str = ""  # whose it is, if anyone's
    side: str = ""  # or which side's
    value: Fraction
    unit: str = ""
    low: Fraction = Fraction(0)
    high: Fraction  # as far as a slider or a break-even search goes
    step: Fraction = ONE
    put: Put
    matters: bool = True  # whether this system reads it
    phrase: str = ""  # "Crowe has VALUE to cover": where the title alone would read badly
    played: Played | None = None  # why it can no longer be changed

    @property
    def title(self) -> str:
        return f"{self.who}: {self.label}" if self.who else self.label

    def written(self, value: Fraction) -> str:
        if self.unit == "%":
            return f"{number(value)}%"
        return count(value, self.unit) if self.unit in COUNTED else f"{number(value)} {self.unit}".strip()


def reach(value: Fraction | int, least: int) -> Fraction:
    """How far a slider goes."""
    return Fraction(max(least, ceil(3 * value)))
