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
# The blocks of the scripts that are written from right to left, such as Hebrew and Arabic.
LEFTWARD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
LEFTWARD_WORDS = re.compile(f"{LEFTWARD}+(?:[ \u200c\u200d-]+{LEFTWARD}+)*")
TEXT_ONLY = ("option", "textarea")  # elements that can hold no other


class Tone(StrEnum):
    PLAIN = ""
    GOOD = "rs-good"
    BAD = "rs-bad"


@cache
def static(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def prose(content: object) -> Markup:
    """Escaped, with each right-to-left name set apart, so that it cannot reorder the words around it."""
    if isinstance(content, Markup):
        return content
    return Markup(LEFTWARD_WORDS.sub(r"<bdi>\g<0></bdi>", str(escape(content))))


def tag(element: str, *content: object, css: str = "", **attributes: object) -> Markup:
    """One element. None is left out, as content or as an attribute; `aria_label` stands for `aria-label`."""
    opening = f'{element} class="{escape(css.strip())}"' if css.strip() else element
    for name, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {name.replace("_", "-")}="{"" if value is True else escape(value)}"'
    write = escape if element in TEXT_ONLY else prose
    inner = "".join(write(each) for each in content if each is not None)
    return Markup(f"<{opening}>" if element == "input" else f"<{opening}>{inner}</{element}>")


def para(text: str, style: str = "") -> Markup:
    return tag("p", text, css=style)


def quiet(text: str) -> Markup:
    return para(text, "rs-quiet")


def heading(text: str) -> Markup:
    return tag("h2", text)


def scrolling(label: str, content: Markup) -> Markup:
    return tag("div", content, css="rs-scroll", tabindex=0, role="region", aria_label=label)


def table(header: Iterable[object], rows: Iterable[Sequence[object]]) -> Markup:
    def cells(row: Sequence[object]) -> str:
        # A ledger can have a quarter of a million, too many to make each a `tag`.
        return "".join(f"<td>{'' if cell is None else prose(cell)}</td>" for cell in row)

    head = tag("tr", *(tag("th", words, scope="col") for words in header))
    body = Markup("".join(f"<tr>{cells(row)}</tr>" for row in rows))
    return tag("table", tag("thead", head), tag("tbody", body), css="rs-table")


def bullets(items: Iterable[object], css: str = "rs-list") -> Markup:
    listed = [tag("li", item) for item in items]
    return tag("ul", *listed, css=css) if listed else Markup()


def mark(note: Note) -> Markup:
    return tag("span", note.mark, css=f"rs-mark rs-{note.kind}")


def notes(lines: Iterable[Note]) -> Markup:
    return bullets((prose(f"{note.words} ") + mark(note) for note in lines), css="rs-notes")


def notice(words: str, items: Sequence[object] = (), tone: Tone = Tone.BAD) -> Markup:
    more = [f"…and {len(items) - MOST_LISTED} more."] if len(items) > MOST_LISTED else []
    listed = bullets([*items[:MOST_LISTED], *more])
    return tag("div", words, listed, css=f"rs-notice {tone}", role="alert" if tone is Tone.BAD else "status")
