"""One step or event in a sentence that a GM could read aloud."""

from fractions import Fraction

from ..rules.scenario import Event
from ..rules.steps import Shot, Wait
from ..rules.timeline import Happening, StepResult, Timeline
from ..rules.words import count, seconds
from ..rules.working import progress

EVENT_SENTENCES = {
    "hide": "{who} goes out of sight",
    "show": "{who} comes into sight",
    "down": "{who} goes down",
    "actions": "{who} changes to {actions}",
    "arrive": "{who} arrives",
    "fire": "{who} is told to fire",
    "drop": "{who} drops the task in hand",
    "orders": "{who} gets new orders",
    "more orders": "{who} gets more orders",
    "mark": "{who}",
}


def turn_name(timeline: Timeline, turn: int) -> str:
    return f"{timeline.system.turn.capitalize()} {turn}"


def _when(timeline: Timeline, step: StepResult, end: Fraction) -> str:
    when = f"at {seconds(end)}"
    if not step.spans or step.spans[-1].end != end:
        return when
    last = step.spans[-1]
    if not timeline.system.has_actions:
        return f"{when}, as round {last.turn} ends"
    left = count(timeline.lane(step.combatant).left_after(last), "Action")
    return f"{when}, on Action {last.last} of Phase {last.turn}, with {left} left"


def attack(timeline: Timeline, step: StepResult, at: Fraction) -> str:
    """The shots of one instant: a step may make several, at one time or over many."""
    act = step.source.act
    assert isinstance(act, Shot)
    numbers = [number for number, shot in enumerate(step.shots, 1) if shot.at == at]
    shot = step.shots[numbers[-1] - 1]
    verb = "attacks" if shot.aim is None or act.physical else "fires at"
    which = f"attacks {numbers[0]} to {numbers[-1]}" if numbers[1:] else f"attack {numbers[0]}"
    facts = [f"{which} of {act.times}"] * (act.times > 1) + [f"aim {shot.aim}"] * (verb == "fires at")
    facts += ["on the move"] * shot.moving + ([f"{shot.odds.chance}% to hit"] if shot.odds else [])
    details = f" ({', '.join(facts)})" if facts else ""
    return f"{step.combatant} {verb} {act.target}{details} {_when(timeline, step, at)}."


def deed(timeline: Timeline, step: StepResult, at: Fraction) -> str:
    """What a step brings about at that time: an attack, or its end."""
    return attack(timeline, step, at) if any(shot.at == at for shot in step.shots) else outcome(timeline, step)


def outcome(timeline: Timeline, step: StepResult) -> str:
    """What became of one step."""
    who, act, name = step.combatant, step.source.act, f"“{step.text}”"
    if step.status == "blocked":
        return f"{who} is blocked at {name}. {step.notes[-1].words}"
    assert step.closed is not None
    if step.status != "done":
        paid = progress(timeline, step, step.spent)
        if step.shots and isinstance(act, Shot):
            made = f"after {len(step.shots)} of {count(act.times, 'attack')}"
            verb = "gives up" if step.status == "wasted" else "is stopped in"
            return f"{who} {verb} {name} at {seconds(step.closed)}, {made}."
        if step.status == "wasted":
            return f"{who} wastes {count(step.spent, timeline.system.unit)} on {name} at {seconds(step.closed)}."
        return f"{who} is stopped at {seconds(step.closed)}, {f'{paid} into' if step.spent else 'before'} {name}."
    if isinstance(act, Shot):
        return attack(timeline, step, step.closed)
    when = _when(timeline, step, step.closed)
    return f"{who} stops waiting {when}." if isinstance(act, Wait) else f"{who} finishes {name} {when}."


def last_word(timeline: Timeline, name: str) -> str:
    """The one sentence that sums up someone's plan: where it went wrong, or else how it ends."""
    steps = timeline.lane(name).steps
    if not steps:
        return f"{name} has no plan yet."
    troubled = next((step for step in steps if step.status in ("blocked", "stopped")), None)
    return outcome(timeline, troubled or max(reversed(steps), key=lambda step: step.closed or 0))


def event_words(event: Event, when: str) -> str:
    words = EVENT_SENTENCES[event.kind].format(who=event.subject, actions=count(event.actions, "Combat Action"))
    orders = f": {'; '.join(step.text for step in event.steps)}" if event.steps else ""
    return f"{words} {when}{orders}"


def event_sentence(happening: Happening) -> str:
    return (
        event_words(happening.event, f"at {seconds(happening.at)}") + ", to no effect" * (not happening.mattered) + "."
    )
