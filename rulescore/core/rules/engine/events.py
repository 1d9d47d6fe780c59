"""What each kind of event does (P9, B4, S2, M3 to M5, and the table's orders, T1 to T4)."""

from collections import deque
from dataclasses import replace
from typing import assert_never

from rulescore.core.model.event import Change, Event, EventKind
from rulescore.core.model.notes import ruling, text
from rulescore.core.model.steps import Effect
from rulescore.core.model.words import count, seconds
from rulescore.core.rules.engine import phases
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.script import pool_of
from rulescore.core.rules.engine.state import End, Fighter, Shooting, Task
from rulescore.core.rules.pose import FALLEN, Cover
from rulescore.core.rules.results.lane import Out, granted_in
from rulescore.core.rules.results.step_result import Status

WAYS_OUT = {EventKind.DOWN: Out.DOWN, EventKind.SURRENDER: Out.SURRENDERED, EventKind.LEAVE: Out.LEFT}


def apply(fight: Fight, index: int) -> bool:
    """Apply an event now, and say whether it changed anything."""
    event = fight.scenario.events[index]
    if event.kind == EventKind.MARK:
        fight.mark(event.subject)
        return True
    if event.kind not in fight.script.system.event_kinds:
        return False
    if event.change:
        return _change(fight, event, event.change.field)
    changed = False
    # Whoever starts on a side arrives with it, even if they have left it since.
    sides = fight.scenario if event.kind == EventKind.ARRIVE else fight.world
    for name in sides.reached_by(event):
        fighter = fight.fighters[name]
        changed |= _apply_to(fight, fighter, event, fight.orders[index, fighter])
    return changed


def _change(fight: Fight, event: Event, field: str) -> bool:
    """Change the world (M7). A standing order loses its aim at someone whom it may no longer fire at."""
    before = fight.world
    fight.billing = fight.billing.after(event)
    for name in before.reached_by(event):
        fight.fighters[name].take_sheet(fight.now, fight.world.combatant(name), field)
    for fighter in fight.fighters.values():
        for task in fighter.tasks:
            if isinstance(task, Shooting) and task.pool is not None and not task.end:
                task.pool = pool_of(fight.world, fighter.name, task.shot)
                if task is fighter.aiming and task.target and task.target.name not in task.pool:
                    phases.start_again(fight, task)
        fight.recheck(fighter)
    return fight.world != before or field.endswith(".loaded")


def cancel(fight: Fight, index: int) -> None:
    """An event is cancelled now: its orders are stopped, and nobody waits any longer for one who was to arrive."""
    why = ruling("T5", f"These orders were cancelled at {fight.when()}.")
    for fighter in fight.fighters.values():
        for place, task in enumerate(fight.orders[index, fighter]):
            task.end = End(Status.STOPPED, fight.now, fight.events_now, why, behind=place > 0)
        fight.recheck(fighter)


def _apply_to(fight: Fight, fighter: Fighter, event: Event, orders: list[Task]) -> bool:
    """Apply an event, with any orders that it brings, to one fighter. Say whether it changed anything."""
    match event.kind:
        case EventKind.HIDE | EventKind.SHOW:
            return _show_or_hide(fight, fighter, seen=event.kind == EventKind.SHOW)
        case EventKind.POSITION:
            assert event.position
            fight.place(fighter, event.position.metric, since=fight.now)
        case EventKind.POSTURE | EventKind.COVER | EventKind.UNCOVER:
            return _change_pose(fight, fighter, event)
        case EventKind.DOWN | EventKind.SURRENDER | EventKind.LEAVE:
            return put_out(fight, fighter, WAYS_OUT[event.kind])
        case EventKind.UP:
            if fighter.shot_down and event.subject != fighter.name:
                return False  # a side's return leaves them down (N5)
            return _get_up(fight, fighter)
        case EventKind.TO_HIT:
            fighter.to_hit = event.to_hit
            fighter.changes_to_hit.append((fight.now, event.to_hit))
        case EventKind.ARRIVE:
            if fighter.out or fighter.arrived is not None:
                return False
            arrive(fight, fighter)
        case EventKind.ACTIONS:
            if fighter.out:
                return False
            fighter.actions = event.actions
            fighter.changes_of_actions.append((fight.now, event.actions))
            _grant_from_next_turn(fight, fighter, event.actions)
        case EventKind.FIRE:
            if fighter.aiming is None:
                return False
            words = f"Fired sooner, after {count(fighter.aiming.aim, 'Action')} of aim."
            phases.fire_early(fight, fighter.aiming, text("P7", words))
        case EventKind.GO_ON:
            assert event.figure
            return _go_on(fight, fighter, event.figure)
        case EventKind.DROP:
            if not fighter.queue or fighter.arrived is None:
                return False
            under_way = [task for task in fighter.queue if task.paid and task.rank == fighter.queue[0].rank]
            if not under_way:
                under_way = [fighter.queue[0]]
            _break_off(fight, fighter, under_way, "Broken off")
        case EventKind.NEW_ORDERS | EventKind.MORE_ORDERS | EventKind.URGENT_ORDERS:
            if event.kind == EventKind.NEW_ORDERS:
                _break_off(fight, fighter, list(fighter.queue), "Given up for new orders")
            elif event.kind == EventKind.URGENT_ORDERS:
                _make_way(fight, fighter, orders)
            _give(fight, fighter, orders)
            return not fighter.out
        case EventKind.MARK | EventKind.CHANGE:
            pass
        case _:
            assert_never(event.kind)
    return True


def arrive(fight: Fight, fighter: Fighter) -> None:
    """Bring someone into the fight: in sight, with this turn's Actions, and starting on their plan."""
    fighter.arrived = fighter.free_from = fight.now
    fighter.grants.append((fight.ticks.turn_at(fight.now), fighter.actions))
    if fight.now:
        set_sight(fight, fighter, True)
    else:
        # Everyone is settled as the fight starts, so there is nobody to wake.
        fighter.set_sight(0, True)
    for task in fighter.queue:
        task.given = fight.now
    fight.recheck(fighter)


def put_out(fight: Fight, fighter: Fighter, out: Out) -> bool:
    """Take someone out of the fight, which stops their plan (B4, M3). Say whether that changed anything."""
    if fighter.out in (out, Out.DOWN):
        return False
    if fighter.has_left and out is Out.SURRENDERED:
        return False
    fight.set_out(fighter, out)
    if out is Out.DOWN:
        fighter.pose_when_up = fighter.pose
        fighter.take_pose(fight.now, FALLEN)
    _grant_from_next_turn(fight, fighter, 0)
    _stop_plan(fight, fighter)
    _turn_hunters_away(fight, fighter)
    if out is Out.LEFT:
        fighter.has_left = True
        set_sight(fight, fighter, False)
    return True


def _turn_hunters_away(fight: Fight, target: Fighter) -> None:
    """Standing orders lose any aim at someone who has just gone out, and look for another target (S5).

    A standing order is a step with a `pool` of targets to pick from.
    """
    for name in fight.script.hunters[target.name]:
        hunter = fight.fighters[name]
        aiming = hunter.aiming
        if aiming and aiming.target is target and aiming.pool is not None:
            if fight.recorded:
                words = f"{target.name} {target.out} at {fight.when()}, wasting {count(aiming.aim, 'Action')} of aim."
                aiming.reasons += (ruling("S5", words),)
            phases.start_again(fight, aiming)
        elif hunter.queue and hunter.queue[0].pool is not None and hunter.queue[0] is not aiming:
            fight.recheck(hunter)  # an order between shots may have nobody left to fire at


def _get_up(fight: Fight, fighter: Fighter) -> bool:
    """Bring back someone who is out, as they were before, but with nothing to do (T4, M3)."""
    if fighter.out is None:
        return False
    if fighter.out is Out.DOWN:
        fighter.take_pose(fight.now, fighter.pose_when_up)
    fight.set_out(fighter, None)
    fighter.shot_down = False
    fighter.free_from = fight.now
    if fighter.has_left:
        fighter.has_left = False
        _show_or_hide(fight, fighter, True)
    turn = fight.ticks.turn_at(fight.now)
    if fighter.arrived is not None and not granted_in(fighter.grants, turn):
        fighter.grants.append((turn, fighter.actions))
    _grant_from_next_turn(fight, fighter, fighter.actions)
    _wake_watchers(fight, fighter)
    return True


def _change_pose(fight: Fight, fighter: Fighter, event: Event) -> bool:
    """Put them in a posture, or in or out of cover. Say whether that changed anything."""
    if fighter.out in (Out.DOWN, Out.LEFT):
        return False
    pose = fighter.pose
    if event.posture:
        fight.recheck(fighter)
        return fighter.take_pose(fight.now, pose.in_posture(event.posture))
    if event.kind == EventKind.COVER:
        return fighter.take_pose(fight.now, pose.after(Effect.TAKES_COVER))
    if pose.ducked:
        set_sight(fight, fighter, True)
    return fighter.take_pose(fight.now, pose._replace(cover=None, ducked=False))


def _go_on(fight: Fight, fighter: Fighter, figure: Change) -> bool:
    """Change a figure of the shot or standing order under way (T2). Say whether there is one."""
    for task in fighter.queue:
        if isinstance(task, Shooting) and task.paid:
            task.shot = replace(task.shot, **{figure.field: figure.value})
            task.revisions += ((fight.now, task.shot),)
            if figure.field == "aim" and fight.script.system.has_aim:
                phases.change_aim(fight, task)
            return True
    return False


def _give(fight: Fight, fighter: Fighter, tasks: list[Task]) -> None:
    """Add orders to their plan, by rank. Those to someone who is not here yet are kept for their arrival (T3)."""
    if fighter.arrived is not None:
        for task in tasks:
            task.given = fight.now
    fighter.queue = deque(sorted([*fighter.queue, *tasks], key=lambda task: task.rank))
    fight.recheck(fighter)
    if fighter.out:
        _stop_plan(fight, fighter)


def _make_way(fight: Fight, fighter: Fighter, urgent: list[Task]) -> None:
    """Rank urgent orders ahead of all that was given before now, and set aside what is under way (N2)."""
    fighter.called_away.add(fight.now)
    for task in urgent:
        task.rank = -len(fighter.called_away)
    for task in fighter.queue:
        if task.paid and not task.aside:
            task.set_aside(fight.now, ruling("N2", f"Set aside at {fight.when()} for urgent orders."))
    fighter.free_from = fight.now


def _stop_plan(fight: Fight, fighter: Fighter) -> None:
    """Stop all that someone who is out had still to do."""
    if fighter.queue:
        since, _ = fighter.outs[-1]
        rule = "B4" if fighter.out is Out.DOWN else "M3"
        why = ruling(rule, f"{fighter.name} {fighter.out} at {seconds(fight.ticks.seconds(since))}.")
        fight.give_up(list(fighter.queue), Status.STOPPED, why)


def _break_off(fight: Fight, fighter: Fighter, tasks: list[Task], words: str) -> None:
    """End some steps undone, on the GM's order (T1). The Action under way is lost too."""
    fight.give_up(tasks, Status.WASTED, ruling("T1", f"{words} at {fight.when()}."))
    fighter.free_from = fight.now


def _grant_from_next_turn(fight: Fight, fighter: Fighter, actions: int) -> None:
    if fighter.arrived is not None:
        fighter.grants.append((fight.ticks.turn_from(fight.now), actions))
        fight.recheck(fighter)


def _show_or_hide(fight: Fight, fighter: Fighter, seen: bool) -> bool:
    """As `set_sight`, for someone who is here. Showing someone who has ducked brings them up over their cover."""
    if fighter.has_left or fighter.arrived is None:
        return False
    if seen and fighter.pose.ducked:
        fighter.take_pose(fight.now, fighter.pose._replace(cover=Cover.FIRING, ducked=False))
    return set_sight(fight, fighter, seen)


def set_sight(fight: Fight, target: Fighter, seen: bool) -> bool:
    """Put someone in or out of sight, with all that follows for those aiming at them. Say if that is a change."""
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
    """Recheck everyone whose next step could now be a shot at this target."""
    for fighter in fight.fighters.values():
        if fighter.queue:
            task = fighter.queue[0]
            if isinstance(task, Shooting) and (task.target is target or task.pool is not None):
                fight.recheck(fighter)
