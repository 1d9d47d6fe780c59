"""Changing who fights whom (M2). A party is a side, or someone with no side."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rulescore.core.model.scenario import Enemies, Scenario
from rulescore.core.model.words import name_key
from rulescore.core.rules.world import at_peace, with_feud


def rewritten(scenario: Scenario, pair: tuple[str, ...] = (), fighting: bool = False) -> Scenario:
    """The scenario with who fights whom written out in full, and with the two in `pair` `fighting` or not."""
    return replace(scenario, enemies=with_feud(scenario, pair, fighting))


def _passed_on(enemies: Enemies, heirs: Callable[[str], list[str]]) -> Enemies:
    """The feuds, with each party's place taken by its heirs, of which it may have none."""
    lists: dict[str, list[str]] = {}
    for party, foes in enemies:
        new_foes = [heir for foe in foes for heir in heirs(foe)]
        for heir in heirs(party):
            lists.setdefault(heir, []).extend(new_foes)
    return tuple((party, tuple(dict.fromkeys(foes))) for party, foes in lists.items())


def renamed(enemies: Enemies, old: str, new: str) -> Enemies:
    def heirs(party: str) -> list[str]:
        return [new] if name_key(party) == name_key(old) else [party]

    return _passed_on(enemies, heirs)


def carried(before: Scenario, after: Scenario, origins: Mapping[str, str]) -> Scenario:
    """A changed roster, with who fights whom kept true.

    A new party has the enemies of the one that `origins` says it came from, and a party that has gone is struck out.
    """
    old_parties = set(map(name_key, before.parties))
    new_parties = set(map(name_key, after.parties))
    gone = old_parties - new_parties
    new = new_parties - old_parties
    if not (gone or new):
        return after
    if not before.enemies:
        # Enemies are implied. Write them out only if the change would alter them during play.
        fighting = before.in_play and any(before.enemy_parties(party) for party in before.parties)
        still_implied = len(after.sides) == len(before.sides) and not (gone and after.sides)
        if still_implied or not fighting:
            return after

    def heirs(party: str) -> list[str]:
        key = name_key(party)
        offshoots = [each for each, origin in origins.items() if name_key(origin) == key and name_key(each) in new]
        if key in gone:
            return offshoots
        return [party, *offshoots]

    enemies = _passed_on(before.enemies or rewritten(before).enemies, heirs)
    return replace(after, enemies=enemies or at_peace(after))


def of_both(one: Scenario, other: Scenario) -> Enemies:
    """Who fights whom in two fights made one. Nothing needs writing while they have only two sides between them."""
    sides = set(map(name_key, (*one.sides, *other.sides)))
    if len(sides) <= 2 and not (one.enemies or other.enemies):
        return ()
    feuds: Enemies = ()
    for fight in (one, other):
        if len(fight.sides) == 2 and not fight.enemies:
            fight = rewritten(fight)
        feuds += fight.enemies
    return _passed_on(feuds, lambda party: [party])  # which joins the lists of a party that is in both
