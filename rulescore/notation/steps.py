"""Reading steps. Text that makes no sense is kept, with the reason and what it might have meant, as `Unread`."""

import re
from dataclasses import replace
from functools import partial

from ..model.arms import implied_effect
from ..model.problems import Mistake
from ..model.sayings import said_otherwise
from ..model.steps import Act, Effect, Gait, Load, Moment, Move, Shot, Step, StepKind, Unread, Wait
from ..model.words import tidy
from . import quantities
from .acts import is_shipped, read_act, read_load
from .lookalikes import LACKS, Lookalike, or_only_time
from .moments import moment_in
from .moves import DOING, read_move
from .near_misses import refuse_near_miss
from .phrases import SEALED, Slip, brackets, literal, matching, seal, short_enough, unread, unseal
from .quantities import ACTIONS, AMOUNT, NUMBER, PRICE, TIME
from .shots import ANYONE, read_shot
from .standing_orders import read_standing_order
from .verbs import after_a_name, as_an_order
from .vocabulary import Vocabulary

VERBS = {doing: verb for verb, doing in DOING.items()}
MEANWHILE = "aiming|firing|shooting|attacking|reloading|loading|drawing"
PAUSING = "pause|hold(?: fire| position)?|delay|stand by|stay put|do nothing"
MAX_DEEDS = 6  # in the name of one act
SHOT_CLAUSES = rf"(?: from {NUMBER}.*)?(?: ?\([^()]*%[^()]*\))?(?:,? or hold)?"
JOINTS = r"(?i)\s*(?:[,;&]|\) -|\b(?:and|then|while)\b)\s*"


def _deed(text: str, words: Vocabulary) -> Step:
    """The step that a moment waits for. It only has to match one, so any words will do."""
    try:
        return _step(text, words)
    except Mistake:
        return Step(unseal(text), Act(literal(text)))


def sealed_moment(text: str, words: Vocabulary) -> Moment:
    short_enough(unseal(text))
    return moment_in(text, words, _deed)


def read_moment(text: str, words: Vocabulary) -> Moment:
    return sealed_moment(seal(tidy(text)), words)


def _wait(text: str, rest: str, words: Vocabulary) -> Wait | Act:
    if matching(r".* while driving\b.*", rest):
        raise _while_driving()
    if match := matching(rf"(?:(?:until|till?) |(?={TIME} after ))(.+)", rest):
        return Wait(sealed_moment(match[1], words))
    awaited = matching(r"(?:for|on) (.+)", rest)
    length = awaited[1] if awaited else rest
    if not (awaited and words.known(length)):
        length = length.strip("()")
        if matching(rf"{AMOUNT} ?(?:{ACTIONS})", length):
            # How long an Action lasts depends on whose it is, so these are spent like an act's.
            return Act("wait", quantities.price(length))
        if matching(rf"{TIME}\.?|{NUMBER} ?\S*", length):
            return Wait(seconds=quantities.duration(length))
    if awaited is None:
        raise Mistake("this wait does not say for what", 'Write "wait 3 s", "wait until phase 2" or "wait for Crowe".')
    moment = moment_in(awaited[1], words, _deed, name_first=True)
    times = [item for item in brackets(rest)[1] if matching(PRICE, item)]
    if times and moment.who not in words.names.values():
        raise Slip(
            "a wait is for a time or for someone, not both", f'Write "wait {times[0]}".', text, [f"wait {times[0]}"]
        )
    return Wait(moment)


def _while_driving() -> Mistake:
    return Mistake("nothing can be done while driving (R3)", "Make it a step of its own, or give it to a passenger.")


def _on_the_move(text: str, words: Vocabulary) -> Step | None:
    if match := matching(rf"(.+) while ({'|'.join(VERBS)})(?![a-z])(.*?)({SHOT_CLAUSES})", text):
        doing, going = match[1] + match[4], VERBS[match[2].casefold()] + match[3]
    elif match := matching(rf"((?:{'|'.join(DOING)})\b.*) while ((?:{MEANWHILE})\b.*)", text):
        doing, going = as_an_order(match[2]), match[1]
    elif (match := matching(r"(.+) on the (?:move|run)", brackets(text)[0])) and _kind_of(match[1], words):
        raise Mistake("this does not say how far they move", f'Write, say, "{match[1]} while moving 12 ft".')
    else:
        return None
    if going.casefold().startswith((Gait.DRIVE, "pilot")):
        raise _while_driving()
    if (move := read_move(going, words)) is None:
        return None
    inner = _step(doing, words)
    if inner.move:
        raise Mistake("two moves cannot be made at once", "Make them two steps.")
    if isinstance(inner.act, Shot) and inner.act.keep_firing:
        raise Mistake("a standing order cannot be carried out on the move", 'Write "aim 2 at NAME while moving 12 ft".')
    return replace(inner, text=unseal(text), move=move)


def _is_listed(text: str) -> bool:
    """Whether it is a shipped act, in any words that we know for one."""
    return is_shipped(text) or said_otherwise(brackets(text)[0]) is not None


def _by_rule(text: str, words: Vocabulary) -> Step | None:
    """A move, a shot or a load: a step that does more than take time."""
    if order := read_standing_order(text, words, sealed_moment):
        return Step(unseal(text), order)
    if move := read_move(text, words):
        return Step(unseal(text), move=move)
    act: Shot | Load | None = read_shot(text, words) or read_load(text, words)
    return Step(unseal(text), act) if act else None


def _kind_of(text: str, words: Vocabulary) -> StepKind | None:
    """The kind of step that this reads as, whole or not, unless that is a plain act."""
    if _is_listed(text):
        return None
    for kind, read in ((StepKind.MOVE, read_move), (StepKind.SHOT, read_shot), (StepKind.LOAD, read_load)):
        try:
            if read(text, words):
                return kind
        except Mistake:
            return kind
    try:
        refuse_near_miss(text, words)
    except Lookalike as lookalike:
        return lookalike.kind
    return None


def _refuse_rewording(text: str, words: Vocabulary) -> None:
    """For a step with other words before or in place of its verb: "Crowe reloads", "hold until phase 2"."""
    head, _ = brackets(text)
    plain = as_an_order(after_a_name(text, words)[1])
    plain = re.sub(rf"(?i)^(?:{PAUSING})(?= until | till )", "wait", re.sub(r"(?i)^await ", "wait for ", plain))
    if plain == text:
        return
    why, fix = f'"{head}" is not written as an order', f'Write "{plain}".'
    if matching(r"wait (?:for|until|till|\d).*", plain):
        raise Slip(why, fix, text, [plain])
    if kind := _kind_of(plain, words):
        try:
            _step(plain, words)
        except Mistake as graver:
            raise Lookalike(kind, graver.why, graver.fix, text, [plain]) from None
        raise or_only_time(kind, why, fix, text, [plain])
    effect, own_effect = (implied_effect(each, words.weapon_words) for each in (brackets(plain)[0], head))
    if effect != Effect.NONE and own_effect == Effect.NONE:
        raise or_only_time(StepKind.ACT, why, fix, text, [plain])


def _refuse_buried(text: str, words: Vocabulary) -> None:
    """An act's name may not hide a second step, as in "turn and fire (1 s)"."""
    head, _ = brackets(text)
    if re.search(rf"(?i)\({PRICE}[^()]*\)", head):
        raise Mistake(f'"{text}" is two steps', "Write each on a line of its own, with the dashes lined up.")
    pieces = [piece for piece in re.split(JOINTS, head) if piece]
    why = f'"{head}" is more than one step'
    if len(pieces) > MAX_DEEDS:
        raise Mistake(why, "Write each on a line of its own, or put the whole name in double quotes.")
    for piece in pieces if len(pieces) > 1 else ():
        if kind := _kind_of(as_an_order(piece), words):
            raise or_only_time(kind, why, f'Make "{piece}" a step of its own.', text)


def _step(text: str, words: Vocabulary) -> Step:
    if not words.own_cost(text):
        text = text.removesuffix(".").rstrip()
    if match := matching(r"wait(?![a-z]) ?(.*)", text):
        return Step(unseal(text), _wait(text, match[1], words))
    if step := _on_the_move(text, words):
        return step
    if not _is_listed(text):
        if step := _by_rule(text, words):
            return step
        _refuse_rewording(text, words)
        refuse_near_miss(text, words)
    _refuse_buried(text, words)
    return Step(unseal(text), read_act(text, words))


def _whole_step(text: str, words: Vocabulary) -> Step:
    if not text:
        raise Mistake("the step is empty", "Write a step, or delete it.")
    short_enough(unseal(text))
    return _step(text, words)


def _caution(text: str, act: Act, words: Vocabulary) -> Unread | None:
    """What to say of an act whose quotes, or whose "no effect", keep it from doing what it says."""
    if act.effect == Effect.NONE and implied_effect(act.name, words.weapon_words) != Effect.NONE:
        meant = unseal(re.sub(rf"(?i) ?\({Effect.NONE}\)|, ?{Effect.NONE}|{Effect.NONE}, ?", "", text))
        return Unread("this only takes time, and has no effect", f'To give it one, write "{meant}".', (meant,))
    if not (quoted := re.match(SEALED, text)) or literal(quoted[0]) != act.name:
        return None
    bare = seal(act.name) + text[quoted.end() :]
    try:
        kind: StepKind | None = _step(bare, words).kind
        hints = [unseal(bare)]
        if kind in (StepKind.ACT, StepKind.WAIT):
            return None
    except Mistake as mistake:
        kind = mistake.kind if isinstance(mistake, Lookalike) else _kind_of(seal(act.name), words)
        hints = [hint for hint in unread(bare, mistake, partial(_step, words=words)).hints if hint[0] != '"']
    if kind is None:
        return None
    fix = f'If more was meant, write "{hints[0]}".' if hints else "If more was meant, replace this step."
    return Unread(f"this only takes time, and {LACKS[kind]}", fix, tuple(hints))


def _aimless(move: Move, words: Vocabulary) -> Unread | None:
    """S3: only a combatant can be moved toward, so a side is a mere label."""
    whom = matching(r"(?:to|towards?|(?:away )?from) (?:the )?(.+)", move.label)
    if whom and (words.side(whom[1]) or matching(ANYONE, whom[1])):
        return Unread("this names no one combatant, and so changes no range", "To close or open it, name someone.")
    return None


def _read(text: str, words: Vocabulary) -> Step:
    sealed = seal(text)
    try:
        step = _whole_step(sealed, words)
    except Mistake as mistake:
        words.mistakes += 1
        return Step(text, unread(sealed, mistake, partial(_whole_step, words=words), words.mistakes))
    caution = _caution(sealed, step.act, words) if isinstance(step.act, Act) else None
    if step.move and not caution:
        caution = _aimless(step.move, words)
    return replace(step, text=text, caution=caution)


def read_step(text: str, words: Vocabulary) -> Step:
    text = tidy(text)
    if text not in words.steps_read:
        words.steps_read[text] = _read(text, words)
    return words.steps_read[text]


def read_steps(text: str, words: Vocabulary) -> tuple[Step, ...]:
    return tuple(read_step(line, words) for line in words.split_steps(text))
