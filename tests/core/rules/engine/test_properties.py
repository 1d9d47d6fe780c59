from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import roster
from rulescore.core.model.combatant import Combatant
from rulescore.core.rules.results.working import working
from tests.fights import TIMES, fights, happenings
from tests.story import add_event, crowe, rounds, sentry


@given(fights())
def test_granted_is_spent_plus_lost(fight):
    timeline = rulescore.simulate(fight)
    for row in timeline.ledger:
        lane = timeline.lane(row.combatant)
        paid = [step.paid_in(row.turn) for step in lane.steps]
        spent = sum(paid) if timeline.system.splits_turns else max(paid)
        lost = sum(last - first + 1 for first, last in lane.lost(row.turn))
        assert row.spent == spent
        assert row.lost == lost
        assert row.granted == spent + lost


@given(fights(), st.randoms(use_true_random=False))
def test_roster_order_changes_nothing(fight, chance):
    shuffled = replace(fight, combatants=tuple(chance.sample(fight.combatants, len(fight.combatants))))
    one, other = rulescore.simulate(fight), rulescore.simulate(shuffled)
    assert [other.lane(lane.name) for lane in one.lanes] == list(one.lanes)
    assert other.happenings == one.happenings


def test_roster_order_does_not_even_change_the_working():
    people = (crowe("duck", "wait for Sentry", "duck"), sentry("duck"))
    assert rounds(*people).lane("Crowe") == rounds(*people[::-1]).lane("Crowe")


@given(fights())
def test_saving_and_loading_changes_nothing(fight):
    assert rulescore.loads(rulescore.dumps(fight)) == fight


def past(timeline, names, before):
    """Everything that was so just before a time."""
    just_before = before - Fraction(1, 10**6)
    facts = []
    for name, steps in names.items():
        lane = timeline.lane(name)
        facts.append((lane.cartridges_at(just_before), lane.in_sight(just_before)))
        facts += [lane.row(turn) for turn in range(1, timeline.clock.turn_at(just_before))]
        for step in lane.steps[:steps]:
            facts.append((timeline.paid_by(step, just_before), [shot for shot in step.shots if shot.at < before]))
            facts.append(step.over_by(just_before) and (step.status, step.start, step.closed))
    return facts


@given(fights(), TIMES.filter(lambda time: time != "0"), st.data())
def test_an_event_or_a_new_order_changes_nothing_before_it(fight, time, data):
    event = data.draw(happenings({who.name: len(who.plan) for who in fight.combatants}, st.just(f"{time} s")))
    names = {name: len(fight.steps_of(name)) for name in fight.names}
    before, after = rulescore.simulate(fight), rulescore.simulate(add_event(fight, event))
    assert past(after, names, Fraction(time)) == past(before, names, Fraction(time))
    # Nor does it undo what was done at that very moment, which the GM has already seen.
    for step in before.steps:
        if step.over_by(Fraction(time)):
            assert after.lane(step.combatant).steps[step.step - 1][:6] == step[:6]


@given(fights(), TIMES)
def test_a_newcomer_changes_nobody_else(fight, time):
    joined = add_event(roster.add(fight, [Combatant("Late", actions=3)]), f"Late arrives at {time} s")
    assert rulescore.simulate(joined).lanes[:-1] == rulescore.simulate(fight).lanes


@given(fights())
def test_cartridges_are_conserved(fight):
    for lane in rulescore.simulate(fight).lanes:
        fired = sum(len(step.shots) for step in lane.steps if step.source.fires)
        loaded = sum(each.change for each in lane.ammunition if each.change > 0)
        assert lane.cartridges_at(Fraction(3600)) == lane.who.weapon.loaded + loaded - fired
        assert all(0 <= each.left <= lane.who.weapon.capacity for each in lane.ammunition)


@given(fights(systems=["rounds"]))
def test_nobody_outruns_their_gait(fight):
    timeline, metres = rulescore.simulate(fight), {"move": 10, "jog": 14, "sprint": 34, "dodge": 20, "drive": 42}
    for lane in timeline.lanes:
        gaits = {span.end: step.source.move.gait for step in lane.steps if step.source.move for span in step.spans}
        for (start, before), (end, after) in pairwise(lane.travel):
            assert after == before or (end - start == 3 and after - before <= metres[gaits[end]])
        for step in lane.steps:
            if step.source.move and step.status == "done":
                assert step.spent * metres[step.source.move.gait] >= step.bill.metres


@given(fights())
def test_every_result_can_be_told_and_drawn(fight):
    timeline = rulescore.simulate(fight)
    assert all(working(timeline, step) for step in timeline.steps)
    assert timeline.account().startswith("Untitled")
    for chart in rulescore.api.results.CHARTS.values():
        assert "layout" in chart(timeline)
