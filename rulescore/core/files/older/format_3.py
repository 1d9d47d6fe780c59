"""A fight saved in format 3 or earlier, rewritten so that it goes on giving the same times, chances and results."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial

from rulescore.core.files.document import Entry
from rulescore.core.files.older import old_play
from rulescore.core.files.older.drives_blows_and_returns import blows_within_reach, drives_in_actions, returns_by_name
from rulescore.core.files.older.old_play import OldPlay
from rulescore.core.files.older.waits_for_fire import until_firing_is_finished
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import listing
from rulescore.core.rules.simulate import with_its_record

REWRITTEN = "This fight was saved by an earlier Rulescore. These lines are new, so that it goes as it did:"

# For rules that have changed. Each takes the fight once it is read, when it may still have mistakes.
REWRITINGS: tuple[Callable[[Scenario], Scenario], ...] = (
    drives_in_actions,
    blows_within_reach,
    returns_by_name,
    until_firing_is_finished,
)


def with_its_play(
    scenario: Scenario, top: Entry, version: int, read_fight: Callable[[Entry, int], Scenario]
) -> Scenario:
    """The upgraded fight, with its variants and what was played. `top` is the whole of its file."""
    record = OldPlay(top)
    scenario = replace(scenario, variants=tuple((name, upgraded(variant)) for name, variant in scenario.variants))
    scenario = record.with_log(scenario)
    # What was played under format 2's rules keeps them. A format 3 file says when that part ended.
    until = scenario.now if version < 3 else record.format_2_until
    scenario = upgraded(scenario, partial(old_play.by_format_2, until=until, to_last_result=version < 3))
    if not record.setups:
        return scenario
    # The first setup is read on the side, since its mistakes are not the fight's.
    aside = copy(top.document)
    aside.problems = []
    first = read_fight(replace(record.first_setup, document=aside), version)
    scenario = old_play.with_first_setup(scenario, upgraded(first))
    return with_its_record(record.with_ranges(scenario))


def upgraded(scenario: Scenario, *more: Callable[[Scenario], Scenario]) -> Scenario:
    """The fight with its old meanings written into the lines that need them, which its notes point out."""
    before = scenario
    for rewrite in (*REWRITINGS, *more):
        scenario = rewrite(scenario)
    return _with_note(before, scenario)


def finished(scenario: Scenario) -> Scenario:
    """The fight with the part of its upgrade that had to wait for a mistake to be mended."""
    play = scenario.play  # a file from before format 3 recorded no shots
    return _with_note(scenario, old_play.by_format_2(scenario, play.upgrade_until, to_last_result=not play.shots))


def _with_note(before: Scenario, scenario: Scenario) -> Scenario:
    """The fight, with a note of the lines that it did not have `before`."""
    old_lines = _lines(before)
    new_lines = [line for line in _lines(scenario) if line not in old_lines]
    if not new_lines:
        return scenario
    return replace(scenario, notes=f"{scenario.notes}\n\n{REWRITTEN} {listing(new_lines)}.".strip())


def _lines(scenario: Scenario) -> dict[str, None]:
    """Its steps and events, each once and in order, as a note names them."""
    steps = [f"{who.name}’s “{step.text}”" for who in scenario.combatants for step in who.plan]
    return dict.fromkeys(steps + [f"“{event.text}”" for event in scenario.events])
