"""The bank raid, from an empty scenario to its end, on a phone."""

from dataclasses import replace

from playwright.sync_api import expect

import rulescore
from rulescore.core.edits.roster import field_text
from rulescore.core.notation.fields import LABELS

from .harness import choose, click, enter, follow, words_in
from .test_table import WITHIN_THE_WIDTH

RAID = rulescore.example("bank-raid")
FIELDS = ("side", "actions", "skill", "position", "falls", "weapon", "sidearm")
# Every other shot misses.
RESULTS = {"Crowe step 3": "Hit", "Boris step 2 shot 2": "Hit", "Crowe step 3 shot 8": "Down"}
SECOND_GRENADE = {
    "arm a grenade": ("more…", "arm a grenade"),
    "mark Grenade explodes in 3 s": ("mark", "Grenade explodes", "in", "3 s"),
    "throw a grenade": ("more…", "throw a grenade"),
}


def enlist(page, who):
    click(page, "Add")
    expect(page.get_by_label("Name", exact=True)).to_have_attribute("placeholder", "New combatant")
    enter(page, "Name", who.name)
    expect(page.get_by_role("combobox", name="Combatant", exact=True)).to_have_value(who.name)
    for key in FIELDS:
        if text := field_text(who, key):
            enter(page, LABELS[key], text)
    if who.cover:
        page.get_by_label("Behind cover").check()


def add_lines(page, kind, lines, first=1):
    for number, line in enumerate(lines, first):
        enter(page, f"Add {'an' if kind == 'event' else 'a'} {kind}", line.text)
        expect(page.get_by_label(f"{kind.capitalize()} {number}", exact=True)).to_have_value(line.text)


def build(page):
    click(page, "New scenario")
    for who in RAID.combatants:
        enlist(page, who)
    click(page, "Events")
    add_lines(page, "event", RAID.events[:1])
    click(page, "Plan")
    for who in RAID.combatants:
        choose(page, "Combatant", who.name)
        expect(page.get_by_text(f"{who.name} has no plan yet.").first).to_be_visible()
        add_lines(page, "step", who.plan)
        if who.name == "Crowe":
            page.get_by_role("group", name="Enemies of Police").get_by_label("Robbers").click()
    click(page, "Events")
    add_lines(page, "event", RAID.events[1:], first=2)


class Thumb:
    """Counts its taps."""

    def __init__(self, page):
        self.page, self.taps = page, 0
        self.clock = page.locator(".rs-transport h2")

    def tap(self, *names):
        click(self.page, *names)
        self.taps += len(names)

    def play_to(self, heading):
        while not (before := words_in(self.clock)).endswith(heading):
            self.tap("Next Phase")
            expect(self.clock).not_to_have_text(before)
            for miss in self.page.locator(".rs-shot [aria-label^='Miss: ']").all():
                shot = miss.get_attribute("aria-label").removeprefix("Miss: ")
                result = f"{RESULTS.get(shot, 'Miss')}: {shot}"
                self.tap(result)
                expect(self.page.get_by_label(result, exact=True)).to_have_attribute("aria-pressed", "true")
            assert self.page.evaluate(WITHIN_THE_WIDTH)


def play(page):
    thumb, rows = Thumb(page), page.locator(".rs-standings")
    thumb.play_to("· 2.5 s")
    thumb.tap("Now: Alarm")
    expect(page.get_by_role("region", name="Log")).to_contain_text("Alarm in Phase 2 (2.5 s)")
    thumb.play_to("· 3.5 s")
    thumb.tap("Orders: Park", "Instead of their plan")
    for order, chips in SECOND_GRENADE.items():
        thumb.tap(*chips, "Enter")
        expect(page.get_by_label(f"orders at 3.5 s: {order}")).to_be_attached()
    thumb.tap("Orders: Park")
    thumb.play_to("· 10.4 s")
    expect(rows).to_contain_text("2 of 3 up, 2 surrendered")
    return thumb.taps


def test_the_bank_raid_is_built_asked_about_and_played_on_a_phone(app, page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(app.address)
    build(page)
    expect(page.locator(".rs-prospects:not(.rs-stale)")).to_contain_text("Police")
    autosave = tmp_path / ".rulescore/autosave.yaml"
    assert replace(rulescore.load(autosave), title=RAID.title, notes=RAID.notes) == RAID
    follow(page, "Table")
    taps = play(page)
    played = rulescore.simulate(rulescore.load(autosave))
    assert [float(mark.at) for mark in played.marks if mark.label == "Grenade explodes"] == [5.5, 8]
    assert [played.lane(name).out_at(11) for name in RAID.sides["Robbers"]] == [
        "went down",
        "surrendered",
        "surrendered",
    ]
    assert taps <= 70


def test_the_newest_lines_of_the_log_stay_in_view_on_a_laptop(app, page, tmp_path):
    rulescore.save(rulescore.example("trail-ambush"), tmp_path / ".rulescore/autosave.yaml")
    page.goto(app.page("at-the-table"))
    clock = page.locator(".rs-transport h2")
    while not (before := words_in(clock)).endswith("· 4 s"):
        click(page, "Next Phase")
        expect(clock).not_to_have_text(before)
        expect(page.get_by_role("region", name="Log").get_by_role("listitem").first).to_be_in_viewport(ratio=1)
