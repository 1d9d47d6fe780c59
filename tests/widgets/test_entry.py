"""The one box for a step or an event."""

from fractions import Fraction
from random import Random

import pytest

import rulescore
from rulescore import widgets as w
from rulescore.core.model.steps import Act
from rulescore.widgets import table
from tests.story import crowe, scenario, sentry

STEP, EVENT, ORDER = "Add a step", "Add an event", "Orders, or an event"
RIFLE = {"skill": 3, "weapon": "M16", "athletics": 5, "running": 3}


@pytest.fixture
def box(drive):
    def start(widget, *plan, **settings):
        people = crowe(*plan, side="Squad", position="0 ft", **RIFLE), sentry("duck", side="Guards", position="120 ft")
        fight = w.live(scenario(*people, **settings))
        page = drive(widget(fight))
        page.fight = fight
        return page

    return start


def plan(page):
    return [step.text for step in page.fight.scenario.combatants[0].plan]


def events(page):
    return [event.text for event in page.fight.scenario.events]


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("move 30 ft toward Sentry", "5 Actions, done on Action 5 of Phase 1 (2 s), closes to 90 ft from Sentry"),
        ("retreat 30 ft", "5 Actions, done on Action 5 of Phase 1 (2 s), opens to 150 ft from Sentry"),
        ("crouch (1 s)", "2 Actions, done on Action 2 of Phase 1 (0.8 s), only takes time"),
        ("cap Sentry (1 s)", "only takes time"),
        ("bandage Vega (30 s)", "60 Actions, done on Action 5 of Phase 12 (24 s), only takes time"),
        ("draw a map of the gun room (4 s)", "only takes time"),
        ("go prone", "2 Actions, done on Action 2 of Phase 1 (0.8 s), goes prone"),
        ("aim 3 at Sentry", "3 Actions, done on Action 3 of Phase 1 (1.2 s), aim 3, range 120 ft, 54% to hit"),
        (
            "keep firing at Sentry with aim 3",
            "up to 30 shots, the first on Action 3 of Phase 1 (1.2 s), aim 3, range 120 ft, 54%",
        ),
        ("mark Grenade explodes in 4 s", "“Grenade explodes” comes at the end of Phase 2 (4 s)"),
    ],
)
def test_a_line_shows_how_it_reads_before_enter_and_its_step_shows_the_same(box, line, reading):
    page = box(w.Plan)
    page.type(STEP, line)
    assert reading in page.text
    assert plan(page) == []
    page.enter(STEP, line)
    assert page.text.count(reading) == 1
    assert plan(page) == [line]
    assert page.line == ""


def test_a_step_and_an_event_are_built_by_taps_alone(box):
    page = box(lambda fight: w.Stack(w.Plan(fight), w.Events(fight)))
    for taps in (("more…", "kick open a door"), ("aim", "3 at Sentry", "(50%)")):
        steps = type(page)(page.views[0])
        steps.tap(STEP, *taps)
        steps.enter(STEP, steps.line)
    happenings = type(page)(page.views[1])
    happenings.tap(EVENT, "Sentry", "down", "at", "Crowe", "step", "2")
    assert "Sentry goes down at the end of Phase 1 (2 s)" in happenings.text
    happenings.enter(EVENT, happenings.line)
    assert plan(page) == ["kick open a door", "aim 3 at Sentry (50%)"]
    assert events(page) == ["Sentry down at Crowe step 2"]


@pytest.mark.parametrize("system", ["phases", "rounds"])
@pytest.mark.parametrize(("widget", "label"), [(w.Plan, STEP), (w.Events, EVENT)])
def test_tapping_at_random_never_comes_to_a_dead_end(box, widget, label, system):
    page, dice = box(widget, "kneel", system=system), Random(1)
    for _ in range(12):
        page.type(label, "")
        for _ in range(20):
            if "more…" in page.names:
                page.click("more…")
            page.type(label, dice.choice(list(page.offers.values())))
            if "data-unfinished" not in page.html:
                break
        assert "tap what comes next" not in page.text, page.line


def test_a_half_typed_word_is_completed_and_is_not_yet_wrong(box):
    page = box(w.Plan)
    page.type(STEP, "kneel; aim 3 at Se")
    assert page.offers["Sentry"] == "kneel; aim 3 at Sentry"
    assert "No combatant" not in page.text
    page.enter(STEP, page.line)
    assert 'No combatant called "Se"' in page.text
    assert plan(page) == []
    assert page.line == "kneel; aim 3 at Se"


def test_a_refused_act_is_quoted_in_one_click(box):
    page = box(w.Plan)
    page.type(STEP, "kneel; shoot the breeze (2 s)")
    page.tap(STEP, 'Use “kneel; "shoot the breeze" (2 s)”')
    assert "only takes time" in page.text
    page.enter(STEP, page.line)
    assert plan(page) == ["kneel", '"shoot the breeze" (2 s)']


@pytest.mark.parametrize("words", ["bandage Vega", "fire a flare", "move 2 crates", "wait tables"])
def test_words_that_fit_nothing_become_an_act_once_they_have_a_time(box, words):
    page = box(w.Plan)
    page.enter(STEP, words)
    assert "How long does it take?" in page.text
    page.enter(STEP, page.offers["3 s"])
    (step,) = page.fight.scenario.combatants[0].plan
    assert type(step.act) is Act
    assert step.act.name == words
    assert step.act.price.seconds == 3


def test_a_line_about_something_not_yet_written_can_be_kept_for_later(box):
    page = box(w.Plan)
    page.enter(STEP, "wait until Alarm")
    assert plan(page) == []
    page.enter("Keep it, to mend later", page.line)
    page.enter(STEP, "kneel")
    assert plan(page) == ["wait until Alarm", "kneel"]


def test_a_missing_figure_does_not_hold_a_step_back(box):
    page = box(w.Plan)
    page.type(STEP, "dodge")
    assert "Its time is not known yet" in page.text
    page.enter(STEP, "dodge")
    assert plan(page) == ["dodge"]


def test_at_the_table_an_event_comes_at_the_clock_unless_it_says_when(box):
    page = box(table.Standings, "move 90 ft")
    page.fight.go_to(Fraction(2))
    page.click("Orders: Crowe")
    for line in ("mark Alarm", "Sentry surrenders at 9 s", "mark Boom in 4 s", ";", "Sentry down at 1 s"):
        page.enter(ORDER, line)
    assert events(page) == [
        "mark Alarm at 2 s",
        "Sentry surrenders at 9 s",
        "Crowe has urgent orders at 2 s: mark Boom in 4 s",
    ]
    assert "has been played" in page.text
    assert any(name.startswith("Rewind to") for name in page.names)


def test_what_has_been_played_is_shown_so_and_cannot_be_edited(box):
    def editors(fight):
        return w.Stack(w.Plan(fight), w.Events(fight))

    page = box(editors, "move 30 ft", "kneel", events=["mark Early at 1 s", "mark Late at 3 s"])
    page.fight.go_to(Fraction(2))
    assert "move 30 ft played" in page.text
    assert "mark Early at 1 s played" in page.text
    assert [name for name in page.names if name.startswith("Delete")] == ["Delete step 2", "Delete event 2"]


@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("holster the pistol (1 s)", "holster the pistol (1 s, stows)"),
        ("duck; take cover behind the desk (1 s)", "duck; take cover behind the desk (1 s, takes cover)"),
        ("kneel, then aim 3 at Sentry (dusk, 40%)", "kneel; aim 3 at Sentry (dusk, 40%)"),
        ("aim 3 at Sentry and reload", "aim 3 at Sentry; reload"),
        ("wait until Sentry kicks open a door", "wait until Sentry to kick open a door"),
    ],
)
def test_the_line_that_was_probably_meant_is_one_tap_away(drive, line, offer):
    page = drive(w.Plan(w.live(scenario(crowe(**RIFLE), sentry("kick open a door")))))
    page.type(STEP, line)
    assert f"Use “{offer}”" in page.offers


def test_rounds_offer_an_attack_and_no_aim(box):
    page = box(w.Plan, system="rounds")
    assert "attack" in page.offers
    assert "aim" not in page.offers


@pytest.mark.parametrize(
    ("steps", "in_hand"),
    [
        ("draw a pistol; reload the M16", "M1911A1"),
        ("draw a pistol; reload my rifle", "M1911A1"),
        ("reload the pistol", "M16"),
        ("draw a pistol; reload the pistol", None),
        ("reload the M16", None),
    ],
)
def test_a_reload_that_names_the_other_gun_is_blocked(steps, in_hand):
    fight = scenario(crowe(*steps.split("; "), weapon="M16", sidearm="M1911A1"))
    why = rulescore.simulate(fight).steps[-1].why
    assert why.words.startswith(f"The {in_hand} is in hand") if in_hand else why is None


def test_having_no_plan_is_said_once(drive):
    fight = w.live(scenario(crowe()))
    page = drive(w.Plan(fight), w.Headline(fight), w.Allocations(fight), w.Progress(fight, everyone=False))
    assert page.text.count("plan") == 1
    assert page.charts == []


@pytest.mark.parametrize(
    ("answer", "step"),
    [
        ("Closer", "advance 30 ft to the woodpile (belly crawl)"),
        ("Further", "retreat 30 ft to the woodpile (belly crawl)"),
        ("Neither", "crawl 30 feet to the woodpile"),
        (STEP, "crawl 30 feet to the woodpile"),
    ],
)
def test_a_plain_move_by_someone_with_a_position_asks_which_way(box, answer, step):
    page = box(w.Plan)
    page.enter(STEP, "crawl 30 feet to the woodpile")
    assert "ranges stay as they are" in page.text
    assert plan(page) == []
    page.enter(answer, page.line)
    assert plan(page) == [step]


def test_a_plain_move_by_someone_with_no_position_is_taken_at_once(drive):
    page = drive(w.Plan(w.live(scenario(crowe(), sentry()))))
    page.enter(STEP, "move 12 ft")
    assert page.line == ""


@pytest.mark.parametrize(
    ("line", "question", "answer", "answered"),
    [
        ("kneel and shoot the sentry", "Aim for how many Actions?", "4", "kneel; aim 4 at Sentry"),
        ("run to the door", "How far?", "30 ft", "sprint 30 ft to the door"),
        ("dive behind the desk", "How long does it take?", "1 s", "dive behind the desk (1 s, takes cover)"),
    ],
)
def test_a_missing_figure_is_asked_for(box, line, question, answer, answered):
    page = box(w.Plan)
    page.enter(STEP, line)
    assert question in page.text
    assert page.offers[answer] == answered


def test_a_line_that_names_an_enemy_is_asked_about_as_a_shot_first(box):
    page = box(w.Plan)
    page.enter(STEP, "cap Sentry")
    assert page.text.index("Is it a shot at Sentry?") < page.text.index("How long does it take?")
    assert page.offers["2"] == "aim 2 at Sentry"


def test_where_nothing_fits_the_rest_is_marked(box):
    page = box(w.Events)
    page.enter(EVENT, "Sentry out of sight from 2 s to 5 s")
    assert "Sentry out of sight <mark>from 2 s to 5 s</mark>" in page.html
    assert page.offers["at"] == "Sentry out of sight at "


def test_at_the_table_in_so_many_seconds_counts_from_the_clock(box):
    page = box(table.Standings, "move 90 ft")
    page.fight.go_to(Fraction(2))
    page.click("Orders: Crowe")
    page.enter(ORDER, "Sentry surrenders in 4 s")
    assert list(page.offers.values()) == ["Sentry surrenders at 2 s + 4 s"]
