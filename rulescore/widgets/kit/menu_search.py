"""A search box to go under a long menu."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from markupsafe import Markup

from rulescore.core.model.words import name_key
from rulescore.core.views.markup import quiet
from rulescore.widgets.kit.controls import Controls, Options, stack

T = TypeVar("T")
LONG = 15  # a menu with fewer options needs no search
MOST_FOUND = 6


class MenuSearch:
    """Draws the search boxes of one widget, and keeps what is typed in them."""

    def __init__(self) -> None:
        self._typed: dict[str, str] = {}  # by the menu's label

    def box(self, ui: Controls, label: str, options: Options[T], change: Callable[[T], object]) -> Markup:
        """The box, and a button for each option that has every typed word in it."""
        if len(options) < LONG:
            return Markup()

        def choose(value: T) -> None:
            del self._typed[label]
            change(value)

        typed = self._typed.get(label, "")
        name = f"Search: {label}"
        keep = partial(self._typed.__setitem__, label)
        shown = ui.field(name, typed, keep, name=name, placeholder="Search this menu", as_typed=True)
        wanted = [name_key(word) for word in typed.split()]
        if not wanted:
            return shown
        found = [(words, value) for words, value in options if all(word in name_key(words) for word in wanted)]
        buttons = [ui.button(words, partial(choose, value)) for words, value in found[:MOST_FOUND]]
        shown += stack(*buttons, css="rs-ways")
        if not 0 < len(found) <= MOST_FOUND:
            shown += quiet(f"{len(found)} match. Try a name and a word.")
        return shown
