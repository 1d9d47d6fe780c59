"""What every chart shares. A chart is a plain plotly figure dict, which is far quicker to build than a Figure."""

import html
from functools import lru_cache
from math import ceil
from typing import Any

Chart = dict[str, Any]
Trace = dict[str, Any]

# Pale fills under dark text, and mid-tone lines, read on both light and dark pages.
FILLS = {"move": "#9ccbee", "act": "#f6d68b", "shot": "#f5aba0", "load": "#b3dfae", "wasted": "#d5d5d5"}
ON_FILL = "#1c1c1c"  # text and outlines on one of the FILLS
GREY = "#8a8f98"
FAINT = "rgba(138,143,152,0.25)"
RED = "#dd4433"
PURPLE = "#a06cd5"
BLUE = "#2f86d6"
# The colours, dashes and markers that the lines of a chart take in turn.
LINES = (BLUE, "#e07b22", "#2ca05a", PURPLE, RED, "#1aa5a5")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "x")
CLEAR = "rgba(0,0,0,0)"
WIDTH = 800  # pixels, by default
CHARACTER = 6.4  # the average width of a character in pixels, at the size of a bar's label
LINE = 18  # pixels, for a line of labels
RIGHT_MARGIN = 14  # pixels, by default
FURNITURE = 72  # pixels, for the legend above a chart and the axis below it


@lru_cache(maxsize=4096)
def safe(text: str) -> str:
    """Text that plotly will show as it is written. It would read tags as markup, and dollars as maths."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def clipped(text: str, characters: int) -> str:
    """The text cut to so many characters, ending in “…”. With room for four or fewer, only its first is kept."""
    if len(text) <= characters:
        return text
    if characters <= 4:
        return text[: min(characters, 1)]
    return text[: characters - 1].rstrip() + "…"


def stride(span: float, unit: int, most: float) -> int:
    """The distance between ticks: the smallest multiple of `unit` that divides `span` into at most `most` parts."""
    return unit * max(1, ceil(span / unit / max(most, 1)))


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {"title": {"text": safe(title)}, "gridcolor": FAINT, "zeroline": False, "automargin": False} | settings


def seconds_title(cut_short: bool) -> str:
    if cut_short:
        return "seconds (standing orders go on after this)"
    return "seconds"


def row_axis(
    labels: dict[float, str], top: float, bottom: float, headings: dict[float, str] | None = None
) -> dict[str, Any]:
    """An upright axis with a label for each row, and bold `headings` between rows. Both are keyed by their y.

    Rows are placed by number, so that plotly cannot take a name for a date or a number.
    """
    words = {y: safe(label) for y, label in labels.items()}
    words |= {y: f"<b>{safe(heading)}</b>" for y, heading in (headings or {}).items()}
    ticks: dict[str, Any] = {"tickvals": [*words], "ticktext": [*words.values()]}
    return axis(range=[bottom, top], showgrid=False, fixedrange=True, ticks="", ticklabelstandoff=6, **ticks)


def label_margin(labels: list[str]) -> int:
    """The pixels that the longest of these labels needs: 7.6 for each character, and 18 of padding."""
    return 18 + int(7.6 * max(map(len, labels), default=4))


def chart(data: list[Trace], height: int, left: int = 60, right: int = RIGHT_MARGIN, **layout: Any) -> Chart:
    """A chart of these traces. `height` and the two margins are in pixels."""
    base = {
        "height": height,
        "margin": {"l": left, "r": right, "t": 30, "b": 42},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 12, "family": "system-ui, sans-serif"},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "hovermode": "closest",
        "barmode": "overlay",
    }
    return {"data": data, "layout": base | layout}


def plotly_figure(drawn: Chart) -> Any:
    """A chart as a plotly Figure."""
    # Imported on use: the pages and the command do not need plotly, and open sooner without it.
    import plotly.graph_objects as go

    # A transparent chart would be dark on dark in some notebook themes.
    return go.Figure(drawn).update_layout(template="none", paper_bgcolor="white")


def line(name: str, index: int, x: list[Any], y: list[Any], shape: str = "linear") -> Trace:
    """One of several lines, told apart by dash and marker as well as colour."""
    colour = LINES[index % len(LINES)]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": safe(name),
        "x": x,
        "y": y,
        "showlegend": True,
        "cliponaxis": False,
        "line": {"color": colour, "dash": DASHES[index % len(DASHES)], "shape": shape},
        "marker": {"color": colour, "symbol": SYMBOLS[index % len(SYMBOLS)], "size": 7},
    }


def message(words: str) -> Chart:
    """A sentence to show in place of a chart that would be empty."""
    note = {"text": safe(words), "showarrow": False, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    return chart([], 130, xaxis={"visible": False}, yaxis={"visible": False}, annotations=[note])


class Series:
    """One plotly trace, filled point by point. It is in the legend if it has a `name`."""

    def __init__(self, **trace: Any) -> None:
        self.trace: Trace = {"x": [], "y": [], "hoverinfo": "skip", "showlegend": "name" in trace} | trace

    def add(self, x: float | None, y: float | None, **columns: Any) -> None:
        """One point. `columns` are what else plotly keeps for each, such as its `hovertext`."""
        self.trace["x"].append(x)
        self.trace["y"].append(y)
        for key, value in columns.items():
            self.trace.setdefault(key, []).append(value)

    def bar(self, start: float, end: float, y: float, hover: str) -> None:
        self.add(end - start, y, base=start, hovertext=hover)

    def segment(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """A straight line. The None after it separates it from the next."""
        self.trace["x"] += [x0, x1, None]
        self.trace["y"] += [y0, y1, None]

    def join(self, corners: list[tuple[float, float]]) -> None:
        """A line through these corners, or the outline of a shape. The None after it separates it from the next."""
        for x, y in corners:
            self.add(x, y)
        self.add(None, None)


def bars(fill: str, width: float, outline: str = ON_FILL, pattern: str = "", **trace: Any) -> Series:
    """An empty series of horizontal bars, `width` rows thick."""
    marker: dict[str, Any] = {"color": fill, "line": {"color": outline, "width": 0.7}}
    if pattern:
        marker["pattern"] = {"shape": pattern, "fgcolor": GREY, "bgcolor": fill, "size": 7, "solidity": 0.16}
    return Series(type="bar", orientation="h", width=width, marker=marker, hoverinfo="text", **trace)


def areas(fill: str) -> Series:
    """An empty series of filled shapes."""
    return Series(type="scatter", mode="none", fill="toself", fillcolor=fill)


def rules(colour: str, dash: str = "solid", width: float = 1, **trace: Any) -> Series:
    """An empty series of ruled lines."""
    return Series(type="scatter", mode="lines", line={"color": colour, "dash": dash, "width": width}, **trace)


def points(symbol: str, colour: str, size: int, **trace: Any) -> Series:
    """An empty series of markers."""
    marker = {"symbol": symbol, "color": colour, "size": size, "line": {"color": "#fff", "width": 1}}
    return Series(type="scatter", mode="markers", marker=marker, hoverinfo="text", cliponaxis=False, **trace)


def labels(colour: str | None = None, position: str = "middle center") -> Series:
    """An empty series of words."""
    font: dict[str, Any] = {"size": 11}
    if colour:
        font["color"] = colour
    return Series(type="scatter", mode="text", textfont=font, textposition=position)


def traces(*series: Series) -> list[Trace]:
    """The traces of those series that have anything in them."""
    return [one_series.trace for one_series in series if one_series.trace["x"]]
