"""Entering combatants and their figures, and what is set for the whole scenario."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import enemies, parties, plans, roster
from rulescore.core.live.live import Change, Live, Notice
from rulescore.core.model import figures
from rulescore.core.model.scenario import ClockName, Combatant, Feed, Scenario
from rulescore.core.model.steps import Posture
from rulescore.core.model.words import seconds
from rulescore.core.notation import fields
from rulescore.core.notation.fields import LABELS
from rulescore.core.rules.facts import present
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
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

STARTS = [("as the plan implies", ""), ("drawn", "yes"), ("not drawn", "no")]
CLOCKS = {ClockName.EVEN: "Actions evenly spaced", ClockName.IMPULSES: "Four impulses"}


def put_field(fight: Live, index: int, key: str, text: str) -> None:
    """An unlisted name typed over a listed weapon may be its nickname, or another weapon. Only the user knows."""
    keep = partial(fight.edit, roster.set_field, index, key, text)
    old = roster.field_text(fight.scenario.combatants[index], key)
    if key not in fields.GUNS or not text.strip() or not figures.weapon_called(old) or figures.weapon_called(text):
        keep()
        return

    def anew(scenario: Scenario) -> Scenario:
        return roster.set_field(roster.set_field(scenario, index, key, ""), index, key, text)

    words = f"“{fields.read_name(text)}” is not in the table. Is it a new weapon, with figures for you to give?"
    answers: dict[str, Callable[[], object]] = {
        "A new weapon": partial(fight.edit, anew),
        f"Keep the {old}’s figures": keep,
        "Cancel": lambda: None,
    }
    fight.notice = Notice(words, answers=answers)


def remove_combatant(view: FightView, index: int) -> None:
    """Remove someone from the roster, and say what went with them."""
    before = view.fight.scenario
    name = before.names[index]
    view.fight.edit(roster.remove, index)
    if name not in view.fight.scenario.names:
        view.say(roster.goes_with(before, index) or f"{name} is removed. Undo takes that back.")


def enemy_ticks(ui: Controls, fight: Live, party: str) -> Markup:
    """Whom a side fights, or someone with no side."""
    fought = fight.scenario.enemy_parties(party)
    ticks = (
        ui.checkbox(other, other in fought, partial(fight.edit, enemies.rewritten, (party, other)))
        for other in fight.scenario.parties
        if other != party
    )
    caption = f"Enemies of {party}"
    return tag("div", tag("small", caption), row(*ticks), role="group", aria_label=caption)


class Sides(FightView):
    """Who fights whom, and what each side is called."""

    def _party(self, ui: Controls, party: str) -> Markup:
        rename = partial(self.fight.edit, parties.rename_side, party)
        named = party in self.fight.scenario.sides
        title = ui.field("Side", party, rename, name=f"Name of {party}") if named else None
        return stack(title, enemy_ticks(ui, self.fight, party), css="rs-card")

    def draw(self, ui: Controls) -> Markup:
        scenario = self.fight.scenario
        if len(scenario.parties) < 2 or not (scenario.sides or scenario.enemies):
            return markup.quiet("Give combatants sides, to say here who fights whom.")
        cards = (ui.about(party, partial(self._party, ui, party)) for party in scenario.parties)
        return markup.heading("Who fights whom") + stack(*cards)


class Combatants(FightView):
    """Add, copy and remove combatants, and choose the one that the other widgets show."""

    def _gain(self, change: Change, value: object, tab: str = "") -> None:
        before = self.fight.scenario.names
        self.fight.edit(change, value)
        if self.fight.scenario.names != before:
            self.fight.choose(self.fight.scenario.names[-1], tab)

    def _add(self) -> None:
        self._gain(roster.add, [Combatant("New combatant")], "Details")

    def draw(self, ui: Controls) -> Markup:
        fight, who = self.fight, self.fight.chosen
        chooser = ui.select(
            "Combatant", same(fight.scenario.names), who.name if who else "", fight.choose, css="rs-grow"
        )
        buttons = row(
            kept_place("Combatant", chooser),
            ui.button("Add", self._add),
            ui.button("Clone", partial(self._gain, roster.clone, fight.index) if who else None),
            ui.button("Remove", partial(remove_combatant, self, self.fight.index) if who else None),
        )
        return buttons if who else buttons + markup.quiet("Nobody is here yet. Press Add, or open an example.")


class Details(Editor):
    """One combatant's name, figures and weapon: those that the system reads."""

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        reads = self.fight.system.reads
        put = partial(put_field, self.fight, index)

        def field(key: str, css: str = "", lines: int = 1) -> Markup:
            return ui.field(
                LABELS[key],
                roster.field_text(who, key),
                partial(put, key),
                problem=self.fight.problem("combatants", index, *key.split(".")),
                placeholder=PLACEHOLDERS.get(key, ""),
                suggestions=figures.weapon_names() if key in fields.GUNS else (),
                lines=lines,
                as_typed=lines > 1,
                css=css,
            )

        def choice(label: str, key: str, options: list[tuple[str, str]]) -> Markup:
            return ui.select(label, options, roster.field_text(who, key), partial(put, key))

        def tick(label: str, key: str) -> Markup:
            return ui.checkbox(label, getattr(who, key), lambda on: put(key, fields.as_text(on)))

        def gun(key: str) -> Markup:
            boxes = [field(key, "rs-wide")]
            if getattr(who, key):
                boxes += [field(f"{key}.{figure}") for figure in WEAPON_FIGURES if figure in reads]
                boxes.append(choice(LABELS[f"{key}.feed"], f"{key}.feed", same(Feed)))
                boxes.append(choice("Starts" if key == "weapon" else "Sidearm starts", f"{key}.drawn", STARTS))
            return row(*boxes, css="rs-fields")

        parts = [
            _at_the_clock(self.fight.scenario, who.name),
            row(field("name"), field("side"), css="rs-fields"),
            row(*(field(key) for key in FIGURES if key in reads), css="rs-fields"),
            tick("Quickdraw", "quickdraw") if "quickdraw" in reads else Markup(),
            row(field("position"), choice("Posture", "posture", same(Posture)), field("falls"), css="rs-fields"),
            tick("Behind cover", "cover"),
            gun("weapon"),
            gun("sidearm") if who.guns else Markup(),
            field("notes", lines=2),
            tick("Hidden from the players", "hidden"),
        ]
        return Markup().join(parts)


def _at_the_clock(scenario: Scenario, name: str) -> Markup:
    words = f"These are the figures at the Table’s clock, {seconds(scenario.now)}. A change applies from then."
    return markup.quiet(words) if name in present(scenario) else Markup()


class Setting(FightView):
    """What holds for the whole scenario: its clock, the light, and the GM's notes."""

    def _conditions(self, ui: Controls, label: str, group: str) -> Markup:
        table = [each for each in figures.shot_conditions().values() if each.group == group]
        options = [("none", ""), *((f"{each.name} ({each.figure:+})", each.name) for each in table)]
        default = next((each.name for each in table if each.default), "")
        named = self.fight.scenario.conditions
        others = [name for name in named if name not in (each.name for each in table)]
        chosen = next((name for name in named if name not in others), default)

        def choose(name: str) -> None:
            self.fight.edit(plans.set_conditions, others if name == default else [*others, name])

        return ui.select(label, options[1:] if default else options, chosen, choose)

    def _set_clock(self, clock: ClockName) -> None:
        self.fight.edit(lambda scenario: replace(scenario, clock=clock))

    def _set_notes(self, text: str) -> None:
        self.fight.edit(lambda scenario: replace(scenario, notes=text.strip()), gesture="notes")

    def draw(self, ui: Controls) -> Markup:
        scenario, clocks = self.fight.scenario, self.fight.system.clocks
        notes = ui.field("GM notes on the scenario", scenario.notes, self._set_notes, lines=3, as_typed=True)
        choices = []
        if clocks[1:]:
            options = [(CLOCKS[clock], clock) for clock in clocks]
            choices.append(ui.select("Clock", options, scenario.clock, self._set_clock, css="rs-wide"))
        if self.fight.system.has_odds:
            choices += [self._conditions(ui, "Light on every shot", "light"), self._conditions(ui, "Haze", "haze")]
        return row(*choices, css="rs-fields") + notes
