"""All that can be worked out before a fight is played, so that many runs of it can share the work."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import ShotName
from rulescore.core.model.scenario import PlayedShot, Scenario
from rulescore.core.model.steps import Among, Effect, Load, Mark, Moment, Shot, Sign, Step, Wait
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


class Signed(NamedTuple):
    """A cue that comes whenever `who` fires, is down or is in sight."""

    who: str
    sign: Sign
    side: str = ""  # by `name_key`, for one that counts only while they are on that side


# Something whose time is found only by playing. A `str` is a mark, by the `name_key` of its label.
Cue = StepsDone | ShotName | Signed | str


class Trigger(NamedTuple):
    """One way for a moment to come, in ticks: `delay` after the start or, given a `cue`, after that."""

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
    varies: bool  # whether its cost or effect depends on their posture, gun or position when it starts
    until: tuple[Trigger, ...]  # the earliest of these ends a wait or a standing order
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
        self.watches_shots = False  # whether any moment hangs on a shot
        self.watched_states: dict[Signed, None] = {}  # an ordered set: who is watched for being down or in sight
        self._arrivals = [event for event in scenario.events if event.kind == EventKind.ARRIVE]
        late = arriving(scenario, self._arrivals)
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
            index: self.triggers(event.at, index) for index, event in enumerate(scenario.events) if not event.at.untimed
        }
        for index, event in enumerate(scenario.events):
            if event.cancelled is not None:  # its cancelling comes in its place
                self.event_triggers[index] = (Trigger(self.ticks.of(event.cancelled)),)

    @cached_property
    def hunters(self) -> dict[str, list[str]]:
        """For each combatant, those with a standing order that could pick them."""
        if self.scenario.changes:
            return {name: list(self.roles) for name in self.roles}  # since anyone may come to be an enemy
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

    def is_expected(self, name: str, time: Fraction) -> bool:
        """Whether a latecomer is waited for: their arrival has been entered by then, and not yet cancelled (T5)."""
        for event in self._arrivals:
            is_due = (event.given or 0) <= time and (event.cancelled is None or time < event.cancelled)
            if is_due and name in self.scenario.subjects(event):
                return True
        return False

    def _ticks_in_a_second(self, grants: set[int]) -> int:
        """The fewest ticks per second such that every written time, Action and impulse is a whole number of ticks."""
        scenario = self.scenario
        times = [moment.seconds for moment in scenario.moments]
        times += [event.given for event in scenario.events if event.given]
        times += [event.cancelled for event in scenario.events if event.cancelled]
        for step in scenario.all_steps():
            if isinstance(step.act, Wait):
                times.append(step.act.seconds)
            elif isinstance(step.act, Mark):
                times.append(step.act.delay)
        actions = grants | {event.actions for event in scenario.events}
        actions.discard(0)
        denominators = {time.denominator for time in times}
        return lcm(2, *actions, *denominators)  # an impulse is half a second

    def _plan(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        """A step made ready to play. It is cached, and shared by combatants with the same kit and enemies."""
        key = (step.text, self.billing.kits[who.name], self._party(who), event)
        if step.moment and step.moment.may_yet_come:
            return self._plan_afresh(who, step, event)  # "anyone" means other people to each of them
        if key not in self._planned:
            self._planned[key] = self._plan_afresh(who, step, event)
        return self._planned[key]

    def _plan_afresh(self, who: Combatant, step: Step, event: int | None) -> PlannedStep:
        act = step.act
        effect = acts.effect_of(self.scenario, who, step)
        changes_pose = effect in POSTURE_AFTER or effect in STANCES
        until: tuple[Trigger, ...] = ()
        pool = None
        if step.moment:
            until = self.triggers(step.moment, event or 0, who.name)
        if isinstance(act, Shot) and act.keep_firing:
            pool = self._pool(who, act)
        return PlannedStep(
            step=step,
            bill=self.billing.at_some_time(lambda then: bill_for(then, then.scenario.combatant(who.name), step)),
            uses=acts.uses(self.scenario, step),
            effect=effect,
            varies=bool(step.move or who.sidearm or changes_pose or isinstance(act, Load) or self.scenario.changes),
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
            self._pools[key] = pool_of(self.scenario, who.name, shot)
        return self._pools[key]

    def triggers(self, moment: Moment, earlier_events: int, owner: str = "") -> tuple[Trigger, ...]:
        """Every way for a moment to come. `owner` is the one whose step it is in."""
        return tuple(
            Trigger(self.ticks.of(each.seconds), cue)
            for each in moment.alternatives
            for cue in self._cues(each, earlier_events, owner)
        )

    def _cues(self, moment: Moment, earlier_events: int, owner: str) -> Sequence[Cue | None]:
        """The cues of one alternative, which are noted so that a run looks out for them."""
        if moment.shot or moment.sign is Sign.FIRES:
            self.watches_shots = True
        if moment.sign:
            side = ""
            if moment.watched and moment.watched.among is Among.SIDE:
                side = name_key(moment.watched.name)
            signs = [Signed(name, moment.sign, side) for name in self.scenario.watched_in(moment, owner)]
            if moment.sign is not Sign.FIRES:
                self.watched_states |= dict.fromkeys(signs)
            return signs
        if moment.mark is not None:
            return [name_key(self.scenario.mark(moment.mark))]
        if moment.who is None:
            return [None]
        name = self.scenario.combatant(moment.who).name
        cue = StepsDone(name, self.scenario.awaited_steps(moment, earlier_events))
        if moment.shot:
            return [ShotName(name, cue.numbers[0], moment.shot)]
        for number in cue.numbers:
            self.cues.setdefault((name, number), []).append(cue)
        return [cue]

    def cue_words(self, cue: Cue | None) -> str:
        """`Crowe step 2`, `Guard is down`, or a mark's label in quotes."""
        match cue:
            case StepsDone():
                return f"{cue.who} step {cue.numbers[0]}"
            case Signed():
                return f"{cue.who} {cue.sign}"
            case str():
                return f'"{self.scenario.marks[cue]}"'
        return str(cue)


def bill_for(billing: Billing, who: Combatant, step: Step, state: State | None = None) -> Bill:
    """What a step costs them: as it is written, or given how they are as it starts."""
    bill = billing.given(who, step, state) if state else billing.of(who, step)
    if step.move and step.move.open_ended:
        return bill._replace(cost=ENDLESS + bill.act_cost, move_cost=ENDLESS, metres=bill.pace * ENDLESS)
    return bill


def pool_of(world: Scenario, name: str, shot: Shot) -> frozenset[str]:
    """Whom a standing order may fire at. A side may have nobody on it for a time."""
    with suppress(Mistake):
        return frozenset(possible_targets(world, name, shot))
    return frozenset()
