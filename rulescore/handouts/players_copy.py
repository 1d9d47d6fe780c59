"""What the GM gives out, as a scenario of its own.

It is built up from the fields named here, so anything else is a secret. All that players get is made from it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

from rulescore.core.edits.references import reread
from rulescore.core.files.pinning import pinned
from rulescore.core.model.scenario import Combatant, Enemies, Event, EventKind, Roll, Scenario, Weapon
from rulescore.core.model.steps import Among, Moment, Shot, Step, Wait
from rulescore.core.model.words import name_key
from rulescore.core.notation.spelling import respell
from rulescore.core.rules.results.timeline import Lane, Out, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.handouts.own_words import Wording, written_for
from rulescore.handouts.timed_part import GMS_WORD, timed_part

SKILLS = ("athletics", "running", "quickdraw", "strength", "intelligence", "agility", "skill")
SHEET = ("name", "side", "actions", *SKILLS, "load", "posture", "cover", "position", "falls")
GUN = ("capacity", "loaded", "rate", "feed", "reload", "drawn", "aim", "burst")
EVENT = ("kind", "actions", "posture", "position", "to_hit")
WAYS_OUT = {
    Out.DOWN: EventKind.DOWN,
    Out.SURRENDERED: EventKind.SURRENDER,
    Out.LEFT: EventKind.LEAVE,
    None: EventKind.UP,
}
SEEN_FROM_OUTSIDE = (EventKind.HIDE, EventKind.SHOW, *WAYS_OUT.values())


@dataclass(frozen=True)
class Share:
    """The GM's choice. Whoever is marked hidden is never part of it."""

    sides: tuple[str, ...]  # "" stands for those with no side
    title: str = ""
    plans: bool = True
    times: bool = True
    events: bool = False  # also those that have not happened yet
    enemies: bool = False  # who is whose enemy, among those given out
    only: tuple[str, ...] = ()  # names, to give out less than whole sides
    words: tuple[str, ...] = ()  # those of `own_words` that may go out

    @classmethod
    def default(cls, scenario: Scenario) -> Share:
        """The first side. With no sides to tell friend from foe, only the first person."""
        seen = [who.name for who in scenario.combatants if not who.hidden]
        sides = sides_of(scenario)[:1]
        return cls(sides, only=(seen[0],) if sides == ("",) and len(seen) > 1 else ())

    @classmethod
    def everything(cls, scenario: Scenario) -> Share:
        share = cls(sides_of(scenario), title=scenario.title, events=True, enemies=True)
        return replace(share, words=tuple(own_words(scenario, share)))

    def members(self, scenario: Scenario) -> list[Combatant]:
        sides, only = set(map(name_key, self.sides)), set(map(name_key, self.only))
        on_side = (who for who in scenario.combatants if name_key(who.side) in sides and not who.hidden)
        return [who for who in on_side if not only or name_key(who.name) in only]


def sides_of(scenario: Scenario) -> tuple[str, ...]:
    """The sides that have someone to give out, in roster order. Those with no side come last."""
    sides = dict.fromkeys(scenario.side_of(who.name) for who in scenario.combatants if not who.hidden)
    return tuple(sorted(sides, key=lambda side: side == ""))


def own_words(scenario: Scenario, share: Share) -> list[str]:
    """Those that go out only if ticked: a mark's label and, while anyone is hidden, any that might be about them."""
    found = list(scenario.marks.values())
    if any(who.hidden for who in scenario.combatants):
        found += [words for who in share.members(scenario) for words in written_for(scenario, who, share.plans)]
    return list(dict.fromkeys(found))


def is_stand_in(who: Combatant) -> bool:
    """Whether this is only a name for someone else's steps to aim at."""
    return who == Combatant(who.name, actions=0)


def names_the_hidden(scenario: Scenario, step: Step) -> bool:
    """Such a step cannot be told in any words, so a plan is given out as if it ended there."""
    named: list[tuple[str, ...]] = [(name,) for name in (step.target, step.quarry) if name]
    if isinstance(step.act, Shot) and step.act.among is Among.SIDE:
        named.append(scenario.members(step.act.target))
    return any(all(scenario.combatant(name).hidden for name in group) for group in named)


def given_out(scenario: Scenario, share: Share) -> Scenario:
    """A playable scenario that holds what `share` names, and nothing else."""
    given = timed_part(_Seen(simulate(scenario), share).scenario(), share.times)
    costs, rows = (pinned(replace(given, pinned=table), {}).pinned for table in (scenario.costs, scenario.pinned))
    return reread(replace(given, costs=costs, pinned=rows))


def mistimed(given: Timeline, whole: Timeline) -> list[StepResult]:
    """Each one's first step that goes otherwise in the whole fight, because of something that is kept back."""

    def times(step: StepResult) -> object:
        return step.status, step.closed, step.spans, tuple(shot.at for shot in step.shots)

    found = []
    for lane in given.lanes:
        true = set(map(times, whole.lane(lane.name).steps))
        found += [step for step in lane.steps if times(step) not in true][:1]
    return found


def _only(record: object, fields: tuple[str, ...]) -> dict[str, Any]:
    return {field: getattr(record, field) for field in fields}


class _Seen:
    """The members' own sheets and plans, and what they have watched happen. Any other moment is the GM's word."""

    def __init__(self, timeline: Timeline, share: Share) -> None:
        self._timeline, self._share = timeline, share
        self._whole, self._now = timeline.scenario, timeline.scenario.now
        self._members = {who.name: who for who in share.members(self._whole)}
        self._planners = list(self._members) if share.plans else []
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
            enemies=self._enemies() if self._share.enemies else (),
            combatants=(*people, *(Combatant(name, actions=0) for name in others)),
            events=(*watched, *planned.events),
        )

    def _enemies(self) -> Enemies:
        groups = {name: self._whole.side_of(name) or name for name in self._members}
        enemies: dict[str, tuple[str, ...]] = {}
        for name, group in groups.items():
            foes = dict.fromkeys(groups[foe] for foe in self._whole.foes_of(name) if foe in groups)
            enemies[group] = tuple(foe for foe in foes if foe != group)
        return tuple((group, foes) for group, foes in enemies.items() if foes)

    def _sheet(self, who: Combatant) -> Combatant:
        plan = self._steps(who.name, 0, len(who.plan)) if self._share.plans else ()
        weapon, sidearm = (self._gun(who, gun) for gun in (who.weapon, who.sidearm))
        return Combatant(**_only(who, SHEET), weapon=weapon, sidearm=sidearm, plan=plan, allocate=who.allocate)

    def _gun(self, who: Combatant, gun: Weapon | None) -> Weapon | None:
        return gun and Weapon(self._wording.gun(who, gun.name), **_only(gun, GUN))

    def _steps(self, name: str, first: int, length: int) -> tuple[Step, ...]:
        steps = self._timeline.lane(name).steps[first : first + length]
        return tuple(map(self._step, takewhile(lambda step: not names_the_hidden(self._whole, step.source), steps)))

    def _step(self, result: StepResult) -> Step:
        """Its text is spelled anew, since as typed it may say more than it means."""
        act = result.source.act
        if isinstance(act, Shot | Wait) and act.until and not act.until.by_the_clock:
            over = isinstance(act, Wait) and result.end is not None and result.end <= self._now
            act = replace(act, until=Moment(result.end or Fraction(0)) if over else self._moment(act.until))
        return respell(self._wording.step(self._members[result.combatant], Step("", act, result.source.move)))

    def _moment(self, moment: Moment) -> Moment:
        if moment.mark:
            return Moment(moment.seconds, mark=moment.mark) if self._wording.tells(moment.mark) else GMS_WORD
        if moment.who is None:
            return moment
        number = self._whole.awaited_step(moment)
        plan = self._members[moment.who].plan[:number] if moment.who in self._planners else ()
        if len(plan) < number or any(names_the_hidden(self._whole, step) for step in plan):
            return GMS_WORD
        return Moment(moment.seconds, who=moment.who, step=number)

    def _when(self) -> Iterator[tuple[int, Event, Moment]]:
        """The players know when things happened to them, though not what set them off."""
        past = {each.index: each for each in self._timeline.happenings if each.at <= self._now}
        for index, each in past.items():
            yield index, each.event, Moment(each.at)
        for index, event in enumerate(self._whole.events):
            if self._share.events and index not in past and (at := self._moment(event.at)) != GMS_WORD:
                yield index, event, at

    def _events(self) -> Iterator[Event]:
        names = self._planners
        to_arrive = [name for name in names if not self._timeline.lane(name).has_arrived(0)]
        for index, event, at in self._when():
            if event.kind == EventKind.MARK and self._wording.tells(event.subject):
                yield Event("", EventKind.MARK, event.subject, at)
            for name in self._whole.subjects(event):
                if name in names:
                    orders = self._steps(name, len(self._whole.steps_of(name, index)), len(event.steps))
                    yield Event("", subject=name, at=at, steps=orders, **_only(event, EVENT))
                if name in to_arrive and event.kind == EventKind.ARRIVE:
                    to_arrive.remove(name)
        yield from (Event("", EventKind.ARRIVE, name, GMS_WORD) for name in to_arrive)
        for shot in self._timeline.shots:
            if shot.result is Roll.DOWN and shot.at <= self._now and shot.target in names:
                yield Event("", EventKind.DOWN, shot.target, Moment(shot.at))

    def _watched(self, lane: Lane) -> list[Event]:
        """Of someone who is only a target: when they vanished and showed, and what became of them while in sight."""
        times = {Fraction(0), *(time for span in lane.unseen for time in span if time), *dict(lane.outs)}
        seen, in_sight, out = [], True, None
        for time in sorted(time for time in times if time <= self._now):
            # Whoever leaves is seen to, though that takes them out of sight.
            watched = lane.in_sight(time) or (in_sight and lane.out_at(time) is Out.LEFT)
            if watched and lane.out_at(time) != out:
                out = lane.out_at(time)
                seen.append((WAYS_OUT[out], Moment(time)))
            if lane.in_sight(time) != in_sight:
                in_sight = not in_sight
                seen.append((EventKind.SHOW if in_sight else EventKind.HIDE, Moment(time)))
        for _, event, at in self._when():
            to_come = not at.by_the_clock or at.seconds > self._now
            if to_come and event.kind in SEEN_FROM_OUTSIDE and lane.name in self._whole.subjects(event):
                seen.append((event.kind, at))
                in_sight = in_sight or event.kind == EventKind.SHOW
        if not in_sight:
            seen.append((EventKind.SHOW, GMS_WORD))
        return [Event("", kind, lane.name, at) for kind, at in seen]
