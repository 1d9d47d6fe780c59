"""Where every answer appears: a sentence, a chart under it, and the detail."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from ...views import markup
from ...views.drawing import Figure
from ..controls import Controls, fill, reveal

AT_ONCE, SLICE = 1.0, 0.1  # seconds of work before the page is given a turn


class Job:
    """Long work done in slices, so that the page can show progress and hear Stop between them."""

    def __init__(self, items: Iterator[Any], size: int) -> None:
        self.size = size
        self.results: list[Any] = []
        self.running = True
        self._items = items

    @property
    def cut_short(self) -> bool:
        return not self.running and len(self.results) < self.size

    def work(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for item in self._items:
            self.results.append(item)
            if time.monotonic() > deadline:
                return
        self.running = False


class Stage:
    def __init__(self, ui: Controls) -> None:
        self._ui = ui
        self._jobs: dict[str, tuple[object, Job]] = {}  # each tab's last question, and the work on it
        self._tab = ""
        self.clicked: Callable[[float, float], None] | None = None
        self._answer, self._detail, self._caption, self._count = ui.html(), ui.html(), ui.html(), ui.html()
        self.chart, self._second = ui.chart(lambda x, y: self.clicked and self.clicked(x, y)), ui.chart()
        self._bar = ui.make(w.IntProgress, css="rs-progress-bar")
        self._progress = ui.row(self._bar, self._count, ui.button("Stop", self.stop), css="rs-hidden rs-transport")
        self._again = ui.row(ui.button("Run again", self._restart), css="rs-hidden")
        self._frames = ui.column(self.chart), ui.column(self._caption, self._second, css="rs-second")
        self.box = ui.column(self._progress, self._answer, self._again, *self._frames, self._detail, css="rs-main")

    def begin(self, tab: str) -> None:
        if tab != self._tab:
            self.cancel()
        self._tab, self.clicked = tab, None
        reveal(self._again, False)

    def show(
        self,
        answer: str,
        chart: Figure | None = None,
        detail: Markup | None = None,
        second: tuple[Markup, Figure] | None = None,
    ) -> None:
        if chart:
            self.chart.show(chart, answer)
        if second:
            self._second.show(second[1], second[0].striptags())
        fill(self._answer, Markup('<p class="rs-headline" role="status">{}</p>').format(answer))
        fill(self._detail, detail)
        fill(self._caption, second[0] if second else None)
        reveal(self._frames[0], chart)
        reveal(self._frames[1], second)

    def job(self, question: object, make: Callable[[], Job]) -> Job:
        """The work on this question, begun now unless it is the one that this tab last asked."""
        asked, job = self._jobs.get(self._tab, (None, None))
        if job is None or asked != question:
            self.cancel()
            job = make()
            self._jobs[self._tab] = question, job
            job.work(AT_ONCE)
            self._carry_on(job)
        reveal(self._again, job.cut_short)
        return job

    def _restart(self) -> None:
        self._jobs.pop(self._tab, None)
        self._ui.redraw()

    def _carry_on(self, job: Job) -> None:
        self._bar.max, self._bar.value = job.size, len(job.results)
        fill(self._count, markup.para(f"{len(job.results):,} of {job.size:,}"))
        reveal(self._progress, job.running)
        if job.running:
            asyncio.get_running_loop().call_later(0.01, self._ui.guard, self._slice, job)

    def _slice(self, job: Job) -> None:
        if job.running:
            job.work(SLICE)
            self._carry_on(job)
            if not job.running:
                self._ui.redraw()

    def cancel(self) -> None:
        for _, job in self._jobs.values():
            job.running = False
        reveal(self._progress, False)

    def stop(self) -> None:
        self.cancel()
        self._ui.redraw()
