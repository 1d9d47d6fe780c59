"""What each kind of event does (P9, B4, S2, and the table's orders, T1 to T4)."""

from ...model.notes import Note, ruling, text
from ...model.scenario import Event, EventKind
from ...model.steps import Effect
from ...model.words import count, seconds
from ..pose import FALLEN, Cover
from ..step_result import Status
from . import phases
from .fight import Fight
from .state import Fighter, Task


def apply(fight: Fight, index: int) -> bool:
    """Apply an event now, and say whether it changed anything."""
    event = fight.scenario.events[index]
    if event.kind == EventKind.MARK:
        return True
    if event.kind not in fight.script.system.event_kinds:
        return False
    fighter = fight.fighters[event.subject]
    if event.kind in (EventKind.HIDE, EventKind.SHOW):
        return _show_or_hide(fight, fighter, event.kind == EventKind.SHOW)
    if event.kind == EventKind.POSITION and event.position:
        fight.place(fighter, event.position.metric, since=fight.now)
    elif fighter.down is not None and event.kind == EventKind.UP:
        _get_up(fight, fighter)
    elif fighter.down is not None:
        _give(fight, fighter, fight.orders[index])
        return False
    elif event.kind in (EventKind.POSTURE, EventKind.COVER, EventKind.UNCOVER):
        return _change_pose(fight, fighter, event)
    else:
        return _command(fight, fighter, event, fight.orders[index])
    return True


def _command(fight: Fight, fighter: Fighter, event: Event, orders: list[Task]) -> bool:
    match event.kind:
        case EventKind.ARRIVE if fighter.arrived is None:
            arrive(fight, fighter)
        case EventKind.DOWN:
            go_down(fight, fighter)
        case EventKind.ACTIONS:
            fighter.actions = event.actions
            fighter.changes_of_actions.append((fight.now, event.actions))
            _grant_from_next_turn(fight, fighter, event.actions)
        case EventKind.FIRE if fighter.aiming:
            words = f"Fired sooner, after {count(fighter.aiming.aim, 'Action')} of aim."
            phases.fire_early(fight, fighter.aiming, text("P7", words))
        case EventKind.DROP if fighter.queue and fighter.arrived is not None:
            under_way = [task for task in fighter.queue if task.paid] or [fighter.queue[0]]
            _break_off(fight, fighter, under_way, ruling("T1", f"Broken off at {fight.when()}."))
        case EventKind.NEW_ORDERS:
            why = ruling("T1", f"Given up for new orders at {fight.when()}.")
            _break_off(fight, fighter, list(fighter.queue), why)
            _give(fight, fighter, orders)
        case EventKind.MORE_ORDERS:
            _give(fight, fighter, orders)
        case _:
            return False
    return True


def arrive(fight: Fight, fighter: Fighter) -> None:
    fighter.arrived = fighter.free_from = fight.now
    fighter.grants.append((fight.ticks.turn_at(fight.now), fighter.actions))
    if fight.now:
        set_sight(fight, fighter, True)
    else:
        # Everyone is settled as the fight starts, so there is nobody to wake.
        fighter.set_sight(0, True)
    for task in fighter.queue:
        task.given = fight.now
    fight.stir(fighter)


def go_down(fight: Fight, fallen: Fighter) -> None:
    fallen.down, fallen.pose_when_up = fight.now, fallen.pose
    fallen.downs.append((fight.now, True))
    fallen.take_pose(fight.now, FALLEN)
    _grant_from_next_turn(fight, fallen, 0)
    _give(fight, fallen, [])
    for name in fight.script.hunters[fallen.name]:
        fighter = fight.fighters[name]
        aiming = fighter.aiming
        if aiming and aiming.target is fallen and aiming.pool is not None:
            if fight.recorded:
                words = f"{fallen.name} went down at {fight.when()}, wasting {count(aiming.aim, 'Action')} of aim."
                aiming.reasons += (ruling("S5", words),)
            phases.start_again(fight, aiming)
        elif fighter.queue and fighter.queue[0].target is None and fighter.queue[0].pool is not None:
            fight.stir(fighter)


def _get_up(fight: Fight, fighter: Fighter) -> None:
    """T4: as they were before they went down, but with nothing to do."""
    fighter.down, fighter.free_from = None, fight.now
    fighter.downs.append((fight.now, False))
    fighter.take_pose(fight.now, fighter.pose_when_up)
    turn = fight.ticks.turn_at(fight.now)
    if fighter.arrived is not None and not fighter.granted(turn):
        fighter.grants.append((turn, fighter.actions))
    _grant_from_next_turn(fight, fighter, fighter.actions)
    _wake_watchers(fight, fighter)


def _change_pose(fight: Fight, fighter: Fighter, event: Event) -> bool:
    pose = fighter.pose
    if event.posture:
        return fighter.take_pose(fight.now, pose.in_posture(event.posture))
    if event.kind == EventKind.COVER:
        return fighter.take_pose(fight.now, pose.after(Effect.TAKES_COVER))
    if pose.ducked:
        set_sight(fight, fighter, True)
    return fighter.take_pose(fight.now, pose._replace(cover=None, ducked=False))


def _give(fight: Fight, fighter: Fighter, tasks: list[Task]) -> None:
    """T3: orders to someone who is not here yet are kept for their arrival."""
    for task in tasks:
        task.given = None if fighter.arrived is None else fight.now
    fighter.queue.extend(tasks)
    fight.stir(fighter)
    if fighter.down is not None:
        when = seconds(fight.ticks.seconds(fighter.down))
        fight.give_up(list(fighter.queue), Status.STOPPED, ruling("B4", f"{fighter.name} went down at {when}."))


def _break_off(fight: Fight, fighter: Fighter, tasks: list[Task], why: Note) -> None:
    fight.give_up(tasks, Status.WASTED, why)
    fighter.free_from = fight.now


def _grant_from_next_turn(fight: Fight, fighter: Fighter, actions: int) -> None:
    if fighter.arrived is not None:
        fighter.grants.append((fight.ticks.turn_from(fight.now), actions))
        fight.stir(fighter)


def _show_or_hide(fight: Fight, fighter: Fighter, seen: bool) -> bool:
    if seen and fighter.pose.ducked:
        fighter.take_pose(fight.now, fighter.pose._replace(cover=Cover.FIRING, ducked=False))
    return fighter.arrived is not None and set_sight(fight, fighter, seen)


def set_sight(fight: Fight, target: Fighter, seen: bool) -> bool:
    if target.in_sight_at(fight.now) == seen:
        return False
    target.set_sight(fight.now, seen)
    if seen:
        _wake_watchers(fight, target)
        return True
    for fighter in fight.fighters.values():
        if fighter.aiming and fighter.aiming.target is target:
            phases.lose_sight(fight, fighter.aiming)
    return True


def _wake_watchers(fight: Fight, target: Fighter) -> None:
    for fighter in fight.fighters.values():
        if fighter.queue and (fighter.queue[0].target is target or fighter.queue[0].pool is not None):
            fight.stir(fighter)
