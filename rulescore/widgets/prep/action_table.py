"""The campaign's action table: search it, see what each act takes, and change it."""

from functools import lru_cache, partial

from ...campaign import action_table
from ...files import pinning
from ...files.cost_sheets import read_cost_table
from ...files.notation import read_cost
from ...files.quantities import with_unit
from ...files.spelling import write_cost
from ...files.workbooks import read_sheets
from ...rules import figures
from ...rules.problems import Mistake, ScenarioError
from ...rules.scenario import Combatant, Scenario
from ...rules.simulate import simulate
from ...rules.steps import Act, Cost, Step
from ...rules.words import act_key, count, listing, seconds
from ...views import markup
from ...views.drawing import clipped
from .. import grid
from ..controls import fill, reveal
from ..grid import Row
from ..importer import SHEETS
from ..page import ScenarioPage
from ..pickers import USES

MOST_SHOWN = 150


@lru_cache(maxsize=4096)
def _takes(system: str, clock: str, actions: int, row: Cost) -> str:
    """From the start of a turn, doing nothing else."""
    who = Combatant("anyone", actions=actions, plan=(Step(row.name, Act(row.name)),))
    try:
        end = simulate(Scenario(system=system, clock=clock, combatants=(who,), table=(row,))).steps[0].end
    except ScenarioError:
        return "over an hour"
    return "never" if end is None else seconds(end)


class ActionTablePane:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        self._search = ui.text("Search the acts", lambda _: ui.redraw(), continuous_update=True)
        self._name, self._amount = ui.text("New act"), ui.text("It takes", css="rs-short")
        self._unit = ui.dropdown("In", [("seconds", "s"), ("Actions", "actions")], css="")
        self._uses = ui.dropdown("It uses", USES, css="")
        self._grid, self._differs, self._found = ui.grid("rs-ruled rs-costs"), ui.html(), ui.html()
        update = ui.button("Use the table’s costs here", lambda: page.edit(pinning.updated, page.store.table))
        self._outdated = ui.column(self._differs, ui.row(update), css="rs-notice")
        going = (
            (c.name, f"+{c.figure}", c.group, row["source"])
            for c, row in zip(figures.hard_going().values(), figures.rows("movement"), strict=True)
        )
        self.box = ui.column(
            self._outdated,
            ui.row(
                self._name,
                self._amount,
                self._unit,
                self._uses,
                ui.button("Add act", self._add),
                ui.upload("Import a table…", SHEETS, self._import),
            ),
            ui.row(self._search),
            self._found,
            self._grid,
            ui.heading("Hard going"),
            ui.hint("In Phases, each adds to the cost of every 6 ft: move 18 ft (low crouch, uphill)."),
            ui.html(markup.table(["Condition", "Actions", "Group", "Source"], going)),
        )

    def _save(self, changes: dict[str, Cost | None]) -> None:
        store = self._page.store
        rows = action_table.own_rows(store.folder) | changes
        action_table.save_own_rows(store.folder, {key: row for key, row in rows.items() if row})
        store.read_table()
        # A plan may have been waiting for one of these acts.
        store.edit(lambda scenario: scenario)

    def _put(self, name: str, text: str) -> None:
        self._save({act_key(name): read_cost(name, text)})

    def _override(self, row: Cost, text: str) -> None:
        own = action_table.own_rows(self._page.store.folder).get(act_key(row.name))
        cost = read_cost(row.name, text)
        self._save(
            {act_key(row.name): Cost(row.name, cost.price, own.uses if own and cost.uses is None else cost.uses)}
        )

    def _add(self) -> None:
        self._put(self._name.value, f"{with_unit(self._amount.value, self._unit.value)}, {self._uses.value}")
        self._search.value, self._name.value = self._name.value, ""

    def _import(self, data: bytes, name: str) -> None:
        rows = read_cost_table(read_sheets(data, name), name)
        changed = [
            row.name
            for key, row in rows.items()
            if key in self._page.store.table and self._page.store.table[key].price != row.price
        ]

        def apply() -> None:
            self._save(dict(rows))
            self._page.say(f"The action table now has your {count(len(rows), 'act')}.")

        words = f"{name} has {count(len(rows), 'act')}. " + (
            f"It changes the cost of: {clipped(listing(changed), 300)}." if changed else "It changes no cost."
        )
        self._page.prompt.ask(words, {"Add them to the table": apply, "Cancel": lambda: None})

    def _speeds(self) -> dict[int, list[str]]:
        """Characters with the same Combat Actions take the same time."""
        speeds: dict[int, list[str]] = {}
        for who in self._page.scenario.combatants:
            try:
                speeds.setdefault(self._page.system.grant(who), []).append(who.name)
            except Mistake:
                continue
        return dict(sorted(speeds.items()))

    def draw(self) -> None:
        scenario, table, speeds = self._page.scenario, self._page.store.table, self._speeds()
        groups = {act_key(row["action"]): row["group"] for row in figures.rows("actions")}
        words = self._search.value.casefold().split()
        found = {
            key: row
            for key, row in table.items()
            if all(w in f"{row.name} {groups.get(key, '')} {row.source}".casefold() for w in words)
        }
        rows = []
        for key, row in list(found.items())[:MOST_SHOWN]:
            shipped = figures.actions().get(key)
            undo = None if row is shipped else partial(self._save, {key: None})
            face = "Reset" if shipped else "Delete"
            cells = [
                grid.text(row.name),
                grid.entry(write_cost(Cost(row.name, row.price)), f"Cost of {row.name}", partial(self._override, row)),
                grid.text(listing(sorted(row.uses or ())) or "neither"),
                grid.text(row.source),
                *(grid.text(_takes(scenario.system, scenario.clock, actions, row)) for actions in speeds),
                grid.button(face, f"{face} {row.name}", undo) if undo else grid.text(""),
            ]
            rows.append(Row(key, cells))
        names = (
            clipped(", ".join(group), 40) + f" ({actions})" * self._page.system.has_actions
            for actions, group in speeds.items()
        )
        self._grid.show(rows, ["Act", "Cost in Actions", "Uses", "Source", *names, ""])
        fill(
            self._found,
            markup.para(
                f"Showing {len(rows)} of {count(len(table), 'act')}. "
                f"Times run from the start of a {self._page.system.turn}.",
                "rs-quiet",
            ),
        )
        stale = [
            f"{old.name}: {old.price} here, {new.price} in the table" for old, new in pinning.outdated(scenario, table)
        ]
        fill(
            self._differs,
            markup.para("This scenario keeps the costs that it was made with:") + markup.part("bullets", stale),
        )
        reveal(self._outdated, stale)
