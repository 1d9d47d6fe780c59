"""Reading steps. Text that makes no sense is kept, with the reason and what it might have meant, as `Unread`."""

import re
from dataclasses import replace

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake, Problem
from rulescore.core.model.steps import Act, Load, Moment, Step, StepKind, Unread
from rulescore.core.model.words import tidy
from rulescore.core.notation import guesses
from rulescore.core.notation.forms import Phrase, Reader, read
from rulescore.core.notation.grammar import ACT, LOAD, MOMENT, MOVE, MOVING, SHOT, STANDING_ORDER, STEPS, as_step
from rulescore.core.notation.punctuation import Slip, brackets, matching, quote, short_enough
from rulescore.core.notation.quantities import DISTANCE, NUMBER, PRICE
from rulescore.core.notation.slots import NO_MOMENT, PLACE
from rulescore.core.notation.vocabulary import Vocabulary

EXAMPLES = {
    StepKind.SHOT: '"aim 3 at NAME" or "snap shot at NAME"',
    StepKind.MOVE: '"move 12 ft" or "sprint to NAME"',
    StepKind.LOAD: '"reload" or "load 5 cartridges"',
    StepKind.MARK: '"mark Alarm in 4 s", or the event "mark Alarm at 6 s"',
    StepKind.WAIT: '"wait 3 s", "wait until phase 2" or "wait for NAME"',
}
TWO_STEPS = "Write each on a line of its own, with the dashes lined up, or put the name in double quotes."
GOES_ON = rf"(?i)[,;]| (?:{DISTANCE}|(?:{PLACE}|forward|back|closer|and|then|while|(?:{NUMBER} )?NAME$)\b)"
AT_ANYTHING = replace(SHOT, heads=[*SHOT.heads, Phrase("shoot {target}")])


def _begun_at(reader: Reader, start: int) -> StepKind | None:
    """What the grammar finds here. It finds no shot in "fire up the engine", and no move in "move the crate"."""
    shots = (said for form in (AT_ANYTHING, STANDING_ORDER) for said, _ in reader.readings(form, start))
    if any(not matching(rf"(?:{PLACE})\b.*", said.get("target", "")) for said in shots):
        return StepKind.SHOT
    if any(re.match(GOES_ON, reader.text[end:]) for form in (MOVE, MOVING) for _, end in reader.readings(form, start)):
        return StepKind.MOVE
    loads = any(reader.readings(LOAD, start)) or re.match(r"(?i)load (?:\d|NAME$)", reader.text[start:])
    return StepKind.LOAD if loads else None


def held_in(name: str, words: Vocabulary) -> StepKind | None:
    """The kind of step that an act's name holds in the grammar's own words, whatever their endings."""
    verbs = {verb for form in (SHOT, STANDING_ORDER, MOVE, MOVING, LOAD) for verb in form.trees[0].words}
    for wording in dict.fromkeys([name, *(re.sub(r"(?i)(?:s|ing|ed)\b", ending, name) for ending in ("", "e"))]):
        # A stand-in target, so that "turn and fire" holds a shot.
        reader = Reader(f"{wording} NAME", words, strangers=True)
        for word in re.finditer(r"(?i)((?:the|an?) )?([a-z]+)", reader.text):
            if not word[1] and word[2].casefold() in verbs and (kind := _begun_at(reader, word.start())):
                return kind
    begins = matching(r"(wait)\b.*|(mark) .* \d.*", name)
    return StepKind((begins[1] or begins[2]).casefold()) if begins else None


def _refuse_if_held(name: str, text: str, words: Vocabulary) -> None:
    if kind := held_in(name, words):
        read(text, words, [form for form in STEPS if form is not ACT])  # which may say more exactly what is wrong
        fix = f"Write, say, {EXAMPLES[kind]}. If it only takes time, put its name in double quotes."
        raise Mistake(f'"{name}" is not a whole {kind}', fix)


def _with_own_cost(step: Step, words: Vocabulary) -> Step:
    """A row of the GM's that is named for a move or a load gives its time."""
    if step.move and not step.act and (row := words.own_cost(step.text)):
        return replace(step, move=replace(step.move, price=row.price))
    if isinstance(step.act, Load) and not step.act.price and (row := words.own_cost(brackets(step.text)[0])):
        return replace(step, act=replace(step.act, price=row.price))
    return step


def unlisted(step: Step, words: Vocabulary) -> Act | None:
    """Its act, if that is in no table and is not the grammar's own."""
    if not isinstance(act := step.act, Act) or act.name == "wait":
        return None
    return None if act.key in figures.actions() or act.key in words.costs else act


def _whole(text: str, words: Vocabulary) -> Step:
    if not text:
        raise Mistake("the step is empty", "Write a step, or delete it.")
    short_enough(text)
    step = as_step(text, words)
    if step is None:
        _refuse_if_held(text, text, words)
        raise Mistake(f'"{text}" is two steps, or has brackets in its name', TWO_STEPS)
    if (act := unlisted(step, words)) and text.startswith(act.name):
        _refuse_if_held(act.name, text, words)
        if bare := matching(rf"(.+?)(?: for| in|:|,)? ({PRICE})", text):
            right = f"{bare[1]} ({bare[2]})"
            raise Slip(f'the time of "{bare[1]}" needs brackets', f'Write "{right}".', text, [right])
    return _with_own_cost(step, words)


def accepted(text: str, words: Vocabulary) -> bool:
    """Whether it is a step, and names nothing that the fight lacks."""
    try:
        act = unlisted(_whole(text, words), words)
    except Mistake:
        return False
    return act.price is not None if act else any(Reader(text, words).whole(STEPS))


def suggestions(text: str, words: Vocabulary, mistake: Mistake | None = None) -> tuple[str, ...]:
    head, _ = brackets(text)
    meant = guesses.best(text, guesses.for_step(text, mistake, held_in(head, words), words), accepted, words)
    # Past the first, an unlisted act would only be its name misspelled.
    meant[1:] = [line for line in meant[1:] if not unlisted(_whole(line, words), words)]
    only_time = quote(head) + text[len(head) :]
    return (*meant, only_time) if '"' not in head and accepted(only_time, words) else tuple(meant)


def _caution(step: Step, words: Vocabulary) -> Problem | None:
    """What to say of an act whose quotes keep it from doing what it says."""
    act = unlisted(step, words)
    if not act or act.effect or act.name.startswith("wait") or not step.text.startswith(quote(act.name)):
        return None
    bare = step.text.replace(quote(act.name), act.name, 1)
    meant = [hint for hint in suggestions(bare, words) if hint[0] != '"' and _whole(hint, words).act != act]
    if not meant or not (held_in(act.name, words) or meant[0] == bare):
        return None
    return Problem("", "this only takes time", f'If more was meant, write "{meant[0]}".', hints=tuple(meant))


def _read(text: str, words: Vocabulary) -> Step:
    try:
        step = _whole(text, words)
    except Mistake as mistake:
        return Step(text, Unread(mistake.why, mistake.fix, suggestions(text, words, mistake)))
    return replace(step, caution=_caution(step, words))


def read_step(text: str, words: Vocabulary) -> Step:
    text = tidy(text)
    if text not in words.steps_read:
        words.steps_read[text] = _read(text, words)
    return words.steps_read[text]


def read_steps(text: str, words: Vocabulary) -> tuple[Step, ...]:
    return tuple(read_step(line, words) for line in words.split_steps(text))


def read_moment(text: str, words: Vocabulary) -> Moment:
    short_enough(text)
    if not (found := read(tidy(text), words, [MOMENT])):
        raise Mistake(f'"{text}" is not a moment', NO_MOMENT)
    moment: Moment = found[0]
    return moment
