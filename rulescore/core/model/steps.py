"""What a step of a plan can be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Literal, assert_never

from rulescore.core.model.problems import Problem
from rulescore.core.model.words import act_key, exact, name_key

HANDS, LEGS = frozenset({"hands"}), frozenset({"legs"})
FOOT = Fraction("0.3048")
HEX = 6 * FOOT
METRES_IN = {"ft": FOOT, "yd": 3 * FOOT, "m": Fraction(1), "km": Fraction(1000), "hexes": HEX}
METRES_A_SECOND_IN = {"km/h": Fraction(5, 18), "mph": 5280 * FOOT / 3600, "m/s": Fraction(1)}
ACTIONS_A_SECOND = 2  # P3, and B7 backwards


class Gait(StrEnum):
    MOVE = "move"
    WALK = "walk"
    JOG = "jog"
    SPRINT = "sprint"
    DODGE = "dodge"
    DRIVE = "drive"


class Verb(StrEnum):
    AIM = "aim"
    SNAP = "snap shot"
    ATTACK = "attack"


class Turn(StrEnum):
    PHASE = "phase"
    ROUND = "round"


class StepKind(StrEnum):
    ACT = "act"
    MOVE = "move"
    SHOT = "shot"
    LOAD = "load"
    WAIT = "wait"
    MARK = "mark"


class Effect(StrEnum):
    """What an act changes when it is done."""

    NONE = "no effect"
    DRAWS = "draws"  # their weapon
    DRAWS_PISTOL = "draws a pistol"  # their sidearm, if they have one (M6)
    DRAWS_BLADE = "draws a blade"  # a draw for R5, which leaves a gun where it was
    STOWS = "stows"
    KNEELS = "kneels"
    GOES_PRONE = "goes prone"
    STANDS = "stands"
    BRACES = "braces"
    TAKES_COVER = "takes cover"
    DUCKS = "ducks"
    LOOKS = "looks over cover"
    TAKES_STANCE = "takes a firing stance"
    TAKES_HIP_STANCE = "takes a hip firing stance"


class Posture(StrEnum):
    STANDING = "standing"
    KNEELING = "kneeling"
    PRONE = "prone"


class Way(StrEnum):
    TOWARD = "toward"
    AWAY = "away from"
    TO = "to"  # for as far as it takes


class Among(StrEnum):
    """Whom a standing order picks its targets from."""

    ONE = "one"
    SIDE = "side"
    ENEMY = "enemy"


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
class ListedAct:
    """A row of an action table. A `uses` or `effect` of None is that of the row which it overrides."""

    name: str
    price: Price
    uses: frozenset[str] | None = None
    source: str = field(default="", compare=False)
    effect: Effect | None = None


@dataclass(frozen=True)
class Act:
    name: str
    price: Price | None = None
    uses: frozenset[str] | None = None
    effect: Effect | None = None  # None leaves it to the table
    gun: str | None = None  # the one that a draw names, whichever its effect would take up

    @property
    def key(self) -> str:
        return act_key(self.name)


@dataclass(frozen=True)
class Heading:
    way: Way
    who: str | None = None  # None is the nearest enemy, as in "advance" and "retreat"


@dataclass(frozen=True)
class Move:
    gait: Gait
    distance: Measure | None  # a bare dodge has none, nor has a move to someone
    going: tuple[str, ...] = ()
    speed: Measure | None = None
    price: Price | None = None  # read in Phases only
    label: str = ""  # "to the door": no rule reads it
    heading: Heading | None = None

    @property
    def open_ended(self) -> bool:
        """Whether it goes on until it reaches someone."""
        return self.heading is not None and self.heading.way == Way.TO


@dataclass(frozen=True)
class Shot:
    target: str  # a combatant, a side, or nothing for "the enemy"
    verb: Verb = Verb.AIM
    aim: int = 1
    times: int = 1
    hold: bool = False
    range: Measure | None = None
    conditions: tuple[str, ...] = ()
    physical: bool = False
    chance: Fraction | None = None  # as the GM states it, from 0 to 1
    burst: bool = False
    burst_of: int | None = None  # cartridges, in place of the weapon's figure
    keep_firing: bool = False  # a standing order (S5), which alone reads `among` and `until`
    among: Among = Among.ONE
    until: Moment | None = None


@dataclass(frozen=True)
class Load:
    cartridges: int | None = None  # None is a reload
    into_magazine: bool = False
    price: Price | None = None
    phase_price: Price | None = None  # a time that Rounds ignore
    # The gun that it takes to be in hand: a name, "pistol" or "rifle". It is the same reload whatever is named.
    gun: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Moment:
    """`seconds` after the start, or after a `mark` first comes, or after one of the steps of `who` is done.

    That is step number `step`, or the first to be done that is `like` another, or else their last.
    """

    seconds: Fraction = Fraction(0)
    who: str | None = None
    step: int | None = None
    like: Step | None = None
    turn: Turn | None = None  # when it was written as the start of one
    mark: str | None = None
    untimed: bool = False  # that of a mark which comes only when the GM says so

    @property
    def by_the_clock(self) -> bool:
        """Whether `seconds` is all that there is to it."""
        return self.who is None and self.mark is None and not self.untimed


UNTIMED = Moment(untimed=True)


@dataclass(frozen=True)
class Mark:
    """A step that costs nothing, and brings on a mark (M1)."""

    label: str
    delay: Fraction = Fraction(0)


@dataclass(frozen=True)
class Wait:
    until: Moment | None = None
    seconds: Fraction = Fraction(0)


@dataclass(frozen=True)
class Unread:
    """Text that makes no sense yet. It is kept, so that a half-typed plan is never lost."""

    why: str
    fix: str
    hints: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Step:
    """An act, a move, or an act on the move."""

    text: str
    act: Act | Shot | Load | Wait | Mark | Unread | None = None
    move: Move | None = None
    caution: Problem | None = field(default=None, compare=False)  # it reads like something that it is not

    @cached_property
    def kind(self) -> StepKind:
        return self.gist[0]

    @property
    def target(self) -> str | None:
        """The combatant that it names as its target."""
        return self.act.target if isinstance(self.act, Shot) and self.act.among == Among.ONE else None

    @property
    def quarry(self) -> str | None:
        """The combatant that it names as where its move is headed, or headed away from."""
        return self.move.heading.who if self.move and self.move.heading else None

    @property
    def moment(self) -> Moment | None:
        """What a wait or a standing order lasts until."""
        return self.act.until if isinstance(self.act, Wait | Shot) else None

    @property
    def gist(self) -> tuple[StepKind, str]:
        """What it is, whatever its numbers."""
        match self.act:
            case Act():
                return StepKind.ACT, self.act.key
            case Shot():
                return StepKind.SHOT, self.act.target
            case Load():
                return StepKind.LOAD, ""
            case Wait():
                return StepKind.WAIT, ""
            case Mark():
                return StepKind.MARK, name_key(self.act.label)
            case Unread():
                return StepKind.ACT, ""
            case None:
                return StepKind.MOVE, ""
            case _:
                assert_never(self.act)

    def referring(self, name: Callable[[str], str], moment: Callable[[Moment], Moment]) -> Step:
        """With each combatant that it names, and its moment, changed. Its text is left as it was."""
        act, move = self.act, self.move
        if isinstance(act, Shot) and act.among == Among.ONE and name(act.target) != act.target:
            act = replace(act, target=name(act.target))
        if isinstance(act, Shot | Wait) and act.until:
            act = replace(act, until=moment(act.until))
        if move and move.heading and move.heading.who:
            move = replace(move, heading=Heading(move.heading.way, name(move.heading.who)))
        return self if (act, move) == (self.act, self.move) else replace(self, act=act, move=move)

    def answers_to(self, other: Step) -> bool:
        """Whether `wait for Crowe to OTHER` can mean this step. The time in brackets may be left off."""
        if _wording(self) == _wording(other):
            return True
        if isinstance(self.act, Act) and isinstance(other.act, Act):
            same_price = other.act.price in (None, self.act.price)
            return self.act.key == other.act.key and same_price and other.move in (None, self.move)
        if isinstance(self.act, Act):
            return self.act.key == act_key(other.text)
        return (self.act, self.move) == (other.act, other.move) and not isinstance(self.act, Unread)

    def is_a_way_to(self, other: Step) -> bool:
        """Whether it is what a loose `wait for Guard to fire`, `to move` or `to reload` is after."""
        verb, _, rest = other.text.casefold().partition(" ")
        if isinstance(self.act, Shot) and verb in ("fire", "shoot", "attack"):
            return act_key(rest.removeprefix("at ")) in ("", act_key(self.act.target))
        if isinstance(self.act, Load) and verb in ("load", "reload"):
            return not rest
        if isinstance(self.act, Act) and verb == "draw":
            return not rest and self.act.key.startswith(verb)
        return self.move is not None and not rest and verb in ("move", "run", self.move.gait)


def _wording(step: Step) -> str:
    return act_key(step.text.replace('"', "").removesuffix("."))
