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
from rulescore.core.edits import pinning
from rulescore.core.files.costs_file import read_action_table
from rulescore.core.live.live import Notice
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import ClockName, Scenario, SystemName
from rulescore.core.model.steps import HANDS, LEGS, Act, Effect, ListedAct, Step
from rulescore.core.model.words import act_key, count, seconds
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.quantities import with_unit
from rulescore.core.notation.terms import read_cost, write_cost
from rulescore.core.rules.acts import override
from rulescore.core.views.drawing import clipped
from rulescore.core.views.markup import bullets, heading, quiet, table, tag
from rulescore.core.views.people import done_alone
from rulescore.sheets.cost_sheets import read_cost_table
from rulescore.sheets.workbooks import SUFFIXES, read_sheets
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.kit.view import FightView

MOST_SHOWN = 150  # acts listed at once
MOST_EARLIER = 10  # earlier versions of the table listed
# The form's questions: a text box's starting value, or the options of a list.
NEW_ACT: dict[str, Any] = {
    "New act": "",
    "It takes": "",
    "In": [("seconds", "s"), ("Actions", "actions")],
    "It uses": [("neither", None), ("hands", HANDS), ("legs", LEGS), ("hands and legs", HANDS | LEGS)],
    "Its effect": [("as listed, if any", None), *same(Effect)],
}


class ActionTable(FightView):
    """Every act's cost and each character's time for it. Any change can be taken back."""

    _search = ""

    def draw(self, ui: Controls) -> Markup:
        hard_going = [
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
            self._grid(ui),
            self._earlier(ui),
            heading("Hard going"),
            quiet("In Phases, each adds Actions to every 6 ft moved. Write it as “move 18 ft (low crouch, uphill)”."),
            tag("div", table(["Condition", "Actions", "Group", "Source"], hard_going), css="rs-grid"),
            css="rs-fitting",
        )

    def _outdated(self, ui: Controls) -> Markup | None:
        """A notice of the acts that cost something else in this scenario than in the table, if there are any."""
        pairs = pinning.outdated(self.fight.scenario, self.fight.acts)
        if not pairs:
            return None
        return stack(
            "This scenario keeps the costs that it was made with:",
            bullets([f"{old.name}: {_summary(old)} here, {_summary(new)} in the table" for old, new in pairs]),
            row(ui.button("Use the table’s costs here", partial(self.fight.edit, pinning.updated, self.fight.acts))),
            css="rs-notice",
        )

    def _names_by_actions(self) -> dict[int, list[str]]:
        """The characters' names, by how many Actions they have in a turn. Each such group has a column of times."""
        speeds: dict[int, list[str]] = {}
        for who in self.fight.scenario.combatants:
            with suppress(Mistake):  # anyone whose Actions cannot be worked out is left out
                speeds.setdefault(self.fight.system.grant(who), []).append(who.name)
        return dict(sorted(speeds.items()))

    def _matching_acts(self) -> list[ListedAct]:
        """The acts that have every word of the search in their name, group or source."""
        groups = figures.act_groups()
        sought = self._search.casefold().split()
        matches = []
        for key, act in self.fight.acts.items():
            text = f"{act.name} {groups.get(key, '')} {act.source}".casefold()
            if all(word in text for word in sought):
                matches.append(act)
        return matches

    def _grid(self, ui: Controls) -> Markup:
        scenario = self.fight.scenario
        speeds = self._names_by_actions()

        def cells(_: int, act: ListedAct) -> list[object]:
            cost = write_cost(ListedAct(act.name, act.price))
            return [
                act.name,
                ui.field("cost", cost, partial(self._override, act), name=f"Cost of {act.name}"),
                ", ".join(sorted(act.uses or ())) or "neither",
                _effect(act),
                act.source,
                *(_time_taken(scenario.system, scenario.clock, actions, act) for actions in speeds),
                self._remove_button(ui, act),
            ]

        header = ["Act", "Cost in Actions", "Uses", "Effect", "Source", *map(_group_name, speeds.values()), ""]
        shown = self._matching_acts()[:MOST_SHOWN]
        words = f"Showing {len(shown)} of {count(len(self.fight.acts), 'act')}. "
        words += f"Under each name is how long it takes them, from the start of a {self.fight.system.turn}."
        return quiet(words) + ui.grid("acts", shown, cells, header, css="rs-ruled rs-acts")

    def _remove_button(self, ui: Controls, act: ListedAct) -> Markup | None:
        """Reset for a shipped act that the GM has changed, Delete for one that they added, and else nothing."""
        key = act_key(act.name)
        if key not in self.fight.own_acts:
            return None
        others = dict(self.fight.own_acts)
        del others[key]
        if key in figures.actions():
            verb, words = "Reset", f"“{act.name}” has its usual cost again."
        else:
            verb, words = "Delete", f"“{act.name}” is deleted."
        return ui.button(verb, partial(self._save, others, words), name=f"{verb} {act.name}")

    def _earlier(self, ui: Controls) -> Markup | None:
        """The table's earlier versions, each with a button to bring it back. A scratch copy has none."""
        if not isinstance(self.fight, OpenScenario):
            return None
        paths = house_acts.earlier_tables(self.fight.folder)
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

    def _save(self, acts: dict[str, ListedAct], words: str, **offers: Callable[[], object]) -> None:
        """Make these the GM's own acts, and say so, with a button for each of the `offers`."""
        self.fight.set_own_acts(acts)
        self.say(Notice(words, answers=offers | {"Undo that": self.fight.undo}))

    def _restore(self, path: Path) -> None:
        sentences = ["That table is in use again."]
        acts = read_action_table(path, sentences.append)
        self._save(acts, " ".join(sentences))

    def _put(self, act: ListedAct) -> None:
        """Add or change one of the GM's acts. If it has no effect and its name suggests one, that is offered."""
        key = act_key(act.name)
        old = self.fight.acts.get(key)
        new = override(old, act)
        words = f"“{act.name}” is now {_summary(new)}."
        if old:
            words += f" It was {_summary(old)}."
        offers = {}
        suggested = implied_effect(act.name)
        if suggested and not new.effect:
            words += " It takes time, and changes nothing else."
            offers[f"Give it the effect “{suggested}”"] = partial(self._put, replace(act, effect=suggested))
        self._save(self.fight.own_acts | {key: act}, words, **offers)

    def _override(self, act: ListedAct, text: str) -> None:
        """Give an act the cost that was typed in its row."""
        typed = read_cost(act.name, text)
        own = self.fight.own_acts.get(act_key(act.name))
        self._put(override(own, typed))

    def _add(self, answers: dict[str, Any]) -> None:
        act = read_cost(answers["New act"], with_unit(answers["It takes"], answers["In"]))
        self._search = act.name
        self._put(replace(act, uses=answers["It uses"], effect=answers["Its effect"]))

    def _import(self, data: bytes, name: str) -> None:
        """Say what a spreadsheet of costs would change, and ask whether to add it."""
        incoming, remarks = read_cost_table(read_sheets(data, name), name)
        listed = self.fight.acts
        changes = []
        for key, act in incoming.items():
            old = listed.get(key)
            # A difference only in how the name is spelt does not count as a change.
            if old and override(old, act) != replace(old, name=act.name):
                changes.append(f"{act.name}: {_summary(old)} becomes {_summary(act)}")
        act_count = count(len(incoming), "act")

        def apply() -> None:
            self._save(self.fight.own_acts | incoming, f"The action table now has your {act_count}.")

        words = f"{name} has {act_count}. It changes {len(changes) or 'none'} of those in the table."
        self.say(Notice(words, changes + remarks, {"Add them to the table": apply, "Cancel": lambda: None}))


def _group_name(names: list[str]) -> str:
    """A column's heading, as in "Crowe and 2 more"."""
    first = clipped(names[0], 20)
    if len(names) == 1:
        return first
    return f"{first} and {len(names) - 1} more"


def _effect(act: ListedAct) -> str:
    """The text of the Effect column, which is blank for an act that has no effect."""
    if act.effect in (None, Effect.NONE):
        return ""
    return str(act.effect)


def _summary(act: ListedAct) -> str:
    """An act's cost, what it uses and its effect, as in "3 actions, hands, draws"."""
    parts = [str(act.price), *sorted(act.uses or ())]
    if act.effect:
        parts.append(act.effect)
    return ", ".join(parts)


@lru_cache(maxsize=4096)
def _time_taken(system: SystemName, clock: ClockName, actions: int, act: ListedAct) -> str:
    """How long the act takes someone with so many Actions, who does nothing else."""
    setting = Scenario(system=system, clock=clock, pinned=(act,))
    step = done_alone(setting, Combatant("anyone", actions=actions), Step(act.name, Act(act.name)))
    if step is None:
        return "over an hour"
    if step.end is None:
        return "never"
    return seconds(step.end)
