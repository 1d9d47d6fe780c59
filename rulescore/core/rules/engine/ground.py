"""Moving along the one line (S3)."""

from collections import defaultdict
from fractions import Fraction

from rulescore.core.model.notes import ruling
from rulescore.core.model.steps import Way
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.state import Course, Fighter, Task
from rulescore.core.rules.systems import covered

Places = dict[Fighter, Fraction]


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


def _course(task: Task) -> Course:
    assert task.course
    return task.course


def _advance(fight: Fight, moves: list[Task]) -> list[Task]:
    courses = {task.owner: _course(task) for task in moves}
    for mover, course in courses.items():
        if course.direction is None:
            course.direction = _direction(mover, course)
    ends = {task.owner: _position(task.owner) + _step_length(task) for task in moves}
    by_name = sorted(courses, key=lambda mover: mover.tie_name)
    closing = {mover: courses[mover] for mover in by_name if courses[mover].way != Way.AWAY}
    stops: Places = {}
    for mover in list(closing):
        _find_stop(mover, closing, ends, stops)
    for task in moves:
        mover, course = task.owner, _course(task)
        end = stops.get(mover, ends[mover])
        course.carried += abs(end - _position(mover))
        fight.place(mover, end, since=fight.striding[task])
        if mover in stops:
            course.reached = True
            task.bill = task.bill._replace(move_cost=min(task.paid, task.bill.move_cost), metres=course.carried)
            task.reasons += (ruling("S3", f"{mover.name} reaches {course.quarry.name}, and stops there."),)
    return [task for task in moves if task.owner in stops]


def _direction(mover: Fighter, course: Course) -> int:
    gap = _position(course.quarry) - _position(mover)
    if course.way == Way.AWAY:
        return -1 if gap > 0 else 1
    return 0 if gap == 0 else 1 if gap > 0 else -1


def _step_length(task: Task) -> Fraction:
    course = _course(task)
    return (course.direction or 0) * (covered(task.bill, task.paid) - course.carried)


def _find_stop(mover: Fighter, closing: dict[Fighter, Course], ends: Places, stops: Places) -> None:
    """Where a move toward someone stops short, if it does. The one pursued may be stopping short too."""
    chain: dict[Fighter, Course] = {}
    while mover in closing:
        chain[mover] = closing.pop(mover)
        mover = chain[mover].quarry
    last_two = list(chain)[-2:]
    if len(chain) > 1 and mover is last_two[0]:
        one, other = last_two
        if all(_level_or_past(each, chain[each], ends, {}) for each in last_two):
            stops[one] = stops[other] = (ends[one] + ends[other]) / 2
            del chain[one], chain[other]
    for mover, course in reversed(chain.items()):
        if _level_or_past(mover, course, ends, stops):
            # Nobody is carried backward by someone who runs past them.
            low, high = sorted((_position(mover), ends[mover]))
            stops[mover] = min(max(_end_of(course.quarry, ends, stops), low), high)


def _end_of(fighter: Fighter, ends: Places, stops: Places) -> Fraction:
    return stops.get(fighter, ends.get(fighter, _position(fighter)))


def _level_or_past(mover: Fighter, course: Course, ends: Places, stops: Places) -> bool:
    return (course.direction or 0) * (ends[mover] - _end_of(course.quarry, ends, stops)) >= 0
