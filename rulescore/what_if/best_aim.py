"""The aim that gives the best chance of being left standing, against everyone else's plans."""

from collections.abc import Mapping
from dataclasses import replace

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import StepKind, Verb
from rulescore.core.model.words import listing
from rulescore.core.rules.outcomes import Outcomes
from rulescore.what_if.aiming import Study, with_shot
from rulescore.what_if.survival import how_often


def under_fire(found: Study) -> bool:
    """Whether anyone's plan could be to shoot at the shooter."""
    scenario, who = found.timeline.scenario, found.planned.combatant
    steps = (step for name in scenario.names if name != who for step in scenario.steps_of(name))
    return any(step.target == who or (step.kind is StepKind.SHOT and step.target is None) for step in steps)


def for_each_aim(found: Study) -> dict[int, Scenario]:
    """Only the aim changes: a standing order still goes on, with that aim for every shot."""
    scenario, shot = found.timeline.scenario, found.shot
    aims = sorted({*range(1, found.most + 1), shot.aim})
    return {aim: with_shot(scenario, found.planned, replace(shot, verb=Verb.AIM, aim=aim)) for aim in aims}


def chances(outcomes: Mapping[int, Outcomes], who: str) -> dict[int, float]:
    return {aim: each.up[who] for aim, each in outcomes.items()}


def best(found: Study, outcomes: Mapping[int, Outcomes]) -> int:
    """Of aims that are as safe, the one likeliest to put the target down, and then the shortest."""

    def merit(aim: int) -> tuple[float, float, int]:
        up = outcomes[aim].up
        return round(up[found.planned.combatant], 9), -round(up[found.target], 9), -aim

    return max(outcomes, key=merit)


def answer(found: Study, outcomes: Mapping[int, Outcomes]) -> str:
    who, aim, planned = found.planned.combatant, best(found, outcomes), found.shot.aim
    up = chances(outcomes, who)
    if max(up.values()) - min(up.values()) < 1e-9:
        return f"Whatever the aim, {who} is left standing {how_often(up[aim])} of the time."
    words = f"Aim {aim} gives {who} the best chance of being left standing: {how_often(up[aim])}"
    words += ", as planned." if aim == planned else f", against {how_often(up[planned])} with aim {planned} as planned."
    close = [
        str(other) for other in up if other != aim and up[aim] - up[other] < outcomes[aim].error + outcomes[other].error
    ]
    return f"{words} Sampling cannot tell it from aim {listing(close, 'or')}." if close else words
