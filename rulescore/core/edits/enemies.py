"""Changing who fights whom (M2). A party is a side, or someone with no side."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from rulescore.core.model.scenario import Enemies, Scenario
from rulescore.core.model.words import name_key


def rewritten(scenario: Scenario, pair: tuple[str, ...] = (), fighting: bool = False) -> Scenario:
    """With every feud between the parties that are here written out, and that `pair` fighting or not."""
    parties, enemies = list(scenario.parties), []
    for place, party in enumerate(parties, 1):
        fought = scenario.enemy_parties(party)
        later = (other for other in parties[place:] if (fighting if {party, other} == set(pair) else other in fought))
        enemies.append((party, tuple(later)))
    # Two sides with nothing written would be enemies.
    return replace(scenario, enemies=tuple(each for each in enemies if each[1]) or tuple(enemies[:1]))


def passed_on(enemies: Iterable[tuple[str, tuple[str, ...]]], heirs: Callable[[str], list[str]]) -> Enemies:
    """With each party's place taken by its heirs, of which it may have none."""
    lists: dict[str, list[str]] = {}
    for party, fought in enemies:
        for heir in heirs(party):
            lists.setdefault(heir, []).extend(each for foe in fought for each in heirs(foe))
    return tuple((party, tuple(dict.fromkeys(fought))) for party, fought in lists.items())


def renamed(enemies: Enemies, old: str, new: str) -> Enemies:
    return passed_on(enemies, lambda party: [new if name_key(party) == name_key(old) else party])


def carried(before: Scenario, after: Scenario, origins: Mapping[str, str]) -> Scenario:
    """After a change to the roster. A new party has the enemies of its origin, and one that has gone is struck out.

    What goes without saying is written in only during play. Until then, the first two sides may be anyone.
    """
    was, now = set(map(name_key, before.parties)), set(map(name_key, after.parties))
    unsaid = before.in_play and any(before.enemy_parties(party) for party in before.parties)
    still_unsaid = len(after.sides) == len(before.sides) and (now >= was or not after.sides)
    if was == now or not (before.enemies or (unsaid and not still_unsaid)):
        return after

    def heirs(party: str) -> list[str]:
        itself = [] if name_key(party) in was - now else [party]
        offshoots = [new for new, origin in origins.items() if name_key(origin) == name_key(party)]
        return itself + [new for new in offshoots if name_key(new) in now - was]

    enemies = passed_on(before.enemies or rewritten(before).enemies, heirs)
    at_peace = tuple((party, ()) for party in after.parties)[:1]
    return replace(after, enemies=enemies or at_peace)


def of_both(one: Scenario, other: Scenario) -> Enemies:
    """For two fights made one. Nothing needs writing while they have only two sides between them."""
    sides = set(map(name_key, (*one.sides, *other.sides)))
    if len(sides) <= 2 and not (one.enemies or other.enemies):
        return ()
    said = (each.enemies or (rewritten(each).enemies if len(each.sides) == 2 else ()) for each in (one, other))
    return passed_on((feud for enemies in said for feud in enemies), lambda party: [party])
