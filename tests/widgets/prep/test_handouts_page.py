from tests.story import crowe, person, scenario


def raid():
    return scenario(
        crowe("duck", "shout for Zeb (1 s)", side="Squad"),
        person("Guard", "kneel", actions=3, side="Watch"),
        person("Zeb the Sniper", actions=3, hidden=True),
        title="Sniper’s nest",
    )


def test_every_handout_downloads_and_only_the_gms_hold_secrets(visit):
    page = visit("gm-prep", on=raid())
    page.click("Handouts")
    for paper in ("GM sheet", "GM cards", "Players’ sheet", "Players’ cards", "Phases reference", "Rounds reference"):
        page.click(paper, "Download this handout")
    assert len(page.downloads) == 6
    assert [name for name, file in page.downloads.items() if "Sniper" in name + file or "Guard" in file] == [
        "Sniper’s nest - GM sheet.html",
        "Sniper’s nest - GM cards.html",
    ]


def test_the_preview_follows_the_gms_choice(visit):
    page = visit("gm-prep", on=raid())
    page.click("Handouts", "Players’ cards")
    assert "Guard" not in page.text
    page.click("Download this handout")
    assert "do something (1\xa0s)" in page.downloads["Players’ cards.html"]
    assert "Zeb" not in page.downloads["Players’ cards.html"]
    page.enter("“shout for Zeb”", True)
    assert "shout for Zeb (1 s)" in page.text
    page.enter("Give out Watch", True)
    page.enter("With their plans", False)
    page.enter("A title for them to see", "Tuesday")
    assert "Guard" in page.text
    assert "Zeb" not in page.text
    page.click("Download this handout")
    assert "Guard" in page.downloads["Tuesday - Players’ cards.html"]


def test_the_reference_has_the_gms_acts_only_when_they_are_given_out(visit):
    page = visit("gm-prep", on=scenario(crowe()))
    page.click("Action table")
    page.submit("Add act", {"New act": "sharpen a stake", "It takes": "2"})
    page.click("Handouts", "Phases reference")
    assert "sharpen a stake" not in page.text
    page.enter("With the acts that you added", True)
    assert "sharpen a stake 4" in page.text


def test_the_gm_sheet_says_that_shots_have_been_rolled_at_the_table(visit):
    people = crowe("aim 2 at Guard (50%)", "aim 2 at Guard (50%)"), person("Guard", actions=4)
    page = visit("gm-prep", on=scenario(*people, now="1 s", results={"Crowe step 1": "miss"}))
    page.click("Handouts")
    assert "as rolled so far" in page.text


def test_with_no_sides_only_the_first_person_is_given_out_unasked(visit):
    page = visit("gm-prep", on=scenario(crowe("duck"), person("Guard", "kneel", actions=3)))
    page.click("Handouts", "Players’ sheet")
    assert "Guard finishes" not in page.text
    page.enter("Whom", "All of them")
    assert "Guard finishes" in page.text


def test_retitling_does_not_turn_the_players_sheet_to_the_enemy(visit):
    guard = person("Guard", "plant the bomb (4 s)", actions=4, side="Foe")
    page = visit("gm-prep", on=scenario(guard, crowe("kneel", side="Squad")))
    page.click("Handouts", "Players’ sheet")
    page.enter("Give out Squad", True)
    page.enter("Give out Foe", False)
    page.enter("Scenario", "Docks")
    assert "kneel" in page.text
    assert "bomb" not in page.text


def test_whom_to_give_out_holds_after_a_reload_and_on_other_pages(visit, tmp_path):
    guard = person("Guard", "plant the bomb (4 s)", actions=4, side="Foe")
    page = visit("gm-prep", on=scenario(guard, crowe("kneel", side="Squad")))
    page.click("Handouts", "Players’ sheet")
    page.enter("Give out Squad", True)
    page.enter("Give out Foe", False)
    page = visit("gm-prep")
    page.click("Handouts", "Players’ sheet")
    assert "kneel" in page.text
    assert "bomb" not in page.text
    assert visit("share").value("Give out Foe") == "False"
    (tmp_path / ".rulescore/given-out.json").write_text("{")
    assert visit("share").value("Give out Foe") == "False"


def test_the_gm_is_told_before_a_secret_would_make_a_players_time_untrue(visit):
    viper = person("Viper", actions=4, hidden=True)
    squad = crowe("move 60 ft", "aim 3 at Viper", side="Squad")
    page = visit("gm-prep", on=scenario(squad, viper, events=["Crowe has 1 action at 0.5 s", "Crowe down at 1 s"]))
    page.click("Handouts", "Players’ cards")
    assert "“aim 3 at Viper” names someone hidden" in page.text
    assert "A secret changes when Crowe does “move 60 ft”" in page.text
    assert "Download this handout" not in page.names
    page.enter("With their times", False)
    page.click("Download this handout")
    assert "Timed at the table: move 60\xa0ft<" in page.downloads["Players’ cards.html"]


def test_a_players_card_has_the_gms_times_for_common_acts(visit):
    page = visit("gm-prep", on=scenario(crowe(side="Squad"), costs={"open a door": 10}))
    page.click("Handouts", "Players’ cards")
    assert "open a door 10 · 4 s" in page.text
