"""Moving toward or away from someone (S3).

Everyone with a position stands on one straight line. A move toward someone stops on coming level with them.
"""

from collections import defaultdict
from fractions import Fraction

from rulescore.core.model.notes import ruling
from rulescore.core.model.steps import Way
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.state import Course, Fighter, Task
from rulescore.core.rules.systems import covered

Places = dict[Fighter, Fraction]  # in metres along the line


def advance(fight: Fight) -> list[Task]:
    """Carry out this instant's movement together, and return the unfinished moves that have reached someone."""
    # Within one impulse, someone may end one move and start another. Everyone's first goes before anyone's second.
    waves: dict[int, list[Task]] = defaultdict(list)
    so_far: dict[Fighter, int] = defaultdict(int)
    for task in fight.moves_now:
        waves[so_far[task.owner]].append(task)
        so_far[task.owner] += 1
    reached = []
    for wave in waves.values():
        reached += _move_together(fight, wave)
    fight.moves_now.clear()
    return [task for task in reached if task.end is None]


def _position(fighter: Fighter) -> Fraction:
    assert fighter.position is not None
    return fighter.position


def _move_together(fight: Fight, moves: list[Task]) -> list[Task]:
    """Carry out one move each for some fighters, and return those that reach someone."""
    ends: Places = {}  # where each mover will be after this Action
    closing = {}  # those who move toward someone (their "quarry"), and so must stop on reaching them
    for task in sorted(moves, key=lambda task: task.owner.tie_name):
        mover = task.owner
        course = task.course
        assert course
        if not course.direction:
            course.direction = _direction(mover, course)
        metres = covered(task.bill, task.paid) - course.carried
        ends[mover] = _position(mover) + course.direction * metres
        if course.way != Way.AWAY:
            closing[mover] = course
    for mover in list(closing):
        _stop_short(mover, closing, ends)

    reached = []
    for task in moves:
        mover = task.owner
        course = task.course
        assert course
        course.carried += abs(ends[mover] - _position(mover))
        fight.place(mover, ends[mover], since=fight.moves_now[task])
        if course.reached:
            task.bill = task.bill._replace(move_cost=min(task.paid, task.bill.move_cost), metres=course.carried)
            task.reasons += (ruling("S3", f"{mover.name} reaches {course.quarry.name}, and stops there."),)
            reached.append(task)
    return reached


def _direction(mover: Fighter, course: Course) -> int:
    """1 to go up the line, -1 to go down it, or 0 for someone who is already where they are headed."""
    gap = _position(course.quarry) - _position(mover)
    toward = 1 if gap > 0 else -1
    if course.way == Way.AWAY:
        return -toward
    if gap == 0:
        return 0
    return toward


def _stop_short(mover: Fighter, closing: dict[Fighter, Course], ends: Places) -> None:
    """Cut back where `mover` ends, if they would pass their quarry, and take them out of `closing`.

    The quarry may be closing on someone too, and so on. That chain is settled from its far end.
    """
    chain = {}
    while mover in closing:
        chain[mover] = closing.pop(mover)
        mover = chain[mover].quarry
    last_two = list(chain)[-2:]
    # Two who run at each other, and would meet or cross, both stop midway between where they would have ended.
    head_on = len(chain) > 1 and mover is last_two[0]
    if head_on and all(_level_or_past(fighter, chain[fighter], ends) for fighter in last_two):
        halfway = sum(ends[fighter] for fighter in last_two) / Fraction(2)
        for fighter in last_two:
            ends[fighter] = halfway
            chain.pop(fighter).reached = True
    for mover, course in reversed(chain.items()):
        if _level_or_past(mover, course, ends):
            # They stop where the quarry ends, but never behind their own start or beyond their own reach.
            # Whichever way they are going, that is the middle one of these three positions.
            _, ends[mover], _ = sorted((_position(mover), _end_of(course.quarry, ends), ends[mover]))
            course.reached = True


def _end_of(fighter: Fighter, ends: Places) -> Fraction:
    return ends.get(fighter, _position(fighter))


def _level_or_past(mover: Fighter, course: Course, ends: Places) -> bool:
    """Whether they would end level with their quarry, or beyond."""
    return course.direction * (ends[mover] - _end_of(course.quarry, ends)) >= 0
