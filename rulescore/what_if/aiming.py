"""Aim or shoot? The chance for each length of aim, and the best split of the time there is."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rulescore.core.edits.plans import afresh, revise_step
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Moment, Shot, Verb
from rulescore.core.model.words import count, listing, number, percent, seconds, uncapitalised
from rulescore.core.rules.facts import is_played
from rulescore.core.rules.results.timeline import Fired, Lane, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.moments import why_not

USUAL_AIM = 12  # Actions: a chart shows this many, unless there is time for more
MAX_AIM = 60  # Actions: the longest aim that is tried
LEFT_OUT = "This leaves out recoil and wounds, and takes each shot’s roll to be independent of the others."


class Deadline(NamedTuple):
    """Something that ends the time to aim, such as the target's firing back."""

    words: str
    at: Fraction
    actions: int  # how many Actions of aim are complete by then
    just_in_time: bool  # whether the last of them ends at that very moment


class Study(NamedTuple):
    """One planned shot, tried with every length of aim."""

    timeline: Timeline  # the fight as planned
    planned: StepResult  # how the step comes out in that fight
    shot: Shot  # as the plan writes it
    shots: list[Fired]  # what 1, 2, 3… Actions of aim would give, while there is time
    deadlines: list[Deadline]  # the soonest first
    cartridges: int | None  # loaded when the first shot is fired, if that is known

    @property
    def available(self) -> int:
        """Actions until the first deadline or, with none, as planned."""
        if self.deadlines:
            return self.deadlines[0].actions
        return min(self.shot.aim * self.shot.times, len(self.shots))

    @property
    def most(self) -> int:
        """The longest aim worth showing."""
        return min(len(self.shots), max(USUAL_AIM, self.available + 2))

    def chance(self, action: int, aim: int) -> float:
        """The chance, in percent, of a shot that goes off on this Action with so much aim."""
        odds = self.shots[action - 1].odds
        return odds.after_aiming(aim).chance if odds else 0

    @property
    def under_way(self) -> bool:
        """Whether the step had begun by the Table's clock."""
        return is_played(self.timeline, self.planned, self.timeline.scenario.now)

    @property
    def to_come(self) -> list[Fired]:
        """The planned shots that come after the clock."""
        return [fired for fired in self.planned.shots if fired.at > self.timeline.scenario.now]

    @property
    def target(self) -> str:
        return self.shots[0].target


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
    if step is None or not isinstance(step.source.act, Shot):
        raise Mistake(f"{point.label} is not a shot", "Choose a step that aims at someone.")
    if step.shots and step.shots[0].lacking:
        raise ScenarioError([step.shots[0].lacking])
    return step, step.source.act


def with_shot(scenario: Scenario, planned: StepResult, shot: Shot) -> Scenario:
    """The scenario with another shot in a step's place. What was rolled for the planned one is dropped."""
    who = planned.combatant
    step = planned.step
    results = tuple((name, roll) for name, roll in scenario.results if (name.who, name.step) != (who, step))
    return revise_step(replace(scenario, results=results), who, step, replace(planned.source, act=shot, text=""))


def study(scenario: Scenario, point: Moment) -> Study:
    """Runs the fight once for each length of aim, with a single shot in the place of the step that `point` names."""
    timeline = simulate(scenario)
    if not timeline.system.has_aim:
        raise Mistake(
            "the text of Rounds gives no odds, and has no aim", "Switch to Phases to weigh one aim against another."
        )
    as_planned, shot = shot_at(timeline, point)
    who = as_planned.combatant
    # A step that is under way is given again at the clock, under a new number.
    scenario, step_number = afresh(scenario, who, as_planned.step)
    planned = simulate(scenario).step(who, step_number)
    target = as_planned.source.target or _first_target(scenario, planned, shot)
    single = replace(shot, verb=Verb.AIM, target=target, times=1, hold=False)
    single = replace(single, keep_firing=False, among=Among.ONE, until=None)

    def run_with(aim: int) -> Timeline:
        return simulate(with_shot(scenario, planned, replace(single, aim=aim)))

    shots: list[Fired] = []
    for aim in range(1, MAX_AIM + 1):
        step = run_with(aim).step(who, step_number)
        if not step.shots or step.aim != aim:
            break  # the aim has run into the cap, or out of time
        if shots and step.shots[0].target_down:
            break  # the target is down by then, so a longer aim is pointless
        shots.append(step.shots[0])
    if not shots:
        raise _never(planned)
    if shots[0].lacking:
        raise ScenarioError([shots[0].lacking])
    return Study(
        timeline=timeline,
        planned=as_planned,
        shot=shot,
        shots=shots,
        deadlines=_deadlines(run_with(MAX_AIM), shots),
        cartridges=_cartridges(run_with(1).lane(who), shots[0]),
    )


def _first_target(scenario: Scenario, planned: StepResult, shot: Shot) -> str:
    """The first target of a shot that names nobody: as planned or, if it is never fired, with an aim of 1."""
    hasty = simulate(with_shot(scenario, planned, replace(shot, aim=1))).step(planned.combatant, planned.step)
    shots = planned.shots or hasty.shots
    if not shots:
        raise _never(planned)
    return shots[0].target


def _never(planned: StepResult) -> Mistake:
    why = f"{planned.combatant} never gets to take this shot: {why_not(planned).rstrip('.')}"
    return Mistake(why, "Mend the plan first.")


def _deadlines(timeline: Timeline, shots: list[Fired]) -> list[Deadline]:
    """What cuts the aim short, the soonest first.

    `timeline` is a run with the longest aim, so that it shows what happens while the shooter has not yet fired.
    """
    shooter = shots[0].shooter
    target = shots[0].target
    threats = {
        f"{target} vanishes": [since for since, _ in timeline.lane(target).unseen],
        f"{target} fires back": [
            fired.at for fired in timeline.shots if (fired.shooter, fired.target) == (target, shooter)
        ],
    }
    down = timeline.lane(shooter).down
    if down is not None:
        threats[f"{shooter} goes down"] = [down]
    deadlines = []
    for words, times in threats.items():
        at = min((time for time in times if time >= shots[0].at), default=None)
        if at is None:
            continue
        in_time = [fired.at for fired in shots if fired.at <= at]
        if len(in_time) < MAX_AIM:
            deadlines.append(Deadline(words, at, actions=len(in_time), just_in_time=at in in_time))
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
    return min(wanted, len(aim_study.shots))


def best_split(aim_study: Study, actions: int | None = None) -> Split:
    """The aims, one shot after another, that are likeliest to hit at least once."""
    total = _actions_to_split(aim_study, actions)
    chance_of = cache(aim_study.chance)

    @cache
    def best(used: int, cartridges: int) -> Split:
        """The best split of the remaining Actions, once `used` of them are spent."""
        if not cartridges:
            return Split()
        choices = [Split()]
        for aim in range(1, total - used + 1):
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
    for aim, shot in enumerate(aim_study.shots[: aim_study.most], 1):
        if shot.odds and shot.odds.scene and shot.odds.scene.target_moving:
            aims.append(str(aim))
    if not aims:
        return ""
    when = "throughout" if len(aims) == aim_study.most else f"at aim {listing(aims)}"
    return f"The target is on the move, and harder to hit, {when}. "


def _time_words(aim_study: Study, actions: int) -> str:
    """The start of the answer: how many Actions there are, and what ends them."""
    words = f"With {count(actions, 'Action')}"
    deadline = next((limit for limit in aim_study.deadlines if limit.actions == actions), None)
    if deadline:
        link = ", the last ending just as" if deadline.just_in_time else " before"
        words += f"{link} {deadline.words} at {seconds(deadline.at)}"
    if aim_study.under_way:
        return f"Aiming afresh from the clock: {uncapitalised(words)}"
    return words


def answer(aim_study: Study, actions: int | None = None) -> str:
    """One sentence, on the best split of so many Actions or of the time there is."""
    total = _actions_to_split(aim_study, actions)
    split = best_split(aim_study, total)
    lead = f"{_time_words(aim_study, total)}, {aim_study.planned.combatant}"
    if not split.aims:
        return f"{lead} has no chance to hit, however they are split."
    if aim_study.shot.chance is not None:
        lead = f"If the stated {percent(aim_study.shot.chance)} holds however short the aim: {uncapitalised(lead)}"
    rounded = round(split.chance * 100, 1)
    chance = f"{number(rounded)}%"
    if split.miss and rounded == 100:
        chance = "over 99.9%"
    if split.shots == 1:
        return f"{lead} does best with one shot of aim {split.aims[0]}: {chance} to hit."
    several = f"{split.shots} shots, of aim {listing(map(str, split.aims))}"
    alone = f"{aim_study.chance(total, total)}% for one long aim"
    return f"{lead} does best with {several}: {chance} to hit at least once, against {alone}."
