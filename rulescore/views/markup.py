"""HTML from templates. Everything put into one is escaped."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from ..model import words
from ..rules.timeline import Timeline
from ..rules.working import working
from .account import account, loose_ends
from .sentences import going_on, outcome

HERE = Path(__file__).parent
COMPILED = HERE / "compiled"  # the site has its templates ready made, since compiling is slow in a browser
MAX_TURNS = 60

_templates = jinja2.Environment(
    loader=jinja2.ModuleLoader(COMPILED) if COMPILED.is_dir() else jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"working": working, "outcome": outcome, "count": words.count}


def compile_templates(folder: Path) -> None:
    _templates.compile_templates(folder, zip=None, ignore_errors=False)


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
    """One of the macros in parts.html or, as "playback.counters", in another template."""
    template, _, name = macro.rpartition(".")
    return Markup(getattr(_templates.get_template(f"{template or 'parts'}.html").module, name)(*values, **named))


def tag(element: str, *content: object, css: str = "", **attributes: object) -> Markup:
    """One element. None is left out, as content or as an attribute; `aria_label` stands for `aria-label`."""
    opening = f'{element} class="{escape(css.strip())}"' if css.strip() else element
    for name, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {name.replace("_", "-")}="{"" if value is True else escape(value)}"'
    inner = "".join(escape(each) for each in content if each is not None)
    return Markup(f"<{opening}>" if element == "input" else f"<{opening}>{inner}</{element}>")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return part("table", header, rows)


def para(text: str, style: str = "") -> Markup:
    return tag("p", text, css=style)


def account_html(timeline: Timeline, whole: bool = False) -> Markup:
    last = timeline.last_turn if whole else min(timeline.opening_turns, MAX_TURNS)
    return part("account", account(timeline, 1, last), loose_ends(timeline), _what_follows(timeline, last))


def ledger_html(timeline: Timeline, whole: bool = False) -> Markup:
    last = timeline.turns if whole else min(timeline.turns, timeline.opening_turns, MAX_TURNS)
    rows = ((turn, lane.name, *lane.row(turn)[2:]) for turn in range(1, last + 1) for lane in timeline.lanes)
    header = (timeline.system.turn.capitalize(), "Combatant", "Granted", "Spent", "Lost")
    return table(header, rows) + (_what_follows(timeline, last) if last < timeline.turns else "")


def _what_follows(timeline: Timeline, last_shown: int) -> Markup:
    if last_shown == timeline.last_turn:
        return Markup()
    more = words.count(timeline.last_turn - last_shown, f"more {timeline.system.turn}")
    return para(f"{going_on(timeline)} The chart page, under Files, has {more}.".lstrip(), "rs-quiet")


def scrolling(label: str, content: Markup) -> Markup:
    return tag("div", content, css="rs-scroll", tabindex=0, role="region", aria_label=label)


def heading(text: str) -> Markup:
    return tag("h2", text)
