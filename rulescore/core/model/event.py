"""What can happen in a fight outside anyone's plan."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from rulescore.core.model.steps import Measure, Moment, Posture, Step, Unread


class EventKind(StrEnum):
    """What an event does."""

    MARK = "mark"
    HIDE = "hide"  # goes out of sight
    SHOW = "show"
    DOWN = "down"
    ACTIONS = "actions"  # has a new number of Combat Actions
    ARRIVE = "arrive"
    FIRE = "fire"  # fires now, with the aim gathered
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
    given: Fraction | None = None  # the clock at which it was given at the Table; None if it was prepared
    cancelled: Fraction | None = None  # the clock at which it was cancelled there
