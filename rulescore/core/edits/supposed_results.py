"""Results (miss, hit or down) entered for shots not yet played, and keeping each with its step through edits."""

from collections.abc import Callable
from dataclasses import replace

from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import DELETED_STEP, Roll, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Shot, Unread


def suppose(scenario: Scenario, shot: ShotName, roll: Roll | None) -> Scenario:
    """Give a shot a result, change it or, with None, clear it."""
    if roll is None:
        return replace(scenario, results=tuple((other, result) for other, result in scenario.results if other != shot))
    shot = shot._replace(who=scenario.combatant(shot.who).name)
    number = scenario.awaited_step(Moment(who=shot.who, step=shot.step))  # raises if there is no such step
    step = scenario.steps_of(shot.who)[number - 1]
    if not isinstance(step.act, Shot):
        raise Mistake(f'{shot} ("{step.text}") is not a shot', "Name a step that fires.")
    return replace(scenario, results=tuple((scenario.rolled | {shot: roll}).items()))


def following_steps(scenario: Scenario, name: str, moved: Callable[[int], int | None]) -> Scenario:
    """Renumber someone's results as their steps have `moved`. One that has lost its shot is kept under "step ?"."""
    if not scenario.results:
        return scenario
    # An unreadable step may be a shot with a typing mistake, so it keeps its result.
    shots = {number for number, step in enumerate(scenario.steps_of(name), 1) if isinstance(step.act, Shot | Unread)}
    # Results under "step ?" are told apart by their shot number. This is the highest one used so far.
    last_stray = max(
        (shot.shot for shot in scenario.rolled if (shot.who, shot.step) == (name, DELETED_STEP)), default=0
    )
    results = []
    for shot, roll in scenario.results:
        if shot.who == name and shot.step != DELETED_STEP:
            number = moved(shot.step)
            if number in shots:
                shot = shot._replace(step=number)
            else:
                last_stray += 1
                shot = ShotName(name, DELETED_STEP, last_stray)
        results.append((shot, roll))
    return replace(scenario, results=tuple(results))
