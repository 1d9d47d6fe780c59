"""The app: links along the top, and under them one notebook at a time, all in one kernel."""

import asyncio
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from urllib.parse import quote, unquote

from markupsafe import Markup

from rulescore.app.notebooks import run_notebook
from rulescore.campaign.folder import find_folder, in_order, unnumbered
from rulescore.campaign.open_scenario import campaign
from rulescore.core.model.problems import ScenarioError
from rulescore.core.views.markup import notice, tag
from rulescore.paths import NOTEBOOKS
from rulescore.widgets.kit.address import address
from rulescore.widgets.kit.assets import load_plotly
from rulescore.widgets.kit.controls import Control, Controls
from rulescore.widgets.kit.layout import Deck, Stack
from rulescore.widgets.kit.view import Html, View

WIDGETS_AT_A_TIME = 8  # a long notebook is shown in batches of this size, so that its top appears quickly
# Matches "rules-new-3fa9c1": the new version that `lay_out` puts beside a notebook which the user has edited.
UPGRADE_COPY = re.compile(r"-new-[0-9a-f]{6}$")


def _label(stem: str) -> str:
    """`3-aim-and-fire` as `3 Aim and fire`."""
    # The pattern matches a letter, so this capitalises the first letter even after a number.
    return re.sub(r"[^\W\d]", lambda letter: letter[0].upper(), stem.replace("-", " "), count=1)


def _stopped(path: Path, error: Exception) -> Markup:
    """What is shown in place of the rest of a notebook, when one of its cells fails."""
    text = (
        f"{path.name} stops here. If you edited that notebook, mend it in JupyterLab; "
        "or rename it and start Rulescore again, which brings back the original."
    )
    if isinstance(error, ScenarioError):
        return notice(text, error.problems)
    return notice(text, [f"{type(error).__name__}: {error}"])


class Page(Stack):
    """One notebook, run a few cells at a time so that its top shows soon."""

    def __init__(self, notebooks: Path, name: str, css: str) -> None:
        super().__init__(css=css)
        self._path = notebooks / f"{name}.ipynb"
        self._widgets = run_notebook(self._path, folder=name.removesuffix(self._path.stem))
        self._show_next_batch()

    def _show_next_batch(self) -> None:
        batch = []
        try:
            for widget in islice(self._widgets, WIDGETS_AT_A_TIME):
                batch.append(widget)
        except Exception as error:
            # The cells are the user's, and may raise anything.
            batch.append(Html(_stopped(self._path, error)))
        self.children = (*self.children, *batch)
        if len(batch) == WIDGETS_AT_A_TIME:
            # There may be more. Pause for 0.3 s, so that this batch can reach the browser first.
            asyncio.get_running_loop().call_later(0.3, self._show_next_batch)


class _Links(View):
    """The links along the top. Their script tells `App.go` of every change in the browser's address."""

    def __init__(self, app: "App") -> None:
        self._app = app
        super().__init__(campaign())

    def draw(self, ui: Controls) -> Markup:
        app = self._app
        section = app.deck.shown.partition("/")[0]
        links = [self._link(text, app.pages_in(name)[0], name == section) for text, name in app.sections.items()]
        theme = tag("button", "Theme", type="button", css="rs-theme", title="Switch between light and dark")
        title = next((f"{text} · " for text, name in app.sections.items() if name == section), "")
        key = ui.add("address", Control("address", "Address", app.go))
        parts = tag("b", "Rulescore"), *links, theme
        bar = tag("nav", *parts, css="rs-nav", aria_label="Pages", data_key=key, data_address=f"{title}Rulescore")
        return bar + self._lesson_links(section)

    def _link(self, text: str, page: str, current: bool) -> Markup:
        return tag("a", text, href=f"#{quote(page)}", aria_current="page" if current else None)

    def _lesson_links(self, section: str) -> Markup:
        """A second row of links, for a section that is a folder of lessons."""
        pages = self._app.pages_in(section)
        if len(pages) < 2:
            return Markup()
        from rulescore.learn.course import finished_lessons

        finished = finished_lessons(find_folder())
        links = []
        for page in pages:
            stem = page.rpartition("/")[2]
            text = _label(stem)
            if stem in finished:
                text += " ✓"
            links.append(self._link(text, page, page == self._app.deck.shown))
        return tag("nav", *links, css="rs-nav rs-subnav", aria_label="Lessons")


class App(Stack):
    """The whole app, which runs a notebook's cells when its page is first shown.

    `sections` gives each link's notebook, or folder of notebooks. Those in `wide` fill the window, and those in
    `unlisted` can be opened but have no link.
    """

    def __init__(
        self, sections: Mapping[str, str], first: str, wide: tuple[str, ...] = (), unlisted: tuple[str, ...] = ()
    ) -> None:
        self.sections = sections
        self._first = first
        self._wide = wide
        self._unlisted = unlisted
        self._notebooks = find_folder() / "notebooks"
        if not self._notebooks.is_dir():
            self._notebooks = NOTEBOOKS
        self.deck = Deck()
        load_plotly()
        super().__init__(_Links(self), self.deck, css="rs-app")

    def pages_in(self, section: str) -> list[str]:
        """The notebooks in a section's folder or, if it is not a folder, the section's one notebook."""
        if not section:
            return [section]
        paths = sorted((self._notebooks / section).glob("*.ipynb"), key=in_order)
        return [f"{section}/{path.stem}" for path in paths if not UPGRADE_COPY.search(path.stem)] or [section]

    def go(self, fragment: str) -> None:
        """Shows the page named by the part of the URL after #: "page", or "page?payload".

        Only the pages of `sections` and `unlisted` can be opened, because a link may come from a stranger.
        """
        pages = [page for section in (*self.sections.values(), *self._unlisted) for page in self.pages_in(section)]
        # A mail program may have percent-encoded any of it, even the question mark.
        name = unquote(fragment)
        address.payload = ""
        if name not in pages:
            name, _, address.payload = name.partition("?")
        if name not in pages:
            # An old link may have a lesson's former number. If nothing matches, show the first page.
            name = next((page for page in pages if unnumbered(page) == unnumbered(name)), self._first)
        css = "rs-wide-page" if name in self._wide else "rs-narrow"
        self.deck.show(name, lambda: Page(self._notebooks, name, css))
