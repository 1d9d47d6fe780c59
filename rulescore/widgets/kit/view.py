"""The one widget that all of ours are made from: a method that draws HTML, and is called again after any change."""

import logging
import time
from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.live.live import Live, Notice
from rulescore.core.model.problems import ScenarioError
from rulescore.core.views import drawing, markup
from rulescore.core.views.markup import Tone, tag
from rulescore.widgets.kit.assets import Scripted, load_code, load_plotly, source
from rulescore.widgets.kit.controls import Controls, Refusal, row
from rulescore.widgets.kit.identities import Identities
from rulescore.widgets.kit.widget_base import WidgetBase

log = logging.getLogger("rulescore")


def notice_html(ui: Controls, notice: Notice) -> Markup:
    # Only a question, which can be cancelled, has a usual answer for Enter to give.
    usual = next(iter(notice.answers)) if "Cancel" in notice.answers else None
    buttons = [ui.button(label, answer, primary=label == usual) for label, answer in notice.answers.items()]
    words = markup.notice(notice.words, notice.items, Tone.BAD if notice.bad else Tone.GOOD)
    words += Markup().join(ui.field(label, "", take, numeric=True) for label, take in notice.asks.items())
    return words + row(*buttons) if buttons else words


class View(WidgetBase, Scripted):
    """Subclasses set what `draw` needs, then call this `__init__`, which draws. A fault there reaches the notebook."""

    _esm = source("mount.js")
    # Some front ends load only the widgets that a trait refers to.
    carriers = traitlets.List[Scripted]().tag(sync=True, **ipywidgets.widget_serialization)
    content = traitlets.Bytes().tag(sync=True)
    width = traitlets.Int(drawing.WIDTH).tag(sync=True)  # in pixels, for charts
    mounted = traitlets.Bool(True).tag(sync=True)  # false once its cell has been cleared or run again
    # What the eye is on is redrawn first, and has the machine to itself for this many seconds before the others are.
    head_start = 0.0

    def __init__(self, follows: Live | None = None) -> None:
        self.notice: Notice | None = None
        self.faults: list[Exception] = []
        self._follows, self._identities = follows, Identities()
        self._refusals: dict[str, Refusal] = {}
        self._awake, self._stale = True, False
        self._notices = 0
        super().__init__(content=self._drawn())
        if follows:
            self.watch(follows, self._follow, first=bool(self.head_start))
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers))
        self.observe(lambda _: self.redraw(), ["width", "mounted"])

    def draw(self, ui: Controls) -> Markup:
        raise NotImplementedError

    def _drawn(self) -> bytes:
        ui = Controls(self._identities, self._refusals)
        html = self.draw(ui)
        if self.notice:
            close = ui.button("✕", lambda: None, name="Close this message", css="rs-close")
            content = notice_html(ui, self.notice)
            html += tag("div", close, content, css="rs-toast", popover="manual", data_key=f"notice {self._notices}")
        self.controls = ui.made
        self._refusals = {
            key: refusal
            for key, refusal in self._refusals.items()
            if key in ui.made and ui.made[key].value == refusal.value
        }
        self._stale = False
        self._charts = ui.charts
        self.carriers = load_code() + load_plotly() if ui.charts else load_code()
        return html.encode()

    @property
    def figure(self) -> Any:
        """Its chart as it stands, as a plotly Figure. None while it shows no chart."""
        if self._stale:
            self.content = self._drawn()
        return drawing.plotly_figure(self._charts[0]) if self._charts else None

    @property
    def awake(self) -> bool:
        return self._awake and self.mounted and self.comm is not None

    def wake(self, awake: bool) -> None:
        """While it is out of sight, it is not drawn."""
        self._awake = awake
        if self._stale:
            self.redraw()

    def redraw(self) -> None:
        self._stale = True
        if not self.awake:
            return
        try:
            self.content = self._drawn()
        except Exception as error:
            failure = self._failure(error, "This cannot be shown.")
            self.content = markup.notice(failure.words, failure.items).encode()

    def _follow(self) -> None:
        self.redraw()
        if self.head_start and self.awake:
            time.sleep(self.head_start)

    def say(self, notice: Notice | str) -> None:
        self.notice = Notice(notice) if isinstance(notice, str) else notice
        self._notices += 1

    def download(self, name: str, data: bytes | str) -> None:
        self.send({"file": name}, [data.encode() if isinstance(data, str) else data])

    def focus_on(self, name: str) -> None:
        """Move the keyboard to the control of that name, once the action under way has been drawn."""
        self.send({"focus": name})

    def bring_into_view(self, selector: str) -> None:
        self.send({"show": selector})

    def receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        key = message.get("key", "")
        if message.get("returned") and self._follows:
            notices = self._notices
            self._attend(self._follows.catch_up)
            if notices != self._notices:
                self.redraw()
        elif key in self.controls:
            values = [message["value"]] if "value" in message else []
            self.act(self._use, key, *values, *map(bytes, buffers))
        self.send({"answered": message.get("number"), "refused": key in self._refusals})

    def _use(self, key: str, *values: Any) -> None:
        control = self.controls[key]
        self._refusals = {other: each for other, each in self._refusals.items() if self.controls[other].kind == "field"}
        self._refusals.pop(key, None)
        try:
            control.act(*values)
        except ScenarioError as error:
            if not control.explains:
                raise
            self._refusals[key] = Refusal(typed=values[0], problem=error.problems[0], value=control.value)

    def act(self, action: Callable[..., object], *values: Any) -> None:
        """Do something for the user and redraw. What goes wrong is shown, since ipywidgets would swallow it."""
        self.notice = None
        self._attend(action, *values)
        # Even if an edit has just drawn it, since the action may have gone on to change the widget itself.
        self.redraw()

    def _attend(self, action: Callable[..., object], *values: Any) -> None:
        try:
            action(*values)
        except Exception as error:
            self.say(self._failure(error, "Nothing was changed."))
        if self._follows and (notice := self._follows.take_notice()):
            self.say(notice)

    def _failure(self, error: Exception, lead: str) -> Notice:
        if isinstance(error, ScenarioError):
            return Notice(lead, error.problems, bad=True)
        if isinstance(error, OSError):
            return Notice(f"{error.filename or 'A file'} cannot be used: {error.strerror}.", bad=True)
        self.faults.append(error)
        log.debug("A widget failed", exc_info=True)
        words = f"Rulescore hit a fault of its own ({type(error).__name__}). Undo, or reload: your work is saved."
        return Notice(words, bad=True)

    def _repr_mimebundle_(self, **settings: Any) -> Any:
        bundle, metadata = super()._repr_mimebundle_(**settings) or ({}, {})
        return bundle | {"text/plain": type(self).__name__}, metadata


class FightView(View):
    """A widget on a live scenario."""

    def __init__(self, fight: Live) -> None:
        self.fight = fight
        super().__init__(fight)


class Html(View):
    """Words or a chart that never change."""

    def __init__(self, content: Markup | drawing.Chart) -> None:
        self._shown = content
        super().__init__()

    def draw(self, ui: Controls) -> Markup:
        return self._shown if isinstance(self._shown, Markup) else ui.chart(self._shown, "Chart")
