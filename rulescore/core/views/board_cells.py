"""What each cell of the allocation board shows and says."""

from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.words import capitalised, count, distance, seconds
from rulescore.core.rules.allocation import Offer
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views.drawing import FILLS

ORDERS = ruling("T1", "Orders given during the fight take their Actions as they come.")


class BoardCell(NamedTuple):
    """One step in one turn. The default is a blank cell."""

    shown: str = ""  # the figure in it
    filled: float = 0  # the share of the turn that the step uses, from 0 to 1
    unused: float = 0  # the share that the step is allocated but cannot use
    says: str = ""  # its tooltip


def _cell(timeline: Timeline, step: StepResult, turn: int, words: str, why: Note | None = None) -> BoardCell:
    """A cell with only its tooltip, which ends with the rule if one is given."""
    says = f"{capitalised(timeline.system.turn_name(turn))}, “{step.text}”: {words}"
    if why:
        says += f" {why}"
    return BoardCell(says=says)


def _so_far(timeline: Timeline, step: StepResult, turn: int) -> str:
    return f"{progress(timeline, step, step.paid_before(turn + 1))} paid so far."


def offered_cell(timeline: Timeline, offer: Offer) -> BoardCell:
    """A cell that the user can drag, to give the step more or fewer Actions in that Phase."""
    step, turn = offer.step, offer.turn
    # FILLS has a colour for each kind of step that is paid for. Waits and marks are not among them.
    needs_actions = step.source.kind in FILLS and not step.over_by(timeline.clock.start(turn))
    if not (offer.value or needs_actions):
        return BoardCell()
    if not offer.limit and offer.why and offer.why.rule == "B1":
        return BoardCell()  # it is behind a wait, whose own band says so
    granted = max(1, offer.value, timeline.lane(step.combatant).granted(turn))
    paid = step.paid_in(turn)
    unused = offer.value - paid
    if unused > 0:
        words = f"{unused} of these {offer.value} cannot be used."
    elif not offer.limit:
        words = "it can take none."
    elif offer.why:
        words = f"it can take {count(offer.limit, 'Action')} at most."
    else:
        words = _so_far(timeline, step, turn)
    shown = str(offer.value) if offer.limit else ""
    cell = _cell(timeline, step, turn, words, offer.why)
    return cell._replace(shown=shown, filled=paid / granted, unused=unused / granted)


def paid_cell(timeline: Timeline, step: StepResult, turn: int, played: bool) -> BoardCell:
    """A cell that cannot be dragged: it has been played, or is of a round, or of orders given during the fight."""
    if not timeline.system.splits_turns:
        return _round_cell(timeline, step, turn)
    paid = step.paid_in(turn)
    if not paid:
        return BoardCell()
    why_fixed = str(ORDERS)
    if played:
        why_fixed = "This Phase has begun, so it stays as played."
    cell = _cell(timeline, step, turn, f"{_so_far(timeline, step, turn)} {why_fixed}")
    return cell._replace(shown=str(paid), filled=paid / timeline.lane(step.combatant).granted(turn))


def _round_cell(timeline: Timeline, step: StepResult, turn: int) -> BoardCell:
    """A cell under Rounds: the metres or the seconds that the step has of the round, or why it has none."""
    if not step.paid_in(turn):
        why = dict(step.refused).get(turn)
        if why:
            return _cell(timeline, step, turn, "it does not fit.", why)
        return BoardCell()
    rounds_paid = step.paid_before(turn)
    round_seconds = timeline.clock.turn_seconds
    shown = "all"
    filled = 1.0
    if step.bill.metres:
        shown = distance(step.covered(rounds_paid + 1) - step.covered(rounds_paid), "m")
    elif step.bill.seconds is not None:
        taken = min(Fraction(round_seconds), step.bill.seconds - rounds_paid * round_seconds)
        shown = seconds(taken)
        filled = float(taken / round_seconds)
    return _cell(timeline, step, turn, _so_far(timeline, step, turn))._replace(shown=shown, filled=filled)
