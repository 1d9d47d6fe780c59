"""Entering combatants and their figures, and what is set for the whole scenario."""

from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.core.edits import parties, plans, roster
from rulescore.core.live.live import Change, Live
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import ClockName
from rulescore.core.model.words import seconds
from rulescore.core.notation.fields import LABELS
from rulescore.core.rules.facts import present
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.widgets.field_control import NEWCOMER, field_control
from rulescore.widgets.kit.bases import Editor
from rulescore.widgets.kit.controls import Controls, kept_place, row, same, stack
from rulescore.widgets.kit.view import FightView

FIGURES = ("actions", "skill", "load", "strength", "agility", "intelligence", "athletics", "running")
WEAPON_FIGURES = ("capacity", "loaded", "rate", "reload", "burst", "aim")
PLACEHOLDERS = {
    "position": "40 m",
    "actions": "from attributes",
    "weapon": "none",
    "weapon.loaded": "full",
    "weapon.aim": "1:-18 2:-11",
    "sidearm": "none",
    "sidearm.loaded": "full",
}

CAPTIONS = LABELS | {
    "cover": "Behind cover",
    "hidden": "Hidden from the players",
    "weapon.drawn": "Starts",
    "sidearm.drawn": "Sidearm starts",
}
CLOCKS = {ClockName.EVEN: "Actions evenly spaced", ClockName.IMPULSES: "Four impulses"}


def remove_combatant(view: FightView, index: int) -> None:
    """Remove someone from the roster, and say what went with them."""
    before = view.fight.scenario
    name = before.names[index]
    view.fight.edit(roster.remove, index)
    if name not in view.fight.scenario.names:
        view.say(roster.goes_with(before, index) or f"{name} is removed. Undo takes that back.")


def enemy_ticks(ui: Controls, fight: Live, party: str) -> Markup:
    """Tick boxes for whom a party fights. A party is a side, or someone who has no side."""
    fought = fight.world.enemy_parties(party)
    ticks = (
        ui.checkbox(other, other in fought, partial(fight.edit, plans.set_feud, (party, other)))
        for other in fight.world.parties
        if other != party
    )
    caption = f"Enemies of {party}"
    return tag("div", tag("small", caption), row(*ticks), role="group", aria_label=caption)


class Sides(FightView):
    """Who fights whom, and what each side is called."""

    def _party(self, ui: Controls, party: str) -> Markup:
        title = None
        if party in self.fight.world.sides:
            rename = partial(self.fight.edit, parties.rename_side, party)
            title = ui.field("Side", party, rename, name=f"Name of {party}")
        return stack(title, enemy_ticks(ui, self.fight, party), css="rs-card")

    def draw(self, ui: Controls) -> Markup:
        scenario = self.fight.world
        if len(scenario.parties) < 2 or not (scenario.sides or scenario.enemies):
            return markup.quiet("Give combatants sides, to say here who fights whom.")
        cards = (ui.about(party, partial(self._party, ui, party)) for party in scenario.parties)
        return markup.heading("Who fights whom") + stack(*cards)


class Combatants(FightView):
    """Add, copy and remove combatants, and choose the one that the other widgets show."""

    def _add(self, change: Change, value: object, tab: str = "") -> None:
        """Make a change that adds someone, and choose them."""
        before = self.fight.scenario.names
        self.fight.edit(change, value)
        if self.fight.scenario.names != before:
            self.fight.choose(self.fight.scenario.names[-1], tab)

    def draw(self, ui: Controls) -> Markup:
        fight = self.fight
        name = ""
        clone = remove = None
        if fight.chosen:
            name = fight.chosen.name
            clone = partial(self._add, roster.clone, fight.index)
            remove = partial(remove_combatant, self, fight.index)
        chooser = ui.select("Combatant", same(fight.scenario.names), name, fight.choose, css="rs-grow")
        html = row(
            kept_place("Combatant", chooser),
            ui.button("Add", partial(self._add, roster.add, [NEWCOMER], "Details")),
            ui.button("Clone", clone),
            ui.button("Remove", remove),
        )
        if not fight.chosen:
            html += markup.quiet("Nobody is here yet. Press Add, or open an example.")
        return html


class Details(Editor):
    """One combatant's name, figures and weapon: those that the system reads."""

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        reads = self.fight.system.reads

        def control(key: str, **settings: Any) -> Markup:
            placeholder = PLACEHOLDERS.get(key, "")
            return field_control(ui, self.fight, index, who, key, CAPTIONS[key], placeholder=placeholder, **settings)

        def boxes(*keys: str) -> Markup:
            return row(*map(control, keys), css="rs-fields")

        def gun(key: str) -> Markup:
            parts = []
            if getattr(who, key):
                parts = [part for part in WEAPON_FIGURES if part in reads] + ["feed", "drawn"]
            return row(control(key, css="rs-wide"), *(control(f"{key}.{part}") for part in parts), css="rs-fields")

        html = Markup()
        if who.name in present(self.fight.scenario):
            clock = seconds(self.fight.scenario.now)
            html += markup.quiet(f"These are the figures at the Table’s clock, {clock}. A change applies from then.")
        html += boxes("name", "side") + boxes(*(key for key in FIGURES if key in reads))
        if "quickdraw" in reads:
            html += control("quickdraw")
        html += boxes("position", "posture", "falls") + control("cover") + boxes("hits", "to_hit") + gun("weapon")
        if who.guns:
            html += gun("sidearm")
        return html + control("notes", as_typed=True) + control("hidden")


class Setting(FightView):
    """What holds for the whole scenario: its clock, the light, and the GM's notes."""

    def _conditions(self, ui: Controls, label: str, group: str) -> Markup:
        """A list to choose one of a group of shot conditions, such as the light. Its default is never written in."""
        table = {each.name: each for each in figures.shot_conditions().values() if each.group == group}
        options = [(f"{name} ({each.figure:+})", name) for name, each in table.items()]
        default = next((name for name, each in table.items() if each.default), "")
        if not default:
            options.insert(0, ("none", ""))
        named = self.fight.world.conditions
        chosen = next((name for name in named if name in table), default)

        def choose(picked: str) -> None:
            conditions = [name for name in named if name not in table]
            if picked != default:
                conditions.append(picked)
            self.fight.edit(plans.set_conditions, conditions)

        return ui.select(label, options, chosen, choose)

    def _set_clock(self, clock: ClockName) -> None:
        self.fight.edit(partial(replace, clock=clock))

    def _set_notes(self, text: str) -> None:
        self.fight.edit(partial(replace, notes=text.strip()), gesture="notes")

    def draw(self, ui: Controls) -> Markup:
        scenario, clocks = self.fight.scenario, self.fight.system.clocks
        notes = ui.field("GM notes on the scenario", scenario.notes, self._set_notes, lines=3, as_typed=True)
        choices = []
        if len(clocks) > 1:
            options = [(CLOCKS[clock], clock) for clock in clocks]
            choices.append(ui.select("Clock", options, scenario.clock, self._set_clock, css="rs-wide"))
        if self.fight.system.has_odds:
            choices += [self._conditions(ui, "Light on every shot", "light"), self._conditions(ui, "Haze", "haze")]
        return row(*choices, css="rs-fields") + notes
