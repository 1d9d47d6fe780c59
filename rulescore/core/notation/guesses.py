"""What a refused line might have meant. These only guess: a line is offered once the grammar has accepted it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import nearest
from rulescore.core.notation.grammar import EVENTS, MOMENT, MOVING, STEPS
from rulescore.core.notation.punctuation import Slip, brackets, matching
from rulescore.core.notation.quantities import DISTANCE, NUMBER, PRICE, TIME
from rulescore.core.notation.slots import names_in
from rulescore.core.notation.vocabulary import Vocabulary

MOST = 3
LONGEST = 160  # of a line worth guessing at
WORD = r"[^\W\d]{3,}"
WHEN = rf"{TIME}|(?:phase|round) ?\d+"
# These say more than the rules know, so they are offered and not assumed.
FELLED = r"(?:is )?(?:dies|dead|killed|shot|knocked out|unconscious|out|falls|drops|collapses)\b.*"
REORDERINGS = (
    (rf"(?i)^(?:(?:at|in|on|after) )?({WHEN})[,:]? (.+)", r"\2 at \1"),
    (rf"(?i)(?<!\+),? (?:(?:at|in|on|after) |@ ?|\()?({WHEN})\)?$", r" at \1"),
    (rf"(?i) (?:at )?({TIME}) after (.+)", r" at \2 + \1"),
    (r"(?i) after ", " at "),
)


def best(text: str, lines: Iterable[str], accepted: Callable[[str, Vocabulary], bool], words: Vocabulary) -> list[str]:
    words.guesses_left -= 1
    if words.guesses_left < 0 or len(text) > LONGEST:
        return []
    return list(islice((line for line in dict.fromkeys(lines) if accepted(line, words)), MOST))


@cache
def _our_words() -> tuple[str, ...]:
    phrases = [phrase for form in (*STEPS, MOVING, MOMENT, *EVENTS) for phrase in (*form.heads, *form.clauses)]
    wordings = [re.sub(r"\{\w+\}", "", wording) for phrase in phrases for wording in phrase.wordings()]
    wordings += [each.name for each in (figures.hard_going() | figures.shot_conditions()).values()]
    wordings += [row.name for row in figures.actions().values()]
    return tuple(dict.fromkeys(re.findall(WORD, " ".join(wordings))))


def _respelled(text: str, words: Vocabulary) -> str:
    """With the nearest known word for each, if that begins alike."""
    names = " ".join([*words.names.values(), *words.sides.values(), *words.marks.values()])
    known = (*_our_words(), *dict.fromkeys(re.findall(WORD, names)))

    def spelled_right(word: re.Match[str]) -> str:
        alike = [each for each in known if each[0].casefold() == word[0][0].casefold()]
        return nearest(word[0], alike, cutoff=0.75) or word[0]

    return re.sub(WORD, spelled_right, text)


def _corrected(text: str, mistake: Mistake | None, words: Vocabulary) -> Iterator[str]:
    """With its slip put right, or its spelling, or with a whole name for a part of one."""
    lines = [text]
    if isinstance(mistake, Slip):
        places = list(re.finditer(rf"(?<![\d.]){re.escape(mistake.wrong)}(?!\w)", text))[::-1]
        lines += [text[: at.start()] + right + text[at.end() :] for at in places[:MOST] for right in mistake.rights]
    # "Vega opens a door" is the moment "Vega to open a door".
    lines.append(re.sub(r"\b((?:until|for|when) .+?) (\w+)s ", r"\1 to \2 ", text).replace("wait until", "wait for"))
    yield from (*lines, *(_respelled(line, words) for line in lines[: 1 + MOST]))
    for word in re.findall(WORD, text):
        yield text.replace(word, nearest(word, [*words.names.values(), *words.marks.values()]) or word)


def for_step(text: str, mistake: Mistake | None, kind: StepKind | None, words: Vocabulary) -> Iterator[str]:
    yield from _corrected(text, mistake, words)
    plain, (head, items) = _respelled(text, words), brackets(text)
    who, distance = ["", *names_in(plain, words)][-1], re.search(rf"(?i)\b(?<!to )(?<!within ){DISTANCE}", text)
    yield re.sub(rf"(?i)^wait (?:until )?({TIME}) after (.+)", r"wait until \2 + \1", text)
    yield re.sub(r"(?i)^(keep .+) until .+ down$", r"\1", text)
    yield _respelled(re.sub(r"(?i)^(\w+?)e?\b(.*) while (\w+)ing\b(.*)", r"\3\4 while \1ing\2", text), words)
    if kind is None:
        yield nearest(head, [row.name for row in (figures.actions() | words.costs).values()]) or text
    # From a verb of ours on: "Crowe reloads" holds "reload".
    verbs = {verb for form in STEPS for verb in form.head_tree.words}
    if kind not in (None, StepKind.WAIT):
        yield from (plain[word.start() :] for word in re.finditer(WORD, plain) if word[0] in verbs)
    if kind == StepKind.SHOT:
        rest = f"{who} from {distance[0]}" if distance else who
        yield from (f"aim 3 at {rest}", f"snap shot at {rest}")
    elif kind == StepKind.LOAD:
        count = re.search(rf"(?i)({NUMBER})(?= rounds|$)", text)
        yield f"load {count[1]} cartridges" if count else "reload"
    elif kind == StepKind.WAIT:
        yield from (f"wait {item}" for item in items if matching(PRICE, item))
    elif distance:
        yield f"move {distance[0]} toward {who}" if who else f"move {distance[0]}"
    elif kind == StepKind.MOVE:
        yield f"move to {who}"


def for_event(text: str, mistake: Mistake | None, words: Vocabulary) -> Iterator[str]:
    # With its moment last, where it was written otherwise: "3 s: Guard down", "Guard down (3 s)".
    reordered = text
    for old, new in REORDERINGS:
        reordered = re.sub(old, new, reordered)
    plain = _respelled(reordered, words)
    yield from (*_corrected(text, mistake, words), reordered, plain)
    who = next(names_in(plain, words), "")
    deed = matching(rf"{re.escape(who)} (.+) at (.+)", plain)
    yield f"{text}'s last step" if who else f"mark {re.sub(r'(?i)^mark:? ', '', reordered)}"
    if who and deed and matching(FELLED, deed[1]):
        yield f"{who} down at {deed[2]}"
    elif who and deed:
        order = re.sub(r"^(?:fire|shoot)(?: at)? ", "snap shot at ", re.sub(r"^(\w+?)s\b", r"\1", deed[1]))
        yield f"{who} has new orders at {deed[2]}: {order}"
