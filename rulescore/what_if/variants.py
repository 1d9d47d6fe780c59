"""Variants are named copies of a scenario that are saved with it. Each edit here returns the changed scenario.

A variant is a full copy, so later edits to the scenario do not reach it, except for a change of name during play.
"""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits.play import in_its_place
from rulescore.core.files.scenario_reader import MAX_VARIANTS
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Play, Scenario
from rulescore.core.model.words import name_key
from rulescore.core.notation.fields import free_name, read_name
from rulescore.core.rules.limits import too_many

ORIGINAL = "As it stands"
LONGEST_NAME = 70  # leaves room for a number after it


def bare(scenario: Scenario) -> Scenario:
    """A scenario as it is kept as a variant: with no variants of its own, and not yet played."""
    return replace(scenario, variants=(), now=Fraction(0), play=Play())


def going_on(scenario: Scenario) -> dict[str, Scenario]:
    """Each variant by name, given the scenario's clock and record of play so that it continues from there."""
    return {name: in_its_place(scenario, variant) for name, variant in scenario.variants}


def unused_name(scenario: Scenario, wanted: str) -> str:
    """`wanted`, shortened and numbered if need be so that no variant has that name."""
    return free_name(wanted[:LONGEST_NAME].strip(), [ORIGINAL, *dict(scenario.variants)])


def _checked_name(scenario: Scenario, text: str) -> str:
    name = read_name(text)
    if name_key(name) in map(name_key, [ORIGINAL, *dict(scenario.variants)]):
        raise Mistake(f'there is already a variant called "{name}"', "Choose another name.")
    return name


def add(scenario: Scenario, name: str, variant: Scenario) -> Scenario:
    if len(scenario.variants) >= MAX_VARIANTS:
        raise too_many(len(scenario.variants) + 1, MAX_VARIANTS, "variants")
    added = _checked_name(scenario, name), bare(variant)
    return replace(scenario, variants=(*scenario.variants, added))


def rename(scenario: Scenario, old: str, text: str) -> Scenario:
    new = _checked_name(drop(scenario, old), text)
    renamed = []
    for name, variant in scenario.variants:
        if name == old:
            name = new
        renamed.append((name, variant))
    return replace(scenario, variants=tuple(renamed))


def drop(scenario: Scenario, name: str) -> Scenario:
    return replace(scenario, variants=tuple((other, variant) for other, variant in scenario.variants if other != name))


def adopt(scenario: Scenario, name: str) -> Scenario:
    """The variant becomes the scenario, and the scenario a variant, so neither is lost."""
    rest = drop(scenario, name)
    adopted = replace(going_on(scenario)[name], title=scenario.title, notes=scenario.notes, variants=rest.variants)
    return add(adopted, unused_name(rest, f"Before {name}"), scenario)
