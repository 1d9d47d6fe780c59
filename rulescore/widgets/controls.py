"""Making a page's controls, so that each reports its errors on the page and all close together."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import ipywidgets as w
from anywidget import AnyWidget
from markupsafe import Markup

from ..files import disk
from ..rules.problems import ScenarioError
from ..views import markup
from .browser import Chart, Entry, PlotlyLibrary, Sliders, Upload
from .grid import Grid

T = TypeVar("T")
Options = Sequence[tuple[str, Any]] | Sequence[str]
log = logging.getLogger("rulescore")


class Pane(Protocol):
    box: w.Widget

    def draw(self) -> None: ...


Panes = Mapping[str, Callable[[], Pane]]


def mark(widget: w.DOMWidget, style: str, on: object) -> None:
    assert not isinstance(widget, AnyWidget), "an anywidget ignores changes of class: put it in a box"
    (widget.add_class if on else widget.remove_class)(style)


def reveal(widget: w.DOMWidget, shown: object) -> None:
    mark(widget, "rs-hidden", not shown)


def fill(html: w.HTML, content: Markup | None) -> None:
    """Only Markup is taken, so that unescaped text cannot reach a page."""
    html.value = str(content or "")
    reveal(html, content)


def offer(chooser: w.Dropdown, options: Sequence[tuple[str, T]], value: T | None = None) -> T | None:
    """Set a chooser's options, keeping its choice where that is still among them."""
    wanted = chooser.value if value is None else value
    values = [each for _, each in options]
    with chooser.hold_sync():
        if tuple(chooser.options) != tuple(options):
            chooser.options = tuple(options)
        chooser.value = wanted if wanted in values else next(iter(values), None)
    return chooser.value  # type: ignore[no-any-return]


class Controls:
    def __init__(self, report: Callable[[Markup | None], None], redraw: Callable[[], None]) -> None:
        self.report, self.redraw = report, redraw
        self.faults: list[Exception] = []
        self.made: list[w.Widget] = []
        self._quiet = self._acting = False
        self._plotly: PlotlyLibrary | None = None
        # Each widget would otherwise open two more, and slow the page's opening.
        self._shared: dict[type, w.Widget] = {}

    def _one(self, kind: type) -> w.Widget:
        if kind not in self._shared:
            self._shared[kind] = kind()
            self.made.append(self._shared[kind])
        return self._shared[kind]

    def make(self, kind: Callable[..., T], *values: Any, css: str = "", **settings: Any) -> T:
        style = getattr(getattr(kind, "style", None), "klass", None)
        shared = {"layout": self._one(w.Layout)} | ({"style": self._one(style)} if style else {})
        widget = kind(*values, _dom_classes=tuple(css.split()), **shared, **settings)
        self.made.append(widget)
        return widget

    def close(self) -> None:
        for widget in self.made:
            widget.close()

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Values set by a redraw are not the user's doing."""
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def guard(self, action: Callable[..., object], *values: Any) -> None:
        """ipywidgets swallows what a callback raises."""
        try:
            action(*values)
        except ScenarioError as error:
            self.report(markup.part("notice", "Nothing was changed.", error.problems))
        except OSError as error:
            self.report(markup.part("notice", f"{error.filename or 'A file'} cannot be used: {error.strerror}."))
        except Exception as error:
            self.faults.append(error)
            log.debug("A control failed", exc_info=True)
            words = f"Rulescore hit a fault of its own ({type(error).__name__}). Undo, or reload: your work is saved."
            self.report(markup.part("notice", words))

    def act(self, action: Callable[..., object], *values: Any) -> None:
        """Something the user did, which makes the last message old news."""
        if self._quiet:
            return
        outermost, self._acting = not self._acting, True
        if outermost:
            self.report(None)
        self.guard(action, *values)
        self._acting = not outermost

    def _watched(self, widget: T, change: Callable[[Any], object] | None) -> T:
        if change:
            widget.observe(lambda event: self.act(change, event["new"]), "value")  # type: ignore[attr-defined]
        return widget

    def column(self, *children: w.Widget, css: str = "") -> w.VBox:
        return self.make(w.VBox, children, css=css)

    def row(self, *children: w.Widget, css: str = "") -> w.HBox:
        return self.make(w.HBox, children, css=css)

    def html(self, content: Markup | None = None, css: str = "") -> w.HTML:
        return self.make(w.HTML, str(content or ""), css=css if content else f"{css} rs-hidden")

    def hint(self, words: str) -> w.HTML:
        return self.html(markup.para(words, "rs-quiet"))

    def heading(self, words: str) -> w.HTML:
        return self.html(markup.heading(words))

    def button(self, label: str, click: Callable[[], object], primary: bool = False) -> w.Button:
        button = self.make(w.Button, description=label, button_style="primary" if primary else "")
        button.on_click(lambda _: self.act(click))
        return button

    def text(
        self, label: str, change: Callable[[str], object] | None = None, kind: type = w.Text, **settings: Any
    ) -> w.Text:
        settings = {"continuous_update": False, "css": "rs-grow", **settings}
        return self._watched(self.make(kind, description=label, **settings), change)

    def entry(self, label: str, button: str, take: Callable[[str], object], placeholder: str, css: str = "") -> Entry:
        """A line that `take` refuses, by raising or by saying False, goes back in the box to be mended."""
        entry = self.make(Entry, description=label, button=button, placeholder=placeholder, css=css)

        def receive(text: str) -> None:
            taken = False
            try:
                taken = take(text) is not False
            finally:
                if not taken:
                    entry.give_back(text)

        entry.on_msg(lambda _, line, __: self.act(receive, line["text"]))
        return entry

    def dropdown(
        self, label: str, options: Options = (), change: Callable[[Any], object] | None = None, css: str = "rs-grow"
    ) -> w.Dropdown:
        return self._watched(self.make(w.Dropdown, description=label, options=options, css=css), change)

    def toggles(self, options: Options, change: Callable[[Any], object]) -> w.ToggleButtons:
        return self._watched(self.make(w.ToggleButtons, options=options), change)

    def checkbox(self, label: str, change: Callable[[bool], object] | None = None) -> w.Checkbox:
        return self._watched(self.make(w.Checkbox, description=label, indent=False), change)

    def grid(self, css: str = "") -> Grid:
        return self.make(Grid, self.act, self.redraw, css=css)

    def sliders(self) -> Sliders:
        return self.make(Sliders, self.act)

    def chart(self, click: Callable[[float, float], object] | None = None) -> Chart:
        if self._plotly is None:
            self._plotly = PlotlyLibrary()
            self.made += [self._plotly, self._plotly.layout]
        chart = self.make(Chart)
        chart.observe(lambda _: self.guard(self.redraw), "width")
        if click:
            chart.on_msg(lambda _, point, __: self.act(click, point["x"], point["y"]))
        return chart

    def upload(self, label: str, accept: str, take: Callable[[bytes, str], object]) -> Upload:
        upload = self.make(Upload, description=label, accept=accept)

        def receive(file: dict[str, Any], buffers: list[memoryview]) -> None:
            disk.within(file["size"], upload.limit // disk.MEGABYTE, "an upload", file["name"])
            take(b"".join(buffers), file["name"])

        upload.on_msg(lambda _, file, buffers: self.act(receive, file, buffers))
        return upload


class Tabs:
    """Panes that are built when first shown, and drawn only while shown."""

    def __init__(self, ui: Controls, panes: Panes, css: str = "") -> None:
        self._makers = panes
        self.built: dict[str, Pane] = {}
        self.picker = ui.toggles(list(panes), lambda _: ui.redraw())
        self.picker.add_class("rs-tabs")
        self.holder = ui.column(css=css)
        self.box = ui.column(self.picker, self.holder)

    def draw(self) -> None:
        name = self.picker.value
        if name not in self.built:
            self.built[name] = self._makers[name]()
        try:
            self.built[name].draw()
        finally:
            self.holder.children = (self.built[name].box,)


class TextField:
    """A text box with its mistake beside it. Text that is refused stays in the box to be mended."""

    def __init__(
        self, ui: Controls, label: str, change: Callable[[str], object], css: str = "", **settings: Any
    ) -> None:
        self._ui, self._change = ui, change
        self._owner: object = None
        self.refused = ""
        self.input = ui.text(label, self._typed, css="", **settings)
        self._error = ui.html()
        self.box = ui.column(self.input, self._error, css=f"rs-field {css}")

    def _typed(self, text: str) -> None:
        self.refused = ""
        try:
            self._change(text)
        except ScenarioError as error:
            self.refused = error.problems[0].advice
            self._ui.redraw()

    def show(self, value: str, problem: str = "", owner: object = None) -> None:
        """A refusal lasts until the field is mended, or comes to show something else."""
        if (owner, value) != self._owner:
            self._owner, self.refused = (owner, value), ""
        if not self.refused:
            self.input.value = value
        error = self.refused or problem
        fill(self._error, markup.para(error, "rs-error") if error else None)
        mark(self.box, "rs-wrong", error)
