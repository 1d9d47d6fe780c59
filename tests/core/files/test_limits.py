"""A file that is too large, or too wrong, is refused early."""

import tracemalloc

import pytest

import rulescore
from rulescore.core.files import document, scenario_reader
from rulescore.core.rules import limits
from rulescore.paths import DATA
from tests.story import complaint, crowe, person, scenario, text_of


def test_only_the_first_hundred_mistakes_are_listed():
    with pytest.raises(rulescore.ScenarioError) as error:
        scenario(crowe(*(f"move {n}" for n in range(1, 151))))
    *listed, last = error.value.problems
    assert len(listed) == 100
    assert listed[0].hints[0] == "move 1 ft"
    assert last.why == "reading stops at 100 mistakes"


def test_too_many_costs_are_refused():
    assert "limit of 10000" in complaint(scenario, crowe(), costs={f"act {n}": 1 for n in range(10_001)})


def test_too_many_different_lines_are_refused_unless_they_are_saved_work(monkeypatch):
    monkeypatch.setattr(scenario_reader, "MAX_LINES", 3)
    people = [person(name, "kneel", "duck", actions=4) for name in "ABC"]
    assert len(scenario(*people).combatants) == 3
    text = text_of(*people, events=["A has more orders at 1 s: turn; go prone"])
    assert "4 different steps and events is past the limit of 3" in complaint(rulescore.loads, text)
    assert len(scenario_reader.read_saved(text.encode(), "a").events) == 1


def orders_for_an_army():
    army = [person(f"P{n}", side="Red", actions=4) for n in range(500)]
    orders = "; ".join(["duck"] * 100)
    return text_of(*army, events=[f"Red has more orders at {n} s: {orders}" for n in range(200)])


def test_orders_to_a_side_count_for_each_member_in_a_file_and_in_a_draft():
    text = orders_for_an_army()
    assert "10000000 steps in one fight" in complaint(rulescore.loads, text)
    assert "10000000 steps in one fight" in complaint(scenario_reader.read_draft, text.encode(), "a link")


def test_saved_work_with_too_many_orders_opens_and_is_not_spread_out():
    fight = scenario_reader.read_saved(orders_for_an_army().encode(), "a")
    tracemalloc.start()
    refusal = complaint(rulescore.simulate, fight)
    steps = fight.steps_of("P0")
    _, most_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "10000000 steps in one fight" in refusal
    assert len(steps) == 20_000
    assert most_bytes < 10_000_000


def test_the_manual_gives_every_limit():
    manual = (DATA.parent / "docs/scenario-format.md").read_text(encoding="utf-8").partition("## Mistakes and")[2]
    stated = [value for name, value in (vars(limits) | vars(scenario_reader)).items() if name.startswith("MAX_")]
    stated += [document.MAX_ENTRIES, document.MAX_PROBLEMS, document.MAX_DEPTH]
    assert [limit for limit in stated if f" {limit:,}" not in manual] == [scenario_reader.MAX_SECONDS]  # "One hour"
