"""What differs between a scenario and its variants: in what goes in, and in what comes out.

Each scenario makes a column, which is a dict from a row's heading to its entry. The first column is the original's.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, zip_longest
from typing import NamedTuple

from rulescore.core.edits.pairing import paired
from rulescore.core.edits.roster import field_text
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.notation import fields
from rulescore.core.notation.terms import write_cost
from rulescore.core.rules.outcomes import Outcomes
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.views.sentences import shot_facts, status_words
from rulescore.what_if.moments import shot_noun
from rulescore.what_if.survival import how_often
from rulescore.what_if.survival_measures import Fate, all_measures

NamedTimelines = Sequence[tuple[str, Timeline]]
Row = tuple[str, ...]  # its heading, then its entry in each scenario
ABSENT = "—"


class Finish(NamedTuple):
    """How one step, shot or mark came out."""

    words: str  # such as "2.4 s, 35% to hit"
    rewritten: str = ""  # the step's text, if it is not the original's
    shoots: bool = False  # whether it is a shot, or a step that shoots
    shots: tuple[str, ...] = ()  # each of a step's shots, in words
    spoken: str = ""  # the words for a sentence, if they differ from those for a table

    def __str__(self) -> str:
        if self.rewritten:
            return f"{self.words} ({self.rewritten})"
        return self.words


def _at(time: Fraction) -> str:
    return f"at {seconds(time)}"


def _ending(timeline: Timeline, step: StepResult, when: Callable[[Fraction], str]) -> str:
    """When a step ended or why it did not, with the time and the chance of its first shot still to come."""
    if step.end is None:
        words = status_words(step)
    elif step.status is Status.WASTED:
        words = f"{status_words(step)} {when(step.end)}"
    else:
        words = when(step.end)
    shots = timeline.to_come(step.shots)
    if not shots:
        return words
    first = shots[0]
    which = "first" if first.number == 1 else "next"
    noun = shot_noun(step.source)
    if step.standing_order:
        words = f"{which} of {count(len(shots), noun)} {when(first.at)}"
    elif first.at != step.end:
        words += f", {which} {noun} {when(first.at)}"
    if first.odds:
        words += f", {first.odds.chance}% to hit"
    return words


def finish(timeline: Timeline, step: StepResult) -> str:
    """How a step ended, for a table: its times are in seconds alone."""
    return _ending(timeline, step, _at).removeprefix("at ")


def mark_times(timeline: Timeline) -> dict[str, Fraction]:
    """When each mark comes. One that comes again is numbered: `Alarm`, `Alarm (2)`."""
    times = {}
    seen: Counter[str] = Counter()
    for mark in timeline.marks:
        name = mark.label
        seen[name] += 1
        if seen[name] > 1:
            name += f" ({seen[name]})"
        times[name] = mark.at
    return times


def _headings(columns: Sequence[Mapping[str, object]]) -> list[str]:
    """Every heading that any column has, once each."""
    return list(dict.fromkeys(heading for column in columns for heading in column))


def _rows(columns: Sequence[Mapping[str, object]]) -> list[Row]:
    rows = []
    for heading in _headings(columns):
        entries = [str(column.get(heading) or ABSENT) for column in columns]
        rows.append((heading, *entries))
    return rows


def _differing(rows: list[Row]) -> list[Row]:
    return [(heading, *entries) for heading, *entries in rows if len(set(entries)) > 1]


def _old_places(name: str, scenario: Scenario, original: Scenario) -> dict[int, int]:
    """Where each of their steps is in the original, counting from 0. An added step has no entry."""
    if name not in original.names:
        return {}
    return paired(original.steps_of(name), scenario.steps_of(name))


def _inputs(scenario: Scenario, original: Scenario) -> Iterator[tuple[str, str]]:
    """A heading and an entry for everything that a scenario says."""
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
        for turn, shares in who.allocate:
            yield f"{who.name}: Phase {turn} allocation", ", ".join(map(str, shares))
    for number, event in enumerate(scenario.events, 1):
        yield f"Event {number}", event.words
    for shot, roll in scenario.results:
        yield f"Result of {shot}", roll
    for cost in scenario.costs:
        yield f"Cost of {cost.name}", write_cost(cost)


def _plan(name: str, scenario: Scenario, original: Scenario) -> Iterator[tuple[str, str]]:
    """Each step of their plan, headed by the number that it has in the original."""
    old_places = _old_places(name, scenario, original)
    furthest = 0  # the latest original step seen so far: an earlier one after it has been moved
    for place, step in enumerate(scenario.combatant(name).plan):
        old = old_places.get(place)
        if old is None:
            yield f"{name}’s added step {place + 1}", step.text
        elif old < furthest:
            yield f"{name} step {old + 1}", f"{step.text} (moved to step {place + 1})"
        else:
            furthest = old
            yield f"{name} step {old + 1}", step.text


def input_differences(scenarios: Sequence[Scenario]) -> list[Row]:
    """A row for each thing that was changed."""
    columns = [dict(_inputs(scenario, scenarios[0])) for scenario in scenarios]
    # A row of the action table matters only where every scenario uses it: otherwise the steps already differ.
    used_by_all = set.intersection(*(set(scenario.pinned_costs) for scenario in scenarios))
    for key in sorted(used_by_all):
        for column, scenario in zip(columns, scenarios, strict=True):
            cost = scenario.pinned_costs[key]
            column[f"Table cost of {cost.name}"] = write_cost(cost)
    return _differing(_rows(columns))


def _shot_words(timeline: Timeline, shot: Fired) -> str:
    facts = [seconds(shot.at), f"at {shot.target}", *shot_facts(timeline, shot)]
    if shot.result:
        facts.append(shot.result)
    return ", ".join(facts)


def _finishes(timeline: Timeline, original: Scenario) -> dict[str, Finish]:
    """How each step and mark came out. A step is headed by the number and words that it has in the original."""
    column = {}
    for lane in timeline.lanes:
        old_places = _old_places(lane.name, timeline.scenario, original)
        for place, step in enumerate(lane.steps):
            heading = f"{lane.name}’s added step {step.step}, {step.text}"
            rewritten = ""
            if place in old_places:
                old_text = original.steps_of(lane.name)[old_places[place]].text
                heading = f"{lane.name}’s step {old_places[place] + 1}, {old_text}"
                if step.text != old_text:
                    rewritten = step.text
            shots = tuple(_shot_words(timeline, shot) for shot in step.shots)
            spoken = _ending(timeline, step, partial(timeline.when, step=step))
            column[heading] = Finish(
                finish(timeline, step), rewritten, step.source.kind is StepKind.SHOT, shots, spoken
            )
    for name, time in mark_times(timeline).items():
        column[name] = Finish(seconds(time), spoken=timeline.when(time))
    return column


def _distinguishing_shots(finishes: list[Finish]) -> set[int]:
    """For each pair of finishes with the same summary, the index of the first shot in which they differ, if any."""
    places = set()
    for one, other in combinations(finishes, 2):
        for place, (shot, other_shot) in enumerate(zip_longest(one.shots, other.shots)):
            if one.words == other.words and shot != other_shot:
                places.add(place)
                break
    return places


def _results(timelines: NamedTimelines) -> list[dict[str, Finish]]:
    """A column for each timeline: its steps and marks, then any shots that differ where their steps read the same."""
    _, original = timelines[0]
    columns = [_finishes(timeline, original.scenario) for _, timeline in timelines]
    for heading in _headings(columns):
        with_step = [column for column in columns if heading in column]
        for place in sorted(_distinguishing_shots([column[heading] for column in with_step])):
            for column in with_step:
                shots = column[heading].shots
                words = shots[place] if place < len(shots) else "not fired"
                column[f"{heading}, shot {place + 1}"] = Finish(words, shoots=True)
    return columns


def result_differences(timelines: NamedTimelines) -> list[Row]:
    """A row for each step, shot or mark that comes out differently."""
    return _differing(_rows(_results(timelines)))


def answer(timelines: NamedTimelines) -> str:
    """One sentence, on the first shot that differs or else the last step that does."""
    if len(timelines) < 2:
        return "Fork a variant, change it, and see here what comes out differently."
    columns = _results(timelines)
    # A step that is only worded differently comes out the same.
    wordings = []
    for column in columns:
        wordings.append({heading: entry.words for heading, entry in column.items()})
    differing = [heading for heading, *_ in _differing(_rows(wordings))]
    if not differing:
        return "Every step comes out the same."
    shared = [heading for heading in differing if all(heading in column for column in columns)]
    shots = [heading for heading in shared if columns[0][heading].shoots]
    if shots:
        heading = shots[0]
    elif shared:
        heading = shared[-1]
    else:
        heading = differing[-1]
    entries = []
    for (name, _), column in zip(timelines, columns, strict=True):
        entry = column.get(heading, Finish("absent"))
        words = entry.spoken or entry.words
        if entry.rewritten:
            words = f"“{entry.rewritten}”, {words}"
        entries.append(f"in “{name}”, {words}")
    return f"{heading}: {'; '.join(entries)}."


def chance_rows(outcomes: Sequence[Outcomes]) -> list[Row]:
    """Each side's fate and each one's chance of being left standing, whether or not they differ."""
    columns = []
    for fight_outcomes in outcomes:
        column = {}
        for measure in all_measures(fight_outcomes.scenario):
            # That a side has someone left is only the opposite of its being wiped out.
            if not (measure.of_a_side and measure.fate is Fate.STANDING):
                column[measure.label] = how_often(measure.chance(fight_outcomes))
        columns.append(column)
    return _rows(columns)


def chance_answer(outcomes: Mapping[str, Outcomes]) -> str:
    """One sentence, on the first side or combatant whose chance differs."""
    rows = chance_rows(list(outcomes.values()))
    heading, *chances = next(iter(_differing(rows)), rows[0])
    entries = (f"{chance} in “{name}”" for name, chance in zip(outcomes, chances, strict=True))
    return f"{heading}: {listing(entries)}."
