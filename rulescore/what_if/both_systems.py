"""The same plans in Phases and in Rounds."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Wait
from rulescore.core.rules.facts import as_prepared
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views.sentences import status_words
from rulescore.what_if.compare import Named, finish

MAX_COMPARED, MAX_SENTENCES = 300, 6


class Twice(NamedTuple):
    """Something that happens in both systems."""

    name: str
    who: str
    times: tuple[Fraction, Fraction]


def under_both(scenario: Scenario) -> list[tuple[str, Timeline]]:
    return [(system.title, simulate(replace(as_prepared(scenario), system=name))) for name, system in SYSTEMS.items()]


def finishes(timelines: Named) -> list[list[str]]:
    """Each step, and its finish in each timeline."""
    alike = zip(*(timeline.steps for _, timeline in timelines), strict=True)
    return [[steps[0].combatant, steps[0].text, *map(finish, steps)] for steps in alike]


def _relation(one: Fraction, other: Fraction) -> str:
    if one == other:
        return "together with"
    return "before" if one < other else "after"


def order_changes(timelines: Named) -> list[str]:
    """Sentences on what is done in one system only, or changes places."""
    (first_name, first), (second_name, second) = timelines
    later_marks = {mark.label: mark.at for mark in second.marks}
    shared_marks = (mark for mark in first.marks if mark.label in later_marks)
    telling = [Twice(f"“{mark.label}”", "", (mark.at, later_marks[mark.label])) for mark in shared_marks]
    sentences, lesser = [], []
    for one, other in zip(first.steps, second.steps, strict=True):
        name = f"{one.combatant}’s “{one.text}”"
        if one.status != other.status:
            sentences.append(
                f"{name} is {status_words(one)} in {first_name}, but {status_words(other)} in {second_name}."
            )
        elif one.shots and other.shots:
            shot = name if len(one.shots) == len(other.shots) == 1 else f"{name} (its first shot)"
            telling.append(Twice(shot, one.combatant, (one.shots[0].at, other.shots[0].at)))
        elif one.end is not None and other.end is not None and not isinstance(one.source.act, Wait):
            lesser.append(Twice(name, one.combatant, (one.end, other.end)))
    moments = telling + lesser
    for this, that in combinations(moments[:MAX_COMPARED], 2):
        was, becomes = map(_relation, this.times, that.times)
        if was != becomes and (this.who != that.who or not this.who):
            sentences.append(f"{this.name} comes {was} {that.name} in {first_name}, but {becomes} it in {second_name}.")
    scope = f" among the first {MAX_COMPARED} steps" if len(moments) > MAX_COMPARED else ""
    if len(sentences) > MAX_SENTENCES:
        return [*sentences[:MAX_SENTENCES], f"{len(sentences) - MAX_SENTENCES} more things change order{scope}."]
    return sentences or [f"Nothing changes order between combatants{scope}."]
