"""Putting widgets together. These are ordinary ipywidgets boxes, and hold any widget."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake
from rulescore.widgets.kit.assets import load_code
from rulescore.widgets.kit.controls import Controls, kept_place, same
from rulescore.widgets.kit.view import View
from rulescore.widgets.kit.widget_base import WidgetBase, expect_live

Pane: TypeAlias = ipywidgets.Widget | Callable[[], ipywidgets.Widget]


def wake(widget: ipywidgets.Widget, awake: bool) -> None:
    """Tell a widget, or all that a box holds, whether it is in sight."""
    if isinstance(widget, View | Deck):
        widget.wake(awake)
    else:
        for child in getattr(widget, "children", ()):
            wake(child, awake)


class Stack(WidgetBase, ipywidgets.Box):
    """Widgets one above another."""

    children: tuple[ipywidgets.Widget, ...]

    def __init__(self, *children: ipywidgets.Widget, css: str = "") -> None:
        load_code()
        super().__init__(children, _dom_classes=("rs-stack", *css.split()))


class Columns(WidgetBase, ipywidgets.Box):
    """Controls on the left and results on the right or, on a phone, one above the other."""

    def __init__(self, left: Sequence[ipywidgets.Widget], right: Sequence[ipywidgets.Widget]) -> None:
        children = (Stack(*left, css="rs-side"), Stack(*right, css="rs-main"))
        super().__init__(children, _dom_classes=("rs-columns",))
        for column in children:
            self.closing.callback(column.close)


class Deck(Stack):
    """Panes of which one at most is on show. Each is made when first shown, and drawn only while shown."""

    def __init__(self) -> None:
        self.panes: dict[str, Stack] = {}
        self.shown = ""
        self._awake = True
        super().__init__(css="rs-deck")

    def show(self, name: str, pane: Pane | None) -> None:
        """Turn to the pane of that name, adding it if it is new."""
        self.shown = name
        if pane is not None and name not in self.panes:
            if not isinstance(pane, ipywidgets.Widget):
                pane = self.own(pane())
            self.panes[name] = Stack(pane)
            self.closing.callback(self.panes[name].close)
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
    """The row of buttons that turns a Tabs."""

    def __init__(self, tabs: "Tabs", most: int) -> None:
        self._tabs = tabs
        self._most = most
        super().__init__()

    def draw(self, ui: Controls) -> Markup:
        tabs = self._tabs
        bar = ui.toggles("Tabs", same(tabs.titles), tabs.deck.shown, tabs.show, "rs-tabs", self._most)
        return kept_place(", ".join(tabs.titles), bar)


class Tabs(Stack):
    """Titled panes, one on show at a time. Tabs past the first `most` are put under More.

    A pane is a widget, or a function that makes one when first opened.
    Given a `fight`, the tabs turn to where the user is sent: to Details on adding someone, say.
    """

    selected_index = traitlets.Int(0).tag(sync=True)

    def __init__(self, panes: Mapping[str, Pane], fight: Live | None = None, *, most: int = 6) -> None:
        if not isinstance(panes, Mapping) or not panes:
            raise Mistake("Tabs needs a title for each pane", 'Write it like Tabs({"Plan": Plan(fight)}).')
        self.panes = dict(panes)
        self.titles = tuple(panes)
        self.deck = self.own(Deck())
        for name, pane in self.panes.items():
            if isinstance(pane, ipywidgets.Widget):
                self.deck.show(name, pane)  # so that it sleeps once another is shown
        self.deck.show(self.titles[0], self.panes[self.titles[0]])
        self._bar = self.own(_TabBar(self, most))
        super().__init__(self._bar, self.deck)
        if fight is not None:
            expect_live("Tabs", fight)
            self.watch(fight, lambda: self.show(fight.wanted_tab))

    def show(self, name: str) -> None:
        if name in self.titles:
            self.selected_index = self.titles.index(name)

    @traitlets.validate("selected_index")
    def _among_the_tabs(self, proposal: Any) -> Any:
        if proposal.value not in range(len(self.titles)):
            raise traitlets.TraitError(f"selected_index must be from 0 to {len(self.titles) - 1}.")
        return proposal.value

    @traitlets.observe("selected_index")
    def _turn(self, _: object) -> None:
        name = self.titles[self.selected_index]
        self.deck.show(name, self.panes[name])
        self._bar.redraw()
