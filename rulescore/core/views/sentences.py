"""One step or event in a sentence that a GM could read aloud."""

from collections.abc import Sequence
from fractions import Fraction

from rulescore.core.model.scenario import DELETED_STEP, Event, EventKind, Roll, Scenario, ShotName
from rulescore.core.model.steps import METRES_IN, Mark, Measure, Shot, Wait
from rulescore.core.model.words import count, number, seconds
from rulescore.core.rules.results.timeline import Fired, Happening, Status, StepResult, Timeline
from rulescore.core.rules.results.working import progress

EVENT_SENTENCES = {
    EventKind.HIDE: "{who} goes out of sight",
    EventKind.SHOW: "{who} comes into sight",
    EventKind.DOWN: "{who} goes down",
    EventKind.ACTIONS: "{who} changes to {actions}",
    EventKind.ARRIVE: "{who} arrives",
    EventKind.FIRE: "{who} is told to fire",
    EventKind.DROP: "{who} is told to break off",
    EventKind.NEW_ORDERS: "{who} gets new orders",
    EventKind.MORE_ORDERS: "{who} gets more orders",
    EventKind.COVER: "{who} takes cover",
    EventKind.UNCOVER: "{who} leaves cover",
    EventKind.UP: "{who} is back in the fight",
    EventKind.POSTURE: "{who} is {posture}",
    EventKind.POSITION: "{who} is placed at {position}",
    EventKind.SURRENDER: "{who} surrenders",
    EventKind.LEAVE: "{who} leaves the fight",
    EventKind.TO_HIT: "{who} changes to {to_hit} to hit",
    EventKind.MARK: "{who}",
}
RESULT_SENTENCES = {
    Roll.MISS: "{shot} misses.",
    Roll.HIT: "{shot} hits, and {target} stays up.",
    Roll.DOWN: "{shot} hits, and {target} goes down.",
}


def distance_words(timeline: Timeline, metres: Fraction, like: Measure | None = None) -> str:
    """In the unit of `like`, or else the system's own."""
    unit = like.unit if like else timeline.system.distance_unit
    return f"{number(metres / METRES_IN[unit])} {unit}"


def status_words(step: StepResult) -> str:
    """Ground covered, cartridges loaded and attacks made are not wasted when the rest is given up."""
    return "cut short" if step.status is Status.WASTED and step.bore_fruit else step.status.value


def _when(timeline: Timeline, step: StepResult, time: Fraction) -> str:
    when = f"at {seconds(time)}"
    if not step.spans or step.spans[-1].end != time:
        return when
    last = step.spans[-1]
    left = timeline.lane(step.combatant).left_after(last)
    return f"{when}, {timeline.system.ending_words(last.turn, last.last, left)}"


def shot_facts(timeline: Timeline, shot: Fired) -> list[str]:
    """Its aim, range and chance, where it has them, and the gun of someone who has two."""
    facts = [] if shot.aim is None or _act_of(timeline, shot).physical else [f"aim {shot.aim}"]
    if shot.gun and timeline.lane(shot.shooter).who.sidearm:
        facts.append(shot.gun.name)
    if shot.burst:
        facts.append("a burst")
    if shot.moving:
        facts.append("on the move")
    if shot.range is not None:
        facts.append(f"range {range_words(timeline, shot)}")
    if shot.odds and not shot.target_down:
        facts.append(f"{shot.odds.chance}% to hit")
    return facts


def range_words(timeline: Timeline, shot: Fired) -> str:
    """In the unit that the step or the shooter's position is written in."""
    if stated := _act_of(timeline, shot).range:
        return str(stated)
    position = timeline.lane(shot.shooter).who.position
    return "" if shot.range is None else distance_words(timeline, shot.range, position)


def _act_of(timeline: Timeline, shot: Fired) -> Shot:
    act = timeline.lane(shot.shooter).steps[shot.step - 1].source.act
    assert isinstance(act, Shot)
    return act


def _firing(timeline: Timeline, shot: Fired, facts: list[str]) -> str:
    verb = "attacks" if shot.aim is None or _act_of(timeline, shot).physical else "fires at"
    details = f" ({', '.join(facts)})" if facts else ""
    return f"{shot.shooter} {verb} {shot.target}{details}"


def result_words(shot: Fired, subject: str = "It") -> str:
    if shot.result is None or shot.target_down:
        return ""
    return RESULT_SENTENCES[shot.result].format(shot=subject, target=shot.target)


def shot_words(timeline: Timeline, shot: Fired) -> str:
    """One shot, with its result if it has one."""
    return f"{_firing(timeline, shot, shot_facts(timeline, shot))} at {seconds(shot.at)}. {result_words(shot)}".rstrip()


def attack(timeline: Timeline, step: StepResult, shots: Sequence[Fired]) -> str:
    """The shots of one instant: a step may make several, at one time or over many."""
    shot, times = shots[-1], _act_of(timeline, shots[-1]).times
    facts = shot_facts(timeline, shot)
    if step.standing_order:
        facts.insert(0, f"shot {shot.number}")
    elif times > 1:
        which = f"attacks {shots[0].number} to {shot.number}" if len(shots) > 1 else f"attack {shot.number}"
        facts.insert(0, f"{which} of {times}")
    results = [result_words(each, f"Attack {each.number}" if len(shots) > 1 else "It") for each in shots]
    told = [f"{_firing(timeline, shot, facts)} {_when(timeline, step, shot.at)}.", *results]
    return " ".join(sentence for sentence in told if sentence)


def outcome(timeline: Timeline, step: StepResult) -> str:
    """What became of one step."""
    who, act, name = step.combatant, step.source.act, f"“{step.text}”"
    if step.why and step.status is Status.BLOCKED:
        return f"{who} is blocked at {name}. {step.why.words}"
    assert step.closed is not None
    if step.status is not Status.DONE:
        return _unfinished(timeline, step, seconds(step.closed))
    if step.ends_with_a_shot:
        return attack(timeline, step, [shot for shot in step.shots if shot.at == step.closed])
    when = _when(timeline, step, step.closed)
    if isinstance(act, Wait):
        return f"{who} stops waiting {when}."
    if isinstance(act, Mark):
        later = f", to come in {seconds(act.delay)}" if act.delay else ""
        return f"{who} sets off “{act.label}” {when}{later}."
    if step.reached and act is None:
        return f"{who} reaches {step.reached} {when}, after {_fruit(timeline, step)}."
    made = f", after {count(len(step.shots), 'shot')}" if step.standing_order else ""
    return f"{who} finishes {name} {when}{made}."


def _unfinished(timeline: Timeline, step: StepResult, when: str) -> str:
    who, name = step.combatant, f"“{step.text}”"
    if step.bore_fruit:
        verb = "gives up" if step.status is Status.WASTED else "is stopped in"
        return f"{who} {verb} {name} at {when}, after {_fruit(timeline, step)}."
    if step.status is Status.WASTED:
        return f"{who} wastes {timeline.system.amount(step.spent)} on {name} at {when}."
    if step.spent:
        return f"{who} is stopped at {when}, {progress(timeline, step, step.spent)} into {name}."
    return f"{who} is stopped at {when}, before {name}."


def _fruit(timeline: Timeline, step: StepResult) -> str:
    if step.shots and step.standing_order:
        return count(len(step.shots), "shot")
    if step.shots and isinstance(act := step.source.act, Shot):
        return f"{len(step.shots)} of {count(act.times, 'attack')}"
    if step.loaded:
        return f"loading {count(step.loaded, 'cartridge')}"
    stated = step.source.move.distance if step.source.move else None
    written = stated or timeline.lane(step.combatant).who.position
    return f"covering {distance_words(timeline, step.covered(step.spent), written)}"


def last_word(timeline: Timeline, name: str) -> str:
    """What sums up someone's plan: where it went wrong, or else how it ends."""
    steps = timeline.lane(name).steps
    if not steps:
        return f"{name} has no plan yet."
    for step in steps:
        if step.status in (Status.BLOCKED, Status.STOPPED):
            return outcome(timeline, step)
    last = max(reversed(steps), key=lambda step: step.closed or 0)
    if last.standing_order and len(last.shots) > 1:
        return _standing_order(timeline, last)
    return outcome(timeline, last)


def _standing_order(timeline: Timeline, step: StepResult) -> str:
    """Its last shot is the least likely to happen, so it is told by its first."""
    assert step.closed is not None
    first = step.shots[0]
    opening = f"{_firing(timeline, first, shot_facts(timeline, first))} at {seconds(first.at)}, and keeps firing"
    extent = f"{count(len(step.shots), 'shot')} by {seconds(step.closed)}"
    if any(shot.needs_roll for shot in step.shots):
        return f"{opening}: {extent}, if no unrolled shot hits."
    return f"{opening}: {extent}."


def going_on(timeline: Timeline) -> str:
    """What follows the opening turns, if anything does."""
    if timeline.opening_turns == timeline.last_turn:
        return ""
    last = timeline.system.turn_name(timeline.last_turn)
    return f"Standing orders go on. If no unrolled shot hits, the fight lasts to {last}."


def event_words(scenario: Scenario, event: Event, when: str) -> str:
    of_a_side = scenario.subjects(event) not in ((), (event.subject,))
    words = EVENT_SENTENCES[event.kind].format(
        who=f"Each of {event.subject}" if of_a_side else event.subject,
        actions=count(event.actions, "Combat Action"),
        posture=event.posture,
        position=event.position,
        to_hit=f"{event.to_hit:+}",
    )
    orders = f": {'; '.join(step.text for step in event.steps)}" if event.steps else ""
    return f"{words} {when}{orders}"


def event_sentence(timeline: Timeline, happening: Happening) -> str:
    assumed = timeline.shot_behind(happening)
    words = event_words(timeline.scenario, happening.event, f"at {seconds(happening.at)}")
    if not happening.mattered:
        return f"{words}, to no effect."
    if assumed is None or assumed.result in (Roll.HIT, Roll.DOWN):
        return f"{words}."
    if assumed.result == Roll.MISS:
        return f"{words}. This assumes a hit, though {assumed.name} is recorded as a miss."
    chance = f", which has a chance of {assumed.odds.chance}%" if assumed.odds else ""
    return f"{words}. This assumes a hit{chance}."


def unused_result_words(name: ShotName, roll: Roll) -> str:
    shot = f"a deleted step of {name.who}’s" if name.step == DELETED_STEP else str(name)
    return f"The result of {shot} ({roll}) is kept, but that shot no longer happens."
