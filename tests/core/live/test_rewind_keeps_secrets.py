"""Whoever is hidden, now or at the moment gone back to, is hidden after a rewind."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import play, roster
from rulescore.core.live.live import Live


@pytest.mark.parametrize("to", [None, Fraction(1)])
@pytest.mark.parametrize(("prepared", "in_play"), [("no", "yes"), ("yes", "no")])
def test_going_back_never_reveals_anyone(to, prepared, in_play):
    fight = Live(roster.set_field(rulescore.example("breach"), 1, "hidden", prepared))
    fight.go_to(Fraction(2))
    fight.edit(roster.set_field, 1, "hidden", in_play)
    fight.go_to(Fraction(3))
    assert [who.hidden for who in play.rewind(fight.scenario, to).combatants[:2]] == [False, True]
