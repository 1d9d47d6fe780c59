"""All that can be worked out before a fight is played, so that many runs of it can share the work."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import PlayedShot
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

ENDLESS = 10**9  # stands for infinity: the cost of "move to Crowe" until the mover gets there


class StepsDone(NamedTuple):
    """A cue that comes as soon as `who` finishes any one of the steps with these numbers."""

    who: str
    numbers: tuple[int, ...]


# Something whose time is found only by playing: a step being done, or a mark, by the `name_key` of its label.
Cue = StepsDone | str


class Trigger(NamedTuple):
    """A moment in ticks: `delay` after the start or, given a `cue`, after that first comes."""

    delay: int
    cue: Cue | None = None


class ShotOdds(NamedTuple):
    """What is known of a shot before it is rolled."""

    metres: Fraction | None = None
    odds: Odds | None = None
    probability: float = 0  # that of `odds`, as a float for speed
    lacking: Mistake | None = None  # why it has no odds


class PlannedStep(NamedTuple):
    """One step of a plan, or of some orders, with all that can be looked up about it beforehand."""

    step: Step
    bill: Bill
    uses: frozenset[str]  # hands, legs, or both
    effect: Effect
    gun: int | None  # the index in `who.guns` of the gun that it draws
    varies: bool  # whether its cost or effect depends on their posture, gun or position when it starts
    until: Trigger | None  # what ends a wait or a standing order
    pool: frozenset[str] | None  # whom a standing order may fire at
    event: int | None  # the index of the event that orders it; None for a step of their plan


class Role(NamedTuple):
    """One combatant's part in the script: how they start, and every step that they may take."""

    who: Combatant
    tie_name: str  # the name by which they are sorted to break a tie
    actions: int  # what each turn grants them at the start
    allocation: dict[int, tuple[int, ...]]  # by Phase, the most that each step may take
    in_hand: int | None  # the index in `who.guns` of the gun that is drawn
    arrives_later: bool
    spot: float | None  # their position, as a float for speed
    steps: list[PlannedStep]


class Script:
    """A checked scenario made ready to play, with the caches that all its runs share."""

    def __init__(self, billing: Billing) -> None:
        self.billing = billing
        self.scenario = scenario = billing.scenario
        self.system = billing.system
        grants = {who.name: billing.grant(who) for who in scenario.combatants}
        self.ticks = shared_ticks(self.system.clock(scenario), self._ticks_in_a_second(set(grants.values())))
        self._planned: dict[object, PlannedStep] = {}
        self._pools: dict[object, frozenset[str]] = {}
        self.known_odds: dict[object, ShotOdds] = {}  # by a shot's circumstances
        self.rankings: dict[object, list[str]] = {}  # standing orders' targets, nearest first, while nobody has moved
        self.cues: dict[tuple[str, int], list[StepsDone]] = {}  # what each step brings on when it is done
        late = arriving(scenario, scenario.events)
        self.roles = {
            who.name: Role(
                who=who,
                tie_name=scenario.tie_name(who.name),
                actions=grants[who.name],
                in_hand=acts.in_hand_at_start(scenario, who),
                spot=float(who.position.metric) if who.position else None,
                arrives_later=who.name in late,
                allocation=self.system.fixed_turns(who),
                steps=[self._plan(who, step, None) for step in who.plan],
            )
            for who in scenario.combatants
        }
        for index, event in enumerate(scenario.events):
            for name in scenario.subjects(event):
                role = self.roles[name]
                role.steps.extend(self._plan(role.who, step, index) for step in event.steps)
        self.event_triggers = {
            index: self.trigger(event.at, index) for index, event in enumerate(scenario.events) if not event.at.untimed
        }

    @cached_property
    def hunters(self) -> dict[str, list[str]]:
        """For each combatant, those with a standing order that could pick them."""
        hunters: dict[str, list[str]] = {name: [] for name in self.roles}
        for name, role in self.roles.items():
            pools = {step.pool for step in role.steps if step.pool}
            for target in frozenset().union(*pools):
                hunters[target].append(name)
        return hunters

    @cached_property
    def played_shots(self) -> dict[tuple[Fraction, str], list[PlayedShot]]:
        """The shots played at the Table, by when they were fired, and by whom."""
        played: dict[tuple[Fraction, str], list[PlayedShot]] = {}
        for shot in self.scenario.play.shots:
            played.setdefault((shot.at, shot.shooter), []).append(shot)
        return played

    @cached_property
    def added(self) -> dict[str, Fraction]:
        """The time on the Table's clock at which each combatant was added to the roster.

        Adding someone during play must not prolong a standing order that had already ended for lack of targets (T5).
        """
        latest = self.scenario.now if self.scenario.in_play else Fraction(0)
        added = dict.fromkeys(self.roles, latest)
        for at, setup in reversed(self.scenario.play.setups):
            added |= dict.fromkeys(setup.names, at)
        return added

    def _ticks_in_a_second(self, grants: set[int]) -> int:
        """The fewest ticks per second such that every written time, Action and impulse is a whole number of ticks."""
        times = [event.at.seconds for event in self.scenario.events]
        for step in self.scenario.all_steps():
            if step.moment:
                times.append(step.moment.seconds)
            elif isinstance(step.act, Wait):
                times.append(step.act.seconds)
            elif isinstance(step.act, Mark):
                times.append(step.act.delay)
        actions = grants | {event.actions for event in self.scenario.events}
        actions.discard(0)
        denominators = {time.denominator for time in times}
        return lcm(2, *actions, *denominators)  # an impulse is half a second

    def _plan(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        """A step made ready to play. It is cached, and shared by combatants with the same kit and enemies."""
        key = (step.text, self.billing.kits[who.name], self._party(who), event)
        if key not in self._planned:
            self._planned[key] = self._plan_afresh(who, step, event)
        return self._planned[key]

    def _plan_afresh(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        act = step.act
        effect = acts.effect_of(self.scenario, who, step)
        changes_pose = effect in POSTURE_AFTER or effect in STANCES
        until = pool = None
        if step.moment:
            until = self.trigger(step.moment, event or 0)
        if isinstance(act, Shot) and act.keep_firing:
            pool = self._pool(who, act)
        return PlannedStep(
            step=step,
            bill=self.bill(who, step),
            uses=acts.uses(self.scenario, step),
            effect=effect,
            gun=acts.gun_taken_up(self.scenario, who, step),
            varies=bool(step.move or who.sidearm or changes_pose or isinstance(act, Load)),
            until=until,
            pool=pool,
            event=event,
        )

    def _party(self, who: Combatant) -> tuple[str, str]:
        """A key that is the same for all who have the same enemies."""
        if self.scenario.enemies and not who.side:
            return "", who.name
        return who.side, ""

    def _pool(self, who: Combatant, shot: Shot) -> frozenset[str]:
        """Whom a standing order of theirs may fire at."""
        key = (shot.among, shot.target, self._party(who))
        if key not in self._pools:
            self._pools[key] = frozenset(possible_targets(self.scenario, who.name, shot))
        return self._pools[key]

    def bill(self, who: Combatant, step: Step, state: State | None = None) -> Bill:
        """What a step costs them: as it is written, or given how they are as it starts."""
        bill = self.billing.given(who, step, state) if state else self.billing.of(who, step)
        if step.move and step.move.open_ended:
            return bill._replace(cost=ENDLESS + bill.act_cost, move_cost=ENDLESS, metres=bill.pace * ENDLESS)
        return bill

    def trigger(self, moment: Moment, earlier_events: int) -> Trigger:
        """A moment, in the engine's terms. Steps that it waits for are noted in `cues`."""
        delay = self.ticks.of(moment.seconds)
        if moment.mark is not None:
            return Trigger(delay, name_key(self.scenario.mark(moment.mark)))
        if moment.who is None:
            return Trigger(delay)
        name = self.scenario.combatant(moment.who).name
        cue = StepsDone(name, self.scenario.awaited_steps(moment, earlier_events))
        for number in cue.numbers:
            self.cues.setdefault((cue.who, number), []).append(cue)
        return Trigger(delay, cue)

    def cue_words(self, cue: Cue) -> str:
        """`Crowe step 2`, or a mark's label in quotes."""
        if isinstance(cue, StepsDone):
            return f"{cue.who} step {cue.numbers[0]}"
        return f'"{self.scenario.marks[cue]}"'
