"""Saving, opening, uploading and downloading scenarios."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..campaign.library import file_stem
from ..files.scenario_reader import open_draft, read_draft
from ..files.scenario_writer import dumps
from ..rules.scenario import Scenario
from ..views import records, report
from . import grid
from .controls import reveal
from .grid import Row
from .importer import SHEETS
from .page import ScenarioPage

BIN_SHOWN = 50


class LibraryPane:
    def __init__(self, page: ScenarioPage, take_roster: Callable[[bytes, str], None]) -> None:
        self._page, self._library, self._take_roster = page, page.store.library, take_roster
        ui = page.ui
        self._saved, self._binned = ui.grid(), ui.grid()
        self._none = ui.hint("Nothing is saved by name yet. The open scenario is always saved as you go.")
        self._bin = ui.column(ui.heading("Bin"), self._binned)
        self.box = ui.column(
            ui.row(
                ui.button("Save to library", self._save, primary=True),
                ui.button("New scenario", lambda: page.open(Scenario(system=page.scenario.system))),
                ui.upload("Upload…", f".yaml,.yml,{SHEETS}", self._upload),
            ),
            ui.row(
                ui.button("Download scenario", lambda: self._download("yaml", dumps(page.scenario))),
                ui.button("Chart page", lambda: self._download("html", report.report_page(page.playable()))),
                ui.button("Steps as CSV", lambda: self._download("csv", "\ufeff" + records.steps_csv(page.playable()))),
            ),
            ui.heading("Library"),
            self._none,
            self._saved,
            self._bin,
            css="rs-library",
        )

    def _download(self, suffix: str, text: str) -> None:
        self._page.bridge.download(f"{file_stem(self._page.scenario.title)}.{suffix}", text)

    def _upload(self, data: bytes, name: str) -> None:
        if Path(name).suffix.lower() in (".yaml", ".yml", ".json"):
            self._offer(read_draft(data, name), Path(name))
        else:
            self._take_roster(data, name)

    def _offer(self, scenario: Scenario, path: Path) -> None:
        self._page.offer_to_open(replace(scenario, title=scenario.title or path.stem))

    def _save(self) -> None:
        path, replaced = self._library.save(self._page.scenario)
        self._page.redraw()
        self._page.say(f"Saved as “{path.stem}”." + " The earlier one of that name is in the bin." * replaced)

    def _then_draw(self, action: Callable[[Path], object], path: Path) -> None:
        action(path)
        self._page.redraw()

    def draw(self) -> None:
        library = self._library
        saved, binned = library.saved(), library.binned()[:BIN_SHOWN]
        self._saved.show([self._saved_row(path) for path in saved])
        self._binned.show(
            [Row(path.name, [grid.text(path.stem), self._button("Restore", path, library.restore)]) for path in binned]
        )
        reveal(self._none, not saved)
        reveal(self._bin, binned)

    def _button(self, face: str, path: Path, action: Callable[[Path], object]) -> grid.Cell:
        return grid.button(face, f"{face} {path.stem}", partial(self._then_draw, action, path))

    def _saved_row(self, path: Path) -> Row:
        cells = [
            grid.entry(path.stem, f"Name of {path.stem}", partial(self._library.rename, path)),
            self._button("Open", path, lambda path: self._offer(open_draft(path), path)),
            self._button("Copy", path, self._library.duplicate),
            self._button("Delete", path, self._library.delete),
        ]
        return Row(path.name, cells)
