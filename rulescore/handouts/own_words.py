"""The GM's own words, as against those of the shipped tables, and what stands for them when they are kept back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.steps import Act, Effect, Load, Mark, Step
from rulescore.core.model.words import name_key
from rulescore.core.rules.acts import cost_of, effect_of

SOME_ACT, SOME_MARK = "do something", "Signal"
SOME_GUNS = ("First gun", "Second gun")


def _is_own(act: Act) -> bool:
    return act.key not in figures.actions()


def written_for(scenario: Scenario, who: Combatant, plans: bool) -> Iterator[str]:
    yield from (gun.name for gun in who.guns if not figures.weapon_called(gun.name))
    for step in scenario.steps_of(who.name) if plans else ():
        if isinstance(step.act, Act) and _is_own(step.act):
            yield step.act.name
        if step.move and step.move.label:
            yield step.move.label


class Wording(NamedTuple):
    scenario: Scenario
    withheld: set[str]

    def tells(self, label: str) -> bool:
        return self.scenario.marks[name_key(label)] not in self.withheld

    def gun(self, who: Combatant, name: str) -> str:
        for gun, stock in zip((who.weapon, who.sidearm), SOME_GUNS, strict=True):
            if gun and gun.name in self.withheld and name_key(gun.name) == name_key(name):
                return stock
        return name

    def step(self, who: Combatant, step: Step) -> Step:
        """It takes as long, and does the same. Its text is left to be spelled again."""
        act, move = step.act, step.move
        if move and move.label in self.withheld:
            move = replace(move, label="")
        if isinstance(act, Mark) and not self.tells(act.label):
            act = Mark(SOME_MARK, act.delay)
        choices = ("pistol", "rifle", *(gun.name for gun in who.guns)) if who.sidearm else ()
        if isinstance(act, Load) and act.gun not in choices:
            act = replace(act, gun=None)  # it may be the name of anyone's gun
        if isinstance(act, Act | Load) and act.gun:
            act = replace(act, gun=self.gun(who, act.gun))
        if isinstance(act, Act) and _is_own(act) and act.name in self.withheld:
            cost, effect = cost_of(self.scenario, act), effect_of(self.scenario, who, step)
            act = Act(
                SOME_ACT, price=cost.price, uses=cost.uses or None, effect=None if effect == Effect.NONE else effect
            )
        return Step("", act, move)
