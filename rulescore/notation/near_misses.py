"""Looser words for a shot, a load or a move. They say too little to be played, so each is refused with a guess."""

import re

from ..model.arms import names_a_gun
from ..model.steps import StepKind
from ..model.words import tidy
from . import quantities
from .acts import CARTRIDGES, MAGAZINE
from .lookalikes import Lookalike, or_only_time
from .moves import WHITHER
from .phrases import bracketed, brackets, matching
from .quantities import AMOUNT, DISTANCE, NUMBER, PRICE
from .shots import BLOWS
from .verbs import after_a_name
from .vocabulary import Vocabulary

FELLING = (
    r"(?:pop|plug|nail|drill|waste|kill|hit|engage|target|headshot|hose|strafe|pin|finish|light|take(?= out| down|"
    r" .+ (?:out|down)$)|(?:mag[ -])?dump)s?(?: up| out| down| off)?"
)
GUNPLAY = r"(?i)\b(?:fire|auto|rounds|bullets|arrow|potshots?|aiming|bead|snap|sights?|let rip|(?:open|line) up)\b"
INSERTING = "(?:slam|slap|pop|put|thumb|feed|insert|push|shove)(?: in)?"
ON_FOOT = (
    "sneak|creep|rush|charge|flee|march|stroll|hurry|swim|wade|fall back|back (?:off|away|up)|tiptoe|backpedal"
    "|sidestep|reposition|relocate|approach|follow|chase|pursue|flank|withdraw|close (?:in|with|on)"
)
# Each of the others is a move only if it says where to.
TRAVELLING = rf"{ON_FOOT}|race|step|head|bolt|stagger|limp|scramble|circle"
GOING_SOMEWHERE = (
    r"leg it|(?:make for|get to|get behind) the .+|get away(?: from .+)?|come closer|close the (?:distance|gap)"
    rf"|close to {DISTANCE}|(?:{ON_FOOT}) \d.*|(?:rush|charge) the .*(?:door|gate|house|building)"
    rf"|(?:cross|enter|leave) the (?:street|road|room|yard|field|bridge|hall)|take {AMOUNT} (?:steps?|paces?)\b.*"
)
RETREATING = "flee|withdraw|fall back|back .*"


def refuse_near_miss(text: str, words: Vocabulary) -> None:
    for refuse in (_near_move, _near_blow, _near_shot, _near_load):
        refuse(text, words)


def _named_first(text: str, words: Vocabulary) -> str | None:
    return words.known(text) or words.known(after_a_name(text, words)[0])


def _near_blow(text: str, words: Vocabulary) -> None:
    head, _ = brackets(text)
    blow = matching(rf"(?:{BLOWS}|hit(?= .+ with ))(?: at)? (.+)", head)
    if blow and (target := _named_first(blow[1], words)):
        times = matching(rf".+( twice| thrice| {AMOUNT} times)", head)
        right = f"attack {target}{times[1] if times else ''} (physical)"
        raise or_only_time(StepKind.SHOT, f'"{head}" is not a whole attack', f'Write "{right}".', text, [right])


def _shot_at(head: str, words: Vocabulary) -> str | None:
    if aimed := matching(r"(.+?) (?:at|on) (.+)", head):
        with_a_gun = matching(r"use .+", aimed[1]) and names_a_gun(aimed[1], words.weapon_words)
        if with_a_gun or re.search(GUNPLAY, aimed[1]):
            return _named_first(aimed[2], words)
    felling = matching(rf"{FELLING} (.+)", head)
    return _named_first(felling[1], words) if felling else None


def _near_shot(text: str, words: Vocabulary) -> None:
    head, items = brackets(text)
    why = f'"{head}" is not a whole shot'
    if matching(r"squeeze (?:the )?trigger", head):
        raise or_only_time(StepKind.SHOT, why, 'Write, say, "aim 3 at NAME".', text)
    target = _shot_at(head, words)
    if not target:
        return
    rights = [f"snap shot at {target}", f"aim 3 at {target}"]
    if times := [item for item in items if matching(PRICE, item)]:
        rights = [f"aim {quantities.price(times[0]).actions} at {target}"]
    if counted := matching(rf"({AMOUNT}) (?:{CARTRIDGES}) .+", head):
        rights = [f"attack {target} {counted[1]} times"]
    raise or_only_time(StepKind.SHOT, why, f'Write, say, "{rights[-1]}".', text, rights)


def _near_load(text: str, words: Vocabulary) -> None:
    head, items = brackets(text)
    why, fix = f'"{head}" does not say what is loaded', 'Write "reload", or "load 5 cartridges".'
    counted = matching(rf"(?:re)?load ({NUMBER})", head)
    counted = counted or matching(rf"{INSERTING} ({AMOUNT}) (?:{CARTRIDGES})(?: in(?:to)?\b.*)?", head)
    if counted:
        raise Lookalike(StepKind.LOAD, why, fix, text, [f"load {counted[1]} cartridges{bracketed(*items)}"])
    reloading = (
        rf"re-?load\b.*|(?:load|chamber) .*\b(?:{CARTRIDGES}|{MAGAZINE}|ammo|ammunition)|top (?:up|off)(?: {MAGAZINE})?"
        rf"|(?:{INSERTING} )?{MAGAZINE}(?: in)?"
    )
    refilling = matching(r"refill (.+)", head)
    if matching(reloading, head) or (refilling and names_a_gun(refilling[1], words.weapon_words)):
        raise or_only_time(StepKind.LOAD, why, fix, text, [f"reload{bracketed(*items)}"])


def _near_move(text: str, words: Vocabulary) -> None:
    head, items = brackets(text)
    why = f'"{head}" is not a way to move'
    verbs = rf"(?:{TRAVELLING}|(?:drag|carry|haul) .+?|[a-z]+(?: (?!to )(?:{WHITHER}))?)"
    if far := matching(rf"(?:{verbs} )?({DISTANCE})(?: ((?:{WHITHER})\b.*))?", head):
        move = tidy(f"move {far[1]} {far[2] or ''}") + bracketed(*filter(quantities.is_price, items))
        raise or_only_time(StepKind.MOVE, why, f'Write "{move}", or walk, jog, sprint or dodge.', text, [move])
    fix = 'Write, say, "move 12 ft" or "sprint to NAME".'
    someone = matching(rf"({TRAVELLING}) (?:(?:to|towards?|at|after|on) )?(.+)", head)
    if someone and words.known(someone[2]):
        rights = [] if matching(RETREATING, someone[1]) else [f"sprint to {someone[2]}", f"move to {someone[2]}"]
        raise or_only_time(StepKind.MOVE, why, fix, text, rights)
    if matching(rf"{ON_FOOT}|(?:{TRAVELLING}) (?:{WHITHER})\b.*|{GOING_SOMEWHERE}", head):
        raise or_only_time(StepKind.MOVE, why, fix, text)
