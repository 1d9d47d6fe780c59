"""Words that the GM made up, such as the name of a gun or an act, and the stock words that replace them.

They may give a secret away, as "signal to the sniper" does. Words from the shipped tables cannot.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, Load, Mark, Step
from rulescore.core.model.words import name_key
from rulescore.core.rules.acts import cost_of, effect_of

SOME_ACT, SOME_MARK = "do something", "Signal"
LATER_GUN = "Another gun"
SOME_GUNS = ("First gun", "Second gun")


def _is_own(act: Act) -> bool:
    """Whether the GM made this act up: it is not in the shipped action table."""
    return act.key not in figures.actions()


def _chooses_a_gun(who: Combatant, load: Load) -> bool:
    """Whether a reload says which of their two guns it is for."""
    return who.sidearm is not None and load.gun in ("pistol", "rifle", *(gun.name for gun in who.guns))


def written_for(scenario: Scenario, who: Combatant, plans: bool) -> Iterator[str]:
    """The GM's own words on someone's sheet and, with `plans`, in their steps."""
    guns = [*who.guns, *(event.gun for event in scenario.changes if event.gun and who.name in scenario.subjects(event))]
    yield from (gun.name for gun in guns if not figures.weapon_called(gun.name))
    if not plans:
        return
    for step in scenario.steps_of(who.name):
        if isinstance(step.act, Act) and _is_own(step.act):
            yield step.act.name
        if step.move and step.move.label:
            yield step.move.label


class Wording(NamedTuple):
    """Rewords a scenario's guns and steps so that none of the `withheld` words is in them."""

    scenario: Scenario
    withheld: set[str]

    def tells(self, label: str) -> bool:
        """Whether the players may be told this mark's label."""
        return self.scenario.marks[name_key(label)] not in self.withheld

    def gun(self, who: Combatant, name: str) -> str:
        """What the players see one of someone's guns called."""
        for gun, stock in zip((who.weapon, who.sidearm), SOME_GUNS, strict=True):
            if gun and gun.name in self.withheld and name_key(gun.name) == name_key(name):
                return stock
        return LATER_GUN if name in self.withheld else name

    def step(self, who: Combatant, step: Step) -> Step:
        """The step with stock words for those withheld. It takes as long and does the same, and has no text yet."""
        act, move = step.act, step.move
        if move and move.label in self.withheld:
            move = replace(move, label="")
        if isinstance(act, Mark) and not self.tells(act.label):
            act = Mark(SOME_MARK, act.delay)
        if isinstance(act, Load) and not _chooses_a_gun(who, act):
            act = replace(act, gun=None)  # the name adds nothing, and may be that of a hidden combatant's gun
        if isinstance(act, Act | Load) and act.gun:
            act = replace(act, gun=self.gun(who, act.gun))
        if isinstance(act, Act) and _is_own(act) and act.name in self.withheld:
            cost = cost_of(self.scenario, act)
            effect = effect_of(self.scenario, who, step)
            act = Act(SOME_ACT, price=cost.price, uses=cost.uses or None)
            if effect != Effect.NONE:
                act = replace(act, effect=effect)
        return Step("", act, move)
