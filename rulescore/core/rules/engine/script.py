"""All that can be worked out before a fight is played, so that many runs of it can share the work."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, PlayedShot
from rulescore.core.model.steps import Effect, Load, Mark, Moment, Shot, Step, Wait
from rulescore.core.model.words import name_key
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill, State
from rulescore.core.rules.engine.ticks import shared_ticks
from rulescore.core.rules.facts import arriving
from rulescore.core.rules.odds import Odds
from rulescore.core.rules.pose import POSTURE_AFTER, STANCES
from rulescore.core.rules.systems import Billing
from rulescore.core.rules.targets import possible_targets

ENDLESS = 10**9  # the cost of a move to someone, until it reaches them


class StepsDone(NamedTuple):
    """The first of these steps of theirs to be done."""

    who: str
    numbers: tuple[int, ...]


Cue = StepsDone | str  # or a mark, by the `name_key` of its label


class Trigger(NamedTuple):
    """A moment: `delay` after the start or, given a `cue`, after that first comes."""

    delay: int
    cue: Cue | None = None


class ShotOdds(NamedTuple):
    """What is known of a shot before it is rolled."""

    metres: Fraction | None = None
    odds: Odds | None = None
    probability: float = 0
    lacking: Mistake | None = None


class PlannedStep(NamedTuple):
    """One step of a plan, or of some orders."""

    step: Step
    bill: Bill
    uses: frozenset[str]
    effect: Effect
    gun: int | None  # which of their guns it takes up
    varies: bool  # whether it depends on how they are as it starts
    until: Trigger | None
    pool: frozenset[str] | None  # whom a standing order may fire at
    event: int | None  # the orders that bring it


class Role(NamedTuple):
    who: Combatant
    tie_name: str
    actions: int
    in_hand: int | None
    late: bool
    spot: float | None
    lines: list[PlannedStep]


class Script:
    def __init__(self, billing: Billing) -> None:
        self.billing = billing
        self.scenario = scenario = billing.scenario
        self.system = billing.system
        grants = {who.name: billing.grant(who) for who in scenario.combatants}
        self.ticks = shared_ticks(self.system.clock(scenario), self._ticks_in_a_second(set(grants.values())))
        self._lines: dict[object, PlannedStep] = {}
        self._pools: dict[object, frozenset[str]] = {}
        self.worths: dict[object, ShotOdds] = {}
        self.rankings: dict[object, list[str]] = {}  # of targets, while nobody has moved
        self.cues: dict[tuple[str, int], list[StepsDone]] = {}  # what each step brings on when it is done
        late = arriving(scenario, scenario.events)
        self.roles = {
            who.name: Role(
                who=who,
                tie_name=scenario.tie_name(who.name),
                actions=grants[who.name],
                in_hand=acts.in_hand_at_start(scenario, who),
                spot=float(who.position.metric) if who.position else None,
                late=who.name in late,
                lines=[self._line(who, step, None) for step in who.plan],
            )
            for who in scenario.combatants
        }
        for index, event in enumerate(scenario.events):
            for role in (self.roles[name] for name in scenario.subjects(event)):
                role.lines.extend(self._line(role.who, step, index) for step in event.steps)
        self.event_triggers = {
            index: self.trigger(event.at, index) for index, event in enumerate(scenario.events) if not event.at.untimed
        }

    @cached_property
    def hunters(self) -> dict[str, list[str]]:
        """For each combatant, those with a standing order that could pick them."""
        hunters: dict[str, list[str]] = {name: [] for name in self.roles}
        for name, role in self.roles.items():
            for prey in frozenset().union(*{line.pool for line in role.lines if line.pool}):
                hunters[prey].append(name)
        return hunters

    @cached_property
    def played_shots(self) -> dict[tuple[Fraction, str], list[PlayedShot]]:
        """By when they were fired, and by whom."""
        played: dict[tuple[Fraction, str], list[PlayedShot]] = {}
        for shot in self.scenario.play.shots:
            played.setdefault((shot.at, shot.shooter), []).append(shot)
        return played

    @cached_property
    def added(self) -> dict[str, Fraction]:
        """T5: the time on the clock at which each was put in the roster. Until then, nobody waited for them."""
        added = dict.fromkeys(self.roles, self.scenario.now if self.scenario.in_play else Fraction(0))
        for at, setup in reversed(self.scenario.play.setups):
            added |= dict.fromkeys(setup.names, at)
        return added

    def _ticks_in_a_second(self, grants: set[int]) -> int:
        times = [event.at.seconds for event in self.scenario.events]
        for step in self.scenario.all_steps():
            if step.moment:
                times.append(step.moment.seconds)
            elif isinstance(step.act, Wait):
                times.append(step.act.seconds)
            elif isinstance(step.act, Mark):
                times.append(step.act.delay)
        actions = (grants | {event.actions for event in self.scenario.events}) - {0}
        return lcm(2, *actions, *{time.denominator for time in times})

    def _line(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        key = (step.text, self.billing.kits[who.name], self._party(who), event)
        if key not in self._lines:
            self._lines[key] = self._new_line(who, step, event)
        return self._lines[key]

    def _new_line(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        moment, act, effect = step.moment, step.act, acts.effect_of(self.scenario, who, step)
        return PlannedStep(
            step=step,
            bill=self.bill(who, step),
            uses=acts.uses(self.scenario, step),
            effect=effect,
            gun=acts.gun_taken_up(self.scenario, who, step),
            varies=bool(step.move or who.sidearm or effect in (*POSTURE_AFTER, *STANCES) or isinstance(act, Load)),
            until=self.trigger(moment, event or 0) if moment else None,
            pool=self._pool(who, act) if isinstance(act, Shot) and act.keep_firing else None,
            event=event,
        )

    def _party(self, who: Combatant) -> tuple[str, str]:
        """The same for all who have the same enemies."""
        return who.side, who.name if self.scenario.enemies and not who.side else ""

    def _pool(self, who: Combatant, shot: Shot) -> frozenset[str]:
        key = (shot.among, shot.target, self._party(who))
        if key not in self._pools:
            self._pools[key] = frozenset(possible_targets(self.scenario, who.name, shot))
        return self._pools[key]

    def bill(self, who: Combatant, step: Step, state: State | None = None) -> Bill:
        bill = self.billing.of(who, step) if state is None else self.billing.given(who, step, state)
        if step.move and step.move.open_ended:
            return bill._replace(cost=ENDLESS + bill.act_cost, move_cost=ENDLESS, metres=bill.pace * ENDLESS)
        return bill

    def trigger(self, moment: Moment, earlier_events: int) -> Trigger:
        delay = self.ticks.of(moment.seconds)
        if moment.mark is not None:
            return Trigger(delay, name_key(self.scenario.mark(moment.mark)))
        if moment.who is None:
            return Trigger(delay)
        cue = StepsDone(self.scenario.combatant(moment.who).name, self.scenario.awaited_steps(moment, earlier_events))
        for number in cue.numbers:
            self.cues.setdefault((cue.who, number), []).append(cue)
        return Trigger(delay, cue)

    def cue_words(self, cue: Cue) -> str:
        return f'"{self.scenario.marks[cue]}"' if isinstance(cue, str) else f"{cue.who} step {cue.numbers[0]}"
