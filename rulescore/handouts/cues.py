"""What happens when, a short line each, for a sheet on the table."""

from collections.abc import Iterator

from markupsafe import Markup

from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import seconds
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.account import Beat, LineKind, beats, by_turn, loose_ends
from rulescore.core.views.sentences import shot_facts
from rulescore.core.views.templating import macro

ROUTINE_AFTER = 4  # turns; by then, who is still firing depends on the dice


def _is_routine(timeline: Timeline, beat: Beat) -> bool:
    firing_on = bool(beat.step and beat.step.standing_order and beat.shots)
    late = timeline.clock.turn_ending(beat.at) > ROUTINE_AFTER
    return firing_on and late and all(shot.number > 1 and shot.result is None for shot in beat.shots)


def _in_short(timeline: Timeline, beat: Beat) -> Iterator[Beat]:
    for shot in beat.shots:
        facts = [fact.removeprefix("range ").removesuffix(" to hit") for fact in shot_facts(timeline, shot)]
        if shot.result:
            facts.append(shot.result.value)
        yield beat._replace(words=f"{shot.shooter} → {shot.target}: {', '.join(facts) or 'attack'}", notes=shot.flags)
    if beat.shots or beat.kind is LineKind.PROGRESS:
        return
    if beat.step and beat.kind is not LineKind.TROUBLE and beat.step.source.kind is not StepKind.MARK:
        yield beat._replace(words=f"{beat.who} finishes “{beat.step.text}”")
    else:
        yield beat._replace(notes=())


def cues(timeline: Timeline) -> Markup:
    system, told = timeline.system, beats(timeline, range(1, timeline.opening_turns + 1))
    telling = [beat for beat in told if not _is_routine(timeline, beat)]
    turns = [
        (system.turn_name(turn), [(seconds(cue.at), cue) for cue in together])
        for turn, together in by_turn(timeline, (cue for beat in telling for cue in _in_short(timeline, beat))).items()
    ]
    more = f"After {system.turn_name(ROUTINE_AFTER)}, those who keep firing go on at the same pace."
    goes_on = len(telling) < len(told) or timeline.opening_turns < timeline.last_turn
    return macro("paper", "cues", turns=turns, loose_ends=loose_ends(timeline), more=more if goes_on else "")
