"""All that differs between the two systems. Everything else asks here rather than branching."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import phases, rounds
from .acts import Pricing
from .character import combat_actions
from .clock import TURN_SECONDS, Clock
from .scenario import Combatant, Scenario
from .state import Attack, Fighter, Slot, Task
from .steps import Act, Step, Wait

if TYPE_CHECKING:
    from .fight import Fight


@dataclass(frozen=True)
class System:
    name: str
    turn: str  # what a turn is called
    unit: str  # what steps are paid in
    has_actions: bool  # whether a turn is split into Combat Actions, with their aim, allocation and odds
    grant: Callable[[Combatant], int]
    price: Callable[[Scenario, Combatant, Step, int | None], Pricing]
    spend: Callable[[Fight, Fighter, Slot], None]
    sighting: Callable[[Task], bool]
    judge: Callable[[Task, Attack], None]

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def clock(self, scenario: Scenario) -> Clock:
        return Clock(TURN_SECONDS[self.turn.lower()], self.has_actions and scenario.clock == "impulses")


SYSTEMS = {
    "phases": System(
        "phases", "Phase", "Action", True,
        combat_actions, phases.price, phases.spend, phases.sighting, phases.judge,
    ),
    "rounds": System(
        "rounds", "round", "round", False,
        lambda _: 1, rounds.price, rounds.spend, rounds.sighting, rounds.judge,
    ),
}  # fmt: skip


class Prices:
    """Each step's price in one scenario, worked out once."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._known: dict[object, Pricing] = {}

    def of(self, who: Combatant, step: Step) -> Pricing:
        # Only these depend on who does them: an act from the table costs everyone the same.
        personal = step.move is not None or not isinstance(step.act, Act | Wait)
        key = (step.text, id(who) if personal else None)
        if key not in self._known:
            self._known[key] = SYSTEMS[self.scenario.system].price(self.scenario, who, step, None)
        return self._known[key]
