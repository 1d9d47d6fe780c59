"""Reading a load, or an act that takes its time from a table or from its own brackets."""

from ..model import figures
from ..model.arms import implied_effect, names_a_gun
from ..model.problems import Mistake
from ..model.sayings import said_otherwise
from ..model.steps import Act, Effect, Load, StepKind
from ..model.words import act_key
from . import quantities
from .lookalikes import Lookalike
from .phrases import Slip, brackets, is_quoted, literal, matching
from .quantities import AMOUNT, PRICE
from .terms import read_terms
from .vocabulary import Vocabulary

CARTRIDGES = "cartridges?|rounds?|bullets?|shells?|shots?"
MAGAZINE = r"(?:(?:an?|the|his|her|their|my) )?(?:(?:new|fresh|full|spare) )?(?:magazine|mag|clip)s?"
DRAW = "draw a pistol"


def _cartridges(head: str, words: Vocabulary) -> tuple[int, bool] | None:
    """How many are loaded, and whether into a magazine."""
    if match := matching(rf"(?:re)?load ?({AMOUNT}) ?(?:more )?(?:{CARTRIDGES})(?: in(?:to)? (.+))?", head):
        amount, vessel = match[1], match[2]
    elif match := matching(rf"(?:(?:re)?load|fill) (?:(.+) )?with ({AMOUNT}) ?(?:{CARTRIDGES})", head):
        vessel, amount = match[1], match[2]
    else:
        return None
    into_magazine = bool(vessel and matching(MAGAZINE, vessel))
    if vessel and not into_magazine and not names_a_gun(vessel, words.weapon_words):
        return None
    return quantities.counted(amount, "a number of cartridges"), into_magazine


def _is_reload(head: str, words: Vocabulary) -> bool:
    if matching(
        rf"(?:change|swap|switch|replace|insert|reload|slap in|put in) {MAGAZINE}|(?:mag|magazine) change", head
    ):
        return True
    match = matching(r"(?:(?:re-?)?load(?: up)?|top (?:up|off)(?= ))(?: (.+))?", head)
    return match is not None and (not match[1] or names_a_gun(match[1], words.weapon_words))


def read_load(text: str, words: Vocabulary) -> Load | None:
    head, items = brackets(text)
    if matching("load", head) and (counted := matching(rf"({AMOUNT}) ?({CARTRIDGES})", ", ".join(items))):
        rights = [f"load {counted[1]} cartridges"]
        raise Lookalike(StepKind.LOAD, "brackets hold a time, not cartridges", f'Write "{rights[0]}".', text, rights)
    cartridges = _cartridges(head, words)
    if cartridges is None and not _is_reload(head, words):
        return None
    for_phases = [match for item in items if (match := matching(r"(.+) in phases", item))]
    price = read_terms(item for item in items if not matching(r".+ in phases", item)).price
    own = words.own_cost(head)
    amount, into_magazine = cartridges or (None, False)
    return Load(
        cartridges=amount,
        into_magazine=into_magazine,
        price=price or (own.price if own else None),
        phase_price=read_terms(match[1] for match in for_phases).price,
    )


def is_shipped(text: str) -> bool:
    return act_key(brackets(text)[0]) in figures.actions()


def read_act(text: str, words: Vocabulary) -> Act:
    head, items = (text, []) if words.own_cost(text) else brackets(text)
    if not head:
        raise Mistake("the act has no name", 'Write, say, "pick the lock (5 s)".')
    terms = read_terms(items)
    name = literal(head)
    if not is_quoted(head) and not is_shipped(head):
        name = _listed_name(head, words, timed=terms.price is not None) or name
    return Act(name=name, price=terms.price, uses=terms.uses, effect=terms.effect)


def _listed_name(head: str, words: Vocabulary, timed: bool) -> str | None:
    """The shipped act that these words are another way of saying."""
    own = words.own_cost(head)
    if matching(r"draw(?: (?:a |the )?(?:weapon|gun))?", head) and not own:
        return DRAW
    if timed or own:
        return None
    if bare := matching(rf"(.+?)(?: for| in|:|,)? ({PRICE})", head):
        right = f"{bare[1]} ({bare[2]})"
        raise Slip(f'the time of "{bare[1]}" needs brackets', f'Write "{right}".', head, [right])
    if matching(r".*(?:,| and | then ).*", head):
        return None
    effect = implied_effect(head, words.weapon_words)
    if effect == Effect.DRAWS:
        starts = {"unsling": "unsling a weapon", "pick": "pick up a weapon", "grab": "grab a slung weapon"}
        return starts.get(head.split()[0].casefold(), DRAW)
    if effect == Effect.DRAWS_BLADE:
        return "draw a knife"
    if effect == Effect.STOWS:
        return {"sling": "sling a weapon", "set": "set down a weapon"}.get(head.split()[0].casefold())
    saying = said_otherwise(head)
    return saying.act if saying else None
