"""What is measured, and what it is measured against."""

import io
import json
from pathlib import Path

import nbformat
import openpyxl

import rulescore

STEPS = (
    "kick open a door",
    "move 18 ft",
    "aim 3 at {target}",
    "wait 1 s",
    "go prone",
    "reload",
    "pick the lock (2 s)",
    "aim 2 at {target} while moving 12 ft",
    "stand up from prone",
    "snap shot at {target}",
)

BARS = """
import ipywidgets as w
def bars(value):
    return [(f"P{n % 12}", n // 12 * 2 + value / 10, 1 + (n + value) % 3 / 4, str(n % 4)) for n in range(120)]
"""
FLOOR = """
import plotly.graph_objects as go
def columns(value, n):
    return dict(zip(("y", "base", "x"), zip(*bars(value)[n::4])))
traces = [go.Bar(orientation="h", name=str(n), **columns(5, n)) for n in range(4)]
figure = go.FigureWidget(traces, {"barmode": "overlay"})
slider = w.IntSlider(5)
def draw(_):
    with figure.batch_update():
        for n, trace in enumerate(figure.data):
            trace.y, trace.base, trace.x = columns(slider.value, n).values()
slider.observe(draw, "value")
w.VBox([slider, figure])
"""
BARE = "import plotly.graph_objects as go\ngo.FigureWidget(go.Bar(y=[1, 2]))"


def fight_text(people: int = 12, steps: int = 10, system: str = "phases") -> str:
    combatants = [
        {
            "name": f"Soldier {n}",
            "actions": 4 + n % 4,
            "skill": 3,
            "weapon": "M16",
            "plan": [STEPS[(n + k) % len(STEPS)].format(target=f"Soldier {(n + 1) % people}") for k in range(steps)],
        }
        for n in range(people)
    ]
    events = ["Soldier 1 out of sight at 3 s", "Soldier 1 in sight at 5 s", "mark Fuse at Soldier 2 step 2 + 4 s"]
    return json.dumps({"system": system, "combatants": combatants, "events": events})


def fight(people: int = 12, steps: int = 10, system: str = "phases") -> rulescore.Scenario:
    return rulescore.loads(fight_text(people, steps, system))


def write_yardsticks(folder: Path) -> None:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for name, source in (("floor", BARS + FLOOR), ("bare", BARE)):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
        nbformat.write(notebook, folder / f"{name}.ipynb")


def workbook() -> bytes:
    book, out = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.append(["Name", "Side", "CA", "Weapon", "STR", "INT", "AGI", "Skill Level", "Load", "Rank"])
    for n in range(500):
        sheet.append([f"Soldier {n}", f"Side {n % 3}", 3 + n % 6, "M16", 8 + n % 9, 10, 12, n % 7, 10 + n / 10, "Pte"])
    book.save(out)
    return out.getvalue()
