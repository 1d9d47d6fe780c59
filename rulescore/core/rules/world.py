"""What each field of a scenario does in play, and how an event changes the state of the world (T5, M7)."""

from dataclasses import replace
from enum import Enum, auto
from typing import Any

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event
from rulescore.core.model.scenario import Enemies, Scenario
from rulescore.core.model.words import name_key


class InPlay(Enum):
    """The three kinds of field."""

    EDITED = auto()  # words, and what has not begun: edited as in preparation, and kept by Rewind
    TIMED = auto()  # the state of the world: changed by an event at the clock, and taken back by Rewind
    FIXED = auto()  # what has been played: a change is refused


# The fields of a Scenario, and then those of a Combatant.
FIELDS = {
    InPlay.EDITED: (
        *("title", "notes", "variants", "events", "costs", "pinned", "results"),
        *("name", "hidden", "hits", "extra", "plan", "allocate"),
    ),
    InPlay.TIMED: (
        *("conditions", "enemies", "combatants"),
        *("side", "actions", "posture", "cover", "position", "falls", "to_hit", "weapon", "sidearm"),
        *("athletics", "running", "quickdraw", "strength", "intelligence", "agility", "skill", "load"),
    ),
    InPlay.FIXED: ("system", "clock", "now", "play"),
}


def changed(world: Scenario, event: Event) -> Scenario:
    """The setup as it is once this event's change has been made."""
    assert event.change
    field, value = event.change
    if field == "conditions":
        return replace(world, conditions=value)
    names = world.reached_by(event)
    enemies = world.enemies
    if field == "side":
        enemies = _keeping_enemies(world, names, value)
    elif event.other_party:
        pair = (world.party_of(event.subject), world.party_of(value))
        return replace(world, enemies=with_feud(world, pair, fighting=field == "fights"))
    people = tuple(_with_figure(who, field, value) if who.name in names else who for who in world.combatants)
    return replace(world, combatants=people, enemies=enemies)


def _with_figure(who: Combatant, field: str, value: Any) -> Combatant:
    """`field` is such as `skill`, `sidearm` or `weapon.loaded`."""
    key, _, figure = field.partition(".")
    if figure:
        gun = getattr(who, key)
        value = gun and replace(gun, **{figure: value})
    return replace(who, **{key: value})


def with_feud(world: Scenario, pair: tuple[str, ...] = (), fighting: bool = False) -> Enemies:
    """Who fights whom, written out in full, with the two parties in `pair` `fighting` or not."""
    parties = list(world.parties)
    feuds = []
    for place, party in enumerate(parties, 1):
        fought = world.enemy_parties(party)
        foes = []
        for other in parties[place:]:  # each feud is written once, under the earlier party
            is_foe = other in fought
            if {party, other} == set(pair):
                is_foe = fighting
            if is_foe:
                foes.append(other)
        if foes:
            feuds.append((party, tuple(foes)))
    return tuple(feuds) or at_peace(world)


def at_peace(world: Scenario) -> Enemies:
    """How to write that nobody fights: one party with no foes. With nothing written, two sides would be enemies."""
    return tuple((party, ()) for party in world.parties)[:1]


def _keeping_enemies(world: Scenario, names: list[str], side: str) -> Enemies:
    """Who fights whom once these people are on `side`. A party that is new has the enemies that they had."""
    enemies = world.enemies or with_feud(world)
    known = {name_key(each) for party, foes in enemies for each in (party, *foes, *world.parties)}
    for name in names:
        if name_key(side or name) not in known:
            enemies += ((side or name, tuple(world.enemy_parties(world.party_of(name)))),)
    return enemies
