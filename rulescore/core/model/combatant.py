"""Someone in the fight, and their guns."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from rulescore.core.model.steps import Measure, Posture, Step

Allocations = tuple[tuple[int, tuple[int, ...]], ...]  # by Phase, the most that each step may take


class Feed(StrEnum):
    """How a gun is reloaded."""

    MAGAZINE = "magazine"
    SINGLE = "single"
    SPEED_LOADER = "speed-loader"


@dataclass(frozen=True)
class Weapon:
    """A gun's figures, and its state as the fight starts. With no `capacity`, its cartridges are not counted."""

    name: str
    capacity: int | None = None
    loaded: int | None = None  # None is full
    rate: int = 1  # attacks in a round
    feed: Feed = Feed.MAGAZINE
    reload: int | None = None  # in Actions
    drawn: bool | None = None  # None leaves it to the plan (B5)
    aim: tuple[tuple[int, int], ...] = ()  # Actions of aim, and their modifier
    burst: int | None = None  # cartridges in one

    def __hash__(self) -> int:
        return hash(self.name)  # far quicker than all its figures


@dataclass(frozen=True)
class Combatant:
    """Someone in the fight: their figures, how they start, and their plan."""

    name: str
    side: str = ""
    actions: int | None = None  # Combat Actions; None works them out from the attributes
    athletics: int | None = None
    running: int | None = None
    quickdraw: bool = False
    strength: int | None = None
    intelligence: int | None = None
    agility: int | None = None
    skill: int | None = None
    load: Fraction | None = None
    weapon: Weapon | None = None
    sidearm: Weapon | None = None
    hidden: bool = False  # kept from the players
    notes: str = ""
    extra: tuple[tuple[str, str], ...] = ()  # spreadsheet columns that we only carry
    plan: tuple[Step, ...] = ()
    allocate: Allocations = ()
    posture: Posture = Posture.STANDING
    cover: bool = False
    position: Measure | None = None  # everyone stands somewhere along one straight line (S3)
    falls: Fraction = Fraction(1)  # the chance that a hit puts them down
    to_hit: int = 0  # the GM's modifier on their shots (M5)
    hits: int = 0  # those taken before this fight (N7)

    @cached_property
    def guns(self) -> tuple[Weapon, ...]:
        return tuple(gun for gun in (self.weapon, self.sidearm) if gun)
