"""Results supposed for shots not yet played, each of which follows its step through edits (S4)."""

from collections.abc import Callable
from dataclasses import replace

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import DELETED_STEP, Roll, Scenario, ShotName
from rulescore.core.model.steps import Moment, Shot, Unread


def suppose(scenario: Scenario, shot: ShotName, roll: Roll | None) -> Scenario:
    """Give a shot a result, change it or, with None, clear it."""
    if roll is None:
        return replace(scenario, results=tuple(result for result in scenario.results if result[0] != shot))
    shot = shot._replace(who=scenario.combatant(shot.who).name)
    step = scenario.steps_of(shot.who)[scenario.awaited_step(Moment(who=shot.who, step=shot.step)) - 1]
    if not isinstance(step.act, Shot):
        raise Mistake(f'{shot} ("{step.text}") is not a shot', "Name a step that fires.")
    return replace(scenario, results=tuple((scenario.rolled | {shot: roll}).items()))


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
