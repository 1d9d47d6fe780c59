"""Putting widgets together. These are ordinary ipywidgets boxes, and hold any widget."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import ipywidgets
from markupsafe import Markup

from ..campaign.live import Live
from .assets import shared_layout
from .controls import Controls, kept_place, same
from .view import View

Pane: TypeAlias = ipywidgets.Widget | Callable[[], ipywidgets.Widget]


def wake(widget: ipywidgets.Widget, awake: bool) -> None:
    if isinstance(widget, View | Deck):
        widget.wake(awake)
    else:
        for child in getattr(widget, "children", ()):
            wake(child, awake)


class Stack(ipywidgets.Box):
    """Widgets one above another."""

    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, *children: ipywidgets.Widget, css: str = "") -> None:
        super().__init__(children, layout=shared_layout(), _dom_classes=("rs-stack", *css.split()))


class Columns(ipywidgets.Box):
    """Controls on the left and results on the right or, on a phone, one above the other."""

    def __init__(self, left: Sequence[ipywidgets.Widget], right: Sequence[ipywidgets.Widget]) -> None:
        children = (Stack(*left, css="rs-side"), Stack(*right, css="rs-main"))
        super().__init__(children, layout=shared_layout(), _dom_classes=("rs-columns",))


class Deck(Stack):
    """Panes of which one at most is on show. Each is made when first shown, and drawn only while shown."""

    def __init__(self) -> None:
        self.panes: dict[str, Stack] = {}
        self.shown = ""
        self._awake = True
        super().__init__(css="rs-deck")

    def show(self, name: str, pane: Pane | None) -> None:
        self.shown = name
        if pane is not None and name not in self.panes:
            self.panes[name] = Stack(pane if isinstance(pane, ipywidgets.Widget) else pane())
            self.children = tuple(self.panes.values())
        self.wake(self._awake)

    def wake(self, awake: bool) -> None:
        self._awake = awake
        for name, pane in self.panes.items():
            wake(pane, awake and name == self.shown)
            if name == self.shown:
                pane.remove_class("rs-hidden")
            else:
                pane.add_class("rs-hidden")


class _TabBar(View):
    def __init__(self, tabs: "Tabs", css: str) -> None:
        self._tabs, self._css_class = tabs, css
        super().__init__()

    def draw(self, ui: Controls) -> Markup:
        tabs = self._tabs
        bar = ui.toggles("Tabs", same(tabs.panes), tabs.deck.shown, tabs.show, self._css_class)
        return kept_place(", ".join(tabs.panes), bar)


class Tabs(Stack):
    """A pane is a widget, or a function that makes one when its tab is first opened.

    Given a `fight`, the tabs turn to where the user is sent: to Details on adding someone, say.
    """

    def __init__(self, panes: Mapping[str, Pane], fight: Live | None = None, buttons: bool = False) -> None:
        self.panes, self.deck = dict(panes), Deck()
        for pane in self.panes.values():
            if isinstance(pane, ipywidgets.Widget):
                wake(pane, False)
        first = next(iter(self.panes))
        self.deck.show(first, self.panes[first])
        self._bar = _TabBar(self, "" if buttons else "rs-tabs")
        super().__init__(self._bar, self.deck)
        if fight:
            fight.watchers.append(lambda: self.show(fight.wanted_tab))

    def show(self, name: str) -> None:
        if name in self.panes:
            self.deck.show(name, self.panes[name])
            self._bar.redraw()
