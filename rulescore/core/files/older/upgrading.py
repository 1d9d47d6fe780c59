"""Lines saved in formats 1 and 2, rewritten so that each goes on meaning what it meant."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from rulescore.core.files.older import old_wordings
from rulescore.core.files.older.free_text import Format3Words
from rulescore.core.model import figures
from rulescore.core.model.combatant import Weapon
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, ListedAct, Load, Mark, Moment, Shot, Step, Unread
from rulescore.core.model.words import act_key, name_key, tidy
from rulescore.core.notation.event_reader import accepted, learn_marks, read_event
from rulescore.core.notation.fields import free_name
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.punctuation import MAX_TEXT, brackets, is_quoted, literal, matching
from rulescore.core.notation.quantities import NUMBER, starts_with_number
from rulescore.core.notation.spelling import means_the_same, respell, respell_event, spelled
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.terms import read_terms

# The steps that format 1 had rules for. Any other step with a stated time was a plain act, which only took time.
FORMAT_1_STEPS = (
    rf"wait(?![a-z]).*|aim ?{NUMBER}(?: ?actions?)? ?at .+|(?:an? )?snap[ -]?shot at .+"
    rf"|(?:move|walk|jog|sprint|dodge|drive|pilot) ?{NUMBER}.*|load ?{NUMBER} ?cartridges?.*"
    r"|(?:dodge|(?:draw|reload)(?: (?:a |the )?(?:weapon|gun))?) ?(?:\(.*\))?"
)
PLAIN_DRAW = r"draw(?: (?:a |the )?(?:weapon|gun))?"
# Format 1 had no effects, so its acts get none that would change when anything happens.
CAN_CHANGE_TIMES = (Effect.DRAWS, Effect.DRAWS_BLADE, Effect.STOWS, Effect.TAKES_COVER)
# Effects that format 2 did not have, each with the more general effect that it used instead.
FORMAT_2_EFFECT = {Effect.DRAWS_PISTOL: Effect.DRAWS, Effect.TAKES_HIP_STANCE: Effect.TAKES_STANCE}
ALL_AGAINST_ALL = (
    "This fight was saved when each side was everyone else’s enemy, and that is now written in. "
    "If some are bystanders, change who is whose enemy."
)

# The weapons that format 1 listed, and the acts that have been listed since.
WEAPONS = ("M1911A1", "Walther PPK", "FN Mk 1", "Uzi", "MP5", "MAT 49", "AKM", "M16", "FN FAL", "FAMAS", "M249")
NEW_ACTS = (act_key("arm a grenade"),)


def weapon_named(name: str) -> Weapon:
    """A weapon as format 1 knew it. One that the table did not list then has no figures but its own."""
    listed = figures.weapon_called(name)
    if listed and act_key(name) in map(act_key, WEAPONS):
        return listed
    return Weapon(name)


def upgraded(
    version: int, scenario: Scenario, plans: list[list[str]], events: list[str]
) -> tuple[Scenario, list[list[str]], list[str]]:
    """A scenario, its plans and its events, as the newest format has them.

    The steps and events are still lines of text, so they come beside `scenario` and not in it.
    """
    renamed = {}
    if version == 1:
        renamed = _renames_for_clashes(scenario.names)
    people = tuple(replace(who, name=renamed.get(who.name, who.name)) for who in scenario.combatants)
    carried = [who.weapon.name for who in people if who.weapon]
    scenario = replace(
        scenario,
        combatants=people,
        costs=tuple(upgraded_row(version, row, carried) for row in scenario.costs),
        pinned=tuple(_as_shipped(upgraded_row(version, row, carried)) for row in scenario.pinned),
    )
    scenario = _all_against_all(scenario)
    old = OldLines(version, scenario, events)
    new_plans = []
    for who, lines in zip(people, plans, strict=True):
        new_plans.append([old.step(_with_names(line, renamed), old.has_long_gun(who.name)) for line in lines])
    return scenario, new_plans, [old.event(_with_names(line, renamed)) for line in events]


def _all_against_all(scenario: Scenario) -> Scenario:
    """The scenario, with everyone written in as everyone else's enemy, as they then were.

    With just two sides, or none, today's rules already make them enemies, so nothing is written.
    """
    parties = list(scenario.parties)
    one_side_or_two = len(parties) == len(scenario.sides) <= 2
    if scenario.enemies or not scenario.sides or one_side_or_two:
        return scenario
    enemies = tuple((party, tuple(parties[place:])) for place, party in enumerate(parties[:-1], 1))
    return replace(scenario, enemies=enemies, notes=f"{scenario.notes}\n\n{ALL_AGAINST_ALL}".strip())


def _implied(version: int, name: str, carried: Sequence[str]) -> Effect | None:
    """The effect that an unlisted act had by its name alone."""
    if act_key(name) in figures.actions():
        return None
    effect = implied_effect(name, carried)
    if version == 1 and effect in CAN_CHANGE_TIMES:
        return None
    return effect


def upgraded_row(version: int, row: ListedAct, carried: Sequence[str] = ()) -> ListedAct:
    """A row of an action table, with what it used to imply written in. `carried` names the fight's weapons."""
    # An act that has been listed since format 1 goes on using neither hands nor legs, as it did.
    if version == 1 and act_key(row.name) in NEW_ACTS and row.uses is None:
        row = replace(row, uses=frozenset())
    return replace(row, effect=row.effect or _implied(version, row.name, carried))


def _as_shipped(row: ListedAct) -> ListedAct:
    """A scenario's pinned copy of a built-in row, with the more specific effect that the built-in row has today."""
    shipped = figures.actions().get(act_key(row.name))
    if shipped and shipped.effect and row.effect and FORMAT_2_EFFECT.get(shipped.effect) == row.effect:
        return replace(row, effect=shipped.effect)
    return row


class OldLines:
    """Rewrites one old fight's steps and events. A line keeps its own words wherever they still mean the same."""

    def __init__(self, version: int, scenario: Scenario, events: list[str]) -> None:
        self.version = version
        self.scenario = scenario
        # In old formats a mark's label could not be used as a moment. So lines are read with `words`, which lacks the
        # labels, and written with `marked`, which has them.
        self.words = Format3Words.of(scenario)
        self.marked = Format3Words.of(scenario)
        learn_marks(self.marked, events)
        self.carried = list(self.words.guns.values())
        self.step = cache(self._step)
        self._reworded = partial(old_wordings.with_names_hidden, words=self.words)

    def has_long_gun(self, name: str) -> bool:
        """Whether their main weapon is not a pistol.

        Today "draw a pistol" takes up the sidearm, so their old draws must be rewritten to take up the main weapon.
        """
        if not self.words.known(name):
            return False
        weapon = self.scenario.combatant(name).weapon
        return weapon is not None and not figures.may_be_a_pistol(weapon)

    def _shot_move_load_or_wait(self, text: str) -> Step | None:
        """The shot, move, load or wait that the text was, if it was one."""
        if matching(r"wait(?![a-z]).*", text):
            return read_step(self._reworded(old_wordings.moment, text), self.words)
        for reword in (old_wordings.move, old_wordings.load, old_wordings.shot):
            if reworded := self._reworded(reword, text):
                break
        step = read_step(reworded, self.words)
        if isinstance(step.act, Act | Mark | Unread):
            return None
        if isinstance(step.act, Shot) and step.act.physical and self.words.own_cost(text):
            return None  # a blow that the GM had listed was an act
        return step

    def _awaiting(self, moment: Moment) -> Moment:
        """The moment, with any step that it waits for reworded as that step itself is."""
        if moment.like is None:
            return moment
        text = self.step(moment.like.text, False)
        if text == moment.like.text:
            return moment
        like = read_step(text, self.words)
        if means_the_same(like, moment.like):
            return moment
        return replace(moment, like=like)

    def _act(self, text: str, long_gun: bool) -> Act | None:
        """The act that the text was, or None if nothing gave it a cost."""
        head, items = brackets(text)
        if self.words.own_cost(text):
            head, items = text, []  # the brackets are part of its name
        act = replace(read_terms(items), name=literal(head))
        gm_row = self.words.own_cost(head)
        if matching(PLAIN_DRAW, head) and not gm_row:
            return replace(act, name="draw a pistol", effect=act.effect or Effect.DRAWS)
        if act.key not in figures.actions() and not self.words.own_cost(act.name):
            if act.price:
                return replace(act, effect=act.effect or _implied(self.version, act.name, self.carried))
            row = old_wordings.implied_row(act.name, self.carried)
            if is_quoted(head) or not row:
                return None
            act = replace(act, name=row)
        if self.version == 1 and act.price and act.key in NEW_ACTS and not gm_row:
            act = replace(act, uses=act.uses or frozenset())
        its_row = figures.actions().get(act.key)
        if gm_row and gm_row.effect:
            its_row = gm_row
        if long_gun and its_row and its_row.effect == Effect.DRAWS_PISTOL:
            act = replace(act, effect=act.effect or Effect.DRAWS)
        return act

    def _only_took_time(self, text: str) -> bool:
        """Whether the text was a plain act, however like a shot or a move it sounds."""
        head, items = brackets(text)
        if act_key(head) in figures.actions():
            return True
        if self.version != 1 or matching(FORMAT_1_STEPS, text):
            return False
        attack = matching(r"attack (.+)", head)
        if attack and self.words.known(attack[1]):
            return False
        if self.words.own_cost(text) or self.words.own_cost(head):
            return True
        return any(map(starts_with_number, items))

    def _meaning(self, line: str, long_gun: bool) -> Step | None:
        """What a step meant when it was saved, or None if it was a mistake."""
        if not self.words.own_cost(line):
            line = line.removesuffix(".")
        text, moving = old_wordings.on_the_move(line)
        step = None
        if not self._only_took_time(text):
            step = self._shot_move_load_or_wait(text)
        if step is None:
            act = self._act(text, long_gun)
            if act:
                step = Step(line, act)
        if step is None or not moving:
            return step
        # A "while" move cannot be read alone, so attach it to a dummy act ("duck") and keep only the move.
        move = read_step(f"duck while {self._reworded(old_wordings.move, moving)}", self.words).move
        return replace(step, move=move) if move else None

    def _step(self, line: str, long_gun: bool) -> str:
        """A step's line in today's words."""
        line = tidy(line)
        if len(line) > MAX_TEXT:
            return line
        with suppress(Mistake):  # a line that was a mistake in the old format is left as it is
            meant = self._meaning(line, long_gun)
            if meant and not isinstance(meant.act, Unread):
                # `str` leaves each name as it is: only the moments change.
                meant = meant.referring(str, self._awaiting)
                rewritten = spelled(replace(meant, text=line), self.marked)
                if isinstance(rewritten.act, Load) and rewritten.act.gun:
                    rewritten = respell(meant, self.marked)  # a reload was of the gun in hand, whichever it named
                return rewritten.text
        return line

    def event(self, line: str) -> str:
        """An event's line, with any orders, in today's words."""
        line = tidy(line)
        if self.version == 1:
            line = re.sub(r"(?i) has \+(?=\d)", " has ", line)
        if " orders " not in line.casefold():
            return self._head(line)
        # The orders follow the first colon that has an event before it, since a name may hold a colon.
        for colon in re.finditer(":", line[:MAX_TEXT]):
            old_head = line[: colon.start()]
            head = self._head(old_head.strip())
            if accepted(head, self.words):
                long_gun = self.has_long_gun(read_event(head, self.words).subject)
                old_orders = self.words.split_steps(line[colon.end() :])
                orders = [self.step(order, long_gun) for order in old_orders]
                if head == old_head and orders == old_orders:
                    return line
                return f"{head}: {'; '.join(orders)}"
        return self._head(line)

    def _head(self, line: str) -> str:
        """An event without its orders, in today's words."""
        # "Crowe fires at Guard" meant when Guard's plan ends.
        fires = matching(r"(.+ fires at (.+?))( ?\+.*)?", line)
        if fires:
            event, who, delay = fires.groups(default="")
            if self.words.known(who) and (self.version == 1 or delay):
                return f"{event}'s last step{delay}"
        reworded = read_event(self._reworded(old_wordings.event, line), self.words)
        meant = replace(reworded, text=line, at=self._awaiting(reworded.at))
        if meant.unread or meant == read_event(line, self.marked):
            return line
        return respell_event(meant, self.marked).text


def _renames_for_clashes(names: Sequence[str]) -> dict[str, str]:
    """New names for those that differed from an earlier one only in the shape of a quote or a dash."""
    first: dict[str, str] = {}
    renamed: dict[str, str] = {}
    for name in names:
        # How format 1 told names apart, which is finer than `name_key`.
        as_it_was = "".join(unicodedata.normalize("NFC", name).casefold().split())
        if first.setdefault(name_key(name), as_it_was) != as_it_was:
            renamed[name] = free_name(name, [*names, *renamed.values()])
    return renamed


def _with_names(line: str, renamed: dict[str, str]) -> str:
    for old, new in renamed.items():
        line = line.replace(old, new)
    return line
