"""A fight as an immutable value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import ListedAct, Mark, Measure, Moment, Posture, Step, Unread
from rulescore.core.model.words import act_key, count, name_key, nearest, suggest

Allocations = tuple[tuple[int, tuple[int, ...]], ...]  # by Phase, the most that each step may take
Enemies = tuple[tuple[str, tuple[str, ...]], ...]  # a side, or someone with none, and those whom it fights
DELETED_STEP = 0


class SystemName(StrEnum):
    PHASES = "phases"
    ROUNDS = "rounds"


class ClockName(StrEnum):
    EVEN = "even"
    IMPULSES = "impulses"


class EventKind(StrEnum):
    MARK = "mark"
    HIDE = "hide"
    SHOW = "show"
    DOWN = "down"
    ACTIONS = "actions"
    ARRIVE = "arrive"
    FIRE = "fire"
    DROP = "drop"
    NEW_ORDERS = "orders"
    MORE_ORDERS = "more orders"
    COVER = "cover"
    UNCOVER = "uncover"
    UP = "up"
    POSTURE = "posture"
    POSITION = "position"
    SURRENDER = "surrender"
    LEAVE = "leave"
    TO_HIT = "to hit"


class Roll(StrEnum):
    """What the table found a shot to have done (S4)."""

    MISS = "miss"
    HIT = "hit"
    DOWN = "down"


class ShotName(NamedTuple):
    who: str
    step: int
    shot: int = 1

    def __str__(self) -> str:
        step = f"{self.who} step {'?' if self.step == DELETED_STEP else self.step}"
        return step if self.shot == 1 else f"{step} shot {self.shot}"


class Feed(StrEnum):
    MAGAZINE = "magazine"
    SINGLE = "single"
    SPEED_LOADER = "speed-loader"


@dataclass(frozen=True)
class Weapon:
    name: str
    capacity: int | None = None
    loaded: int | None = None  # None is full
    rate: int = 1
    feed: Feed = Feed.MAGAZINE
    reload: int | None = None
    drawn: bool | None = None  # None leaves it to the plan (B5)
    aim: tuple[tuple[int, int], ...] = ()  # Actions of aim, and their modifier
    burst: int | None = None  # cartridges in one


@dataclass(frozen=True)
class Combatant:
    name: str
    side: str = ""
    actions: int | None = None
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
    hidden: bool = False
    notes: str = ""
    extra: tuple[tuple[str, str], ...] = ()  # spreadsheet columns that we only carry
    plan: tuple[Step, ...] = ()
    allocate: Allocations = ()
    posture: Posture = Posture.STANDING
    cover: bool = False
    position: Measure | None = None  # on the one line (S3)
    falls: Fraction = Fraction(1)  # the chance that a hit puts them down

    @property
    def guns(self) -> tuple[Weapon, ...]:
        return tuple(gun for gun in (self.weapon, self.sidearm) if gun)


@dataclass(frozen=True)
class Event:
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


class PlayedStep(NamedTuple):
    who: str
    step: Step
    start: Fraction | None
    end: Fraction | None  # None while it is under way
    paid: int
    metres: Fraction


class PlayedShot(NamedTuple):
    at: Fraction
    shooter: str
    target: str
    chance: Fraction | None
    result: Roll | None


@dataclass(frozen=True)
class Play:
    """What has happened at the Table. Every run of the fight is held to it."""

    setups: tuple[tuple[Fraction, Scenario], ...] = ()  # as prepared, then as changed at each time on the clock
    steps: tuple[PlayedStep, ...] = ()
    shots: tuple[PlayedShot, ...] = ()  # one beyond the clock has outlasted a correction, and waits for its shot
    events: tuple[tuple[Fraction, Event], ...] = ()
    first_names: tuple[tuple[str, str], ...] = ()  # of those renamed since, which still break ties (S5)
    format_2_until: Fraction = Fraction(0)  # steps begun before this were played by the rules of that format

    @property
    def happened(self) -> list[Event]:
        return [event for _, event in self.events]


@dataclass(frozen=True)
class Scenario:
    title: str = ""
    system: SystemName = SystemName.PHASES
    clock: ClockName = ClockName.EVEN
    notes: str = ""
    combatants: tuple[Combatant, ...] = ()
    events: tuple[Event, ...] = ()
    costs: tuple[ListedAct, ...] = ()  # this scenario's own acts and overrides
    pinned: tuple[ListedAct, ...] = ()  # the rows of the action table that it used
    now: Fraction = Fraction(0)  # how far play at the table has got
    variants: tuple[tuple[str, Scenario], ...] = ()
    conditions: tuple[str, ...] = ()  # on every shot
    results: tuple[tuple[ShotName, Roll], ...] = ()
    enemies: Enemies = ()
    play: Play = Play()

    @property
    def in_play(self) -> bool:
        return bool(self.play.setups)

    def tie_name(self, name: str) -> str:
        """S5: what they are ranked by among equals. A change of name during play does not alter it."""
        return dict(self.play.first_names).get(name, name).casefold()

    @cached_property
    def rolled(self) -> dict[ShotName, Roll]:
        return dict(self.results)

    @cached_property
    def sides(self) -> dict[str, tuple[str, ...]]:
        """Who is on each side. Those with no side are on none."""
        members: dict[str, list[str]] = {}
        spelled: dict[str, str] = {}
        for who in self.combatants:
            if who.side:
                side = spelled.setdefault(name_key(who.side), who.side)
                members.setdefault(side, []).append(who.name)
        return {side: tuple(names) for side, names in members.items()}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(combatant.name for combatant in self.combatants)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name_key(name): index for index, name in reversed(list(enumerate(self.names)))}

    @cached_property
    def marks(self) -> dict[str, str]:
        """Each label as it is first written, by its `name_key`."""
        labels = [step.act.label for step in self.all_steps() if isinstance(step.act, Mark)]
        labels += [event.subject for event in self.events if event.kind == EventKind.MARK and not event.unread]
        marks: dict[str, str] = {}
        for label in labels:
            marks.setdefault(name_key(label), label)
        return marks

    @cached_property
    def own_costs(self) -> dict[str, ListedAct]:
        return {act_key(cost.name): cost for cost in self.costs}

    @cached_property
    def pinned_costs(self) -> dict[str, ListedAct]:
        return {act_key(cost.name): cost for cost in self.pinned}

    def index_of(self, name: str) -> int:
        if (index := self._positions.get(name_key(name))) is None:
            raise Mistake(f'no combatant called "{name}"', suggest(name, self.names))
        return index

    def combatant(self, name: str) -> Combatant:
        return self.combatants[self.index_of(name)]

    def side_of(self, name: str) -> str:
        """As its first member spells it, or "" for none."""
        return self._sides_by_member.get(name, "")

    @cached_property
    def _sides_by_member(self) -> dict[str, str]:
        return {name: side for side, members in self.sides.items() for name in members}

    def members(self, side: str) -> tuple[str, ...]:
        for spelled, names in self.sides.items():
            if name_key(spelled) == name_key(side):
                return names
        raise Mistake(f'no side called "{side}"', suggest(side, self.sides))

    def subjects(self, event: Event) -> tuple[str, ...]:
        """M4: whom an event applies to. That is nobody for a mark, or for a name that is not known."""
        if event.kind == EventKind.MARK:
            return ()
        if (index := self._positions.get(name_key(event.subject))) is not None:
            return (self.names[index],)
        return self._parties.get(name_key(event.subject), ())

    def reached_by(self, event: Event) -> list[str]:
        """M4: by name, so that the order of the roster cannot matter. Someone's own arrival wins over their side's."""
        names = self.subjects(event)
        if event.kind == EventKind.ARRIVE and event.subject not in names:
            own = {other.subject for other in self.events if other.kind == EventKind.ARRIVE}
            names = tuple(name for name in names if name not in own)
        return sorted(names, key=self.tie_name)

    @cached_property
    def parties(self) -> dict[str, tuple[str, ...]]:
        """Each side, and then each one with no side, as a side of one."""
        loners = {who.name: (who.name,) for who in self.combatants if not who.side and who.name not in self.sides}
        return self.sides | loners

    @cached_property
    def _parties(self) -> dict[str, tuple[str, ...]]:
        return {name_key(party): names for party, names in reversed(self.parties.items())}

    def party(self, name: str) -> tuple[str, ...]:
        if name_key(name) not in self._parties:
            raise Mistake(f'no side called "{name}"', suggest(name, self.parties))
        return self._parties[name_key(name)]

    def foes_of(self, name: str) -> tuple[str, ...]:
        """M2: their enemies, as far as those are known. Where nobody has a side, that is the whole roster."""
        return self._foes.get(name, ()) if self.sides or self.enemies else self.names

    @cached_property
    def _foes(self) -> dict[str, tuple[str, ...]]:
        parties = self._parties
        feuds = [(name_key(party), name_key(foe)) for party, foes in self.enemies for foe in foes]
        if not self.enemies and len(self.sides) == 2:
            one, other = map(name_key, self.sides)
            feuds = [(one, other)]
        fought: dict[str, set[str]] = {key: set() for key in parties}
        for one, other in feuds:
            if one in parties and other in parties:
                fought[one].update(parties[other])
                fought[other].update(parties[one])
        in_order = {key: tuple(name for name in self.names if name in foes) for key, foes in fought.items()}
        return {name: in_order[key] for key, names in parties.items() for name in names}

    def mark(self, label: str) -> str:
        """As it is first written."""
        if name_key(label) not in self.marks:
            close = nearest(label, [*self.marks.values(), *self.names])
            fix = f'Did you mean "{close}"?' if close else f'Add "mark {label}", as a step or an event.'
            raise Mistake(f'no mark or combatant called "{label}"', fix)
        return self.marks[name_key(label)]

    def steps_of(self, name: str, events: int | None = None) -> tuple[Step, ...]:
        """Their plan, then the orders given to them in the first `events` events (default all)."""
        combatant = self.combatant(name)
        steps = list(combatant.plan)
        for index in self._orders.get(combatant.name, ()):
            if events is None or index < events:
                steps += self.events[index].steps
        return tuple(steps)

    @cached_property
    def _orders(self) -> dict[str, list[int]]:
        """For each combatant, the indexes of the events that give them orders."""
        orders: dict[str, list[int]] = {}
        for index, event in enumerate(self.events):
            if event.steps:
                for name in self.subjects(event):
                    orders.setdefault(name, []).append(index)
        return orders

    @property
    def step_count(self) -> int:
        """The steps in the whole fight. An order to a side counts once for each of its members."""
        planned = sum(len(who.plan) for who in self.combatants)
        ordered = sum(len(event.steps) * len(self.subjects(event)) for event in self.events)
        return planned + ordered

    def all_steps(self) -> Iterator[Step]:
        for combatant in self.combatants:
            yield from combatant.plan
        for event in self.events:
            yield from event.steps

    def awaited_step(self, moment: Moment, events: int = 0) -> int:
        return self.awaited_steps(moment, events)[0]

    def awaited_steps(self, moment: Moment, events: int = 0) -> tuple[int, ...]:
        """The numbers of the steps that a moment is tied to: it comes with the first of them to be done.

        "Their last step" counts only the orders in the first `events` events, so that a later order
        never changes what an earlier wait meant.
        """
        who, like = moment.who or "", moment.like
        if like:
            steps = self.steps_of(who)
            planned = any(step.answers_to(like) for step in self.combatant(who).plan)
            numbers = tuple(
                number
                for number, step in enumerate(steps, 1)
                if step.answers_to(like) or (not planned and step.is_a_way_to(like))
            )
            if not numbers:
                raise Mistake(f'{who} has no step "{like.text}"', suggest(like.text, [step.text for step in steps]))
            return numbers
        total = len(self.steps_of(who, events if moment.step is None else None))
        number = total if moment.step is None else moment.step
        if total == 0:
            raise Mistake(
                f"{who} has no steps", f"A moment is needed here: a time such as 3 s, or a step once {who} has one."
            )
        if moment.step == DELETED_STEP:
            why = f"this names no step of {who}'s (the one it named may have been deleted)"
            raise Mistake(why, f"Give a step from 1 to {total}, or delete this too.")
        if number > total:
            why = f"{who} has no step {number}, only {count(total, 'step')}"
            raise Mistake(why, f"Give a step from 1 to {total}.")
        return (number,)
