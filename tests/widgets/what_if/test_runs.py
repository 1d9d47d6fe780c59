"""What-if does not run a fight again when it already has the Timeline."""

from fractions import Fraction

import pytest

import rulescore
from rulescore.core.rules.engine.loop import Loop
from rulescore.core.rules.simulate import timeline_of
from rulescore.what_if import variants
from rulescore.widgets import live
from rulescore.widgets.what_if import Compare, Lens, Race

BREACH = rulescore.example("breach")


@pytest.fixture
def runs(monkeypatch):
    """The scenario of each run of a fight from here on."""
    scenarios = []
    run = Loop.run

    def noted(loop):
        scenarios.append(loop.fight.scenario)
        run(loop)

    monkeypatch.setattr(Loop, "run", noted)
    timeline_of.cache_clear()
    return scenarios


def test_a_lens_on_the_fight_as_prepared_does_not_run_it_again_as_the_clock_moves(runs):
    fight = live(BREACH)
    fight.go_to(Fraction(1))
    lens = Lens(fight)
    lens.show(prepared=True)
    timeline_of.cache_clear()
    runs.clear()
    fight.go_to(Fraction(2))
    assert runs == []
    assert lens.current.scenario.now == 0


@pytest.mark.parametrize("question", [Race, Compare])
def test_a_question_that_is_drawn_again_runs_nothing(drive, runs, question):
    fight = live(variants.add(BREACH, "Slower", rulescore.vary(BREACH, {"Crowe actions": 2})))
    page = drive(question(Lens(fight)))
    before = page.text
    runs.clear()
    fight.announce()
    assert page.text == before
    assert runs == []
