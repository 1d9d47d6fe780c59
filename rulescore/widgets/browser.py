"""The few widgets with browser code of their own, each where a stock one falls short."""

import json
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets

from ..edits.numbers import Number
from ..files.disk import MEGABYTE
from ..views import drawing, markup

STATIC = Path(__file__).parent / "static"


def _source(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class PlotlyLibrary(anywidget.AnyWidget):
    """One copy of plotly.js for all of a page's charts. Each FigureWidget would send its own."""

    def __init__(self) -> None:
        announce = 'window.rulescorePlotly = window.Plotly; window.dispatchEvent(new Event("rulescore-plotly"));'
        self._esm = f"{markup.plotly_script()}\n;{announce}\nexport default {{ render() {{}} }};"
        super().__init__()


class Chart(anywidget.AnyWidget):
    _esm = _source("chart-overlay.js") + _source("chart.js")
    figure = traitlets.Bytes().tag(sync=True)
    label = traitlets.Unicode("Chart").tag(sync=True)
    width = traitlets.Int(drawing.WIDTH).tag(sync=True)

    def show(self, figure: drawing.Figure, label: str) -> None:
        with self.hold_sync():
            self.label, self.figure = label, json.dumps(figure, separators=(",", ":")).encode()
        # Lets the kernel's sending thread run now, rather than after the rest of the page is worked out.
        time.sleep(0.001)


class Slider(NamedTuple):
    key: str
    label: str
    value: Fraction | int
    shown: str
    low: Fraction | int
    high: Fraction | int
    move: Callable[[Fraction, object], None]  # given the value, and the drag that it is part of
    step: Fraction | int = 1
    limit: Fraction | int | None = None  # where it stops, short of `high`
    note: str = ""


def number_slider(each: Number, move: Callable[[Fraction, object], None]) -> Slider:
    shown = each.written(each.value).replace("Combat ", "")
    return Slider(each.name, each.label, each.value, shown, each.low, each.high, move, each.step)


class Sliders(anywidget.AnyWidget):
    """Unlike IntSlider, these know where a drag begins and can stop part-way along their scale."""

    _esm = _source("sliders.js")
    state = traitlets.Dict({"items": [], "handled": 0}).tag(sync=True)
    moved = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, guard: Callable[..., None], **settings: Any) -> None:
        super().__init__(**settings)
        self.sliders: dict[str, Slider] = {}
        self._handled = 0
        self.observe(lambda _: guard(self._apply), "moved")

    def _apply(self) -> None:
        for key, move in sorted(self.moved.items(), key=lambda pair: pair[1]["number"]):
            if move["number"] > self._handled:
                self._handled = move["number"]
                if slider := self.sliders.get(key):
                    value = Fraction(move["value"]).limit_denominator(1000)
                    capped = value if slider.limit is None else min(value, Fraction(slider.limit))
                    slider.move(capped, (key, move["gesture"]))

    def show(self, sliders: Sequence[Slider]) -> None:
        self.sliders = {slider.key: slider for slider in sliders}
        items = [
            {"key": s.key, "label": s.label, "shown": s.shown, "note": s.note}
            | {name: float(getattr(s, name)) for name in ("value", "low", "high", "step")}
            | {"limit": None if s.limit is None else float(s.limit)}
            for s in sliders
        ]
        self.state = {"items": items, "handled": self._handled}


class Entry(anywidget.AnyWidget):
    """A Text widget would hand over half-typed words whenever it lost the focus."""

    _esm = _source("entry.js")
    description = traitlets.Unicode().tag(sync=True)
    placeholder = traitlets.Unicode().tag(sync=True)
    button = traitlets.Unicode().tag(sync=True)
    options: Any = traitlets.List().tag(sync=True)  # pairs of what is listed and what picking it types

    def give_back(self, text: str) -> None:
        self.send({"refused": text})

    def clear(self) -> None:
        self.send({})


class Upload(anywidget.AnyWidget):
    _esm = _source("upload.js")
    description = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int(20 * MEGABYTE).tag(sync=True)


class Bridge(anywidget.AnyWidget):
    _esm = _source("bridge.js")
    _css = markup.static("content.css") + _source("page.css")
    title = traitlets.Unicode().tag(sync=True)

    def download(self, name: str, data: bytes | str) -> None:
        self.send({"file": name}, [data.encode() if isinstance(data, str) else data])

    def focus_on(self, selector: str) -> None:
        self.send({"focus": selector})

    def bring_into_view(self, selector: str) -> None:
        self.send({"show": selector})
