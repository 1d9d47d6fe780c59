"""The working state of one run."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import NamedTuple, assert_never

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.scenario import Roll, Weapon
from rulescore.core.model.steps import Act, Effect, Load, Mark, Move, Shot, Unread, Wait, Way
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.engine.script import PlannedStep, Role, ShotOdds
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.pose import Pose, starting_pose
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.results.step_result import Status
from rulescore.core.rules.targets import nearness

UNJUDGED = ShotOdds()
NO_METRES = Fraction(0)


@dataclass(slots=True, eq=False)
class Attack:
    task: Shooting
    number: int
    target: Fighter
    gun: Weapon | None
    at: int
    after_events: int
    aim: int | None
    moving: bool
    worth: ShotOdds = UNJUDGED
    target_down: bool = False
    result: Roll | None = None
    flags: tuple[Note, ...] = ()  # those of the step's notes that belong to this attack


class End(NamedTuple):
    """How a step ended."""

    status: Status
    at: int
    after_events: int
    why: Note | None = None  # why it was not done
    behind: bool = False  # whether it only fell with an earlier step


@dataclass(slots=True)
class Run:
    """Actions `first` to `last` of a turn, paid to one step."""

    turn: int
    first: int
    last: int
    begin: int
    end: int


@dataclass(slots=True, eq=False)
class Course:
    """A move toward or away from someone, along the line."""

    quarry: Fighter
    way: Way
    direction: int | None = None
    reached: bool = False
    carried: Fraction = NO_METRES


@dataclass(slots=True, eq=False)
class Task:
    """A step being paid for. An act or a move is no more than this, and each other kind has a class below."""

    owner: Fighter
    number: int
    line: PlannedStep
    bill: Bill = field(init=False)
    cost: int = field(init=False)
    move: Move | None = field(init=False)
    effect: Effect = field(init=False)
    course: Course | None = None
    given: int | None = None  # when it entered the plan; None for orders yet to come
    start: int | None = None
    paid: int = 0
    runs: list[Run] = field(default_factory=list)
    moment: int | None = None  # what a wait or a standing order lasts until, once that is known
    expired: bool = False
    end: End | None = None
    notes: tuple[Note, ...] = ()
    reasons: tuple[Note, ...] = ()
    refused: dict[int, Note] = field(default_factory=dict)  # by turn

    def __post_init__(self) -> None:
        line = self.line
        self.bill, self.cost, self.move, self.effect = line.bill, line.bill.cost, line.step.move, line.effect

    @property
    def status(self) -> Status | None:
        return self.end.status if self.end else None

    @property
    def strides_next(self) -> bool:
        """Whether its next Action, or round, covers ground."""
        return self.bill.rise_cost <= self.paid < self.bill.move_cost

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

    @property
    def place(self) -> str:
        return f"{self.owner.name}, step {self.number}"

    def note(self, note: Note) -> None:
        if note not in self.notes:
            self.notes += (note,)


@dataclass(slots=True, eq=False, kw_only=True)
class Shooting(Task):
    shot: Shot
    pool: frozenset[str] | None  # whom a standing order may fire at
    target: Fighter | None = None  # a standing order has none between shots
    aim: int = 0
    moving: bool = False  # whether it has become a moving shot
    aims: list[tuple[int, int]] = field(default_factory=list)
    attacks: list[Attack] = field(default_factory=list)


@dataclass(slots=True, eq=False, kw_only=True)
class Loading(Task):
    load: Load
    gun: Gun | None = None  # the one in hand as it starts
    to_load: int = 0
    loaded: int = 0

    def load_up_to(self, time: int, cartridges: int) -> None:
        self.owner.load(time, self.gun, cartridges - self.loaded)
        self.loaded = cartridges

    @property
    def weapon(self) -> Weapon | None:
        return self.gun.weapon if self.gun else None


@dataclass(slots=True, eq=False, kw_only=True)
class Waiting(Task):
    wait: Wait


@dataclass(slots=True, eq=False, kw_only=True)
class Marking(Task):
    mark: Mark


def _task(owner: Fighter, number: int, line: PlannedStep) -> Task:
    match act := line.step.act:
        case Shot():
            return Shooting(owner, number, line, shot=act, pool=line.pool)
        case Load():
            return Loading(owner, number, line, load=act)
        case Wait():
            return Waiting(owner, number, line, wait=act)
        case Mark():
            return Marking(owner, number, line, mark=act)
        case Act() | Unread() | None:
            return Task(owner, number, line)
        case _:
            assert_never(act)


@dataclass(slots=True, eq=False)
class Gun:
    weapon: Weapon
    cartridges: int | None


class Fighter:
    def __init__(self, role: Role, allocation: dict[int, tuple[int, ...]]) -> None:
        self.who = who = role.who
        self.name, self.tie_name = who.name, role.tie_name
        self.actions = role.actions
        self.allocation = allocation
        self.last_allocated = max(self.allocation, default=0)
        self.guns = [Gun(weapon, acts.starts_with(weapon)) for weapon in who.guns]
        self.gun = self.guns[role.in_hand or 0] if self.guns else None  # the one last taken up
        self.drawn = role.in_hand is not None
        self.to_hit = 0
        self.pose = self.pose_when_up = starting_pose(who)
        self.position = who.position.metric if who.position else None
        self.spot = role.spot  # the same as a float, which is far quicker to compare
        self.tasks = [_task(self, number, line) for number, line in enumerate(role.lines, 1)]
        self.queue: deque[Task] = deque()  # the unfinished ones, in order
        self.moves: list[Task] = []  # the part-paid ones that move
        self.aiming: Shooting | None = None
        self.upcoming: tuple[Slot, ...] | None = None  # what the agenda holds for them; None while they idle
        self.arrived: int | None = None
        self.out: Out | None = None
        self.has_left = False  # even if a parting shot then put them down
        self.free_from = 0
        self.interrupted = 0
        self.moved_until: int | None = None
        self.grants: list[tuple[int, int]] = []  # from this turn, so many Actions
        self.changes_of_actions = [(0, role.actions)]
        self.changes_to_hit: list[tuple[int, int]] = []
        self.seen_from: float = inf  # since when they have been in sight
        self.sight: list[tuple[int, bool]] = []
        self.ammunition: list[tuple[int, int, int | None, Weapon]] = []  # time, change, left, gun
        self.strides: list[tuple[Task, int, Slot]] = []  # a move, what it had been paid, and the Action
        self.poses: list[tuple[int, Pose]] = []
        self.places: list[tuple[int, int, Fraction]] = []  # when they set off, when they got there, and where
        self.outs: list[tuple[int, Out | None]] = []

    @property
    def weapon(self) -> Weapon | None:
        return self.gun.weapon if self.gun else None

    @property
    def cartridges(self) -> int | None:
        return self.gun.cartridges if self.gun else None

    def in_sight_at(self, time: int) -> bool:
        for since, seen in reversed(self.sight):
            if since <= time:
                return seen
        return False

    def set_sight(self, time: int, seen: bool) -> None:
        self.sight.append((time, seen))
        self.seen_from = time if seen else inf

    def take_up(self, time: int, gun: Gun) -> None:
        """M6: letting go of the other is free."""
        if gun is not self.gun:
            self.ammunition.append((time, 0, gun.cartridges, gun.weapon))
        self.gun, self.drawn = gun, True

    def load(self, time: int, gun: Gun | None, change: int) -> None:
        if gun and gun.cartridges is not None and change:
            gun.cartridges += change
            if gun is self.gun:
                self.ammunition.append((time, change, gun.cartridges, gun.weapon))

    def nearness(self, other: Fighter) -> tuple[float, str]:
        return nearness(self.spot, other.spot, other.tie_name)

    def take_pose(self, time: int, pose: Pose) -> bool:
        if pose == self.pose:
            return False
        self.pose = pose
        self.poses.append((time, pose))
        return True

    def hindrance(self, task: Task) -> Note | None:
        """Why the step cannot go on as they are (B5, S2, S3, S6)."""
        if task.course and (self.position is None or task.course.quarry.position is None):
            return ruling("S3", f"{self.name} and {task.course.quarry.name} both need a position by now.")
        if isinstance(task, Loading) and task.load.gun and task.weapon and self.who.sidearm:
            meant = {"rifle": self.who.guns[0], "pistol": self.who.sidearm}.get(task.load.gun)
            if task.weapon.name != task.load.gun and task.weapon != meant:
                why = f"The {task.weapon.name} is in hand, and not the {task.load.gun}."
                return ruling("M6", f'{why} Draw that first, or write "reload".')
        if not isinstance(task, Shooting):
            return None
        if self.pose.ducked and not task.move:
            return ruling("S2", f'{self.name} has ducked behind cover. Add "take a firing stance" before this step.')
        if self.gun is None or task.shot.physical:
            return None
        weapon = self.gun.weapon
        if not self.drawn:
            return ruling("B5", f'The {weapon.name} is not drawn. Add "draw" before this step.')
        if self.gun.cartridges == 0 and task.pool is None:
            return ruling("B5", f'The {weapon.name} is empty. Add "reload" before this step.')
        if task.shot.burst and not acts.can_fire(weapon, task.shot):
            return ruling("S6", f'The {weapon.name} has no figure for a burst. Give a size, as in "burst of 3".')
        return None
