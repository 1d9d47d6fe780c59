"""Ways of saying the acts that change posture or cover."""

import re
from typing import NamedTuple

from .steps import Effect


class Saying(NamedTuple):
    act: str | None  # None where the tables give no cost
    effect: Effect
    pattern: str


BEHIND = r"(?: (?:behind|beside|by|next to) [^,]+)?"
ROUND = "(?:over|a?round|out from(?: behind)?)"
SAYINGS = (
    Saying(
        "stand up from prone",
        Effect.STANDS,
        r"stand|stand up|get up|get to (?:my|his|her|their) feet|rise"
        r"|(?:go|get up|stand|rise) from prone(?: to standing)?",
    ),
    Saying(
        "go prone",
        Effect.GOES_PRONE,
        rf"(?:prone|(?:go|drop|fall|lie|get|dive)(?: to)? prone|(?:lie|lay) (?:down|flat)|get down){BEHIND}"
        r"|hit the (?:dirt|deck|ground)|(?:drop|dive) to the (?:ground|floor)|go to ground|go from standing to prone",
    ),
    Saying("go prone from kneeling", Effect.GOES_PRONE, r"go from kneeling to prone"),
    Saying(
        "kneel",
        Effect.KNEELS,
        rf"(?:kneel(?: down)?|take a knee|drop to (?:one|a) knee){BEHIND}|go from standing to kneeling",
    ),
    Saying("kneel from prone", Effect.KNEELS, r"go from prone to kneeling"),
    Saying("brace a weapon", Effect.BRACES, r"brace(?: (?:the |a )?(?:gun|rifle|pistol))?"),
    Saying(
        None,
        Effect.TAKES_COVER,
        rf"(?:take|find|seek|(?:get|dive|roll) (?:in|into|behind|for)) cover{BEHIND}"
        r"|(?:dive|hide|shelter|crouch) behind [^,]+",
    ),
    Saying("duck", Effect.DUCKS, rf"duck(?: down| back)?{BEHIND}"),
    Saying(
        "look around cover",
        Effect.LOOKS,
        rf"(?:peek|peer) {ROUND} [^,]+|peek(?: out)?"
        rf"|look {ROUND} (?:the |a )?(?:cover|wall|corner|barricade|sandbags|top)",
    ),
    Saying("take a firing stance", Effect.TAKES_STANCE, r"pop up|firing stance"),
)


def said_otherwise(text: str) -> Saying | None:
    return next(
        (saying for saying in SAYINGS if re.fullmatch(rf"(?:{saying.pattern})(?: \w+ly)?", text, re.IGNORECASE)), None
    )
