"""The Table's buttons for marks (N6)."""

from fractions import Fraction

import pytest

from rulescore.core.edits.rewind import rewind
from tests.story import crowe, scenario, sentry


def comings(page):
    return [mark.at for mark in page.fight.playable().marks]


@pytest.fixture(params=["phases", "rounds"])
def page(visit, request):
    events = ["mark Bell at 6 s", "mark Bell at 12 s"]
    page = visit("at-the-table", scenario(crowe("wait until Bell", "kneel"), events=events, system=request.param))
    page.fight.go_to(Fraction(1))
    page.click("Now: Bell")
    return page


def test_a_signal_given_early_replaces_its_next_coming(page):
    assert comings(page) == [1, 12]
    assert page.fight.playable().step("Crowe", 1).end == 1
    assert "will not happen" not in page.text


def test_cancelling_it_brings_back_the_timed_one(page):
    page.click("Cancel: mark Bell at 1 s")
    assert comings(page) == [6, 12]


def test_so_does_a_rewind(page):
    page.fight.go_to(Fraction(8))
    assert comings(page) == [1, 12]
    page.fight.rule(rewind, Fraction(0))
    assert comings(page) == [6, 12]


def test_a_fuse_has_no_button_once_it_is_burning(visit):
    page = visit("at-the-table", scenario(crowe("arm a grenade", "mark Bang in 3 s"), sentry("wait until Bang")))
    assert "Now: Bang" in page.names
    page.click("Next ›")
    assert "Now: Bang" not in page.names
