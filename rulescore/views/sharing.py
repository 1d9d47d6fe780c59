"""What the GM gives out, as a scenario of its own.

Everything that players get is made from that scenario, so it cannot tell what was never put into it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from ..edits import roster
from ..edits.references import reread
from ..files.pinning import pinned
from ..model.problems import Mistake
from ..model.scenario import Combatant, Event, EventKind, Roll, Scenario
from ..model.steps import Among, Moment, Shot, Step, Wait
from ..model.words import name_key
from ..notation.spelling import respell, respell_event
from ..rules.simulate import simulate
from .own_words import side_names, step_without, weapon_without, written_for

UNSEEN = "someone unseen"
GMS_WORD = Moment(who="the GM’s word")
SEEN_FROM_OUTSIDE = (EventKind.HIDE, EventKind.SHOW, EventKind.DOWN, EventKind.UP)


@dataclass(frozen=True)
class Share:
    """The GM's choice. Whoever is marked hidden is never part of it."""

    sides: tuple[str, ...]  # "" stands for those with no side
    title: str = ""
    plans: bool = True
    events: bool = False  # also those that have not happened yet
    only: tuple[str, ...] = ()  # names, to give out less than whole sides
    words: frozenset[str] = frozenset()  # those of `own_words` that may go out

    @classmethod
    def default(cls, scenario: Scenario) -> Share:
        """The first side. With no sides to tell friend from foe, only the first person."""
        seen = [who.name for who in scenario.combatants if not who.hidden]
        sides = sides_of(scenario)[:1]
        return cls(sides, only=(seen[0],) if sides == ("",) and len(seen) > 1 else ())

    @classmethod
    def everything(cls, scenario: Scenario) -> Share:
        share = cls(sides_of(scenario), title=scenario.title, events=True)
        return replace(share, words=frozenset(own_words(scenario, share)))

    def includes(self, who: Combatant) -> bool:
        on_side = name_key(who.side) in map(name_key, self.sides)
        named = not self.only or name_key(who.name) in map(name_key, self.only)
        return on_side and named and not who.hidden


def sides_of(scenario: Scenario) -> tuple[str, ...]:
    """The sides that have someone to give out, in roster order. Those with no side come last."""
    sides: dict[str, str] = {}
    for who in scenario.combatants:
        if not who.hidden:
            sides.setdefault(name_key(who.side), who.side)
    return tuple(sorted(sides.values(), key=lambda side: side == ""))


def own_words(scenario: Scenario, share: Share) -> list[str]:
    """The GM's own words in what `share` names. While anyone is hidden, any of them might be about that person."""
    if not any(who.hidden for who in scenario.combatants):
        return []
    members = filter(share.includes, scenario.combatants)
    found = [words for who in members for words in written_for(scenario, who, share.plans)]
    if share.events:
        found += [event.subject for event in scenario.events if event.kind == EventKind.MARK]
    return list(dict.fromkeys(found))


def _stand_in(name: str) -> Combatant:
    return Combatant(name, actions=0)


def is_stand_in(who: Combatant) -> bool:
    """Whether this is only a name for someone else's steps to aim at."""
    return who == _stand_in(who.name)


def given_out(scenario: Scenario, share: Share) -> Scenario:
    """A playable scenario that holds what `share` names, and nothing else."""
    giving = _Giving(scenario, share)
    events = giving.events(future=share.events)
    people = [giving.sheet(who) for who in giving.members]
    given = Scenario(
        title=share.title,
        system=scenario.system,
        clock=scenario.clock,
        conditions=scenario.conditions,
        combatants=tuple(people),
        events=events,
    )

    targets = dict.fromkeys(step.target for step in given.all_steps() if step.target)
    stand_ins = [_stand_in(name) for name in targets if name not in given.names]
    given = replace(given, combatants=(*people, *stand_ins))
    events = tuple(event for event in events if event.kind == EventKind.MARK or event.subject in given.names)
    given = replace(given, events=events)

    used_costs = pinned(replace(given, pinned=scenario.costs), {}).pinned
    used_rows = pinned(replace(given, pinned=scenario.pinned), {}).pinned
    given = reread(replace(given, costs=used_costs, pinned=used_rows))
    for index in range(len(people)):
        given = roster.affordable(given, index)
    return given


class _Giving:
    """Which steps and events of the members can be timed without anyone else, and in what words."""

    def __init__(self, scenario: Scenario, share: Share) -> None:
        self._scenario = scenario
        self.members = [who for who in scenario.combatants if share.includes(who)]
        planners = self.members if share.plans else []
        self._hidden = {who.name for who in scenario.combatants if who.hidden}
        self._withheld = set(own_words(scenario, share)) - share.words
        self._side_names = side_names(sides_of(Scenario(combatants=tuple(self.members))), self._withheld)
        self._happened = {event: Fraction(0) for event in scenario.events if event.steps and event.at == Moment()}
        self._felled: list[Event] = []
        self._sides = {who.name: name_key(who.side) for who in planners}
        self._plans = {who.name: who.plan for who in planners}
        if scenario.now:
            self._recall_the_past()
        self._lengths = {name: len(plan) for name, plan in self._plans.items()}
        # Cutting one plan short may strand a wait in another.
        while (shorter := {name: self._timed(name, plan) for name, plan in self._plans.items()}) != self._lengths:
            self._lengths = shorter
        self._untimed = {name: plan[self._lengths[name] :] for name, plan in self._plans.items()}

    def _recall_the_past(self) -> None:
        """The players know when things happened to them, though not what set them off."""
        timeline, now = simulate(self._scenario), self._scenario.now
        self._happened = {each.event: each.at for each in timeline.happenings if each.at <= now}
        for shot in timeline.shots:
            if shot.result is Roll.DOWN and shot.at <= now and shot.target not in self._hidden:
                self._felled.append(respell_event(Event("", EventKind.DOWN, shot.target, Moment(shot.at))))
        for name, plan in self._plans.items():
            steps = []
            for step, result in zip(plan, timeline.lane(name).steps, strict=False):
                over = result.end is not None and result.end <= now
                if over and isinstance(step.act, Wait) and step.act.until and step.act.until.who:
                    step = respell(replace(step, act=Wait(Moment(result.end or Fraction(0)))))
                steps.append(step)
            self._plans[name] = tuple(steps)

    def _knows(self, moment: Moment) -> bool:
        if moment.who is None:
            return True
        try:
            return self._scenario.awaited_step(moment) <= self._lengths.get(moment.who, 0)
        except Mistake:
            return False

    def _stands_alone(self, name: str, step: Step) -> bool:
        """Whether a step of theirs can be timed without anyone who is left out."""
        if step.moment and not self._knows(step.moment):
            return False
        if isinstance(step.act, Shot) and step.act.keep_firing and step.target in self._hidden:
            return False
        if step.move and step.move.heading and step.move.heading.who not in self._plans:
            return False
        if isinstance(step.act, Shot) and step.act.among is Among.SIDE:
            return name_key(step.act.target) in self._sides.values()
        if isinstance(step.act, Shot) and step.act.among is Among.ENEMY:
            return any(side != self._sides[name] for side in self._sides.values())
        return True

    def _timed(self, name: str, steps: tuple[Step, ...]) -> int:
        """How many steps come before the first that hangs on someone left out."""
        return next((index for index, step in enumerate(steps) if not self._stands_alone(name, step)), len(steps))

    def _moment(self, moment: Moment) -> Moment:
        """The words of a step may be kept back, so it is awaited by its number."""
        if moment.like is None or not self._hidden:
            return moment
        return replace(moment, step=self._scenario.awaited_step(moment), like=None)

    def _step(self, name: str, step: Step) -> Step:
        act, move = step.act, step.move
        if isinstance(act, Shot) and step.target in self._hidden:
            act = replace(act, target=UNSEEN, hold=False, range=None, conditions=(), chance=None)
        if isinstance(act, Shot) and act.among is Among.SIDE and self._hidden:
            side = self._side_names.get(name_key(act.target), "")
            act = replace(act, target=side, among=Among.SIDE if side else Among.ENEMY)
        if isinstance(act, Shot | Wait) and act.until:
            act = replace(act, until=self._moment(act.until) if self._knows(act.until) else GMS_WORD)
        if move and move.heading and move.heading.who in self._hidden:
            move = replace(move, heading=replace(move.heading, who=UNSEEN))
        told = replace(step, act=act, move=move)
        told = step_without(self._scenario, self._scenario.combatant(name), told, self._withheld)
        # As typed, a step may say more than it means: "reload Zeb’s gun".
        return respell(told) if self._hidden or told != step else step

    def sheet(self, who: Combatant) -> Combatant:
        """After `events`, which finds the orders that cannot be timed."""
        length = self._lengths.get(who.name, 0)
        plan = tuple(self._step(who.name, step) for step in self._plans.get(who.name, ())[:length])
        untimed = "; ".join(self._step(who.name, step).text for step in self._untimed.get(who.name, ()))
        return replace(
            who,
            side=self._side_names[name_key(who.side)] if self._hidden else who.side,
            weapon=weapon_without(who.weapon, self._withheld),
            notes=f"Then, timed at the table: {untimed}" if untimed else "",
            extra=(),
            plan=plan,
            allocate=tuple((turn, row[:length]) for turn, row in who.allocate if length),
        )

    def _timed_orders(self, event: Event) -> tuple[Step, ...]:
        """The rest join their untimed steps, as do all that must wait behind those."""
        ahead = () if event.kind == EventKind.NEW_ORDERS else self._untimed[event.subject]
        length = 0 if ahead else self._timed(event.subject, event.steps)
        self._untimed[event.subject] = ahead + event.steps[length:]
        return event.steps[:length]

    def events(self, future: bool) -> tuple[Event, ...]:
        given = list(self._felled)
        for event in self._scenario.events:
            if event.kind == EventKind.MARK:
                theirs = future and self._knows(event.at) and event.subject not in self._withheld
            elif event.subject in self._plans:
                theirs = True
            else:
                theirs = event.kind in SEEN_FROM_OUTSIDE and event.subject not in self._hidden
            if not theirs or event.unread:
                continue
            if future and self._knows(event.at):
                at = self._moment(event.at)
            elif event in self._happened:
                at = Moment(self._happened[event])
            else:
                continue
            timed = self._timed_orders(event) if event.steps else ()
            if event.kind == EventKind.MORE_ORDERS and not timed:
                continue
            told = replace(event, at=at, steps=tuple(self._step(event.subject, step) for step in timed))
            given.append(respell_event(told) if self._hidden or told != event else event)
        return tuple(given)
