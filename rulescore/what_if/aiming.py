"""Aim or shoot? The chance for each length of aim, and the best split of the time there is."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rulescore.core.edits.plans import afresh, revise_step
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Shot, Verb
from rulescore.core.model.words import count, listing, number, percent, seconds
from rulescore.core.rules.facts import is_played
from rulescore.core.rules.results.timeline import Fired, Lane, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.moments import Point, why_not

USUAL_AIM, MAX_AIM = 12, 60
LEFT_OUT = "This leaves out recoil and wounds, and takes each shot’s roll to be independent of the others."


class Deadline(NamedTuple):
    words: str
    at: Fraction
    actions: int  # of aim that are over by then


class Study(NamedTuple):
    timeline: Timeline
    planned: StepResult
    shot: Shot
    shots: list[Fired]  # what 1, 2, 3… Actions of aim would give, while there is time
    deadlines: list[Deadline]
    cartridges: int | None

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
        """Of a shot that goes off on this Action, with so much aim."""
        odds = self.shots[action - 1].odds
        return odds.with_aim(aim) if odds else 0

    @property
    def under_way(self) -> bool:
        return is_played(self.timeline, self.planned, self.timeline.scenario.now)

    @property
    def to_come(self) -> list[Fired]:
        return [fired for fired in self.planned.shots if fired.at > self.timeline.scenario.now]

    @property
    def target(self) -> str:
        return self.shots[0].target


class Split(NamedTuple):
    """The least is the best: the likeliest to hit, then the fewest shots, then the soonest over."""

    miss: Fraction = Fraction(1)  # the chance that every shot misses
    shots: int = 0
    actions: int = 0
    aims: tuple[int, ...] = ()

    @property
    def chance(self) -> Fraction:
        return 1 - self.miss


def shot_at(timeline: Timeline, point: Point) -> tuple[StepResult, Shot]:
    """The step that a point names. Raises Mistake unless it is a shot that can have a chance."""
    step = timeline.step(point.who, point.step) if point.who else None
    if step is None or not isinstance(shot := step.source.act, Shot):
        raise Mistake(f"{point.label} is not a shot", "Choose a step that aims at someone.")
    if step.shots and (lacking := step.shots[0].lacking):
        raise ScenarioError([lacking])
    return step, shot


def with_shot(scenario: Scenario, planned: StepResult, shot: Shot) -> Scenario:
    """What was rolled for the shot as planned says nothing of another."""
    place = planned.combatant, planned.step
    results = tuple((name, roll) for name, roll in scenario.results if (name.who, name.step) != place)
    return revise_step(replace(scenario, results=results), *place, replace(planned.source, act=shot, text=""))


def _with_aim(scenario: Scenario, planned: StepResult, shot: Shot, aim: int) -> Timeline:
    """With one shot in the step's place."""
    single = replace(shot, verb=Verb.AIM, aim=aim, times=1, hold=False, keep_firing=False, among=Among.ONE, until=None)
    return simulate(with_shot(scenario, planned, single))


def _deadlines(timeline: Timeline, shooter: str, target: str, shots: list[Fired]) -> list[Deadline]:
    """`timeline` is a run in which the shooter aims on and on, so that the shot itself forestalls nothing."""
    back = [fired.at for fired in timeline.shots if (fired.shooter, fired.target) == (target, shooter)]
    down = timeline.lane(shooter).down
    moments = {
        f"{target} vanishes": [since for since, _ in timeline.lane(target).unseen],
        f"{target} fires back": back,
        f"{shooter} goes down": [] if down is None else [down],
    }
    found = []
    for words, times in moments.items():
        if later := [time for time in times if time >= shots[0].at]:
            found.append(Deadline(words, min(later), actions=sum(fired.at <= min(later) for fired in shots)))
    return sorted((each for each in found if each.actions < MAX_AIM), key=lambda each: each.at)


def study(scenario: Scenario, point: Point) -> Study:
    timeline = simulate(scenario)
    if not timeline.system.has_aim:
        raise Mistake(
            "the text of Rounds gives no odds, and has no aim", "Switch to Phases to weigh one aim against another."
        )
    as_planned, shot = shot_at(timeline, point)
    who, target = as_planned.combatant, as_planned.source.target
    scenario, place = afresh(scenario, who, as_planned.step)
    planned = as_planned if place == as_planned.step else simulate(scenario).step(who, place)
    if target is None:
        hasty = simulate(with_shot(scenario, planned, replace(shot, aim=1))).step(who, planned.step)
        target = next((fired.target for fired in (*planned.shots, *hasty.shots)), None)
    if target is None:
        raise _never(planned)
    at_them = replace(shot, target=target)
    shots: list[Fired] = []
    for aim in range(1, MAX_AIM + 1):
        step = _with_aim(scenario, planned, at_them, aim).step(who, planned.step)
        # Aim that no longer counts in full has run into the cap, or out of time. Nobody aims on at the fallen.
        if not step.shots or step.aim != aim or (shots and step.shots[0].target_down):
            break
        shots.append(step.shots[0])
    if not shots:
        raise _never(planned)
    if shots[0].lacking:
        raise ScenarioError([shots[0].lacking])
    deadlines = _deadlines(_with_aim(scenario, planned, at_them, MAX_AIM), who, target, shots)
    quickest = _with_aim(scenario, planned, at_them, 1).lane(who)
    return Study(
        timeline=timeline,
        planned=as_planned,
        shot=shot,
        shots=shots,
        deadlines=deadlines,
        cartridges=_cartridges(quickest, planned.step),
    )


def _never(planned: StepResult) -> Mistake:
    why = f"{planned.combatant} never gets to take this shot: {why_not(planned).rstrip('.')}"
    return Mistake(why, "Mend the plan first.")


def _cartridges(lane: Lane, number: int) -> int | None:
    """What there is to fire as a step's first shot goes off."""
    at = lane.steps[number - 1].shots[0].at
    before = next((each.left for each in reversed(lane.ammunition) if each.at < at), lane.cartridges)
    just_fired = sum(fired.at == at for step in lane.steps[: number - 1] for fired in step.shots)
    return None if before is None else max(1, before - just_fired)


def _time_there_is(found: Study, actions: int | None) -> int:
    return min(found.available if actions is None else actions, len(found.shots))


def best_split(found: Study, actions: int | None = None) -> Split:
    """The aims, one shot after another, that are likeliest to hit at least once."""
    total, chance_of = _time_there_is(found, actions), cache(found.chance)

    @cache
    def best(used: int, cartridges: int) -> Split:
        choices = [Split()]
        for aim in range(1, total - used + 1) if cartridges else ():
            miss = 1 - Fraction(chance_of(used + aim, aim)) / 100
            # Nothing need follow a certain hit.
            rest = best(used + aim, min(cartridges - 1, total - used - aim)) if miss else Split()
            choices.append(Split(miss * rest.miss, rest.shots + 1, rest.actions + aim, (aim, *rest.aims)))
        return min(choices)

    return best(0, min(total, found.cartridges or total))


def against_a_mover(found: Study) -> str:
    """Why the chance may fall with more aim."""
    shots = found.shots[: found.most]
    scenes = [shot.odds.scene if shot.odds else None for shot in shots]
    aims = [str(aim) for aim, scene in enumerate(scenes, 1) if scene and scene.target_moving]
    when = "throughout" if len(aims) == len(shots) else f"at aim {listing(aims)}"
    return f"The target is on the move, and harder to hit, {when}. " if aims else ""


def answer(found: Study, actions: int | None = None) -> str:
    total, who = _time_there_is(found, actions), found.planned.combatant
    split = best_split(found, total)
    lead = f"With {count(total, 'Action')}"
    if deadline := next((each for each in found.deadlines if each.actions == total), None):
        together = found.shots[total - 1].at == deadline.at
        lead += f", the last ending just as {deadline.words}" if together else f" before {deadline.words}"
        lead += f" at {seconds(deadline.at)}"
    if found.under_way:
        lead = f"Aiming afresh from the clock: {lead[0].lower()}{lead[1:]}"
    if not split.aims:
        return f"{lead}, {who} has no chance to hit, however they are split."
    if found.shot.chance is not None:
        lead = f"If the stated {percent(found.shot.chance)} holds however short the aim: {lead[0].lower()}{lead[1:]}"
    rounded = round(split.chance * 100, 1)
    chance = "over 99.9%" if split.miss and rounded == 100 else f"{number(rounded)}%"
    if split.shots == 1:
        return f"{lead}, {who} does best with one shot of aim {split.aims[0]}: {chance} to hit."
    several = f"{split.shots} shots, of aim {listing(map(str, split.aims))}"
    alone = f"{found.chance(total, total)}% for one long aim"
    return f"{lead}, {who} does best with {several}: {chance} to hit at least once, against {alone}."
