"""One chance out of a fight's outcomes, by name: `Crowe standing`, `Squad whole`."""

from enum import StrEnum
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import name_key, suggest
from rulescore.core.rules.outcomes import Outcomes


class Fate(StrEnum):
    STANDING = "standing"  # of a side: at least one of them
    WHOLE = "whole"
    WIPED_OUT = "wiped out"


class SurvivalMeasure(NamedTuple):
    whose: str
    fate: Fate
    of_a_side: bool = False

    @property
    def name(self) -> str:
        return f"{self.whose} {self.fate}"

    @property
    def label(self) -> str:
        if not self.of_a_side:
            return f"{self.whose} is left standing"
        return {
            Fate.STANDING: f"{self.whose} have someone left standing",
            Fate.WHOLE: f"{self.whose} come through whole",
            Fate.WIPED_OUT: f"{self.whose} are wiped out",
        }[self.fate]

    def chance(self, outcomes: Outcomes) -> float:
        if self.whose not in (outcomes.sides if self.of_a_side else outcomes.up):
            raise Mistake(f"{self.whose} is left out of this fight", "Measure someone who stays in it.")
        if not self.of_a_side:
            return outcomes.up[self.whose]
        side = outcomes.sides[self.whose]
        return {Fate.STANDING: 1 - side.none_up, Fate.WHOLE: side.all_up, Fate.WIPED_OUT: side.none_up}[self.fate]


def stakes(scenario: Scenario, smallest_side: int = 2) -> list[SurvivalMeasure]:
    """A side of one tells nothing that its member does not."""
    found = []
    for side, members in scenario.sides.items():
        if len(members) >= smallest_side:
            found += [
                SurvivalMeasure(side, fate, of_a_side=True) for fate in (Fate.WHOLE, Fate.WIPED_OUT, Fate.STANDING)
            ]
    return found + [SurvivalMeasure(name, Fate.STANDING) for name in scenario.names]


def find_stake(scenario: Scenario, text: str) -> SurvivalMeasure | None:
    """`Crowe up` and `Crowe left standing` are `Crowe standing` too. A combatant's name wins over a side's."""
    for stake in reversed(stakes(scenario, smallest_side=1)):
        spellings = [stake.name, stake.label]
        if stake.fate is Fate.STANDING:
            spellings += [f"{stake.whose} up", f"{stake.whose} left standing"]
        if name_key(text) in map(name_key, spellings):
            return stake
    if text.strip().casefold().endswith(tuple(f" {fate}" for fate in Fate)):
        known = [stake.name for stake in stakes(scenario)]
        raise Mistake(f'no chance called "{text}"', suggest(text, known))
    return None
