"""What every part of the grammar shares: brackets, quotes, and slips that can be put right."""

import re
from collections.abc import Callable, Iterable

from ..model.problems import Mistake
from ..model.steps import Unread

MAX_TEXT = 500
MAX_HINTED = 100
QUOTED = r'(?<![^\s(;:,])(?:"(?:[^"\n]|"")+"|“[^“”\n]+”)(?![\w"])'

# Quoted text is carried through the grammar as private-use characters, one to a byte, which no pattern matches.
FIRST_SEAL = 0xF0000
SEALED = f"[{chr(FIRST_SEAL)}-{chr(FIRST_SEAL + 255)}]+"


def seal(text: str) -> str:
    def sealed(match: re.Match[str]) -> str:
        return "".join(chr(FIRST_SEAL + byte) for byte in match[0].encode(errors="replace"))

    return re.sub(f"{QUOTED}|{SEALED}", sealed, text)


def unseal(text: str) -> str:
    def opened(match: re.Match[str]) -> str:
        return bytes(ord(letter) - FIRST_SEAL for letter in match[0]).decode(errors="ignore")

    return re.sub(SEALED, opened, text)


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def is_quoted(text: str) -> bool:
    return bool(re.fullmatch(SEALED, text) and re.fullmatch(QUOTED, unseal(text)))


def literal(text: str) -> str:
    """A name or a label, without any quotes round the whole of it."""
    plain = unseal(text)
    if not is_quoted(text):
        return plain
    return plain[1:-1].replace('""', '"') if plain.startswith('"') else plain[1:-1]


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
    items = re.split(r"(?<!\d),|,(?!\d)|;", inside)
    return head.rstrip(), [item.strip() for item in items if item.strip()]


def bracketed(*items: object) -> str:
    shown = [str(item) for item in items if item]
    return f" ({', '.join(shown)})" if shown else ""


class Slip(Mistake):
    """A mistake in the `wrong` part of a line, which any of `rights` might replace."""

    def __init__(self, why: str, fix: str, wrong: str, rights: Iterable[str | None]) -> None:
        super().__init__(why, fix)
        self.wrong = wrong
        self.rights = [right for right in rights if right is not None]


def _mended(line: str, mistake: Mistake, read: Callable[[str], object], more_slips: int) -> list[str]:
    """Only lines that `read` accepts are offered."""
    if not isinstance(mistake, Slip) or not mistake.wrong:
        return []
    places = list(re.finditer(rf"(?<![\d.]){re.escape(mistake.wrong)}(?!\w)", line))
    mended: list[str] = []
    for place in reversed(places[-3:]):
        for right in mistake.rights:
            tried = line[: place.start()] + right + line[place.end() :]
            try:
                read(tried)
                mended.append(tried)
            except Mistake as next_one:
                if more_slips and len(places) == 1:
                    mended += _mended(tried, next_one, read, more_slips - 1)
        if mended:
            break
    return mended


def unread(line: str, mistake: Mistake, read: Callable[[str], object], earlier: int = 0) -> Unread:
    """`earlier` counts the mistakes before this one: each hint takes several readings, so only the first get any."""
    mended = _mended(line, mistake, read, more_slips=1) if earlier < MAX_HINTED else []
    hints = dict.fromkeys(map(unseal, mended))
    return Unread(unseal(mistake.why), unseal(mistake.fix), tuple(hints))
