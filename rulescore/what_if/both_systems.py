"""The same plans in Phases and in Rounds, and what changes order between them."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from rulescore.core.edits.rewind import as_prepared
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Wait
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views.sentences import status_words
from rulescore.what_if.compare import NamedTimelines, finish, mark_times
from rulescore.what_if.moments import step_label

MAX_COMPARED = 300  # moments: every pair is compared, so more would be slow
MAX_SENTENCES = 6


class InBoth(NamedTuple):
    """A mark, a shot or a step's end that comes in both systems, with its time in each."""

    name: str
    who: str  # empty for a mark
    times: tuple[Fraction, Fraction]


def under_both(scenario: Scenario) -> NamedTimelines:
    """Each system's title, and the fight as prepared under it."""
    prepared = as_prepared(scenario)
    return [(system.title, timeline_of(replace(prepared, system=name))) for name, system in SYSTEMS.items()]


def finishes(timelines: NamedTimelines) -> list[list[str]]:
    """A row for each step: whose it is, its words, and its finish in each system."""
    (_, first), (_, second) = timelines
    pairs = zip(first.steps, second.steps, strict=True)
    return [[one.combatant, one.text, finish(first, one), finish(second, other)] for one, other in pairs]


def _relation(one: Fraction, other: Fraction) -> str:
    if one == other:
        return "together with"
    return "before" if one < other else "after"


def order_changes(timelines: NamedTimelines) -> list[str]:
    """Sentences on what is done in one system only, and then on what changes places: marks and shots first."""
    (first_name, first), (second_name, second) = timelines
    sentences = []
    marks = []
    shots = []
    ends = []
    second_marks = mark_times(second)
    for label, time in mark_times(first).items():
        if label in second_marks:
            marks.append(InBoth(f"“{label}”", "", (time, second_marks[label])))
    for one, other in zip(first.steps, second.steps, strict=True):
        name = step_label(first.scenario, one.combatant, one.step)
        if one.status != other.status:
            sentences.append(
                f"{name} is {status_words(one)} in {first_name}, but {status_words(other)} in {second_name}."
            )
        elif one.shots and other.shots:
            for shot, twin in zip(one.shots, other.shots, strict=False):
                name = step_label(first.scenario, one.combatant, one.step, shot.number)
                shots.append(InBoth(name, one.combatant, (shot.at, twin.at)))
        elif one.end is not None and other.end is not None and not isinstance(one.source.act, Wait):
            ends.append(InBoth(name, one.combatant, (one.end, other.end)))

    moments = marks + sorted(shots, key=lambda shot: shot.times) + ends
    for this, that in combinations(moments[:MAX_COMPARED], 2):
        if this.who and this.who == that.who:
            continue
        # Their order in the first system, and then in the second.
        was, becomes = map(_relation, this.times, that.times)
        if was != becomes:
            sentences.append(f"{this.name} comes {was} {that.name} in {first_name}, but {becomes} it in {second_name}.")

    if len(sentences) > MAX_SENTENCES:
        return [*sentences[:MAX_SENTENCES], "Other things change order too."]
    if len(moments) > MAX_COMPARED:
        return [*sentences, f"Only {MAX_COMPARED} of the shots and steps were compared."]
    return sentences or ["Nothing changes order between combatants."]
