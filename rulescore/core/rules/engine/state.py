"""The working state of one run: each fighter, their steps and their attacks. Times are in ticks."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from operator import attrgetter
from typing import NamedTuple, assert_never

from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.steps import Act, Effect, Heading, Load, Mark, Move, Shot, Unread, Wait, Way
from rulescore.core.model.words import count
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.engine.script import PlannedStep, Role, ShotOdds
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.pose import Pose, starting_pose
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.results.step_result import Status
from rulescore.core.rules.targets import nearness

GUNS = ("weapon", "sidearm")
UNJUDGED = ShotOdds()
TURN = attrgetter("turn")


@dataclass(slots=True, eq=False)
class Attack:
    """One shot or blow. The fields from `shot_odds` on are filled in when it is judged."""

    task: Shooting
    number: int  # within its step, from 1
    target: Fighter
    gun: Weapon | None
    at: int
    after_events: int  # how many of that instant's events came before it
    aim: int | None
    moving: bool
    flags: tuple[Note, ...]  # those of the step's notes that belong to this attack
    shot_odds: ShotOdds = UNJUDGED
    target_down: bool = False  # before the shot
    result: Roll | None = None

    @property
    def name(self) -> ShotName:
        return ShotName(self.task.owner.name, self.task.number, self.number)

    def flag(self, note: Note) -> None:
        """Note something on both the attack and its step."""
        self.flags += (note,)
        self.task.note(note)


class End(NamedTuple):
    """How a step ended."""

    status: Status
    at: int
    after_events: int  # as in Attack
    why: Note | None = None  # why it was not done
    behind: bool = False  # whether it was ended along with an earlier step


@dataclass(slots=True, eq=False)
class Course:
    """A move toward or away from someone, along the line."""

    quarry: Fighter
    way: Way
    direction: int = 0  # 1 up the line or -1 down it, fixed at the first stride
    reached: bool = False
    carried: Fraction = Fraction(0)  # metres so far


@dataclass(slots=True, eq=False)
class Task:
    """A step being paid for. An act or a move is no more than this, and each other kind has a class below."""

    owner: Fighter
    number: int  # among their steps, from 1
    planned: PlannedStep
    # These start as planned, and the first three can change in play.
    bill: Bill = field(init=False)
    cost: int = field(init=False)
    effect: Effect = field(init=False)
    move: Move | None = field(init=False)
    pool: frozenset[str] | None = field(init=False)  # whom a standing order may fire at; None for any other step
    course: Course | None = None
    given: int | None = None  # when it entered the plan; None for orders yet to come
    rank: int = 0  # a lower rank goes first: only urgent orders are below 0, and the latest are lowest
    aside: Bill | None = None  # its bill as it was set aside, until it is paid again
    start: int | None = None
    paid: int = 0
    slots: list[Slot] = field(default_factory=list)  # the Actions paid
    moment: int | None = None  # what a wait or a standing order lasts until, once that is known
    expired: bool = False  # whether that moment has come
    end: End | None = None
    notes: tuple[Note, ...] = ()  # what the GM must hear
    reasons: tuple[Note, ...] = ()  # what only the working shows
    refused: dict[int, Note] = field(default_factory=dict)  # why it did not get into a turn

    def __post_init__(self) -> None:
        self.bill = self.planned.bill
        self.cost = self.bill.cost
        self.effect = self.planned.effect
        self.move = self.planned.step.move
        self.pool = self.planned.pool

    @property
    def status(self) -> Status | None:
        return self.end.status if self.end else None

    @property
    def heading(self) -> Heading | None:
        return self.move.heading if self.move else None

    def paid_in(self, turn: int) -> int:
        """The Actions paid to it in one turn."""
        return bisect_right(self.slots, turn, key=TURN) - bisect_left(self.slots, turn, key=TURN)

    def may_use(self, slot: Slot) -> bool:
        """Whether an Action begins late enough: not before their last wait ended, or this step was ordered (B1)."""
        return slot.begin >= self.owner.free_from and slot.begin >= (self.given or 0)

    @property
    def place(self) -> str:
        """Where it is, for a mistake."""
        return f"{self.owner.name}, step {self.number}"

    def note(self, note: Note) -> None:
        """Add a note, once."""
        if note not in self.notes:
            self.notes += (note,)

    def set_aside(self, time: int, why: Note) -> None:
        """Put it off for urgent orders. It keeps what has been paid (N2)."""
        self.aside = self.bill
        self.note(why)
        self.owner.stop_moving(time, self)
        if self.course:
            self.course.direction = 0

    def resume(self, rise: int) -> None:
        """Take it up again. A move pays `rise` Actions for its posture, or what was left of a rise if that is less."""
        bill = self.aside
        assert bill
        if self.paid >= bill.move_cost:
            return
        risen = tuple(action for action in bill.rising if action <= self.paid)
        unpaid = len(bill.rising) - len(risen)
        rise = min(rise, unpaid or rise)
        rising = (*risen, *range(self.paid + 1, self.paid + rise + 1))
        self.cost += len(rising) - len(self.bill.rising)
        self.bill = bill._replace(rising=rising, move_cost=bill.move_cost + rise - unpaid)


@dataclass(slots=True, eq=False, kw_only=True)
class Shooting(Task):
    """A step that attacks, once or more."""

    shot: Shot
    revisions: tuple[tuple[int, Shot], ...] = ()  # from each time, the shot as an event changed it
    target: Fighter | None = None  # a standing order has none between shots
    aim: int = 0  # the Actions gathered for the next shot
    aim_lost: int = 0  # to urgent orders
    moving: bool = False  # whether it has become a moving shot
    aims: list[tuple[int, int]] = field(default_factory=list)  # from each time, the aim that would count
    attacks: list[Attack] = field(default_factory=list)

    def clear_aim(self, time: int) -> None:
        self.aim = 0
        self.aims.append((time, 0))
        self.owner.aiming = None

    def set_aside(self, time: int, why: Note) -> None:
        Task.set_aside(self, time, why)
        if self.aim:
            self.note(ruling("N2", f"That lost {count(self.aim, 'Action')} of aim."))
            self.aim_lost += self.aim
            self.cost += self.aim
            self.clear_aim(time)
        if self.pool is not None:
            self.target = None


@dataclass(slots=True, eq=False, kw_only=True)
class Loading(Task):
    """A step that loads cartridges."""

    load: Load
    gun: Gun | None = None  # the one in hand as it starts
    to_load: int = 0
    loaded: int = 0

    def choose_gun(self) -> None:
        """Set it to load the gun in hand, with as many as there is room for (B5)."""
        self.gun = self.owner.gun
        self.to_load = acts.cartridges_to_load(self.weapon, self.load, self.owner.cartridges)
        if self.cost == 0 or self.to_load < (self.load.cartridges or 0):
            self.note(ruling("B5", f"There is room for only {count(self.to_load, 'cartridge')}."))

    def resume(self, rise: int) -> None:
        """Urgent orders may have fired the gun or loaded it, so the room in it is counted again."""
        Task.resume(self, rise)
        if self.gun:
            fits = self.loaded + acts.cartridges_to_load(self.weapon, self.load, self.gun.cartridges)
            if fits < self.to_load or not acts.goes_in_loose(self.weapon, self.load):
                self.to_load = fits

    def load_up_to(self, time: int, cartridges: int) -> None:
        """Bring the number that this step has put in up to `cartridges`."""
        self.owner.load(time, self.gun, cartridges - self.loaded)
        self.loaded = cartridges

    @property
    def weapon(self) -> Weapon | None:
        return self.gun.weapon if self.gun else None


@dataclass(slots=True, eq=False, kw_only=True)
class Waiting(Task):
    """A step that waits."""

    wait: Wait


@dataclass(slots=True, eq=False, kw_only=True)
class Marking(Task):
    """A step that brings on a mark."""

    mark: Mark


def _task(owner: Fighter, number: int, planned: PlannedStep) -> Task:
    """A new task, of the class that its step needs."""
    act = planned.step.act
    match act:
        case Shot():
            return Shooting(owner, number, planned, shot=act)
        case Load():
            return Loading(owner, number, planned, load=act)
        case Wait():
            return Waiting(owner, number, planned, wait=act)
        case Mark():
            return Marking(owner, number, planned, mark=act)
        case Act() | Unread() | None:
            return Task(owner, number, planned)
        case _:
            assert_never(act)


@dataclass(slots=True, eq=False)
class Gun:
    """A weapon, and the cartridges in it now: None if they are not counted."""

    weapon: Weapon
    cartridges: int | None


class Fighter:
    """A combatant in the course of one run: how they are now, and the history that the Timeline is made from."""

    def __init__(self, role: Role) -> None:
        self.who = who = role.who
        self.name = who.name
        self.tie_name = role.tie_name  # the name that breaks ties
        self.actions = role.actions
        self.allocation = role.allocation
        self.last_allocated = max(self.allocation, default=0)  # the last Phase that they allocate

        # How they are now.
        self.guns = [Gun(weapon, acts.starts_with(weapon)) for weapon in who.guns]
        self.gun = self.guns[role.in_hand or 0] if self.guns else None  # the one last taken up
        self.drawn = role.in_hand is not None
        self.to_hit = who.to_hit  # the GM's modifier
        self.pose = self.pose_when_up = starting_pose(who)
        self.position = who.position.metric if who.position else None
        self.spot = role.spot  # the same as a float, which is far quicker to compare
        self.arrived: int | None = None  # when they joined the fight
        self.out: Out | None = None
        self.shot_down = False  # whether they are out because of a shot, and not only an event (N5)
        self.has_left = False  # even if a parting shot then put them down
        self.seen_from: float = inf  # since when they have been in sight; inf while they are not

        # What they are doing.
        self.tasks = [_task(self, number, planned) for number, planned in enumerate(role.steps, 1)]
        self.queue: deque[Task] = deque()  # the unfinished ones, in order
        self.moves: list[Task] = []  # the part-paid ones that move
        self.aiming: Shooting | None = None
        self.striking: tuple[Task, Fighter] | None = None  # a blow that began in reach, and its target (N4)
        self.upcoming: tuple[Slot, ...] | None = None  # what the agenda holds for them; None while they idle
        self.called_away: set[int] = set()  # each time that they have had urgent orders
        self.free_from = 0  # an Action that begins earlier is lost
        self.interrupted = 0  # when a shot was last cut off: the Action under way then counts from there
        self.moved_until: int | None = None  # when their last move ended

        # Their history. An entry starts with its time, unless its comment says otherwise.
        self.grants: list[tuple[int, int]] = []  # from this turn, so many Actions
        self.changes_of_actions = [(0, role.actions)]
        self.changes_to_hit: list[tuple[int, int]] = []
        self.sight: list[tuple[int, bool]] = []
        self.poses: list[tuple[int, Pose]] = []
        self.outs: list[tuple[int, Out | None]] = []
        self.ammunition: list[tuple[int, int, int | None, Weapon | None, int]] = []  # as the fields of `Ammunition`
        self.strides: list[tuple[Task, int, Slot]] = []  # a move, what it had been paid, and the Action
        self.places: list[tuple[int, int, Fraction]] = []  # when they set off, when they got there, and where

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
        """Put a gun in their hand. Letting go of the other is free (M6)."""
        if gun is not self.gun:
            self.ammunition.append((time, 0, gun.cartridges, gun.weapon, self.guns.index(gun)))
        self.gun, self.drawn = gun, True

    def take_sheet(self, time: int, who: Combatant, field: str) -> None:
        """Go on with a sheet on which one field has changed. A new gun takes the old one's place, in hand or not."""
        held = dict(zip((key for key in GUNS if getattr(self.who, key)), self.guns, strict=True))
        self.who = who
        key, _, figure = field.partition(".")
        if key not in GUNS:
            return
        if weapon := getattr(who, key):
            gun = held.setdefault(key, Gun(weapon, None))
            gun.weapon = weapon
            if figure in ("", "loaded") or gun.cartridges is None or weapon.capacity is None:
                gun.cartridges = acts.starts_with(weapon)
            if gun.cartridges:
                gun.cartridges = min(gun.cartridges, weapon.capacity)
            if self.gun is None or (figure == "drawn" and (weapon.drawn or gun is self.gun)):
                self.gun = gun
                self.drawn = weapon.drawn is not False
        self.guns = [held[key] for key in GUNS if getattr(who, key)]
        if self.gun not in self.guns:
            self.gun = next(iter(self.guns), None)
            self.drawn = False
        for gun in sorted(self.guns, key=lambda gun: gun is self.gun):  # the last entry is for the one in hand
            self.ammunition.append((time, 0, gun.cartridges, gun.weapon, self.guns.index(gun)))
        if not self.guns:
            self.ammunition.append((time, 0, None, None, 0))

    def load(self, time: int, gun: Gun | None, change: int) -> None:
        """Put cartridges into a gun or, with a negative `change`, take them out."""
        if gun and gun.cartridges is not None and change:
            gun.cartridges += change
            if gun is self.gun:
                self.ammunition.append((time, change, gun.cartridges, gun.weapon, self.guns.index(gun)))

    def stop_moving(self, time: int, task: Task) -> None:
        if task in self.moves:
            self.moves.remove(task)
            self.moved_until = time

    def nearness(self, other: Fighter) -> tuple[float, str]:
        """A key that sorts others nearest first, and then by name."""
        return nearness(self.spot, other.spot, other.tie_name)

    def take_pose(self, time: int, pose: Pose) -> bool:
        """Take a pose, and say whether that is a change."""
        if pose == self.pose:
            return False
        self.pose = pose
        self.poses.append((time, pose))
        return True

    def hindrance(self, task: Task) -> Note | None:
        """Why the step cannot go on as they are now, if it cannot (B5, S2, S3, S6)."""
        if task.course and (self.position is None or task.course.quarry.position is None):
            return ruling("S3", f"{self.name} and {task.course.quarry.name} both need a position by now.")
        if isinstance(task, Shooting):
            return self._cannot_shoot(task)
        if isinstance(task, Loading):
            return self._wrong_gun(task.weapon, task.load.gun)
        return None

    def _wrong_gun(self, in_hand: Weapon | None, named: str | None) -> Note | None:
        """Why someone with two guns cannot load the one that is named: the other is in hand (M6)."""
        if not (in_hand and named and self.who.sidearm):
            return None
        by_kind = {"rifle": self.who.guns[0], "pistol": self.who.sidearm}
        if in_hand.name == named or in_hand == by_kind.get(named):
            return None
        return ruling("M6", f'The {in_hand.name} is in hand, and not the {named}. Draw that first, or write "reload".')

    def _cannot_shoot(self, task: Shooting) -> Note | None:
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
