"""Looking back on a fight that the player has fought as its first combatant, against its second."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache

from markupsafe import Markup

from rulescore.core.edits.references import with_combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Shot, Step
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.notation.spelling import respell
from rulescore.core.rules.outcomes import outcomes
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup
from rulescore.core.views.sentences import shot_words

AIMS = range(1, 11)


def ending(timeline: Timeline) -> str:
    """Who has gone down by the clock, in words. It is empty while everyone is up."""
    fallen = [lane for lane in timeline.lanes if lane.is_down(timeline.scenario.now)]
    return " ".join(f"{lane.name} goes down at {seconds(lane.down or 0)}." for lane in fallen)


def spending(timeline: Timeline) -> Iterator[str]:
    """Where the player's Actions went: a sentence for each Phase, up to the clock."""
    lane = timeline.lanes[0]
    clock = timeline.clock
    now = timeline.scenario.now
    for turn in range(1, clock.turn_ending(now) + 1):
        start = Fraction(clock.start(turn))
        end = min(start + clock.turn_seconds, now)
        unspent = clock.ended(turn, lane.granted(turn), end)
        uses = []
        for step in lane.steps:
            paid = timeline.paid_by(step, end) - timeline.paid_by(step, start)
            unspent -= paid
            if paid:
                uses.append(f"{count(paid, 'Action')} on “{step.text}”")
        if unspent:
            uses.append(f"{count(unspent, 'Action')} lost")
        yield f"Phase {turn}: {listing(uses) or 'no time to act'}."


@cache
def _keeping_on(start: Scenario, aim: int) -> tuple[Fired, float]:
    """The player's first shot, and their chance of being left standing, if they keep firing with that aim."""
    who, foe = start.names[:2]
    order = respell(Step("", Shot(foe, aim=aim, keep_firing=True)))
    fight = with_combatant(start, 0, replace(start.combatants[0], plan=(order,)))
    return simulate(fight).step(who, 1).shots[0], outcomes(fight).up[who]


def other_aims(start: Scenario, played: Timeline) -> Markup:
    """The player's own shots, and then a table of how each aim would have fared.

    The table works from `start`, before any roll, so that the comparison does not depend on the player's luck.
    """
    fired = [shot for shot in played.shots if shot.at <= played.scenario.now]
    own = markup.bullets(shot_words(played, shot) for shot in fired if shot.shooter == start.names[0])
    rows = []
    survival = {}
    for aim in AIMS:
        first, survival[aim] = _keeping_on(start, aim)
        rows.append((aim, seconds(first.at), first.odds and f"{first.odds.chance}%", f"{survival[aim]:.0%}"))
    safest = max(AIMS, key=lambda aim: survival[aim])
    words = (
        "Suppose that you had stayed as you started, and fired shot after shot with the same aim. "
        f"Taking good luck and bad together, aim {safest} is the safest."
    )
    return own + markup.para(words) + markup.table(["Aim", "First shot at", "Chance to hit", "Left standing"], rows)
