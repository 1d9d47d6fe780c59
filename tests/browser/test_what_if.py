from playwright.sync_api import expect

from .harness import choose, click, enter, follow

MIDDLE_OF_CELL = """([x, y]) => {
  const plot = [...document.querySelectorAll(".js-plotly-plot")].find((each) => each.checkVisibility());
  const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
}"""


def shown(page, selector):
    return page.locator(selector).filter(visible=True).first


def test_the_questions_on_the_examples(page, app):
    page.goto(app.page("what-if"))
    choose(page, "Open an example", "Room breach")
    answer, chart = shown(page, ".rs-headline"), shown(page, ".rs-chart")
    expect(answer).to_contain_text("Crowe fires first, on Action 2 of Phase 2 (2.8 s)")
    click(page, "Break-even")
    expect(answer).to_contain_text("if Guard has 6 Combat Actions")
    click(page, "Sweep")
    expect(chart).to_contain_text("Guard fires first")
    choose(page, "Plot", "Time of the first moment")
    choose(page, "This moment", "Guard step 3")
    expect(chart).to_contain_text("no figure")
    page.mouse.click(*page.evaluate(MIDDLE_OF_CELL, [5, 6]))
    expect(page.get_by_role("heading", name="With Guard actions 5, Crowe actions 6")).to_be_visible()
    enter(page, "And: to", "100")
    choose(page, "Vary", "Crowe: Distance")
    expect(page.get_by_label("Vary: to")).to_have_value("24")
    enter(page, "Vary: step", "1")
    enter(page, "Vary: to", "1000")
    expect(shown(page, ".rs-working")).to_contain_text("of 100,000")
    click(page, "Stop")
    expect(answer).to_contain_text("Unfinished")
    choose(page, "Open an example", "A duel: aim longer, or fire now?")
    click(page, "Aim or shoot?")
    expect(answer).to_contain_text("Aim 4 gives Crowe the best chance")


def test_a_variant_outlasts_a_double_click_and_a_reload(page, app):
    page.goto(app.page("what-if"))
    click(page, "Compare")
    page.get_by_role("button", name="Fork a variant").dblclick()
    enter(page, "Step 1", "kneel")
    expect(page.get_by_role("cell", name="Crowe’s added step 1, kneel")).to_be_visible()
    page.reload()
    click(page, "Compare", "Fork a variant")
    discards = page.get_by_role("button", name="Discard")
    expect(discards).to_have_count(2)
    discards.first.dblclick()
    click(page, "Bring it back")
    expect(discards).to_have_count(2)
    expect(page.get_by_role("cell", name="Crowe’s added step 1, kneel")).to_be_visible()


def equip(page, name, figures):
    enter(page, "Name", name)
    expect(page.get_by_role("combobox", name="Combatant", exact=True)).to_have_value(name)
    for label, text in figures.items():
        enter(page, label, text)
    expect(page.get_by_label("Capacity", exact=True)).to_be_visible()


def plan_a_shot(page, shooter, aim, target):
    choose(page, "Combatant", shooter)
    expect(page.get_by_label("Step 1", exact=True)).to_have_count(0)
    enter(page, "Add a step", f"aim {aim} at {target}")
    expect(page.get_by_label("Step 1", exact=True)).to_have_value(f"aim {aim} at {target}")


def test_a_duel_built_on_the_workbench_has_a_best_aim(page, app):
    page.goto(app.address)
    click(page, "Remove", "Add")
    equip(page, "Ash", {"Combat Actions": "5", "Gun skill": "3", "Position": "0 m", "Weapon": "m-16a1"})
    click(page, "Add")
    expect(page.get_by_label("Name", exact=True)).to_have_attribute("placeholder", "New combatant")
    equip(page, "Guard", {"Combat Actions": "4", "Gun skill": "2", "Position": "30 m", "Weapon": "AK47"})
    click(page, "Plan")
    plan_a_shot(page, "Guard", 4, "Ash")
    plan_a_shot(page, "Ash", 7, "Guard")
    follow(page, "What-if")
    click(page, "Aim or shoot?")
    expect(shown(page, ".rs-headline")).to_contain_text("Aim 4 gives Ash the best chance of being left standing")
    click(page, "Who is left standing?")
    shown(page, ".rs-ways button").click()
    expect(shown(page, ".rs-opened .rs-chart")).to_contain_text("Guard")
    for width in (820, 390):
        page.set_viewport_size({"width": width, "height": 800})
        for tab in ("Race", "Who is left standing?", "Compare", "Sweep", "Break-even", "Aim or shoot?"):
            click(page, tab)
            expect(page.get_by_role("button", name=tab, exact=True)).to_have_attribute("aria-pressed", "true")
            expect(shown(page, ".rs-plot .main-svg")).to_be_visible()
            page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_who_is_left_standing_comes_and_changes_without_moving_the_chart(page, app):
    page.goto(app.address)
    choose(page, "Open an example", "Trail ambush")
    line = shown(page, ".rs-prospects")
    for width, lines in ((1280, 2), (390, 5)):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("(width) => document.querySelector('.rs-prospects')?.offsetWidth < width", arg=width)
        heights = {line.bounding_box()["height"]}
        expect(line.locator("summary")).to_contain_text("Squad have nobody down")
        heights.add(line.bounding_box()["height"])
        assert heights == {19 * lines}
    line.click()
    expect(line.get_by_text("60% for Squad")).to_be_visible()
