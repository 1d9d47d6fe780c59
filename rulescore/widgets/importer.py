"""Showing what was understood of a spreadsheet, before anything is changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..edits.importing import Imported, try_roster
from ..files.headings import LABELS
from ..files.roster_reader import KEEP, Roster, find_roster, read_roster
from ..files.roster_shapes import Found
from ..files.scenario_reader import SPREADSHEETS
from ..files.sheets import NO_SAVED_VALUE, Sheet
from ..files.workbooks import read_sheets
from ..rules.problems import ScenarioError
from ..rules.scenario import Scenario
from ..rules.words import count, name_key
from ..views import markup
from ..views.drawing import clipped
from ..views.people import roster_table
from . import grid
from .controls import fill, reveal
from .grid import Row
from .page import ScenarioPage

SHEETS = ",".join([*SPREADSHEETS, ".txt"])
READ_AS = [*((label, key) for key, label in LABELS.items()), ("Only keep it", KEEP)]


class Importer:
    def __init__(self, page: ScenarioPage, applied: Callable[[], None] = lambda: None) -> None:
        self._page, self._applied = page, applied
        self._found: Found | None = None
        self._corrections: dict[str, str] = {}
        self.box = page.ui.column(css="rs-card rs-hidden")

    def _build(self) -> None:
        ui = self._page.ui
        self._columns, self._preview, self._remarks = ui.grid(), ui.html(), ui.html()
        self._lenient = ui.checkbox("Leave out the rows with problems", lambda _: ui.redraw())
        self._add = ui.button("Add to the roster", partial(self._apply, False), primary=True)
        self._replace = ui.button("Replace the roster", partial(self._apply, True))
        columns = ui.column(self._columns, css="rs-import-columns")
        self.box.children = (
            ui.heading("Check what was understood. Nothing has changed yet."),
            ui.row(self._add, self._replace, ui.button("Cancel the import", self._close), self._lenient),
            ui.row(columns, ui.column(self._remarks, self._preview, css="rs-main"), css="rs-columns"),
        )

    def take(self, data: bytes, name: str) -> None:
        self.take_sheets(read_sheets(data, name), name)

    def take_sheets(self, sheets: list[Sheet], name: str) -> None:
        found = find_roster(sheets, name)
        read_roster(found)  # refuses one past the limits before it is shown
        if not self.box.children:
            self._build()
        self._found, self._corrections = found, {}
        with self._page.ui.quietly():
            self._lenient.value = False
        self._page.redraw()

    def _close(self) -> None:
        self._found = None
        self._page.redraw()

    def _attempt(self, replacing: bool) -> tuple[Roster, Imported]:
        assert self._found
        read, store = read_roster(self._found, self._corrections), self._page.store
        # Plans may use any act of the campaign's table, which is cut down again to those that they do.
        scenario: Scenario = replace(store.scenario, table=tuple((store.table | store.scenario.table_costs).values()))
        result = try_roster(scenario, read, replacing)
        if self._lenient.value:
            read = replace(read, entries=[entry for entry in read.entries if entry.who.name not in result.faulty])
            result = result._replace(scenario=try_roster(scenario, read, replacing).scenario)
        return read, result

    def _apply(self, replacing: bool) -> None:
        read, result = self._attempt(replacing)
        if result.problems and not self._lenient.value:
            raise ScenarioError(result.problems)
        if replacing:
            self._page.store.library.keep_safe(self._page.scenario)
        self._found = None
        self._page.store.edit(lambda _: result.scenario)
        self._applied()
        self._page.say(f"Imported {count(len(read.entries), 'character')}. Undo takes that back.")

    def draw(self) -> None:
        reveal(self.box, self._found)
        if self._found is None:
            return
        read, result = self._attempt(replacing=False)
        rows = [
            Row(
                heading,
                [
                    grid.text(heading, clipped(read.samples.get(heading, "").replace(NO_SAVED_VALUE, "a formula"), 24)),
                    grid.select(key, f"Read {heading} as", READ_AS, partial(self._corrections.__setitem__, heading)),
                ],
            )
            for heading, key in read.columns.items()
        ]
        self._columns.show(rows, ["Column", "Read as"])
        here = {name_key(name) for name in self._page.scenario.names}
        people = [result.scenario.combatant(entry.who.name) for entry in read.entries]
        updated = sum(name_key(who.name) in here for who in people)
        summary = f"{count(len(people), 'character')}: {len(people) - updated} new, {updated} already here and updated."
        fill(self._preview, markup.para(summary, "rs-event") + markup.scrolling("Characters", roster_table(people)))
        wrong = markup.part("notice", "Mend these in the sheet, or correct a column.", result.problems)
        remarks = markup.part("notice", "Worth knowing:", read.remarks, "") if read.remarks else None
        fill(self._remarks, (wrong + (remarks or "")) if result.problems else remarks)
        reveal(self._lenient, result.problems)
        self._add.disabled = self._replace.disabled = not people or (bool(result.problems) and not self._lenient.value)
