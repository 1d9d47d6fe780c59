"""What the players are told of a moment that hangs on what happens (N1)."""

import pytest

import rulescore
from rulescore.handouts.players_copy import Share, given_out
from tests.story import crowe, ends, person, scenario, sentry


def copy_for_the_squad(moment, events=()):
    fight = scenario(
        crowe(f"wait until {moment}", "kneel", side="Squad"),
        person("Vega", "attack Sentry 2 times", side="Squad", actions=4),
        sentry(side="Guards"),
        person("Sniper", "aim 1 at Crowe", side="Ghosts", actions=8, hidden=True),
        events=list(events),
    )
    return given_out(fight, Share(("Squad",), events=True))


@pytest.mark.parametrize("moment", ["Sniper fires", "any Ghosts are down", "Vega fires or Sniper is down"])
def test_a_moment_that_names_someone_hidden_is_a_secret(moment):
    given = copy_for_the_squad(moment, [f"Vega is prone when {moment}"])
    assert rulescore.dumps(given) == rulescore.dumps(copy_for_the_squad("Sniper step 1"))


@pytest.mark.parametrize("moment", ["anyone fires", "Sentry is down", "any Guards fire", "Vega fires or Sentry fires"])
def test_a_moment_that_the_players_cannot_time_is_listed_with_no_time(moment):
    assert copy_for_the_squad(moment).combatant("Crowe").notes == f"Timed at the table: wait until {moment}; kneel"


@pytest.mark.parametrize(("moment", "comes"), [("Vega fires", 0.5), ("Vega step 1 shot 2 or 5 s", 1)])
def test_the_players_can_time_their_own_fire(moment, comes):
    assert ends(rulescore.simulate(copy_for_the_squad(moment)))[0] == comes
