"""Quotes and brackets in a typed line."""

import re

from rulescore.core.model.problems import Mistake

MAX_TEXT = 500
# Text in straight quotes (where "" stands for one quote) or curly ones, with no letter, digit or quote straight after.
QUOTED = r'(?:"(?:[^"\n]|"")+"|“[^“”\n]+”)(?![\w"])'
COMMA = r"(?<!\d),|,(?!\d)"  # any comma that is not between two digits, as in 2,5


def quote(text: str) -> str:
    """The text in double quotes, with any of its own doubled."""
    return '"' + text.replace('"', '""') + '"'


def is_quoted(text: str) -> bool:
    return re.fullmatch(QUOTED, text) is not None


def literal(text: str) -> str:
    """A name or a label, without any quotes round the whole of it."""
    if not is_quoted(text):
        return text
    if text.startswith("“"):
        return text[1:-1]
    return text[1:-1].replace('""', '"')


def quotes_in(text: str) -> list[str]:
    """Each name or label that the line has in quotes."""
    return [literal(quoted) for quoted in re.findall(QUOTED, text)]


def matching(pattern: str, text: str) -> re.Match[str] | None:
    """The match of the whole text, whatever its case."""
    return re.fullmatch(pattern, text, re.IGNORECASE)


def short_enough(text: str) -> None:
    """Refuses a line that is too long to read."""
    if len(text) > MAX_TEXT:
        raise Mistake(f"this is past the limit of {MAX_TEXT} characters", "Shorten it.")


def brackets(text: str) -> tuple[str, list[str]]:
    """A line's head, and the items in its last brackets: `move 6 ft (uphill, sand)` has two."""
    head, opening, inside = text.removesuffix(")").rpartition("(")
    if not opening or not text.endswith(")") or ")" in inside:
        return text, []
    return head.rstrip(), [item.strip() for item in re.split(f"{COMMA}|;", inside) if item.strip()]
