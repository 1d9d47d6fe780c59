"""The GM prep page."""

from functools import partial
from pathlib import Path

import ipywidgets as w

from ...campaign.library import file_stem
from ...files.sheets import from_text
from ...rules.systems import SYSTEMS
from ...views import handouts
from ...views.redaction import for_players
from ..controls import Panes, Tabs
from ..importer import SHEETS, Importer
from ..library_pane import LibraryPane
from ..mistakes import Mistakes
from ..page import ScenarioPage
from .action_table import ActionTablePane
from .generator import GeneratorPane
from .roster_grid import RosterPane


class ImportPane:
    def __init__(self, page: ScenarioPage, importer: Importer) -> None:
        ui = page.ui
        self._pasted = ui.text("Or paste cells here, headings included", kind=w.Textarea, rows=6, css="")
        self.box = ui.column(
            ui.hint(
                "Bring in the group’s characters from an xlsx, xls, ods, csv or tsv file. It needs names, with Combat "
                "Actions or attributes: one character to a row, a column or a sheet. You see what was understood first."
            ),
            ui.row(ui.upload("Upload a spreadsheet…", SHEETS, importer.take)),
            self._pasted,
            ui.row(ui.button("Read the pasted cells", partial(self._paste, importer))),
        )

    def _paste(self, importer: Importer) -> None:
        importer.take_sheets([from_text(self._pasted.value, "Pasted cells")], "Pasted cells")

    def draw(self) -> None:
        """Nothing here depends on the scenario."""


class HandoutPane:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        makers = {"sheet": handouts.encounter_sheet, "cards": handouts.character_cards}

        def row(reader: str, players: bool) -> w.HBox:
            def download(kind: str) -> None:
                timeline = page.playable()
                title = (for_players(timeline) if players else timeline).scenario.title
                page.bridge.download(f"{file_stem(title)} - {reader} {kind}.html", makers[kind](timeline, players))

            return ui.row(*(ui.button(f"{reader} {kind}", partial(download, kind)) for kind in makers))

        references = (
            ui.button(f"{system.title} reference", partial(self._reference, name)) for name, system in SYSTEMS.items()
        )
        self.box = ui.column(
            ui.hint("Each handout is one HTML file that works offline. Open it and print, on A4 or Letter."),
            ui.heading("For you"),
            ui.hint("The sheet has the timeline, the roster and the cues. There is a card for each character."),
            row("GM", players=False),
            ui.heading("For the players"),
            ui.hint("Hidden combatants, GM notes and your spreadsheet’s other columns are not in these files at all."),
            ui.hint("Everyone else’s plans are shown. So are marks, unless they name or wait for someone hidden."),
            row("Players’", players=True),
            ui.heading("The rules on one page"),
            ui.row(*references),
        )

    def _reference(self, system: str) -> None:
        page = handouts.rules_reference(system, self._page.store.table)
        self._page.bridge.download(f"{SYSTEMS[system].title} reference.html", page)

    def draw(self) -> None:
        """Handouts are made when asked for."""


class Prep(ScenarioPage):
    name = "Prep"

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__(folder)
        self._importer, self._mistakes = Importer(self, self._show_roster), Mistakes(self)
        panes: Panes = {
            "Import": partial(ImportPane, self, self._importer),
            "Roster": partial(RosterPane, self),
            "Combat Actions": partial(GeneratorPane, self),
            "Action table": partial(ActionTablePane, self),
            "Library": partial(LibraryPane, self, self._importer.take),
            "Handouts": partial(HandoutPane, self),
        }
        self._tabs = Tabs(self.ui, panes)
        self.lay_out(*self.head, self._importer.box, self._tabs.box, self._mistakes.box)

    def _show_roster(self) -> None:
        self._tabs.picker.value = "Roster"

    def draw(self) -> None:
        self._importer.draw()
        self._tabs.draw()
        problems = self.store.problems
        self._mistakes.show("Before this encounter can be played or printed:" if problems else "", problems)
