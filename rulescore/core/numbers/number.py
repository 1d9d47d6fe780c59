"""A number of a scenario that has a name, a range, and a way to be changed."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import ceil

from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, number

HALF = Fraction(1, 2)
TENTH = Fraction(1, 10)
ONE = Fraction(1)
USUAL_MOST_ACTIONS = 24  # where a slider of Combat Actions ends
VALUE = "\0"  # the placeholder for the value in `Number.phrase`: a character that no name contains
COUNTED = ("Action", "Combat Action", "cartridge")  # the units that have a plural
UNIT_NAMES = {"Action": "Actions", "cartridge": "cartridges", "s": "seconds", "ft": "feet", "m": "metres"}

Put = Callable[[Scenario, Fraction], Scenario]


class NumberKind(StrEnum):
    """What a number measures. Most are also the last word of its name, as in "Crowe actions"."""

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
    EVENT = "event"  # its time
    CUE = "cue"  # a time for a mark that is left to the GM
    COUNT = "count"  # of a side's combatants
    GAP = "gap"  # between two sides


@dataclass(frozen=True, kw_only=True)
class Number:
    """One figure that a slider, a sweep or a break-even search can change, as it is in one scenario."""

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
    step: Fraction = ONE  # one notch of a slider
    put: Put  # gives a scenario with another value written in
    matters: bool = True  # whether it affects the fight under the scenario's system
    phrase: str = ""  # "Crowe has VALUE to cover": where the title alone would read badly
    played: Played | None = None  # why it can no longer be changed

    @property
    def title(self) -> str:
        if self.who:
            return f"{self.who}: {self.label}"
        return self.label

    @property
    def title_with_unit(self) -> str:
        """The title, followed by such as ", in seconds" unless it says so already."""
        unit = UNIT_NAMES.get(self.unit, self.unit)
        if unit.lower() in self.title.lower():
            return self.title
        return f"{self.title}, in {unit}"

    def written(self, value: Fraction) -> str:
        """The value with this number's unit."""
        if self.unit == "%":
            return f"{number(value)}%"
        if self.unit in COUNTED:
            return count(value, self.unit)
        return f"{number(value)} {self.unit}".strip()


def reach(value: Fraction | int, least: int) -> Fraction:
    """How far a slider goes: to three times the present value, and at least to `least`."""
    return Fraction(max(least, ceil(3 * value)))
