"""The lessons are the notebooks in a folder. Their questions are read from the cells, which are never run for it."""

import ast
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulescore.campaign.folder import in_order, unnumbered
from rulescore.core.model.problems import ScenarioError
from rulescore.learn.definition import Definition, key_of
from rulescore.learn.progress import Learner, peek
from rulescore.paths import NOTEBOOKS

TASKS = ("Prediction", "Puzzle", "Goal", "Debrief")  # the widgets that a lesson’s tick waits for


@cache
def _calls(source: str) -> list[tuple[str, str]]:
    found = []
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Call(func=ast.Name(id=widget), args=[ast.Constant(value=str(text))]):
                    found.append((widget, text))
    return found


def written_in(notebook: Path, widgets: tuple[str, ...] = TASKS) -> list[str]:
    """The text given to each of those widgets. A notebook that cannot be read has none."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return [text for source in sources for widget, text in _calls(source) if widget in widgets]


def notebooks(folder: Path) -> list[Path]:
    """The campaign's own lessons or, where it has none, the shipped ones."""
    found = list(folder.glob("notebooks/lessons/*.ipynb")) or NOTEBOOKS.glob("lessons/*.ipynb")
    return sorted(found, key=in_order)


def definitions(folder: Path) -> list[Definition]:
    """Every prediction of every lesson, once. One with a mistake is left out: its own lesson shows what is wrong."""
    found = {}
    for notebook in notebooks(folder):
        for text in written_in(notebook, ("Prediction",)):
            with suppress(ScenarioError):
                definition = Definition(text)
                if definition.question().answer is not None:
                    found[definition.key] = definition
    return list(found.values())


def _keys(folder: Path) -> dict[str, list[str]]:
    return {notebook.stem: [key_of(text) for text in written_in(notebook)] for notebook in notebooks(folder)}


def finished_lessons(folder: Path) -> set[str]:
    """The names, without `.ipynb`, of the lessons with every question answered."""
    learner, lessons = peek(folder), _keys(folder)
    answered = {name for name, keys in lessons.items() if keys and set(keys) <= learner.answers.keys()}
    return answered | {name for name in lessons if unnumbered(name) in map(unnumbered, learner.lessons)}


def left_off_at(folder: Path, learner: Learner, key: str) -> bool:
    """Whether this is the first open question of a lesson that has been begun."""
    for keys in _keys(folder).values():
        still_open = [each for each in keys if each not in learner.answers]
        if still_open[:1] == [key] and keys[0] != key:
            return True
    return False
