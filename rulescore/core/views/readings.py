"""How a step or an event reads: what it costs, when it is done, and what it changes."""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import UNTIMED, Act, Effect, Mark
from rulescore.core.model.words import count, seconds
from rulescore.core.rules.acts import effect_of
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.views.sentences import distance_words, event_sentence, shot_facts, status_words

MOST_READ = 3  # of the steps and events that one line adds


def _cost(timeline: Timeline, step: StepResult) -> list[str]:
    if not step.cost:
        return []
    short = f"{step.spent} of " if step.spent < step.cost else ""
    return [short + timeline.system.amount(step.cost)]


def _gap(timeline: Timeline, one: str, other: str, time: Fraction) -> Fraction:
    here, there = timeline.lane(one).position_at(time), timeline.lane(other).position_at(time)
    return abs((here or Fraction(0)) - (there or Fraction(0)))


def _ground(timeline: Timeline, step: StepResult) -> list[str]:
    """What a move does to the range."""
    move = step.source.move
    if move is None or step.start is None or step.end is None:
        return []
    if step.reached:
        return [f"reaches {step.reached}"]
    if step.quarry is None:
        return ["ranges stay as they are"]
    before, after = (_gap(timeline, step.combatant, step.quarry, time) for time in (step.start, step.end))
    verb = "closes to" if after < before else "opens to" if after > before else "stays at"
    distance = distance_words(timeline, after, move.distance or timeline.lane(step.combatant).who.position)
    return [f"{verb} {distance} from {step.quarry}"]


def _deed(timeline: Timeline, step: StepResult) -> list[str]:
    act = step.source.act
    if isinstance(act, Act):
        effect = effect_of(timeline.scenario, timeline.lane(step.combatant).who, step.source)
        if effect == Effect.NONE:
            return [] if step.source.move else ["only takes time"]
        return [effect]
    if isinstance(act, Mark) and step.end is not None:
        return [f"“{act.label}” comes at {seconds(step.end + act.delay)}"]
    if len(step.shots) > 1:
        first = step.shots[0]
        supposing = step.standing_order and any(shot.needs_roll for shot in step.shots)
        shots = count(len(step.shots), "shot") + (" if none hits" if supposing else "")
        return [shots, f"the first at {seconds(first.at)}", *shot_facts(timeline, first)]
    if step.shots:
        return shot_facts(timeline, step.shots[0])
    return [f"loads {count(step.loaded, 'cartridge')}"] if step.loaded else []


def step_reading(timeline: Timeline, step: StepResult) -> str:
    """`5 Actions, done at 3.4 s, closes to 90 ft`."""
    status = status_words(step) if step.end is None else f"{status_words(step)} at {seconds(step.end)}"
    words = ", ".join([*_cost(timeline, step), status, *_deed(timeline, step), *_ground(timeline, step)])
    return f"{words}. {step.why.words}" if step.why else words


def event_reading(timeline: Timeline, index: int) -> str:
    happenings = [each for each in timeline.happenings if each.index == index]
    event = replace(timeline.scenario.events[index], steps=())
    if happenings:
        return event_sentence(timeline, replace(happenings[0], event=event))
    return "Comes only when you say so, at the Table." if event.at == UNTIMED else "Never happens, as things stand."


def additions(before: Scenario, trial: Timeline) -> list[str]:
    """How each step and event reads that the trial has at the end of a plan, or of the events."""
    after = trial.scenario
    steps: list[StepResult] = []
    for who in before.combatants:
        lane = trial.lane(who.name)
        planned, ordered = len(lane.who.plan), len(before.steps_of(who.name)) - len(who.plan)
        steps += lane.steps[len(who.plan) : planned] + lane.steps[planned + ordered :]
    events = [index for index in range(len(before.events), len(after.events)) if not after.events[index].steps]
    lines = [event_reading(trial, index) for index in events[:MOST_READ]]
    for step in steps[:MOST_READ]:
        which = f"{step.combatant}, “{step.text}”: " if steps[1:] else ""
        lines.append(which + step_reading(trial, step))
    left_out = len(events) + len(steps) - len(lines)
    return [*lines, f"…and {left_out} more."] if left_out else lines
