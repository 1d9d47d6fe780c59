"""What can happen in a fight outside anyone's plan."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from rulescore.core.model.combatant import Weapon
from rulescore.core.model.steps import Measure, Moment, Posture, Step, Unread
from rulescore.core.model.words import FRACTION_OF_SECONDS, rounded_times


class EventKind(StrEnum):
    """What an event does."""

    MARK = "mark"
    HIDE = "hide"  # goes out of sight
    SHOW = "show"
    DOWN = "down"
    ACTIONS = "actions"  # has a new number of Combat Actions
    ARRIVE = "arrive"
    FIRE = "fire"  # fires now, with the aim gathered
    GO_ON = "go on"  # changes a figure of the shot under way, which keeps its aim
    DROP = "drop"  # breaks off the step under way
    NEW_ORDERS = "orders"
    MORE_ORDERS = "more orders"
    URGENT_ORDERS = "urgent orders"
    COVER = "cover"
    UNCOVER = "uncover"
    UP = "up"
    POSTURE = "posture"
    POSITION = "position"
    SURRENDER = "surrender"
    LEAVE = "leave"
    TO_HIT = "to hit"
    CHANGE = "change"  # of a side, an enemy, the conditions, a figure or a gun


class Change(NamedTuple):
    """A new value for one field, such as `skill`, `side` or `weapon.loaded`. For `fights`, it is the other party."""

    field: str
    value: Any


@dataclass(frozen=True)
class Event:
    """Something that happens at a moment, outside anyone's plan. Each kind reads only the fields that it needs."""

    text: str
    kind: EventKind = EventKind.MARK
    subject: str = ""  # a combatant or else a side, or a mark's label
    at: Moment = Moment()  # noqa: RUF009 (frozen)
    actions: int = 0
    steps: tuple[Step, ...] = ()
    unread: Unread | None = None
    posture: Posture | None = None
    position: Measure | None = None
    to_hit: int = 0
    change: Change | None = None
    figure: Change | None = None  # of their shot
    given: Fraction | None = None  # the clock at which it was given at the Table; None if it was prepared
    cancelled: Fraction | None = None  # the clock at which it was cancelled there

    @property
    def words(self) -> str:
        """Its text as it is shown."""
        return rounded_times(self.text)

    def retyped(self, words: str) -> str:
        """The text for an edit of its `words`, in which a time that was left alone is exact again."""
        for time in FRACTION_OF_SECONDS.findall(self.text):
            words = words.replace(f" {rounded_times(time)}", f" {time}")
        return words

    @property
    def other_party(self) -> str:
        """Whom its subject starts or stops fighting, if that is what it does."""
        if self.change and self.change.field in ("fights", "stops fighting"):
            return str(self.change.value)
        return ""

    @property
    def joined(self) -> str:
        """The side that it puts its subject on, if it does."""
        if self.change and self.change.field == "side":
            return str(self.change.value)
        return ""

    @property
    def gun(self) -> Weapon | None:
        """The gun that it gives its subject, if it does."""
        if self.change and isinstance(self.change.value, Weapon):
            return self.change.value
        return None

    def dated_as(self, other: "Event") -> "Event":
        """This event in the other's place in the log, which its text does not say."""
        return replace(self, given=other.given, cancelled=other.cancelled)
