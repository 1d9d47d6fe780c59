"""Scenario in, Timeline out."""

from fractions import Fraction

from .check import check
from .fight import Fight
from .notes import Note, ruling
from .problems import ScenarioError
from .scenario import Scenario
from .state import Fighter, Task
from .systems import Prices
from .timeline import Ammunition, Fired, Happening, Lane, Span, StepResult, Timeline
from .words import count


def simulate(scenario: Scenario) -> Timeline:
    prices = Prices(scenario)
    if problems := check(scenario, prices):
        raise ScenarioError(problems)
    fight = Fight(prices)
    fight.run()
    happenings = tuple(
        Happening(fight.agenda.seconds(time), scenario.events[index], mattered)
        for time, index, mattered in fight.applied
    )
    return Timeline(scenario, tuple(_lane(fight, each) for each in fight.fighters.values()), happenings)


def _when(fight: Fight, ticks: int | None) -> Fraction | None:
    return None if ticks is None else fight.agenda.seconds(ticks)


def _lane(fight: Fight, fighter: Fighter) -> Lane:
    seconds = fight.agenda.seconds
    changes = [(0, False), *fighter.sight]
    ends = [time for time, _ in changes[1:]]
    unseen = tuple(
        (seconds(start), _when(fight, end))
        for (start, seen), end in zip(changes, [*ends, None], strict=True)
        if not seen and start != end
    )
    first = fighter.ammunition[0] if fighter.ammunition else None
    return Lane(
        fighter.who,
        tuple(_result(fight, task) for task in fighter.tasks),
        tuple(fighter.grants),
        unseen,
        _when(fight, fighter.arrived),
        _when(fight, fighter.down),
        first[2] - first[1] if first else fighter.cartridges,
        tuple(Ammunition(seconds(time), change, left) for time, change, left in fighter.ammunition),
    )


def _result(fight: Fight, task: Task) -> StepResult:
    seconds = fight.agenda.seconds
    notes = [*task.pricing.flags, *task.notes]
    if task.refused:
        notes += _unused_allocations(task)
    if task.status is None:
        notes.append(_why_blocked(task))
    return StepResult(
        task.owner.who.name,
        task.number,
        task.step,
        task.status or "blocked",
        task.cost,
        task.paid,
        _when(fight, task.given),
        _when(fight, task.start),
        _when(fight, task.closed),
        _when(fight, task.moment),
        _when(fight, task.moving_since),
        tuple(Span(turn, a, b, seconds(begin), seconds(end)) for turn, a, b, begin, end in task.runs),
        tuple(Fired(seconds(each.at), each.aim, each.moving, each.odds, each.flags) for each in task.attacks),
        task.pricing,
        task.uses,
        tuple(notes),
        tuple(task.working),
        tuple(task.refused.items()),
    )


def _unused_allocations(task: Task) -> list[Note]:
    notes = []
    for turn, why in task.refused.items():
        allowances = task.owner.allocation.get(turn)
        finished_then = task.status == "done" and task.runs and task.runs[-1][0] == turn
        if allowances and not finished_then and (unused := allowances[task.number - 1] - task.paid_in(turn)):
            words = f"{count(unused, 'Action')} allocated to it in Phase {turn} went unused. {why.words}"
            notes.append(why._replace(words=words))
    return notes


def _why_blocked(task: Task) -> Note:
    """B6: why a step is still unfinished when nothing more can happen."""
    fighter, name = task.owner, task.owner.who.name
    if task.given is None:
        why = f"{name} never arrives." if fighter.arrived is None else f"These orders never reach {name}."
    elif task is not fighter.queue[0]:
        why = f"It comes after step {fighter.queue[0].number}, which is blocked."
    elif task.awaits:
        awaited = task.awaits
        other = awaited.owner.who.name
        if awaited.owner is fighter and awaited.status is None:
            why = f"{name} is waiting for their own step {awaited.number}, which cannot come first."
        elif awaited.status is None and awaited.owner.queue and _waits_on(awaited.owner, fighter):
            why = f"{name} and {other} are waiting for each other."
        else:
            why = f'It waits for {other} step {awaited.number} ("{awaited.step.text}"), which never gets done.'
    elif fighter.actions == 0 or task.target is None:
        why = f"{name} has no Combat Actions."
    else:
        why = f"{task.target.who.name} is out of sight and does not appear again."
    return ruling("B6", why)


def _waits_on(fighter: Fighter, other: Fighter) -> bool:
    awaited = fighter.queue[0].awaits
    return awaited is not None and awaited.owner is other and awaited.status is None
