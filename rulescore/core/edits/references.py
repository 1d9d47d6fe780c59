"""Keeping targets, waits, events and results pointing at the same people and steps."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from rulescore.core.edits import enemies, supposed_results
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import DELETED_STEP, Combatant, Event, EventKind, Scenario
from rulescore.core.model.steps import Mark, Moment, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary

T = TypeVar("T")


def _same(value: T) -> T:
    return value


def with_combatant(scenario: Scenario, index: int, who: Combatant) -> Scenario:
    return replace(scenario, combatants=(*scenario.combatants[:index], who, *scenario.combatants[index + 1 :]))


def reread(scenario: Scenario) -> Scenario:
    """Read every line again: what it means depends on the names and acts there are."""
    words = Vocabulary.of(scenario)
    return _each_line(scenario, lambda step: read_step(step.text, words), lambda event: read_event(event.text, words))


def _each_line(scenario: Scenario, step: Callable[[Step], Step], event: Callable[[Event], Event]) -> Scenario:
    """Those in the record of play go on matching the lines that they were played from."""
    combatants = tuple(replace(who, plan=tuple(map(step, who.plan))) for who in scenario.combatants)
    play = replace(
        scenario.play,
        steps=tuple(played._replace(step=step(played.step)) for played in scenario.play.steps),
        events=tuple((at, event(happened)) for at, happened in scenario.play.events),
    )
    return replace(scenario, combatants=combatants, events=tuple(map(event, scenario.events)), play=play)


def rewrite(
    scenario: Scenario,
    *,
    step: Callable[[Step], Step] = _same,
    event: Callable[[Event], Event] = _same,
    moment: Callable[[Moment], Moment] = _same,
    name: Callable[[str], str] = _same,
) -> Scenario:
    """Change each of these wherever it is, even in a step that is waited for. A changed line is spelled anew."""
    words = Vocabulary.of(scenario)

    def each_step(old: Step) -> Step:
        new = step(old).referring(name, each_moment)
        return old if new == old else respell(new, words)

    def each_moment(old: Moment) -> Moment:
        return moment(replace(old, who=old.who and name(old.who), like=old.like and each_step(old.like)))

    def each_event(old: Event) -> Event:
        subject = old.subject if old.kind == EventKind.MARK else name(old.subject)
        return event(replace(old, subject=subject, at=each_moment(old.at)))

    return rewrite_steps(scenario, each_step, each_event)


def rewrite_steps(scenario: Scenario, step: Callable[[Step], Step], rest: Callable[[Event], Event] = _same) -> Scenario:
    """Change every step, in plans and in orders, and optionally the `rest` of each event."""
    words = Vocabulary.of(scenario)

    def event(old: Event) -> Event:
        new = replace(rest(old), steps=tuple(map(step, old.steps)))
        return old if new == old else respell_event(new, words)

    return _each_line(scenario, step, event)


def follow_name(scenario: Scenario, old: str, new: str) -> Scenario:
    rolled = tuple((shot._replace(who=new) if shot.who == old else shot, roll) for shot, roll in scenario.results)
    return rewrite(replace(scenario, results=rolled), name=lambda name: new if name == old else name)


def renamed(scenario: Scenario, old: str, new: str) -> Scenario:
    """The same fight, with all that has been played, under another name for one of them."""
    if old not in scenario.names:
        return scenario

    def name(each: str) -> str:
        return new if each == old else each

    play, first_names = scenario.play, dict(scenario.play.first_names)
    if scenario.in_play:
        first_names[new] = first_names.pop(old, old)
    play = replace(
        play,
        setups=tuple((at, renamed(setup, old, new)) for at, setup in play.setups),
        steps=tuple(step._replace(who=name(step.who)) for step in play.steps),
        shots=tuple(shot._replace(shooter=name(shot.shooter), target=name(shot.target)) for shot in play.shots),
        first_names=tuple(first_names.items()),
    )
    if scenario.in_play:
        # A variant goes on from the same record of play.
        variants = ((key, each if new in each.names else renamed(each, old, new)) for key, each in scenario.variants)
        scenario = replace(scenario, variants=tuple(variants))
    combatants = tuple(replace(who, name=name(who.name)) for who in scenario.combatants)
    feuds = scenario.enemies if old in scenario.sides else enemies.renamed(scenario.enemies, old, new)
    return reread(follow_name(replace(scenario, combatants=combatants, enemies=feuds, play=play), old, new))


def relabelled(scenario: Scenario, old: str, new: str) -> Scenario:
    """With another label for a mark, wherever it is written or waited for."""

    def is_old(label: str | None) -> bool:
        return name_key(label or "") == name_key(old)

    def step(each: Step) -> Step:
        if isinstance(each.act, Mark) and is_old(each.act.label):
            return replace(each, act=Mark(new, each.act.delay))
        return each

    def event(each: Event) -> Event:
        return replace(each, subject=new) if each.kind == EventKind.MARK and is_old(each.subject) else each

    def moment(each: Moment) -> Moment:
        return replace(each, mark=new) if is_old(each.mark) else each

    # A moment is spelled only once its mark is there.
    return rewrite(rewrite(scenario, step=step, event=event), moment=moment)


def follow_label(before: Scenario, after: Scenario) -> Scenario:
    """When the one line that brought on a mark has been given a new label, all that waited for it follows."""
    gone = [label for key, label in before.marks.items() if key not in after.marks]
    new = [label for key, label in after.marks.items() if key not in before.marks]
    return relabelled(after, gone[0], new[0]) if len(gone) == len(new) == 1 else after


def follow_steps(before: Scenario, after: Scenario, name: str, moved: Callable[[int], int | None]) -> Scenario:
    """`moved` gives each old step number's new one, or None if that step is gone."""

    def meant(scenario: Scenario, moment: Moment) -> int | None:
        try:
            return scenario.awaited_step(moment)
        except Mistake:
            return None

    def follow(moment: Moment) -> Moment:
        # "Wait for Crowe" means his last step, whichever that now is.
        if moment.who != name or (moment.step is None and moment.like is None):
            return moment
        if (old := meant(before, moment)) is None:
            return moment
        new = moved(old) or DELETED_STEP
        return moment if meant(after, moment) == new else replace(moment, step=new, like=None)

    return supposed_results.following_steps(rewrite(after, moment=follow), name, moved)
