"""What differs between scenarios, or between the two systems: in what goes in, and in what comes out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ..edits.roster import field_text
from ..files import fields
from ..files.spelling import write_cost
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.systems import SYSTEMS
from ..rules.timeline import StepResult, Timeline
from ..rules.words import listing, seconds

Named = Sequence[tuple[str, Timeline]]
MAX_COMPARED, MAX_SENTENCES = 300, 6
ABSENT = "—"


class Difference(NamedTuple):
    what: str
    values: tuple[str, ...]


def under_both(scenario: Scenario) -> list[tuple[str, Timeline]]:
    return [(system.title, simulate(replace(scenario, system=name))) for name, system in SYSTEMS.items()]


def finish(step: StepResult) -> str:
    if step.end is None:
        return step.status
    chance = "" if step.hit_chance is None else f", {step.hit_chance}% to hit"
    return f"{seconds(step.end)}{chance}" if step.status == "done" else f"wasted at {seconds(step.end)}"


def _differing(sheets: Sequence[dict[str, str]]) -> list[Difference]:
    keys = dict.fromkeys(key for sheet in sheets for key in sheet)
    rows = (Difference(key, tuple(sheet.get(key) or ABSENT for sheet in sheets)) for key in keys)
    return [row for row in rows if len(set(row.values)) > 1]


def _inputs(scenario: Scenario) -> Iterator[tuple[str, str]]:
    yield from (("System", scenario.system), ("Clock", scenario.clock))
    for who in scenario.combatants:
        yield who.name, "in the fight"
        specs = fields.COMBATANT | {f"weapon.{key}": spec for key, spec in fields.WEAPON.items()}
        for key, spec in specs.items():
            if key not in ("name", "notes"):
                yield f"{who.name}: {spec.label}", field_text(who, key)
        yield from ((f"{who.name} step {n}", step.text) for n, step in enumerate(who.plan, 1))
        yield from ((f"{who.name}: Phase {t} allocation", ", ".join(map(str, row))) for t, row in who.allocate)
    yield from ((f"Event {n}", event.text) for n, event in enumerate(scenario.events, 1))
    yield from ((f"Cost of {cost.name}", write_cost(cost)) for cost in scenario.costs)


def input_differences(scenarios: Sequence[Scenario]) -> list[Difference]:
    sheets = [dict(_inputs(scenario)) for scenario in scenarios]
    # A table row matters only where every scenario uses it: otherwise the steps already differ.
    for key in set.intersection(*(set(scenario.table_costs) for scenario in scenarios)):
        for sheet, scenario in zip(sheets, scenarios, strict=True):
            row = scenario.table_costs[key]
            sheet[f"Table cost of {row.name}"] = write_cost(row)
    return _differing(sheets)


def _outcomes(timeline: Timeline, original: Timeline, quoting: bool) -> Iterator[tuple[str, str]]:
    """Each step under the name of the original's step that it is, or replaces."""
    originals = {lane.name: [step.text for step in lane.steps] for lane in original.lanes}
    for lane in timeline.lanes:
        was, texts = originals.get(lane.name, []), [step.text for step in lane.steps]
        paired: dict[int, int] = {}
        for _, old, old_end, new, new_end in SequenceMatcher(None, was, texts, autojunk=False).get_opcodes():
            paired |= dict(zip(range(new, new_end), range(old, old_end), strict=False))
        for place, step in enumerate(lane.steps):
            if place not in paired:
                yield f"{lane.name}’s added step {step.step}, {step.text}", finish(step)
            else:
                text = was[paired[place]]
                yield (
                    _step_name(lane.name, paired[place] + 1, text),
                    finish(step) + f" ({step.text})" * (quoting and text != step.text),
                )
    for number, mark in enumerate(timeline.marks):
        repeats = sum(earlier.label == mark.label for earlier in timeline.marks[:number])
        yield mark.label + f" ({repeats + 1})" * bool(repeats), seconds(mark.at)


def _step_name(who: str, number: int, text: str) -> str:
    return f"{who}’s step {number}, {text}"


def outcome_differences(timelines: Named, quoting: bool = True) -> list[Difference]:
    """With `quoting`, a step that was rewritten shows its new text, and so always differs."""
    return _differing([dict(_outcomes(timeline, timelines[0][1], quoting)) for _, timeline in timelines])


def finishes(timelines: Named) -> list[list[str]]:
    """For timelines of the same plans: each step, and its finish in each."""
    return [
        [steps[0].combatant, steps[0].text, *map(finish, steps)]
        for steps in zip(*(timeline.steps for _, timeline in timelines), strict=True)
    ]


def _relation(one: Fraction, other: Fraction) -> str:
    return "before" if one < other else "after" if one > other else "together with"


def order_changes(timelines: Named) -> list[str]:
    """For two timelines of the same plans: sentences on what is done in one only, or changes places."""
    (first_name, first), (second_name, second) = timelines
    sentences, done = [], []
    for one, other in zip(first.steps, second.steps, strict=True):
        name = f"{one.combatant}’s “{one.text}”"
        if one.status != other.status:
            sentences.append(f"{name} is {one.status} in {first_name}, but {other.status} in {second_name}.")
        elif one.end is not None and other.end is not None and one.source.kind != "wait":
            done.append((one.source.kind != "shot", one.combatant, name, one.end, other.end))
    later_marks = dict(second.marks)
    marks = [(False, "", f"“{label}”", at, later_marks[label]) for label, at in first.marks if label in later_marks]
    moments = sorted(marks + done, key=lambda moment: moment[0])
    for (_, who, name, *ends), (_, other_who, other_name, *other_ends) in combinations(moments[:MAX_COMPARED], 2):
        was, becomes = map(_relation, ends, other_ends)
        if was != becomes and (who != other_who or not who):
            sentences.append(f"{name} comes {was} {other_name} in {first_name}, but {becomes} it in {second_name}.")
    scope = f" among the first {MAX_COMPARED} steps" if len(moments) > MAX_COMPARED else ""
    if len(sentences) > MAX_SENTENCES:
        return [*sentences[:MAX_SENTENCES], f"{len(sentences) - MAX_SENTENCES} more things change order{scope}."]
    return sentences or [f"Nothing changes order between combatants{scope}."]


def answer(timelines: Named) -> str:
    """One sentence, on the first shot that differs or else the last step that does."""
    if len(timelines) < 2:
        return "Fork the scenario to compare it with a variant."
    if not (differences := outcome_differences(timelines, quoting=False)):
        return "Every step comes out the same."
    shared = [row for row in differences if ABSENT not in row.values] or differences
    shots = {_step_name(s.combatant, s.step, s.text) for s in timelines[0][1].steps if s.source.kind == "shot"}
    row = next((row for row in shared if row.what in shots), shared[-1])
    values = (
        f"{'absent' if value == ABSENT else value} in “{name}”"
        for (name, _), value in zip(timelines, row.values, strict=True)
    )
    return f"{row.what}: {listing(values) if len(timelines) == 2 else '; '.join(values)}."
