"""The working state of one run."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf

from ...model.notes import Note, ruling
from ...model.problems import Mistake
from ...model.scenario import Roll
from ...model.steps import Load, Move, Shot, Wait
from .. import acts
from ..acts import Bill
from ..lane import granted_in
from ..pose import Pose, starting_pose
from ..step_result import Status
from .script import Line, Role, Worth
from .ticks import Slot

UNJUDGED = Worth()
NO_METRES = Fraction(0)


@dataclass(slots=True, eq=False)
class Attack:
    task: Task
    number: int
    target: Fighter
    at: int
    after_events: int
    aim: int | None
    moving: bool
    worth: Worth = UNJUDGED
    target_down: bool = False
    result: Roll | None = None
    flags: tuple[Note, ...] = ()  # those of the step's notes that belong to this attack


@dataclass(slots=True)
class Run:
    """Actions `first` to `last` of a turn, paid to one step."""

    turn: int
    first: int
    last: int
    begin: int
    end: int


@dataclass(slots=True, eq=False)
class Task:
    """A step being paid for."""

    owner: Fighter
    number: int
    line: Line
    bill: Bill = field(init=False)
    cost: int = field(init=False)
    move: Move | None = field(init=False)
    shot: Shot | None = field(init=False)
    load: Load | None = field(init=False)
    wait: Wait | None = field(init=False)
    pool: frozenset[str] | None = field(init=False)
    # Its course
    given: int | None = None  # when it entered the plan; None for orders yet to come
    start: int | None = None
    closed: int | None = None
    after_events: int = 0
    status: Status | None = None
    why: Note | None = None
    behind: bool = False
    paid: int = 0
    runs: list[Run] = field(default_factory=list)
    notes: tuple[Note, ...] = ()
    reasons: tuple[Note, ...] = ()
    refused: dict[int, Note] = field(default_factory=dict)  # by turn
    # A shot
    target: Fighter | None = None  # a standing order has none between shots
    aim: int = 0
    moving: bool = False  # whether it has become a moving shot
    aims: list[tuple[int, int]] = field(default_factory=list)
    attacks: list[Attack] = field(default_factory=list)
    # A move toward or away from someone
    quarry: Fighter | None = None
    direction: int | None = None
    reached: bool = False
    carried: Fraction = NO_METRES
    # A load
    to_load: int = 0
    loaded: int = 0
    # A wait, or a standing order
    awaits: Task | None = None
    moment: int | None = None  # what it lasts until, once that is known
    expired: bool = False

    def __post_init__(self) -> None:
        line = self.line
        self.bill, self.cost, self.pool = line.bill, line.bill.cost, line.pool
        self.move, act = line.step.move, line.step.act
        self.shot = act if isinstance(act, Shot) else None
        self.load = act if isinstance(act, Load) else None
        self.wait = act if isinstance(act, Wait) else None

    def log(self, slot: Slot, begin: int) -> None:
        """Add the Action just paid to the last run, if it follows straight on."""
        turn, number, _, end = slot
        if self.runs and (run := self.runs[-1]).last == number - 1 and run.turn == turn:
            run.last, run.end = number, end
        else:
            self.runs.append(Run(turn=turn, first=number, last=number, begin=begin, end=end))

    def paid_in(self, turn: int) -> int:
        paid = 0
        for run in reversed(self.runs):
            if run.turn < turn:
                break
            if run.turn == turn:
                paid += run.last - run.first + 1
        return paid

    def may_use(self, slot: Slot) -> bool:
        """B1: only what begins at or after the moment waited for, or the order."""
        return slot.begin >= self.owner.free_from and slot.begin >= (self.given or 0)

    def load_up_to(self, time: int, cartridges: int) -> None:
        self.owner.load(time, cartridges - self.loaded)
        self.loaded = cartridges

    @property
    def place(self) -> str:
        return f"{self.owner.name}, step {self.number}"

    def endlessness(self) -> Mistake | None:
        """S5: the mistake of a standing order that only a moment can end, when that moment has not come."""
        if self.pool is None or self.moment is not None or not self.awaits or self.owner.cartridges is not None:
            return None
        awaited = f"{self.awaits.owner.name} step {self.awaits.number}"
        why = f"this order never ends: it lasts until {awaited}, which is never done"
        return Mistake(why, 'End it at a time, such as "until 20 s", or give the weapon a capacity.', place=self.place)

    def note(self, note: Note) -> None:
        if note not in self.notes:
            self.notes += (note,)


class Fighter:
    def __init__(self, role: Role, allocation: dict[int, tuple[int, ...]]) -> None:
        self.who = who = role.who
        self.name, self.folded_name = who.name, who.name.casefold()
        self.actions = role.actions
        self.allocation = allocation
        self.last_allocated = max(self.allocation, default=0)
        self.drawn = role.drawn
        self.cartridges = acts.starts_with(who.weapon)
        self.pose = self.pose_when_up = starting_pose(who)
        self.position = who.position.metric if who.position else None
        self.spot = role.spot  # the same as a float, which is far quicker to compare
        self.tasks = [Task(self, number, line) for number, line in enumerate(role.lines, 1)]
        self.queue: deque[Task] = deque()  # the unfinished ones, in order
        self.moves: list[Task] = []  # the part-paid ones that move
        self.aiming: Task | None = None
        self.upcoming: tuple[Slot, ...] | None = None  # what the agenda holds for them; None while they idle
        self.arrived: int | None = None
        self.down: int | None = None
        self.free_from = 0
        self.interrupted = 0
        self.moved_until: int | None = None
        self.grants: list[tuple[int, int]] = []  # from this turn, so many Actions
        self.changes_of_actions = [(0, role.actions)]
        self.seen_from: float = inf  # since when they have been in sight
        self.sight: list[tuple[int, bool]] = []
        self.ammunition: list[tuple[int, int, int]] = []  # time, change, left
        self.strides: list[tuple[Task, int, Slot]] = []  # a move, what it had been paid, and the Action
        self.poses: list[tuple[int, Pose]] = []
        self.places: list[tuple[int, int, Fraction]] = []  # when they set off, when they got there, and where
        self.downs: list[tuple[int, bool]] = []

    def granted(self, turn: int) -> int:
        return granted_in(self.grants, turn)

    def in_sight_at(self, time: int) -> bool:
        for since, seen in reversed(self.sight):
            if since <= time:
                return seen
        return False

    def set_sight(self, time: int, seen: bool) -> None:
        self.sight.append((time, seen))
        self.seen_from = time if seen else inf

    def load(self, time: int, change: int) -> None:
        if self.cartridges is not None and change:
            self.cartridges += change
            self.ammunition.append((time, change, self.cartridges))

    def use_cartridges(self, time: int, burst: bool) -> None:
        """S6: a burst uses its figure, or what is left."""
        weapon = self.who.weapon
        if weapon and self.cartridges:
            self.load(time, -min(self.cartridges, (weapon.burst or 1) if burst else 1))

    def nearness(self, other: Fighter) -> tuple[float, str]:
        # Rounding makes equal distances equal as floats.
        distance = inf if self.spot is None or other.spot is None else round(abs(self.spot - other.spot) * 1e9)
        return distance, other.folded_name

    def take_pose(self, time: int, pose: Pose) -> bool:
        if pose == self.pose:
            return False
        self.pose = pose
        self.poses.append((time, pose))
        return True

    def hindrance(self, task: Task) -> Note | None:
        """Why the step cannot go on as they are (B5, S2, S3)."""
        if task.quarry and (self.position is None or task.quarry.position is None):
            return ruling("S3", f"{self.name} and {task.quarry.name} both need a position by now.")
        if task.shot is None:
            return None
        if self.pose.ducked and not task.move:
            return ruling("S2", f'{self.name} has ducked behind cover. Add "take a firing stance" before this step.')
        weapon = self.who.weapon
        if weapon is None or task.shot.physical:
            return None
        if not self.drawn:
            return ruling("B5", f'The {weapon.name} is not drawn. Add "draw" before this step.')
        if self.cartridges == 0 and task.pool is None:
            return ruling("B5", f'The {weapon.name} is empty. Add "reload" before this step.')
        return None
