"""Numbers that belong to a whole side, or lie between two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import METRES_IN
from rulescore.core.model.words import exact, name_key
from rulescore.core.notation.quantities import counted
from rulescore.core.numbers import sides
from rulescore.core.numbers.number import VALUE, Number, NumberKind, reach
from rulescore.core.rules.facts import present

SHARED = {
    NumberKind.ACTIONS: "Combat Actions",
    NumberKind.SKILL: "Gun skill",
    NumberKind.ATHLETICS: "Athletics",
    NumberKind.RUNNING: "Running",
    NumberKind.LOAD: "Load",
    NumberKind.FALLS: "Chance to fall when hit",
    NumberKind.AIM: "Aim",
    NumberKind.CHANCE: "Stated chance",
}
MOST_GROUPS = 6  # with more, the gaps between them are too many to list


def _named(scenario: Scenario, side: str, kind: NumberKind) -> str:
    shares_a_name = name_key(side) in map(name_key, scenario.names)
    return f"all {side} {kind}" if shares_a_name else f"{side} {kind}"


def _for_all(scenario: Scenario, side: str, theirs: Sequence[Number]) -> Number:
    """One value for all of them. It starts at their commonest."""

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        for each in reversed(theirs):  # a standing order given anew takes the later steps with it
            scenario = each.put(scenario, new)
        return scenario

    kind = theirs[0].kind
    return replace(
        theirs[0],
        name=_named(scenario, side, kind),
        also=(f"all {side} {kind}",),
        label=f"{SHARED[kind]}, for all {side}",
        who="",
        side=side,
        value=Counter(each.value for each in theirs).most_common(1)[0][0],
        high=max(each.high for each in theirs),
        put=put,
        matters=any(each.matters for each in theirs),
        phrase="",
    )


def _size(scenario: Scenario, side: str) -> Number:
    size = len(scenario.sides[side])
    return Number(
        name=_named(scenario, side, NumberKind.COUNT),
        also=(f"all {side} count", f"number of {side}", f"how many {side}", f"{side} size"),
        kind=NumberKind.COUNT,
        label=f"Number of {side}",
        side=side,
        value=Fraction(size),
        low=Fraction(sides.least_size(scenario, side)),
        high=Fraction(max(12, 2 * size)),
        put=lambda scenario, new: sides.set_size(scenario, side, counted(exact(new), "a number of combatants")),
        phrase=f"{side} number {VALUE}",
    )


def _gap(scenario: Scenario, groups: dict[str, tuple[str, ...]], first: str, second: str) -> Number | None:
    """From the nearest of one to the nearest of the other. The second is the one that moves."""

    def apart(scenario: Scenario) -> tuple[Fraction, int] | None:
        """In metres, and which way is outward for the second."""
        stays, moves = sides.extent(scenario, groups[first]), sides.extent(scenario, groups[second])
        if stays is None or moves is None:
            return None
        if moves[0] >= stays[1]:
            return moves[0] - stays[1], 1
        return (stays[0] - moves[1], -1) if stays[0] >= moves[1] else None

    if (found := apart(scenario)) is None:
        return None
    unit = next(position.unit for name in groups[second] if (position := scenario.combatant(name).position))

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        if new < 0:
            raise Mistake(f"a gap cannot be {exact(new)}", "Give 0 or more.")
        if (now := apart(scenario)) is None:
            raise Mistake(f"{first} and {second} are among each other", "Give each side positions of its own.")
        # Whoever has joined the side since this number was found moves with it.
        moving = scenario.sides.get(second, groups[second])
        return sides.shifted(scenario, moving, (new * METRES_IN[unit] - now[0]) * now[1])

    value = found[0] / METRES_IN[unit]
    pairs = ((first, second), (second, first))
    return Number(
        name=f"{first} to {second} gap",
        also=tuple(
            form.format(*pair) for form in ("{} to {} gap", "{} {} gap", "gap between {} and {}") for pair in pairs
        ),
        kind=NumberKind.GAP,
        label=f"Gap between {first} and {second}",
        value=value,
        unit=unit,
        high=reach(value, 60),
        put=put,
        phrase=f"{first} and {second} start {VALUE} apart",
        played=Played("where they start") if present(scenario) & {*groups[first], *groups[second]} else None,
    )


def side_numbers(scenario: Scenario, personal: Sequence[Number]) -> Iterator[Number]:
    alike: dict[tuple[str, NumberKind], list[Number]] = {}
    for each in personal:
        if each.kind in SHARED and (side := scenario.side_of(each.who)):
            alike.setdefault((side, each.kind), []).append(each)
    for (side, _), theirs in alike.items():
        yield _for_all(scenario, side, [each for each in theirs if not each.played] or theirs)
    for side in scenario.sides:
        yield _size(scenario, side)
    loners = {who.name: (who.name,) for who in scenario.combatants if who.position and not who.side}
    groups = loners | scenario.sides
    for first, second in combinations(groups, 2) if len(groups) <= MOST_GROUPS else ():
        if gap := _gap(scenario, groups, first, second):
            yield gap
