"""Moving along the one line (S3)."""

from collections import defaultdict
from fractions import Fraction

from ...model.notes import ruling
from ...model.steps import Way
from ..systems import covered
from .fight import Fight
from .state import Fighter, Task


def advance(fight: Fight) -> list[Task]:
    """Carry out this instant's movement together, and return the unfinished moves that have reached someone."""
    # Within one impulse, someone may end one move and start another.
    waves: dict[int, list[Task]] = defaultdict(list)
    so_far: dict[Fighter, int] = defaultdict(int)
    for task in fight.striding:
        waves[so_far[task.owner]].append(task)
        so_far[task.owner] += 1
    reached = [task for wave in waves.values() for task in _advance(fight, wave) if task.status is None]
    fight.striding.clear()
    return reached


def _position(fighter: Fighter) -> Fraction:
    assert fighter.position is not None
    return fighter.position


def _advance(fight: Fight, moves: list[Task]) -> list[Task]:
    for task in moves:
        if task.direction is None:
            task.direction = _direction(task)
    ends = {task.owner: _position(task.owner) + _step_length(task) for task in moves}
    closing = {task.owner: task for task in sorted(moves, key=lambda task: task.owner.name) if _closes(task)}
    stops: dict[Fighter, Fraction] = {}
    for mover in list(closing):
        _find_stop(mover, closing, ends, stops)
    for task in moves:
        mover = task.owner
        end = stops.get(mover, ends[mover])
        task.carried += abs(end - _position(mover))
        fight.place(mover, end, since=fight.striding[task])
        if mover in stops and task.quarry:
            task.reached = True
            task.bill = task.bill._replace(move_cost=min(task.paid, task.bill.move_cost), metres=task.carried)
            task.reasons += (ruling("S3", f"{mover.name} reaches {task.quarry.name}, and stops there."),)
    return [task for task in moves if task.owner in stops]


def _closes(task: Task) -> bool:
    return bool(task.move and task.move.heading and task.move.heading.way != Way.AWAY)


def _direction(task: Task) -> int:
    assert task.quarry
    gap = _position(task.quarry) - _position(task.owner)
    if _closes(task):
        return 0 if gap == 0 else 1 if gap > 0 else -1
    return -1 if gap > 0 else 1


def _step_length(task: Task) -> Fraction:
    return (task.direction or 0) * (covered(task.bill, task.paid) - task.carried)


def _find_stop(
    mover: Fighter, closing: dict[Fighter, Task], ends: dict[Fighter, Fraction], stops: dict[Fighter, Fraction]
) -> None:
    """Where a move toward someone stops short, if it does. The one pursued may be stopping short too."""
    chain = []
    while mover in closing:
        task = closing.pop(mover)
        assert task.quarry
        chain.append(task)
        mover = task.quarry
    if len(chain) > 1 and chain[-1].quarry is chain[-2].owner:
        one, other = chain[-2].owner, chain[-1].owner
        if all(_level_or_past(task, ends, {}) for task in chain[-2:]):
            stops[one] = stops[other] = (ends[one] + ends[other]) / 2
            del chain[-2:]
    for task in reversed(chain):
        if task.quarry and _level_or_past(task, ends, stops):
            # Nobody is carried backward by someone who runs past them.
            low, high = sorted((_position(task.owner), ends[task.owner]))
            stops[task.owner] = min(max(_end_of(task.quarry, ends, stops), low), high)


def _end_of(fighter: Fighter, ends: dict[Fighter, Fraction], stops: dict[Fighter, Fraction]) -> Fraction:
    return stops.get(fighter, ends.get(fighter, _position(fighter)))


def _level_or_past(task: Task, ends: dict[Fighter, Fraction], stops: dict[Fighter, Fraction]) -> bool:
    assert task.quarry
    return (task.direction or 0) * (ends[task.owner] - _end_of(task.quarry, ends, stops)) >= 0
