"""Prep in Chromium, and its handouts as they come off a printer."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import rulescore
from rulescore.core.edits import roster
from rulescore.core.model import figures
from rulescore.handouts import papers
from rulescore.handouts.players_copy import given_out
from tests.handouts.test_sharing import SECRETS, SQUAD, secretive
from tests.story import CASES, add_event

from .harness import click


def printed(page, handout, paper="A4"):
    """The text of each page."""
    page.set_content(handout.page())
    pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    return [" ".join(each.extract_text().replace("ﬁ", "fi").replace("ﬀ", "ff").split()) for each in pages]


def test_from_a_workbook_to_a_players_handout_on_a_phone(page, app):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 390

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(app.page("gm-prep"))
    with page.expect_file_chooser() as chooser:
        click(page, "Upload a spreadsheet…")
    chooser.value.set_files(CASES / "rosters/titled.xlsx")
    expect(page.get_by_text("4 characters: 3 new")).to_be_visible()
    assert fits()
    click(page, "Replace the roster")
    page.get_by_role("button", name="Remove Vega").dblclick()
    expect(page.get_by_label("Name of Vega")).to_have_count(0)
    assert fits()

    page.reload()
    click(page, "Handouts", "Players’ cards")
    preview = page.get_by_role("region", name="Preview")
    expect(preview.get_by_role("heading", level=2)).to_have_text(["Crowe Bandits", "Sørensen Bandits"])
    assert fits()
    with page.expect_download() as download:
        click(page, "Download this handout")
    assert download.value.suggested_filename == "Players’ cards.html"
    assert "Sentry" not in download.value.path().read_text(encoding="utf-8")

    page.reload()
    expect(page.get_by_text("“Players’ cards.html” works offline")).to_be_visible()


@pytest.mark.parametrize("make", [papers.encounter_sheet, papers.character_cards])
def test_a_printed_handout_has_the_players_own_plans_and_no_secret(page, make):
    text = " ".join(printed(page, make(rulescore.simulate(given_out(secretive(), SQUAD)), players=True)))
    assert "Timed at the table: wait for the GM’s word; aim 2 at Guard" in text
    assert [secret for secret in SECRETS if secret in text] == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_reference_prints_on_one_page_with_every_act(page, paper):
    assert len(printed(page, papers.rules_reference("rounds"), paper)) == 1
    (text,) = printed(page, papers.rules_reference("phases"), paper)
    assert [act.name for act in figures.actions().values() if act.name not in text] == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_trail_ambush_takes_two_pages_and_a_long_link_does_not_widen_them(page, paper):
    fight = rulescore.example("trail-ambush")
    linked = roster.set_field(fight, 0, "extra.Sheet", "https://example.org/" + "x" * 200)
    for each in (fight, linked):
        pages = printed(page, papers.encounter_sheet(rulescore.simulate(each)), paper)
        assert len(pages) <= 2
        assert all(name in pages[0] for name in fight.names)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") == 688


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_rifle_cards_print_four_to_a_page(page, paper):
    fight = rulescore.example("trail-ambush")
    busy = rulescore.vary(fight, {"Park": ["open a door", "move 18 ft", "kneel", "aim 3 at Raider 1", "reload"]})
    busy = add_event(busy, "Raider 8 arrives at 4 s")
    pages = printed(page, papers.character_cards(rulescore.simulate(busy)), paper)
    assert [each.count("Combat Actions:") for each in pages] == [4, 4, 4]
