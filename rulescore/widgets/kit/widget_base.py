"""What anyone who knows ipywidgets expects of a widget, said once for all of ours."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, wraps
from typing import Any, TypeVar

import ipywidgets

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake

W = TypeVar("W", bound=ipywidgets.Widget)


def expect_live(widget: str, fight: object) -> None:
    """Refuse a `fight` that is not a live scenario, in words that name the widget."""
    if not isinstance(fight, Live):
        why = f"{widget} follows a live scenario, and was given a {type(fight).__name__}"
        raise Mistake(why, "Make one with fight = live(scenario), and give each widget that.")


def _taking_traits(init: Callable[..., None]) -> Callable[..., None]:
    """A constructor like `init`, which also takes any trait as a keyword, and checks its `fight`."""
    parameters = inspect.signature(init).parameters
    needs_fight = "fight" in parameters and parameters["fight"].default is not None

    @wraps(init)
    def construct(self: ipywidgets.Widget, *values: Any, **named: Any) -> None:
        others = [name for name in named if name not in parameters]
        traits = {name: named.pop(name) for name in others if self.has_trait(name)}
        given = dict(zip(parameters, (self, *values), strict=False)) | named
        if needs_fight and "fight" in given:
            expect_live(type(self).__name__, given["fight"])
        init(self, *values, **named)
        with self.hold_trait_notifications():  # so that their order does not matter
            for name, value in traits.items():
                setattr(self, name, value)

    return construct


class WidgetBase(ipywidgets.DOMWidget):
    """The base of all our widgets.

    A subclass's constructor also takes `layout=` or any other trait, and refuses a `fight` that is not live.
    Follow a fight with `watch`, and mark a part with `own`, so that `close` lets go of both.
    """

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        if "__init__" in vars(cls):
            cls.__init__ = _taking_traits(cls.__init__)  # type: ignore[method-assign]

    @cached_property
    def closing(self) -> ExitStack:
        """What is to be undone by `close`."""
        return ExitStack()

    def watch(self, fight: Live, watcher: Callable[[], None], first: bool = False) -> None:
        """Call `watcher` after each change, until this is closed."""
        if first:
            fight.watchers.insert(0, watcher)
        else:
            fight.watchers.append(watcher)
        self.closing.callback(fight.watchers.remove, watcher)

    def own(self, part: W) -> W:
        """Have the part, and all that it holds, closed with this widget. Returns the part."""
        self.closing.callback(part.close)
        for child in getattr(part, "children", ()):
            self.own(child)
        return part

    def close(self) -> None:
        self.closing.close()
        super().close()
