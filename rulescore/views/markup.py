"""HTML from templates. Everything put into one is escaped."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ..rules import words
from ..rules.timeline import Timeline
from ..rules.working import working
from .account import account, loose_ends
from .sentences import outcome

HERE = Path(__file__).parent
MAX_TURNS = 60

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"working": working, "outcome": outcome, "count": words.count}


@cache
def static(name: str) -> str:
    return (HERE / "static" / name).read_text(encoding="utf-8")


def plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")


def page(template: str, **values: Any) -> str:
    """A whole page that needs no other file and no network."""
    style = Markup(static("content.css") + static("print.css"))
    return _templates.get_template(f"{template}.html").render(style=style, **values)


def part(macro: str, *values: Any, **named: Any) -> Markup:
    """One of the macros in parts.html."""
    return Markup(getattr(_templates.get_template("parts.html").module, macro)(*values, **named))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return part("table", header, rows)


def para(text: str, style: str = "") -> Markup:
    return Markup('<p class="{}">{}</p>').format(style, text)


def account_html(timeline: Timeline, turns: int = MAX_TURNS) -> Markup:
    last = min(timeline.last_turn, turns)
    return part("account", account(timeline, 1, last), loose_ends(timeline), timeline.last_turn - last)


def ledger_html(timeline: Timeline, turns: int = MAX_TURNS) -> Markup:
    shown = range(1, min(timeline.turns, turns) + 1)
    rows = ((turn, lane.name, *lane.row(turn)[2:]) for turn in shown for lane in timeline.lanes)
    header = (timeline.system.turn.capitalize(), "Combatant", "Granted", "Spent", "Lost")
    return table(header, rows) + part("more", timeline.turns - turns)


def scrolling(label: str, content: Markup) -> Markup:
    return Markup('<div class="rs-scroll" tabindex="0" role="region" aria-label="{}">{}</div>').format(label, content)


def heading(text: str) -> Markup:
    return Markup("<h2>{}</h2>").format(text)
