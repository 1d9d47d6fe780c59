"""A question as a lesson writes it: its settings, a line of `---`, and a scenario with `$blanks` in it."""

import hashlib
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from string import Template
from typing import Any

import yaml

from rulescore.core.files.scenario_reader import loads
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.words import exact, suggest
from rulescore.core.notation import quantities
from rulescore.core.notation.step_reader import read_moment
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.simulate import simulate
from rulescore.learn.player import CROWE, renamed, starring
from rulescore.learn.question import Dial, Find, Question, StepName

WORD_KEYS = ("topic", "rule", "story", "question", "find", "about", "against", "turn", "hint", "aim", "by")
LIST_KEYS = ("orders",)
MAPPING_KEYS = {"values": list, "slider": str, "stages": list}
NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
RANGE = re.compile(rf"({NUMBER}) to ({NUMBER})(?: by ({NUMBER}))?")
MOST_VALUES = 1000


def key_of(text: str) -> str:
    """What an answer is remembered by. A question keeps it in any notebook, until it is reworded."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def _is(value: object, shape: type) -> bool:
    if shape is list:
        return isinstance(value, list) and bool(value) and all(isinstance(each, str) for each in value)
    return isinstance(value, shape)


def _read_settings(text: str) -> dict[str, Any]:
    try:
        settings = yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = "Check its indent and brackets, and put quotes round words that hold a colon."
        raise Mistake("this cannot be read", fix, place=f"The question, line {line}") from None
    if not isinstance(settings, dict):
        raise Mistake("a question starts with its settings", 'Begin with a line such as "topic: Long tasks".')
    for key, value in settings.items():
        if key in MAPPING_KEYS:
            fits = isinstance(value, dict) and all(_is(each, MAPPING_KEYS[key]) for each in value.values())
        elif key in (*WORD_KEYS, *LIST_KEYS):
            fits = _is(value, list if key in LIST_KEYS else str)
        else:
            raise Mistake(f'a question has no "{key}"', suggest(key, [*WORD_KEYS, *LIST_KEYS, *MAPPING_KEYS]))
        if not fits:
            raise Mistake(f'"{key}" has the wrong shape', "Write it as one of the shipped lessons does.")
    return settings


def _spread(entry: str) -> list[str]:
    """`6 to 18 by 6` is 6, 12 and 18. Anything else is itself."""
    match = RANGE.fullmatch(entry)
    if not match:
        return [entry]
    low, high, step = (Fraction(part or 1) for part in match.groups())
    if not low < high <= low + step * MOST_VALUES:
        raise Mistake(f'"{entry}" is not a usable range', f"Go upward, in at most {MOST_VALUES} steps.")
    return [exact(low + step * place) for place in range((high - low) // step + 1)]


def filled(text: str, values: Mapping[str, str]) -> str:
    """A value may have blanks of its own."""
    whole = {name: Template(value).safe_substitute(values) for name, value in values.items()}
    return Template(text).safe_substitute(whole)


def _step_name(scenario: Scenario, text: str) -> StepName:
    moment = read_moment(text, Vocabulary.of(scenario))
    if moment.who is None:
        raise Mistake(f'"{text}" is not a step', 'Write it as "Crowe step 2".')
    return StepName(scenario.combatant(moment.who).name, scenario.awaited_step(moment, len(scenario.events)))


class Definition:
    def __init__(self, text: str) -> None:
        head, *fight = re.split(r"(?m)^ *--- *$", text, maxsplit=1)
        if not fight:
            raise Mistake("this question has no scenario", 'Add a line of "---", and the scenario below it.')
        self.key = key_of(text)
        self.settings = _read_settings(head)
        # Blank lines stand in for the settings, so that a mistake's line number is the cell's.
        self._fight = re.sub(r".", "", head) + fight[0]
        self.topic: str = self.settings.get("topic", "Other")
        self.values: dict[str, list[str]] = {
            name: [value for entry in entries for value in _spread(entry)]
            for name, entries in self.settings.get("values", {}).items()
        }

    def question(self, chosen: Mapping[str, str] | None = None, player: Combatant | None = None) -> Question:
        """With each blank filled as `chosen`, or else by its first value."""
        values = {name: each[0] for name, each in self.values.items()} | dict(chosen or {})
        words = {key: filled(self.settings[key], values) for key in WORD_KEYS if key in self.settings}
        scenario = loads(filled(self._fight, values), "The question")
        if not scenario.combatants:
            raise Mistake("this question has nobody in it", "Add a combatant with a plan.")
        find, rule = words.get("find", Find.TURN), words.get("rule", "")
        if find not in list(Find):
            raise Mistake(f'a question cannot find "{find}"', suggest(find, Find))
        if rule and rule not in figures.rulebook():
            raise Mistake(f'there is no rule "{rule}"', suggest(rule, figures.rulebook()))
        if (find == Find.FIRST) != ("against" in words):
            raise Mistake('"find: first" and "against" go together', 'Give both, such as "against: Guard step 2".')
        hero = scenario.names[0]
        about = _step_name(scenario, words.get("about", f"{hero} step {len(scenario.steps_of(hero))}"))
        rival = _step_name(scenario, words["against"]) if "against" in words else None
        cast = starring(scenario, player) if player else scenario
        names = dict(zip(scenario.names, cast.names, strict=True))
        return Question(
            timeline=simulate(cast),
            find=Find(find),
            about=about._replace(who=names[about.who]),
            rule=rule,
            story=renamed(words.get("story", ""), names),
            wording=renamed(words.get("question", ""), names),
            turn=quantities.whole(words.get("turn", "1"), 1, MOST_VALUES, "a turn"),
            rival=rival and rival._replace(who=names[rival.who]),
            dial=self._dial(values, player, names),
        )

    def _dial(self, values: dict[str, str], player: Combatant | None, names: dict[str, str]) -> Dial | None:
        if not self.settings.get("slider"):
            return None
        name, label = next(iter(self.settings["slider"].items()))
        if player and name in CROWE:
            return None  # their own figure stands, wherever it is slid
        written = set(self.values.get(name, ()))
        stops = sorted({Fraction(each) for each in written if re.fullmatch(NUMBER, each)})
        if len(stops) < max(2, len(written)):
            raise Mistake(f'"{name}" cannot be slid', f'List its numbers under "values", as "{name}: [5, 1 to 12]".')
        return Dial(
            label=renamed(label, names),
            value=Fraction(values[name]),
            low=stops[0],
            high=stops[-1],
            step=min(later - earlier for earlier, later in pairwise(stops)),
            question_at=lambda value: self.question(values | {name: exact(value)}, player),
        )
