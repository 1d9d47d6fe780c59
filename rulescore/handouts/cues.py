"""Cues: what happens when, a short line each, for a sheet on the table."""

from collections.abc import Iterator

from markupsafe import Markup

from rulescore.core.model.steps import StepKind
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.views.account import Beat, LineKind, beats, by_turn
from rulescore.core.views.sentences import shot_facts
from rulescore.core.views.templating import macro

ROUTINE_AFTER = 4  # after this turn, a standing order's repeated shots get no cue: they depend on the dice


def opening_beats(timeline: Timeline) -> list[Beat]:
    """All that happens in the turns that a sheet shows."""
    return beats(timeline, range(1, timeline.opening_turns + 1))


def _is_routine(timeline: Timeline, beat: Beat) -> bool:
    """Whether it is only one more unrolled shot of a standing order, late in the fight."""
    if not beat.shots or timeline.clock.turn_ending(beat.at) <= ROUTINE_AFTER:
        return False
    assert beat.step
    return beat.step.standing_order and all(shot.number > 1 and shot.result is None for shot in beat.shots)


def _on_action(timeline: Timeline, beat: Beat) -> str:
    """Such as ` on Action 3`, or nothing if no Action of its step ends then."""
    action = beat.step and timeline.action_ending(beat.step, beat.at)
    if not action:
        return ""
    return f" on Action\N{NO-BREAK SPACE}{action}"


def _shot_cue(timeline: Timeline, beat: Beat, shot: Fired) -> str:
    """Such as `Crowe → Sentry on Action 5: aim 5, 40%`."""
    facts = [fact.removeprefix("range ").removesuffix(" to hit") for fact in shot_facts(timeline, shot)]
    if shot.result:
        facts.append(shot.result)
    return f"{shot.shooter} → {shot.target}{_on_action(timeline, beat)}: {', '.join(facts) or 'attack'}"


def _in_short(timeline: Timeline, beat: Beat) -> Iterator[Beat]:
    """The cues for a beat: one for each shot, none for work in progress, and otherwise one."""
    if beat.shots:
        for shot in beat.shots:
            yield beat._replace(words=_shot_cue(timeline, beat, shot), notes=shot.flags)
    elif beat.kind is LineKind.PROGRESS:
        return
    elif beat.step and beat.kind is LineKind.DONE:
        yield beat._replace(words=f"{beat.who} finishes “{beat.step.text}”{_on_action(timeline, beat)}")
    elif beat.step and beat.kind is LineKind.WAIT and beat.step.source.kind is StepKind.WAIT:
        yield beat._replace(words=f"{beat.who} stops waiting", notes=())
    else:
        # The heading and the margin already say when.
        words = beat.words.replace(f" {timeline.when(beat.at)}", "")
        yield beat._replace(words=words.removesuffix("."), notes=())


def cues(timeline: Timeline, told: list[Beat], loose_ends: list[str]) -> Markup:
    """The beats as cues, under a heading for each turn, and then the loose ends."""
    lines: list[Beat] = []
    goes_on = timeline.opening_turns < timeline.last_turn
    for beat in told:
        if _is_routine(timeline, beat):
            goes_on = True
        else:
            lines += _in_short(timeline, beat)
    return macro(
        "paper",
        "cues",
        turns=by_turn(timeline, lines),
        system=timeline.system,
        loose_ends=loose_ends,
        goes_on=goes_on,
        routine_after=ROUTINE_AFTER,
    )
