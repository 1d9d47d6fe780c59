"""What a step of a plan can be."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Literal

from .words import act_key, exact

HANDS, LEGS = frozenset({"hands"}), frozenset({"legs"})
FOOT = Fraction("0.3048")
HEX = 6 * FOOT
METRES_IN = {"ft": FOOT, "yd": 3 * FOOT, "m": Fraction(1), "km": Fraction(1000), "hexes": HEX}
METRES_A_SECOND_IN = {"km/h": Fraction(5, 18), "mph": 5280 * FOOT / 3600, "m/s": Fraction(1)}
ACTIONS_A_SECOND = 2  # P3, and B7 backwards


@dataclass(frozen=True)
class Measure:
    """A distance or a speed, in the unit it was written in."""

    amount: Fraction
    unit: str

    @cached_property
    def metric(self) -> Fraction:
        """In metres, or metres a second."""
        return self.amount * (METRES_IN.get(self.unit) or METRES_A_SECOND_IN[self.unit])

    def __str__(self) -> str:
        return f"{exact(self.amount)} {self.unit}"


@dataclass(frozen=True)
class Price:
    """What an act takes, in seconds or in Actions."""

    amount: Fraction
    unit: Literal["s", "actions"]

    @cached_property
    def actions(self) -> int:
        return ceil(self.amount * ACTIONS_A_SECOND if self.unit == "s" else self.amount)

    @property
    def seconds(self) -> Fraction:
        return self.amount if self.unit == "s" else self.amount / ACTIONS_A_SECOND

    def __str__(self) -> str:
        unit = "action" if self.amount == 1 and self.unit == "actions" else self.unit
        return f"{exact(self.amount)} {unit}"


@dataclass(frozen=True)
class Cost:
    """A row of an action table. With `uses` of None, it uses what the row it overrides uses."""

    name: str
    price: Price
    uses: frozenset[str] | None = None
    source: str = field(default="", compare=False)


@dataclass(frozen=True)
class Act:
    name: str
    price: Price | None = None
    uses: frozenset[str] | None = None

    @property
    def key(self) -> str:
        return act_key(self.name)


@dataclass(frozen=True)
class Move:
    gait: str  # move, walk, jog, sprint, dodge or drive
    distance: Measure | None  # a bare dodge has none
    going: tuple[str, ...] = ()
    speed: Measure | None = None
    price: Price | None = None  # read in Phases only


@dataclass(frozen=True)
class Shot:
    target: str
    verb: str = "aim"  # aim, snap shot or attack
    aim: int = 1
    times: int = 1
    hold: bool = False
    range: Measure | None = None
    conditions: tuple[str, ...] = ()
    physical: bool = False


@dataclass(frozen=True)
class Load:
    cartridges: int | None = None  # None is a reload
    into_magazine: bool = False
    price: Price | None = None


@dataclass(frozen=True)
class Moment:
    """`seconds` after the start or, given `who`, after one of their steps is done.

    That is step number `step`, or the first step `like` another, or else their last.
    """

    seconds: Fraction = Fraction(0)
    who: str | None = None
    step: int | None = None
    like: Step | None = None
    turn: str | None = None  # "phase" or "round", when it was written as the start of one


@dataclass(frozen=True)
class Wait:
    until: Moment | None = None
    seconds: Fraction = Fraction(0)


@dataclass(frozen=True)
class Unread:
    """Text that makes no sense yet. It is kept, so that a half-typed plan is never lost."""

    why: str
    fix: str


@dataclass(frozen=True)
class Step:
    """An act, a move, or an act on the move."""

    text: str
    act: Act | Shot | Load | Wait | Unread | None = None
    move: Move | None = None

    @cached_property
    def kind(self) -> str:
        kinds = {Shot: "shot", Load: "load", Wait: "wait", type(None): "move"}
        return kinds.get(type(self.act), "act")

    def answers_to(self, other: Step) -> bool:
        """Whether `wait for Crowe to OTHER` can mean this step. The time in brackets may be left off."""
        if isinstance(self.act, Act) and isinstance(other.act, Act):
            same_price = other.act.price in (None, self.act.price)
            return self.act.key == other.act.key and same_price and other.move in (None, self.move)
        same_deed = (self.act, self.move) == (other.act, other.move) and not isinstance(self.act, Unread)
        return same_deed or act_key(self.text) == act_key(other.text)
