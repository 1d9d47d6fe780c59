"""The names, acts, guns and marks that a scenario's lines may refer to."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from rulescore.core.model.event import EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import ListedAct, Step
from rulescore.core.model.words import act_key, by_key, name_key, tidy
from rulescore.core.notation.punctuation import QUOTED, literal, quote

Names = dict[str, str]  # each as it is spelled, by its `name_key`
SLACK = 20  # extra characters allowed round a name, for an article, quotes and spacing
ARTICLE = re.compile(r"(?i)^(?:the|an?|my|his|her|their) ")


def bare(text: str) -> str:
    """The text without an article or quotes."""
    return literal(ARTICLE.sub("", text))


@lru_cache(maxsize=4096)
def _keys(text: str) -> tuple[str, ...]:
    """The keys under which this text may name something."""
    return name_key(literal(text)), name_key(text), name_key(bare(text))


def among(names: Mapping[str, str], text: str) -> str | None:
    """The name that this text gives, in quotes or not, and with an article or not."""
    return next((names[key] for key in _keys(text) if key in names), None)


class Vocabulary:
    """What one scenario's lines may refer to, and the lines already read with it."""

    synonyms = "synonyms"  # the table, in data/, that its lines are read with
    guards_free_text = True  # whether a place, a label or an act's name is refused where it says more

    def __init__(self, names: Iterable[str] = (), costs: Iterable[ListedAct] = ()) -> None:
        self.names = by_key(names)
        self.costs = {act_key(cost.name): cost for cost in costs}
        self.sides: Names = {}
        self.guns: Names = {}
        self.marks: Names = {}
        self.steps_of: Callable[[str], tuple[Step, ...]] = lambda name: ()
        self.hiding: set[str] = set()  # those who go out of sight at some time
        self.steps_read: dict[str, Step] = {}  # a cache, by text
        self.deeds_read: dict[str, Step] = {}  # likewise, for the "duck" of "wait for Guard to duck"

    @classmethod
    def of(cls, scenario: Scenario, table: Iterable[ListedAct] = ()) -> "Vocabulary":
        """A scenario's vocabulary. `table` adds the campaign's own acts, including those that it does not use yet."""
        words = cls(scenario.names, (*table, *scenario.pinned, *scenario.costs))
        words.sides = by_key([*scenario.sides, *(event.joined for event in scenario.changes if event.joined)])
        guns = [gun for who in scenario.combatants for gun in who.guns] + [event.gun for event in scenario.changes]
        words.guns = by_key(gun.name for gun in guns if gun)
        words.marks = dict(scenario.marks)
        words.steps_of = scenario.steps_of
        words.hiding = {event.subject for event in scenario.events if event.kind == EventKind.HIDE}
        return words

    @cached_property
    def longest(self) -> int:
        """The length of the longest text that could be one of its names."""
        kinds = (self.names, self.sides, self.guns, self.marks)
        return SLACK + max((len(quote(name)) for names in kinds for name in names.values()), default=0)

    def subject(self, text: str) -> str | None:
        """The combatant, or else the side, that this names. An event may happen to either (M4)."""
        return self.known(text) or among(self.sides, text)

    def known(self, text: str) -> str | None:
        """The combatant whom this names, as the roster spells them."""
        return among(self.names, text)

    def side(self, text: str) -> str | None:
        """The side that this names, in the plural or not."""
        return among(self.sides, text) or among(self.sides, f"{literal(text)}s")

    def gun(self, text: str) -> str | None:
        """The gun that this names in full, or that alone has this word in its name: "the Colt"."""
        if gun := among(self.guns, text):
            return gun
        word = bare(text).casefold()
        holding = [gun for gun in self.guns.values() if word in gun.casefold().split()]
        if len(holding) == 1:
            return holding[0]
        return None

    def own_cost(self, text: str) -> ListedAct | None:
        """The row of this name that the scenario or the campaign has, if any."""
        return self.costs.get(act_key(text))

    def split_steps(self, text: str) -> list[str]:
        """Steps on their own lines, or between semicolons that are no part of a name."""
        names = [re.escape(name) for name in self.names.values() if ";" in name and name == name.strip(";")]
        # A step is a run of these: such a name, words in quotes, words in brackets, or any other character.
        parts = [*names, rf"(?<![^\s(;:,]){QUOTED}", r"\([^()\n]*\)", r"[^;\r\n]"]
        return [tidy(piece) for piece in re.findall(f"(?i)(?:{'|'.join(parts)})+", text) if piece.strip()]
