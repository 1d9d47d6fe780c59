import asyncio
import re
from fractions import Fraction

from hypothesis import given, settings

import rulescore
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.widgets import live
from rulescore.widgets.kit.jobs import Pace
from rulescore.widgets.prospects import Prospects
from rulescore.widgets.what_if import AimOrShoot, Compare, EvenFight, LeftStanding, Race, Sweep
from tests.story import CASES, crowe, person, scenario, sentry
from tests.what_if.test_left_standing import DUEL, SHOOT_OUT, skirmish
from tests.what_if.test_true_answers import ANY_FIGHT

from .test_questions import until

BRISK = Pace(at_once=0, lull=0, slice=0, rest=0, report=0)


def test_a_way_that_it_goes_opens_its_timeline(drive):
    page = drive(LeftStanding(live(DUEL)))
    assert "Crowe is still up in 49% of fights; Sentry is still up in 44%. These chances are exact" in page.text
    assert "every hit puts its target down" in page.text
    page.click("39%: Sentry goes down")
    assert len(page.charts) == 2
    assert "Sentry goes down" in str(page.charts[1])
    page.enter("Until", "1.5 s")
    assert "Until 1.5 s: Crowe is still up in 70%" in page.text
    assert len(page.charts) == 1
    page.enter("Until", "Crow step 1")
    assert 'Did you mean "Crowe"' in page.text


def test_a_shot_with_no_chance_is_named(drive):
    page = drive(LeftStanding(live(scenario(crowe("aim 2 at Sentry"), sentry()))))
    assert "Crowe, step 1" in page.text
    assert page.charts == []


def test_a_large_fight_shows_an_estimate_while_it_is_sampled(drive, monkeypatch):
    monkeypatch.setattr(LeftStanding, "pace", BRISK._replace(slice=0.02))

    async def use():
        page = drive(LeftStanding(live(rulescore.example("trail-ambush"))))
        await until(page, "Squad have nobody down")
        page.click("Stop")
        assert "We rolled at least" in page.text
        assert "60% for Squad" in page.text
        assert "Carry on" in page.names

    asyncio.run(use())


def test_prospects_wait_for_a_lull_and_never_give_an_old_answer_as_new(drive, monkeypatch):
    monkeypatch.setattr(Prospects, "pace", BRISK)

    async def use():
        fight = live(DUEL)
        page = drive(Prospects(fight))
        assert "%" not in page.text
        await until(page, "Crowe is still up in 49%")
        assert "We assume that every hit puts its target down" in page.text
        fight.edit(rulescore.vary, {"Crowe aim": 2})
        assert "rs-stale" in page.html
        await until(page, "Crowe is still up in 90%")
        assert "rs-stale" not in page.html
        fight.open(rulescore.example("window"))
        assert page.html == ""

    asyncio.run(use())


def test_prospects_keep_their_room_through_a_mistake_and_when_the_shots_go(drive, monkeypatch):
    monkeypatch.setattr(Prospects, "pace", BRISK)

    async def use():
        fight = live(skirmish(2, falls="60%"))
        page = drive(Prospects(fight))
        assert "<summary" in page.html
        await until(page, "Squad have nobody down in 49% of fights; Raiders have nobody down in 25%.")
        fight.edit(rulescore.vary, {"Crowe": ["aim 2 at Nobody"]})
        assert "rs-stale" in page.html
        assert "Squad have nobody down in 49%" in page.text
        fight.edit(rulescore.vary, {"Crowe": ["aim 2 at Raider 1"]})
        await until(page, "not known yet")
        fight.edit(rulescore.vary, {name: ["kneel"] for name in fight.scenario.names})
        await until(page, "Squad have nobody down in 100%")

    asyncio.run(use())


def test_a_fight_in_play_is_asked_about_what_is_still_to_come(drive):
    fight = rulescore.vary(SHOOT_OUT, {"Crowe": ["aim 1 at Sentry", "aim 5 at Sentry"]})
    played = live(fight)
    played.go_to(Fraction(1))
    played.record({ShotName("Crowe", 1): Roll.MISS})
    race = drive(Race(played))
    assert race.value("This moment").startswith("Crowe step 2")
    assert race.value("Against this one").startswith("Sentry step 1")
    assert "by 0.4 s, on Action 4 of Phase 1 (2 s)" in race.text
    assert drive(AimOrShoot(played)).value("The shot").startswith("Crowe step 2")
    assert "It starts from the Table’s clock, at 1 s" in drive(LeftStanding(played)).text


def test_an_example_opened_in_the_workbench_is_what_is_asked_about(visit):
    page = visit("what-if", on=rulescore.example("trail-ambush"))
    assert "Raider 1 fires before " in page.text
    assert page.charts[0]["layout"]["xaxis"]["range"] == [0, 8]
    assert "on Action 1 of Phase 2 (2.4 s)" in page.text
    assert "shot 30" not in page.text


def test_prospects_from_the_clock_take_the_past_as_settled(drive, monkeypatch):
    monkeypatch.setattr(Prospects, "pace", BRISK)

    async def use():
        fight = live(DUEL)
        page = drive(Prospects(fight))
        fight.go_to(fight.timeline.shots[0].at + fight.timeline.shots[0].at / 2)
        await until(page, "From here: Crowe is still up in 70%")

    asyncio.run(use())


def test_the_chance_is_a_measure_in_sweep(drive):
    page = drive(Sweep(live(DUEL)))
    page.enter("Plot", "Who is left standing")
    page.enter("Vary", "Crowe: Chance to fall")
    assert page.value("Vary: step") == "10"
    page.enter("Vary", "Crowe: Aim")
    assert "Crowe is left standing in 49 to 90% of fights" in page.text
    page.click_chart(2.2, 80)
    assert "With Crowe step 1 aim 2 Crowe is still up in 90%" in page.text


def test_a_sweep_of_a_fight_in_play_takes_the_past_as_settled(drive):
    fight = live(rulescore.example("aim-or-fire"))
    fight.go_to(Fraction("3.3"))
    page = drive(Sweep(fight))
    page.enter("Plot", "Who is left standing")
    page.enter("Vary", "Crowe: Combat Actions")
    # Crowe's one shot is past. He need only live through the guard's last two.
    assert "Across 12 cases, Crowe is left standing in 52% of fights" in page.text
    assert "It starts from the Table’s clock, at 3.3 s" in page.text
    page.click_chart(5, 52)
    assert "With Crowe actions 5 Crowe is still up in 52%" in page.text
    page.click("Keep this cell as a variant")
    assert len(fight.scenario.variants) == 1


def test_the_chance_is_a_measure_in_compare(drive):
    page = drive(Compare(live(DUEL)))
    page.click("Fork a variant")
    page.enter("Step 1", "aim 2 at Sentry (80%)")
    assert "Crowe is left standing: 49% in “As it stands” and 90% in “Variant”." in page.text


def test_aim_or_shoot_names_the_safest_aim(drive):
    assert "Aim 4 gives Crowe the best chance of being left standing" in drive(AimOrShoot(live(SHOOT_OUT))).text
    assert "stated, so more aim only delays it" in drive(AimOrShoot(live(DUEL))).text


def test_one_slider_finds_the_even_fight_and_changes_nothing_unasked(drive):
    fight = live(skirmish(4))
    page = drive(EvenFight(fight))
    assert "most even with 2" in page.text
    page.drag("How many Raiders", 1)
    assert "With 1, Raiders come off better in 12% of fights, and worse in 75%" in page.text
    assert fight.scenario == skirmish(4)
    page.click("Make it 1 in the scenario")
    assert fight.scenario.sides["Raiders"] == ("Raider 1",)
    assert "nobody has a side" in drive(EvenFight(live(DUEL))).text.lower()


@settings(max_examples=15)
@given(ANY_FIGHT)
def test_every_question_answers_any_fight_or_says_why_not(fight):
    for question in (Race, LeftStanding, AimOrShoot):
        assert re.search("rs-headline|rs-notice", question(live(fight)).content.decode())


def test_even_fight_opens_on_a_side_that_fights_and_says_whom_it_copies(drive):
    fight = live(rulescore.load(CASES / "questions" / "signal.yaml"))
    page = drive(EvenFight(fight))
    assert page.options("The side to size") == ["Police", "Robbers"]
    assert "Against Police. Any more are copies of Rook and Finch, in turn." in page.text


def test_even_fight_says_when_the_enemies_are_our_ruling(drive):
    raider = person("Raider", "aim 2 at Crowe (50%)", side="Raiders", actions=4)
    assert "our ruling is that a side fights" in drive(EvenFight(live(scenario(crowe(), sentry(), raider)))).text
    assert "our ruling" not in drive(EvenFight(live(skirmish(2)))).text


def test_even_fight_asks_for_an_enemy(drive):
    assert "no side has an enemy" in drive(EvenFight(live(scenario(crowe(side="Squad"))))).text.lower()


def test_compare_has_a_plotly_figure(drive):
    widget = Compare(live(DUEL))
    drawn = drive(widget).charts[0]["data"]
    assert [trace.type for trace in widget.figure.data] == [trace["type"] for trace in drawn]
