"""The example scenarios that come with Rulescore."""

from functools import cache

import yaml

from rulescore.core.files.scenario_reader import loads
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import suggest
from rulescore.paths import EXAMPLES


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.yaml"))


@cache
def example(name: str) -> Scenario:
    """One of the shipped examples, such as "window" or "breach"."""
    if name not in example_names():
        raise Mistake(f'no example called "{name}"', suggest(name, example_names()))
    return loads(_example_text(name), f"{name}.yaml")


def _example_text(name: str) -> str:
    return (EXAMPLES / f"{name}.yaml").read_text(encoding="utf-8")


def example_title(name: str) -> str:
    """An example's title, from that one line of its file. Reading them all whole would hold up the first page."""
    line = next(line for line in _example_text(name).splitlines() if line.startswith("title:"))
    return str(yaml.safe_load(line)["title"])


def is_own_work(scenario: Scenario) -> bool:
    """Whether replacing the scenario would lose anything: it is neither empty nor an example as shipped."""
    if not (scenario.combatants or scenario.notes or scenario.events or scenario.variants):
        return False
    return scenario not in map(example, example_names())
