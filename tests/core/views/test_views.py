import json
import re
from fractions import Fraction

from hypothesis import given

import rulescore
from rulescore.core.rules.results.snapshot import snapshot_of
from rulescore.core.views.account import account
from rulescore.core.views.line_charts import cartridge_chart, distance_chart
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.handouts import papers
from rulescore.learn.exercises import worksheet
from tests.fights import fights
from tests.story import crowe, person, play, rounds, sentry


def trace(chart, name):
    return next(each for each in chart["data"] if each.get("name", "").endswith(name))


def bars(chart, name):
    found = trace(chart, name)
    return [
        (round(start, 3), round(start + length, 3)) for start, length in zip(found["base"], found["x"], strict=True)
    ]


def example(name):
    return rulescore.simulate(rulescore.example(name))


def test_the_account_can_be_read_aloud():
    assert example("window").account().splitlines()[-2:] == [
        "  Crowe finishes “climb through a window” on Action 1 of Phase 2 (2.4 s), with 4 Actions left.",
        "  Actions lost: 4 by Crowe.",
    ]


def test_acts_that_end_together_are_shown_as_a_tie():
    account = example("dead-heat").account()
    assert "A tie with Guard." in account
    assert "A tie with Crowe." in account


def test_every_attack_is_told_in_its_round_with_its_own_flags():
    timeline = rounds(crowe("attack Sentry 3 times", weapon={"name": "Gun", "rate": 2}), sentry("dodge"))
    first, second = timeline.account().split("Round 2")
    assert "Crowe attacks Sentry (attacks 1 to 2 of 3) at the end of round 1 (3 s)" in first
    assert "Crowe attacks Sentry (attack 3 of 3) at the end of round 2 (6 s)" in second
    assert "Sentry is dodging" in first
    assert "Sentry is dodging" not in second


@given(fights())
def test_every_instant_of_fire_is_told_once_and_foreseen_at_the_table(fight):
    timeline = rulescore.simulate(fight)
    lines = [line for turn in account(timeline) for line in turn.lines]
    for lane in timeline.lanes:
        fired = sorted(at for step in lane.steps for at in {shot.at for shot in step.shots})
        said = (f"{lane.name} attacks ", f"{lane.name} fires at ")
        assert [line.at for line in lines if line.who == lane.name and line.words.startswith(said)] == fired
        planned = [shot.at for step in lane.steps[: len(lane.who.plan)] for shot in step.shots]
        if planned and lane.arrived == 0:
            assert snapshot_of(timeline, lane, Fraction(0)).next_deed.at <= min(planned)


def test_attacks_that_were_made_are_not_called_wasted():
    timeline = play(sentry("attack Crowe 4 times"), crowe(), events=["Sentry drops the task at 1.5 s"])
    assert "Sentry gives up “attack Crowe 4 times” in Phase 1 (1.5 s), after 3 of 4 attacks." in timeline.account()
    assert bars(timeline_chart(timeline), "aim, attack") == [(0, 1.5)]


def test_a_long_sprint_is_flagged_as_it_starts():
    account = rounds(crowe("sprint 80 m", athletics=0, running=0)).account()
    assert "Sprinting carries penalties" in account.split("Round 2")[0]


def test_the_timeline_shows_shots_sight_waste_and_loss():
    chart = timeline_chart(example("ambush"))
    assert trace(chart, "shot")["x"] == [2.5]
    assert bars(chart, "out of sight") == [(2.5, 4)]
    assert bars(chart, "wasted") == [(0, 2.4)]
    assert bars(chart, "lost") == [(2.5, 4), (3.2, 4), (2.4, 4)]


def test_steps_that_share_a_round_or_an_impulse_do_not_hide_each_other():
    assert bars(timeline_chart(rounds(crowe("duck", "kneel"))), "act") == [(0, 1.5), (1.5, 3)]
    assert bars(timeline_chart(play(crowe("duck", "kneel"), clock="impulses")), "act") == [(0, 0.25), (0.25, 0.5)]


def test_distance_and_cartridges():
    assert trace(distance_chart(example("chase")), "Vega")["y"] == [0, 39, 78, 117, 138, 138]
    assert trace(cartridge_chart(example("revolver")), "Ash")["y"][:6] == [2, 1, 0, 3, 6, 5]


def test_distance_follows_the_order_in_which_moves_are_made():
    events = ["Crowe has more orders at 6 s: walk 10 m", "Crowe has more orders at 0 s: walk 4 m"]
    assert trace(distance_chart(rounds(crowe(), events=events)), "Crowe")["y"][:4] == [0, 4, 4, 14]


def test_tables_and_figures_from_python():
    timeline = example("breach")
    assert timeline.table()["end"].tolist()[:3] == [0.8, 1.6, 2.8]
    assert timeline.ledger_table()["lost"].tolist() == [0, 2, 3, 3]
    assert timeline.figure().layout.yaxis.ticktext == ("Crowe", "Guard")
    assert "Crowe fires at Guard" in timeline._repr_html_()


def test_users_text_stays_text():
    name = "</script><b>$a$"
    timeline = play(
        person(name, "<i>x (1 s)", actions=2),
        person("=1+1", "duck", actions=1),
        title=name,
        events=[f"mark {name} at 1 s"],
    )
    pages = [
        timeline.to_html(),
        timeline._repr_html_(),
        papers.encounter_sheet(timeline).page(),
        papers.character_cards(timeline).page(),
    ]
    for page in [*pages, worksheet(timeline.scenario)]:
        assert name not in page
        assert "<i>x" not in page
    for chart in (timeline_chart(timeline), progress_chart(timeline)):
        assert not re.search(r"</script|<i>x|\$a", json.dumps(chart))
    assert timeline.to_csv().splitlines()[2].startswith("'=1+1,")
