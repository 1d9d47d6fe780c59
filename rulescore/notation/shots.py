"""Reading a shot."""

import re
from dataclasses import replace

from ..model import figures
from ..model.arms import names_a_blade, names_a_gun
from ..model.problems import Mistake
from ..model.steps import Shot, StepKind, Verb
from ..model.words import nearest, percent
from . import quantities
from .lookalikes import Lookalike, or_only_time
from .phrases import Slip, bracketed, brackets, is_quoted, matching, quote, seal, unseal
from .quantities import ACTIONS, AMOUNT, DISTANCE, NUMBER, PERCENT, PRICE, TIME
from .terms import read_conditions
from .vocabulary import Vocabulary

AIM = rf"({AMOUNT})(?: ?(?:{ACTIONS}))?"
CHANCE = rf"(?:chance(?: of|:)? )?({PERCENT})(?: chance)?(?: to hit| each)?"
ANYONE = r"(?:the |any |an |the nearest )?(?:enemy|enemies|foes?|hostiles?)|anyone|anybody|will"
UNSTATED = 0  # as an aim
TIMES = {"once": 1, "twice": 2, "thrice": 3}
BLOWS = "punch|kick|stab|slash|strike|club|tackle|knife|bayonet|swing"
SHOOTING = (
    r"aim|take aim|snap[ -]?shots?|snap ?fire|shoots?|fires?(?! up)|attacks?|snipe|blast|spray|suppress|gun down"
    r"|(?:open|return|keep|lay(?: down)?|give) (?:\w+ )?(?:fire|firing|shooting)|(?:covering|suppressi\w+) fire"
    r"|(?:(?:take|make|get off|squeeze off) )?(?:(?:an?|the|another) )?(?:\w+ )?(?:shots?|attack|burst)(?= at| on|$)"
    r"|(?:hip|blind)[ -]?fire|empty .+?(?= at | into )|put an? (?:round|bullet) (?:in|into|through)"
    r"|pull the trigger|double[ -]tap|unload(?= on | into | at )"
)


def _aim(text: str) -> int:
    return quantities.counted(text, "an aim")


def _with_chance(shot: Shot, text: str) -> Shot:
    if shot.chance is not None:
        raise Mistake("two chances are given", "Keep one.")
    return replace(shot, chance=quantities.chance(text))


def _with_brackets(shot: Shot, text: str) -> Shot:
    head, items = brackets(text)
    conditions = []
    for item in items:
        if item.casefold() == "physical":
            shot = replace(shot, physical=True)
        elif matching(r"(?:an? )?bursts?", item):
            shot = replace(shot, burst=True)
        elif stated := matching(CHANCE, item):
            shot = _with_chance(shot, stated[1])
        elif matching(NUMBER, item):
            share = quantities.number(item)
            right = percent(share) if share < 1 else f"{item}%"
            raise Slip(f"{item} has no unit", f'For a chance, write "{right}".', item, [right])
        elif shot.aim == UNSTATED and (aim := matching(rf"aim {AIM}|({AMOUNT}) ?(?:{ACTIONS})", item)):
            shot = replace(shot, aim=_aim(aim[1] or aim[2]))
        elif matching(DISTANCE, item):
            shot = replace(shot, range=quantities.distance(item))
        elif matching(PRICE, item):
            others = [other for other in items if other != item]
            aimed = [f"aim {quantities.price(item).actions}"] if shot.aim == UNSTATED else []
            why = f'"{item}" is no condition of a shot, which takes as long as its aim'
            fix = 'Give the aim in Actions, as in "aim 3 at Guard", and no time.'
            raise Slip(why, fix, text, [head + bracketed(*aimed, *others)])
        else:
            conditions.append(item)
    return replace(shot, conditions=read_conditions([*conditions, *shot.conditions], figures.shot_conditions()))


def _last_clause(shot: Shot, text: str, words: Vocabulary) -> tuple[Shot, str] | None:
    """The shot with the clause at the end of `text` applied, and the text before that clause."""
    head, items = brackets(text)
    if items and head:
        return _with_brackets(shot, text), head
    if match := matching(r"(.+?),? or hold(?: fire)?", text):
        return replace(shot, hold=True), match[1]
    if match := matching(rf"(.+?),? (?:(?:with|at) (?:an? )?)?{CHANCE}", text):
        return _with_chance(shot, match[2]), match[1]
    if match := matching(r"(.+?),? (?:with a burst|in bursts)", text):
        return replace(shot, burst=True), match[1]
    if match := matching(r"(.+?),? (?:and|then|and then) (?:fire|shoot)", text):
        return shot, match[1]
    if match := matching(rf"(.+) (?:({AMOUNT}) ?times?|[x×] ?(\d+))", text):
        return replace(shot, times=quantities.counted(match[2] or match[3], "a number of attacks")), match[1]
    if match := matching(rf"(.+) ({'|'.join(TIMES)})", text):
        return replace(shot, times=TIMES[match[2].casefold()]), match[1]
    if shot.aim == UNSTATED and (
        match := matching(rf"(.+?),? (?:for|with(?: an)? aim(?: of)?|aim(?:ing)?) {AIM}", text)
    ):
        return replace(shot, aim=_aim(match[2])), match[1]
    if shot.aim == UNSTATED and (match := matching(rf"(.+) for ({TIME})", text)):
        actions = f"{quantities.price(match[2]).actions} actions"
        raise Slip("aim is counted in Actions", f'Write, say, "for {actions}".', match[2], [actions])
    if match := matching(r"(.+) (?:while )?(from the hip|(?<=while )(?:standing|kneeling|prone))", text):
        conditions = read_conditions([match[2], *shot.conditions], figures.shot_conditions())
        return replace(shot, conditions=conditions), match[1].removesuffix(" while")
    if (match := matching(r"(.+) with (.+)", text)) and names_a_blade(match[2]):
        return replace(shot, physical=True), match[1]
    if match and len(match[2].split()) <= 2 and names_a_gun(match[2], words.weapon_words):
        return shot, match[1]
    if match := matching(rf"(.+) (?:from|at) ({NUMBER} ?\S*)(?: away)?", text):
        return replace(shot, range=quantities.distance(match[2])), match[1]
    return None


def without_clauses(shot: Shot, text: str, words: Vocabulary) -> tuple[Shot, str]:
    """Clauses come off the end until a name is left, so a name may look like a clause."""
    while not words.known(text) and not is_quoted(text) and (shorter := _last_clause(shot, text, words)):
        shot, text = shorter
    if shot.burst and shot.physical:
        raise Mistake("a physical attack cannot be a burst", "Keep one of the two.")
    return shot, text


def _with_clauses(shot: Shot, text: str, words: Vocabulary) -> Shot:
    shot, text = without_clauses(shot, text, words)
    if not words.known(text) and (matching(ANYONE, text) or words.side(re.sub(r"(?i)^(any|the) ", "", text))):
        fix = f'Name one combatant, or write "keep firing at {text} with aim {shot.aim or 3}".'
        raise Mistake(f'"{text}" is not one target, and only a standing order picks its own', fix)
    more = matching(r"(.+?),? (?:and|then|while) .+", text)
    if more and words.known(more[1]) and not words.known(text):
        raise Mistake(f'"{text}" is more than a target', "Write each thing that is done as its own step.")
    if shot.verb == Verb.AIM and shot.times > 1 and shot.aim != UNSTATED:
        raise Mistake("an aimed shot cannot be repeated with times", "Write each aim as its own step.")
    return replace(shot, target=words.name(text))


def read_shot(text: str, words: Vocabulary) -> Shot | None:
    if match := matching(rf"aim(?: for)? ?{AIM} ?(?:at|on) (.+)", text):
        return _with_clauses(Shot("", Verb.AIM, aim=_aim(match[1])), match[2], words)
    if match := matching(r"(?:take |fire )?(?:an? )?snap[ -]?(?:shot|shoot|fire) (?:at )?(.+)", text):
        return _with_clauses(Shot("", Verb.SNAP), match[1], words)
    if match := matching(r"(?:(?:fire|shoot) )?(?:an? )?(?:\w+ )?burst (?:at|on) (.+)", text):
        burst = _with_clauses(Shot("", Verb.AIM, aim=UNSTATED, burst=True), match[1], words)
        if burst.aim == UNSTATED:
            rights = [f"snap shot at {match[1]} (burst)", f"aim 3 at {match[1]} (burst)"]
            raise Lookalike(StepKind.SHOT, "this burst has no aim", f'Write, say, "{rights[1]}".', text, rights)
        return burst
    if (match := matching(rf"(?:{BLOWS}) (.+)", text)) and (target := words.known(match[1])):
        return None if words.own_cost(text) else Shot(target, Verb.ATTACK, physical=True)
    timed = words.own_cost(text) or any(matching(PRICE, item) for item in brackets(text)[1])
    if (match := matching(r"attack (.+)", text)) and (not timed or _named_in(match[1], words)):
        return _with_clauses(Shot("", Verb.ATTACK), match[1], words)
    if not (match := matching(rf"(?:{SHOOTING})(?![^\W\d]) ?(?:(?:at|on|into) )?(.*)", text)):
        return None
    shot = _with_clauses(Shot("", Verb.AIM, aim=UNSTATED), match[1], words) if _named_in(match[1], words) else None
    says_no_more = matching(r"(?:(?:take )?aim|shoot|(?:open )?fire|take a shot)(?: at| on)? ", text[: match.start(1)])
    if shot and says_no_more and shot.aim != UNSTATED and words.known(shot.target):
        return shot
    raise _not_whole(text, match[1], shot, words)


def _named_in(text: str, words: Vocabulary) -> str | None:
    """The combatant whom some run of these words names, or all but names."""
    pieces = re.sub(r"['’]s\b", "", text).split() if not words.known(text) else [text]
    for size in range(min(len(pieces), 8), 0, -1):
        for start in range(min(len(pieces) - size + 1, 8)):
            if name := words.known(" ".join(pieces[start : start + size])):
                return name
    name = re.split(r"(?i) (?:from|for|with|at|twice|or hold)\b| ?\(", text)[0]
    return nearest(name, words.names.values(), cutoff=0.75)


def _not_whole(text: str, rest: str, shot: Shot | None, words: Vocabulary) -> Lookalike:
    why = f'"{brackets(text)[0]}" is not a whole shot'
    target, aiming = _named_in(rest, words), matching(r"(?:take )?aim.*", text)
    fix = f'Write, say, "aim 3 at {target or "NAME"}" or "snap shot at {target or "NAME"}".'
    if shot is None or target is None:
        head, items = brackets(text)
        # "Fire the flare (2 s)" may well be a plain act.
        of_a_thing = items and matching(r"\w+ (?:the|an?) .+", head) and not names_a_gun(head, words.weapon_words)
        as_an_act = [seal(quote(unseal(head))) + text[len(head) :]] if of_a_thing else []
        return or_only_time(StepKind.SHOT, why, fix, text, as_an_act)
    # Words that we cannot place are dropped. A number among them is the aim, or how many shots.
    unplaced = f"{text.removesuffix(rest)} {shot.target}".casefold().replace(",", " ").split()
    numbers = [word for word in unplaced if matching(r"\d+|two|three|four|five|six", word)]
    numbers = [word for word in numbers if word not in target.casefold().split()]
    if not words.known(shot.target):
        rest = rest.replace(shot.target, target, 1)
    if shot.aim != UNSTATED:
        rights = [f"aim at {rest}"]
    elif timed := matching(rf"(?:for )?({TIME}).*", shot.target):
        rights = [f"aim {quantities.price(timed[1]).actions} at {rest}"]
    elif numbers:
        rights = [f"aim {numbers[0]} at {rest}" if aiming else f"attack {rest} {numbers[0]} times"]
    elif shot.times > 1:
        rights = [f"attack {rest}"]
    elif aiming:
        rights = [f"aim 3 at {rest}", f"snap shot at {rest}"]
    else:
        rights = [f"snap shot at {rest}", f"aim 3 at {rest}"]
    return Lookalike(StepKind.SHOT, why, fix, text, rights)
