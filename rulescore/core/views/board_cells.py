"""What each cell of the allocation board shows and says."""

from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.words import capitalised, count, number, seconds
from rulescore.core.rules.allocation import Offer
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.results.working import progress
from rulescore.core.views.drawing import FILLS

ORDERS = ruling("T1", "Orders are never held back by an allocation.")


class BoardCell(NamedTuple):
    shown: str = ""
    filled: float = 0  # the share of the turn that it takes
    unused: float = 0  # the share that it is given, and cannot use
    rule: str = ""
    says: str = ""  # a cell with nothing to say is blank


def _cell(timeline: Timeline, step: StepResult, turn: int, words: str, why: Note | None) -> BoardCell:
    place = f"{capitalised(timeline.system.turn_name(turn))}, “{step.text}”:"
    return BoardCell(rule=why.rule if why else "", says=f"{place} {words} {why or ''}".strip())


def _so_far(timeline: Timeline, step: StepResult, turn: int) -> str:
    return f"{progress(timeline, step, step.paid_before(turn + 1))} paid so far."


def offered_cell(timeline: Timeline, offer: Offer) -> BoardCell:
    step, turn = offer.step, offer.turn
    granted, paid = max(1, offer.value, timeline.lane(step.combatant).granted(turn)), step.paid_in(turn)
    if not offer.value and (step.source.kind not in FILLS or step.over_by(timeline.clock.start(turn))):
        return BoardCell()
    why = offer.why
    if offer.value > paid:
        words = f"{offer.value - paid} of these {offer.value} cannot be used."
    elif not offer.limit:
        words = "it can take none."
    elif why:
        words = f"it can take {count(offer.limit, 'Action')} at most."
    else:
        words = _so_far(timeline, step, turn)
    shown = str(offer.value) if offer.limit else ""
    cell = _cell(timeline, step, turn, words, why)
    return cell._replace(shown=shown, filled=paid / granted, unused=(offer.value - paid) / granted)


def paid_cell(timeline: Timeline, step: StepResult, turn: int, played: bool) -> BoardCell:
    """One that cannot be slid: it has been played, or is of a round, or of orders given during the fight."""
    paid, system = step.paid_in(turn), timeline.system
    if not paid:
        why = dict(step.refused).get(turn)
        return _cell(timeline, step, turn, "it does not fit.", why) if why and not system.splits_turns else BoardCell()
    if not system.splits_turns:
        return _round_cell(timeline, step, turn)
    words = _so_far(timeline, step, turn)
    words += " This Phase has begun, so it stays as played." if played else f" {ORDERS}"
    filled = paid / timeline.lane(step.combatant).granted(turn)
    return _cell(timeline, step, turn, words, None)._replace(shown=str(paid), filled=filled)


def _round_cell(timeline: Timeline, step: StepResult, turn: int) -> BoardCell:
    before, length = step.paid_before(turn), timeline.clock.turn_seconds
    shown, filled = "all", 1.0
    if step.bill.metres:
        shown = f"{number(step.covered(before + 1) - step.covered(before))} m"
    elif step.bill.seconds is not None:
        taken = min(Fraction(length), step.bill.seconds - before * length)
        shown, filled = seconds(taken), float(taken / length)
    return _cell(timeline, step, turn, _so_far(timeline, step, turn), None)._replace(shown=shown, filled=filled)
