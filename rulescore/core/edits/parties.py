"""Keeping events and standing orders that name a side correct, as people join it and leave it.

An event that names a side applies to each of its members (ruling M4 in data/rules.csv). A party is a side, or a
combatant with no side, who counts as a side of one (M2).
"""

from collections.abc import Iterable
from dataclasses import replace

from rulescore.core.edits import enemies
from rulescore.core.edits.references import reread, rewrite, with_combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Moment, Reference, Shot, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation import fields
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.facts import with_starts


def _side_named(scenario: Scenario, event: Event) -> str:
    """The side that an event is for, or "" if it is for one person or is a mark."""
    names = scenario.subjects(event)
    if not names or event.subject in names:
        return ""
    return scenario.side_of(names[0])


def one_by_one(scenario: Scenario, events: Iterable[Event]) -> Scenario:
    """The scenario, with each of these events that names a side replaced by one event for each member it reaches."""
    chosen = [event for event in events if _side_named(scenario, event)]
    words = Vocabulary.of(scenario)

    def split(event: Event) -> list[Event]:
        if event not in chosen:
            return [event]
        return [respell_event(replace(event, subject=name), words) for name in scenario.reached_by(event)]

    played = tuple((at, single) for at, event in scenario.play.events for single in split(event))
    events = tuple(single for event in scenario.events for single in split(event))
    return replace(scenario, events=events, play=replace(scenario.play, events=played))


def events_for(scenario: Scenario, sides: Iterable[str]) -> list[Event]:
    """The events that name any of these sides."""
    keys = {name_key(side) for side in sides if side}
    return [event for event in scenario.events if name_key(_side_named(scenario, event)) in keys]


def with_events_split(scenario: Scenario, sides: Iterable[str]) -> Scenario:
    """The scenario, ready for people to join or leave these sides during play.

    The sides' events up to the clock are split into one for each member, so that a newcomer is not affected by them and
    someone who leaves still is.
    """
    if not scenario.now:
        return scenario
    played = scenario.play.happened
    events = events_for(scenario, sides)
    return one_by_one(scenario, (event for event in events if event in played or event.at == Moment(scenario.now)))


def _redirected(scenario: Scenario, side: str, target: str, among: Among) -> Scenario:
    """The scenario, with the standing orders, events and moments that named `side` now naming `target`.

    `among` says whether the target is a side or one combatant.
    """

    def step(old: Step) -> Step:
        if isinstance(old.act, Shot) and (old.act.among, old.act.target) == (Among.SIDE, side):
            return replace(old, act=replace(old.act, target=target, among=among))
        return old

    def event(old: Event) -> Event:
        if old.change and side in (old.joined, old.other_party):
            old = replace(old, change=old.change._replace(value=target))
        if old.kind != EventKind.MARK and old.subject == side and side not in scenario.names:
            return replace(old, subject=target)
        return old

    def moment(old: Moment) -> Moment:
        if old.watched == Reference(side, Among.SIDE):
            return replace(old, watched=Reference(target, among))
        return old

    return rewrite(scenario, step=step, event=event, moment=moment)


def refuse_if_in_use(scenario: Scenario, name: str) -> None:
    """Refuse a mark's or a side's name for a combatant, since it would change what other lines mean."""
    if name_key(name) in scenario.marks or events_for(scenario, [name]):
        raise Mistake(f'"{name}" already stands for a mark or a side', f'Try another name, such as "{name} 1".')


def rename_side(scenario: Scenario, old: str, text: str) -> Scenario:
    """Give a side another name. One that any side has had in this fight is taken."""
    new = fields.read_name(text)
    taken = [*scenario.parties, *(event.joined for event in scenario.changes)]
    if events_for(scenario, [old]):
        taken += scenario.names  # a combatant of that name would take over the side's events
    if name_key(new) != name_key(old) and name_key(new) in map(name_key, taken):
        raise Mistake(
            f'"{new}" is taken', "Choose another. To put two sides together, change the Side of each combatant."
        )
    if scenario.in_play:
        # A variant goes on from the same record of play.
        variants = tuple((key, _renamed(variant, old, new)) for key, variant in scenario.variants)
        scenario = replace(scenario, variants=variants)
    return with_starts(_renamed(scenario, old, new))


def _renamed(scenario: Scenario, old: str, new: str) -> Scenario:
    people = list(scenario.combatants)
    for index in map(scenario.index_of, scenario.sides.get(old, ())):
        people[index] = replace(people[index], side=new)
    scenario = replace(scenario, combatants=tuple(people), enemies=enemies.renamed(scenario.enemies, old, new))
    return reread(_redirected(scenario, old, new, Among.SIDE))


def change_side(scenario: Scenario, index: int, side: str) -> Scenario:
    """Put someone on another side.

    If they are the first on the new side, it takes on their enemies. If they were the last on the old side, its events
    now name them.
    """
    who = scenario.combatants[index]
    old = scenario.side_of(who.name)
    alone = scenario.sides.get(old) == (who.name,)
    is_new = name_key(side) not in map(name_key, (*scenario.parties, *scenario.names))
    if alone and side and is_new:
        return rename_side(scenario, old, side)
    moving = name_key(side) != name_key(old)
    after = with_combatant(scenario, index, replace(who, side=side))
    if alone and moving:
        after = _redirected(after, old, who.name, Among.ONE)
    # Someone with no side is a party by their own name.
    return reread(enemies.carried(scenario, after, {side or who.name: old or who.name}))
