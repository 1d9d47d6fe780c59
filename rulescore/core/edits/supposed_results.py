"""Results supposed for shots not yet played, each of which follows its step through edits (S4)."""

from collections.abc import Callable
from dataclasses import replace

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import DELETED_STEP, Roll, Scenario, ShotName
from rulescore.core.model.steps import Moment, Shot, Unread


def suppose(scenario: Scenario, shot: ShotName, roll: Roll | None) -> Scenario:
    """Give a shot a result, change it or, with None, clear it."""
    if roll is None:
        return replace(scenario, results=tuple((other, its) for other, its in scenario.results if other != shot))
    shot = shot._replace(who=scenario.combatant(shot.who).name)
    number = scenario.awaited_step(Moment(who=shot.who, step=shot.step))  # refuses one that they do not have
    step = scenario.steps_of(shot.who)[number - 1]
    if not isinstance(step.act, Shot):
        raise Mistake(f'{shot} ("{step.text}") is not a shot', "Name a step that fires.")
    return replace(scenario, results=tuple((scenario.rolled | {shot: roll}).items()))


def following_steps(scenario: Scenario, name: str, moved: Callable[[int], int | None]) -> Scenario:
    """Renumber someone's results as their steps have `moved`. One that has lost its shot is kept under "step ?"."""
    if not scenario.results:
        return scenario
    # A step with a slip in it may yet be a shot again.
    shots = {number for number, step in enumerate(scenario.steps_of(name), 1) if isinstance(step.act, Shot | Unread)}
    strays = max((shot.shot for shot in scenario.rolled if (shot.who, shot.step) == (name, DELETED_STEP)), default=0)
    results = []
    for shot, roll in scenario.results:
        if shot.who == name and shot.step != DELETED_STEP:
            number = moved(shot.step)
            if number in shots:
                shot = shot._replace(step=number)
            else:
                strays += 1
                shot = ShotName(name, DELETED_STEP, strays)
        results.append((shot, roll))
    return replace(scenario, results=tuple(results))
