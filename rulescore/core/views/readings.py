"""The line shown under a step or an event as it is typed: what it costs, when it is done, and what it changes."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, Mark, StepKind
from rulescore.core.model.words import count
from rulescore.core.rules.acts import effect_of
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.views.sentences import event_sentence, move_distance_words, shot_facts, status_words, when_fired

MOST_READ = 3  # if a typed line adds many steps or events, only this many of each are described


def _cost_and_end(timeline: Timeline, step: StepResult) -> Iterator[str]:
    """Such as `2 of 5 Actions` and `blocked`. Nothing for an order to keep firing, whose shots say enough."""
    if step.standing_order and len(step.shots) > 1:
        return
    if 0 < step.spent < step.cost:
        yield f"{step.spent} of {timeline.system.amount(step.cost)}"
    elif step.cost:
        yield timeline.system.amount(step.cost)
    if step.end is None:
        yield status_words(step)
    else:
        yield f"{status_words(step)} {timeline.when(step.end, step)}"


def _gap(timeline: Timeline, one: str, other: str, time: Fraction) -> Fraction:
    """The metres between two people."""
    here, there = (timeline.lane(name).position_at(time) or Fraction(0) for name in (one, other))
    return abs(here - there)


def _range_change(timeline: Timeline, step: StepResult) -> Iterator[str]:
    """What a move does to the range. Nothing for a step with no move, or one that never ends."""
    if step.source.move is None or step.start is None or step.end is None:
        return
    if step.reached:
        yield f"reaches {step.reached}"
    elif step.quarry is None:
        yield "ranges stay as they are"
    else:
        before, after = (_gap(timeline, step.combatant, step.quarry, time) for time in (step.start, step.end))
        verb = "stays at"
        if after < before:
            verb = "closes to"
        elif after > before:
            verb = "opens to"
        yield f"{verb} {move_distance_words(timeline, step, after)} from {step.quarry}"


def _effects(timeline: Timeline, step: StepResult) -> Iterator[str]:
    """What the step does, apart from moving."""
    act = step.source.act
    if isinstance(act, Act):
        effect = effect_of(timeline.scenario, timeline.lane(step.combatant).who, step.source)
        if effect != Effect.NONE:
            yield effect
        elif not step.source.move:
            yield "only takes time"
    elif isinstance(act, Mark) and step.end is not None:
        yield f"“{act.label}” comes {timeline.when(step.end + act.delay)}"
    elif step.shots:
        first = step.shots[0]
        if step.standing_order and len(step.shots) > 1:
            yield f"up to {len(step.shots)} shots, the first {when_fired(timeline, first)}"
        yield from shot_facts(timeline, first)
    elif step.loaded:
        yield f"loads {count(step.loaded, 'cartridge')}"


def step_reading(timeline: Timeline, step: StepResult) -> str:
    """A step in a line, such as `5 Actions, done on Action 2 of Phase 2 (2.8 s), closes to 90 ft`."""
    words = ", ".join([*_cost_and_end(timeline, step), *_effects(timeline, step), *_range_change(timeline, step)])
    for note in step.notes:
        if note is step.why or step.source.kind is StepKind.WAIT:
            words += f". {note.words}"
    return words


def event_reading(timeline: Timeline, index: int) -> str:
    """When the scenario's event of that index happens, or why it does not. Any orders in it are left out."""
    event = replace(timeline.scenario.events[index], steps=())
    for happening in timeline.happenings:
        if happening.index == index:
            return event_sentence(timeline, replace(happening, event=event))
    if event.cancelled is not None:
        return f"Cancelled {timeline.when(event.cancelled)}."
    if event.at.untimed:
        return "Comes only when you say so, at the Table."
    return "Never happens, as things stand."


def _added_steps(before: Scenario, trial: Timeline) -> list[StepResult]:
    """The steps that the trial has at the end of someone's plan, or of their orders."""
    added: list[StepResult] = []
    for who in before.combatants:
        lane = trial.lane(who.name)
        plan = lane.steps[: len(lane.who.plan)]
        orders = lane.steps[len(lane.who.plan) :]
        orders_before = len(before.steps_of(who.name)) - len(who.plan)
        added += plan[len(who.plan) :] + orders[orders_before:]
    return added


def additions(before: Scenario, trial: Timeline) -> list[str]:
    """The readings of the steps and events that a typed line would add. `trial` is the fight with that line in it."""
    steps = _added_steps(before, trial)
    after = trial.scenario
    # An event that gives orders is left out here, since its steps are described instead.
    events = [index for index in range(len(before.events), len(after.events)) if not after.events[index].steps]
    lines = [event_reading(trial, index) for index in events[:MOST_READ]]
    for step in steps[:MOST_READ]:
        reading = step_reading(trial, step)
        if len(steps) > 1:
            reading = f"{step.combatant}, “{step.text}”: {reading}"
        lines.append(reading)
    left_out = len(events) + len(steps) - len(lines)
    if left_out:
        lines.append(f"…and {left_out} more.")
    return lines
