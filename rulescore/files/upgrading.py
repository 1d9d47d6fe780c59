"""Format 1 to format 2. Each line of a saved scenario goes on meaning what it meant."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from ..model import figures
from ..model.arms import implied_effect
from ..model.scenario import EventKind, Scenario, Weapon
from ..model.steps import Act, Effect, ListedAct
from ..model.words import act_key, name_key, tidy
from ..notation.events import read_event
from ..notation.phrases import brackets, matching, quote
from ..notation.quantities import NUMBER, starts_with_number
from ..notation.spelling import respell
from ..notation.steps import read_step
from ..notation.vocabulary import Vocabulary

ON_THE_MOVE = r"(.+)( while (?:moving|walking|jogging|sprinting|dodging)(?![a-z]).*)"
# Format 1 read these by rule. Any other words with a time were an act that did nothing.
BY_RULE = (
    rf"wait(?![a-z]).*|aim ?{NUMBER}(?: ?actions?)? ?at .+|(?:an? )?snap[ -]?shot at .+"
    rf"|(?:move|walk|jog|sprint|dodge|drive|pilot) ?{NUMBER}.*|load ?{NUMBER} ?cartridges?.*"
    r"|(?:dodge|(?:draw|reload)(?: (?:a |the )?(?:weapon|gun))?) ?(?:\(.*\))?"
)
CAN_CHANGE_TIMES = (Effect.DRAWS, Effect.DRAWS_BLADE, Effect.STOWS, Effect.TAKES_COVER)

WEAPONS = ("M1911A1", "Walther PPK", "FN Mk 1", "Uzi", "MP5", "MAT 49", "AKM", "M16", "FN FAL", "FAMAS", "M249")
NEW_ACTS = (act_key("arm a grenade"),)


def weapon_named(name: str) -> Weapon:
    """A weapon that the table did not list then has no figures but its own."""
    listed = figures.weapon_called(name)
    if listed and act_key(name) in map(act_key, WEAPONS):
        return listed
    return Weapon(name)


def from_format_1(
    scenario: Scenario, plans: list[list[str]], events: list[str]
) -> tuple[Scenario, list[list[str]], list[str]]:
    """`scenario` has no steps or events yet: their lines come beside it."""
    renamed = _told_apart(scenario.names)
    people = tuple(replace(who, name=renamed.get(who.name, who.name)) for who in scenario.combatants)
    scenario = replace(scenario, combatants=people, costs=_unlisted(scenario.costs), pinned=_unlisted(scenario.pinned))
    words = Vocabulary.of(scenario)
    plans = [[_step_line(_with_names(line, renamed), words) for line in lines] for lines in plans]
    return scenario, plans, [_event_line(_with_names(line, renamed), words) for line in events]


def _unlisted(rows: tuple[ListedAct, ...]) -> tuple[ListedAct, ...]:
    """An act that has since been listed goes on using neither hands nor legs, as it did."""
    return tuple(
        replace(row, uses=frozenset()) if act_key(row.name) in NEW_ACTS and row.uses is None else row for row in rows
    )


def _step_line(line: str, words: Vocabulary) -> str:
    """An act that now reads as a shot, a load, a draw or a move stays an act, and so gets its caution."""
    moving = matching(ON_THE_MOVE, tidy(line))
    text, meanwhile = moving.groups() if moving else (tidy(line), "")
    head, items = (text, []) if words.own_cost(text) else brackets(text)
    timed = words.own_cost(head) or any(map(starts_with_number, items))
    attack = matching(r"attack (.+)", head)
    if not timed or matching(BY_RULE, text) or (attack and words.known(attack[1])):
        return line
    as_it_was = read_step(quote(head) + text[len(head) :] + meanwhile, words)
    if not isinstance(act := as_it_was.act, Act):
        return line
    if act.key in NEW_ACTS and act.uses is None and not words.own_cost(head):
        return respell(replace(as_it_was, act=replace(act, uses=frozenset())), words).text
    if act.key in figures.actions():
        return line
    if act.effect is None and implied_effect(act.name, words.weapon_words) in CAN_CHANGE_TIMES:
        return respell(replace(as_it_was, act=replace(act, effect=Effect.NONE)), words).text
    return line if read_step(line, words).act == act else as_it_was.text


def _event_line(line: str, words: Vocabulary) -> str:
    line = re.sub(r"(?i) has \+(?=\d)", " has ", tidy(line))
    # "Crowe fires at Guard" meant when Guard's plan ends.
    if (fires := matching(r".+ fires at (.+)", line)) and words.known(fires[1]) and read_event(line, words).unread:
        return f"{line}'s last step"
    event = read_event(line, words)
    if event.kind == EventKind.MARK:
        return line
    for step in event.steps:
        if (upgraded := _step_line(step.text, words)) != step.text:
            line = re.sub(rf"(?<=[:;]) ?{re.escape(step.text)} ?(?=;|$)", " " + upgraded.replace("\\", r"\\"), line)
    return line


def _told_apart(names: Sequence[str]) -> dict[str, str]:
    """New names for those that differed from an earlier one only in the shape of a quote or a dash."""
    taken = {name_key(name) for name in names}
    first: dict[str, str] = {}
    renamed = {}
    for name in names:
        as_it_was = "".join(unicodedata.normalize("NFC", name).casefold().split())
        if first.setdefault(name_key(name), as_it_was) != as_it_was:
            numbered = (f"{name} {number}" for number in range(2, len(names) + 2))
            renamed[name] = next(each for each in numbered if name_key(each) not in taken)
            taken.add(name_key(renamed[name]))
    return renamed


def _with_names(line: str, renamed: dict[str, str]) -> str:
    for old, new in renamed.items():
        line = line.replace(old, new)
    return line
