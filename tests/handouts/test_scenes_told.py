"""Marks, ways out of a fight, modifiers and second guns, in the account and on paper."""

from dataclasses import replace

import rulescore
from rulescore.core.files.scenario_writer import dumps
from rulescore.handouts import papers
from rulescore.handouts.players_copy import Share, given_out, mistimed
from tests.story import crowe, ends, person, scenario

from .test_handouts import words

POLICE = Share(("Police",))


def raid(**settings):
    guns = {"weapon": {"name": "M16A1", "loaded": 1}, "sidearm": "M1911A1", "skill": 4}
    plan = ["open a door", "mark Door opens", "mark Grenade explodes in 3 s", "aim 2 at Rook"]
    return scenario(
        crowe(*plan, "draw the M1911A1", "aim 9 at Finch", side="Police", position="0 ft", **guns),
        person("Vega", "wait until Door opens", "kneel", "wait until Alarm", "duck", actions=4, side="Police"),
        person("Park", "keep firing at the enemy with aim 2 (9%) until 2 s", actions=4, side="Police"),
        person("Teller", actions=3, side="Staff"),
        person("Rook", actions=3, side="Robbers", position="30 ft"),
        person("Finch", actions=3, side="Robbers", position="30 ft"),
        enemies={"Police": ["Robbers"]},
        events=["mark Alarm", "Robbers in cover at 1 s", "Crowe has -2 to hit at 3 s", "Rook surrenders at 3 s"],
        **settings,
    )


def test_the_account_tells_a_mark_after_what_brings_it_on_and_before_what_waits_for_it():
    told = rulescore.simulate(raid()).account()
    in_order = [
        "Each of Robbers takes cover in Phase 1 (1 s).",
        "Crowe finishes “open a door” on Action 3 of Phase 1 (1.2 s)",
        "Door opens in Phase 1 (1.2 s).",
        "Vega stops waiting in Phase 1 (1.2 s).",
        "Crowe fires at Rook (aim 2, M16A1,",
        "Crowe changes to -2 to hit in Phase 2 (3 s).",
        "Rook surrenders in Phase 2 (3 s).",
        "Grenade explodes in Phase 3 (4.2 s).",
        "Crowe fires at Finch (aim 9, M1911A1,",
    ]
    assert sorted(in_order, key=told.index) == in_order
    assert told.count("Door opens") == 1


def test_the_gms_paper_tells_of_enemies_marks_and_sidearms():
    timeline = rulescore.simulate(raid())
    sheet = papers.encounter_sheet(timeline)
    text = words(sheet._replace(parts=[part for part in sheet.parts if not isinstance(part, dict)]))
    told = [
        "Enemies: Police against Robbers.",
        "GM says: “Alarm”",
        "M1911A1, 7 loaded",
        "4.2 s Grenade explodes",
    ]
    assert [each for each in told if each not in text] == []
    card = words(papers.character_cards(timeline))
    assert "Sidearm: M1911A1 , 7 cartridges" in card
    assert card.count("Aim 30 ft") == 2


def test_a_marks_label_and_who_is_whose_enemy_are_secret_until_ticked():
    share = Share(("Police", "Staff", "Robbers"), events=True)
    text = dumps(given_out(raid(), share))
    assert [secret for secret in ("Door", "Grenade", "Alarm", "enemies") if secret in text] == []
    given = given_out(raid(), replace(share, enemies=True, words=("Door opens",)))
    assert given.foes_of("Park") == ("Rook", "Finch")
    timeline = rulescore.simulate(given)
    assert ends(timeline, "Vega") == [1.2, 2]
    assert mistimed(timeline, rulescore.simulate(raid())) == []
    assert rulescore.loads(dumps(given)) == given


def test_players_are_given_a_surrender_once_they_have_seen_it():
    assert "surrenders" not in dumps(given_out(raid(now="2 s"), POLICE))
    given = given_out(raid(now="3.2 s"), POLICE)
    assert [event.text for event in given.events] == ["Rook surrenders at 3 s", "Crowe has -2 to hit at 3 s"]
    assert not given.in_play
    assert given.now == 0
