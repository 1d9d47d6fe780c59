"""Going back never reveals anyone."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.edits import rewind, roster
from rulescore.core.live.live import Live
from tests.story import crowe, scenario, sentry


@pytest.mark.parametrize("to", [None, Fraction(1)])
def test_someone_hidden_during_play_stays_hidden(to):
    fight = Live(rulescore.example("breach"))
    fight.go_to(Fraction(2))
    fight.edit(roster.set_field, 1, "hidden", "yes")
    fight.go_to(Fraction(3))
    assert [who.hidden for who in rewind.rewind(fight.scenario, to).combatants[:2]] == [False, True]


@pytest.mark.parametrize("to", [None, Fraction(1)])
def test_so_does_a_latecomer_whose_arrival_was_cancelled(to):
    fight = Live(scenario(crowe("move 90 ft"), sentry(), events=["Sentry arrives at 9 s"]))
    fight.go_to(Fraction(2))
    fight.edit(roster.set_field, 1, "hidden", "yes")
    fight.rule(rewind.cancel, [0])
    rewound = rewind.rewind(fight.scenario, to)
    assert rulescore.simulate(rewound).lane("Sentry").arrived == 9
    assert rewound.combatant("Sentry").hidden is True
