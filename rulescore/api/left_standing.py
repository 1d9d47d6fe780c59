"""Who is left standing, from plain Python."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rulescore.api.results import Result, frame, simulate
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, plain
from rulescore.core.rules import outcomes as core
from rulescore.core.views import markup
from rulescore.what_if import survival
from rulescore.what_if.moments import find_moment

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Survival:
    """What `outcomes` returns. Chances are from 0 to 1."""

    found: core.Outcomes  # the computed chances, which the methods below present

    def answer(self) -> str:
        """Who is left standing, in words, with whether that is exact or sampled and what a hit is taken to do."""
        return f"{survival.answer(self.found)} {survival.basis(self.found)}"

    def table(self) -> pd.DataFrame:
        """A row for each combatant, with their chance of being up."""
        rows = [(who.name, who.side, self.found.up[who.name]) for who in self.found.scenario.combatants]
        return frame(rows, ["combatant", "side", "up"])

    def sides_table(self) -> pd.DataFrame:
        """A row for each side. `mean_up` is a number of people and not a chance, so it has its own error (95%)."""
        sides = self.found.sides.items()
        rows = [(name, side.all_up, side.none_up, side.mean_up, side.mean_up_error) for name, side in sides]
        return frame(rows, ["side", "all_up", "none_up", "mean_up", "mean_up_error"])

    def losses_table(self) -> pd.DataFrame:
        """The chance that each side has exactly so many down."""
        rows = []
        for name, side in self.found.sides.items():
            rows += [(name, down, chance) for down, chance in enumerate(side.losses)]
        return frame(rows, ["side", "down", "chance"])

    def time_table(self) -> pd.DataFrame:
        """Each combatant's chance of being up, with a row for each time at which that chance changes."""
        rows = []
        for who in self.found.scenario.combatants:
            rows += [(who.name, who.side, plain(at), chance) for at, chance in self.found.up_over_time(who.name)]
        return frame(rows, ["combatant", "side", "at", "up"])

    def ways_table(self, most: int = 5) -> pd.DataFrame:
        """The likeliest ways that the fight can go, each with its chance. There are at most `most` rows."""
        rows = [(way.chance, survival.way_words(self.found, way)) for way in self.found.ways(most)]
        return frame(rows, ["chance", "way"])

    def timeline(self, row: int = 0) -> Result:
        """One fight that goes as this row of `ways_table` says."""
        ways = self.found.ways(None)
        if not 0 <= row < len(ways):
            raise Mistake(f"there is no row {row} among {count(len(ways), 'way')}", "Rows are counted from 0.")
        return simulate(survival.going_that_way(self.found.scenario, ways[row]))

    def to_json(self) -> str:
        return json.dumps(survival.as_data(self.found), indent=1, ensure_ascii=False)

    def __repr__(self) -> str:
        return survival.as_text(self.found)

    def _repr_html_(self) -> str:
        rows = [(name, survival.how_often(chance)) for name, chance in self.found.up.items()]
        return markup.para(self.answer()) + markup.table(["Combatant", "Left standing"], rows)


def outcomes(scenario: Scenario, until: str | None = None, seed: int = 0) -> Survival:
    """Who is up at the end, or at a moment such as "6 s". A sampled answer is the same for the same `seed`."""
    return Survival(next(estimate for estimate in estimates(scenario, until, seed) if estimate.finished))


def estimates(scenario: Scenario, until: str | None, seed: int) -> Iterator[core.Outcomes]:
    """Better and better answers, for a caller that shows its progress. The last is `finished`."""
    if not scenario.combatants:
        raise Mistake("nobody is in this fight", "Add a combatant.")
    moment = find_moment(scenario, until) if until else None
    return core.estimates(scenario, moment, seed)
