"""Reading the name of a shot, and what the table found it to have done."""

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import DELETED_STEP, Roll, ShotName
from rulescore.core.model.words import tidy
from rulescore.core.notation import fields
from rulescore.core.notation.punctuation import literal, matching
from rulescore.core.notation.vocabulary import Vocabulary

ROLLS = {roll.value: roll for roll in Roll}
ROLLS |= {"missed": Roll.MISS, "misses": Roll.MISS, "hits": Roll.HIT, "goes down": Roll.DOWN}


def read_roll(text: str) -> Roll:
    return fields.read_choice(text, ROLLS, "result")


def read_shot_name(text: str, words: Vocabulary) -> ShotName:
    match = matching(r"(.+?),? step ?(\?|\d{1,6})(?:,? shot ?(\d{1,6}))?", tidy(text))
    if not match or "0" in (match[2], match[3]):
        raise Mistake(f'"{text[:80]}" does not name a shot', 'Write "Crowe step 3", or "Crowe step 3 shot 2".')
    # A name is never quoted here, so any quotes are part of it.
    who = match[1] if match[1] in words.names.values() else words.known(match[1]) or literal(match[1])
    return ShotName(who, DELETED_STEP if match[2] == "?" else int(match[2]), int(match[3] or 1))
