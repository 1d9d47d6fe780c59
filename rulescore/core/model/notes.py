"""A line of working, marked as the game's text or our ruling."""

from typing import Literal, NamedTuple


class Note(NamedTuple):
    rule: str
    kind: Literal["text", "ruling"]
    words: str

    @property
    def mark(self) -> str:
        return f"{self.rule} · {'game text' if self.kind == 'text' else 'our ruling'}"

    def __str__(self) -> str:
        return f"{self.words} [{self.mark}]"


def text(rule: str, words: str) -> Note:
    return Note(rule, "text", words)


def ruling(rule: str, words: str) -> Note:
    return Note(rule, "ruling", words)
