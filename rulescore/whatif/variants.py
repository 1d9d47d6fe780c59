"""Named variants, saved with their scenario."""

from dataclasses import replace
from fractions import Fraction

from ..edits.roster import free_name
from ..files.fields import read_name
from ..files.scenario_reader import MAX_VARIANTS
from ..rules.check import check, too_many
from ..rules.problems import Mistake, ScenarioError
from ..rules.scenario import Scenario
from ..rules.words import name_key

ORIGINAL = "As it stands"


def fork(scenario: Scenario) -> Scenario:
    return replace(scenario, variants=(), now=Fraction(0))


def keep(scenario: Scenario, name: str, variant: Scenario, editing: str | None = None) -> Scenario:
    """Add a variant to a scenario. `editing` names the kept one that it replaces."""
    name, others = read_name(name), drop(scenario, editing).variants
    if name_key(name) in map(name_key, [ORIGINAL, *dict(others)]):
        raise Mistake(f'there is already a variant called "{name}"', "Choose another name.")
    if len(others) >= MAX_VARIANTS:
        raise too_many(len(others) + 1, MAX_VARIANTS, "variants")
    if problems := check(variant):
        raise ScenarioError(problems)
    return replace(scenario, variants=(*others, (name, fork(variant))))


def drop(scenario: Scenario, name: str | None) -> Scenario:
    return replace(scenario, variants=tuple(pair for pair in scenario.variants if pair[0] != name))


def adopt(scenario: Scenario, name: str) -> Scenario:
    """The variant becomes the scenario, and the scenario a variant, so neither is lost."""
    variant, others = dict(scenario.variants)[name], drop(scenario, name).variants
    before = free_name(f"Before {name}"[:70], dict(others))
    return replace(variant, title=scenario.title, notes=scenario.notes, variants=(*others, (before, fork(scenario))))
