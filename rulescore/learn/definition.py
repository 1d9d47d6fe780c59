"""A question as a lesson writes it: its settings, a line of `---`, and a scenario with `$blanks` in it."""

import hashlib
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain, pairwise
from string import Template
from typing import Any

import yaml

from rulescore.core.files.scenario_reader import loads
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import exact, suggest
from rulescore.core.notation import quantities
from rulescore.core.rules.simulate import simulate
from rulescore.learn.player import BROUGHT, renamed, starring
from rulescore.learn.question import Dial, Find, Question
from rulescore.what_if.moments import find_raced_moment

# The settings whose value is one piece of text.
WORD_KEYS = ("topic", "rule", "story", "question", "find", "about", "against", "turn", "hint", "aim", "by")
# An example of the shape of each setting.
SHAPES: dict[str, object] = dict.fromkeys(WORD_KEYS, "") | {
    "orders": [""],
    "values": {"": [""]},
    "by actions": {"": [""]},
    "slider": {"": ""},
    "stages": {"": [""]},
}
NUMBER = r"\d{1,6}(?:\.\d{1,3})?"  # such as 12 or 0.25
RANGE = re.compile(rf"({NUMBER}) to ({NUMBER})(?: by ({NUMBER}))?")  # such as “6 to 18” or “6 to 18 by 6”
MOST_VALUES = 1000


def key_of(text: str) -> str:
    """The key under which an answer is saved: a hash of the question's text, ignoring differences of spacing."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def _has_shape(value: object, example: object) -> bool:
    """Whether a setting is built as the example is, of mappings, lists that are not empty, and text."""
    match value, example:
        case dict(entries), {"": entry}:
            return all(_has_shape(item, entry) for item in entries.values())
        case list(entries), [entry] if entries:
            return all(_has_shape(item, entry) for item in entries)
    return isinstance(value, str) and isinstance(example, str)


def _read_settings(text: str) -> dict[str, Any]:
    try:
        settings = yaml.load(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        assert error.problem_mark
        line = error.problem_mark.line + 1
        fix = "Check its indent and brackets, and put quotes round words that hold a colon."
        raise Mistake("this cannot be read", fix, place=f"The question, line {line}") from None
    if not isinstance(settings, dict):
        raise Mistake("a question starts with its settings", 'Begin with a line such as "topic: Long tasks".')
    for key, value in settings.items():
        if key not in SHAPES:
            raise Mistake(f'a question has no "{key}"', suggest(key, SHAPES))
        if not _has_shape(value, SHAPES[key]):
            raise Mistake(f'"{key}" has the wrong shape', "Write it as one of the shipped lessons does.")
    return settings


def _spread(entry: str) -> list[str]:
    """The values that an entry stands for: `6 to 18 by 6` is 6, 12 and 18. Anything else is itself."""
    match = RANGE.fullmatch(entry)
    if not match:
        return [entry]
    low, high, step = (Fraction(part or 1) for part in match.groups())
    if not low < high <= low + step * MOST_VALUES:
        raise Mistake(f'"{entry}" is not a usable range', f"Go upward, in at most {MOST_VALUES} steps.")
    return [exact(low + step * place) for place in range((high - low) // step + 1)]


def filled(text: str, values: Mapping[str, str]) -> str:
    """The text with its `$blanks` filled in. A value may have blanks of its own."""
    expanded = {name: Template(value).safe_substitute(values) for name, value in values.items()}
    return Template(text).safe_substitute(expanded)


def _check_words(words: Mapping[str, str]) -> None:
    find = words.get("find", Find.TURN)
    rule = words.get("rule")
    if find not in list(Find):
        raise Mistake(f'a question cannot find "{find}"', suggest(find, Find))
    if rule and rule not in figures.rulebook():
        raise Mistake(f'there is no rule "{rule}"', suggest(rule, figures.rulebook()))
    if (find == Find.FIRST) != ("against" in words):
        raise Mistake('"find: first" and "against" go together', 'Give both, such as "against: Guard step 2".')


class Definition:
    """The text of one question, read. It makes a `Question` for any values of its blanks."""

    def __init__(self, text: str) -> None:
        # Split at the first line that holds only “---”.
        head, *fight = re.split(r"(?m)^ *--- *$", text, maxsplit=1)
        if not fight:
            raise Mistake("this question has no scenario", 'Add a line of "---", and the scenario below it.')
        self.key = key_of(text)
        self.settings = _read_settings(head)
        # Keep only the newlines of the settings, so that a mistake's line number matches the notebook cell.
        self._fight = re.sub(r".", "", head) + fight[0]
        self.topic: str = self.settings.get("topic", "Other")
        self.values: dict[str, list[str]] = {}
        for name, entries in self.settings.get("values", {}).items():
            self.values[name] = list(chain.from_iterable(map(_spread, entries)))

    def question(self, chosen: Mapping[str, str] | None = None, player: Combatant | None = None) -> Question:
        """The question with each blank filled as `chosen`, or else by its first value, and `player` in the lead."""
        values = {name: options[0] for name, options in self.values.items()}
        if player and player.actions:
            # Each list has the value for 1 Combat Action, for 2, and so on. Its last holds for any more.
            for name, options in self.settings.get("by actions", {}).items():
                values[name] = options[: player.actions][-1]
        values.update(chosen or {})
        words = {key: filled(self.settings[key], values) for key in WORD_KEYS if key in self.settings}
        written = loads(filled(self._fight, values), "The question")
        if not written.combatants:
            raise Mistake("this question has nobody in it", "Add a combatant with a plan.")
        _check_words(words)
        scenario = written
        if player:
            scenario = starring(written, player)
        names = dict(zip(written.names, scenario.names, strict=True))
        hero = written.names[0]
        about = words.get("about", f"{hero} step {len(written.steps_of(hero))}")
        rival = None
        if "against" in words:
            rival = find_raced_moment(scenario, renamed(words["against"], names))
        return Question(
            timeline=simulate(scenario),
            find=Find(words.get("find", Find.TURN)),
            about=find_raced_moment(scenario, renamed(about, names)),
            rule=words.get("rule", ""),
            story=renamed(words.get("story", ""), names),
            wording=renamed(words.get("question", ""), names),
            turn=quantities.whole(words.get("turn", "1"), 1, MOST_VALUES, "a turn"),
            rival=rival,
            dial=self._dial(values, player, names),
            aim=words.get("aim", ""),
            deadline=words.get("by", ""),
        )

    def _dial(self, values: dict[str, str], player: Combatant | None, names: dict[str, str]) -> Dial | None:
        """The blank that may be slid once the question is answered, if the settings name one."""
        if not self.settings.get("slider"):
            return None
        name, label = next(iter(self.settings["slider"].items()))
        if player and name in BROUGHT:
            return None  # the player's own figure replaces this blank, so a slider would do nothing
        written = set(self.values.get(name, ()))
        stops = sorted({Fraction(text) for text in written if re.fullmatch(NUMBER, text)})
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
