"""Comparing names, and writing numbers for people."""

import difflib
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

ARTICLES = frozenset({"a", "an", "the"})
PLACES = 30
FEW = 200
AS_TYPED = str.maketrans("’‘ʼ`´′“”‐‑–—", "''''''\"\"----")


def tidy(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names match whatever their case, their spacing, and the shape of their quotes and dashes."""
    return "".join(unicodedata.normalize("NFC", name).casefold().translate(AS_TYPED).split())


@lru_cache(maxsize=4096)
def act_key(name: str) -> str:
    """Acts also match whatever their articles and hyphens."""
    words = name.casefold().translate(AS_TYPED).replace("-", " ").split()
    return name_key("".join(word for word in words if word not in ARTICLES) or name)


class _Index:
    """Names, arranged so that a long roster need not be compared in full with every slip."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.by_key = {act_key(name): name for name in names}
        self.forwards = sorted(self.by_key)
        self.backwards = sorted(key[::-1] for key in self.by_key)
        self.by_word: dict[str, set[str]] = {}
        for key, name in self.by_key.items():
            for word in name.casefold().split():
                self.by_word.setdefault(word, set()).add(key)

    def with_every(self, words: set[str]) -> list[str]:
        holding = [self.by_word.get(word, set()) for word in words]
        return sorted(set.intersection(*holding))[:FEW] if holding else []

    def likely(self, key: str) -> list[str]:
        """Of many, those that begin or end most alike: one slip cannot spoil both ends."""
        if len(self.forwards) <= FEW:
            return self.forwards
        return _around(self.forwards, key) + [each[::-1] for each in _around(self.backwards, key[::-1])]


_index = lru_cache(maxsize=16)(_Index)


def _around(keys: list[str], key: str) -> list[str]:
    place = bisect(keys, key)
    return keys[max(0, place - 2) : place + 2]


def nearest(text: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    index, key = _index(tuple(known)), act_key(text[:100])
    # "Doc" is short for "Doc Vega" before it is a slip for "Dog".
    fuller = index.with_every(set(text[:100].casefold().split()) - ARTICLES)
    close = difflib.get_close_matches(key, fuller or index.likely(key), n=1, cutoff=0 if fuller else cutoff)
    return index.by_key[close[0]] if close else None


def suggest(text: str, known: Iterable[str]) -> str:
    """The nearest known word or, with none near, what there is to choose from."""
    choices = list(known)
    if close := nearest(text, choices):
        return f'Did you mean "{close}"?'
    if not choices:
        return "There are none yet: add one first."
    return f"Choose from: {', '.join(choices[:24])}{', …' if len(choices) > 24 else '.'}"


def number(value: Fraction | float) -> str:
    """Two decimal places, or more where that would round to nothing."""
    amount = float(value)
    places = 2 if amount == 0 or abs(amount) >= 0.01 else 5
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
    return round(float(value), 4) if isinstance(value, Fraction) else value


def percent(chance: Fraction) -> str:
    """A stated chance, as it reads back: 40%."""
    return f"{exact(chance * 100)}%"


def capitalised(text: str) -> str:
    """Unlike str.capitalize, this leaves the names further on alone."""
    return text[:1].upper() + text[1:]


def seconds(value: Fraction | float) -> str:
    return f"{number(value)} s"


def exact_seconds(value: Fraction) -> str:
    """For a time that someone must reckon with, where rounding could change their answer: 2.4 s, or 4 1/3 s."""
    whole, part = divmod(value, 1)
    return f"{whole} {part} s" if whole and "/" in exact(value) else f"{exact(value)} s"


def count(amount: int | Fraction, noun: str) -> str:
    return f"{number(amount)} {noun}{'' if amount == 1 else 's'}"


def each_of(names: list[str]) -> str:
    """A subject that takes the same verb as one name would."""
    return names[0] if len(names) == 1 else f"Each of {listing(names)}"


def listing(items: Iterable[str], joint: str = "and") -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last
