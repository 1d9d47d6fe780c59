"""Bringing a spreadsheet's roster into a scenario."""

from dataclasses import replace
from typing import Any, NamedTuple

from rulescore.core.edits import plans, roster
from rulescore.core.edits.references import reread, with_combatant
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake, Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import UNTIMED
from rulescore.core.model.words import name_key
from rulescore.core.notation import fields
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import combat_actions
from rulescore.core.rules.check import check
from rulescore.sheets.plan_cells import read_plan
from rulescore.sheets.roster_reader import KEEP, RosterEntry, SheetRoster


class Imported(NamedTuple):
    """The scenario that an import would give, and all that is wrong with the sheet."""

    scenario: Scenario
    problems: list[Problem]
    faulty: set[str]  # the names whose rows have those problems


def _changes(scenario: Scenario, index: int, entry: RosterEntry) -> dict[str, Any]:
    """The fields in which a sheet's row differs from how someone started the fight. Whatever has no column stays."""
    old = scenario.combatants[index]
    new = entry.who
    given = entry.given
    changes = {key: getattr(new, key) for key in (*fields.COMBATANT, *fields.GUNS) if key in given and key != "name"}
    for gun in fields.GUNS:
        old_gun, new_gun = getattr(old, gun), getattr(new, gun)
        if old_gun and new_gun and old_gun.name == new_gun.name:
            # It is the same gun, so only the figures that have a column change.
            figures = {key: getattr(new_gun, key) for key in fields.WEAPON if f"{gun}.{key}" in given}
            differing = {key: value for key, value in figures.items() if value != getattr(old_gun, key)}
            changes[gun] = old_gun
            if differing:
                changes[gun] = replace(getattr(roster.sheet(scenario, index), gun) or old_gun, **differing)
    # `extra` holds the columns that are carried but not read. Those that this sheet lacks keep their old cells.
    untouched_extras = tuple(
        (heading, cell) for heading, cell in old.extra if f"{KEEP}.{name_key(heading)}" not in given
    )
    if dict(untouched_extras + new.extra) != dict(old.extra):
        changes["extra"] = untouched_extras + new.extra
    return {key: value for key, value in changes.items() if value != getattr(old, key)}


def _already_ordered(scenario: Scenario, index: int, lines: list[str]) -> bool:
    """Whether this plan was imported earlier in play and became orders, which must not be given again."""
    who = scenario.combatants[index]
    planned = [step.text for step in who.plan]
    ordered = [step.text for step in scenario.steps_of(who.name)[len(planned) :]]
    if not (scenario.now and ordered):
        return False
    return lines == planned[: len(lines) - len(ordered)] + ordered


def _with_signals(scenario: Scenario, who: Combatant) -> Scenario:
    """The scenario, with a GM's signal for each unknown mark that they wait for. A spreadsheet holds no events."""
    awaited = (moment.mark for step in who.plan if step.moment for moment in step.moment.alternatives)
    for label in awaited:
        if label and name_key(label) not in scenario.marks:
            scenario = plans.append_event(scenario, Event("", EventKind.MARK, label, UNTIMED))
    return scenario


def apply_roster(scenario: Scenario, entries: list[RosterEntry], replacing: bool = False) -> Scenario:
    """The scenario with these people added, or updated by name. With `replacing`, all others go."""
    incoming = {name_key(entry.who.name): entry for entry in entries}
    for name in reversed(scenario.names):
        if replacing and name_key(name) not in incoming:
            scenario = roster.remove(scenario, scenario.index_of(name))
    known = set(map(name_key, scenario.names))
    scenario = roster.add(scenario, [entry.who for key, entry in incoming.items() if key not in known])
    for key, entry in incoming.items():
        if key in known:
            index = scenario.index_of(key)
            scenario = roster.revise(scenario, index, _changes(scenario, index, entry))
    scenario = reread(scenario)

    by_index = {scenario.index_of(key): entry for key, entry in incoming.items()}
    vocabulary = Vocabulary.of(scenario)
    written = {index: read_plan(entry.plan, vocabulary) for index, entry in by_index.items() if entry.plan}
    changed = {index: lines for index, lines in written.items() if not _already_ordered(scenario, index, lines)}
    scenario = plans.set_plans(scenario, changed)
    for index in changed:
        scenario = _with_signals(scenario, scenario.combatants[index])
    # Last, since the sheet's allocations are for the sheet's plans.
    for index, entry in by_index.items():
        if "allocate" in entry.given:
            scenario = with_combatant(scenario, index, replace(scenario.combatants[index], allocate=entry.who.allocate))
    return scenario


def try_roster(scenario: Scenario, read: SheetRoster, replacing: bool = False) -> Imported:
    """What importing would give, and all that is wrong with the sheet."""
    problems = list(read.problems)
    faulty = set()
    result = apply_roster(scenario, read.entries, replacing)
    entries = {result.index_of(entry.who.name): entry for entry in read.entries}

    def report(entry: RosterEntry, detail: str, problem: Problem | Mistake) -> None:
        problems.append(Problem(entry.place + detail, problem.why, problem.fix))
        faulty.add(entry.who.name)

    for index, entry in entries.items():
        who = result.combatants[index]
        # Someone with Athletics, or a sheet made for Rounds, may have no use for Combat Actions.
        if who.athletics is None and "quickdraw" not in entry.given:
            try:
                combat_actions(who)
            except Mistake as mistake:
                report(entry, "", mistake)
    for problem in check(result):
        # `field` is the path to what is wrong, such as ("combatants", 2, "plan", ...). Only what the sheet
        # could have caused is reported. A problem with a `need` is a missing figure, which can be filled in later.
        match problem.field:
            case ("combatants",):
                problems.append(problem)
            case ("combatants", int(index), key, *detail) if index in entries and not problem.need:
                entry = entries[index]
                if key == "plan" and entry.plan:
                    _, _, step = problem.place.rpartition(", ")
                    report(entry, f", Plan {step}", problem)
                elif key == "allocate" and key in entry.given:
                    report(entry, f", Phase {detail[0]}", problem)
                elif key in fields.GUNS:
                    report(entry, ", Loaded", problem)
    return Imported(result, problems, faulty)
