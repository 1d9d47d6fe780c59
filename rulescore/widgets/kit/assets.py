"""The browser code and styles that every widget shares.

Each is sent once, by an unseen widget that carries it. Every other widget names those in its `carriers` trait, since
Colab and an embedded page load only the widgets that a trait refers to.
"""

import os
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from rulescore.core.views import markup

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("morph.js", "chart-overlay.js", "chart.js", "connection.js", "inputs.js", "entry.js", "board.js", "view.js")
STYLES = ("page.css", "entry.css", "board.css", "learn.css", "prep.css", "table.css", "what_if.css")
# Leaves a value on the window, where `shared` in mount.js waits for it.
SHARE = """
function share(name, value) {
  window[name] = value;
  dispatchEvent(new Event(name));
}
"""


def source(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class Scripted(anywidget.AnyWidget):
    """An anywidget whose script is kept when it is embedded in a page."""

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
        """Its whole state, whatever `drop_defaults` says, since anywidget counts the script as a default."""
        return super().get_state(key)


class _Code(Scripted):
    """Carries our own scripts and styles."""

    _esm = "\n".join(map(source, SCRIPTS)) + SHARE + 'share("rulescoreRender", render); export default {};'
    _css = markup.static("content.css") + "".join(map(source, STYLES))


class _Plotly(Scripted):
    """Carries plotly.js as data. Run on arrival, it would make other widgets miss their two seconds to start."""

    _esm = SHARE + 'export default { initialize: ({ model }) => share("rulescorePlotlySource", model.get("script")) };'
    script = traitlets.Bytes().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(script=markup.plotly_script().encode())


_carriers: dict[type, Scripted] = {}


def _sent_once(kind: type[Scripted]) -> Scripted:
    """The one widget of that kind. It is made again if it has been closed, as by `Widget.close_all()`."""
    if kind not in _carriers or _carriers[kind].comm is None:
        _carriers[kind] = kind()
    return _carriers[kind]


def load_code() -> list[Scripted]:
    """The carriers that every widget needs."""
    return [_sent_once(_Code)]


def load_plotly() -> list[Scripted]:
    """The carriers that a chart needs as well: none on the site, whose page loads plotly.js by itself."""
    if "RULESCORE_PLOTLY_PRELOADED" in os.environ:
        return []
    return [_sent_once(_Plotly)]
