import asyncio

import rulescore
from rulescore.widgets.what_if import WhatIf, stage

from ..story import crowe, scenario, sentry

MINE = scenario(crowe("move 18 ft", "aim 2 at Sentry"), sentry("draw", "snap shot at Crowe"), title="Mine")


def test_the_three_worked_questions(visit):
    page = visit(WhatIf)
    assert "Crowe fires first, at 2.8 s" in page.text
    page.click("The ambush: aim or shoot?")
    assert "one shot of aim 6: 68% to hit" in page.text
    assert "harder to hit, throughout. This leaves out recoil and wounds" in page.text
    page.drag("Time available", 4)
    assert "one shot of aim 4: 54% to hit" in page.text
    page.click("The grenade: what would save Slow?")
    assert "Slow finishes first if Slow has 18 ft to cover" in page.text
    assert not page.page.store.autosave.path.exists()


def test_the_open_scenario_goes_along_and_can_be_tried_under_rounds(visit):
    page = visit(WhatIf, on=MINE)
    assert "It is a tie: both come at 2 s" in page.text
    page.enter("Against this one", "A time")
    assert "Crowe fires first, by 1 s" in page.text
    page.click("Rounds", "Aim or shoot?")
    assert "Rounds gives no odds" in page.text
    assert page.charts == []
    assert page.page.scenario == MINE


def test_exploring_changes_nothing_until_a_variant_is_kept(visit):
    page = visit(WhatIf, on=MINE)
    page.click("Compare", "Fork a variant")
    page.enter("Variant’s name", "Closer")
    page.enter("Step 1", "move 6 ft")
    page = visit(WhatIf)
    page.click("Compare")
    assert "2 s in “As it stands” and 1.2 s in “Closer”" in page.text
    assert page.page.scenario == MINE
    page.click("Keep variant")
    saved = rulescore.load(page.page.store.autosave.path)
    assert (saved.combatants, saved.variants[0][1].combatants[0].plan[0].text) == (MINE.combatants, "move 6 ft")
    page.click("Adopt Closer")
    assert page.plan("Crowe")[0] == "move 6 ft"


def test_undo_works_on_the_variant_being_edited_and_never_on_what_is_out_of_view(visit):
    page = visit(WhatIf, on=MINE)
    page.click("Compare", "Fork a variant", "Keep variant", "Fork a variant")
    page.enter("Step 1", "move 6 ft")
    page.click("Undo")
    assert (page.cell("Step 1")["value"], page.control("Undo").disabled) == ("move 18 ft", True)
    page.click("Redo")
    assert page.cell("Step 1")["value"] == "move 6 ft"
    page.click("The breach: does Crowe fire first?")
    assert page.control("Undo").disabled
    assert len(page.page.scenario.variants) == 1


def test_a_sweep_starts_on_the_racers_and_remembers_what_was_picked(visit):
    page = visit(WhatIf)
    page.click("The grenade: what would save Slow?", "Sweep")
    assert (page.control("Vary").value, page.control("And").value) == ("Slow actions", "Slow step 2 distance")
    page.enter("And", "Fast: Combat Actions")
    page.click("Rounds", "Phases")
    page.enter("And: to", "7")
    page.enter("Vary", "Slow: Distance")
    assert (page.control("And").value, page.control("And: to").value) == ("Fast actions", "7")
    page.click("The breach: does Crowe fire first?", "Sweep")
    page.enter("Vary", "Crowe: Distance")
    assert page.control("And").value == "Guard actions"


def test_a_race_starts_on_the_first_shots(visit):
    page = visit(WhatIf, on=scenario(crowe("aim 2 at Sentry", "go prone"), sentry("aim 2 at Crowe", "duck")))
    assert "Crowe fires first, by 0.2 s" in page.text


def test_keeping_a_variant_of_a_worked_question_asks_before_replacing_work(visit):
    page = visit(WhatIf, on=MINE)
    page.click("The breach: does Crowe fire first?", "Compare", "Fork a variant", "Keep variant")
    assert page.page.scenario == MINE
    page.click("Open it")
    assert [rulescore.load(path) for path in page.page.store.library.binned()] == [MINE]


def test_clicking_a_cell_shows_its_timeline(visit):
    page = visit(WhatIf)
    page.click("Sweep")
    assert page.charts[0]["data"][0]["z"][3][4] == 2.8
    page.page.stage.chart._handle_custom_msg({"x": 5, "y": 6}, [])
    assert "With Crowe actions 5, Guard actions 6 Guard fires first" in page.text
    assert len(page.charts) == 2
    page.click("Keep this cell as a variant")
    assert page.page.scenario.variants[0][1].combatant("Guard").actions == 6
    page.enter("Vary: to", "0")
    assert "is empty" in page.text


def test_a_long_sweep_shows_progress_and_can_be_stopped(visit, monkeypatch):
    monkeypatch.setattr(stage, "AT_ONCE", 0)
    monkeypatch.setattr(stage, "SLICE", 0)

    async def use():
        page = visit(WhatIf)
        page.click("Sweep")
        assert "1 of 144" in page.text
        while "3 of 144" not in page.text:
            await asyncio.sleep(0)
        page.click("Stop")
        await asyncio.sleep(0.05)
        assert "Over the 3 of 144 runs made" in page.text
        monkeypatch.setattr(stage, "AT_ONCE", 60)
        page.click("Run again")
        assert None not in page.charts[0]["data"][0]["z"][4]
        assert "Run again" not in page.text

    asyncio.run(use())
