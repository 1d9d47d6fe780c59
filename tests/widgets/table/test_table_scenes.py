"""Marks, ways out of the fight, hits and second guns, at the Table."""

import pytest

import rulescore
from tests.story import person, scenario

ORDER = "Orders, or an event"


@pytest.fixture
def page(visit):
    return visit("at-the-table", rulescore.example("bank-raid"))


def last_event(page):
    return page.fight.scenario.events[-1].text


def test_the_gm_raises_the_alarm_once_and_can_take_it_back(page):
    page.click("Next ›")
    assert [name for name in page.names if name.startswith("Now: ")] == [
        f"Now: {label}" for label in ("Alarm", "Grenade explodes", "Back door covered", "Getaway")
    ]
    page.click("Now: Alarm")
    assert "will not happen" not in page.text
    assert "Now: Alarm" not in page.names
    assert page.fight.playable().lane("Finch").out_at(9) == "surrendered"
    page.click("Cancel: mark Alarm at 0.8 s")
    assert "Now: Alarm" in page.names
    assert page.fight.playable().lane("Finch").out_at(9) == "left"


def test_bystanders_with_nothing_to_do_do_not_ask_for_orders(page):
    page.fight.go_to(page.fight.playable().step("Park", 4).end)
    assert [name for name in page.names if name.startswith(("Go prone", "Stand up"))] == ["Go prone: Park"]


def test_a_hit_leaves_a_trace_on_the_row(page):
    page.click("Next ›")
    page.fight.go_to(page.fight.playable().shots[0].at)
    page.click("Hit: Crowe step 3", "Orders: Boris")
    page.enter("To hit", "-3")
    page.enter("Note", "Left arm <bleeding>")
    page.click("Orders: Boris")
    assert "Boris 1 hit, -3 to hit" in page.text
    assert "Left arm <bleeding>" in page.text
    assert page.fight.playable().lane("Boris").to_hit == ((2, -3), (5.5, -2))


@pytest.mark.parametrize(("button", "told"), [("Surrenders", "surrendered"), ("Leaves", "left")])
def test_someone_comes_out_of_the_fight_and_is_put_back(page, button, told):
    page.click("Next ›", "Orders: Rook", f"{button}: Rook")
    assert f"Rook {told}" in page.text
    assert f"3 of 3 up, 1 {told}" in page.text
    page.click("Next ›", "Back in the fight: Rook")
    assert page.fight.playable().lane("Rook").is_fighting(page.fight.scenario.now)


def test_the_row_of_someone_who_is_down_says_so(page):
    page.click("Next ›", "Orders: Rook", "Down: Rook")
    assert "Rook down" in page.text
    assert "2 of 3 up" in page.text


def test_one_tap_draws_the_other_gun_and_then_the_first(page):
    page.click("Orders: Vega", "Draw the Glock 17: Vega")
    assert "MP5, 30 left" in page.text
    assert "Glock 17, 17 left" not in page.text
    page.click("Next ›", "Next Phase", "Next Phase")
    assert "Glock 17, 17 left" in page.text
    assert "Draw the MP5: Vega" in page.names


def test_a_newcomers_order_asks_who_the_enemy_is(visit):
    def soldier(name, side):
        return person(name, "keep firing at the enemy with aim 2", side=side, actions=4, weapon="M16")

    page = visit("at-the-table", scenario(soldier("Crowe", "Police"), soldier("Rook", "Robbers")))
    page.click("Next ›", "Someone new")
    page.enter("Like", "Crowe")
    page.submit("Bring them in", {"Newcomer’s name": "Ash", "Side": "Guards"})
    page.click("Orders: Ash")
    page.enter(ORDER, "keep firing at the enemy with aim 2")
    assert "Who is the enemy of Guards?" in page.text
    page.click("Robbers")
    assert page.fight.world.foes_of("Rook") == ("Crowe", "Ash")
    assert page.fight.playable().step("Ash", 1).shots[0].target == "Rook"
