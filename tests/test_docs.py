import importlib
import re
import runpy
from pathlib import Path

import rulescore
from rulescore.core.model.words import by_key
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.spelling import respell
from rulescore.core.notation.vocabulary import Vocabulary

from .widgets.driver import Driver

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.S)[1]


def test_the_rules_page_is_up_to_date():
    assert page("rules.md") == runpy.run_path(str(ROOT / "docs/write_rules.py"))["rules_page"]()


def test_the_documented_scenario_and_python_run():
    assert float(rulescore.simulate(rulescore.loads(block("scenario-format.md", "yaml"))).lane("Guard").down) == 2.8
    names = {}
    exec(block("commands-and-python.md", "python"), names)
    assert str(names["timeline"].steps[2].end) == "14/5"


def test_the_documented_widgets_run_and_exist():
    names = {}
    exec(block("widgets.md", "python"), names)
    assert names["fight"].scenario.combatants[0].plan[2].text == "aim 1 at Guard"
    for module, listed in re.findall(r"(?m)^\| (?:`(\S+)` )?\| (`[A-Z].*?) \|", page("widgets.md")):
        source = importlib.import_module(f"rulescore.{module or 'widgets'}")
        assert [name for name in re.findall(r"`(\w+)", listed) if not hasattr(source, name)] == []


def test_the_readmes_cell_enters_combatants_slides_actions_and_plots_progress():
    *lines, last = block("../README.md", "python").splitlines()
    names = {}
    exec("\n".join(lines), names)
    cell = Driver(eval(last, names))
    assert "✓ 2 s, 2.4 s sooner" in str(cell.charts)
    cell.drag("2. aim 4 at Sentry, Phase 1", 1)
    assert (names["board"].value, "✓ 2 s, 2.4 s sooner" in str(cell.charts)) == ({1: [3, 1, 0]}, False)
    cell.click("Add")
    assert len(names["fight"].scenario.combatants) == 3


def documented(heading):
    """The lines in each cell of each row of the tables under a heading."""
    section = page("scenario-format.md").split(f"# {heading}\n")[1].split("\n#")[0]
    rows = re.findall(r"(?m)^\| (`.*) \|$", section)
    return [[re.findall("`(.*?)`", cell) for cell in row.split(" | ")] for row in rows]


def test_the_documented_notation_reads():
    words = Vocabulary(["Crowe", "Sentry", "Guard", "Vega", "Thief", "Teller"])
    words.guns = by_key(["M16"])
    words.sides = by_key(["Raiders", "Robbers", "Police", "Staff"])
    words.marks = by_key(["Door opens", "Alarm"])
    for heading, accepted, lead in (
        ("Steps", step_reader.accepted, ""),
        ("Moments", step_reader.accepted, "wait until "),
        ("Events", event_reader.accepted, ""),
    ):
        lines = [lead + line for row in documented(heading) for line in row[0]]
        assert len(lines) > 9
        assert [line for line in lines if not accepted(line, words)] == []
    for said, meant in documented("Other ways of saying it"):
        assert list(dict.fromkeys(respell(step_reader.read_step(line, words), words).text for line in said)) == meant


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
            target = path.parent / (file or path.name)
            assert target.exists(), f"{path.name}: {file}"
            if anchor:
                assert anchor in anchors(target), f"{path.name}: {file}#{anchor}"
