"""A fight that has been played, written down as a Timeline."""

from ...model.notes import Note, ruling
from ...model.words import count
from .. import acts
from ..acts import Bill
from ..lane import Ammunition, Lane, Place, Stride
from ..step_result import Fired, Span, Status, StepResult
from ..timeline import Happening, Timeline
from .fight import Fight, behind_a_block
from .script import ENDLESS, Script
from .state import Attack, Fighter, Task


def record(fight: Fight) -> Timeline:
    script, scenario = fight.script, fight.scenario
    happenings = tuple(
        Happening(at=script.ticks.seconds(time), index=index, event=scenario.events[index], mattered=mattered)
        for time, index, mattered in fight.applied
    )
    return Timeline(scenario, tuple(_lane(script, each) for each in fight.fighters.values()), happenings)


def _lane(script: Script, fighter: Fighter) -> Lane:
    at = script.ticks.seconds
    changes = [(0, False), *fighter.sight]
    ends = [time for time, _ in changes[1:]]
    unseen = tuple(
        (at(start), None if end is None else at(end))
        for (start, seen), end in zip(changes, [*ends, None], strict=True)
        if not seen and start != end
    )
    return Lane(
        who=fighter.who,
        steps=tuple(_result(script, task) for task in fighter.tasks),
        grants=tuple(fighter.grants),
        actions=tuple((at(time), actions) for time, actions in fighter.changes_of_actions),
        fixed=fighter.allocation,
        unseen=unseen,
        arrived=None if fighter.arrived is None else at(fighter.arrived),
        downs=tuple((at(time), down) for time, down in fighter.downs),
        poses=tuple((at(time), pose) for time, pose in fighter.poses),
        places=tuple(Place(at(start), at(end), position) for start, end, position in fighter.places),
        cartridges=acts.starts_with(fighter.who.weapon),
        ammunition=tuple(Ammunition(at(time), change, left) for time, change, left in fighter.ammunition),
        strides=tuple(Stride(at(slot.begin), at(slot.end), task.number, paid) for task, paid, slot in fighter.strides),
    )


def _result(script: Script, task: Task) -> StepResult:
    at = script.ticks.seconds
    why, behind = (task.why, task.behind) if task.status else _why_unfinished(task)
    notes = [*task.bill.flags, *task.notes]
    fired: tuple[Fired, ...] = ()
    if task.attacks:
        fired = tuple(_fired(script, attack) for attack in task.attacks)
        notes += _shot_notes(script, task, fired)
    if task.refused:
        notes += _unused_allocations(task)
    if why:
        notes.append(why)
    bill = _final_bill(task)
    ended = task.closed if task.status in (Status.DONE, Status.WASTED) else None
    return StepResult(
        combatant=task.owner.name,
        step=task.number,
        source=task.line.step,
        status=task.status or Status.BLOCKED,
        cost=bill.cost,
        spent=task.paid,
        given=None if task.given is None else at(task.given),
        start=None if task.start is None else at(task.start),
        closed=None if task.closed is None else at(task.closed),
        phase=None if ended is None else max(1, script.ticks.turn_from(ended) - 1),
        after_events=task.after_events,
        moment=None if task.moment is None else at(task.moment),
        spans=tuple(Span(run.turn, run.first, run.last, at(run.begin), at(run.end)) for run in task.runs),
        aims=tuple((at(time), aim) for time, aim in task.aims),
        shots=fired,
        reached=task.quarry.name if task.quarry and task.reached else None,
        loaded=task.loaded,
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
        return bill._replace(cost=task.paid, move_cost=task.paid, metres=task.carried)
    cost = task.cost if task.pool is None else task.paid
    return bill if cost == bill.cost else bill._replace(cost=cost)


def _shot_notes(script: Script, task: Task, shots: tuple[Fired, ...]) -> list[Note]:
    """A missing chance is remarked on only where there are signs that one was wanted."""
    assert task.shot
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
        burst=bool(shot and shot.burst),
        range=worth.metres,
        odds=worth.odds,
        lacking=worth.lacking.problems[0] if worth.lacking else None,
        result=attack.result,
        target_down=attack.target_down,
        flags=flags,
        after_events=attack.after_events,
    )


def _unused_allocations(task: Task) -> list[Note]:
    notes = []
    for turn, why in task.refused.items():
        allowances = task.owner.allocation.get(turn)
        finished_then = task.status is Status.DONE and task.runs and task.runs[-1].turn == turn
        if allowances and not finished_then and (unused := allowances[task.number - 1] - task.paid_in(turn)):
            words = f"{count(unused, 'Action')} allocated to it in Phase {turn} went unused. {why.words}"
            notes.append(why._replace(words=words))
    return notes


def _why_unfinished(task: Task) -> tuple[Note, bool]:
    """B6: why a step is still open when nothing more can happen, and whether it only follows another that is."""
    fighter, name = task.owner, task.owner.name
    if task.given is None:
        why = f"{name} never arrives." if fighter.arrived is None else f"These orders never reach {name}."
        follows = task.number > 1 and fighter.tasks[task.number - 2].line.event == task.line.event
        return ruling("B6", why), follows
    if task is not fighter.queue[0]:
        return behind_a_block(fighter.queue[0]), True
    if task.wait and task.awaits:
        why = _endless_wait(fighter, task.awaits)
    elif fighter.actions == 0 or task.shot is None:
        why = f"{name} has no Combat Actions."
    elif task.target is None:
        why = f"Everyone that {name} could fire at is out of sight, and does not appear again."
    else:
        why = f"{task.target.name} is out of sight and does not appear again."
    return ruling("B6", why), False


def _endless_wait(fighter: Fighter, awaited: Task) -> str:
    other = awaited.owner
    if other is fighter and awaited.status is None:
        return f"{fighter.name} is waiting for their own step {awaited.number}, which cannot come first."
    theirs = other.queue[0].awaits if other.queue and other.queue[0].wait else None
    if awaited.status is None and theirs and theirs.owner is fighter and theirs.status is None:
        return f"{fighter.name} and {other.name} are waiting for each other."
    return f'It waits for {other.name} step {awaited.number} ("{awaited.line.step.text}"), which never gets done.'
