"""What the learning pages share: their links, and the player's progress."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as w
from markupsafe import Markup

from ...campaign.autosave import Damaged
from ...learn.course import LESSONS
from ...learn.progress import Progress, read_progress, save_progress
from ...views import markup
from .. import navigation
from ..controls import fill
from ..page import Page


class LearnPage(Page):
    name = "Learn"
    css = "rs-narrow"

    def __init__(self, notebook: str, folder: str | Path | None) -> None:
        super().__init__(folder, identity=notebook)
        self._notebook = notebook
        self._links, self._trouble = self.ui.html(), self.ui.html()
        self.progress = self._read()

    def _read(self) -> Progress:
        try:
            return read_progress(self.folder)
        except Damaged as damaged:
            fill(self._trouble, markup.part("notice", damaged.about("Your progress"), damaged.error.problems))
            return Progress()

    def remember(self, change: Callable[[Progress], object]) -> None:
        # Read afresh, since another tab may have added to it.
        self.progress = self._read()
        change(self.progress)
        save_progress(self.folder, self.progress)

    def lay_out(self, *children: w.Widget) -> None:
        super().lay_out(self._links, self._trouble, self.message, *children)

    def redraw(self) -> None:
        super().redraw()
        done = self.progress.lessons
        pages = {
            f"{n} {each.short}{' ✓' * (each.notebook in done)}": each.notebook for n, each in enumerate(LESSONS, 1)
        }
        pages |= {"Drills": "drills", "Exercises": "exercises"}
        links = (navigation.link(words, f"lessons/{name}", name == self._notebook) for words, name in pages.items())
        fill(
            self._links,
            Markup('<nav class="rs-nav rs-subnav" aria-label="Lessons">{}</nav>').format(Markup("").join(links)),
        )
