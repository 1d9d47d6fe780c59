"""What every part of the notation shares: quotes, brackets, and slips that can be put right."""

import re
from collections.abc import Iterable

from rulescore.core.model.problems import Mistake

MAX_TEXT = 500
QUOTED = r'(?:"(?:[^"\n]|"")+"|“[^“”\n]+”)(?![\w"])'
COMMA = r"(?<!\d),|,(?!\d)"  # and not the one in 2,5


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def is_quoted(text: str) -> bool:
    return text.startswith(('"', "“")) and re.fullmatch(QUOTED, text) is not None


def literal(text: str) -> str:
    """A name or a label, without any quotes round the whole of it."""
    if not is_quoted(text):
        return text
    return text[1:-1].replace('""', '"') if text.startswith('"') else text[1:-1]


def matching(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


def short_enough(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Mistake(f"this is past the limit of {MAX_TEXT} characters", "Shorten it.")


def brackets(text: str) -> tuple[str, list[str]]:
    """`move 6 ft (uphill, sand)` as its head and the items in its brackets."""
    head, opening, inside = text.removesuffix(")").rpartition("(")
    if not opening or not text.endswith(")") or ")" in inside:
        return text, []
    return head.rstrip(), [item.strip() for item in re.split(f"{COMMA}|;", inside) if item.strip()]


class Slip(Mistake):
    """A mistake in the `wrong` part of a line, which any of `rights` might replace."""

    def __init__(self, why: str, fix: str, wrong: str, rights: Iterable[str | None]) -> None:
        super().__init__(why, fix)
        self.wrong = wrong
        self.rights = [right for right in rights if right is not None]
