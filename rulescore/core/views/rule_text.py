"""One rule's wording, marked as the game's text or our ruling."""

from dataclasses import dataclass

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import suggest


@dataclass(frozen=True, repr=False)
class RuleText:
    """The wording of some rules, which a notebook shows as a quotation."""

    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        return "\n".join(map(str, self.notes))

    def _repr_html_(self) -> Markup:
        # Plain tags carry the meaning, since GitHub shows a notebook without its styles.
        line = Markup('<p><b class="rs-mark rs-{}">{}</b> {}</p>')
        lines = Markup("").join(line.format(note.kind, note.mark, note.words) for note in self.notes)
        return Markup('<blockquote class="rs-notice">{}</blockquote>').format(lines)


def rule(*numbers: str) -> RuleText:
    """The rules with these numbers, such as "P2"."""
    book, notes = figures.rulebook(), []
    for number in numbers:
        if number not in book:
            raise Mistake(f'there is no rule "{number}"', suggest(number, book))
        notes += [text(number, book[number].text), ruling(number, book[number].ruling)]
    return RuleText(tuple(note for note in notes if note.words))
