"""Reading a standing order: `keep firing at the enemy with aim 3 (25%) until 10 s`."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..model.problems import Mistake
from ..model.steps import Among, Moment, Shot, Verb
from .phrases import Slip, is_quoted, literal, matching
from .quantities import PRICE
from .shots import ANYONE, UNSTATED, without_clauses
from .vocabulary import Vocabulary

KEEP_FIRING = r"(?:keep(?: on)?|continue|carry on) (?:firing|shooting|attacking)"
# A standing order ends at these in any case.
GOES_WITHOUT_SAYING = r"(?:(?:the )?\w+ is )?(?:empty|out of ammo|out of ammunition)|(?:he is|she is|they are) down"

ReadMoment = Callable[[str, Vocabulary], Moment]


def _split_until(text: str, words: Vocabulary) -> tuple[str, str]:
    """The target with every clause, and the moment alone. Clauses may come on either side of it."""
    if words.known(text) or not (match := matching(r"(.+?),? (?:until|till) (.+)", text)):
        return text, ""
    if re.search(r"(?i) to (?:aim|snap|attack|keep)", match[2]):
        return match[1], match[2]
    clauses = re.search(r"(?i),? with (?:an )?aim .*| ?\([^()]*(?:%|burst)[^()]*\)$", match[2])
    return (match[1] + clauses[0], match[2][: clauses.start()]) if clauses else (match[1], match[2])


def _whom(text: str, words: Vocabulary) -> tuple[Among, str]:
    if text.casefold() == "the enemy":
        return Among.ENEMY, ""
    if is_quoted(text) or words.known(text):
        return Among.ONE, words.name(text)
    some = matching(r"(?:any(?: of)?(?: the)?|the nearest|the) (.+)", text)
    if side := words.side(some[1] if some else text):
        return Among.SIDE, side
    if matching(ANYONE, text):
        return Among.ENEMY, ""
    return (Among.SIDE, literal(some[1])) if some and matching("any .*", text) else (Among.ONE, literal(text))


def read_standing_order(text: str, words: Vocabulary, read_moment: ReadMoment) -> Shot | None:
    if not (match := matching(rf"{KEEP_FIRING}(?![a-z])( bursts)?(?: (?:at|on))? ?(.*)", text)):
        return None
    if not match[2] or matching(r"(?:with|until) .*|\(.*", match[2]):
        right = f"keep firing at the enemy {match[2]}".strip()
        raise Slip("this does not say whom to fire at", f'Write, say, "{right}".', text, [right])
    if lasting := re.search(rf"(?i) for {PRICE}", match[2]):
        why = f'a standing order ends at a moment, and cannot last "{lasting[0].strip()}"'
        raise Mistake(why, 'Write, say, "until 10 s", counted from the start of the fight, and "with aim 3".')
    aimed_at, until = _split_until(match[2], words)
    order = Shot("", Verb.AIM, aim=UNSTATED, burst=bool(match[1]), keep_firing=True)
    order, target = without_clauses(order, aimed_at, words)
    if order.times > 1:
        raise Mistake("a standing order has no number of shots", 'Take it off, or write "attack NAME 3 times".')
    among, name = _whom(target, words)
    order = replace(order, aim=order.aim or 1, among=among, target=name)
    fallen = matching(r"(.+?) (?:is |goes )?(?:down|falls)", until)
    if not until or matching(GOES_WITHOUT_SAYING, until) or (fallen and words.known(fallen[1]) == name):
        return order
    return replace(order, until=read_moment(until, words))
