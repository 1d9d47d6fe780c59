"""Aim or shoot? The chance for each length of aim, and the best split of the time there is."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ..edits.references import with_combatant
from ..files.spelling import respell
from ..rules.odds import odds
from ..rules.problems import Mistake
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.steps import Shot
from ..rules.timeline import Fired, StepResult, Timeline
from ..rules.words import count, listing, number, seconds
from .races import Point
from .sweeps import shot_at

USUAL_AIM, MAX_AIM = 12, 60
LEFT_OUT = "This leaves out recoil and wounds, and takes each shot’s roll to be independent of the others."


class Deadline(NamedTuple):
    words: str
    at: Fraction
    actions: int  # of aim that are over by then


class Study(NamedTuple):
    point: Point
    planned: StepResult
    shots: list[Fired]  # what 1, 2, 3… Actions of aim would give, while there is time
    deadlines: list[Deadline]
    available: int  # Actions until the first deadline or, with none, as planned
    cartridges: int | None
    chance: Callable[[int, int], int]  # of a shot on the nth Action, with so much aim


class Split(NamedTuple):
    aims: tuple[int, ...]
    chance: Fraction  # of at least one hit


def _with_aim(scenario: Scenario, point: Point, aim: int) -> tuple[Timeline, StepResult]:
    index = scenario.position(point.who or "")
    who = scenario.combatants[index]
    step = who.plan[point.step - 1]
    assert isinstance(step.act, Shot)
    changed = respell(replace(step, act=replace(step.act, verb="aim", aim=aim, times=1, hold=False)))
    plan = (*who.plan[: point.step - 1], changed, *who.plan[point.step :])
    timeline = simulate(with_combatant(scenario, index, replace(who, plan=plan)))
    return timeline, timeline.lanes[index].steps[point.step - 1]


def _deadlines(timeline: Timeline, step: StepResult, shot: Shot, shots: list[Fired]) -> list[Deadline]:
    """In a run where the shooter aims on and on, so that the shot itself forestalls nothing."""
    shooter, target = timeline.lane(step.combatant), timeline.lane(shot.target)
    began = shots[0].at
    back = (
        f.at
        for s in target.steps
        if isinstance(s.source.act, Shot) and s.source.act.target == shooter.name
        for f in s.shots
    )
    moments = {
        f"{target.name} vanishes": [since for since, _ in target.unseen],
        f"{target.name} fires back": list(back),
        f"{shooter.name} goes down": [] if shooter.down is None else [shooter.down],
    }
    firsts = {words: min(later) for words, times in moments.items() if (later := [t for t in times if t >= began])}
    found = [Deadline(words, at, sum(fired.at <= at for fired in shots)) for words, at in firsts.items()]
    return sorted((each for each in found if each.actions < MAX_AIM), key=lambda each: each.at)


def study(scenario: Scenario, point: Point) -> Study:
    shot = shot_at(scenario, point)
    who = scenario.combatant(point.who or "")
    if point.step > len(who.plan):
        raise Mistake("this shot is an order given at the table", "Choose one from a plan.")
    timeline = simulate(scenario)
    planned = timeline.lane(who.name).steps[point.step - 1]
    shots: list[Fired] = []
    for aim in range(1, MAX_AIM + 1):
        _, step = _with_aim(scenario, point, aim)
        # Aim that no longer counts in full has run into the cap, or out of time.
        if not step.shots or step.aim != aim:
            break
        shots.append(step.shots[0])
    if not shots:
        raise Mistake(
            f"{who.name} never gets to take this shot: {planned.notes[-1].words.rstrip('.')}", "Mend the plan first."
        )
    deadlines = _deadlines(*_with_aim(scenario, point, MAX_AIM), shot, shots)
    available = deadlines[0].actions if deadlines else min(shot.aim * shot.times, len(shots))
    lane = timeline.lane(who.name)
    earlier = sum(fired.at == shots[0].at for step in lane.steps[: point.step - 1] for fired in step.shots)
    before = next((each.left for each in reversed(lane.ammunition) if each.at < shots[0].at), lane.cartridges)

    @cache
    def chance(action: int, aim: int) -> int:
        fired = shots[action - 1]
        assert fired.odds
        return odds(who, shot, aim, fired.moving, fired.odds.target_moving).chance

    return Study(
        point, planned, shots, deadlines, available, None if before is None else max(1, before - earlier), chance
    )


def best_split(found: Study, actions: int | None = None) -> Split:
    """The aims, one shot after another, that are likeliest to hit at least once. Fewer, then sooner, win a tie."""
    total = min(found.available if actions is None else actions, len(found.shots))

    @cache
    def best(used: int, cartridges: int) -> tuple[Fraction, int, int, tuple[int, ...]]:
        choices = [(Fraction(1), 0, 0, tuple[int, ...]())]
        for aim in range(1, total - used + 1 if cartridges else 0):
            chance = found.chance(used + aim, aim)
            # Nothing need follow a certain hit.
            miss, shots, spent, rest = best(used + aim, min(cartridges - 1, total - used - aim) if chance < 100 else 0)
            choices.append((miss * (100 - chance) / 100, shots + 1, spent + aim, (aim, *rest)))
        return min(choices)

    miss, _, _, aims = best(0, min(total, found.cartridges or total))
    return Split(aims, 1 - miss)


def against_a_mover(found: Study, most: int) -> str:
    """Why the chance may fall with more aim."""
    aims = [aim for aim, shot in enumerate(found.shots[:most], 1) if shot.odds and shot.odds.target_moving]
    when = "throughout" if len(aims) == len(found.shots[:most]) else f"at aim {listing(map(str, aims))}"
    return f"The target is on the move, and harder to hit, {when}. " if aims else ""


def answer(found: Study, actions: int | None = None) -> str:
    total = min(found.available if actions is None else actions, len(found.shots))
    split = best_split(found, total)
    deadline = next((each for each in found.deadlines if each.actions == total), None)
    lead = f"With {count(total, 'Action')}" + (
        f" before {deadline.words} at {seconds(deadline.at)}" if deadline else ""
    )
    if not split.aims:
        return f"{lead}, {found.point.who} has no chance to hit, however they are split."
    chance = f"{number(round(split.chance * 100, 1))}%"
    if len(split.aims) == 1:
        return f"{lead}, {found.point.who} does best with one shot of aim {split.aims[0]}: {chance} to hit."
    several = f"{len(split.aims)} shots, of aim {listing(map(str, split.aims))}"
    alone = f"{found.chance(total, total)}% for one long aim"
    return f"{lead}, {found.point.who} does best with {several}: {chance} to hit at least once, against {alone}."
