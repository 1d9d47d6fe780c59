"""A fight as an immutable value: who is in it, what they plan, and what happens to them.

Codes such as M2 are those of the rulebook, data/rules.csv.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import DELETED_STEP, Roll, ShotName
from rulescore.core.model.steps import Among, ListedAct, Mark, Moment, Reference, Step
from rulescore.core.model.words import act_key, by_key, count, name_key, nearest, suggest

Enemies = tuple[tuple[str, tuple[str, ...]], ...]  # a side, or someone with none, and those whom it fights


class SystemName(StrEnum):
    """The two systems: 2-second Phases of Combat Actions, or 3-second Rounds."""

    PHASES = "phases"
    ROUNDS = "rounds"


class ClockName(StrEnum):
    """How a Phase's Actions are spread over it: evenly, or in four impulses."""

    EVEN = "even"
    IMPULSES = "impulses"


class PlayedStep(NamedTuple):
    who: str
    step: Step
    start: Fraction | None
    end: Fraction | None  # None while it is under way
    paid: int
    metres: Fraction
    terms: str  # what its words leave open: whom a move headed for, and an act's row of the table


class PlayedShot(NamedTuple):
    at: Fraction
    shooter: str
    target: str
    chance: Fraction | None
    result: Roll | None
    metres: Fraction | None = None  # its range


@dataclass(frozen=True)
class Play:
    """What has happened at the Table. Every run of the fight is held to it."""

    under: str = ""  # the system and its clock; empty until play begins
    starts: tuple[tuple[str, str, str], ...] = ()  # each who has been there: name, Combat Actions, and how they started
    steps: tuple[PlayedStep, ...] = ()
    shots: tuple[PlayedShot, ...] = ()  # if a correction puts the clock back, later results are kept for reuse
    events: tuple[tuple[Fraction, Event], ...] = ()
    first_names: tuple[tuple[str, str], ...] = ()  # (name now, original name): the original breaks ties (S5)
    # An old file's played steps are upgraded up to this time, once its mistakes are mended. Only the upgrade reads it.
    upgrade_until: Fraction = Fraction(0)

    @property
    def happened(self) -> list[Event]:
        return [event for _, event in self.events]


@dataclass(frozen=True)
class Scenario:
    """A whole fight: all that a scenario file holds.

    A party is a side, or someone with no side. Enemies are declared between parties.
    """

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
        return bool(self.play.under)

    def tie_name(self, name: str) -> str:
        """The name that breaks ties between equals (S5). A change of name during play does not alter it."""
        return dict(self.play.first_names).get(name, name).casefold()

    @cached_property
    def rolled(self) -> dict[ShotName, Roll]:
        """The recorded result of each shot that has one."""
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
    def _indexes(self) -> dict[str, int]:
        """Each one's place in the roster, by `name_key`. Of two with one name, it is the first's."""
        return {name_key(name): index for index, name in reversed(list(enumerate(self.names)))}

    @cached_property
    def marks(self) -> dict[str, str]:
        """Each mark's label as it is first written, by its `name_key`."""
        labels = [step.act.label for step in self.all_steps() if isinstance(step.act, Mark)]
        labels += [event.subject for event in self.events if event.kind == EventKind.MARK and not event.unread]
        return by_key(labels)

    @cached_property
    def own_costs(self) -> dict[str, ListedAct]:
        return {act_key(cost.name): cost for cost in self.costs}

    @cached_property
    def pinned_costs(self) -> dict[str, ListedAct]:
        return {act_key(cost.name): cost for cost in self.pinned}

    def index_of(self, name: str) -> int:
        """Their place in the roster, from 0. Raises Mistake for an unknown name."""
        index = self._indexes.get(name_key(name))
        if index is None:
            raise Mistake(f'no combatant called "{name}"', suggest(name, self.names))
        return index

    def combatant(self, name: str) -> Combatant:
        return self.combatants[self.index_of(name)]

    def side_of(self, name: str) -> str:
        """Their side as its first member spells it, or "" for none."""
        return self._sides_by_member.get(name, "")

    @cached_property
    def _sides_by_member(self) -> dict[str, str]:
        return {name: side for side, members in self.sides.items() for name in members}

    def members(self, side: str) -> tuple[str, ...]:
        """Who is on a side. Raises Mistake for an unknown side."""
        return _group_called(side, self.sides)

    def meant_by(self, reference: Reference, owner: str = "") -> tuple[str, ...]:
        """Everyone whom a reference in one of `owner`'s steps could mean. A group may include the owner.

        Raises Mistake for an unknown name.
        """
        match reference.among:
            case Among.ONE:
                return (self.combatant(reference.name).name,)
            case Among.SIDE:
                return self.members(reference.name)
            case Among.ENEMY:
                return self.foes_of(owner)
            case Among.ANYONE:
                return self.names

    def watched_in(self, moment: Moment, owner: str = "") -> list[str]:
        """Those whose sign brings on a moment in one of `owner`'s steps. A group does not count the owner (N1)."""
        if moment.watched is None:
            return []
        if moment.watched.among is Among.SIDE and (joining := self._joining(moment.watched.name)):
            names = tuple(dict.fromkeys(self.called(moment.watched.name) + joining))
        else:
            names = self.meant_by(moment.watched)
        return [name for name in names if name != owner or moment.watched.among is Among.ONE]

    @cached_property
    def changes(self) -> list[Event]:
        """The events that change a side, an enemy, the conditions, a figure or a gun (M7)."""
        return [event for event in self.events if event.change]

    def called(self, name: str) -> tuple[str, ...]:
        """The combatant of that name, or else the members of the side. An unknown name gives nobody."""
        key = name_key(name)
        if key in self._indexes:
            return (self.names[self._indexes[key]],)
        return self._parties_by_key.get(key, ())

    def party_of(self, name: str) -> str:
        """The party that a combatant is in, or that a side is. It is "" for an unknown name."""
        return next((self.side_of(member) or member for member in self.called(name)), "")

    def subjects(self, event: Event) -> tuple[str, ...]:
        """Whom an event may reach: one combatant, or all who are ever on a side (M4). A mark reaches nobody."""
        if event.kind == EventKind.MARK:
            return ()
        names = self.called(event.subject)
        if event.kind != EventKind.ARRIVE and name_key(event.subject) not in self._indexes:
            return tuple(dict.fromkeys(names + self._joining(event.subject)))
        return names

    def _joining(self, side: str) -> tuple[str, ...]:
        """Those whom an event puts on a side."""
        joins = (event for event in self.changes if event.joined and name_key(event.joined) == name_key(side))
        return tuple(name for event in joins for name in self.called(event.subject))

    def reached_by(self, event: Event) -> list[str]:
        """Whom an event acts on, in order of name, so that the order of the roster cannot matter (M4).

        A side's arrival leaves out anyone who has an arrival of their own.
        """
        names = self.called(event.subject)
        if event.kind == EventKind.ARRIVE and event.subject not in names:
            own = {other.subject for other in self.events if other.kind == EventKind.ARRIVE}
            names = tuple(name for name in names if name not in own)
        return sorted(names, key=self.tie_name)

    @cached_property
    def parties(self) -> dict[str, tuple[str, ...]]:
        """The members of each party: each side, and then each one with no side, as a side of one."""
        loners = {who.name: (who.name,) for who in self.combatants if not who.side and who.name not in self.sides}
        return self.sides | loners

    @cached_property
    def _parties_by_key(self) -> dict[str, tuple[str, ...]]:
        """`parties` by `name_key`. Of two with one name, it is the first."""
        return {name_key(party): names for party, names in reversed(self.parties.items())}

    def party(self, name: str) -> tuple[str, ...]:
        """The members of a party. Raises Mistake for an unknown one."""
        return _group_called(name, self.parties)

    def enemy_parties(self, party: str) -> list[str]:
        """The parties that a party fights (M2).

        With no enemies declared, two sides fight each other, and where nobody has a side all fight all.
        """
        if self.enemies:
            return [other for other in self.parties if other != party and (party, other) in self._declared_feuds]
        if not self.sides:
            return [other for other in self.parties if other != party]
        if len(self.sides) == 2 and party in self.sides:
            return [other for other in self.sides if other != party]
        return []

    @cached_property
    def _declared_feuds(self) -> set[tuple[str | None, str | None]]:
        """Each pair in `enemies`, both ways round, spelled as in `parties`. An unknown party is None."""
        spelled = by_key(self.parties)
        feuds = set()
        for party, foes in self.enemies:
            for foe in foes:
                one, other = spelled.get(name_key(party)), spelled.get(name_key(foe))
                feuds |= {(one, other), (other, one)}
        return feuds

    def foes_of(self, name: str) -> tuple[str, ...]:
        """Everyone whom they fight, in roster order. Where all fight all, that is the whole roster, with them in it."""
        if self.sides or self.enemies:
            return self._foes.get(name, ())
        return self.names

    @cached_property
    def _foes(self) -> dict[str, tuple[str, ...]]:
        foes: dict[str, tuple[str, ...]] = {}
        for party, members in self.parties.items():
            fought = {name for enemy in self.enemy_parties(party) for name in self.parties[enemy]}
            in_order = tuple(name for name in self.names if name in fought)
            foes |= dict.fromkeys(members, in_order)
        return foes

    def mark(self, label: str) -> str:
        """A mark's label as it is first written. Raises Mistake for an unknown one."""
        if name_key(label) not in self.marks:
            fix = f'Add "mark {label}", as a step or an event.'
            if close := nearest(label, [*self.marks.values(), *self.names]):
                fix = f'Did you mean "{close}"?'
            raise Mistake(f'no mark or combatant called "{label}"', fix)
        return self.marks[name_key(label)]

    def steps_of(self, name: str, earlier_events: int | None = None) -> tuple[Step, ...]:
        """Their plan, then the orders given to them in the first `earlier_events` events (default all)."""
        combatant = self.combatant(name)
        steps = list(combatant.plan)
        for index in self._orders.get(combatant.name, ()):
            if earlier_events is None or index < earlier_events:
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
        """Every step that is written, in a plan or in an event's orders."""
        for combatant in self.combatants:
            yield from combatant.plan
        for event in self.events:
            yield from event.steps

    @cached_property
    def moments(self) -> list[Moment]:
        """Every moment that a step or an event waits for, with each alternative on its own."""
        whole = [step.moment for step in self.all_steps()] + [event.at for event in self.events]
        return [each for moment in whole if moment for each in moment.alternatives]

    def awaited_step(self, moment: Moment, earlier_events: int = 0) -> int:
        """The first of `awaited_steps`."""
        return self.awaited_steps(moment, earlier_events)[0]

    def awaited_steps(self, moment: Moment, earlier_events: int = 0) -> tuple[int, ...]:
        """The numbers of the steps that a moment is tied to: it comes with the first of them to be done.

        "Their last step" counts only the orders in the first `earlier_events` events, so that a later order
        never changes what an earlier wait meant.
        """
        who = moment.who or ""
        if moment.like:
            return self._steps_like(who, moment.like)
        if moment.step is None:
            number = total = len(self.steps_of(who, earlier_events))
        else:
            number, total = moment.step, len(self.steps_of(who))
        if total == 0:
            fix = f"A moment is needed here: a time such as 3 s, or a step once {who} has one."
            raise Mistake(f"{who} has no steps", fix)
        if number == DELETED_STEP:
            why = f"this names no step of {who}'s (the one it named may have been deleted)"
            raise Mistake(why, f"Give a step from 1 to {total}, or delete this too.")
        if number > total:
            why = f"{who} has no step {number}, only {count(total, 'step')}"
            raise Mistake(why, f"Give a step from 1 to {total}.")
        return (number,)

    def _steps_like(self, who: str, like: Step) -> tuple[int, ...]:
        """The numbers of their steps that match `like`. Loose matches count only if the plan has no exact one."""
        steps = self.steps_of(who)
        loosely = not any(step.answers_to(like) for step in self.combatant(who).plan)
        numbers = []
        for number, step in enumerate(steps, 1):
            if step.answers_to(like) or (loosely and step.is_a_way_to(like)):
                numbers.append(number)
        if not numbers:
            raise Mistake(f'{who} has no step "{like.text}"', suggest(like.text, [step.text for step in steps]))
        return tuple(numbers)


def _group_called(name: str, groups: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    for spelled, members in groups.items():
        if name_key(spelled) == name_key(name):
            return members
    raise Mistake(f'no side called "{name}"', suggest(name, groups))
