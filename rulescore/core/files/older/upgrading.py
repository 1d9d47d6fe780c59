"""Lines saved in formats 1 and 2, rewritten so that each goes on meaning what it meant."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from rulescore.core.files.older import old_wordings
from rulescore.core.files.older.old_effects import implied_row
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario, Weapon
from rulescore.core.model.steps import Act, Effect, ListedAct, Load, Mark, Moment, Shot, Step, Unread
from rulescore.core.model.words import act_key, name_key, tidy
from rulescore.core.notation.event_reader import accepted, learn_marks, read_event
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.punctuation import MAX_TEXT, brackets, is_quoted, literal, matching
from rulescore.core.notation.quantities import NUMBER, starts_with_number
from rulescore.core.notation.spelling import means_the_same, respell, respell_event, spelled
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.terms import read_terms
from rulescore.core.notation.vocabulary import Vocabulary

# Format 1 read these by rule. Any other words with a time were an act that did nothing.
BY_RULE = (
    rf"wait(?![a-z]).*|aim ?{NUMBER}(?: ?actions?)? ?at .+|(?:an? )?snap[ -]?shot at .+"
    rf"|(?:move|walk|jog|sprint|dodge|drive|pilot) ?{NUMBER}.*|load ?{NUMBER} ?cartridges?.*"
    r"|(?:dodge|(?:draw|reload)(?: (?:a |the )?(?:weapon|gun))?) ?(?:\(.*\))?"
)
PLAIN_DRAW = r"draw(?: (?:a |the )?(?:weapon|gun))?"
CAN_CHANGE_TIMES = (Effect.DRAWS, Effect.DRAWS_BLADE, Effect.STOWS, Effect.TAKES_COVER)
SINCE_DIVIDED = {Effect.DRAWS_PISTOL: Effect.DRAWS, Effect.TAKES_HIP_STANCE: Effect.TAKES_STANCE}
ALL_AGAINST_ALL = (
    "This fight was saved when each side was everyone else’s enemy, and that is now written in. "
    "If some are bystanders, change who is whose enemy."
)

WEAPONS = ("M1911A1", "Walther PPK", "FN Mk 1", "Uzi", "MP5", "MAT 49", "AKM", "M16", "FN FAL", "FAMAS", "M249")
NEW_ACTS = (act_key("arm a grenade"),)


def weapon_named(name: str) -> Weapon:
    """In format 1. A weapon that the table did not list then has no figures but its own."""
    listed = figures.weapon_called(name)
    if listed and act_key(name) in map(act_key, WEAPONS):
        return listed
    return Weapon(name)


def lines_of(
    version: int, scenario: Scenario, plans: list[list[str]], events: list[str]
) -> tuple[Scenario, list[list[str]], list[str]]:
    """`scenario` has no steps or events yet: their lines come beside it."""
    renamed = _told_apart(scenario.names) if version == 1 else {}
    people = tuple(replace(who, name=renamed.get(who.name, who.name)) for who in scenario.combatants)
    carried = [who.weapon.name for who in people if who.weapon]
    scenario = replace(
        scenario,
        combatants=people,
        costs=tuple(row_of(version, row, carried) for row in scenario.costs),
        pinned=tuple(_as_shipped(row_of(version, row, carried)) for row in scenario.pinned),
    )
    scenario = _all_against_all(scenario)
    old = OldLines(version, scenario, events)
    plans = [
        [old.step(_with_names(line, renamed), old.has_long_gun(who.name)) for line in lines]
        for who, lines in zip(people, plans, strict=True)
    ]
    return scenario, plans, [old.event(_with_names(line, renamed)) for line in events]


def _all_against_all(scenario: Scenario) -> Scenario:
    """Every side fought every other, and someone with no side fought everyone. M2 assumes less."""
    parties = list(scenario.parties)
    as_assumed = not scenario.sides or (len(parties) == len(scenario.sides) <= 2)
    if as_assumed or scenario.enemies:
        return scenario
    enemies = tuple((party, tuple(parties[place:])) for place, party in enumerate(parties[:-1], 1))
    return replace(scenario, enemies=enemies, notes=f"{scenario.notes}\n\n{ALL_AGAINST_ALL}".strip())


def _implied(version: int, name: str, carried: Sequence[str]) -> Effect | None:
    effect = None if act_key(name) in figures.actions() else implied_effect(name, carried)
    return None if version == 1 and effect in CAN_CHANGE_TIMES else effect


def row_of(version: int, row: ListedAct, carried: Sequence[str] = ()) -> ListedAct:
    """An act that has been listed since format 1 goes on using neither hands nor legs, as it did."""
    if version == 1 and act_key(row.name) in NEW_ACTS and row.uses is None:
        row = replace(row, uses=frozenset())
    return replace(row, effect=row.effect or _implied(version, row.name, carried))


def _as_shipped(row: ListedAct) -> ListedAct:
    """A carried copy of a shipped row takes the finer effect that the row now has."""
    shipped = figures.actions().get(act_key(row.name))
    if shipped and shipped.effect and row.effect and SINCE_DIVIDED.get(shipped.effect) == row.effect:
        return replace(row, effect=shipped.effect)
    return row


class OldLines:
    """A line keeps its own words wherever they still mean the same."""

    def __init__(self, version: int, scenario: Scenario, events: list[str]) -> None:
        self.version, self.scenario = version, scenario
        # A mark's label was not a moment, so a line is read without the labels and spelled with them.
        self.words, self.marked = Vocabulary.of(scenario), Vocabulary.of(scenario)
        self.words.guesses_left = self.marked.guesses_left = 0
        learn_marks(self.marked, events)
        self.carried = list(self.words.guns.values())
        self.step = cache(self._step)
        self._reworded = partial(old_wordings.with_names_hidden, words=self.words)

    def has_long_gun(self, name: str) -> bool:
        """M6: they have no pistol, so an old draw must say that it takes up their weapon."""
        weapon = self.scenario.combatant(name).weapon if self.words.known(name) else None
        return weapon is not None and not figures.may_be_a_pistol(weapon)

    def _ruled(self, text: str) -> Step | None:
        """The shot, move, load or wait that it was."""
        if matching(r"wait(?![a-z]).*", text):
            return read_step(self._reworded(old_wordings.moment, text), self.words)
        ways = (old_wordings.move, old_wordings.load, old_wordings.shot)
        step = read_step(next(filter(None, (self._reworded(way, text) for way in ways)), ""), self.words)
        listed_blow = isinstance(step.act, Shot) and step.act.physical and self.words.own_cost(text)
        return None if listed_blow or isinstance(step.act, Act | Mark | Unread) else step

    def _awaiting(self, moment: Moment) -> Moment:
        """The step that it waits for is reworded as that step itself is."""
        if moment.like is None or (text := self.step(moment.like.text, False)) == moment.like.text:
            return moment
        like = read_step(text, self.words)
        return moment if means_the_same(like, moment.like) else replace(moment, like=like)

    def _act(self, text: str, long_gun: bool) -> Act | None:
        head, items = (text, []) if self.words.own_cost(text) else brackets(text)
        terms = read_terms(items)
        price, uses, effect = terms.price, terms.uses, terms.effect
        name, own = literal(head), self.words.own_cost(head)
        if matching(PLAIN_DRAW, head) and not own:
            return Act("draw a pistol", price, uses, effect or Effect.DRAWS)
        if act_key(name) not in figures.actions() and not self.words.own_cost(name):
            if price:
                return Act(name, price, uses, effect or _implied(self.version, name, self.carried))
            if is_quoted(head) or not (row := implied_row(name, self.carried)):
                return None
            name = row
        if self.version == 1 and price and act_key(name) in NEW_ACTS and not own:
            uses = uses or frozenset()
        listed = figures.actions().get(act_key(name))
        by_its_row = (own and own.effect) or (listed and listed.effect)
        if long_gun and by_its_row == Effect.DRAWS_PISTOL:
            effect = effect or Effect.DRAWS
        return Act(name, price, uses, effect)

    def _only_took_time(self, text: str) -> bool:
        head, items = brackets(text)
        if act_key(head) in figures.actions():
            return True
        timed = self.words.own_cost(text) or self.words.own_cost(head) or any(map(starts_with_number, items))
        attack = matching(r"attack (.+)", head)
        by_rule = matching(BY_RULE, text) or (attack and self.words.known(attack[1]))
        return self.version == 1 and bool(timed) and not by_rule

    def _meaning(self, line: str, long_gun: bool) -> Step | None:
        text, moving = old_wordings.on_the_move(line if self.words.own_cost(line) else line.removesuffix("."))
        step = None if self._only_took_time(text) else self._ruled(text)
        if step is None and (act := self._act(text, long_gun)):
            step = Step(line, act)
        if step is None or not moving:
            return step
        move = read_step(f"duck while {self._reworded(old_wordings.move, moving)}", self.words).move
        return replace(step, move=move) if move else None

    def _step(self, line: str, long_gun: bool) -> str:
        line = tidy(line)
        with suppress(Mistake):  # it was a mistake then, too
            meant = self._meaning(line, long_gun) if len(line) <= MAX_TEXT else None
            if meant and not isinstance(meant.act, Unread):
                meant = meant.referring(str, self._awaiting)
                kept = spelled(replace(meant, text=line), self.marked)
                # A reload was of the gun in hand, whichever it named.
                return respell(meant, self.marked).text if isinstance(kept.act, Load) and kept.act.gun else kept.text
        return line

    def event(self, line: str) -> str:
        line = tidy(line)
        if self.version == 1:
            line = re.sub(r"(?i) has \+(?=\d)", " has ", line)
        # With orders, the shortest head that is an event: a name may hold a colon.
        for colon in re.finditer(":", line[:MAX_TEXT]) if " orders " in line.casefold() else ():
            head = self._head(line[: colon.start()].strip())
            event = read_event(head, self.words)
            if accepted(head, self.words):
                old = self.words.split_steps(line[colon.end() :])
                orders = [self.step(order, self.has_long_gun(event.subject)) for order in old]
                return line if head == line[: colon.start()] and orders == old else f"{head}: {'; '.join(orders)}"
        return self._head(line)

    def _head(self, line: str) -> str:
        # "Crowe fires at Guard" meant when Guard's plan ends.
        fires = matching(r"(.+ fires at (.+?))( ?\+.*)?", line)
        if fires and self.words.known(fires[2]) and (self.version == 1 or fires[3]):
            return f"{fires[1]}'s last step{fires[3] or ''}"
        reworded = read_event(self._reworded(old_wordings.event, line), self.words)
        meant = replace(reworded, text=line, at=self._awaiting(reworded.at))
        reads_alike = meant == read_event(line, self.marked)
        return line if reads_alike or meant.unread else respell_event(meant, self.marked).text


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
