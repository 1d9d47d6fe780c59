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
from rulescore.sheets.cells import CODE_PAGES, NO_SAVED_VALUE, Sheet, from_text
from rulescore.sheets.importing import Imported, try_roster
from rulescore.sheets.roster_reader import KEEP, SheetRoster, find_roster, read_roster
from rulescore.sheets.roster_shapes import Found
from rulescore.sheets.workbooks import SUFFIXES, read_sheets
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.view import FightView

READ_AS = [*((label, key) for key, label in LABELS.items()), ("Only keep it", KEEP)]
PASTED = "Pasted cells"
WELCOME = (
    "Bring in the group’s characters from an xlsx, xls, ods, csv or tsv file. It needs names, with Combat Actions or "
    "attributes: one character to a row, a column or a sheet. You see what was understood first."
)


@dataclass
class _Pending:
    found: Found
    code_page: str
    read_as: Callable[[str], None] | None  # reads the file again, in another code page
    corrections: dict[str, str] = field(default_factory=dict)
    lenient: bool = False  # whether rows with problems are left out

    def correct(self, heading: str, key: str) -> None:
        self.corrections[heading] = key
        self.lenient = False  # other rows may now have the problems


class Importer(FightView):
    """Reads a roster from a spreadsheet."""

    _pasted = ""
    _pending: _Pending | None = None

    def take(self, data: bytes, name: str, code_page: str = "") -> None:
        self._take_sheets(read_sheets(data, name, code_page), name, partial(self.take, data, name))

    def _take_sheets(self, sheets: list[Sheet], name: str, read_as: Callable[[str], None] | None = None) -> None:
        found = find_roster(sheets, name)
        read_roster(found)  # refuses one past the limits before it is shown
        self._pending = _Pending(found, sheets[0].code_page, read_as)
        self.bring_into_view(".rs-import")

    def _paste(self) -> None:
        self._take_sheets([from_text(self._pasted, PASTED)], PASTED)

    def _attempt(self, pending: _Pending, replacing: bool) -> tuple[SheetRoster, Imported]:
        read = read_roster(pending.found, pending.corrections)
        # Plans may use any act of the campaign's table, which is cut down again to those that they do.
        acts = self.fight.acts | self.fight.scenario.pinned_costs
        scenario = replace(self.fight.scenario, pinned=tuple(acts.values()))
        result = try_roster(scenario, read, replacing)
        if pending.lenient:
            read = replace(read, entries=[entry for entry in read.entries if entry.who.name not in result.faulty])
            result = result._replace(scenario=try_roster(scenario, read, replacing).scenario)
        return read, result

    def _apply(self, pending: _Pending, replacing: bool) -> None:
        read, result = self._attempt(pending, replacing)
        if result.problems and not pending.lenient:
            raise ScenarioError(result.problems)
        if replacing and isinstance(self.fight, OpenScenario):
            self.fight.library.keep_safe(self.fight.scenario)
        self._pending = None
        self.fight.edit(lambda _: _as_own(result.scenario) if replacing else result.scenario)
        # A question about the edit is asked here, and would be missed from another tab.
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
        read, result = self._attempt(pending, replacing=False)
        sheets = Live(result.scenario).sheets if result.scenario.now else result.scenario.combatants
        people = [sheets[result.scenario.index_of(entry.who.name)] for entry in read.entries]
        here = {name_key(name) for name in self.fight.scenario.names}
        updated = sum(name_key(who.name) in here for who in people)
        summary = f"{count(len(people), 'character')}: {len(people) - updated} new, {updated} already here and updated."
        ready = people and (pending.lenient or not result.problems)

        choices = [
            ui.button("Add to the roster", partial(self._apply, pending, False) if ready else None, primary=True),
            ui.button("Replace the roster", partial(self._apply, pending, True) if ready else None),
            ui.button("Cancel the import", partial(setattr, self, "_pending", None)),
        ]
        findings = []
        if result.problems and (people or pending.lenient):
            lenient = partial(setattr, pending, "lenient")
            choices.append(ui.checkbox("Leave out the rows with problems", pending.lenient, lenient))
        if pending.code_page and pending.read_as:
            alphabets = [(words, code_page) for code_page, words in CODE_PAGES.items()]
            findings.append(row(ui.select("Read its letters as", alphabets, pending.code_page, pending.read_as)))
        if result.problems:
            findings.append(markup.notice("Correct a column here, or mend the sheet.", result.problems))
        if read.remarks:
            findings.append(markup.notice("Worth knowing:", read.remarks, Tone.PLAIN))
        if people:
            findings += [markup.para(summary, "rs-event"), markup.scrolling("Characters", roster_table(people))]
        return stack(
            markup.heading("Check what was understood. Nothing has changed yet."),
            row(*choices),
            tag("div", stack(*findings), _corrector(ui, read, pending), css="rs-import-panes"),
            css="rs-card rs-import",
        )


def _as_own(scenario: Scenario) -> Scenario:
    """An example's title and notes are not true of another roster."""
    for shipped in map(example, example_names()):
        if scenario.notes and scenario.notes == shipped.notes:
            return replace(scenario, notes="", title="" if scenario.title == shipped.title else scenario.title)
    return scenario


def _corrector(ui: Controls, read: SheetRoster, pending: _Pending) -> Markup:
    def cells(_: int, heading: str) -> list[Markup]:
        sample = clipped(read.samples.get(heading, "").replace(NO_SAVED_VALUE, "a formula"), 24)
        correct = partial(pending.correct, heading)
        chooser = ui.select("Read as", READ_AS, read.columns[heading], correct, name=f"Read {heading} as")
        return [heading + tag("small", sample), chooser]

    return ui.grid("columns", list(read.columns), cells, ["Column", "Read as"])
