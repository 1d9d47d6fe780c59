"""What each step of one plan could take in one Phase, found by watching that Phase being played."""

from dataclasses import dataclass
from functools import lru_cache

from ...model.notes import Note
from ...model.scenario import Scenario
from ..check import checked
from ..systems import Billing
from . import phases
from .fight import Fight
from .loop import SPENDING, Loop
from .script import Script, Trigger
from .state import Fighter
from .ticks import Slot


@dataclass
class Opening:
    bar: Note | None = None  # the rule that keeps it from taking any, or any more
    usable: int = 0  # the Actions that no rule, and no earlier step, keeps from it
    crowded: bool = False  # whether an earlier step takes some that it could have had
    owed: int | None = None  # what it needs when an Action first comes to it

    @property
    def room(self) -> int:
        return min(self.usable, self.owed or 0)

    def wants_more_than(self, actions: int) -> bool:
        """Whether other steps' shares are what holds it to so many."""
        return actions < self.room or (self.crowded and (self.owed is None or actions < self.owed))


def openings(scenario: Scenario, name: str, turn: int, allowances: tuple[int, ...]) -> dict[int, Opening]:
    """By step number, with the Phase allocated as given."""
    found: dict[int, Opening] = {}

    def watch_and_spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
        if fighter.name == name and slot.turn == turn:
            _watch(fight, fighter, slot, allowances, found)
        phases.spend(fight, fighter, slot)

    fight = Fight(Script(Billing(scenario)))
    watched = fight.fighters[name]
    watched.allocation[turn], watched.last_allocated = allowances, turn
    spending = SPENDING[scenario.system]._replace(spend=watch_and_spend)
    Loop(fight, spending=spending, stop=Trigger(turn * fight.ticks.turn)).run()
    return found


@lru_cache(maxsize=1)  # each notch of a slider asks about the same default
def paid_in(scenario: Scenario, name: str, turn: int) -> tuple[int, ...]:
    """What each step of the plan is paid in that Phase. Nothing after it is played."""
    fight = Fight(Script(checked(scenario)))
    Loop(fight, stop=Trigger(turn * fight.ticks.turn)).run()
    planned = len(scenario.combatant(name).plan)
    return tuple(task.paid_in(turn) for task in fight.fighters[name].tasks[:planned])


def _watch(fight: Fight, fighter: Fighter, slot: Slot, allowances: tuple[int, ...], found: dict[int, Opening]) -> None:
    taken = False
    for task, obstacle in phases.obstacles(fight, fighter, slot, len(allowances)):
        opening = found.setdefault(task.number, Opening())
        if obstacle:
            if not opening.usable:
                opening.bar = obstacle
            continue
        if taken:
            opening.crowded = True
            continue
        opening.usable += 1
        if opening.owed is None:
            opening.owed, opening.bar = phases.owed(task)
        taken = task.paid_in(slot.turn) < allowances[task.number - 1]
