"""Whole pages, and the larger pieces that are written as templates."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from rulescore.core.model.words import count, seconds
from rulescore.core.views import markup
from rulescore.core.views.drawing import Chart

if TYPE_CHECKING:
    import jinja2


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # imported late, so that the first page, which uses no template, opens sooner

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"markup": markup, "count": count, "seconds": seconds}
    return environment


def macro(template: str, name: str, **values: Any) -> Markup:
    """The HTML from one macro of a file in `templates`."""
    return Markup(getattr(_environment().get_template(f"{template}.html").module, name)(**values))


def fitted(part: Markup | Chart, width: int, static: bool = False) -> Markup | Chart:
    """A part ready for a page. A chart keeps the width that its labels were fitted to, so on a phone it scrolls."""
    if isinstance(part, Markup):
        return part
    config = {"displayModeBar": False, "typesetMath": False, "staticPlot": static}
    return part | {"layout": part["layout"] | {"width": width}, "config": config}


def page(title: str, parts: Sequence[Markup | Chart], css: str = "") -> str:
    """One HTML file that needs no other, and no network."""
    plotly = ""
    if any(isinstance(part, dict) for part in parts):
        plotly = markup.plotly_script()
    template = _environment().get_template("page.html")
    return template.render(
        title=title,
        parts=parts,
        css=css,
        style=Markup(markup.static("content.css") + markup.static("print.css")),
        plotly=Markup(plotly),
    )
