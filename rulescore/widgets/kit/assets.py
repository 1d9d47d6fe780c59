"""The browser code and styles that every widget shares. They are sent once, rather than with each."""

import os
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from rulescore.core.views import markup

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("morph.js", "chart-overlay.js", "chart.js", "connection.js", "inputs.js", "entry.js", "board.js", "view.js")
STYLES = ("page.css", "entry.css", "board.css", "learn.css", "prep.css", "table.css", "what_if.css")
SHARE = """
function share(name, value) {
  window[name] = value;
  dispatchEvent(new Event(name));
}
"""


def source(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class Scripted(anywidget.AnyWidget):
    def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
        """An embedded page leaves out defaults, and anywidget counts a widget's script as one."""
        return super().get_state(key)


class _Code(Scripted):
    _esm = "\n".join(map(source, SCRIPTS)) + SHARE + 'share("rulescoreRender", render); export default {};'
    _css = markup.static("content.css") + "".join(map(source, STYLES))


class _Plotly(Scripted):
    """Sent as data. Run on arrival, it would hold up other widgets past the two seconds that anywidget gives them."""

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
    return [_sent_once(_Code)]


def load_plotly() -> list[Scripted]:
    if "RULESCORE_PLOTLY_PRELOADED" in os.environ:
        return []
    return [_sent_once(_Plotly)]
