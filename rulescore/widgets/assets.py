"""The browser code and styles that every widget shares. They are sent once, rather than with each."""

import os
from functools import cache
from pathlib import Path

import anywidget
import ipywidgets
import traitlets

from ..views import markup

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("morph.js", "chart-overlay.js", "chart.js", "connection.js", "inputs.js", "view.js")
STYLES = ("page.css", "learn.css", "prep.css", "table.css", "what_if.css")
SHARE = """
function share(name, value) {
  window[name] = value;
  dispatchEvent(new Event(name));
}
"""


def source(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class _Code(anywidget.AnyWidget):
    _esm = "\n".join(map(source, SCRIPTS)) + SHARE + 'share("rulescoreRender", render); export default {};'
    _css = markup.static("content.css") + "".join(map(source, STYLES))


class _Plotly(anywidget.AnyWidget):
    """Sent as data. Run on arrival, it would hold up other widgets past the two seconds that anywidget gives them."""

    _esm = SHARE + 'export default { initialize: ({ model }) => share("rulescorePlotlySource", model.get("script")) };'
    script = traitlets.Bytes().tag(sync=True)


@cache
def shared_layout() -> ipywidgets.Layout:
    """Also sends the shared code, before the first widget that needs it."""
    _Code()
    return ipywidgets.Layout()


@cache
def load_plotly() -> None:
    if "RULESCORE_PLOTLY_PRELOADED" not in os.environ:
        _Plotly(script=markup.plotly_script().encode())
