"""The names, acts and weapons that a scenario's steps may refer to."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..model.scenario import EventKind, Scenario
from ..model.steps import ListedAct, Step
from ..model.words import act_key, name_key, tidy
from .phrases import literal, seal, unseal


@lru_cache(maxsize=4096)
def _name_keys(text: str) -> tuple[str, ...]:
    plain = literal(text)
    # The full stop of "Vega Jr." is dropped with that of any sentence.
    return tuple(map(name_key, (plain, unseal(text), f"{plain}.", re.sub(r"(?i)^(the|an?) ", "", plain))))


class Vocabulary:
    def __init__(self, names: Iterable[str] = (), costs: Iterable[ListedAct] = ()) -> None:
        self.names = {name_key(name): name for name in reversed(list(names))}
        self.costs = {act_key(cost.name): cost for cost in costs}
        self.weapon_words: frozenset[str] = frozenset()
        self.sides: dict[str, str] = {}
        self.hiding: set[str] = set()  # those who go out of sight at some time
        self.mistakes = 0  # how many lines could not be read
        self.steps_read: dict[str, Step] = {}

    @classmethod
    def of(cls, scenario: Scenario) -> "Vocabulary":
        words = cls(scenario.names, (*scenario.pinned, *scenario.costs))
        words.weapon_words = scenario.weapon_words
        words.sides = {name_key(side): side for side in scenario.sides}
        words.hiding = {event.subject for event in scenario.events if event.kind == EventKind.HIDE}
        return words

    def known(self, text: str) -> str | None:
        """The combatant whom this names, as the roster spells them."""
        return next((self.names[key] for key in _name_keys(text) if key in self.names), None)

    def side(self, text: str) -> str | None:
        """The side that this names, in the plural or not."""
        key = name_key(literal(text))
        return self.sides.get(key) or self.sides.get(f"{key}s")

    def name(self, text: str) -> str:
        return self.known(text) or literal(text)

    def own_cost(self, text: str) -> ListedAct | None:
        return self.costs.get(act_key(unseal(text)))

    def _names_with(self, separator: str) -> list[str]:
        inside = (name for name in self.names.values() if separator in name)
        return [re.escape(name) for name in inside if name == name.strip(separator)]

    def split_orders(self, text: str) -> tuple[str, str]:
        """`MOMENT: STEPS`, at the first colon that is no part of a name."""
        moment = re.match("(?i)(?:" + "|".join([*self._names_with(":"), "[^:]"]) + ")*", text)
        assert moment
        return moment[0].strip(), text[moment.end() + 1 :]

    def split_steps(self, text: str) -> list[str]:
        """Steps on their own lines, or between semicolons that are no part of a name."""
        step = "(?i)(?:" + "|".join([*self._names_with(";"), r"\([^()\n]*\)", r"[^;\r\n]"]) + ")+"
        return [tidy(unseal(piece)) for piece in re.findall(step, seal(text)) if piece.strip()]
