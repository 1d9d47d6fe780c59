"""Keeping what names a side true, as people join it and leave it (M2, M4)."""

from collections.abc import Iterable
from dataclasses import replace

from rulescore.core.edits import enemies
from rulescore.core.edits.references import reread, rewrite, with_combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Event, EventKind, Scenario
from rulescore.core.model.steps import Among, Moment, Shot, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation import fields
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.vocabulary import Vocabulary


def side_named(scenario: Scenario, event: Event) -> str:
    """The side that an event is for, if it is for one."""
    names = scenario.subjects(event)
    return scenario.side_of(names[0]) if names and event.subject not in names else ""


def one_by_one(scenario: Scenario, events: Iterable[Event]) -> Scenario:
    """Each of these events that names a side becomes one for each who is on it now."""
    chosen, words = [event for event in events if side_named(scenario, event)], Vocabulary.of(scenario)

    def split(event: Event) -> list[Event]:
        if event not in chosen:
            return [event]
        return [respell_event(replace(event, subject=name), words) for name in scenario.reached_by(event)]

    played = tuple((at, each) for at, event in scenario.play.events for each in split(event))
    events = tuple(each for event in scenario.events for each in split(event))
    return replace(scenario, events=events, play=replace(scenario.play, events=played))


def events_for(scenario: Scenario, sides: Iterable[str]) -> list[Event]:
    keys = set(map(name_key, filter(None, sides)))
    return [event for event in scenario.events if name_key(side_named(scenario, event)) in keys]


def opened(scenario: Scenario, sides: Iterable[str]) -> Scenario:
    """Ready for people to join or leave these sides: what has happened to one stays with those who were on it."""
    if not scenario.now:
        return scenario
    played = scenario.play.happened
    events = events_for(scenario, sides)
    return one_by_one(scenario, (event for event in events if event in played or event.at == Moment(scenario.now)))


def _turned_on(scenario: Scenario, side: str, target: str, among: Among) -> Scenario:
    """With the standing orders at a side, which is no more, given another target."""

    def step(old: Step) -> Step:
        if isinstance(old.act, Shot) and (old.act.among, old.act.target) == (Among.SIDE, side):
            return replace(old, act=replace(old.act, target=target, among=among))
        return old

    def event(old: Event) -> Event:
        named = old.kind != EventKind.MARK and old.subject == side and side not in scenario.names
        return replace(old, subject=target) if named else old

    return rewrite(scenario, step=step, event=event)


def refuse_if_in_use(scenario: Scenario, name: str) -> None:
    """A combatant's name wins over a label's and a side's, so this one would change what other lines mean."""
    if name_key(name) in scenario.marks or events_for(scenario, [name]):
        raise Mistake(f'"{name}" already stands for a mark or a side', f'Try another name, such as "{name} 1".')


def rename_side(scenario: Scenario, old: str, text: str) -> Scenario:
    new = fields.read_name(text)
    # A combatant of that name would take over the side's events.
    taken = [*scenario.parties, *(scenario.names if events_for(scenario, [old]) else ())]
    if name_key(new) != name_key(old) and name_key(new) in map(name_key, taken):
        raise Mistake(
            f'"{new}" is taken', "Choose another. To put two sides together, change the Side of each combatant."
        )
    setups = tuple((at, _renamed(setup, old, new)) for at, setup in scenario.play.setups)
    variants = tuple((key, _renamed(each, old, new) if setups else each) for key, each in scenario.variants)
    return _renamed(replace(scenario, play=replace(scenario.play, setups=setups), variants=variants), old, new)


def _renamed(scenario: Scenario, old: str, new: str) -> Scenario:
    people = tuple(
        replace(who, side=new) if who.name in scenario.sides.get(old, ()) else who for who in scenario.combatants
    )
    scenario = replace(scenario, combatants=people, enemies=enemies.renamed(scenario.enemies, old, new))
    return reread(_turned_on(scenario, old, new, Among.SIDE))


def change_side(scenario: Scenario, index: int, side: str) -> Scenario:
    """Someone who starts a side keeps their enemies. The last to leave one keeps its events."""
    who = scenario.combatants[index]
    old = scenario.side_of(who.name)
    alone = scenario.sides.get(old) == (who.name,)
    if alone and side and name_key(side) not in map(name_key, (*scenario.parties, *scenario.names)):
        return rename_side(scenario, old, side)
    moving = name_key(side) != name_key(old)
    before = opened(scenario, [old, side]) if moving else scenario
    after = with_combatant(before, index, replace(who, side=side))
    if alone and moving:
        after = _turned_on(after, old, who.name, Among.ONE)
    return reread(enemies.carried(before, after, {side or who.name: old or who.name}))
