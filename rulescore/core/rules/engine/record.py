"""Writing down a fight that has been played as a Timeline, with its ticks turned into seconds."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import pairwise, zip_longest

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.steps import Shot, Sign
from rulescore.core.model.words import count, name_key, seconds
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.engine.fight import Fight, behind_a_block
from rulescore.core.rules.engine.script import Cue, Signed, StepsDone
from rulescore.core.rules.engine.state import Attack, Fighter, Loading, Marking, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.results.lane import Ammunition, Lane, Place, Stride, granted_in
from rulescore.core.rules.results.step_result import Fired, History, Span, Status, StepResult, Value
from rulescore.core.rules.results.timeline import Timeline


def record(fight: Fight) -> Timeline:
    """The Timeline of a fight that a Loop has run."""
    lanes = tuple(_lane(fight, fighter) for fighter in fight.fighters.values())
    # At one time, the marks of steps come before those of events, and go by name so that roster order cannot matter.
    marks = sorted(fight.marks, key=lambda mark: (mark.at, mark.by is None, mark.by or ""))
    return Timeline(fight.scenario, lanes, tuple(fight.happenings), tuple(marks))


def _history(fight: Fight, changes: Iterable[tuple[int, Value]]) -> History[Value]:
    return tuple((fight.ticks.seconds(time), value) for time, value in changes)


def _seconds(fight: Fight, time: int | None) -> Fraction | None:
    return None if time is None else fight.ticks.seconds(time)


def _lane(fight: Fight, fighter: Fighter) -> Lane:
    at = fight.ticks.seconds
    who = fight.scenario.combatant(fighter.name)
    guns = who.guns
    first_gun = fight.script.roles[fighter.name].in_hand or 0
    return Lane(
        who=who,
        steps=tuple(_result(fight, task) for task in fighter.tasks),
        grants=tuple(fighter.grants),
        actions=_history(fight, fighter.changes_of_actions),
        fixed=fighter.allocation,
        unseen=tuple(_out_of_sight(fight, fighter)),
        arrived=_seconds(fight, fighter.arrived),
        outs=_history(fight, fighter.outs),
        to_hit=_history(fight, fighter.changes_to_hit),
        poses=_history(fight, fighter.poses),
        places=tuple(Place(at(start), at(end), position) for start, end, position in fighter.places),
        gun=guns[first_gun] if guns else None,
        first_slot=first_gun,
        ammunition=tuple(Ammunition(at(change[0]), *change[1:]) for change in fighter.ammunition),
        strides=tuple(Stride(at(slot.begin), at(slot.end), task.number, paid) for task, paid, slot in fighter.strides),
    )


def _out_of_sight(fight: Fight, fighter: Fighter) -> Iterator[tuple[Fraction, Fraction | None]]:
    """The start and end of each spell out of sight, such as before they arrive. The last may have no end."""
    # Each is (time, in sight). Everyone starts unseen, and the last entry only gives the final spell an end of None.
    changes = [(0, False), *fighter.sight, (None, False)]
    for (start, seen), (end, _) in pairwise(changes):
        if not seen and start != end:
            yield fight.ticks.seconds(start), _seconds(fight, end)


def _result(fight: Fight, task: Task) -> StepResult:
    end = task.end
    closed = phase = quarry = reached = None
    after_events = 0
    status = task.status or Status.BLOCKED
    if end:
        why = end.why
        behind = end.behind
        after_events = end.after_events
        closed = fight.ticks.seconds(end.at)
        if end.status in (Status.DONE, Status.WASTED):
            phase = max(1, fight.ticks.turn_at(end.at - 1))  # what ends as a turn ends belongs to that turn
    elif task not in task.owner.queue and any(each.index == task.planned.event for each in fight.happenings):
        status = Status.SKIPPED
        why = ruling("M4", f"These orders are for a side that {task.owner.name} is not on at the time.")
        behind = False
    else:
        why, behind = _why_unfinished(fight, task)
    if task.course:
        quarry = task.course.quarry.name
        if task.course.reached:
            reached = quarry
    notes = [*task.bill.flags, *task.notes]
    fired: tuple[Fired, ...] = ()
    aims: History[int] = ()
    revisions: History[Shot] = ()
    if isinstance(task, Shooting):
        aims = _history(fight, task.aims)
        revisions = _history(fight, task.revisions)
        fired = tuple(_fired(fight, attack) for attack in task.attacks)
        notes += _shot_notes(fight, task, fired)
    if isinstance(task, Waiting):
        notes += _already_come(fight, task)
    if task.owner.allocation and task.planned.event is None:
        notes += _unused_allocations(fight, task)
    if why:
        notes.append(why)
    bill = _final_bill(task)
    return StepResult(
        combatant=task.owner.name,
        step=task.number,
        source=task.planned.step,
        status=status,
        cost=bill.cost,
        spent=task.paid,
        given=_seconds(fight, task.given),
        rank=task.rank,
        start=_seconds(fight, task.start),
        closed=closed,
        phase=phase,
        after_events=after_events,
        moment=_seconds(fight, task.moment),
        spans=tuple(_spans(fight, task.slots)),
        aims=aims,
        revisions=revisions,
        shots=fired,
        quarry=quarry,
        reached=reached,
        loaded=task.loaded if isinstance(task, Loading) else 0,
        bill=bill,
        uses=task.planned.uses,
        why=why,
        behind=behind,
        notes=tuple(notes),
        reasons=task.reasons,
        refused=tuple(task.refused.items()),
    )


def _already_come(fight: Fight, task: Waiting) -> Iterator[Note]:
    """The note for a wait whose moment came before it began, or that waits for what is so already."""
    if task.moment is None or task.start is None or task.moment > task.start:
        return
    if task.moment < task.start:
        yield ruling("N1", f"It ends at once: that happened at {seconds(fight.ticks.seconds(task.moment))}.")
    elif any(isinstance(cue, Signed) for _, cue in task.planned.until):
        yield ruling("N1", "It ends at once: that is already so.")


def _spans(fight: Fight, slots: list[Slot]) -> Iterator[Span]:
    """The Actions paid to a step, grouped into runs of consecutive Actions within one turn."""
    at = fight.ticks.seconds
    first = None
    for slot, following in zip_longest(slots, slots[1:]):
        first = first or slot
        if following is None or following.turn != slot.turn or following.number != slot.number + 1:
            yield Span(slot.turn, first.number, slot.number, at(first.begin), at(slot.end))
            first = None


def _final_bill(task: Task) -> Bill:
    """What a step came to. A standing order, or a move to someone that never reached them, costs what was paid."""
    bill = task.bill
    if task.move and task.move.open_ended and not (task.course and task.course.reached):
        metres = task.course.carried if task.course else Fraction(0)
        return bill._replace(cost=task.paid, move_cost=task.paid, metres=metres)
    if task.pool is not None:
        return bill._replace(cost=task.paid)
    if task.cost != bill.cost:
        return bill._replace(cost=task.cost)
    return bill


def _shot_notes(fight: Fight, task: Shooting, shots: tuple[Fired, ...]) -> list[Note]:
    """Notes on shots at someone already down, and on shots that have a range or conditions but no odds."""
    table_applies = fight.script.system.has_odds and not task.shot.physical
    notes = []
    for shot in shots:
        if shot.target_down:
            notes += [flag for flag in shot.flags if flag not in task.notes]
        elif shot.lacking and shot.needs_roll:
            on_the_table = table_applies and shot.range is not None
            if on_the_table or task.shot.range or task.shot.conditions:
                notes.append(ruling("B8", f"Its chance to hit is not known: {shot.lacking.why}."))
    return list(dict.fromkeys(notes))


def _fired(fight: Fight, attack: Attack) -> Fired:
    shot_odds = attack.shot_odds
    flags = attack.flags
    if attack.target_down:
        flags += (ruling("S4", f"{attack.target.name} is already down."),)
    return Fired(
        at=fight.ticks.seconds(attack.at),
        shooter=attack.task.owner.name,
        step=attack.task.number,
        number=attack.number,
        target=attack.target.name,
        aim=attack.aim,
        moving=attack.moving,
        burst=attack.task.shot.burst,
        gun=attack.gun,
        range=shot_odds.metres,
        odds=shot_odds.odds,
        lacking=shot_odds.lacking.problems[0] if shot_odds.lacking else None,
        result=attack.result,
        target_down=attack.target_down,
        flags=flags,
        after_events=attack.after_events,
    )


def _unused_allocations(fight: Fight, task: Task) -> Iterator[Note]:
    """A note for each Phase in which a step was kept from Actions that were allocated to it."""
    last_turn = None
    if task.status is Status.DONE and task.slots:
        last_turn = task.slots[-1].turn  # it needed no more in that one
    for turn, allowances in task.owner.allocation.items():
        if turn == last_turn or task.number > len(allowances):
            continue
        unused = allowances[task.number - 1] - task.paid_in(turn)
        why = task.refused.get(turn) or _phase_ran_out(fight, task, turn)
        if unused and why:
            words = f"{count(unused, 'Action')} allocated to it in Phase {turn} went unused. {why.words}"
            yield why._replace(words=words)


def _phase_ran_out(fight: Fight, task: Task, turn: int) -> Note | None:
    """The note for a step left open by a Phase that had fewer Actions than were allocated (P5)."""
    if isinstance(task, Waiting | Marking):
        return None
    if task.end and task.end.at <= turn * fight.ticks.turn:
        return None
    fighter = task.owner
    granted = granted_in(fighter.grants, turn)
    allocated = sum(fighter.allocation[turn])
    if 0 < granted < allocated:
        return ruling("P5", f"The Phase runs out: {allocated} are allocated, and {fighter.name} has {granted}.")
    return None


def _why_unfinished(fight: Fight, task: Task) -> tuple[Note, bool]:
    """Why a step is still open when nothing more can happen (B6), and whether it only follows another that is."""
    fighter = task.owner
    name = fighter.name
    if task.given is None:
        why = f"These orders never reach {name}."
        if fighter.arrived is None:
            why = f"{name} never arrives."
        # Steps are numbered from 1, so the one before is at this index.
        follows = task.number > 1 and fighter.tasks[task.number - 2].planned.event == task.planned.event
        return ruling("B6", why), follows
    if task is not fighter.queue[0]:
        return behind_a_block(fighter.queue[0]), True
    cue = _awaited(task)
    if isinstance(cue, StepsDone):
        why = _endless_wait(fight, fighter, cue)
    elif isinstance(cue, str):
        untimed = any(event.at.untimed and name_key(event.subject) == cue for event in fight.scenario.events)
        comes = "comes only when the GM says so" if untimed else "never comes"
        why = f"“{fight.scenario.marks[cue]}” {comes}."
    elif isinstance(task, Waiting) and task.wait.until:
        why = "As things stand, the wait never ends."
        if any(each.sign is Sign.DOWN for each in task.wait.until.alternatives):
            why += " A shot puts nobody down until it is rolled."
    elif fighter.actions == 0 or not isinstance(task, Shooting):
        why = f"{name} has no Combat Actions."
    elif task.target is None:
        why = f"Everyone that {name} could fire at is out of sight, and does not appear again."
    else:
        why = f"{task.target.name} is out of sight and does not appear again."
    return ruling("B6", why), False


def _awaited(task: Task) -> Cue | None:
    """The cue that it waits for, if it is a wait that only one cue can end."""
    if isinstance(task, Waiting) and len(task.planned.until) == 1:
        return task.planned.until[0].cue
    return None


def _endless_wait(fight: Fight, fighter: Fighter, cue: StepsDone) -> str:
    """Why the step that someone waits for never gets done."""
    other = fight.fighters[cue.who]
    awaited = other.tasks[cue.numbers[0] - 1]
    if awaited.end is None:
        if other is fighter:
            return f"{fighter.name} is waiting for their own step {awaited.number}, which cannot come first."
        if _is_waiting_for(other, fighter):
            return f"{fighter.name} and {other.name} are waiting for each other."
    return f'It waits for {other.name} step {awaited.number} ("{awaited.planned.step.text}"), which never gets done.'


def _is_waiting_for(waiter: Fighter, other: Fighter) -> bool:
    """Whether one is held up by a step of the other's that is still open."""
    if not waiter.queue:
        return False
    cue = _awaited(waiter.queue[0])
    if not isinstance(cue, StepsDone) or cue.who != other.name:
        return False
    return other.tasks[cue.numbers[0] - 1].end is None
