"""The whole roster in one editable grid."""

from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.campaign.library import file_stem
from rulescore.core.edits import plans, roster, scenes
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import MAX_COMBATANTS
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.fields import LABELS
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import ATTRIBUTES, generated
from rulescore.core.views.markup import tag
from rulescore.sheets.cells import UTF8_MARK
from rulescore.sheets.plan_cells import read_plan, write_plan
from rulescore.sheets.roster_writer import carried_headings, roster_csv, roster_xlsx
from rulescore.widgets.combatants import remove_combatant
from rulescore.widgets.field_control import NEWCOMER, field_control
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.kit.view import FightView

ROWS_A_PAGE = 25
NOTES = "Notes and other columns"
# The sets of columns to choose among, each as the keys of its fields.
COLUMNS = {
    "Main": ("side", "actions", "weapon", "plan", "hidden"),
    "Attributes": ("actions", *ATTRIBUTES, "athletics", "running", "quickdraw"),
    "Ground": ("position", "posture", "cover", "falls"),
    "Wounds": ("actions", "hits", "to_hit"),
    "Weapon": ("weapon", "weapon.capacity", "weapon.loaded", "weapon.reload", "weapon.rate", "weapon.burst"),
    "Sidearm": ("sidearm", "sidearm.capacity", "sidearm.loaded", "sidearm.reload", "sidearm.rate"),
    NOTES: ("notes",),
}
# The CSS class that sets a text box's width, by the key of its field.
WIDTHS = {"name": "rs-name", "plan": "rs-long", "notes": "rs-long"} | dict.fromkeys(("side", *fields.GUNS), "rs-words")


def _label(key: str) -> str:
    """A column's heading. A key such as "extra.Player" is an imported column, whose heading is "Player"."""
    return LABELS.get(key) or key.removeprefix("extra.")


class Roster(FightView):
    """Everyone's figures and plans, with copies and export."""

    _columns = "Main"
    _first = 0  # the place in the roster of the page's first row

    def draw(self, ui: Controls) -> Markup:
        people = self.fight.sheets
        add = ui.button("Add a combatant", self._add)
        if not people:
            return row(add)
        keys = ["name", *COLUMNS[self._columns]]
        if self._columns == NOTES:
            keys += [f"extra.{heading}" for heading in carried_headings(people)]
        starts = range(0, len(people), ROWS_A_PAGE)
        first = min(self._first, starts[-1])
        self._first = first
        choosers = [ui.toggles("Columns", same(COLUMNS), self._columns, partial(setattr, self, "_columns"))]
        if len(starts) > 1:
            pages = [(f"{start + 1} to {min(start + ROWS_A_PAGE, len(people))}", start) for start in starts]
            choosers.append(ui.select("Rows", pages, first, partial(setattr, self, "_first")))

        def cells(place: int, who: Combatant) -> list[Markup]:
            index = first + place
            remove = ui.button("✕", partial(remove_combatant, self, index), name=f"Remove {who.name}")
            return [*(self._cell(ui, index, who, key) for key in keys), remove]

        copying: dict[str, Any] = {"More like this one": same(self.fight.scenario.names), "How many": "6"}
        exports = [ui.button(f"Export {suffix}", partial(self._export, suffix)) for suffix in ("xlsx", "csv")]
        header = [*map(_label, keys), ""]
        return stack(
            row(*choosers),
            ui.grid(f"from {first}", people[first : first + ROWS_A_PAGE], cells, header, css="rs-sheet"),
            row(add, *exports),
            ui.form("copies", copying, "Add copies", self._copy, css="rs-copies"),
            css="rs-fitting",
        )

    def _cell(self, ui: Controls, index: int, who: Combatant, key: str) -> Markup:
        label = _label(key)
        # On a phone there are no column headings, so each cell has its own.
        caption = tag("small", label, css="rs-cell-label", aria_hidden="true")
        if key == "plan":
            return caption + self._plan(ui, index, who)
        note = ""
        if key == "actions" and generated(who) not in (None, who.actions):
            note = f"attributes give {generated(who)}"
        name = f"{label} of {who.name}"
        width = "rs-words" if key.startswith("extra.") else WIDTHS.get(key, "")
        return caption + field_control(ui, self.fight, index, who, key, label, name, note=note, css=width)

    def _plan(self, ui: Controls, index: int, who: Combatant) -> Markup:
        """The box for a whole plan, with the first of its mistakes below it."""

        def write(text: str) -> None:
            self.fight.edit(plans.set_plans, {index: read_plan(text, Vocabulary.of(self.fight.scenario))})

        def mend(step: int, hint: str) -> None:
            texts = [planned.text for planned in who.plan]
            texts[step] = hint
            self.fight.edit(plans.set_plans, {index: texts})

        text = write_plan(who.plan, between="; ")
        box = ui.field(
            "plan",
            text,
            write,
            name=f"Plan of {who.name}",
            placeholder="kneel; move 12 ft",
            lines=text.count("\n") + 1,
            css=WIDTHS["plan"],
        )
        for step in range(len(who.plan)):
            problem = self.fight.problem("combatants", index, "plan", step)
            if problem:
                return box + ui.explain(problem, partial(mend, step))
        return box

    def _add(self) -> None:
        self.fight.edit(roster.add, [NEWCOMER])
        names = self.fight.scenario.names
        self._first = len(names)  # `draw` lowers this to the start of the last page, where the newcomer is
        self.fight.choose(names[-1])
        self.focus_on(f"Name of {names[-1]}")

    def _copy(self, answers: dict[str, Any]) -> None:
        copies = quantities.whole(answers["How many"], 1, MAX_COMBATANTS, "the number of copies")
        self.fight.edit(roster.clone, self.fight.scenario.index_of(answers["More like this one"]), copies)

    def _export(self, suffix: str) -> None:
        scenario = self.fight.scenario
        name = f"{file_stem(scenario.title)} roster.{suffix}"
        people = scenario.combatants
        if scenario.in_play:
            people = scenes.as_they_are(self.fight.playable())
            self.say("The file has everyone as they now are at the Table, without their plans.")
        if suffix == "xlsx":
            self.download(name, roster_xlsx(people))
        else:
            self.download(name, UTF8_MARK + roster_csv(people))
