"""Whatever is done in two tabs, work is lost only where its user takes it back with Undo."""

import os
import random
from dataclasses import replace
from itertools import count

import pytest

from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation.terms import read_cost

TITLES = ["Docks", "docks", "Plan: B", "Plan B", "Night " * 10 + "one", "Night " * 10 + "two"]


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def write(tab, words):
    tab.edit(lambda fight: replace(fight, notes=f"{fight.notes}{words};"))


def reachable(folder):
    """The notes of all that could be opened if every tab were closed now."""
    fresh = OpenScenario(folder)
    files = fresh.library.saved() + fresh.library.binned()
    return [fresh.scenario.notes, *(fresh.library.read(path).notes for path in files)]


def test_new_scenario_during_a_conflict_keeps_this_tabs_version(tmp_path):
    one, other = OpenScenario(tmp_path), OpenScenario(tmp_path)
    write(one, "first")
    write(other, "second")
    mine = other.scenario.notes
    other.open(Scenario())
    assert {one.scenario.notes, mine} <= set(reachable(tmp_path))


def test_a_reload_during_a_conflict_says_where_this_tabs_version_is(tmp_path):
    one, other = OpenScenario(tmp_path), OpenScenario(tmp_path)
    write(one, "first")
    other.edit(lambda fight: replace(fight, title="Act 2: Docks"))
    reloaded = OpenScenario(tmp_path)
    (told,) = reloaded.troubles()
    assert told.items[0].startswith("Act 2: Docks (")
    library = reloaded.library
    assert library.read(library.restore(*library.binned())) == other.scenario
    told.answers["Close"]()
    assert reloaded.troubles() == OpenScenario(tmp_path).troubles() == []


def test_each_tab_adds_and_undoes_only_its_own_house_act(tmp_path):
    one, other = OpenScenario(tmp_path), OpenScenario(tmp_path)
    one.set_own_acts({"dig": read_cost("dig", "4")})
    other.set_own_acts({"wave": read_cost("wave", "2")})
    assert list(OpenScenario(tmp_path).own_acts) == ["dig", "wave"]
    assert other.troubles() == []
    other.undo()
    assert list(OpenScenario(tmp_path).own_acts) == ["dig"]


@pytest.mark.parametrize("seed", range(25))
def test_every_version_seen_can_be_reached_as_it_was_or_as_it_was_carried_on(tmp_path, seed):
    dice, numbers = random.Random(seed), count()
    OpenScenario(tmp_path).open(Scenario(title="Docks"))
    tabs = [OpenScenario(tmp_path), OpenScenario(tmp_path)]
    seen, story = set(), []
    for _ in range(30):
        which = dice.randrange(2)
        tab, library = tabs[which], tabs[which].library
        move = dice.choice([*["edit"] * 4, "new", "open", "save", "bin", "answer", "return", "reload", "undo", "title"])
        story.append((which, move))
        shown = tab.scenario.notes
        match move:
            case "edit":
                write(tab, next(numbers))
            case "title":
                tab.edit(lambda fight: replace(fight, title=dice.choice(TITLES)))
            case "new":
                tab.open(Scenario())
            case "open" if library.saved():
                tab.open(library.read(dice.choice(library.saved())))
            case "save":
                library.save(tab.scenario)
            case "bin" if library.saved():
                library.delete(dice.choice(library.saved()))
            case "bin" if library.binned():
                library.restore(dice.choice(sorted(library.binned())))
            case "answer" if tab.troubles():
                dice.choice(list(tab.troubles()[0].answers.values()))()
            case "return":
                tab.catch_up()
            case "reload":
                tabs[which] = OpenScenario(tmp_path)
            case "undo":
                seen.discard(tab.scenario.notes)
                tab.undo()
        # What was on the screen already has been counted, and the other tab's Undo may since have taken it back.
        seen |= {tabs[which].scenario.notes} - {shown}
        kept = reachable(tmp_path)
        assert [notes for notes in seen if not any(each.startswith(notes) for each in kept)] == [], story
