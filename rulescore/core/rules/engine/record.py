"""A fight that has been played, written down as a Timeline."""

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.words import count, name_key
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.engine.fight import Fight, behind_a_block
from rulescore.core.rules.engine.script import ENDLESS, Cue, Script, StepsDone
from rulescore.core.rules.engine.state import NO_METRES, Attack, Fighter, Loading, Marking, Shooting, Task, Waiting
from rulescore.core.rules.results.lane import Ammunition, Lane, Place, Stride, granted_in
from rulescore.core.rules.results.step_result import Fired, History, Span, Status, StepResult
from rulescore.core.rules.results.timeline import Happening, Marked, Timeline


def record(fight: Fight) -> Timeline:
    script, scenario = fight.script, fight.scenario
    happenings = tuple(
        Happening(at=script.ticks.seconds(time), index=index, event=scenario.events[index], mattered=mattered)
        for time, index, mattered in fight.applied
    )
    # Those of steps go by name, so that the order of the roster cannot matter, and before those of events.
    came = sorted(fight.marks, key=lambda mark: (mark[0], mark[2] is None, mark[2] or ""))
    marks = tuple(Marked(label, script.ticks.seconds(time), by) for time, label, by in came)
    return Timeline(scenario, tuple(_lane(fight, each) for each in fight.fighters.values()), happenings, marks)


def _lane(fight: Fight, fighter: Fighter) -> Lane:
    at, guns = fight.ticks.seconds, fighter.who.guns
    changes = [(0, False), *fighter.sight]
    ends = [time for time, _ in changes[1:]]
    unseen = tuple(
        (at(start), None if end is None else at(end))
        for (start, seen), end in zip(changes, [*ends, None], strict=True)
        if not seen and start != end
    )
    return Lane(
        who=fighter.who,
        steps=tuple(_result(fight, task) for task in fighter.tasks),
        grants=tuple(fighter.grants),
        actions=tuple((at(time), actions) for time, actions in fighter.changes_of_actions),
        fixed=fighter.allocation,
        unseen=unseen,
        arrived=None if fighter.arrived is None else at(fighter.arrived),
        outs=tuple((at(time), out) for time, out in fighter.outs),
        to_hit=tuple((at(time), figure) for time, figure in fighter.changes_to_hit),
        poses=tuple((at(time), pose) for time, pose in fighter.poses),
        places=tuple(Place(at(start), at(end), position) for start, end, position in fighter.places),
        gun=guns[fight.script.roles[fighter.name].in_hand or 0] if guns else None,
        ammunition=tuple(Ammunition(at(time), change, left, gun) for time, change, left, gun in fighter.ammunition),
        strides=tuple(Stride(at(slot.begin), at(slot.end), task.number, paid) for task, paid, slot in fighter.strides),
    )


def _result(fight: Fight, task: Task) -> StepResult:
    script, at, end, course = fight.script, fight.ticks.seconds, task.end, task.course
    why, behind = (end.why, end.behind) if end else _why_unfinished(fight, task)
    notes = [*task.bill.flags, *task.notes]
    fired: tuple[Fired, ...] = ()
    aims: History[int] = ()
    if isinstance(task, Shooting):
        aims = tuple((at(time), aim) for time, aim in task.aims)
        fired = tuple(_fired(script, attack) for attack in task.attacks)
        notes += _shot_notes(script, task, fired)
    if task.owner.allocation and task.line.event is None:
        notes += _unused_allocations(fight, task)
    if why:
        notes.append(why)
    bill = _final_bill(task)
    ended = end.at if end and end.status in (Status.DONE, Status.WASTED) else None
    return StepResult(
        combatant=task.owner.name,
        step=task.number,
        source=task.line.step,
        status=task.status or Status.BLOCKED,
        cost=bill.cost,
        spent=task.paid,
        given=None if task.given is None else at(task.given),
        start=None if task.start is None else at(task.start),
        closed=at(end.at) if end else None,
        phase=None if ended is None else max(1, script.ticks.turn_from(ended) - 1),
        after_events=end.after_events if end else 0,
        moment=None if task.moment is None else at(task.moment),
        spans=tuple(Span(run.turn, run.first, run.last, at(run.begin), at(run.end)) for run in task.runs),
        aims=aims,
        shots=fired,
        quarry=course.quarry.name if course else None,
        reached=course.quarry.name if course and course.reached else None,
        loaded=task.loaded if isinstance(task, Loading) else 0,
        bill=bill,
        uses=task.line.uses,
        why=why,
        behind=behind,
        notes=tuple(notes),
        reasons=task.reasons,
        refused=tuple(task.refused.items()),
    )


def _final_bill(task: Task) -> Bill:
    bill = task.bill
    if bill.move_cost == ENDLESS:
        metres = task.course.carried if task.course else NO_METRES
        return bill._replace(cost=task.paid, move_cost=task.paid, metres=metres)
    cost = task.cost if task.line.pool is None else task.paid
    return bill if cost == bill.cost else bill._replace(cost=cost)


def _shot_notes(script: Script, task: Shooting, shots: tuple[Fired, ...]) -> list[Note]:
    """A missing chance is remarked on only where there are signs that one was wanted."""
    notes: dict[Note, None] = {}
    for shot in shots:
        on_the_table = shot.range is not None and script.system.has_odds and not task.shot.physical
        if shot.target_down:
            notes.update(dict.fromkeys(flag for flag in shot.flags if flag not in task.notes))
        elif shot.lacking and shot.needs_roll and (on_the_table or task.shot.range or task.shot.conditions):
            notes[ruling("B8", f"No chance is shown: {shot.lacking.why}.")] = None
    return list(notes)


def _fired(script: Script, attack: Attack) -> Fired:
    shot, worth, flags = attack.task.shot, attack.worth, attack.flags
    if attack.target_down:
        flags += (ruling("S4", f"{attack.target.name} is already down."),)
    return Fired(
        at=script.ticks.seconds(attack.at),
        shooter=attack.task.owner.name,
        step=attack.task.number,
        number=attack.number,
        target=attack.target.name,
        aim=attack.aim,
        moving=attack.moving,
        burst=shot.burst,
        gun=attack.gun,
        range=worth.metres,
        odds=worth.odds,
        lacking=worth.lacking.problems[0] if worth.lacking else None,
        result=attack.result,
        target_down=attack.target_down,
        flags=flags,
        after_events=attack.after_events,
    )


def _unused_allocations(fight: Fight, task: Task) -> list[Note]:
    notes, fighter = [], task.owner
    for turn, allowances in fighter.allocation.items():
        over_then = task.end and task.end.status is Status.DONE and task.runs and task.runs[-1].turn == turn
        if over_then or task.number > len(allowances):
            continue
        why, granted = task.refused.get(turn), granted_in(fighter.grants, turn)
        still_open = task.end is None or task.end.at > turn * fight.ticks.turn
        if why is None and still_open and 0 < granted < sum(allowances) and not isinstance(task, Waiting | Marking):
            words = f"The Phase runs out: {sum(allowances)} are allocated, and {fighter.name} has {granted}."
            why = ruling("P5", words)
        if why and (unused := allowances[task.number - 1] - task.paid_in(turn)):
            words = f"{count(unused, 'Action')} allocated to it in Phase {turn} went unused. {why.words}"
            notes.append(why._replace(words=words))
    return notes


def _why_unfinished(fight: Fight, task: Task) -> tuple[Note, bool]:
    """B6: why a step is still open when nothing more can happen, and whether it only follows another that is."""
    fighter, name = task.owner, task.owner.name
    if task.given is None:
        why = f"{name} never arrives." if fighter.arrived is None else f"These orders never reach {name}."
        follows = task.number > 1 and fighter.tasks[task.number - 2].line.event == task.line.event
        return ruling("B6", why), follows
    if task is not fighter.queue[0]:
        return behind_a_block(fighter.queue[0]), True
    if isinstance(cue := _awaited(task), StepsDone):
        why = _endless_wait(fight, fighter, cue)
    elif cue is not None:
        untimed = any(event.at.untimed and name_key(event.subject) == cue for event in fight.scenario.events)
        comes = "comes only when the GM says so" if untimed else "never comes"
        why = f"It waits for {fight.script.cue_words(cue)}, which {comes}."
    elif fighter.actions == 0 or not isinstance(task, Shooting):
        why = f"{name} has no Combat Actions."
    elif task.target is None:
        why = f"Everyone that {name} could fire at is out of sight, and does not appear again."
    else:
        why = f"{task.target.name} is out of sight and does not appear again."
    return ruling("B6", why), False


def _awaited(task: Task) -> Cue | None:
    return task.line.until.cue if isinstance(task, Waiting) and task.line.until else None


def _endless_wait(fight: Fight, fighter: Fighter, cue: StepsDone) -> str:
    other = fight.fighters[cue.who]
    awaited = other.tasks[cue.numbers[0] - 1]
    if other is fighter and awaited.end is None:
        return f"{fighter.name} is waiting for their own step {awaited.number}, which cannot come first."
    theirs = _awaited(other.queue[0]) if other.queue else None
    mutual = (
        isinstance(theirs, StepsDone)
        and theirs.who == fighter.name
        and fighter.tasks[theirs.numbers[0] - 1].end is None
    )
    if mutual and awaited.end is None:
        return f"{fighter.name} and {other.name} are waiting for each other."
    return f'It waits for {other.name} step {awaited.number} ("{awaited.line.step.text}"), which never gets done.'
