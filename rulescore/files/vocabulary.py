"""The names and acts that a scenario's steps may refer to."""

import re
from collections.abc import Iterable

from ..rules.scenario import Scenario
from ..rules.steps import Cost
from ..rules.words import act_key, name_key, tidy


class Vocabulary:
    def __init__(self, names: Iterable[str] = (), costs: Iterable[Cost] = ()) -> None:
        self.names = {name_key(name): name for name in reversed(list(names))}
        self.costs = {act_key(cost.name): cost for cost in costs}

    @classmethod
    def of(cls, scenario: Scenario) -> "Vocabulary":
        return cls(scenario.names, (*scenario.table, *scenario.costs))

    def known(self, text: str) -> str | None:
        """The combatant whom this names, as the roster spells them."""
        bare = re.sub(r"(?i)^(the|an?) ", "", text)
        return self.names.get(name_key(text)) or self.names.get(name_key(bare))

    def name(self, text: str) -> str:
        return self.known(text) or text

    def _names_with(self, separator: str) -> list[str]:
        return [re.escape(name) for name in self.names.values() if separator in name]

    def split_orders(self, text: str) -> tuple[str, str]:
        """`MOMENT: STEPS`, at the first colon that is no part of a name."""
        moment = re.match("(?i)(?:" + "|".join([*self._names_with(":"), "[^:]"]) + ")*", text)
        assert moment
        return moment[0], text[moment.end() + 1 :]

    def split_steps(self, text: str) -> list[str]:
        """Steps on their own lines, or between semicolons that are no part of a name."""
        step = "(?i)(?:" + "|".join([*self._names_with(";"), r"\([^()\n]*\)", r"[^;\r\n]"]) + ")+"
        return [tidy(piece) for piece in re.findall(step, text) if piece.strip()]
