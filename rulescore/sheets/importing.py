"""Bringing a spreadsheet's roster into a scenario."""

from dataclasses import replace
from typing import Any, NamedTuple

from rulescore.core.edits import plans, roster
from rulescore.core.edits.references import reread
from rulescore.core.model.problems import Mistake, Problem
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.words import name_key
from rulescore.core.notation import fields
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import combat_actions
from rulescore.core.rules.check import check
from rulescore.sheets.plan_cells import read_plan
from rulescore.sheets.roster_reader import KEEP, Entry, SheetRoster


class Imported(NamedTuple):
    scenario: Scenario
    problems: list[Problem]
    faulty: set[str]  # the names whose rows have those problems


def _changes(old: Combatant, entry: Entry) -> dict[str, Any]:
    """The sheet's columns win. The plan, and whatever has no column, stay."""
    new, given = entry.who, entry.given
    changes = {key: getattr(new, key) for key in (*fields.COMBATANT, *fields.GUNS) if key in given and key != "name"}
    for gun in fields.GUNS:
        was, now = getattr(old, gun), getattr(new, gun)
        if was and now and was.name == now.name:
            changes[gun] = replace(was, **{key: getattr(now, key) for key in fields.WEAPON if f"{gun}.{key}" in given})
    kept = tuple(pair for pair in old.extra if f"{KEEP}.{name_key(pair[0])}" not in given)
    extra = old.extra if dict(kept + new.extra) == dict(old.extra) else kept + new.extra
    return {key: value for key, value in (changes | {"extra": extra}).items() if value != getattr(old, key)}


def _already_ordered(scenario: Scenario, index: int, lines: list[str]) -> bool:
    """A plan imported during play became orders, which the same sheet must not give again."""
    who = scenario.combatants[index]
    planned = [step.text for step in who.plan]
    ordered = [step.text for step in scenario.steps_of(who.name)[len(planned) :]]
    kept = len(lines) - len(ordered)
    return scenario.now > 0 and bool(ordered) and lines == planned[:kept] + ordered


def apply_roster(scenario: Scenario, entries: list[Entry], replacing: bool = False) -> Scenario:
    """People already there are updated by name. With `replacing`, those not in the sheet go."""
    incoming = {name_key(entry.who.name): entry for entry in entries}
    for index in reversed(range(len(scenario.combatants))):
        if replacing and name_key(scenario.names[index]) not in incoming:
            scenario = roster.remove(scenario, index)
    known = set(map(name_key, scenario.names))
    scenario = roster.add(scenario, [entry.who for key, entry in incoming.items() if key not in known])
    for key in filter(known.__contains__, incoming):
        index = scenario.index_of(key)
        scenario = roster.revise(scenario, index, _changes(scenario.combatants[index], incoming[key]))
    scenario = reread(scenario)
    words = Vocabulary.of(scenario)
    written = {scenario.index_of(entry.who.name): read_plan(entry.plan, words) for entry in entries if entry.plan}
    changed = {index: lines for index, lines in written.items() if not _already_ordered(scenario, index, lines)}
    scenario = plans.set_plans(scenario, changed)
    # Last, since the sheet's allocations are for the sheet's plans.
    allocated = {key: entry.who.allocate for key, entry in incoming.items() if "allocate" in entry.given}
    final = (replace(who, allocate=allocated.get(name_key(who.name), who.allocate)) for who in scenario.combatants)
    return replace(scenario, combatants=tuple(final))


def try_roster(scenario: Scenario, read: SheetRoster, replacing: bool = False) -> Imported:
    """What importing would give, and all that is wrong with the sheet."""
    problems, faulty = list(read.problems), set()
    result = apply_roster(scenario, read.entries, replacing)
    entries = {result.index_of(entry.who.name): entry for entry in read.entries}

    def report(entry: Entry, detail: str, problem: Problem | Mistake) -> None:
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
        if len(problem.field) < 3:
            problems += [problem] if problem.field == ("combatants",) else []
        elif (source := entries.get(int(problem.field[1]))) and not problem.need:
            if problem.field[2] == "plan" and source.plan:
                report(source, f", Plan {problem.place.rpartition(', ')[2]}", problem)
            elif problem.field[2] == "allocate" and "allocate" in source.given:
                report(source, f", Phase {problem.field[3]}", problem)
            elif problem.field[2] in fields.GUNS:
                report(source, ", Loaded", problem)
    return Imported(result, problems, faulty)
