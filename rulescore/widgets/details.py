"""The form for one combatant's figures."""

from functools import partial

import ipywidgets as w

from ..edits import roster
from ..files import fields
from ..rules import figures
from .controls import TextField, offer, reveal
from .page import ScenarioPage
from .planner import Desk

# The fields that each system reads.
FIGURES = {
    "phases": ("actions", "skill", "load", "strength", "agility", "intelligence"),
    "rounds": ("athletics", "running"),
}
WEAPON_FIGURES = {"phases": ("capacity", "loaded", "reload", "aim"), "rounds": ("capacity", "loaded", "rate")}
HINTS = {"actions": "from attributes", "weapon.loaded": "full", "weapon.aim": "1:-18 2:-11", "weapon": "none"}


class DetailsPane:
    def __init__(self, page: ScenarioPage, desk: Desk) -> None:
        self._ui, self._desk = page.ui, desk
        ui = page.ui
        self.fields: dict[str, TextField] = {}
        self._quickdraw = ui.checkbox("Quickdraw", lambda on: self._set("quickdraw", fields.as_text(on)))
        self._hidden = ui.checkbox(
            "Hidden from the players’ handouts", lambda on: self._set("hidden", fields.as_text(on))
        )
        self._feed = ui.dropdown("Feed", change=partial(self._set, "weapon.feed"))
        self._drawn = ui.dropdown("Starts", change=partial(self._set, "weapon.drawn"))
        self._who, self._figures, self._weapon = (ui.row(css="rs-fields") for _ in range(3))
        self._notes = ui.row()
        self.box = ui.column(self._who, self._figures, self._quickdraw, self._weapon, self._notes, self._hidden)

    def _set(self, key: str, text: str) -> None:
        self._desk.edit(roster.set_field, self._desk.index, key, text)

    def _field(self, key: str) -> w.Widget:
        desk = self._desk
        if key not in self.fields:
            detail = key.partition(".")[2] or ("name" if key == "weapon" else "")
            label = (fields.WEAPON[detail] if detail else fields.COMBATANT[key]).label
            special = {
                "weapon": {"kind": w.Combobox, "options": [weapon.name for weapon in figures.weapons().values()]},
                "notes": {"kind": w.Textarea},
            }
            wide = "rs-wide" * (key in ("weapon", "notes", "weapon.aim"))
            self.fields[key] = TextField(
                self._ui, label, partial(self._set, key), wide, placeholder=HINTS.get(key, ""), **special.get(key, {})
            )
        problem = desk.problem("combatants", desk.index, *key.split("."))
        self.fields[key].show(roster.field_text(desk.scenario.combatants[desk.index], key), problem, desk.index)
        return self.fields[key].box

    def draw(self) -> None:
        scenario = self._desk.scenario
        who = scenario.combatants[self._desk.index]
        self._who.children = [self._field("name"), self._field("side")]
        self._figures.children = [self._field(key) for key in FIGURES[scenario.system]]
        self._quickdraw.value, self._hidden.value = who.quickdraw, who.hidden
        reveal(self._quickdraw, "athletics" in FIGURES[scenario.system])
        weapon = [self._field("weapon")]
        if who.weapon:
            offer(self._feed, [(feed, feed) for feed in dict.fromkeys(fields.FEEDS.values())], who.weapon.feed)
            starts = [("as the plan implies", ""), ("drawn", "yes"), ("not drawn", "no")]
            offer(self._drawn, starts, fields.as_text(who.weapon.drawn))
            weapon += [
                *(self._field(f"weapon.{key}") for key in WEAPON_FIGURES[scenario.system]),
                self._feed,
                self._drawn,
            ]
        self._weapon.children = weapon
        self._notes.children = [self._field("notes")]

    @property
    def refusing(self) -> bool:
        return any(field.refused for field in self.fields.values())
