"""The one widget that nearly all of ours are made from: a method that draws HTML, called again after any change.

A stock widget for each field would be too slow to open, and could not tie input to what was seen.
The browser's half is static/view.js.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.live.afterwards import afterwards, one_action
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
    """A notice's words, with its boxes to fill in and its buttons."""
    # Only a question, which can be cancelled, has a usual answer for Enter to give.
    usual = None
    if "Cancel" in notice.answers:
        usual = next(iter(notice.answers))
    buttons = [ui.button(label, answer, primary=label == usual) for label, answer in notice.answers.items()]
    tone = Tone.BAD if notice.bad else Tone.GOOD
    html = markup.notice(notice.words, notice.items, tone)
    for label, take in notice.asks.items():
        html += ui.field(label, "", take, numeric=True)
    if buttons:
        html += row(*buttons)
    return html


class View(WidgetBase, Scripted):
    """A widget that shows the HTML from its `draw`, and is drawn again when the live scenario that it follows changes.

    A subclass sets what `draw` needs and then calls this `__init__`, which draws. A fault there reaches the notebook.
    """

    _esm = source("mount.js")
    # Some front ends load only the widgets that a trait refers to.
    carriers = traitlets.List[Scripted]().tag(sync=True, **ipywidgets.widget_serialization)
    content = traitlets.Bytes().tag(sync=True)
    width = traitlets.Int(drawing.WIDTH).tag(sync=True)  # in pixels, for charts
    mounted = traitlets.Bool(True).tag(sync=True)  # false once its cell has been cleared or run again
    drawn_first = False  # true of what the eye is on

    def __init__(self, follows: Live | None = None) -> None:
        self.notice: Notice | None = None
        self.faults: list[Exception] = []
        self._follows = follows
        self._identities = Identities()
        self._refusals: dict[str, Refusal] = {}  # by the key of the control that refused
        self._awake = True
        self._stale = False  # whether a drawing has been put off
        self._notices = 0  # counted, so that the browser can tell a new notice from the last
        super().__init__(content=self._drawn())
        if follows:
            self.watch(follows, self.redraw, first=self.drawn_first)
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers))
        self.observe(lambda _: self.redraw(), ["width", "mounted"])

    def draw(self, ui: Controls) -> Markup:
        raise NotImplementedError

    def _drawn(self) -> bytes:
        """A new drawing's HTML. Its controls and charts take the place of the last one's."""
        ui = Controls(self._identities, self._refusals)
        html = self.draw(ui)
        if self.notice:
            # Any action takes the notice away, so this one has nothing more to do.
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
        carriers = load_code()
        if ui.charts:
            carriers += load_plotly()
        self.carriers = carriers
        return html.encode()

    @property
    def figure(self) -> Any:
        """Its chart as it stands, as a plotly Figure. None while it shows no chart."""
        if self._stale:
            self.content = self._drawn()
        if not self._charts:
            return None
        return drawing.plotly_figure(self._charts[0])

    @property
    def awake(self) -> bool:
        """Whether it can be seen: not in a hidden tab, a cleared cell or a closed widget."""
        return self._awake and self.mounted and self.comm is not None

    def wake(self, awake: bool) -> None:
        """Tell it whether it is in sight. While it is not, drawing is put off."""
        if not self._awake:
            self.notice = None  # it was raised out of sight, and would now be old news
        self._awake = awake
        afterwards(self._refresh)

    def redraw(self) -> None:
        """Have it drawn again, once the action under way is over. The browser is sent it only if it differs."""
        self._stale = True
        afterwards(self._refresh)

    def _refresh(self) -> None:
        if not (self.awake and self._stale):
            return
        try:
            self.content = self._drawn()
        except Exception as error:
            failure = self._failure(error, "This cannot be shown.")
            self.content = markup.notice(failure.words, failure.items).encode()

    def say(self, notice: Notice | str) -> None:
        """Show a notice over the page, until the user's next action."""
        if isinstance(notice, str):
            notice = Notice(notice)
        self.notice = notice
        self._notices += 1

    def download(self, name: str, data: bytes | str) -> None:
        if isinstance(data, str):
            data = data.encode()
        self.send({"file": name}, [data])

    def focus_on(self, name: str) -> None:
        """Move the keyboard to the control of that name, once the action under way has been drawn."""
        self.send({"focus": name})

    def bring_into_view(self, selector: str) -> None:
        self.send({"show": selector})

    def receive(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Answer the browser, which says that a control was used, or that the user has returned from another tab."""
        key = message.get("key", "")
        if message.get("returned") and self._follows:
            with self._reporting():
                self._follows.catch_up()
        elif key in self.controls:
            values = [message["value"]] if "value" in message else []
            self.act(self._use, key, *values, *map(bytes, buffers))
        self.send({"answered": message.get("number"), "refused": key in self._refusals})

    def _use(self, key: str, *values: Any) -> None:
        """Hand the values to a control. If it refuses them, and has room to say why, keep that to be drawn."""
        control = self.controls[key]
        # Only a field keeps its refusal while another control is used.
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
        # What is put off, such as saving, may have something to report as well.
        with self._reporting(), one_action():
            with self._reporting():
                action(*values)
            self.redraw()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Show what went wrong in the block, or what the live scenario has to tell."""
        notice = None
        try:
            yield
        except Exception as error:
            notice = self._failure(error, "Nothing was changed.")
        if self._follows:
            notice = self._follows.take_notice() or notice
        if notice:
            self.say(notice)
            self.redraw()

    def _failure(self, error: Exception, lead: str) -> Notice:
        """An error as a notice. One that is our own fault is also kept in `faults`."""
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
        if isinstance(self._shown, Markup):
            return self._shown
        return ui.chart(self._shown, "Chart")
