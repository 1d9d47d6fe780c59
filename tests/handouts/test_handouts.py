import re

import pytest
from markupsafe import Markup

import rulescore
from rulescore.core.model import figures
from rulescore.core.views import markup, telling
from rulescore.handouts import papers
from rulescore.handouts.players_copy import Share, given_out
from tests.story import crowe, person, play, rounds, scenario, sentry


def words(handout):
    html = "".join(part for part in handout.parts if isinstance(part, Markup))
    return Markup(html.replace("<", " <")).striptags()


@pytest.mark.parametrize("conditions", [[], ["dusk"]])
def test_a_card_gives_the_chance_that_the_shot_would_have(conditions):
    shooter = crowe("aim 3 at Sentry from 60 ft", "go prone", "aim 3 at Sentry from 60 ft", skill=4, weapon="M16")
    timeline = play(shooter, sentry(), conditions=conditions)
    standing, prone = (shot.odds.chance for shot in timeline.shots)
    card = words(papers.character_cards(timeline))
    assert "Aim 30 ft 60 ft" in card
    assert re.search(rf" 3 \d+/\d+ {standing}/{prone} ", card)
    assert "Each pair is your % to hit standing / prone" in card


def test_a_card_guesses_no_chance():
    assert "% to hit" not in words(papers.character_cards(play(crowe(weapon="M16"))))


def test_a_card_gives_their_own_times_at_the_scenarios_costs():
    card = words(papers.character_cards(play(crowe(weapon="M16"), costs={"open a door": 10})))
    assert all(time in card for time in ("go prone 2 · 0.8 s", "reload 8 · 3.2 s", "open a door 10 · 4 s"))
    assert "reload 3 s" in words(papers.character_cards(rounds(crowe(weapon="M16"))))


@pytest.mark.parametrize("posture", ["standing", "kneeling", "prone"])
def test_a_cards_common_acts_do_not_depend_on_how_someone_starts(posture):
    card = words(papers.character_cards(play(crowe(posture=posture))))
    assert "move 30 ft 5 · 2 s kneel 1 · 0.4 s go prone 2 · 0.8 s stand up from prone 3 · 1.2 s" in card


@pytest.mark.parametrize("system", ["phases", "rounds"])
def test_the_reference_marks_each_rule_as_the_rule_table_does(system):
    marks = re.findall(r"(\w\d) · (game text|our ruling)", words(papers.rules_reference(system)))
    assert len(marks) > 10
    for rule, kind in marks:
        assert getattr(figures.rulebook()[rule], kind.split()[1])


def test_cues_tell_the_opening_of_standing_orders_and_everything_else():
    shooter = crowe("keep firing at Sentry with aim 5 (40%)", weapon="M16")
    sheet = papers.encounter_sheet(play(shooter, sentry("wait 19 s", "kneel"), events=["Sentry down at 30 s"]))
    cues = words(sheet._replace(parts=sheet.parts[-1:]))
    assert "Phase 4 8 s Crowe → Sentry on Action 5: aim 5, 40% Phase 10" in cues
    assert all(cue in cues for cue in ("19.5 s Sentry finishes “kneel”", "Sentry goes down", "at the same pace"))


def test_new_orders_that_the_players_cannot_time_are_not_cued_as_empty_orders():
    fight = scenario(crowe("move 60 ft"), events=["mark Go", "Crowe has new orders at 1 s: wait until Go; kneel"])
    text = words(papers.encounter_sheet(rulescore.simulate(given_out(fight, Share(("",), events=True))), players=True))
    assert "1 s Crowe drops the rest of the plan" in text
    assert "Timed at the table: wait for the GM’s word; kneel" in text


def test_the_gm_sheet_lists_each_shot_once_and_what_is_loaded():
    shooter = crowe("keep firing at Sentry with aim 2 (40%)", weapon={"name": "M16", "loaded": 2})
    sheet = papers.encounter_sheet(play(shooter, sentry()))
    text = words(sheet._replace(parts=sheet.parts[-3:]))
    assert text.count("40%") == 3, "twice in the cues, and once in the plan"
    assert text.count("40%)") == 1
    assert "Weapon Crowe 5 M16, 2 loaded Sentry 4 Name Plan and notes Crowe keep firing" in text


def test_a_name_written_from_right_to_left_is_set_apart_from_the_words_around_it():
    timeline = play(person("علي حسن", "aim 2 at דוד", actions=4), person("דוד", actions=4))
    assert "<bdi>علي حسن</bdi> fires at <bdi>דוד</bdi> (aim 2)" in telling.account_html(timeline)
    assert "<bdi>علي حسن</bdi> → <bdi>דוד</bdi> on Action\xa02: aim 2" in papers.encounter_sheet(timeline).parts[-1]
    assert "<bdi>" not in markup.tag("textarea", "דוד")


@pytest.mark.parametrize("players", [False, True])
def test_only_the_gm_is_shown_lost_actions(players):
    parts = papers.encounter_sheet(play(crowe("kneel")), players).parts
    (chart,) = (part for part in parts if isinstance(part, dict))
    assert ("lost" in [trace.get("name") for trace in chart["data"]]) != players
