"""What each kind of event does (P9, B4, and the table's orders, T1 to T3)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import phases
from .notes import Note, ruling, text
from .state import Fighter, Task
from .words import count, seconds

if TYPE_CHECKING:
    from .fight import Fight


def apply(fight: Fight, index: int) -> bool:
    """Apply an event now, and say whether it changed anything."""
    event = fight.scenario.events[index]
    if event.kind == "mark":
        return True
    fighter = fight.fighters[event.subject]
    if event.kind in ("hide", "show"):
        return fighter.arrived is not None and _set_sight(fight, fighter, event.kind == "show")
    if fighter.down is not None:
        _give(fight, fighter, fight.orders[index])
        return False
    when = seconds(fight.agenda.seconds(fight.now))
    match event.kind:
        case "arrive" if fighter.arrived is None:
            arrive(fight, fighter)
        case "down":
            fighter.down = fight.now
            _set_actions(fight, fighter, 0)
            _give(fight, fighter, [])
        case "actions" if fight.system.has_actions:
            _set_actions(fight, fighter, event.actions)
        case "fire" if fighter.aiming:
            words = f"Fired sooner, after {count(fighter.aiming.aim, 'Action')} of aim."
            phases.fire_early(fight, fighter.aiming, text("P7", words))
        case "drop" if fighter.queue:
            under_way = [task for task in fighter.queue if task.paid] or [fighter.queue[0]]
            _abandon(fight, fighter, under_way, ruling("T1", f"Dropped at {when}."))
        case "orders" | "more orders":
            if event.kind == "orders":
                _abandon(fight, fighter, [*fighter.queue], ruling("T1", f"Given up for new orders at {when}."))
            _give(fight, fighter, fight.orders[index])
        case _:
            return False
    return True


def arrive(fight: Fight, fighter: Fighter) -> None:
    fighter.arrived = fight.now
    fighter.grants.append((fight.agenda.turn_at(fight.now), fighter.actions))
    fighter.free_from = fight.now
    if fight.now:
        _set_sight(fight, fighter, True)
    else:
        fighter.sight.append((0, True))
    _give(fight, fighter, fighter.tasks[: len(fighter.who.plan)])


def _give(fight: Fight, fighter: Fighter, tasks: list[Task]) -> None:
    if fighter.arrived is None:
        return
    for task in tasks:
        task.given = fight.now
    fighter.queue.extend(tasks)
    fight.stir(fighter)
    if fighter.down is not None:
        when = seconds(fight.agenda.seconds(fighter.down))
        fight.end_plan(fighter, "stopped", ruling("B4", f"{fighter.who.name} went down at {when}."))


def _abandon(fight: Fight, fighter: Fighter, tasks: list[Task], why: Note) -> None:
    for task in tasks:
        fight.close(task, "wasted" if task.paid else "stopped", why)
    fighter.free_from = fight.now


def _set_actions(fight: Fight, fighter: Fighter, actions: int) -> None:
    fighter.actions = actions
    if fighter.arrived is not None:
        fighter.grants.append((fight.agenda.turn_from(fight.now), actions))
        fight.stir(fighter)


def _set_sight(fight: Fight, target: Fighter, seen: bool) -> bool:
    if target.in_sight_at(fight.now) == seen:
        return False
    target.sight.append((fight.now, seen))
    for fighter in fight.fighters.values():
        if seen and fighter.queue and fighter.queue[0].target is target:
            fight.stir(fighter)
        elif not seen and fighter.aiming and fighter.aiming.target is target:
            phases.lose_sight(fight, fighter.aiming)
    return True
