"""Showing what was understood of a spreadsheet, before anything is changed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from markupsafe import Markup

from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files.examples import example, example_names
from rulescore.core.live.live import Live
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, name_key
from rulescore.core.notation.fields import LABELS
from rulescore.core.views import markup
from rulescore.core.views.drawing import clipped
from rulescore.core.views.markup import Tone, tag
from rulescore.core.views.people import roster_table
from rulescore.sheets.cells import CODE_PAGES, NO_SAVED_VALUE
from rulescore.sheets.importing import Imported, try_roster
from rulescore.sheets.roster_reader import KEEP, SheetRoster, find_roster, read_roster
from rulescore.sheets.roster_shapes import Found
from rulescore.sheets.workbooks import SUFFIXES, read_sheets
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.view import FightView

READ_AS = [*((label, key) for key, label in LABELS.items()), ("Only keep it", KEEP)]
WELCOME = (
    "Bring in your group’s characters from a spreadsheet (xlsx, xls, ods, csv or tsv). Each needs a name, and Combat "
    "Actions or attributes. You can check it all before anything changes."
)


@dataclass
class _Pending:
    """A spreadsheet that has been read and not yet imported, with the user's corrections."""

    found: Found  # the roster's cells, as located in the spreadsheet
    code_page: str  # the text encoding that it was read in, if it is not Unicode
    reread: Callable[[str], None]  # reads the file again, in another code page
    corrections: dict[str, str] = field(default_factory=dict)  # what to read each column as, by its heading
    leaving_out: bool = False  # whether rows with problems are left out

    def correct(self, heading: str, key: str) -> None:
        self.corrections[heading] = key
        self.leaving_out = False  # other rows may now have the problems


class Importer(FightView):
    """Reads a roster from a spreadsheet."""

    _pasted = ""
    _pending: _Pending | None = None

    def take(self, data: bytes, name: str, code_page: str = "") -> None:
        """Read a file, and show what was understood of it."""
        sheets = read_sheets(data, name, code_page)
        found = find_roster(sheets, name)
        read_roster(found)  # raises if the roster is too large, before any preview
        self._pending = _Pending(found, sheets[0].code_page, partial(self.take, data, name))
        self.bring_into_view(".rs-import")

    def _paste(self) -> None:
        self.take(self._pasted.encode(errors="replace"), "Pasted cells", "utf-8")

    def _attempt(self, pending: _Pending, replacing: bool) -> tuple[SheetRoster, Imported]:
        """The rows that would be imported, and the scenario that they would give. Nothing is changed."""
        read = read_roster(pending.found, pending.corrections)
        # Imported plans may use any act of the campaign's table, so copy all their costs into the scenario.
        # `fight.edit` later drops those that no plan uses.
        acts = self.fight.acts | self.fight.scenario.pinned_costs
        scenario = replace(self.fight.scenario, pinned=tuple(acts.values()))
        result = try_roster(scenario, read, replacing)
        if pending.leaving_out:
            read = replace(read, entries=[entry for entry in read.entries if entry.who.name not in result.faulty])
            result = result._replace(scenario=try_roster(scenario, read, replacing).scenario)
        return read, result

    def _apply(self, pending: _Pending, replacing: bool) -> None:
        read, result = self._attempt(pending, replacing)
        if result.problems and not pending.leaving_out:
            raise ScenarioError(result.problems)
        if replacing and isinstance(self.fight, OpenScenario):
            self.fight.library.keep_safe(self.fight.scenario)
        self._pending = None
        imported = _without_example_text(result.scenario) if replacing else result.scenario
        self.fight.edit(lambda _: imported)
        # If the edit has raised a question, stay on this tab, where it is asked.
        if self.fight.notice is None:
            self.fight.choose(None, tab="Roster")
        self.say(f"Imported {count(len(read.entries), 'character')}. Undo takes that back.")

    def draw(self, ui: Controls) -> Markup:
        if self._pending:
            return self._preview(ui, self._pending)
        label = "Or paste cells here, headings included"
        return stack(
            markup.quiet(WELCOME),
            row(ui.upload("Upload a spreadsheet…", ",".join(SUFFIXES), self.take)),
            ui.field(label, self._pasted, partial(setattr, self, "_pasted"), lines=6),
            row(ui.button("Read the pasted cells", self._paste)),
            css="rs-library",
        )

    def _preview(self, ui: Controls, pending: _Pending) -> Markup:
        """What the import would do, with the buttons that do it."""
        read, result = self._attempt(pending, replacing=False)
        ready = read.entries and (pending.leaving_out or not result.problems)
        add = replace_all = None
        if ready:
            add = partial(self._apply, pending, replacing=False)
            replace_all = partial(self._apply, pending, replacing=True)
        choices = [
            ui.button("Add to the roster", add, primary=True),
            ui.button("Replace the roster", replace_all),
            ui.button("Cancel the import", partial(setattr, self, "_pending", None)),
        ]
        if result.problems and (read.entries or pending.leaving_out):
            tick = partial(setattr, pending, "leaving_out")
            choices.append(ui.checkbox("Leave out the rows with problems", pending.leaving_out, tick))
        findings = []
        if pending.code_page:
            alphabets = [(words, code_page) for code_page, words in CODE_PAGES.items()]
            findings.append(row(ui.select("Read its letters as", alphabets, pending.code_page, pending.reread)))
        if result.problems:
            findings.append(markup.notice("Change what a column is read as, or fix the spreadsheet.", result.problems))
        remarks = read.remarks.copy()
        for event in result.scenario.events:
            if event.at.untimed and event not in self.fight.scenario.events:
                remarks.append(f"Nothing sets off “{event.subject}”, so it will come when you say so, at the Table.")
        if remarks:
            findings.append(markup.notice("Worth knowing:", remarks, Tone.PLAIN))
        if read.entries:
            findings.append(self._characters(read, result.scenario))
        return stack(
            markup.heading("Check what was understood. Nothing has changed yet."),
            row(*choices),
            tag("div", stack(*findings), _corrector(ui, read, pending), css="rs-import-panes"),
            css="rs-card rs-import",
        )

    def _characters(self, read: SheetRoster, imported: Scenario) -> Markup:
        """The spreadsheet's characters as they would be once imported, under a count of how many are new."""
        everyone = imported.combatants
        if imported.now:
            everyone = Live(imported).sheets  # with their figures at the Table's clock
        people = [everyone[imported.index_of(entry.who.name)] for entry in read.entries]
        existing = set(map(name_key, self.fight.scenario.names))
        updated = sum(name_key(who.name) in existing for who in people)
        summary = f"{count(len(people), 'character')}: {len(people) - updated} new, {updated} already here and updated."
        return markup.para(summary, "rs-event") + markup.scrolling("Characters", roster_table(people))


def _without_example_text(scenario: Scenario) -> Scenario:
    """The scenario without an example's notes and title, which are not true of another roster."""
    for shipped in map(example, example_names()):
        if scenario.notes and scenario.notes == shipped.notes:
            scenario = replace(scenario, notes="")
            if scenario.title == shipped.title:
                return replace(scenario, title="")
    return scenario


def _corrector(ui: Controls, read: SheetRoster, pending: _Pending) -> Markup:
    """A grid of the spreadsheet's columns, each with a sample and a list of what to read it as."""

    def cells(_: int, heading: str) -> list[Markup]:
        sample = clipped(read.samples.get(heading, "").replace(NO_SAVED_VALUE, "a formula"), 24)
        correct = partial(pending.correct, heading)
        chooser = ui.select("Read as", READ_AS, read.columns[heading], correct, name=f"Read {heading} as")
        return [heading + tag("small", sample), chooser]

    return ui.grid("columns", list(read.columns), cells, ["Column", "Read as"])
