"""The campaign's action table: search it, see what each act takes, and change it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from rulescore.campaign import house_acts
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import pinning
from rulescore.core.files.costs_file import read_action_table
from rulescore.core.files.older.old_effects import implied_effect
from rulescore.core.live.live import Notice
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import ClockName, Combatant, Scenario, SystemName
from rulescore.core.model.steps import HANDS, LEGS, Act, Effect, ListedAct, Step
from rulescore.core.model.words import act_key, count, seconds
from rulescore.core.notation.quantities import with_unit
from rulescore.core.notation.terms import read_cost, write_cost
from rulescore.core.rules.acts import effect_of, override
from rulescore.core.views.drawing import clipped
from rulescore.core.views.markup import bullets, heading, quiet, table, tag
from rulescore.core.views.people import done_alone
from rulescore.sheets.cost_sheets import read_cost_table
from rulescore.sheets.workbooks import SUFFIXES, read_sheets
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.kit.view import FightView

MOST_SHOWN = 150
MOST_EARLIER = 10
NEW_ACT: dict[str, Any] = {
    "New act": "",
    "It takes": "",
    "In": [("seconds", "s"), ("Actions", "actions")],
    "It uses": [("neither", None), ("hands", HANDS), ("legs", LEGS), ("hands and legs", HANDS | LEGS)],
    "Its effect": [("none, unless already listed", None), *same(Effect)],
}
Acts = dict[str, ListedAct]


class ActionTable(FightView):
    """Every act's cost and each character's time for it. Any change can be taken back."""

    _search = ""

    def draw(self, ui: Controls) -> Markup:
        going = [
            (line["condition"], f"+{line['extra_per_6_ft']}", line["group"], line["source"])
            for line in figures.rows("movement")
        ]
        return stack(
            self._outdated(ui),
            ui.form("new act", NEW_ACT, "Add act", self._add, css="rs-new-act"),
            row(
                ui.field("Search the acts", self._search, partial(setattr, self, "_search"), as_typed=True),
                ui.upload("Import a table…", ",".join(SUFFIXES), self._import),
            ),
            self._acts(ui),
            self._earlier(ui),
            heading("Hard going"),
            quiet("In Phases, each adds to the cost of every 6 ft: move 18 ft (low crouch, uphill)."),
            tag("div", table(["Condition", "Actions", "Group", "Source"], going), css="rs-grid"),
            css="rs-fitting",
        )

    def _outdated(self, ui: Controls) -> Markup | None:
        pairs = pinning.outdated(self.fight.scenario, self.fight.acts)
        if not pairs:
            return None
        return stack(
            "This scenario keeps the costs that it was made with:",
            bullets([f"{old.name}: {_words(old)} here, {_words(new)} in the table" for old, new in pairs]),
            row(ui.button("Use the table’s costs here", partial(self.fight.edit, pinning.updated, self.fight.acts))),
            css="rs-notice",
        )

    def _speeds(self) -> dict[int, list[str]]:
        """Characters with the same Combat Actions take the same time."""
        speeds: dict[int, list[str]] = {}
        for who in self.fight.scenario.combatants:
            with suppress(Mistake):
                speeds.setdefault(self.fight.system.grant(who), []).append(who.name)
        return dict(sorted(speeds.items()))

    def _acts(self, ui: Controls) -> Markup:
        scenario, acts, speeds = self.fight.scenario, self.fight.acts, self._speeds()
        groups = figures.act_groups()
        sought = self._search.casefold().split()
        found = [
            act
            for key, act in acts.items()
            if all(word in f"{act.name} {groups.get(key, '')} {act.source}".casefold() for word in sought)
        ]

        def cells(_: int, act: ListedAct) -> list[object]:
            cost = write_cost(ListedAct(act.name, act.price))
            return [
                act.name,
                ui.field("cost", cost, partial(self._override, act), name=f"Cost of {act.name}"),
                ", ".join(sorted(act.uses or ())) or "neither",
                _effect(act),
                act.source,
                *(_takes(scenario.system, scenario.clock, actions, act) for actions in speeds),
                self._remover(ui, act),
            ]

        names = [_group_name(group) for group in speeds.values()]
        header = ["Act", "Cost in Actions", "Uses", "Effect", "Source", *names, ""]
        shown = found[:MOST_SHOWN]
        words = f"Showing {len(shown)} of {count(len(acts), 'act')}. "
        words += f"Times run from the start of a {self.fight.system.turn}."
        return quiet(words) + ui.grid("acts", shown, cells, header, css="rs-ruled rs-acts")

    def _remover(self, ui: Controls, act: ListedAct) -> Markup | None:
        key = act_key(act.name)
        if key not in self.fight.own_acts:
            return None
        others = {other: each for other, each in self.fight.own_acts.items() if other != key}
        if key in figures.actions():
            verb, words = "Reset", f"“{act.name}” has its shipped cost again."
        else:
            verb, words = "Delete", f"“{act.name}” is deleted."
        return ui.button(verb, partial(self._save, others, words), name=f"{verb} {act.name}")

    def _earlier(self, ui: Controls) -> Markup | None:
        paths = house_acts.earlier_tables(self.fight.folder) if isinstance(self.fight, OpenScenario) else []
        if not paths:
            return None

        def cells(_: int, path: Path) -> list[object]:
            return [path.stem, ui.button("Bring back", partial(self._restore, path), name=f"Bring back {path.stem}")]

        return stack(
            heading("Your table before each change"),
            quiet(f"The latest are listed. All are in the campaign’s “{house_acts.EARLIER}” folder."),
            ui.grid("earlier", paths[:MOST_EARLIER], cells, css="rs-ruled"),
            css="rs-library",
        )

    def _save(self, acts: Acts, words: str, **offers: Callable[[], object]) -> None:
        """Make these the GM's own acts, and say so, with a button for each of the `offers`."""
        self.fight.set_own_acts(acts)
        self.say(Notice(words, answers=offers | {"Undo that": self.fight.undo}))

    def _restore(self, path: Path) -> None:
        self._save(read_action_table(path), "That table is in use again.")

    def _put(self, act: ListedAct) -> None:
        """Add or change one of the GM's acts. If it has no effect and its name suggests one, that is offered."""
        key = act_key(act.name)
        old = self.fight.acts.get(key)
        new = override(old, act)
        words = f"“{act.name}” is now {_words(new)}."
        if old:
            words += f" It was {_words(old)}."
        offers = {}
        suggested = implied_effect(act.name)
        if suggested and not new.effect:
            words += " It only takes time."
            offers[f"Give it the effect “{suggested}”"] = partial(self._put, replace(act, effect=suggested))
        self._save(self.fight.own_acts | {key: act}, words, **offers)

    def _override(self, act: ListedAct, text: str) -> None:
        typed = read_cost(act.name, text)
        own = self.fight.own_acts.get(act_key(act.name))
        self._put(override(own, typed))

    def _add(self, answers: dict[str, Any]) -> None:
        act = read_cost(answers["New act"], with_unit(answers["It takes"], answers["In"]))
        self._search = act.name
        self._put(replace(act, uses=answers["It uses"], effect=answers["Its effect"]))

    def _import(self, data: bytes, name: str) -> None:
        incoming, remarks = read_cost_table(read_sheets(data, name), name)
        acts = self.fight.acts
        changes = [
            f"{act.name}: {_words(acts[key])} becomes {_words(act)}"
            for key, act in incoming.items()
            if key in acts and override(acts[key], act) != replace(acts[key], name=act.name)
        ]

        def apply() -> None:
            self._save(self.fight.own_acts | incoming, f"The action table now has your {count(len(incoming), 'act')}.")

        words = f"{name} has {count(len(incoming), 'act')}. It changes {len(changes) or 'none'} of those in the table."
        self.say(Notice(words, changes + remarks, {"Add them to the table": apply, "Cancel": lambda: None}))


def _group_name(names: list[str]) -> str:
    first = clipped(names[0], 20)
    return first if len(names) == 1 else f"{first} and {len(names) - 1} more"


def _effect(act: ListedAct) -> str:
    effect = effect_of(Scenario(pinned=(act,)), Combatant(""), Step(act.name, Act(act.name)))
    return "" if effect == Effect.NONE else effect


def _words(act: ListedAct) -> str:
    return ", ".join([str(act.price), *sorted(act.uses or ()), *([act.effect] if act.effect else [])])


@lru_cache(maxsize=4096)
def _takes(system: SystemName, clock: ClockName, actions: int, act: ListedAct) -> str:
    setting = Scenario(system=system, clock=clock, pinned=(act,))
    step = done_alone(setting, Combatant("anyone", actions=actions), Step(act.name, Act(act.name)))
    if step is None:
        return "over an hour"
    return "never" if step.end is None else seconds(step.end)
