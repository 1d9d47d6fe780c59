"""The lines that are one small change from a typed one. Each is made of what was typed, and adds no figure.

A change mends a spelling, fills out a name, or is a row of data/rewordings.csv.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache

from rulescore.core.model import figures
from rulescore.core.notation.grammar import EVENTS, MOMENT, MOVING, STEPS
from rulescore.core.notation.punctuation import QUOTED
from rulescore.core.notation.quantities import AMOUNT, DISTANCE, PRICE, TIME
from rulescore.core.notation.slots import PLACE
from rulescore.core.notation.vocabulary import Vocabulary

WORD = r"[^\W\d]{3,}"
JOINING = ("the", "and", "then", "when")  # never a slip, nor a part of a name
# While the rows are tried, each name is one character of Unicode's private range, so that no row can alter it.
FIRST_STAND_IN = 0xE000
NAME = "[\ue000-\ue0ff]"


@cache
def _rows(start: str) -> list[tuple[re.Pattern[str], str]]:
    """The table's patterns for a step or for an event, each with its replacement."""
    terms = {"name": NAME, "number": AMOUNT, "time": TIME, "price": PRICE, "distance": DISTANCE, "place": PLACE}
    rows = []
    for row in figures.rows("rewordings", "."):
        pattern = row["typed"].format_map(terms)
        if row["line"] == "term":
            terms[row["offered"]] = f"(?:{pattern})"
        elif row["line"] in (start, "any"):
            rows.append((re.compile(pattern, re.IGNORECASE), row["offered"]))
    return rows


def _by_the_table(text: str, start: str, words: Vocabulary) -> Iterator[str]:
    """The text with each row applied: wherever it fits, and then at each such place alone."""
    names = sorted([*words.names.values(), *words.sides.values()], key=len, reverse=True)
    any_name = "|".join([QUOTED, *map(re.escape, names)])
    any_name = rf"(?i)(?<!\w)(?:the )?(?:{any_name})(?!\w)"
    stood_for = dict(enumerate(dict.fromkeys(re.findall(any_name, text)), FIRST_STAND_IN))
    stand_ins = {name: chr(code) for code, name in stood_for.items()}
    text = re.sub(any_name, lambda name: stand_ins[name[0]], text)
    for pattern, offered in _rows(start):
        yield pattern.sub(offered, text).translate(stood_for)
        for found in pattern.finditer(text):
            yield (text[: found.start()] + found.expand(offered) + text[found.end() :]).translate(stood_for)


@cache
def our_words() -> set[str]:
    """Every word of the grammar and of the game's tables."""
    phrases = [phrase for form in (*STEPS, MOVING, MOMENT, *EVENTS) for phrase in (*form.heads, *form.clauses)]
    wordings = [wording for phrase in phrases for wording in phrase.wordings()]
    wordings += [row.name for row in (figures.hard_going() | figures.shot_conditions() | figures.actions()).values()]
    return set(re.findall(WORD, " ".join([*wordings, DISTANCE, PRICE])))


def _close(word: str, known: Iterable[str], cutoff: float) -> list[str]:
    """The known word, if any, that begins as this one does and is the most like it."""
    return get_close_matches(word, [each for each in known if each[0] == word[0]], 1, cutoff)


def _respelled(text: str, words: Vocabulary) -> Iterator[str]:
    """The text with one word made into the whole name that it is a part of, or with its spelling mended."""
    names = [*words.names.values(), *words.sides.values(), *words.marks.values()]
    known = our_words().union(*(row.name.lower().split() for row in words.costs.values()))
    missing = [name for name in names if name.lower() not in text.lower()]
    parts = {part.lower(): part for name in missing for part in name.split()}
    for word in re.findall(WORD, text):
        key = word.lower()
        if key in JOINING:
            continue
        wholes = [name for name in missing if key in name.lower().split()]
        slips = [parts[part] for part in _close(key, parts, 0.75)]
        # Our own words must be closer than a name need be, since "shout" is no slip for "shoot".
        for right in wholes or slips or _close(key, known, 0.82):
            yield right.join(re.split(rf"\b{word}\b", text))


def rewordings(text: str, start: str, words: Vocabulary) -> Iterator[str]:
    """Each line that is one change from the text. `start` is "step" or "event"."""
    yield from _by_the_table(text, start, words)
    yield from _respelled(text, words)
