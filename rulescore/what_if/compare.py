"""What differs between a scenario and its variants: in what goes in, and in what comes out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulescore.core.edits.pairing import paired
from rulescore.core.edits.roster import field_text
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Shot, Step
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.notation import fields
from rulescore.core.notation.terms import write_cost
from rulescore.core.rules.outcomes import Outcomes
from rulescore.core.rules.results.timeline import Status, StepResult, Timeline
from rulescore.core.views.sentences import status_words
from rulescore.what_if.survival import how_often
from rulescore.what_if.survival_measures import Fate, stakes

Named = Sequence[tuple[str, Timeline]]
Row = tuple[str, ...]  # what it is about, then its value in each scenario
ABSENT = "—"


class Finish(NamedTuple):
    """How one step or mark came out."""

    words: str
    rewritten: str = ""  # the step's text, if it is not the original's
    shoots: bool = False

    def __str__(self) -> str:
        return f"{self.words} ({self.rewritten})" if self.rewritten else self.words


def finish(step: StepResult) -> str:
    if step.end is None:
        words = status_words(step)
    elif step.status is Status.WASTED:
        words = f"{status_words(step)} at {seconds(step.end)}"
    else:
        words = seconds(step.end)
    if step.standing_order and step.shots:
        words = f"first of {count(len(step.shots), 'shot')} at {seconds(step.shots[0].at)}"
    elif step.shots and step.shots[0].at != step.end:
        words += f", first shot at {seconds(step.shots[0].at)}"
    odds = step.shots[0].odds if step.shots else None
    return f"{words}, {odds.chance}% to hit" if odds else words


def _rows(columns: Sequence[Mapping[str, object]]) -> list[Row]:
    keys = dict.fromkeys(key for column in columns for key in column)
    return [(key, *(str(column.get(key) or ABSENT) for column in columns)) for key in keys]


def _differing(columns: Sequence[Mapping[str, object]]) -> list[Row]:
    return [row for row in _rows(columns) if len(set(row[1:])) > 1]


def _originals(name: str, scenario: Scenario, original: Scenario) -> list[tuple[int, Step] | None]:
    """For each of their steps, the number and step that it is in the original."""
    steps = scenario.steps_of(name)
    old = original.steps_of(name) if name in original.names else ()
    pairs = paired(old, steps)
    return [(pairs[place] + 1, old[pairs[place]]) if place in pairs else None for place in range(len(steps))]


def _inputs(scenario: Scenario, original: Scenario) -> Iterator[tuple[str, str]]:
    yield "System", scenario.system
    yield "Clock", scenario.clock
    yield "Conditions", ", ".join(scenario.conditions)
    specs = fields.COMBATANT | {f"weapon.{key}": spec for key, spec in fields.WEAPON.items()}
    for who in scenario.combatants:
        yield who.name, "in the fight"
        for key, spec in specs.items():
            if key not in ("name", "notes"):
                yield f"{who.name}: {spec.label}", field_text(who, key)
        yield from _plan(who.name, scenario, original)
        for turn, row in who.allocate:
            yield f"{who.name}: Phase {turn} allocation", ", ".join(map(str, row))
    for number, event in enumerate(scenario.events, 1):
        yield f"Event {number}", event.text
    for shot, roll in scenario.results:
        yield f"Result of {shot}", roll
    for cost in scenario.costs:
        yield f"Cost of {cost.name}", write_cost(cost)


def _plan(name: str, scenario: Scenario, original: Scenario) -> Iterator[tuple[str, str]]:
    furthest = 0
    steps = zip(scenario.combatant(name).plan, _originals(name, scenario, original), strict=False)
    for number, (step, old) in enumerate(steps, 1):
        if old is None:
            yield f"{name}’s added step {number}", step.text
        else:
            moved = f" (moved to step {number})" if old[0] < furthest else ""
            furthest = max(furthest, old[0])
            yield f"{name} step {old[0]}", step.text + moved


def input_differences(scenarios: Sequence[Scenario]) -> list[Row]:
    columns = [dict(_inputs(scenario, scenarios[0])) for scenario in scenarios]
    # A row of the action table matters only where every scenario uses it: otherwise the steps already differ.
    for key in sorted(set.intersection(*(set(scenario.pinned_costs) for scenario in scenarios))):
        for column, scenario in zip(columns, scenarios, strict=True):
            row = scenario.pinned_costs[key]
            column[f"Table cost of {row.name}"] = write_cost(row)
    return _differing(columns)


def _results(timeline: Timeline, original: Timeline) -> dict[str, Finish]:
    """Each step goes under the name that it has in the original."""
    results = {}
    for lane in timeline.lanes:
        for step, old in zip(lane.steps, _originals(lane.name, timeline.scenario, original.scenario), strict=True):
            number, was = old or (step.step, step.source)
            name = f"{lane.name}’s {'step' if old else 'added step'} {number}, {was.text}"
            rewritten = "" if was.text == step.text else step.text
            results[name] = Finish(finish(step), rewritten, shoots=isinstance(step.source.act, Shot))
    seen: Counter[str] = Counter()
    for mark in timeline.marks:
        seen[mark.label] += 1
        name = mark.label if seen[mark.label] == 1 else f"{mark.label} ({seen[mark.label]})"
        results[name] = Finish(seconds(mark.at))
    return results


def result_differences(timelines: Named) -> list[Row]:
    return _differing([_results(timeline, timelines[0][1]) for _, timeline in timelines])


def chance_rows(outcomes: Sequence[Outcomes]) -> list[Row]:
    """Each side's fate and each one's chance of being left standing, whether or not they differ."""
    columns = []
    for each in outcomes:
        shown = (stake for stake in stakes(each.scenario) if not (stake.of_a_side and stake.fate is Fate.STANDING))
        columns.append({stake.label: how_often(stake.chance(each)) for stake in shown})
    return _rows(columns)


def chance_answer(outcomes: Mapping[str, Outcomes]) -> str:
    """On the first side or combatant whose chance differs."""
    rows = chance_rows(list(outcomes.values()))
    what, *chances = next((row for row in rows if len(set(row[1:])) > 1), rows[0])
    values = (f"{chance} in “{name}”" for name, chance in zip(outcomes, chances, strict=True))
    return f"{what}: {listing(values)}."


def answer(timelines: Named) -> str:
    """One sentence, on the first shot that differs or else the last step that does."""
    if len(timelines) < 2:
        return "Fork the scenario to compare it with a variant."
    columns = [_results(timeline, timelines[0][1]) for _, timeline in timelines]
    differences = _differing([{what: result.words for what, result in column.items()} for column in columns])
    if not differences:
        return "Every step comes out the same."
    shared = [what for what, *values in differences if ABSENT not in values]
    shots = [what for what in shared if columns[0][what].shoots]
    what = shots[0] if shots else (shared or [differences[-1][0]])[-1]
    values = [f"{column.get(what, 'absent')} in “{name}”" for (name, _), column in zip(timelines, columns, strict=True)]
    return f"{what}: {listing(values) if len(values) == 2 else '; '.join(values)}."
