"""Reading steps. Text that makes no sense is kept, with the reason, as `Unread`."""

import re
from dataclasses import replace
from typing import cast

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake, Problem
from rulescore.core.model.steps import Act, Load, Mark, Moment, Step, StepKind, Unread
from rulescore.core.model.words import tidy
from rulescore.core.notation.forms import Form, Phrase, Reader, read
from rulescore.core.notation.grammar import (
    ACT,
    CUE,
    ENDING,
    LOAD,
    MOMENT,
    MOVE,
    MOVING,
    SHOT,
    STANDING_ORDER,
    STEPS,
    as_step,
)
from rulescore.core.notation.punctuation import brackets, matching, quote, quotes_in, short_enough
from rulescore.core.notation.quantities import DISTANCE, NUMBER, PRICE, TIME
from rulescore.core.notation.slots import NO_MOMENT, PLACE, names_in
from rulescore.core.notation.vocabulary import Vocabulary

EXAMPLES = {
    StepKind.SHOT: '"aim 3 at NAME" or "snap shot at NAME"',
    StepKind.MOVE: '"move 12 ft" or "sprint to NAME"',
    StepKind.LOAD: '"reload" or "load 5 cartridges"',
    StepKind.MARK: '"mark Alarm in 4 s", or the event "mark Alarm at 6 s"',
    StepKind.WAIT: '"wait 3 s", "wait until phase 2" or "wait for NAME"',
}
TWO_STEPS = "Write each on a line of its own, with the dashes lined up, or put the name in double quotes."
# What follows a verb of moving when a move is meant.
GOES_ON = rf"(?i)[,;]| (?:{DISTANCE}|(?:{PLACE}|forward|back|closer|and|then|while|(?:{NUMBER} )?NAME$)\b)"
NOT_A_NOUN = r"(?i)(?<!\S)(?<!\bthe )(?<!\ba )(?!the |a )\S+"  # a word with no article before it
# The form of a shot, widened to take "shoot" with a target that is not in the fight.
AT_ANYTHING = replace(SHOT, heads=[*SHOT.heads, Phrase("shoot {target}")])


def _begun_at(reader: Reader, start: int) -> StepKind | None:
    """The kind of step that begins here. There is no shot in "fire up the engine", and no move in "move the crate"."""
    for form in (AT_ANYTHING, STANDING_ORDER):
        for said, _ in reader.readings(form, start):
            if not matching(rf"(?:{PLACE})\b.*", said.get("target", "")):
                return StepKind.SHOT
    for form in (MOVE, MOVING):
        for _, end in reader.readings(form, start):
            if re.match(GOES_ON, reader.text[end:]):
                return StepKind.MOVE
    if any(reader.readings(LOAD, start)) or re.match(r"(?i)load (?:\d|NAME$)", reader.text[start:]):
        return StepKind.LOAD
    return None


def _kind_hidden_in(name: str, words: Vocabulary) -> StepKind | None:
    """The kind of step that an act's name has the words of, whatever their endings: "turn and fire" hides a shot."""
    verbs = {verb for form in (SHOT, STANDING_ORDER, MOVE, MOVING, LOAD) for verb in form.head_tree.words}
    # Drop the endings -s, -ing and -ed, with and without an "e" in their place: "shooting" and "moving" need one each.
    stems = [re.sub(r"(?i)(?:s|ing|ed)\b", ending, name) for ending in ("", "e")]
    for wording in dict.fromkeys([name, *stems]):
        reader = Reader(f"{wording} NAME", words, strangers=True)  # NAME stands in for a target
        for match in re.finditer(r"(?i)((?:the|an?) )?([a-z]+)", reader.text):
            article, word = match.groups()
            if article or word.casefold() not in verbs:
                continue
            if kind := _begun_at(reader, match.start()):
                return kind
    if matching(r"wait\b.*", name):
        return StepKind.WAIT
    if matching(r"mark .* (?:\d.*|when)", name):
        return StepKind.MARK
    return None


def _refuse_hidden_step(name: str, text: str, words: Vocabulary) -> None:
    """Refuses an act whose name sounds like a shot or a move, say, since it would only take time."""
    if kind := _kind_hidden_in(name, words):
        # Called only for the Mistake that it may raise, which is more exact than the one below.
        read(text, words, [form for form in STEPS if form is not ACT])
        fix = f"Write, say, {EXAMPLES[kind]}. If it only takes time, put its name in double quotes."
        raise Mistake(f'"{name}" is not a whole {kind}', fix)


def _ends_in(form: Form, label: str, words: Vocabulary, after: int = 0) -> bool:
    """Whether the form reads the label's last words, from some word past `after` that has no article before it."""
    reader = Reader(label, words)
    starts = [word.start() for word in re.finditer(NOT_A_NOUN, label)][after:]
    return any(end == len(label) for start in starts for _, end in reader.readings(form, start))


def _says_more(label: str, words: Vocabulary) -> bool:
    """Whether a place ends in a direction, a gait, cover, a moment or a shot. "The back" is only a place."""
    last_word = re.search(rf"{NOT_A_NOUN}$", label)
    if last_word and _kind_hidden_in(last_word[0], words):
        return True
    return _ends_in(ENDING, label, words) or _ends_in(CUE, label, words)


def refuse_hidden_moment(label: str, text: str, words: Vocabulary) -> None:
    """Refuses a mark whose label ends in a moment, since it would not come then. `text` is the whole line."""
    if not words.guards_free_text or label in quotes_in(text):
        return
    # A name alone is no moment here, as in "Sentry notices Crowe". Nor is a label, as in "Second Alarm".
    if re.search(r"(?i) (?:after|when|once|upon)\b", label) or _ends_in(CUE, label, words, after=1):
        fix = f"To say when it comes, write {EXAMPLES[StepKind.MARK]}. For a label, put it in double quotes."
        raise Mistake(f'"{label}" seems to say when the mark comes, but that part is not understood', fix)


def refuse_span(text: str) -> None:
    """Refuses a line that lasts from one moment to another, which only two events can say."""
    if re.search(rf"(?i)\b(?:from|between) (?:{TIME}|{NUMBER}) (?:to|until|till|and) {TIME}", text):
        fix = 'Add an event for each, as in "NAME out of sight at MOMENT" and "NAME in sight at MOMENT", or two marks.'
        raise Mistake("this has two moments, a start and an end", fix)


def _refuse_swallowed_words(step: Step, words: Vocabulary) -> None:
    """Refuses a step in which free text has taken in words that mean something, unless that text is in quotes."""
    if isinstance(step.act, Mark):
        refuse_hidden_moment(step.act.label, step.text, words)
    quoted = quotes_in(step.text)
    if step.move and step.move.label not in quoted and _says_more(step.move.label, words):
        fix = "Give the rest as a clause or a step of its own. For a place, put it in double quotes."
        raise Mistake(f'"{step.move.label}" says more than where the move goes', fix)
    act = unlisted(step, words)
    if act and act.name not in quoted and (inner := as_step(act.name, words)) and not isinstance(inner.act, Act):
        fix = f"Write, say, {EXAMPLES[inner.kind]}. If it only takes time, put its name in double quotes."
        raise Mistake(f'"{act.name}" is a {inner.kind}, and not an act', fix)


def _with_own_cost(step: Step, words: Vocabulary) -> Step:
    """A move or a load, with the time from any row of the GM's that is named for it."""
    if step.move and not step.act:
        if row := words.own_cost(step.text):
            return replace(step, move=replace(step.move, price=row.price))
    elif isinstance(step.act, Load) and not step.act.price:
        head, _ = brackets(step.text)
        if row := words.own_cost(head):
            return replace(step, act=replace(step.act, price=row.price))
    return step


def unlisted(step: Step, words: Vocabulary) -> Act | None:
    """The step's act, if that is in no table and is not the grammar's own."""
    act = step.act
    if not isinstance(act, Act) or act.name == "wait":
        return None
    if act.key in figures.actions() or act.key in words.costs:
        return None
    return act


def read_or_refuse(text: str, words: Vocabulary) -> Step:
    """The text as a step. Raises a Mistake if it is none."""
    if not text:
        raise Mistake("the step is empty", "Write a step, or delete it.")
    short_enough(text)
    step = as_step(text, words)
    if step is None:
        _refuse_hidden_step(text, text, words)
        raise Mistake(f'"{text}" is two steps, or has brackets in its name', TWO_STEPS)
    act = unlisted(step, words)
    if act and text.startswith(act.name):
        _refuse_hidden_step(act.name, text, words)
        # A time without brackets, as in "pick the lock for 6 s".
        if bare := matching(rf"(.+?)(?: for| in|:|,)? ({PRICE})", text):
            refuse_span(text)
            name, time = bare.groups()
            raise Mistake(f'the time of "{name}" needs brackets', f'Write "{name} ({time})".')
    if words.guards_free_text:
        _refuse_swallowed_words(step, words)
    return _with_own_cost(step, words)


def accepted(text: str, words: Vocabulary) -> bool:
    """Whether the text is a step that names nothing that the fight lacks."""
    try:
        act = unlisted(read_or_refuse(text, words), words)
    except Mistake:
        return False
    if act:
        return act.price is not None
    return any(Reader(text, words).whole(STEPS))


def _caution(step: Step, words: Vocabulary) -> Problem | None:
    """A warning for an act whose quotes keep it from doing what it says, such as `"shoot Guard" (2 s)`."""
    act = unlisted(step, words)
    if not act or act.effect or act.name.startswith("wait"):
        return None
    if not step.text.startswith(quote(act.name)):
        return None
    unquoted = step.text.replace(quote(act.name), act.name, 1)
    if accepted(unquoted, words) and read_or_refuse(unquoted, words).act != act:
        return Problem("", "this only takes time", f'If more was meant, write "{unquoted}".', hints=(unquoted,))
    kind = _kind_hidden_in(act.name, words)
    if kind == StepKind.LOAD or (kind and (any(names_in(act.name, words)) or re.search(DISTANCE, act.name))):
        return Problem("", "this only takes time", f"If more was meant, write, say, {EXAMPLES[kind]}.")
    return None


def read_step(text: str, words: Vocabulary) -> Step:
    """The text as a step, whose act is `Unread` if it makes no sense. Each text is read only once."""
    text = tidy(text)
    if text not in words.steps_read:
        try:
            step = read_or_refuse(text, words)
        except Mistake as mistake:
            step = Step(text, Unread(mistake.why, mistake.fix))
        else:
            step = replace(step, caution=_caution(step, words))
        words.steps_read[text] = step
    return words.steps_read[text]


def read_steps(text: str, words: Vocabulary) -> tuple[Step, ...]:
    """The steps on separate lines of the text, or between its semicolons."""
    return tuple(read_step(line, words) for line in words.split_steps(text))


def read_moment(text: str, words: Vocabulary) -> Moment:
    short_enough(text)
    reading = read(tidy(text), words, [MOMENT])
    if not reading:
        raise Mistake(f'"{text}" is not a moment', NO_MOMENT)
    moment, _ = reading
    return cast(Moment, moment)
