"""Comparing names, and writing numbers for people."""

import difflib
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

ARTICLES = frozenset({"a", "an", "the"})
PLACES = 30  # a number that needs more decimal places is written as a fraction
FEW = 200  # the most names that are compared in full with a misspelling
MOST_CHOICES = 24  # the most that an error message lists
FRACTION_OF_SECONDS = re.compile(r"(?<![\d.] )\b\d+/[1-9]\d* s\b")  # "16/3 s", but not the end of "4 1/3 s"
# Curly quotes and long dashes, to the plain ones on a keyboard.
AS_TYPED = str.maketrans("’‘ʼ`´′“”‐‑–—", "''''''\"\"----")


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What two spellings of one name share: case, spacing and the shape of quotes and dashes are left out."""
    return "".join(unicodedata.normalize("NFC", name).casefold().translate(AS_TYPED).split())


@lru_cache(maxsize=4096)
def act_key(name: str) -> str:
    """As `name_key`, for the name of an act: articles and hyphens are left out too."""
    words = name.casefold().translate(AS_TYPED).replace("-", " ").split()
    return name_key("".join(word for word in words if word not in ARTICLES) or name)


def by_key(names: Iterable[str]) -> dict[str, str]:
    """The names by their `name_key`. Of two that match, the first is kept."""
    keyed: dict[str, str] = {}
    for name in names:
        keyed.setdefault(name_key(name), name)
    return keyed


class _Index:
    """Known names, indexed so that a misspelling need not be compared with every name of a long roster."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.by_key = {act_key(name): name for name in names}
        self.forwards = sorted(self.by_key)
        # Each key is reversed, so that keys with the same ending sort together.
        self.backwards = sorted(key[::-1] for key in self.by_key)
        self.by_word: dict[str, set[str]] = {}
        for key, name in self.by_key.items():
            for word in name.casefold().split():
                self.by_word.setdefault(word, set()).add(key)

    def with_every(self, words: set[str]) -> list[str]:
        """The keys of the names that have all of these words in them."""
        if not words:
            return []
        holding = [self.by_word.get(word, set()) for word in words]
        return sorted(set.intersection(*holding))[:FEW]

    def likely(self, key: str) -> list[str]:
        """The keys worth comparing with a misspelled `key`: all of them, if there are few.

        Otherwise, those that begin or end most like it, since one typo cannot spoil both ends of a name.
        """
        if len(self.forwards) <= FEW:
            return self.forwards
        ending_alike = [backward[::-1] for backward in _around(self.backwards, key[::-1])]
        return _around(self.forwards, key) + ending_alike


_index = lru_cache(maxsize=16)(_Index)


def _around(keys: list[str], key: str) -> list[str]:
    """The two sorted keys on each side of where `key` would go."""
    place = bisect(keys, key)
    return keys[max(0, place - 2) : place + 2]


def nearest(text: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    """The known name that `text` is most likely a slip for. `cutoff` is how alike they must be, from 0 to 1."""
    text = text[:100]  # comparing long texts is slow
    key = act_key(text)
    index = _index(tuple(known))
    # Prefer names that contain every typed word: "Doc" suggests "Doc Vega" rather than "Dog".
    fuller = index.with_every(set(text.casefold().split()) - ARTICLES)
    if fuller:
        close = difflib.get_close_matches(key, fuller, n=1, cutoff=0)
    else:
        close = difflib.get_close_matches(key, index.likely(key), n=1, cutoff=cutoff)
    return index.by_key[close[0]] if close else None


def suggest(text: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word or, with none near, what there is to choose from."""
    choices = list(known)
    if close := nearest(text, choices):
        return f'Did you mean "{close}"?'
    if not choices:
        return "There are none yet: add one first."
    ending = ", …" if len(choices) > MOST_CHOICES else "."
    return f"Choose from: {', '.join(choices[:MOST_CHOICES])}{ending}"


def number(value: Fraction | float) -> str:
    """A number to two decimal places, or more where that would round to nothing."""
    amount = float(value)
    places = 5 if abs(amount) < 0.01 else 2
    return f"{amount:.{places}f}".rstrip("0").rstrip(".")


def exact(value: Fraction | int) -> str:
    """A number that reads back as the same number: 2.4, or 14/3."""
    scaled, remainder = divmod(abs(value.numerator) * 10**PLACES, value.denominator)
    if remainder:
        return str(value)
    whole, part = divmod(scaled, 10**PLACES)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{part:0{PLACES}}".rstrip("0").rstrip(".")


def plain(value: Any) -> Any:
    """A value as JSON, CSV and pandas hold it: an exact number to four places."""
    if isinstance(value, Fraction):
        return round(float(value), 4)
    return value


def percent(chance: Fraction) -> str:
    """A stated chance, as it reads back: 40%."""
    return f"{exact(chance * 100)}%"


def capitalised(text: str) -> str:
    """With a capital first letter. Unlike str.capitalize, this leaves the names further on alone."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def seconds(value: Fraction | float) -> str:
    return f"{number(value)} s"


def rounded_times(line: str) -> str:
    """A line of the notation as it is shown, with `5.33 s` for `16/3 s`."""
    return FRACTION_OF_SECONDS.sub(lambda time: seconds(Fraction(time[0].removesuffix(" s"))), line)


def distance(amount: Fraction, unit: str) -> str:
    """A distance that we have worked out, to the nearest foot, yard or metre."""
    if unit in ("ft", "yd", "m"):
        return f"{round(amount)} {unit}"
    return f"{number(amount)} {unit}"


def exact_seconds(value: Fraction) -> str:
    """A time without rounding, for someone who must reckon with it: 2.4 s, or 4 1/3 s."""
    whole, part = divmod(value, 1)
    if whole and "/" in exact(value):
        return f"{whole} {part} s"
    return f"{exact(value)} s"


def count(amount: int | Fraction, noun: str) -> str:
    """An amount with its noun: `1 Action`, `3 Actions`."""
    if amount == 1:
        return f"1 {noun}"
    return f"{number(amount)} {noun}s"


def listing(items: Iterable[str], joint: str = "and") -> str:
    """Items as a phrase: `Ash, Bo and Cy`."""
    words = list(items)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"
