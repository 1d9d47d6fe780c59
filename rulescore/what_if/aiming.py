"""Aim or shoot? The chance for each length of aim, and the best split of the time there is."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rulescore.core.edits.plans import go_on, put_numbered_step
from rulescore.core.model.event import Change
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Shot, Verb
from rulescore.core.model.words import count, listing, number, percent
from rulescore.core.rules.results.timeline import Fired, Lane, StepResult, Timeline
from rulescore.core.rules.simulate import simulate, timeline_of
from rulescore.what_if.moments import why_not

USUAL_AIM = 12  # Actions: a chart shows this many, unless there is time for more
MAX_AIM = 60  # Actions: the longest aim that is tried
LEFT_OUT = "We assume that each shot has its own roll, and that neither wounds nor the gun’s kick spoil the next."


class Deadline(NamedTuple):
    """Something that ends the time to aim, such as the target's firing back."""

    words: str
    at: Fraction
    aim: int  # how many Actions of it are complete by then
    just_in_time: bool  # whether the last of them ends at that very moment


class Study(NamedTuple):
    """One planned shot, tried with every length of aim."""

    timeline: Timeline  # the fight as planned
    planned: StepResult  # how the step comes out in that fight
    shot: Shot  # as it stands at the Table's clock
    shots: dict[int, Fired]  # what each length of aim would give, while there is time
    gathered: int  # the aim that they could fire with at the clock, which is then the shortest
    deadlines: list[Deadline]  # the soonest first
    cartridges: int | None  # loaded when the first shot is fired, if that is known

    @property
    def available(self) -> int:
        """Actions still to spend until the first deadline or, with none, as planned."""
        if self.deadlines:
            return self.deadlines[0].aim - self.gathered
        played = len(self.planned.shots) - len(self.to_come)
        planned = self.shot.aim * max(1, self.shot.times - played)
        return max(0, min(planned, max(self.shots)) - self.gathered)

    @property
    def aims(self) -> list[int]:
        """The lengths of aim that are worth showing."""
        return [aim for aim in self.shots if aim <= max(USUAL_AIM, self.gathered + self.available + 2)]

    def chance(self, action: int, aim: int) -> float:
        """The chance, in percent, of a shot with so much aim that goes off on this Action. Those gathered count."""
        odds = self.shots[action].odds
        return odds.after_aiming(aim).chance if odds else 0

    @property
    def to_come(self) -> list[Fired]:
        """The planned shots that have not been played."""
        return self.timeline.to_come(self.planned.shots)

    @property
    def target(self) -> str:
        return self.shots[min(self.shots)].target


class Split(NamedTuple):
    """A way to spend some Actions on one shot after another.

    The fields are in order of importance, so the least Split is the best: the likeliest to hit, then the one with
    the fewest shots, then the soonest over.
    """

    miss: Fraction = Fraction(1)  # the chance that every shot misses
    shots: int = 0
    actions: int = 0
    aims: tuple[int, ...] = ()

    @property
    def chance(self) -> Fraction:
        return 1 - self.miss


def shot_at(timeline: Timeline, point: Moment) -> tuple[StepResult, Shot]:
    """The step that a point names, and its shot. Raises Mistake unless it is a shot that can have a chance."""
    step = timeline.step(point.who, point.step) if point.who and point.step else None
    act = step.source_at(timeline.scenario.now).act if step else None
    if step is None or not isinstance(act, Shot):
        raise Mistake(f"{point.label} is not a shot", "Choose a step that aims at someone.")
    fired = _next_shot(timeline, step)
    if fired and fired.lacking:
        raise ScenarioError([fired.lacking])
    return step, act


def with_aim(timeline: Timeline, planned: StepResult, shot: Shot, aim: int) -> Scenario:
    """The scenario with another aim for a step's shot. What was supposed to be rolled for it is dropped."""
    who = planned.combatant
    step = planned.step
    results = tuple((name, roll) for name, roll in timeline.scenario.results if (name.who, name.step) != (who, step))
    scenario = replace(timeline.scenario, results=results)
    if aim == shot.aim:
        return scenario
    if timeline.is_firing(planned):
        return go_on(scenario, who, Change("aim", aim))
    shot = replace(shot, verb=Verb.AIM, aim=aim, times=1)
    return put_numbered_step(scenario, who, step, replace(planned.source, act=shot, text=""))


def study(scenario: Scenario, point: Moment) -> Study:
    """Runs the fight once for each length of aim, as far as the next shot of the step that `point` names."""
    timeline = timeline_of(scenario)
    if not timeline.system.has_aim:
        raise Mistake("Rounds have no aim", "Switch to Phases to weigh one aim against another.")
    planned, shot = shot_at(timeline, point)
    played = len(planned.shots) - len(timeline.to_come(planned.shots))
    next_shot = Moment(who=planned.combatant, step=planned.step, shot=played + 1)

    def run_with(aim: int) -> Timeline:
        return simulate(with_aim(timeline, planned, shot, aim), until=[next_shot])

    hasty = run_with(1)
    soonest = _next_shot(hasty, planned)
    if soonest is None:
        why = f"{planned.combatant} never gets to take this shot: {why_not(planned).rstrip('.')}"
        raise Mistake(why, "Mend the plan first.")
    if soonest.lacking:
        raise ScenarioError([soonest.lacking])
    shortest = soonest.aim or 1
    shots = {shortest: soonest}
    for aim in range(shortest + 1, MAX_AIM + 1):
        fired = _next_shot(run_with(aim), planned)
        if fired is None or fired.aim != aim:
            break  # the aim has run into the cap, or out of time
        if fired.target_down or fired.target != soonest.target:
            break  # the target is down by then, so a longer aim is pointless
        shots[aim] = fired
    return Study(
        timeline=timeline,
        planned=planned,
        shot=shot,
        shots=shots,
        gathered=shortest if soonest.at == scenario.now else 0,
        deadlines=_deadlines(run_with(MAX_AIM), shots),
        cartridges=_cartridges(hasty.lane(planned.combatant), soonest),
    )


def _next_shot(timeline: Timeline, planned: StepResult) -> Fired | None:
    """That step's first shot that has not been played, in this run of the fight."""
    return next(iter(timeline.to_come(timeline.step(planned.combatant, planned.step).shots)), None)


def _deadlines(timeline: Timeline, shots: dict[int, Fired]) -> list[Deadline]:
    """What cuts the aim short, the soonest first.

    `timeline` is a run with the longest aim, so that it shows what happens while the shooter has not yet fired.
    """
    soonest = shots[min(shots)]
    shooter = soonest.shooter
    target = soonest.target
    threats = {f"{target} vanishes": [since for since, _ in timeline.lane(target).unseen]}
    for fired in timeline.to_come(timeline.shots):
        if (fired.shooter, fired.target) == (target, shooter):
            reply = "fires back" if timeline.step(target, fired.step).source.fires else "attacks"
            threats.setdefault(f"{target} {reply}", []).append(fired.at)
    down = timeline.lane(shooter).down
    if down is not None:
        threats[f"{shooter} goes down"] = [down]
    deadlines = []
    for words, times in threats.items():
        at = min((time for time in times if time >= soonest.at), default=None)
        if at is None:
            continue
        longest = max(aim for aim, fired in shots.items() if fired.at <= at)
        if longest < MAX_AIM:
            deadlines.append(Deadline(words, at, aim=longest, just_in_time=shots[longest].at == at))
    return sorted(deadlines, key=lambda deadline: deadline.at)


def _cartridges(lane: Lane, shot: Fired) -> int | None:
    """How many there are to fire as this shot goes off, if the weapon's load is known."""
    left = lane.cartridges
    for change in lane.ammunition:
        if change.at < shot.at:
            left = change.left
    if left is None:
        return None
    # Earlier steps may have fired at this same instant.
    for step in lane.steps[: shot.step - 1]:
        left -= sum(fired.at == shot.at for fired in step.shots)
    return max(1, left)


def _actions_to_split(aim_study: Study, wanted: int | None) -> int:
    if wanted is None:
        return aim_study.available
    return min(wanted, max(aim_study.shots) - aim_study.gathered)


def best_split(aim_study: Study, actions: int | None = None) -> Split:
    """The aims, one shot after another, that are likeliest to hit at least once. The first has what is gathered.

    It fires no more cartridges than are left, but takes no account of recoil or wounds.
    """
    total = aim_study.gathered + _actions_to_split(aim_study, actions)
    chance_of = cache(aim_study.chance)

    @cache
    def best(used: int, cartridges: int) -> Split:
        """The best split of the remaining Actions, once `used` of them are spent."""
        if not cartridges:
            return Split()
        choices = [Split()]
        for aim in range(max(1, aim_study.gathered - used), total - used + 1):
            miss = 1 - Fraction(chance_of(used + aim, aim)) / 100
            rest = Split()
            if miss:  # nothing need follow a certain hit
                # Cartridges beyond one for each Action left are no use. Capping them lets the cache be reused.
                rest = best(used + aim, min(cartridges - 1, total - used - aim))
            choices.append(Split(miss * rest.miss, rest.shots + 1, rest.actions + aim, (aim, *rest.aims)))
        return min(choices)

    return best(0, min(total, aim_study.cartridges or total))


def against_a_mover(aim_study: Study) -> str:
    """A sentence on when the target is moving, if ever: that is why the chance may fall with more aim."""
    aims = []
    for aim in aim_study.aims:
        odds = aim_study.shots[aim].odds
        if odds and odds.scene and odds.scene.target_moving:
            aims.append(str(aim))
    if not aims:
        return ""
    when = "throughout" if len(aims) == len(aim_study.aims) else f"at aim {listing(aims)}"
    return f"The target is on the move, and harder to hit, {when}. "


def _time_words(aim_study: Study, actions: int) -> str:
    """How many Actions there are, and what ends them."""
    words = count(actions, "Action")
    gathered = aim_study.gathered
    if gathered:
        words = f"aim {gathered} already and {words} to come"
    for deadline in aim_study.deadlines:
        if deadline.aim == gathered + actions:
            link = "until" if deadline.just_in_time else "before"
            return f"{words} {link} {deadline.words} {aim_study.timeline.when(deadline.at)}"
    return words


def answer(aim_study: Study, actions: int | None = None) -> str:
    """One sentence, on the best split of so many Actions or of the time there is."""
    total = _actions_to_split(aim_study, actions)
    split = best_split(aim_study, total)
    lead = f"{aim_study.planned.combatant} has {_time_words(aim_study, total)}, and"
    if not split.aims:
        return f"{lead} no chance to hit in that time."
    if aim_study.shot.chance is not None:
        lead = f"If the stated {percent(aim_study.shot.chance)} holds however short the aim, {lead}"
    rounded = round(split.chance * 100, 1)
    chance = f"{number(rounded)}%"
    if split.miss and rounded == 100:
        chance = "over 99.9%"
    fires_now = split.aims[0] == aim_study.gathered
    best = "does best to fire now, with" if fires_now else "does best with"
    if split.shots == 1:
        return f"{lead} {best} one shot of aim {split.aims[0]}: {chance} to hit."
    several = f"{split.shots} shots, of aim {listing(map(str, split.aims))}"
    longest = aim_study.gathered + total
    alone = f"{aim_study.chance(longest, longest)}% for one long aim"
    return f"{lead} {best} {several}: {chance} to hit at least once, against {alone}."
