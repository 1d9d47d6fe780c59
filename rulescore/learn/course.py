"""The lessons are the notebooks in a folder. Their questions are read from the cells, which are never run for it."""

import ast
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from rulescore.campaign.folder import in_order, unnumbered
from rulescore.core.model.problems import ScenarioError
from rulescore.learn.definition import Definition, key_of
from rulescore.learn.progress import Learner, peek
from rulescore.paths import NOTEBOOKS

TASKS = ("Prediction", "Puzzle", "Goal", "Debrief")  # the widgets that a lesson’s tick waits for


@cache
def _calls(source: str) -> list[tuple[str, str]]:
    """Each call in a cell that is given one piece of text, as the name called and that text."""
    calls = []
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Call(func=ast.Name(id=widget), args=[ast.Constant(value=str(text))]):
                    calls.append((widget, text))
    return calls


def written_in(notebook: Path, widgets: tuple[str, ...] = TASKS) -> list[str]:
    """The text given to each of those widgets. A notebook that cannot be read has none."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    calls = chain.from_iterable(map(_calls, sources))
    return [text for widget, text in calls if widget in widgets]


def notebooks(folder: Path) -> list[Path]:
    """The campaign's own lessons or, where it has none, the shipped ones."""
    paths = list(folder.glob("notebooks/lessons/*.ipynb")) or NOTEBOOKS.glob("lessons/*.ipynb")
    return sorted(paths, key=in_order)


def definitions(lessons: Iterable[Path]) -> list[Definition]:
    """Every prediction of those lessons, once. One with a mistake is left out: its own lesson shows what is wrong."""
    by_key = {}
    for notebook in lessons:
        for text in written_in(notebook, ("Prediction",)):
            with suppress(ScenarioError):
                definition = Definition(text)
                if definition.question().answer is not None:
                    by_key[definition.key] = definition
    return list(by_key.values())


def _keys(notebook: Path) -> list[str]:
    """The keys under which a lesson's answers are kept, in the lesson's order."""
    return [key_of(text) for text in written_in(notebook)]


def finished_lessons(folder: Path) -> set[str]:
    """The names, without `.ipynb`, of the lessons that are ticked.

    A lesson is ticked when all its questions are answered, or if an older progress file lists it. Renumbering a lesson
    keeps its tick: answers are keyed by the questions' text, and names are compared without their numbers.
    """
    learner = peek(folder)
    ticked = {unnumbered(name) for name in learner.lessons}
    finished = set()
    for notebook in notebooks(folder):
        keys = set(_keys(notebook))
        all_answered = keys and keys <= learner.answers.keys()
        if all_answered or unnumbered(notebook.stem) in ticked:
            finished.add(notebook.stem)
    return finished


def left_off_at(folder: Path, learner: Learner, key: str) -> bool:
    """Whether this is the first open question of a lesson that has been begun."""
    for keys in map(_keys, notebooks(folder)):
        first_open = next((question_key for question_key in keys if question_key not in learner.answers), None)
        if first_open == key and keys[0] != key:
            return True
    return False
