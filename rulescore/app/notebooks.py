"""A notebook as a page: its prose, and what its cells show, with the code out of sight."""

import ast
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

import ipywidgets
import mistune
from markupsafe import Markup, escape

from rulescore.core.views.markup import tag
from rulescore.widgets.kit.view import Html

LEFT_TO_JUPYTER = "python"  # tags a cell that the app leaves out
STORED = "worked"  # tags a cell whose saved output the app shows, without running it
PLOTLY = "application/vnd.plotly.v1+json"
Shown: TypeAlias = ipywidgets.Widget | Markup


def _prose(source: str, folder: str, page: str) -> Markup:
    """A Markdown cell as HTML, with its links rewritten for the app.

    In the app, the part of the URL after # names the page. So a link to `rules.ipynb` becomes `#rules`, and a link to a
    heading on this page becomes `#page?Heading`.
    """

    def within_the_app(link: re.Match[str]) -> str:
        # Resolve "..", so that "lessons/../rules" becomes "rules".
        name = re.sub(r"[^/]+/\.\./", "", folder + link[1])
        return f'href="#{name}"'

    def with_id(heading: re.Match[str]) -> str:
        # Group 1 is the tag (h2 or h3), and group 2 is the heading's text.
        return f'<{heading[1]} id="{anchor_prefix}{heading[2].replace(" ", "-")}">{heading[2]}<'

    anchor_prefix = escape(f"{folder}{page}?")
    html = str(mistune.html(source)).replace('href="#', f'href="#{anchor_prefix}')
    html = re.sub(r"<(h[23])>([^<]*)<", with_id, html)
    return Markup(re.sub(r'href="([^":]+)\.ipynb[^"]*"', within_the_app, html))


def _stored(output: dict[str, Any]) -> Shown:
    """An output that was saved in the notebook, ready to show."""
    data = output.get("data", {})
    if PLOTLY in data:
        return Html(data[PLOTLY])
    if "text/html" in data:
        return Markup("".join(data["text/html"]))
    return tag("pre", "".join(data.get("text/plain") or output.get("text", "")))


def _run(source: str, namespace: dict[str, Any], cell_name: str) -> Any:
    """Runs a cell as Jupyter would, and gives the value of its last line, if that has one."""
    module = ast.parse(source, cell_name)
    last: ast.expr = ast.Constant(None)
    # If the last statement is an expression, bind it to `last` and take it out, to be evaluated on its own.
    match module.body:
        case [*_, ast.Expr(value=last)]:
            module.body.pop()
    exec(compile(module, cell_name, "exec"), namespace)
    return eval(ast.unparse(last), namespace)


def _shown(value: Any) -> Shown:
    """A cell's value, ready to show."""
    if isinstance(value, ipywidgets.Widget):
        return value
    if hasattr(value, "to_plotly_json"):
        return Html(json.loads(value.to_json()))
    if hasattr(value, "_repr_html_"):
        return Markup(value._repr_html_())
    return tag("pre", repr(value))


def _cells(path: Path, folder: str) -> Iterator[Shown]:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
        source = "".join(cell["source"])
        tags = cell["metadata"].get("tags", ())
        if LEFT_TO_JUPYTER in tags:
            continue
        if cell["cell_type"] == "markdown":
            yield _prose(source, folder, path.stem)
        elif STORED in tags:
            yield from map(_stored, cell["outputs"])
        elif cell["cell_type"] == "code":
            value = _run(source, namespace, f"cell {number}")
            if value is not None:
                yield _shown(value)


def run_notebook(path: Path, folder: str = "") -> Iterator[ipywidgets.Widget]:
    """Yields a notebook's widgets, running each cell only when needed. Adjacent HTML is joined into one widget.

    `folder` is the folder that its links are relative to, such as "lessons/".
    """
    for is_markup, group in groupby(_cells(path, folder), lambda shown: isinstance(shown, Markup)):
        if is_markup:
            yield Html(tag("div", *group, css="rs-prose"))
        else:
            yield from group
