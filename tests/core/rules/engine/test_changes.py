"""Prepared events that change a side, an enemy, the conditions, a figure or a gun (M7)."""

import pytest

import rulescore
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.handouts.players_copy import Share, given_out
from tests.story import complaint, crowe, ends, person, play, scenario, sentry

RIFLE = {"actions": 4, "skill": 4, "weapon": "M16"}


def bank(*events, order="keep firing at the enemy with aim 2", rook=(), teller=(), **settings):
    people = (
        person("Hale", order, side="Police", position="0 m", **RIFLE),
        person("Rook", *rook, side="Robbers", position="30 m", actions=4),
        person("Teller", *teller, side="Staff", position="10 m", actions=4),
    )
    return scenario(*people, events=list(events), enemies={"Police": ["Robbers"]}, **settings)


def targets(fight, number=4):
    return [shot.target for shot in rulescore.simulate(fight).shots[:number]]


@pytest.mark.parametrize(
    "line",
    [
        "Teller joins Robbers at Alarm",
        "Teller joins Rebels at 2 s",
        "Teller has no side at 2 s",
        "Police fights Staff at 2 s",
        "Police stops fighting Robbers at 2 s",
        "the conditions are dusk at 2 s",
        "the conditions are normal at 2 s",
        "Hale has skill 2 at 2 s",
        "Hale has skill none at 2 s",
        "Hale has a chance to fall of 50% at 2 s",
        "Hale has quickdraw yes at 2 s",
        "Hale has sidearm M1911A1 at 2 s",
        "Hale has weapon none at 2 s",
        "Hale has weapon loaded 3 at 2 s",
        "Hale has weapon aim 1:-18 2:-11 at 2 s",
    ],
)
def test_each_is_read_spelled_saved_and_told(line):
    fight = bank(line, "mark Alarm at 2 s")
    assert respell_event(fight.events[0], Vocabulary.of(fight)).text == line
    assert rulescore.loads(rulescore.dumps(fight)) == fight
    what, _, _ = line[1:].rpartition(" at ")
    assert f"{what} at the end of Phase 1 (2 s)" in rulescore.simulate(fight).account()


@pytest.mark.parametrize("event", ["Teller joins Robbers at Alarm", "Police fights Staff at Alarm"])
@pytest.mark.parametrize(("system", "time"), [("phases", "2 s"), ("rounds", "6 s")])
def test_a_standing_order_turns_on_a_new_enemy(event, system, time):
    assert targets(bank(event, f"mark Alarm at {time}", system=system)) == ["Rook", "Rook", "Teller", "Teller"]


def test_peace_ends_an_order_and_wastes_its_aim():
    timeline = rulescore.simulate(bank("Police stops fighting Robbers at 2.5 s"))
    assert [shot.at for shot in timeline.shots] == [1, 2]
    assert ends(timeline, "Hale") == [2.5]


def test_an_event_for_a_side_reaches_those_who_are_on_it_then():
    changes = ("Teller joins Robbers at 2 s", "Rook joins Staff at 2 s")
    timeline = rulescore.simulate(bank(*changes, "Robbers is prone at 1 s", "Robbers has new orders at 3 s: duck"))
    assert [timeline.lane(name).posture_at(2) for name in ("Rook", "Teller")] == ["prone", "standing"]
    assert [ends(timeline, name) for name in ("Rook", "Teller")] == [[None], [3.5]]


def test_a_moment_for_a_side_watches_those_who_are_on_it_then():
    changes = ("Teller joins Robbers at 2 s", "Rook joins Staff at 2 s", "Rook down at 3 s", "Teller down at 4 s")
    timeline = rulescore.simulate(bank(*changes, "mark Alarm when any Robbers is down"))
    assert [mark.at for mark in timeline.marks] == [4]


def test_two_sides_stay_enemies_when_a_third_is_started():
    people = [person(name, side=side) for name, side in (("Hale", "Police"), ("Rook", "Robbers"), ("Finch", "Robbers"))]
    world = play(*people, events=["Finch joins Rebels at 1 s"]).world_at(1)
    assert world.foes_of("Hale") == ("Rook", "Finch")
    assert world.foes_of("Rook") == ("Hale",)


@pytest.mark.parametrize("event", ["Hale has skill 1 at 2 s", "the conditions are dusk at 2 s"])
def test_odds_change_from_that_instant(event):
    first, second, *_ = rulescore.simulate(bank(event)).shots
    assert first.odds.chance == rulescore.simulate(bank()).shots[0].odds.chance
    assert second.odds.chance < first.odds.chance


def test_the_chance_to_fall_changes_in_outcomes():
    shooter = crowe("aim 2 at Sentry (50%)", "aim 2 at Sentry (100%)", actions=4)
    fight = scenario(shooter, sentry(), events=["Sentry has a chance to fall of 20% at 1.5 s"])
    assert rulescore.outcomes(fight).found.up["Sentry"] == pytest.approx(0.5 * 0.8)


def test_a_gun_can_be_drawn_only_once_it_is_theirs():
    def drawn(time):
        hero = crowe("wait 2 s", "draw the AKM", "aim 2 at Sentry", weapon="M16")
        return [shot.gun.name for shot in play(hero, sentry(), events=[f"Crowe has sidearm AKM at {time}"]).shots]

    assert drawn("1 s") == ["AKM"]
    assert drawn("9 s") == []


def test_a_move_in_rounds_goes_by_the_figures_as_it_starts():
    def sprints(*events, athletics):
        runner = crowe("wait 3 s", "sprint 200 m", athletics=athletics, running=1)
        return ends(play(runner, system="rounds", events=list(events)))

    assert sprints("Crowe has athletics 9 at 3 s", athletics=1) == sprints(athletics=9)
    assert sprints(athletics=1) != sprints(athletics=9)


def test_an_unknown_enemy_is_a_mistake():
    assert 'called "Gaurds"' in complaint(bank, "Police fights Gaurds at 2 s")


def test_players_get_their_own_changes_but_not_who_will_change_sides():
    events = (
        "Hale has skill 2 at 2 s",
        "Rook has skill 2 at 2 s",
        "Hale joins Robbers at 9 s",
        "Staff fights Police at 9 s",
    )
    given = given_out(bank(*events, order="aim 2 at Rook"), Share(("Police",), events=True))
    assert [event.text for event in given.events] == ["Hale has skill 2 at 2 s"]


def test_the_name_of_a_gun_picked_up_is_kept_back_while_anyone_is_hidden():
    fight = scenario(crowe(side="Squad"), sentry(hidden=True), events=["Crowe has sidearm Sniper’s rifle at 2 s"])
    assert [event.text for event in given_out(fight, Share(("Squad",), events=True)).events] == [
        "Crowe has sidearm Another gun at 2 s"
    ]
