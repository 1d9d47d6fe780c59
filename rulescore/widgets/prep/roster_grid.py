"""The whole roster in one editable grid."""

from functools import partial

from ...campaign.library import file_stem
from ...edits import plans, roster
from ...files import quantities
from ...files.headings import LABELS
from ...files.roster_writer import roster_csv, roster_xlsx
from ...files.vocabulary import Vocabulary
from ...rules.character import generated
from ...rules.problems import MAX_COMBATANTS
from ...rules.scenario import Combatant
from .. import grid
from ..controls import offer, reveal
from ..grid import Cell, Row
from ..page import ScenarioPage

ROWS_A_PAGE = 25
VIEWS = {
    "Main": ("side", "actions", "weapon", "plan", "hidden"),
    "Attributes": (
        "actions",
        "strength",
        "intelligence",
        "agility",
        "skill",
        "load",
        "athletics",
        "running",
        "quickdraw",
    ),
    "Notes and other columns": ("notes",),
}
YES_NO = [("no", "no"), ("yes", "yes")]


class RosterPane:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        self._view = ui.toggles(list(VIEWS), lambda _: ui.redraw())
        self._first = ui.dropdown("Rows", change=lambda _: ui.redraw(), css="")
        self._grid = ui.grid("rs-sheet")
        self._model, self._copies = (
            ui.dropdown("More like this one", css=""),
            ui.text("How many", value="6", css="rs-short"),
        )
        self._cloning = ui.row(self._model, self._copies, ui.button("Add copies", self._clone))
        self.box = ui.column(
            ui.row(self._view, self._first),
            self._grid,
            ui.row(
                ui.button("Add a combatant", partial(page.edit, roster.add, [Combatant("New combatant")])),
                ui.button("Export xlsx", lambda: self._export("xlsx", roster_xlsx(page.scenario.combatants))),
                # The mark tells Excel that the text is UTF-8.
                ui.button("Export csv", lambda: self._export("csv", "\ufeff" + roster_csv(page.scenario.combatants))),
            ),
            self._cloning,
        )

    def _export(self, suffix: str, data: bytes | str) -> None:
        self._page.bridge.download(f"{file_stem(self._page.scenario.title)} roster.{suffix}", data)

    def _clone(self) -> None:
        copies = quantities.whole(self._copies.value, 1, MAX_COMBATANTS, "the number of copies")
        self._page.edit(roster.clone, self._model.value, copies)

    def _set_plan(self, index: int, text: str) -> None:
        self._page.edit(plans.set_plans, {index: Vocabulary.of(self._page.scenario).split_steps(text)})

    def _cell(self, index: int, who: Combatant, key: str) -> Cell:
        page, label = self._page, f"{LABELS.get(key) or key.partition('.')[2]} of {who.name}"
        if key == "plan":
            wrong = next(filter(None, (page.problem("combatants", index, key, n) for n in range(len(who.plan)))), "")
            cell = grid.entry("; ".join(step.text for step in who.plan), label, partial(self._set_plan, index), wrong)
            return cell._replace(style="rs-long")
        value, change = roster.field_text(who, key), partial(page.edit, roster.set_field, index, key)
        if key in ("hidden", "quickdraw"):
            return grid.select(value, label, YES_NO, change)
        if key == "notes":
            return grid.entry(" ".join(value.splitlines()), label, change)._replace(style="rs-long")
        derived = generated(who) if key == "actions" else None
        note = "" if derived in (None, who.actions) else f"attributes give {derived}"
        return grid.entry(value, label, change, page.problem("combatants", index, key), note)

    def draw(self) -> None:
        people = self._page.scenario.combatants
        keys = ["name", *VIEWS[self._view.value]]
        if "notes" in keys:
            keys += dict.fromkeys(f"extra.{heading}" for who in people for heading, _ in who.extra)
        starts = range(0, len(people), ROWS_A_PAGE)
        first = offer(self._first, [(f"{n + 1} to {min(n + ROWS_A_PAGE, len(people))}", n) for n in starts]) or 0
        reveal(self._first, len(starts) > 1)
        rows = [
            Row(
                f"{index} {self._view.value}",
                [
                    *(self._cell(index, who, key) for key in keys),
                    grid.button("✕", f"Remove {who.name}", partial(self._page.edit, roster.remove, index)),
                ],
            )
            for index, who in enumerate(people[first : first + ROWS_A_PAGE], first)
        ]
        header = [
            "Plan (steps between semicolons)" if key == "plan" else LABELS.get(key) or key.partition(".")[2]
            for key in keys
        ]
        self._grid.show(rows, [*header, ""])
        offer(self._model, [(who.name, index) for index, who in enumerate(people)])
        reveal(self._cloning, people)
