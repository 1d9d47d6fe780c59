"""What the GM gives out, as a scenario of its own.

It is built up from the fields named here, so a new field is a secret until it is named. The players' handouts,
worksheets and links are made from it alone, and two fights that differ only in their secrets give the same copy.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

from rulescore.core.edits.pinning import pinned
from rulescore.core.edits.references import reread
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.event import Change, Event, EventKind
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import Enemies, Scenario
from rulescore.core.model.steps import Moment, Part, Reference, Shot, Step, Wait
from rulescore.core.model.words import name_key
from rulescore.core.notation.spelling import respell
from rulescore.core.rules.results.timeline import Lane, Out, StepResult, Timeline
from rulescore.core.rules.simulate import as_it_stands, timeline_of
from rulescore.handouts.own_words import Wording, written_for
from rulescore.handouts.timed_part import GMS_WORD, timed_part

# The fields of a combatant, a gun and an event that may go out.
SKILLS = ("athletics", "running", "quickdraw", "strength", "intelligence", "agility", "skill")
SHEET = ("name", "side", "actions", *SKILLS, "load", "posture", "cover", "position", "falls", "to_hit", "hits")
GUN = ("capacity", "loaded", "rate", "feed", "reload", "drawn", "aim", "burst")
EVENT = ("kind", "actions", "posture", "position", "to_hit", "figure")
WAYS_OUT = {  # the event for each way out of the fight, and for coming back
    Out.DOWN: EventKind.DOWN,
    Out.SURRENDERED: EventKind.SURRENDER,
    Out.LEFT: EventKind.LEAVE,
    None: EventKind.UP,
}
SEEN_FROM_OUTSIDE = (EventKind.HIDE, EventKind.SHOW, *WAYS_OUT.values())


@dataclass(frozen=True)
class Share:
    """The GM's choice of what to give out. Whoever is marked hidden is never part of it."""

    sides: tuple[str, ...]  # "" stands for those with no side
    title: str = ""
    plans: bool = True  # their steps, as well as their sheets
    times: bool = True  # when each step is done; otherwise the steps are only listed
    events: bool = False  # events still to come, as well as those that have happened
    enemies: bool = False  # who is whose enemy, among those given out
    only: tuple[str, ...] = ()  # names, to give out less than whole sides
    words: tuple[str, ...] = ()  # those of `own_words` that may go out

    @classmethod
    def default(cls, scenario: Scenario) -> Share:
        """The first side. With no sides to tell friend from foe, only the first person."""
        seen = [who.name for who in scenario.combatants if not who.hidden]
        sides = sides_of(scenario)[:1]
        if sides == ("",) and len(seen) > 1:
            return cls(sides, only=(seen[0],))
        return cls(sides)

    @classmethod
    def everything(cls, scenario: Scenario) -> Share:
        """All that may be given out, as for an exercise on a shipped example."""
        share = cls(sides_of(scenario), title=scenario.title, events=True, enemies=True)
        return replace(share, words=tuple(own_words(scenario, share)))

    def members(self, scenario: Scenario) -> list[Combatant]:
        """Those who are given out."""
        sides = set(map(name_key, self.sides))
        only = set(map(name_key, self.only))
        world = as_it_stands(scenario)  # someone who has changed sides goes out with the new one
        people = (replace(who, side=world.combatant(who.name).side) for who in scenario.combatants)
        on_side = (who for who in people if name_key(who.side) in sides and not who.hidden)
        return [who for who in on_side if not only or name_key(who.name) in only]


def sides_of(scenario: Scenario) -> tuple[str, ...]:
    """The sides that have someone to give out, in roster order. Those with no side come last."""
    world = as_it_stands(scenario)
    sides = dict.fromkeys(world.side_of(who.name) for who in scenario.combatants if not who.hidden)
    return tuple(sorted(sides, key=lambda side: side == ""))


def own_words(scenario: Scenario, share: Share) -> list[str]:
    """The words that go out only if ticked: marks' labels and, while anyone is hidden, any that the GM made up."""
    words = list(scenario.marks.values())
    if any(who.hidden for who in scenario.combatants):
        for who in share.members(scenario):
            words += written_for(scenario, who, share.plans)
    return list(dict.fromkeys(words))


def is_stand_in(who: Combatant) -> bool:
    """Whether this is only a name for someone else's steps to aim at."""
    return who == Combatant(who.name, actions=0)


def _is_hidden(scenario: Scenario, named: Reference) -> bool:
    """Whether it names a hidden combatant, or a side that is all hidden."""
    return bool(named.name) and all(scenario.combatant(name).hidden for name in scenario.meant_by(named))


def names_the_hidden(scenario: Scenario, step: Step) -> bool:
    """Whether a step aims at or heads for someone hidden.

    No rewording could keep that secret, so the players' copy of the plan ends before such a step.
    """
    return any(_is_hidden(scenario, named) for named in step.references if named.part is not Part.MOMENT)


def given_out(scenario: Scenario, share: Share) -> Scenario:
    """A playable scenario that holds what `share` names, and nothing else."""
    seen = _Seen(timeline_of(scenario), share).scenario()
    given = timed_part(seen, share.times)
    # Of the GM's two tables of costs, only the rows that these steps use go out.
    costs, rows = (pinned(replace(given, pinned=table), {}).pinned for table in (scenario.costs, scenario.pinned))
    return reread(replace(given, costs=costs, pinned=rows))


def mistimed(given: Timeline, whole: Timeline) -> list[StepResult]:
    """For each player, the first step whose times in the players' copy differ from those in the whole fight.

    This only warns the GM. Cutting the plans there would show the players whom a secret affects, and when.
    """

    def times(step: StepResult) -> object:
        return step.status, step.closed, step.spans, tuple(shot.at for shot in step.shots)

    first_wrong = []
    for lane in given.lanes:
        true_times = set(map(times, whole.lane(lane.name).steps))
        wrong = [step for step in lane.steps if times(step) not in true_times]
        first_wrong += wrong[:1]
    return first_wrong


def _only(record: object, fields: tuple[str, ...]) -> dict[str, Any]:
    """These fields of a record, as keywords for a copy of it."""
    return {field: getattr(record, field) for field in fields}


class _Seen:
    """Builds the fight as the players know it: their own sheets and plans, and what they have watched happen.

    Any other moment becomes `GMS_WORD`, and a target who is not given out becomes a name with no Actions.
    """

    def __init__(self, timeline: Timeline, share: Share) -> None:
        self._timeline = timeline
        self._share = share
        self._whole = timeline.scenario
        self._now = timeline.scenario.now
        self._members = {who.name: who for who in share.members(self._whole)}
        self._planners = [name for name in self._members if share.plans]  # those whose steps go out
        self._wording = Wording(self._whole, set(own_words(self._whole, share)) - set(share.words))

    def scenario(self) -> Scenario:
        people = [self._sheet(who) for who in self._members.values()]
        planned = Scenario(combatants=tuple(people), events=tuple(self._events()))
        targets = dict.fromkeys(step.target for step in planned.all_steps() if step.target)
        others = [name for name in targets if name not in self._planners]
        watched = (event for name in others for event in self._watched(self._timeline.lane(name)))
        return Scenario(
            title=self._share.title,
            system=self._whole.system,
            clock=self._whole.clock,
            conditions=self._whole.conditions,
            enemies=self._enemies(),
            combatants=(*people, *(Combatant(name, actions=0) for name in others)),
            events=(*watched, *planned.events),
        )

    def _enemies(self) -> Enemies:
        """Who is whose enemy, among those given out."""
        if not self._share.enemies:
            return ()
        world = self._timeline.world_at(self._now)
        groups = {name: world.party_of(name) for name in self._members}
        enemies: dict[str, tuple[str, ...]] = {}
        for name, group in groups.items():
            foes = dict.fromkeys(groups[foe] for foe in world.foes_of(name) if foe in groups)
            enemies[group] = tuple(foe for foe in foes if foe != group)
        return tuple((group, foes) for group, foes in enemies.items() if foes)

    def _sheet(self, who: Combatant) -> Combatant:
        """Someone with only the fields that may go out."""
        plan = self._steps(who.name, 0, len(who.plan)) if self._share.plans else ()
        weapon, sidearm = (self._gun(who, gun) for gun in (who.weapon, who.sidearm))
        return Combatant(**_only(who, SHEET), weapon=weapon, sidearm=sidearm, plan=plan, allocate=who.allocate)

    def _gun(self, who: Combatant, gun: Weapon | None) -> Weapon | None:
        if gun is None:
            return None
        return Weapon(self._wording.gun(who, gun.name), **_only(gun, GUN))

    def _steps(self, name: str, first: int, length: int) -> tuple[Step, ...]:
        """So many of someone's steps, from index `first`, up to any that names someone hidden."""
        steps = self._timeline.lane(name).steps[first : first + length]
        can_be_told = takewhile(lambda step: not names_the_hidden(self._whole, step.source), steps)
        return tuple(map(self._step, can_be_told))

    def _step(self, result: StepResult) -> Step:
        """A step as the players may see it. Its text is spelled anew, since as typed it may say more than it means."""
        act = result.source.act
        if isinstance(act, Shot | Wait) and act.until and not act.until.by_the_clock:
            until = self._moment(act.until)
            if isinstance(act, Wait) and result.end is not None and result.end <= self._now:
                until = Moment(result.end)  # they know when their wait ended, though not why
            act = replace(act, until=until)
        who = self._members[result.combatant]
        return respell(self._wording.step(who, Step("", act, result.source.move)))

    def _moment(self, moment: Moment) -> Moment:
        """The same moment, if the players may know what it is tied to, and otherwise `GMS_WORD`."""
        told = moment.changed(self._alternative)
        return GMS_WORD if GMS_WORD in told.alternatives else told

    def _alternative(self, moment: Moment) -> Moment:
        """As `_moment`, for one of those that "or" joins."""
        if moment.mark and not self._wording.tells(moment.mark):
            return GMS_WORD
        if moment.watched and _is_hidden(self._whole, moment.watched):
            return GMS_WORD
        if moment.who is None:
            return moment
        if moment.who not in self._planners:
            return GMS_WORD
        number = self._whole.awaited_step(moment)
        plan = self._members[moment.who].plan[:number]
        if len(plan) < number or any(names_the_hidden(self._whole, step) for step in plan):
            return GMS_WORD
        return Moment(moment.seconds, who=moment.who, step=number, shot=moment.shot)

    def _known_events(self) -> Iterator[tuple[int, Event, Moment]]:
        """Each event that has happened and, if ticked, each still to come: its index, itself, and when it is.

        One that has happened goes by the clock, since the players do not know what set it off.
        """
        past = {happening.index: happening for happening in self._timeline.happenings if happening.at <= self._now}
        for index, happening in past.items():
            yield index, happening.event, Moment(happening.at)
        for index, event in enumerate(self._whole.events):
            if self._share.events and index not in past and event.cancelled is None:
                at = self._moment(event.at)
                if at != GMS_WORD:
                    yield index, event, at

    def _subjects(self, event: Event, at: Moment) -> list[str]:
        """Whom an event acts on, as far as is known by the clock."""
        time = min(at.seconds, self._now) if at.by_the_clock else self._now
        left_down = self._timeline.left_down(event, time)
        return [name for name in self._whole.subjects(event) if name not in left_down]

    def _events(self) -> Iterator[Event]:
        """What happens to those whose plans go out, and the marks that they may be told of."""
        names = self._planners
        to_arrive = [name for name in names if not self._timeline.lane(name).has_arrived(0)]
        for index, event, at in self._known_events():
            if event.kind == EventKind.MARK and self._wording.tells(event.subject):
                yield Event("", EventKind.MARK, event.subject, at)
            if event.change:
                yield from self._changes(event, event.change, at)
                continue
            for name in self._subjects(event, at):
                if name in names:
                    steps_before = len(self._whole.steps_of(name, index))
                    orders = self._steps(name, steps_before, len(event.steps))
                    yield Event("", subject=name, at=at, steps=orders, **_only(event, EVENT))
                if name in to_arrive and event.kind == EventKind.ARRIVE:
                    to_arrive.remove(name)
        yield from (Event("", EventKind.ARRIVE, name, GMS_WORD) for name in to_arrive)
        for shot in self._timeline.shots:
            if shot.result is Roll.DOWN and shot.at <= self._now and shot.target in names:
                yield Event("", EventKind.DOWN, shot.target, Moment(shot.at))

    def _changes(self, event: Event, change: Change, at: Moment) -> Iterator[Event]:
        """A change of the conditions, or of a player's own figures or guns. One of side or of enemies is a secret."""
        if change.field in ("conditions", "skill", "falls", "sidearm") and at.by_the_clock and at.seconds <= self._now:
            at = Moment()  # so that their cards, which show the start, are up to date
        if change.field == "conditions":
            yield Event("", EventKind.CHANGE, at=at, change=change)
        elif change.field.partition(".")[0] in (*SKILLS, "load", "falls", "weapon", "sidearm"):
            for name in self._whole.subjects(event):
                if name in self._planners:
                    if event.gun:
                        change = Change(change.field, self._gun(self._members[name], event.gun))
                    yield Event("", EventKind.CHANGE, name, at, change=change)

    def _watched(self, lane: Lane) -> list[Event]:
        """The events of someone who is only a target: vanishing, showing, and what became of them while in sight."""
        times = {Fraction(0), *dict(lane.outs)}
        for vanished, showed in lane.unseen:
            times |= {vanished, showed or vanished}
        changes = []
        in_sight = True
        out = None  # how the players last saw them leave the fight, if they did
        for time in sorted(time for time in times if time <= self._now):
            # The players see someone leave the fight, even though leaving also takes them out of sight.
            seen_to_leave = in_sight and lane.out_at(time) is Out.LEFT
            if lane.out_at(time) != out and (lane.in_sight(time) or seen_to_leave):
                out = lane.out_at(time)
                changes.append((WAYS_OUT[out], Moment(time)))
            if lane.in_sight(time) != in_sight:
                in_sight = not in_sight
                kind = EventKind.SHOW if in_sight else EventKind.HIDE
                changes.append((kind, Moment(time)))
        for _, event, at in self._known_events():
            to_come = not at.by_the_clock or at.seconds > self._now
            if to_come and event.kind in SEEN_FROM_OUTSIDE and lane.name in self._subjects(event, at):
                changes.append((event.kind, at))
                if event.kind == EventKind.SHOW:
                    in_sight = True
        if not in_sight:
            changes.append((EventKind.SHOW, GMS_WORD))  # they may show again, at a time that is not known
        return [Event("", kind, lane.name, at) for kind, at in changes]
