"""A line of working, marked as the game's text or our ruling."""

from typing import Literal, NamedTuple


class Note(NamedTuple):
    """A sentence that explains a result, with the rule that it comes from."""

    rule: str  # its code in the rulebook, such as "P6"
    kind: Literal["text", "ruling"]
    words: str

    @property
    def mark(self) -> str:
        """Where it comes from, as shown beside it: `P6 · our ruling`."""
        source = "game text" if self.kind == "text" else "our ruling"
        return f"{self.rule} · {source}"

    def __str__(self) -> str:
        return f"{self.words} [{self.mark}]"


def text(rule: str, words: str) -> Note:
    """A note of something that the game's own text says."""
    return Note(rule, "text", words)


def ruling(rule: str, words: str) -> Note:
    """A note of something that we have ruled, where the text is silent."""
    return Note(rule, "ruling", words)
