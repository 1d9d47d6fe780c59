"""What happens when, a short line each, for a sheet on the table."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from ..model.notes import Note
from ..model.words import seconds
from ..rules.timeline import Fired, Status, StepResult, Timeline
from .account import loose_ends
from .sentences import event_sentence, outcome, shot_facts
from .templating import macro

ROUTINE_AFTER = 4  # turns; by then, who is still firing depends on the dice


class Cue(NamedTuple):
    at: Fraction
    after_events: int
    words: str
    notes: tuple[Note, ...] = ()


def _is_routine(timeline: Timeline, step: StepResult, shot: Fired) -> bool:
    late = timeline.clock.turn_ending(shot.at) > ROUTINE_AFTER
    return step.standing_order and late and shot.number > 1 and shot.result is None


def _shot_cue(timeline: Timeline, shot: Fired) -> Cue:
    facts = [fact.removeprefix("range ").removesuffix(" to hit") for fact in shot_facts(timeline, shot)]
    if shot.result:
        facts.append(shot.result.value)
    words = f"{shot.shooter} → {shot.target}: {', '.join(facts) or 'attack'}"
    return Cue(shot.at, shot.after_events, words, shot.flags)


def _step_cues(timeline: Timeline, step: StepResult) -> Iterator[Cue]:
    yield from (_shot_cue(timeline, shot) for shot in step.shots if not _is_routine(timeline, step, shot))
    if step.closed is None or (step.behind and not step.spent):
        return
    if step.status is not Status.DONE or step.standing_order:
        yield Cue(step.closed, step.after_events, outcome(timeline, step))
    elif not step.shots:
        yield Cue(step.closed, step.after_events, f"{step.combatant} finishes “{step.text}”", step.notes)


def cues(timeline: Timeline) -> Markup:
    system, last = timeline.system, timeline.opening_turns
    found = []
    for _, together in groupby(timeline.happenings, lambda happening: happening.at):
        found += [Cue(each.at, place, event_sentence(each)) for place, each in enumerate(together, 1)]
    found += [cue for step in timeline.steps for cue in _step_cues(timeline, step)]
    found.sort(key=lambda cue: (cue.at, cue.after_events))
    turns = [
        (system.turn_name(turn), [(seconds(cue.at), cue) for cue in together])
        for turn, together in groupby(found, lambda cue: timeline.clock.turn_ending(cue.at))
        if turn <= last
    ]
    routine = any(_is_routine(timeline, step, shot) for step in timeline.steps for shot in step.shots)
    more = f"After {system.turn_name(ROUTINE_AFTER)}, those who keep firing go on at the same pace." if routine else ""
    return macro("paper", "cues", turns=turns, loose_ends=loose_ends(timeline), more=more)
