"""The aim that gives the best chance of being left standing, against everyone else's plans."""

from collections.abc import Mapping

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import listing
from rulescore.core.rules.outcomes import Outcomes
from rulescore.what_if.aiming import Study, with_aim
from rulescore.what_if.moments import is_to_come
from rulescore.what_if.survival import how_often


def under_fire(study: Study) -> bool:
    """Whether anyone's plan could still be to shoot at the shooter."""
    shooter = study.planned.combatant
    for step in study.timeline.steps:
        at_anyone = step.source.kind is StepKind.SHOT and step.source.target is None
        at_them = at_anyone or step.source.target == shooter
        if step.combatant != shooter and at_them and is_to_come(study.timeline, step):
            return True
    return False


def for_each_aim(study: Study) -> dict[int, Scenario]:
    """The scenario with each length of aim. A standing order still goes on, with that aim for every shot."""
    aims = sorted({*study.aims, study.shot.aim})
    return {aim: with_aim(study.timeline, study.planned, study.shot, aim) for aim in aims}


def chances(outcomes: Mapping[int, Outcomes], who: str) -> dict[int, float]:
    """Their chance of being left standing, for each aim."""
    return {aim: each.up[who] for aim, each in outcomes.items()}


def best(study: Study, outcomes: Mapping[int, Outcomes]) -> int:
    """The safest aim. Of equals, it is the likeliest to put the target down, and then the shortest."""

    def merit(aim: int) -> tuple[float, float, int]:
        # Rounded, so that equal chances that were added up in another order stay equal.
        up = outcomes[aim].up
        return round(up[study.planned.combatant], 9), -round(up[study.target], 9), -aim

    return max(outcomes, key=merit)


def answer(study: Study, outcomes: Mapping[int, Outcomes]) -> str:
    """The best aim against the planned one, and any others that may be as good."""
    who, planned = study.planned.combatant, study.shot.aim
    aim = best(study, outcomes)
    up = chances(outcomes, who)
    if max(up.values()) - min(up.values()) < 1e-9:
        return f"Whatever the aim, {who} is left standing in {how_often(up[aim])} of fights."
    choice = f"Firing now, with aim {study.gathered}," if aim <= study.gathered else f"Aim {aim}"
    words = f"{choice} gives {who} the best chance of being left standing: {how_often(up[aim])}"
    if aim == planned:
        words += ", as planned."
    else:
        words += f", against {how_often(up[planned])} with aim {planned} as planned."
    close = []
    for other in up:
        error = outcomes[aim].error + outcomes[other].error
        if other != aim and up[aim] - up[other] < error:
            close.append(str(other))
    if close:
        words += f" Aim {listing(close, 'or')} may be as good."
    return words
