"""Pieces of HTML. Everything put into one is escaped."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup, escape

from rulescore.core.model.notes import Note

MOST_LISTED = 30  # in one notice
# The Unicode blocks of the scripts that are written from right to left, such as Hebrew and Arabic.
RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# A run of such words, joined by spaces, hyphens or the zero-width joining characters.
RIGHT_TO_LEFT_WORDS = re.compile(f"{RIGHT_TO_LEFT}+(?:[ \u200c\u200d-]+{RIGHT_TO_LEFT}+)*")
SPACE_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=(?:s|ft|m)\b)")
TEXT_ONLY = ("option", "textarea")  # elements that cannot contain tags, not even <bdi>


class Tone(StrEnum):
    """The colour of a notice, as its CSS class."""

    PLAIN = ""
    GOOD = "rs-good"
    BAD = "rs-bad"


@cache
def static(name: str) -> str:
    """The text of one of the style sheets beside this file."""
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def prose(content: object) -> Markup:
    """Text escaped for a page, where no line ends between a number and its unit. Markup is returned as it is.

    Right-to-left words are wrapped in <bdi>, or the browser would reorder the numbers and punctuation beside them.
    """
    if isinstance(content, Markup):
        return content
    text = SPACE_BEFORE_A_UNIT.sub("\N{NO-BREAK SPACE}", str(escape(content)))
    return Markup(RIGHT_TO_LEFT_WORDS.sub(r"<bdi>\g<0></bdi>", text))


def tag(element: str, *content: object, css: str = "", **attributes: object) -> Markup:
    """One HTML element, with its content escaped.

    None is left out, as content or as an attribute. An attribute that is True has no value, and one that is False is
    left out. `aria_label` stands for `aria-label`.
    """
    opening = element
    if css.strip():
        opening += f' class="{escape(css.strip())}"'
    for name, value in attributes.items():
        if value is True:
            value = ""
        if value is not None and value is not False:
            opening += f' {name.replace("_", "-")}="{escape(value)}"'
    if element == "input":
        return Markup(f"<{opening}>")
    to_html = escape if element in TEXT_ONLY else prose
    inner = "".join(to_html(child) for child in content if child is not None)
    return Markup(f"<{opening}>{inner}</{element}>")


def para(text: str, style: str = "") -> Markup:
    return tag("p", text, css=style)


def quiet(text: str) -> Markup:
    """A paragraph in grey."""
    return para(text, "rs-quiet")


def heading(text: str) -> Markup:
    return tag("h2", text)


def scrolling(label: str, content: Markup) -> Markup:
    """A box that scrolls, which a keyboard can reach and a screen reader calls by its `label`."""
    return tag("div", content, css="rs-scroll", tabindex=0, role="region", aria_label=label)


def table(header: Iterable[object], rows: Iterable[Sequence[object]]) -> Markup:
    def cell(content: object) -> str:
        # A ledger can have a quarter of a million cells, too many to make each a `tag`.
        if content is None:
            return "<td></td>"
        return f"<td>{prose(content)}</td>"

    head = tag("tr", *(tag("th", words, scope="col") for words in header))
    body = Markup("".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows))
    return tag("table", tag("thead", head), tag("tbody", body), css="rs-table")


def bullets(items: Iterable[object], css: str = "rs-list") -> Markup:
    """A list, or nothing if there are no items."""
    listed = [tag("li", item) for item in items]
    if not listed:
        return Markup()
    return tag("ul", *listed, css=css)


def mark(note: Note) -> Markup:
    """The badge that gives a note's rule, and says whether it is the game's text or our ruling."""
    return tag("span", note.mark, css=f"rs-mark rs-{note.kind}")


def notes(lines: Iterable[Note]) -> Markup:
    """A list of notes, each with its badge."""
    return bullets((prose(f"{note.words} ") + mark(note) for note in lines), css="rs-notes")


def notice(words: str, items: Sequence[object] = (), tone: Tone = Tone.BAD) -> Markup:
    """A message in a coloured box, with a list under it."""
    if len(items) > MOST_LISTED:
        items = [*items[:MOST_LISTED], f"…and {len(items) - MOST_LISTED} more."]
    role = "alert" if tone is Tone.BAD else "status"
    return tag("div", words, bullets(items), css=f"rs-notice {tone}", role=role)
