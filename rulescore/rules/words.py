"""Comparing names, and writing numbers for people."""

import difflib
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

ARTICLES = frozenset({"a", "an", "the"})


def tidy(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names match whatever their case or spacing."""
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


@lru_cache(maxsize=4096)
def act_key(name: str) -> str:
    """Acts also match whatever their articles and hyphens."""
    words = name.casefold().replace("-", " ").split()
    return name_key("".join(word for word in words if word not in ARTICLES) or name)


def nearest(text: str, known: Iterable[str], cutoff: float = 0.55) -> str | None:
    by_key = {act_key(name): name for name in known}
    typed = set(text.casefold().split()) - ARTICLES
    # "Doc" is short for "Doc Vega" before it is a slip for "Dog".
    fuller = [key for key, name in by_key.items() if typed and typed <= set(name.casefold().split())]
    close = difflib.get_close_matches(act_key(text[:100]), fuller or by_key, n=1, cutoff=0 if fuller else cutoff)
    return by_key[close[0]] if close else None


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
    rounded = f"{float(value):.6f}".rstrip("0").rstrip(".")
    return rounded if Fraction(rounded) == value else str(value)


def plain(value: Any) -> Any:
    """A value as JSON, CSV and pandas hold it: an exact number to four places."""
    return round(float(value), 4) if isinstance(value, Fraction) else value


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


def listing(items: Iterable[str], joint: str = "and") -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last
