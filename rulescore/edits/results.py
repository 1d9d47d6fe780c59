"""Recording what shots did at the table, and keeping each result with its shot (S4)."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ..model.problems import Mistake
from ..model.scenario import DELETED_STEP, Roll, Scenario, ShotName
from ..model.steps import Moment, Shot, Unread
from ..rules.timeline import Fired, Timeline

Upset = dict[ShotName, tuple[Timeline, Fired]]  # each shot as it was when it got its result


def record(scenario: Scenario, shot: ShotName, roll: Roll | None) -> Scenario:
    """Record a shot's result, change it or, with None, clear it."""
    if roll is None:
        return replace(scenario, results=tuple(result for result in scenario.results if result[0] != shot))
    shot = shot._replace(who=scenario.combatant(shot.who).name)
    step = scenario.steps_of(shot.who)[scenario.awaited_step(Moment(who=shot.who, step=shot.step)) - 1]
    if not isinstance(step.act, Shot):
        raise Mistake(f'{shot} ("{step.text}") is not a shot', "Name a step that fires.")
    return replace(scenario, results=tuple((scenario.rolled | {shot: roll}).items()))


def record_all(scenario: Scenario, rolled: Mapping[ShotName, Roll | None]) -> Scenario:
    for shot, roll in rolled.items():
        scenario = record(scenario, shot, roll)
    return scenario


def upset(before: Timeline, after: Timeline, earlier: Upset) -> Upset:
    """The shots that keep their result, but not their time and target. Those upset `earlier` may still be."""
    now = {shot.name: (shot.at, shot.target) for shot in after.shots}
    as_rolled = {shot.name: (before, shot) for shot in before.shots if shot.result} | earlier
    return {
        name: (timeline, shot)
        for name, (timeline, shot) in as_rolled.items()
        if after.scenario.rolled.get(name) == shot.result and now.get(name) != (shot.at, shot.target)
    }


def at_other_targets(before: Timeline, after: Timeline) -> Upset:
    """Of those, the ones that now land on someone else. An edit of a plan is expected to move their times."""
    if not after.scenario.results or before.scenario.names != after.scenario.names:
        return {}
    targets = {shot.name: shot.target for shot in after.shots}
    moved = upset(before, after, {}).items()
    return {name: (timeline, shot) for name, (timeline, shot) in moved if targets.get(name, shot.target) != shot.target}


def following_name(scenario: Scenario, old: str, new: str) -> Scenario:
    results = ((shot._replace(who=new) if shot.who == old else shot, roll) for shot, roll in scenario.results)
    return replace(scenario, results=tuple(results))


def following_steps(scenario: Scenario, name: str, moved: Callable[[int], int | None]) -> Scenario:
    """A result whose step is gone, or is no longer a shot, is kept under "step ?"."""
    if not scenario.results:
        return scenario
    steps = scenario.steps_of(name)
    strays = max((shot.shot for shot in scenario.rolled if (shot.who, shot.step) == (name, DELETED_STEP)), default=0)
    results = []
    for shot, roll in scenario.results:
        if shot.who == name and shot.step != DELETED_STEP:
            number = moved(shot.step)
            # A step with a slip in it may yet be a shot again.
            if number and number <= len(steps) and isinstance(steps[number - 1].act, Shot | Unread):
                shot = shot._replace(step=number)
            else:
                strays += 1
                shot = ShotName(name, DELETED_STEP, strays)
        results.append((shot, roll))
    return replace(scenario, results=tuple(results))
