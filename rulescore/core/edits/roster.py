"""Adding, changing and removing combatants."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rulescore.core.edits import enemies, parties, plans, play
from rulescore.core.edits.references import renamed, reread, rewrite_steps, with_combatant
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.event import Change, Event, EventKind
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake, Played, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, Load, Step
from rulescore.core.model.words import listing, name_key
from rulescore.core.notation import fields
from rulescore.core.notation.fields import free_name
from rulescore.core.notation.spelling import spelled
from rulescore.core.notation.step_reader import unlisted
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import ATTRIBUTES, known_actions
from rulescore.core.rules.facts import arriving, present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.rules.world import FIELDS, InPlay


def add(scenario: Scenario, people: Iterable[Combatant]) -> Scenario:
    """Add people to the fight. During play they arrive at the clock, unless an event already says when."""
    larger = enlist(scenario, people)
    if not scenario.now:
        return larger
    personal_events = (event for event in larger.events if event.subject not in scenario.sides)
    expected = {*scenario.names, *arriving(larger, personal_events)}
    arrivals = [Event("", EventKind.ARRIVE, name) for name in larger.names if name not in expected]
    return plans.at_the_clock(larger, arrivals)


def enlist(scenario: Scenario, people: Iterable[Combatant]) -> Scenario:
    """Put people at the end of the roster, with no arrival. A name that is taken gets a number."""
    people = list(people)
    scenario = parties.with_events_split(scenario, (who.side for who in people))
    combatants = list(scenario.combatants)
    copied_from = {}
    for who in people:
        if len(combatants) == MAX_COMBATANTS:
            raise too_many(MAX_COMBATANTS + 1, MAX_COMBATANTS, "combatants")
        name = free_name(who.name, (other.name for other in combatants))
        combatants.append(replace(who, name=name))
        copied_from[name] = who.name
    larger = replace(scenario, combatants=tuple(combatants))
    return reread(enemies.carried(scenario, larger, copied_from))


def clone(scenario: Scenario, index: int, copies: int = 1) -> Scenario:
    return add(scenario, [scenario.combatants[index]] * copies)


def remove(scenario: Scenario, index: int) -> Scenario:
    """Remove someone, with their events and results. What others aimed at them or waited for becomes a mistake."""
    name = scenario.names[index]
    own_events = _own_events(scenario, index)
    events = tuple(event for event in scenario.events if event not in own_events)
    others = scenario.combatants[:index] + scenario.combatants[index + 1 :]
    results = tuple((shot, roll) for shot, roll in scenario.results if shot.who != name)
    after = replace(scenario, combatants=others, events=events, results=results)
    return _keeping_meanings(enemies.carried(scenario, after, {}))


def goes_with(scenario: Scenario, index: int) -> str:
    """A sentence on what `remove` takes besides the person, or "" if it takes nothing."""
    after = remove(scenario, index)
    gone = [f"“{event.words}”" for event in _own_events(scenario, index)]
    gone += [f"the mark “{label}”" for key, label in scenario.marks.items() if key not in after.marks]
    results = len(scenario.results) - len(after.results)
    if results:
        gone.append(f"the results of their shots ({results})")
    if not gone:
        return ""
    return f"Removed with {scenario.names[index]}: {listing(gone)}. Undo brings it all back."


def _own_events(scenario: Scenario, index: int) -> list[Event]:
    """The events that apply to them and to nobody else."""
    return [event for event in scenario.events if scenario.subjects(event) == (scenario.names[index],)]


def _keeping_meanings(after: Scenario, new_gun: Weapon | None = None) -> Scenario:
    """Respell the steps once a gun or a person has gone, so that "reload the Colt" does not read as something else."""
    words = Vocabulary.of(after)

    def without_missing_gun(step: Step) -> Step:
        act = step.act
        if isinstance(act, Act | Load) and act.gun and not words.gun(act.gun):
            if isinstance(act, Load):
                act = replace(act, gun=None)
            elif new_gun:
                act = replace(act, gun=new_gun.name)
            else:
                act = replace(act, gun=None, effect=act.effect or Effect.DRAWS)
            step = replace(step, act=act)
        if unlisted(step, words):
            return step  # it is left to be read again, since it may now name a gun
        return spelled(step, words)

    return reread(rewrite_steps(after, without_missing_gun))


def arm(scenario: Scenario, index: int, weapon: Weapon | None, gun: str = "weapon") -> Scenario:
    """Give someone a gun or, with None, take it away. `gun` is "weapon" or "sidearm"."""
    who = scenario.combatants[index]
    changes: dict[str, Any] = {gun: weapon}
    if _is_timed(scenario, who, gun):
        first = getattr(who, gun)
        carried = getattr(sheet(scenario, index), gun)
        if not (first and weapon and replace(weapon, name=first.name) == carried):
            return revise(scenario, index, changes)
        changes[gun] = replace(first, name=weapon.name)  # a name is only words, so it needs no event
    return _keeping_meanings(with_combatant(scenario, index, replace(who, **changes)), weapon)


def rename(scenario: Scenario, index: int, text: str) -> Scenario:
    name = fields.read_name(text)
    who = scenario.combatants[index]
    others = scenario.names[:index] + scenario.names[index + 1 :]
    free = free_name(name, others)
    if free != name:
        raise Mistake(f'there is already a combatant called "{name}"', f'Try "{free}".')
    if name_key(name) != name_key(who.name):
        parties.refuse_if_in_use(scenario, name)
    return renamed(scenario, who.name, name)


def sheet(scenario: Scenario, index: int) -> Combatant:
    """Someone as the roster shows them: at the Table's clock, unless a mistake stops the fight from being played."""
    if scenario.now:
        with suppress(ScenarioError):
            return play.sheet(timeline_of(scenario), scenario.names[index])
    return scenario.combatants[index]


def revise(scenario: Scenario, index: int, changes: Mapping[str, Any]) -> Scenario:
    """Change some of a combatant's fields. During play, the state of the world changes by events at the clock."""
    start = scenario.combatants[index]
    timed = {key: value for key, value in changes.items() if _is_timed(scenario, start, key)}
    edited = {key: value for key, value in changes.items() if key not in timed}
    if "hits" in edited:
        # The roster shows all their hits, but only those of earlier fights are stored.
        in_this_fight = sheet(scenario, index).hits - start.hits
        edited["hits"] = max(0, edited["hits"] - in_this_fight)
    if edited.get("side", start.side) != start.side:
        scenario = parties.change_side(scenario, index, edited["side"])
    scenario = with_combatant(scenario, index, replace(scenario.combatants[index], **edited))
    if not timed:
        return scenario

    who = play.sheet(timeline_of(scenario), start.name)
    events = [event for key, value in timed.items() for event in _events_for(who, key, value)]
    actions = known_actions(replace(who, **timed))  # as typed, or as their attributes now give
    if actions is not None and actions != known_actions(who) and "actions" in SYSTEMS[scenario.system].reads:
        events.append(Event("", EventKind.ACTIONS, who.name, actions=actions))
    return plans.overruling(scenario, events)


def _is_timed(scenario: Scenario, who: Combatant, key: str) -> bool:
    """Whether a change to this field of theirs must be an event at the clock."""
    if not scenario.now or key not in FIELDS[InPlay.TIMED]:
        return False
    if key == "actions" and key not in SYSTEMS[scenario.system].reads:
        return False
    if key in ("actions", *ATTRIBUTES) and getattr(who, key) is None and known_actions(who) is None:
        return False  # nothing can have read it, and the fight cannot go on without it
    return key == "side" or who.name in present(scenario)


def _events_for(who: Combatant, key: str, value: Any) -> Iterator[Event]:
    """The events that give one of someone's fields a new value."""
    if value == getattr(who, key) or key == "actions":
        return  # `revise` sees to Combat Actions
    if key == "posture":
        yield Event("", EventKind.POSTURE, who.name, posture=value)
    elif key == "to_hit":
        yield Event("", EventKind.TO_HIT, who.name, to_hit=value)
    elif key == "cover":
        yield Event("", EventKind.COVER if value else EventKind.UNCOVER, who.name)
    elif key == "position":
        if value is None:
            raise Played(f"where {who.name} stands")
        yield Event("", EventKind.POSITION, who.name, position=value)
    elif key in fields.GUNS and value:
        gun = getattr(who, key)
        if gun is None or gun.name != value.name:
            gun = fields.weapon_named(value.name)
            yield Event("", EventKind.CHANGE, who.name, change=Change(key, gun))
        for figure in list(fields.WEAPON)[1:]:
            if getattr(gun, figure) != getattr(value, figure):
                yield Event("", EventKind.CHANGE, who.name, change=Change(f"{key}.{figure}", getattr(value, figure)))
    else:
        yield Event("", EventKind.CHANGE, who.name, change=Change(key, value))


def set_field(scenario: Scenario, index: int, key: str, text: str) -> Scenario:
    """Set a field from typed text. `key` is such as `skill`, `sidearm`, `weapon.capacity` or `extra.COLUMN`."""
    if key == "name":
        return rename(scenario, index, text)
    who = sheet(scenario, index)
    group, _, detail = key.partition(".")
    if group == "extra":
        extra = dict(who.extra) | {detail: text.strip()}
        changes: dict[str, Any] = {"extra": tuple((heading, cell) for heading, cell in extra.items() if cell)}
    elif key in fields.GUNS:
        if not text.strip():
            return arm(scenario, index, None, key)
        return arm(scenario, index, fields.renamed(getattr(who, key), text), key)
    elif group in fields.GUNS:
        if getattr(who, group) is None:
            raise Mistake(f"{who.name} has no {group}", "Name one first.")
        changes = {group: fields.with_figure(getattr(who, group), detail, text)}
    else:
        changes = {key: fields.COMBATANT[key].value(text)}
    return revise(scenario, index, changes)


def field_text(who: Combatant, key: str) -> str:
    """What `set_field` would be given to leave the field as it is."""
    group, _, detail = key.partition(".")
    if group == "extra":
        return dict(who.extra).get(detail, "")
    if key in fields.GUNS:
        return fields.as_text(getattr(who, key))
    if group in fields.GUNS:
        gun = getattr(who, group)
        return fields.as_text(getattr(gun, detail, None))
    return fields.COMBATANT[key].text(getattr(who, key))
