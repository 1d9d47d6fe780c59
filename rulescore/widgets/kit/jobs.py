"""Long work done in slices, so that the page can show progress and be used between them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from markupsafe import Markup

from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView, View

T = TypeVar("T")


class Pace(NamedTuple):
    """How a job shares its time with the page, in seconds."""

    at_once: float = 0.25  # of work before the first drawing
    lull: float = 0.01  # of waiting after a drawing, before the work goes on
    slice: float = 0.04  # of work at a stretch
    rest: float = 0.002  # between slices, for the user's messages
    report: float = 0.4  # between drawings


class Job:
    """A widget's work on the question that it last asked. It pauses while the widget is out of sight."""

    def __init__(self, view: View, pace: Pace) -> None:
        self.pace = pace
        self.finished = self.stopped = False
        self._view = view
        self._question: object = None
        self._work: Iterator[Any] = iter(())
        self._latest: Any = None
        self._error: Exception | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._reported = 0.0

    @property
    def running(self) -> bool:
        return not (self.finished or self.stopped)

    def follow(self, question: object, begin: Callable[[], Iterator[T]]) -> T | None:
        """What the work on a question last yielded. It raises what the work raised.

        Call it in each drawing. A new question drops the old work, and calls `begin` for the new.
        """
        if question != self._question:
            self.drop()
            self._work = begin()
            self._question = question
            if self.pace.at_once:
                self._advance(self.pace.at_once)
        if self.running:
            self._book(self.pace.lull)
        if self._error:
            raise self._error
        latest: T | None = self._latest
        return latest

    def drop(self) -> None:
        """Forget the question and its work."""
        self._cancel()
        self._latest = self._question = self._error = None
        self.finished = self.stopped = False

    def progress(self, ui: Controls, share: float | None, words: str) -> Markup:
        """A bar with Stop or Carry on, until the work is finished. `share` is how much is done, if that is known."""
        if self.finished:
            return Markup()
        bar = tag("progress", value=share and round(share, 3), aria_label="Progress")
        if self.stopped:
            button = ui.button("Carry on", self._resume)
        else:
            button = ui.button("Stop", self._stop)
        return row(bar, tag("span", words), button, css="rs-working")

    def _stop(self) -> None:
        self._cancel()
        self.stopped = True

    def _resume(self) -> None:
        self.stopped = False

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _book(self, delay: float) -> None:
        """Have the next slice run after that many seconds."""
        self._cancel()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            # In a plain script there is no page to keep usable, and no lull to wait for.
            if self.pace.at_once:
                self._advance(float("inf"))
        else:
            self._timer = loop.call_later(delay, self._slice)

    def _advance(self, seconds: float) -> None:
        """Work for about that long, or to the end."""
        deadline = time.monotonic() + seconds
        try:
            for result in self._work:
                self._latest = result
                if time.monotonic() >= deadline:
                    return
            self.finished = True
        except Exception as error:
            # Kept for the next drawing, which knows how to show it.
            self.finished, self._error = True, error

    def _slice(self) -> None:
        """Work for one slice, redraw if it is time to, and book the next."""
        if not self._view.awake:
            self._view.redraw()  # which is put off until it is in sight, and then takes up the work again
            return
        self._advance(self.pace.slice)
        if self.finished or time.monotonic() > self._reported + self.pace.report:
            self._view.redraw()
            self._reported = time.monotonic()
        if self.running:
            self._book(self.pace.rest)


class BackgroundView(FightView):
    """A widget whose drawing takes long work."""

    pace = Pace()

    @cached_property
    def job(self) -> Job:
        return Job(self, self.pace)
