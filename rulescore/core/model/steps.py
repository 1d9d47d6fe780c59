"""What a step of a plan can be: an act, a move, a shot, a load, a wait or a mark."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import ceil, inf
from typing import Literal, assert_never

from rulescore.core.model.problems import Problem
from rulescore.core.model.words import act_key, exact, name_key

# What a step can use. Two steps that use the same one cannot be mixed in a Phase (rule P6 in data/rules.csv).
HANDS = frozenset({"hands"})
LEGS = frozenset({"legs"})
FOOT = Fraction("0.3048")  # in metres
HEX = 6 * FOOT
METRES_IN = {"ft": FOOT, "yd": 3 * FOOT, "m": Fraction(1), "km": Fraction(1000), "hexes": HEX}
METRES_A_SECOND_IN = {"km/h": Fraction(5, 18), "mph": 5280 * FOOT / 3600, "m/s": Fraction(1)}
ACTIONS_A_SECOND = 2  # the rate for converting a cost between seconds and Actions (P3, B7)


class Gait(StrEnum):
    """How someone moves."""

    MOVE = "move"
    WALK = "walk"
    JOG = "jog"
    SPRINT = "sprint"
    DODGE = "dodge"
    DRIVE = "drive"


class Verb(StrEnum):
    """The word that a shot was written with."""

    AIM = "aim"
    SNAP = "snap shot"
    ATTACK = "attack"


class Turn(StrEnum):
    """What a system calls its turn."""

    PHASE = "phase"
    ROUND = "round"


class StepKind(StrEnum):
    """The broad sort of a step. An act on the move is of its act's kind."""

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
    DRAWS_BLADE = "draws a blade"  # counts as a draw in Rounds (R5), but does not change which gun is in hand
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
    """How someone holds themselves."""

    STANDING = "standing"
    KNEELING = "kneeling"
    PRONE = "prone"


class Way(StrEnum):
    """Which way a move goes, relative to someone."""

    TOWARD = "toward"
    AWAY = "away from"
    TO = "to"  # all the way to them, so no distance is given


class Among(StrEnum):
    """Whom a line speaks of: one combatant, any of a side, the enemy, or anyone."""

    ONE = "one"
    SIDE = "side"
    ENEMY = "enemy"
    ANYONE = "anyone"


class Sign(StrEnum):
    """Something that happens to a combatant, and that others can react to (N1)."""

    FIRES = "fires"
    DOWN = "is down"
    IN_SIGHT = "is in sight"


class Part(StrEnum):
    """The part of a step in which someone is named."""

    TARGET = "target"
    HEADING = "heading"
    MOMENT = "moment"


@dataclass(frozen=True)
class Reference:
    """Someone, or some group, that a line refers to. `Scenario.meant_by` gives their names."""

    name: str = ""  # a combatant or a side; nothing for the enemy, or for anyone
    among: Among = Among.ONE
    part: Part = Part.MOMENT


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
        """In whole Actions, rounded up."""
        return ceil(self.seconds * ACTIONS_A_SECOND)

    @property
    def seconds(self) -> Fraction:
        if self.unit == "s":
            return self.amount
        return self.amount / ACTIONS_A_SECOND

    def __str__(self) -> str:
        if self.amount == 1 and self.unit == "actions":
            return "1 action"
        return f"{exact(self.amount)} {self.unit}"


@dataclass(frozen=True)
class ListedAct:
    """A row of an action table. A `uses` or `effect` of None is inherited from the row that this one overrides."""

    name: str
    price: Price
    uses: frozenset[str] | None = None
    source: str = field(default="", compare=False)
    effect: Effect | None = None


@dataclass(frozen=True)
class Act:
    """A named act in a plan, such as "open a door". What it leaves as None is looked up in the action table."""

    name: str
    price: Price | None = None
    uses: frozenset[str] | None = None
    effect: Effect | None = None
    gun: str | None = None  # the gun that a draw names, if it names one

    @property
    def key(self) -> str:
        return act_key(self.name)


@dataclass(frozen=True)
class Heading:
    """Whom a move is headed toward, or away from."""

    way: Way
    who: str | None = None  # None is the nearest enemy, as in "advance" and "retreat"


@dataclass(frozen=True)
class Move:
    """The moving part of a step."""

    gait: Gait
    distance: Measure | None  # a bare dodge has none, nor has a move to someone
    going: tuple[str, ...] = ()  # what slows it, such as "belly crawl"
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
    """One or more attacks on a target, or a standing order to keep firing."""

    target: str  # a combatant, a side, or nothing for "the enemy"
    verb: Verb = Verb.AIM
    aim: int = 1  # in Actions
    times: int = 1
    hold: bool = False  # if the target leaves sight, lose the aim rather than fire early (P9)
    range: Measure | None = None
    conditions: tuple[str, ...] = ()
    physical: bool = False  # a blow, which uses no gun
    chance: Fraction | None = None  # as the GM states it, from 0 to 1
    burst: bool = False
    burst_of: int | None = None  # cartridges, in place of the weapon's figure
    keep_firing: bool = False  # a standing order: fire repeatedly. `among` and `until` apply only to these
    among: Among = Among.ONE
    until: Moment | None = None


@dataclass(frozen=True)
class Load:
    """Putting cartridges into the gun in hand, or into a spare magazine."""

    cartridges: int | None = None  # None is a reload
    into_magazine: bool = False
    price: Price | None = None
    phase_price: Price | None = None  # a time that applies in Phases only
    # The gun that the text expects to be in hand: a name, "pistol" or "rifle". Two Loads are equal whatever this is.
    gun: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Moment:
    """A point in the fight: `seconds` after the start, a `mark`, a `sign` from the `watched`, or a step of `who`.

    That step is number `step`, or the first to be done that is `like` another, or else their last.
    """

    seconds: Fraction = Fraction(0)
    who: str | None = None
    step: int | None = None
    like: Step | None = None
    turn: Turn | None = None  # set if it was written with a turn number, as in "phase 2"
    mark: str | None = None
    untimed: bool = False  # True for a mark with no set time, which comes when the GM says so
    shot: int | None = None  # one of the step's shots, from 1, in place of the step's end
    done: bool = False  # in a what-if question, "Ada step 2 done" is that step's end, and not its next shot
    sign: Sign | None = None
    watched: Reference | None = None
    otherwise: Moment | None = None  # what follows "or": the earlier of the two counts
    label: str = field(default="", compare=False)  # what the answer to a question calls it

    @property
    def by_the_clock(self) -> bool:
        """Whether it is a fixed time, which hangs on nothing that happens."""
        return not (self.who or self.mark or self.sign or self.otherwise or self.untimed)

    @property
    def alternatives(self) -> list[Moment]:
        """Each of the moments that "or" joins. Most moments are their own only alternative."""
        if self.otherwise is None:
            return [self]
        return [replace(self, otherwise=None), *self.otherwise.alternatives]

    @property
    def may_yet_come(self) -> bool:
        """Whether a roll or a word from the GM could bring it on, even if it never comes as things stand."""
        return any(each.mark or each.sign for each in self.alternatives)

    @property
    def references(self) -> Iterator[Reference]:
        """Everyone whom it refers to."""
        for each in self.alternatives:
            if each.watched:
                yield each.watched
            if each.who:
                yield Reference(each.who)
            if each.like:
                yield from (replace(named, part=Part.MOMENT) for named in each.like.references)

    def changed(self, change: Callable[[Moment], Moment]) -> Moment:
        """A copy with each alternative passed through `change`."""
        first = change(replace(self, otherwise=None))
        return replace(first, otherwise=self.otherwise and self.otherwise.changed(change))


UNTIMED = Moment(untimed=True)


@dataclass(frozen=True)
class Mark:
    """A step that costs nothing, and names a moment, `delay` seconds later, that others can wait for (M1)."""

    label: str
    delay: Fraction = Fraction(0)


@dataclass(frozen=True)
class Wait:
    """Doing nothing `until` a moment or, without one, for some `seconds`."""

    until: Moment | None = None
    seconds: Fraction = Fraction(0)


@dataclass(frozen=True)
class Unread:
    """Text that makes no sense yet. It is kept, so that a half-typed plan is never lost."""

    why: str
    fix: str


@dataclass(frozen=True)
class Step:
    """One line of a plan, as written and as understood: an act, a move, or an act on the move."""

    text: str
    act: Act | Shot | Load | Wait | Mark | Unread | None = None
    move: Move | None = None
    caution: Problem | None = field(default=None, compare=False)  # a warning that it may not do what it seems to say

    def __hash__(self) -> int:
        return hash(self.text)  # far quicker than all that it means

    @cached_property
    def kind(self) -> StepKind:
        kind, _ = self.gist
        return kind

    @property
    def target(self) -> str | None:
        """The combatant that it names as its target."""
        if isinstance(self.act, Shot) and self.act.among == Among.ONE:
            return self.act.target
        return None

    @property
    def most_shots(self) -> float:
        """How many shots it can make. A standing order has no limit."""
        if not isinstance(self.act, Shot):
            return 0
        return inf if self.act.keep_firing else self.act.times

    @property
    def fires(self) -> bool:
        """Whether it fires a gun. A physical attack is not fire."""
        return isinstance(self.act, Shot) and not self.act.physical

    @property
    def quarry(self) -> str | None:
        """The combatant that it names as where its move is headed, or headed away from."""
        if self.move and self.move.heading:
            return self.move.heading.who
        return None

    @property
    def moment(self) -> Moment | None:
        """What a wait or a standing order lasts until."""
        if isinstance(self.act, Wait | Shot):
            return self.act.until
        return None

    @property
    def references(self) -> Iterator[Reference]:
        """Everyone whom it refers to: as its target, in its heading, and in its moment."""
        if isinstance(self.act, Shot):
            yield Reference(self.act.target, self.act.among, Part.TARGET)
        if self.quarry:
            yield Reference(self.quarry, Among.ONE, Part.HEADING)
        elif self.move and self.move.heading:
            yield Reference("", Among.ENEMY, Part.HEADING)
        if self.moment:
            yield from self.moment.references

    @property
    def gist(self) -> tuple[StepKind, str]:
        """Its kind, and its act, target or label: what stays the same when only its numbers change."""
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
        """A copy with each name in it passed through `name`, and its moment through `moment`. Its text stays."""
        act = self.act
        move = self.move
        if isinstance(act, Shot) and act.among == Among.ONE and name(act.target) != act.target:
            act = replace(act, target=name(act.target))
        if isinstance(act, Shot | Wait) and act.until:
            act = replace(act, until=act.until.changed(moment))
        if move and move.heading and move.heading.who:
            move = replace(move, heading=Heading(move.heading.way, name(move.heading.who)))
        if (act, move) == (self.act, self.move):
            return self
        return replace(self, act=act, move=move)

    def answers_to(self, other: Step) -> bool:
        """Whether `wait for Crowe to OTHER` can mean this step. The time in brackets may be left off."""
        if _wording(self) == _wording(other):
            return True
        if isinstance(self.act, Act) and self.act.key == act_key(other.text):
            return True
        if isinstance(self.act, Act) and isinstance(other.act, Act):
            same_price = other.act.price in (None, self.act.price)
            same_move = other.move in (None, self.move)
            return self.act.key == other.act.key and same_price and same_move
        return (self.act, self.move) == (other.act, other.move) and not isinstance(self.act, Unread)

    def is_a_way_to(self, other: Step) -> bool:
        """Whether this step matches a general verb, as in `wait for Guard to attack`, `to move` or `to reload`.

        `other` is the part after "to". For example, any shot is a way to "attack".
        """
        verb, _, rest = other.text.casefold().partition(" ")
        if isinstance(self.act, Shot) and verb in ("fire", "shoot", "attack"):
            return act_key(rest.removeprefix("at ")) in ("", act_key(self.act.target))
        if rest:
            return False
        if isinstance(self.act, Load) and verb in ("load", "reload"):
            return True
        if isinstance(self.act, Act) and verb == "draw":
            return self.act.key.startswith(verb)
        return self.move is not None and verb in ("move", "run", self.move.gait)


def _wording(step: Step) -> str:
    """A step's text, without the differences that don't change its meaning."""
    return act_key(step.text.replace('"', "").removesuffix("."))
