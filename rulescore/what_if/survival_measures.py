"""One chance out of a fight's outcomes, by name: `Crowe standing`, `Squad whole`."""

from enum import StrEnum
from typing import NamedTuple

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import name_key, suggest
from rulescore.core.rules.outcomes import Outcomes
from rulescore.core.rules.simulate import as_it_stands


class Fate(StrEnum):
    """How someone, or a side, can come out of a fight."""

    WHOLE = "whole"  # of a side: all of them are left standing
    WIPED_OUT = "wiped out"
    STANDING = "standing"  # of a side: at least one of them is left standing


SIDE_WORDS = {
    Fate.WHOLE: "lose nobody",
    Fate.WIPED_OUT: "are wiped out",
    Fate.STANDING: "have someone left standing",
}


class SurvivalMeasure(NamedTuple):
    """A combatant or a side, and the fate whose chance is wanted."""

    whose: str
    fate: Fate
    of_a_side: bool = False

    @property
    def name(self) -> str:
        """As it is typed."""
        return f"{self.whose} {self.fate}"

    @property
    def label(self) -> str:
        """As it reads after "the chance that"."""
        if self.of_a_side:
            return f"{self.whose} {SIDE_WORDS[self.fate]}"
        return f"{self.whose} is left standing"

    def chance(self, outcomes: Outcomes) -> float:
        known = outcomes.sides if self.of_a_side else outcomes.up
        if self.whose not in known:
            raise Mistake(f"{self.whose} is left out of this fight", "Measure someone who stays in it.")
        if not self.of_a_side:
            return outcomes.up[self.whose]
        side = outcomes.sides[self.whose]
        chances = {Fate.WHOLE: side.all_up, Fate.WIPED_OUT: side.none_up, Fate.STANDING: 1 - side.none_up}
        return chances[self.fate]


def all_measures(scenario: Scenario, smallest_side: int = 2) -> list[SurvivalMeasure]:
    """Every measure: three for each side, then one for each combatant.

    By default a side of one is left out, since it would only repeat its member's measure.
    """
    measures = []
    for side, members in as_it_stands(scenario).sides.items():
        if len(members) >= smallest_side:
            measures += [SurvivalMeasure(side, fate, of_a_side=True) for fate in Fate]
    return measures + [SurvivalMeasure(name, Fate.STANDING) for name in scenario.names]


def find_measure(scenario: Scenario, text: str) -> SurvivalMeasure | None:
    """The measure that some text names, or None if it does not look like one."""
    # In reverse, so that a combatant's name wins over a side's.
    for measure in reversed(all_measures(scenario, smallest_side=1)):
        spellings = [measure.name, measure.label]
        if measure.fate is Fate.STANDING:
            spellings += [f"{measure.whose} up", f"{measure.whose} left standing"]
        if name_key(text) in map(name_key, spellings):
            return measure
    endings = tuple(f" {fate}" for fate in Fate)
    if text.strip().casefold().endswith(endings):
        known = [measure.name for measure in all_measures(scenario)]
        raise Mistake(f'no chance called "{text}"', suggest(text, known))
    return None
