"""What the questions of both systems are built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from ..edits import plans
from ..edits.numbers import Number, find_number
from ..rules.scenario import Combatant, Scenario
from ..rules.words import name_key
from .question import Question

T = TypeVar("T")
CROWE = Combatant("Crowe", actions=5, athletics=6, running=3)


@dataclass(frozen=True)
class Setting:
    """With no `chance`, every pick is the lesson's own; with one, it is a fresh drill."""

    who: Combatant = CROWE
    chance: Random | None = None

    def pick(self, lesson: T, choices: Sequence[T]) -> T:
        return self.chance.choice(choices) if self.chance else lesson

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def actions(self) -> int:
        return self.who.actions or 1

    def other(self, name: str) -> str:
        return f"Other {name}" if name_key(name) == name_key(self.name) else name

    def fight(self, system: str, *plan: str, events: Sequence[str] = (), **changes: object) -> Scenario:
        """The learner's character with this plan, and two people to shoot at."""
        targets = tuple(Combatant(self.other(name), actions=4) for name in ("Sentry", "Guard"))
        wanted = tuple(each for each in targets if any(each.name in line for line in (*plan, *events)))
        scenario = Scenario(system=system, combatants=(replace(self.who, **changes), *wanted))  # type: ignore[arg-type]
        scenario = plans.set_plans(scenario, {0: plan})
        for event in events:
            scenario = plans.add_event(scenario, event)
        return scenario

    def slider(self, scenario: Scenario, name: str, high: int) -> Number:
        number = find_number(scenario, name if name.startswith("event") else f"{self.name} {name}")
        return replace(number, high=max(number.value, number.low + high - 1))


Builder = Callable[[Setting], Question]
