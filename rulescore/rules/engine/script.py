"""All that can be worked out before a fight is played, so that many runs of it can share the work."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

from ...model.problems import Mistake
from ...model.scenario import Combatant, EventKind
from ...model.steps import Effect, Moment, Shot, Step, Wait, Way
from .. import acts
from ..acts import Bill
from ..odds import Odds
from ..systems import Billing
from ..targets import possible_targets
from .ticks import shared_ticks

ENDLESS = 10**9  # the cost of a move to someone, until it reaches them


class Trigger(NamedTuple):
    """A moment: `delay` after the start or, given `who`, after their step of that number is done."""

    delay: int
    who: str | None = None
    step: int = 0


class Worth(NamedTuple):
    """What is known of a shot before it is rolled."""

    metres: Fraction | None = None
    odds: Odds | None = None
    probability: float = 0
    lacking: Mistake | None = None


class Line(NamedTuple):
    """One step of a plan, or of some orders."""

    step: Step
    bill: Bill
    uses: frozenset[str]
    effect: Effect
    until: Trigger | None
    pool: frozenset[str] | None  # whom a standing order may fire at
    event: int | None  # the orders that bring it


class Role(NamedTuple):
    who: Combatant
    actions: int
    drawn: bool
    late: bool
    spot: float | None
    lines: list[Line]


class Script:
    def __init__(self, billing: Billing) -> None:
        self.billing = billing
        self.scenario = scenario = billing.scenario
        self.system = billing.system
        grants = {who.name: self.system.grant(who) for who in scenario.combatants}
        self.ticks = shared_ticks(self.system.clock(scenario), self._ticks_in_a_second(set(grants.values())))
        self._lines: dict[object, Line] = {}
        self._pools: dict[object, frozenset[str]] = {}
        self.worths: dict[object, Worth] = {}
        self.rankings: dict[object, list[str]] = {}  # of targets, while nobody has moved
        late = {event.subject for event in scenario.events if event.kind == EventKind.ARRIVE}
        self.roles = {
            who.name: Role(
                who=who,
                actions=grants[who.name],
                drawn=acts.drawn_at_start(scenario, who),
                spot=float(who.position.metric) if who.position else None,
                late=who.name in late,
                lines=[self._line(who, step, None) for step in who.plan],
            )
            for who in scenario.combatants
        }
        for index, event in enumerate(scenario.events):
            for step in event.steps:
                role = self.roles[event.subject]
                role.lines.append(self._line(role.who, step, index))
        self.event_triggers = [self.trigger(event.at, index) for index, event in enumerate(scenario.events)]

    @cached_property
    def hunters(self) -> dict[str, list[str]]:
        """For each combatant, those with a standing order that could pick them."""
        hunters: dict[str, list[str]] = {name: [] for name in self.roles}
        for name, role in self.roles.items():
            for prey in frozenset().union(*{line.pool for line in role.lines if line.pool}):
                hunters[prey].append(name)
        return hunters

    def _ticks_in_a_second(self, grants: set[int]) -> int:
        times = [event.at.seconds for event in self.scenario.events]
        for step in self.scenario.all_steps():
            if step.moment:
                times.append(step.moment.seconds)
            elif isinstance(step.act, Wait):
                times.append(step.act.seconds)
        actions = (grants | {event.actions for event in self.scenario.events}) - {0}
        return lcm(2, *actions, *{time.denominator for time in times})

    def _line(self, who: Combatant, step: Step, event: int | None) -> Line:
        key = (step.text, self.billing.kits[who.name], who.side, event)
        if key not in self._lines:
            self._lines[key] = self._new_line(who, step, event)
        return self._lines[key]

    def _new_line(self, who: Combatant, step: Step, event: int | None) -> Line:
        moment, act = step.moment, step.act
        return Line(
            step=step,
            bill=self.bill(who, step),
            uses=acts.uses(self.scenario, step),
            effect=acts.effect_of(self.scenario, who, step),
            until=self.trigger(moment, event or 0) if moment else None,
            pool=self._pool(who, act) if isinstance(act, Shot) and act.keep_firing else None,
            event=event,
        )

    def _pool(self, who: Combatant, shot: Shot) -> frozenset[str]:
        key = (shot.among, shot.target, who.side)
        if key not in self._pools:
            self._pools[key] = frozenset(possible_targets(self.scenario, who.side, shot))
        return self._pools[key]

    def bill(self, who: Combatant, step: Step, loaded: int | None = None) -> Bill:
        bill = self.billing.of(who, step, loaded)
        if step.move and step.move.heading and step.move.heading.way == Way.TO:
            return bill._replace(cost=ENDLESS + bill.act_cost, move_cost=ENDLESS, metres=bill.pace * ENDLESS)
        return bill

    def trigger(self, moment: Moment, earlier_events: int) -> Trigger:
        delay = self.ticks.of(moment.seconds)
        if moment.who is None:
            return Trigger(delay)
        name = self.scenario.combatant(moment.who).name
        return Trigger(delay, name, self.scenario.awaited_step(moment, earlier_events))
