"""One step or event in a sentence that a GM could read aloud."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.rolls import DELETED_STEP, Roll, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import METRES_IN, UNTIMED, Mark, Measure, Shot, Wait
from rulescore.core.model.words import capitalised, count, distance, listing, seconds
from rulescore.core.notation.event_reader import write_event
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
    EventKind.URGENT_ORDERS: "{who} gets urgent orders",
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
    """A distance, such as `30 ft`, in the unit of `like` or else in the system's own."""
    unit = like.unit if like else timeline.system.distance_unit
    return distance(metres / METRES_IN[unit], unit)


def move_distance_words(timeline: Timeline, step: StepResult, metres: Fraction) -> str:
    """A distance in the unit that the step's move is written in or, failing that, the mover's position."""
    assert step.source.move
    return distance_words(timeline, metres, step.source.move.distance or timeline.lane(step.combatant).who.position)


def status_words(step: StepResult) -> str:
    """How the step ends, such as `done`. It is not called wasted if it covered ground, loaded or attacked."""
    if step.status is Status.WASTED and step.bore_fruit:
        return "cut short"
    if step.waiting:
        return "waiting"
    if step.status is Status.BLOCKED and step.behind:
        return "held up"
    return step.status.value


def status_at(step: StepResult, time: Fraction | None) -> str:
    """Such as `done at 2.4 s`, or only `blocked` where there is no time."""
    if time is None:
        return status_words(step)
    return f"{status_words(step)} at {seconds(time)}"


def _when(timeline: Timeline, step: StepResult, time: Fraction) -> str:
    """Such as `on Action 1 of Phase 2 (2.4 s)`. If the step ends then, it adds the Actions that are left."""
    when = timeline.when(time, step)
    if step.spans and step.spans[-1].end == time and (left := timeline.lane(step.combatant).left_after(step.spans[-1])):
        return f"{when}, with {timeline.system.amount(left)} left"
    return when


def _act_of(timeline: Timeline, shot: Fired) -> Shot:
    """What the shooter's plan says of this shot."""
    act = timeline.lane(shot.shooter).steps[shot.step - 1].source.act
    assert isinstance(act, Shot)
    return act


def _is_aimed(timeline: Timeline, shot: Fired) -> bool:
    """Whether it is a shot with so many Actions of aim, as against a blow or an attack under Rounds."""
    return shot.aim is not None and not _act_of(timeline, shot).physical


def shot_facts(timeline: Timeline, shot: Fired) -> list[str]:
    """A shot's aim, range and chance, where it has them, and the gun of someone who has two."""
    facts = []
    if _is_aimed(timeline, shot):
        facts.append(f"aim {shot.aim}")
    if shot.gun and timeline.world_at(shot.at).combatant(shot.shooter).sidearm:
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
    """A shot's range, in the unit that its step or the shooter's position is written in. Empty if it has none."""
    stated = _act_of(timeline, shot).range
    if stated:
        return str(stated)
    if shot.range is None:
        return ""
    return distance_words(timeline, shot.range, timeline.lane(shot.shooter).who.position)


def _firing(timeline: Timeline, shot: Fired, *first_facts: str) -> str:
    """Such as `Crowe fires at Sentry (aim 2, 40% to hit)`."""
    verb = "fires at" if _is_aimed(timeline, shot) else "attacks"
    words = f"{shot.shooter} {verb} {shot.target}"
    facts = ", ".join([*first_facts, *shot_facts(timeline, shot)])
    if facts:
        words += f" ({facts})"
    return words


def _result(shot: Fired, subject: str) -> str:
    """The sentence on what was rolled, with a space before it. Empty if nothing was."""
    if shot.result is None or shot.target_down:
        return ""
    return " " + RESULT_SENTENCES[shot.result].format(shot=subject, target=shot.target)


def when_fired(timeline: Timeline, shot: Fired) -> str:
    return timeline.when(shot.at, timeline.lane(shot.shooter).steps[shot.step - 1])


def shot_words(timeline: Timeline, shot: Fired) -> str:
    """One shot, with its result if it has one."""
    return f"{_firing(timeline, shot)} {when_fired(timeline, shot)}.{_result(shot, 'It')}"


def attack(timeline: Timeline, step: StepResult, shots: Sequence[Fired]) -> str:
    """The shots that a step makes at one instant, with their results. Under Rounds there may be several."""
    last = shots[-1]
    times = _act_of(timeline, last).times
    numbering = []
    if step.standing_order:
        numbering.append(f"shot {last.number}")
    elif len(shots) > 1:
        numbering.append(f"attacks {shots[0].number} to {last.number} of {times}")
    elif times > 1:
        numbering.append(f"attack {last.number} of {times}")
    words = f"{_firing(timeline, last, *numbering)} {_when(timeline, step, last.at)}."
    if len(shots) == 1:
        return words + _result(last, "It")
    return words + "".join(_result(shot, f"Attack {shot.number}") for shot in shots)


def outcome(timeline: Timeline, step: StepResult) -> str:
    """What became of one step."""
    who = step.combatant
    act = step.source.act
    quoted_step = f"“{step.text}”"
    if step.why and step.status is Status.SKIPPED:
        return step.why.words
    if step.why and step.waiting:
        return f"{who} is waiting. {step.why.words}"
    if step.why and step.status is Status.BLOCKED:
        return f"{who} is {status_words(step)} at {quoted_step}. {step.why.words}"
    assert step.closed is not None
    if step.status is not Status.DONE:
        return _unfinished(timeline, step, timeline.when(step.closed))
    if step.ends_with_a_shot:
        return attack(timeline, step, [shot for shot in step.shots if shot.at == step.closed])
    when = _when(timeline, step, step.closed)
    if isinstance(act, Wait):
        return f"{who} stops waiting {when}."
    if isinstance(act, Mark):
        if act.delay:
            when += f", to come in {seconds(act.delay)}"
        return f"{who} sets off “{act.label}” {when}."
    if step.reached and act is None:
        return f"{who} reaches {step.reached} {when}, after {_achieved(timeline, step)}."
    if step.standing_order:
        when += f", after {count(len(step.shots), 'shot')}"
    return f"{who} finishes {quoted_step} {when}."


def _unfinished(timeline: Timeline, step: StepResult, when: str) -> str:
    """What became of a step that was given up or stopped."""
    who = step.combatant
    quoted_step = f"“{step.text}”"
    if step.bore_fruit:
        verb = "gives up" if step.status is Status.WASTED else "is stopped in"
        return f"{who} {verb} {quoted_step} {when}, after {_achieved(timeline, step)}."
    if step.status is Status.WASTED:
        return f"{who} wastes {timeline.system.amount(step.spent)} on {quoted_step} {when}."
    if step.spent:
        return f"{who} is stopped {when}, {progress(timeline, step, step.spent)} into {quoted_step}."
    return f"{who} is stopped {when}, before {quoted_step}."


def _achieved(timeline: Timeline, step: StepResult) -> str:
    """What a step achieved before it ended, such as `3 shots` or `covering 12 ft`."""
    if step.shots and step.standing_order:
        return count(len(step.shots), "shot")
    if step.shots:
        planned = _act_of(timeline, step.shots[0]).times
        return f"{len(step.shots)} of {count(planned, 'attack')}"
    if step.loaded:
        return f"loading {count(step.loaded, 'cartridge')}"
    return f"covering {move_distance_words(timeline, step, step.covered(step.spent))}"


def last_word(timeline: Timeline, name: str) -> str:
    """What sums up someone's plan: where it went wrong, or else how it ends."""
    steps = timeline.lane(name).steps
    if not steps:
        return f"{name} has no plan yet."
    for step in steps:
        if step.status in (Status.BLOCKED, Status.STOPPED):
            return outcome(timeline, step)
    # The step that ends last. `reversed` makes the later step win a tie.
    last = max(reversed(steps), key=lambda step: step.closed or 0)
    if last.standing_order and len(last.shots) > 1:
        first = last.shots[0]  # an early hit may cancel the later ones
        return f"{_firing(timeline, first)} {when_fired(timeline, first)}, and keeps firing."
    return outcome(timeline, last)


def going_on(timeline: Timeline) -> str:
    """A sentence on how long the fight lasts past the turns that are shown. Empty if all are shown."""
    if timeline.opening_turns == timeline.last_turn:
        return ""
    last = timeline.system.turn_name(timeline.last_turn)
    return f"The firing goes on. If every shot still to be rolled misses, it lasts to {last}."


def event_words(scenario: Scenario, event: Event, when: str) -> str:
    """An event with no full stop, such as `Crowe goes down at 4 s`. `when` is the `at 4 s`."""
    if event.change or event.figure:
        return f"{capitalised(write_event(replace(event, at=UNTIMED), str, ()))} {when}"
    who = event.subject
    if any(name != who for name in scenario.subjects(event)):
        who = f"Each of {who}"  # it names a side
    words = EVENT_SENTENCES[event.kind].format(
        who=who,
        actions=count(event.actions, "Combat Action"),
        posture=event.posture,
        position=event.position,
        to_hit=f"{event.to_hit:+}",
    )
    if event.steps:
        return f"{words} {when}: {'; '.join(step.text for step in event.steps)}"
    if event.kind is EventKind.NEW_ORDERS:
        return f"{who} drops the rest of the plan {when}"
    return f"{words} {when}"


def event_sentence(timeline: Timeline, happening: Happening) -> str:
    """An event as it happened, saying so if it had no effect, or takes an unrolled shot to have hit."""
    assumed = timeline.shot_behind(happening)
    words = event_words(timeline.scenario, happening.event, timeline.when(happening.at))
    if left_down := timeline.left_down(happening.event, happening.at):
        return f"{words}, but not {listing(left_down)}, whom a shot put down."
    if not happening.mattered:
        return f"{words}, to no effect."
    if assumed is None or assumed.result in (Roll.HIT, Roll.DOWN):
        return f"{words}."
    if assumed.result == Roll.MISS:
        return f"{words}. This assumes a hit, though {assumed.name} is recorded as a miss."
    if assumed.odds:
        return f"{words}. This assumes a hit, which has a chance of {assumed.odds.chance}%."
    return f"{words}. This assumes a hit."


def unused_result_words(name: ShotName, roll: Roll) -> str:
    shot = str(name)
    if name.step == DELETED_STEP:
        shot = f"a deleted step of {name.who}’s"
    return f"The result of {shot} ({roll}) is kept, but that shot no longer happens."
