"""Saving, opening, uploading and downloading scenarios."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from markupsafe import Markup

from rulescore.campaign import library
from rulescore.campaign.folder import find_folder
from rulescore.core.files.scenario_reader import read_draft
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.live.live import Live, Notice
from rulescore.core.views import markup, records, report
from rulescore.sheets.cells import UTF8_MARK
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.toolbar import offer_to_open, retitle

BIN_SHOWN = 50  # the most files of the bin that are listed


class Library(FightView):
    """The campaign's saved encounters, and its bin."""

    def __init__(self, fight: Live) -> None:
        self._library = library.Library(find_folder())
        super().__init__(fight)

    def _upload(self, data: bytes, name: str) -> None:
        remarks: list[str] = []
        scenario = read_draft(data, name, remarks.append)
        offer_to_open(self.fight, replace(scenario, title=scenario.title or Path(name).stem))
        self._add_remarks(remarks)

    def _add_remarks(self, remarks: list[str]) -> None:
        """Add the reader's remarks on a file to the notice that opening it raised, or to a new notice."""
        if remarks:
            notice = self.fight.take_notice() or Notice("It is open.")
            self.say(replace(notice, items=remarks))

    def _offer_to_save(self) -> None:
        """Save, asking first if that would replace an encounter other than the one that was opened."""
        path = self._library.holding(self.fight.scenario.title)
        if path is None or self._library.was_opened(path):
            self._save()
            return
        answers = {"Keep both": self._save_beside, "Replace it": self._save, "Cancel": lambda: None}
        self.say(
            Notice(f"The library already has another encounter called “{self._library.title(path)}”.", answers=answers)
        )

    def _save(self) -> None:
        binned_before = len(self._library.binned())
        path = self._library.save(self.fight.scenario)
        title = self._library.title(path)
        if self._library.holding(self.fight.scenario.title) != path:
            retitle(self.fight, title)  # the file name was taken, so the library added a number
        words = f"Saved as “{title}”."
        if len(self._library.binned()) > binned_before:
            words += " Its earlier version is in the bin."
        self.say(words)

    def _save_beside(self) -> None:
        """Save under a numbered title, so that the other encounter stays."""
        retitle(self.fight, self._library.add(self.fight.scenario))
        self._save()

    def _open(self, path: Path) -> None:
        remarks: list[str] = []
        scenario = self._library.read(path, remarks.append)
        offer_to_open(self.fight, scenario, partial(self._library.note_opened, path))
        self._add_remarks(remarks)

    def _rename(self, path: Path, title: str) -> None:
        is_open = self._library.was_opened(path) and self._library.holding(self.fight.scenario.title) == path
        renamed = self._library.rename(path, title, self.say)
        if is_open:
            retitle(self.fight, self._library.title(renamed))

    def _delete(self, path: Path) -> None:
        title = self._library.title(path)
        self._library.delete(path)
        self.say(f"“{title}” is in the bin, below.")

    def draw(self, ui: Controls) -> Markup:
        fight = self.fight

        def button(verb: str, path: Path, action: Callable[[Path], object]) -> Markup:
            return ui.button(verb, partial(action, path), name=f"{verb} {self._library.title(path)}")

        def saved_row(_: int, path: Path) -> list[object]:
            title = self._library.title(path)
            return [
                ui.field("Name", title, partial(self._rename, path), name=f"Name of {title}"),
                button("Open", path, self._open),
                button("Copy", path, partial(self._library.duplicate, tell=self.say)),
                button("Delete", path, self._delete),
            ]

        def binned_row(_: int, path: Path) -> list[object]:
            return [self._library.title(path), button("Restore", path, self._library.restore)]

        def download(label: str, suffix: str, write: Callable[[], str]) -> Markup:
            name = f"{library.file_stem(fight.scenario.title)}.{suffix}"
            return ui.button(label, lambda: self.download(name, write()))

        parts = [
            row(
                ui.button("Save to library", self._offer_to_save, primary=True),
                ui.upload("Upload…", ".yaml,.yml,.json", self._upload),
            ),
            row(
                download("Download scenario", "yaml", lambda: dumps(fight.scenario)),
                download("Chart page", "html", lambda: report.report_page(fight.playable())),
                download("Steps as CSV", "csv", lambda: UTF8_MARK + records.steps_csv(fight.playable())),
            ),
            markup.heading("Library"),
        ]
        saved = self._library.saved()
        if saved:
            parts.append(ui.grid("saved", saved, saved_row))
        else:
            parts.append(markup.quiet("Your library is empty. Press Save to library to keep this encounter in it."))
        binned = self._library.binned()
        if binned:
            parts += [markup.heading("Bin"), ui.grid("binned", binned[:BIN_SHOWN], binned_row)]
        return stack(*parts, css="rs-library")
