"""The rows of the action table that format 2 took from the words in an act's name."""

import re
from collections.abc import Iterable

from rulescore.core.model.steps import Effect
from rulescore.core.notation.implied_effects import BETWEEN_DEEDS
from rulescore.core.notation.implied_effects import implied_effect as implied_effect

ROWS = {
    Effect.DRAWS: "draw a pistol",
    Effect.DRAWS_BLADE: "draw a knife",
    Effect.STANDS: "stand up from prone",
    Effect.GOES_PRONE: "go prone",
    Effect.KNEELS: "kneel",
    Effect.BRACES: "brace a weapon",
    Effect.DUCKS: "duck",
    Effect.LOOKS: "look around cover",
    Effect.TAKES_STANCE: "take a firing stance",
}
ROWS_BY_VERB = {
    (Effect.DRAWS, "unsling"): "unsling a weapon",
    (Effect.DRAWS, "pick"): "pick up a weapon",
    (Effect.DRAWS, "grab"): "grab a slung weapon",
    (Effect.STOWS, "sling"): "sling a weapon",
    (Effect.STOWS, "set"): "set down a weapon",
}


def implied_row(name: str, carried: Iterable[str]) -> str | None:
    """The row that gave the cost of a single deed that had no time of its own."""
    effect = implied_effect(name, carried)
    if effect is None or re.search(BETWEEN_DEEDS, name, re.IGNORECASE):
        return None
    verb = name.split()[0].casefold()
    return ROWS_BY_VERB.get((effect, verb)) or ROWS.get(effect)
