"""Undo and redo."""

from collections import deque
from collections.abc import Callable

from ..rules.scenario import Scenario

UNDO_DEPTH = 200


class History:
    """Of whichever scenario `current` gives. `restore` puts another in its place."""

    def __init__(self, current: Callable[[], Scenario], restore: Callable[[Scenario], None]) -> None:
        self._current, self._restore = current, restore
        self.past: deque[Scenario] = deque(maxlen=UNDO_DEPTH)
        self.future: list[Scenario] = []

    def remember(self) -> None:
        """Called just before a change."""
        self.past.append(self._current())
        self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self._current())
            self._restore(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self._current())
            self._restore(self.future.pop())
