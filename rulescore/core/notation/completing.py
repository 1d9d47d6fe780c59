"""What may come next in a half-typed line, so that any step or event can be built by taps alone."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Literal, NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.event import EventKind
from rulescore.core.model.words import act_key, name_key, tidy
from rulescore.core.notation import event_reader, grammar, slots
from rulescore.core.notation.forms import FieldSlot, Pieces, Reader, Said, Visit, agrees, joined
from rulescore.core.notation.punctuation import MAX_TEXT, matching
from rulescore.core.notation.quantities import NUMBER
from rulescore.core.notation.vocabulary import Vocabulary

Start = Literal["step", "event"]
# The heading that a field's values are folded under. Any other offer goes under the name of its form.
GROUPS = {"conditions": "conditions", "going": "hard going", "effect": "effects", "uses": "uses"}
# The commonest beginnings, which are offered before any other, in this order.
FIRST = ("aim", "attack", "move", "keep firing at", "wait", "reload", "go prone", "mark", "snap shot at")


class Completion(NamedTuple):
    """One thing to offer to someone who is typing a line."""

    text: str  # the whole line, which ends in a space where more must follow
    label: str  # the words that it adds
    whole: bool  # whether the line could be entered as it is
    group: str  # a heading to fold it under


def _adds_something(pieces: Pieces, sets: Said, said: Said) -> bool:
    """Whether a phrase neither repeats nor contradicts a field that the line has already given.

    A field that holds a tuple or a set, such as a shot's conditions, may be given again.
    """
    for piece in pieces:
        if isinstance(piece, FieldSlot) and not isinstance(said.get(piece.field, ()), tuple | frozenset):
            return False
    return agrees({**sets, **said}, sets)


def _values(slot: FieldSlot, reader: Reader, visit: Visit, who: str) -> list[str]:
    """The values to offer for a slot. Where a number has been typed, they are offered with that number."""
    values = [value for value in slot.offers(reader.words, visit.said) if value != who]
    # A number, perhaps with the start of a unit: after "25 f", offer "25 ft" in place of "6 ft".
    if typed := matching(rf"({NUMBER}) ?[a-z]*", reader.span(visit.at)):
        return [re.sub(f"^{NUMBER}", typed[1], value) for value in values]
    return values


def _ways_on(reader: Reader, visit: Visit, who: str) -> Iterator[tuple[str, str]]:
    """The words or values that may come next where a reading has got to, each with its group."""
    for pieces, sets in visit.node.ahead:
        if not _adds_something(pieces, sets, visit.said):
            continue
        opening = ""
        if pieces[0] == "(":
            opening = "("
            pieces = pieces[1:]
        first, following, *_ = [*pieces, ""]  # `following` is "" if there is only one piece
        if isinstance(first, str):
            yield first, visit.form.name
            continue
        # A value brings the words after it along, as in "3 at", unless it begins the line.
        closing = ""
        if isinstance(following, str) and visit.node is not visit.form.head_tree:
            closing = following
        group = GROUPS.get(first.field, visit.form.name)
        for value in _values(first, reader, visit, who):
            if first is slots.ACT:
                group = figures.act_groups().get(act_key(value), "this fight") or visit.form.name
            yield joined(opening + value, closing).strip(), group


def _begins(words: str, typed: str) -> bool:
    """Whether what is typed is the beginning of these words, and not yet all of them."""
    return name_key(words).startswith(name_key(typed)) and name_key(words) != name_key(typed)


def _holds(words: str, typed: str) -> bool:
    """Whether what is typed begins any of these words, as "door" does in "kick open a door"."""
    return len(typed) > 2 and f" {typed}".casefold() in words.casefold()


def _offers(reader: Reader, who: str) -> list[Completion]:
    """Every way of continuing the line, best first. Their `whole` is False until `_completed` has checked it."""
    ranked = []
    for visit in reader.visits:
        before = reader.span(0, visit.at).rstrip()
        typed = reader.span(visit.at).strip()
        groups = dict(_ways_on(reader, visit, who))
        begun = [addition for addition in groups if _begins(addition, typed)]
        # "wait" is offered first, and "wait until" only once that is typed.
        shorter = tuple(f"{addition} " for addition in begun if addition in FIRST)
        begun = [addition for addition in begun if not addition.startswith(shorter)]
        further_on = [addition for addition in groups if _holds(addition, typed)]
        for addition in begun + further_on:
            label = addition
            if addition.casefold().startswith(f"{typed.casefold()} "):
                label = addition[len(typed) :].strip()
            starts_a_word = not typed or label != addition
            commonness = FIRST.index(addition) if addition in FIRST else len(FIRST)
            is_folded = addition not in FIRST and groups[addition] in GROUPS.values()
            # False sorts first. So the order is: matches at the start before matches further on, endings of a
            # half-typed word before new words, common beginnings, and last the values folded under a heading.
            rank = (addition not in begun, starts_a_word, commonness, is_folded)
            ranked.append((rank, Completion(joined(before, addition), label, False, groups[addition])))
    return [offer for _, offer in sorted(ranked, key=itemgetter(0))]


def _meanings(reader: Reader, start: Start) -> Iterator[object]:
    """What the line may mean as it is. An event needs its orders and, unless it is a mark, its moment."""
    if start == "step":
        yield from ((value, said.get("move")) for value, said in reader.whole(grammar.STEPS))
        return
    for event, said in reader.whole(grammar.EVENTS):
        lacks_a_moment = event.at.untimed and event.kind != EventKind.MARK
        if event.kind == EventKind.MARK and event_reader.read_event(reader.span(0), reader.words).unread:
            continue  # its label has swallowed the start of a moment
        if said.get("orders") != "" and not lacks_a_moment:
            yield event


def _completed(offer: Completion, words: Vocabulary, start: Start, who: str) -> Completion | None:
    """The offer, taken further for as long as there is only one way on. None if it leads nowhere."""
    reader = Reader(offer.text, words)
    if any(_meanings(reader, start)):
        return offer._replace(whole=True)
    unfinished = offer._replace(text=f"{offer.text} ")
    ways = set()
    for visit in reader.visits:
        if visit.at == len(reader.text):
            if grammar.ORDERS in visit.node.slots:
                return unfinished if "at" in visit.said else None
            ways |= {addition for addition, _ in _ways_on(reader, visit, who)}
    if not ways:
        return None
    if len(ways) > 1 or offer.label in FIRST:
        return unfinished
    addition = ways.pop()
    longer = offer._replace(text=joined(offer.text, addition), label=joined(offer.label, addition))
    return _completed(longer, words, start, who)


def completions(text: str, words: Vocabulary, start: Start = "step", who: str = "") -> list[Completion]:
    """What to offer after this text, best first. `who` is never offered as their own target.

    Of several steps, or of an event's orders, the last is completed.
    """
    text = tidy(text)[:MAX_TEXT]
    reader = Reader(text, words)
    meanings = list(_meanings(reader, start))
    lead = ""  # all that comes before the last step
    if start == "step":
        # split_steps drops empty steps. The placeholder … keeps the empty last step of "reload;".
        last_step = words.split_steps(f"{text}…")[-1].removesuffix("…")
        lead = text.removesuffix(last_step)
    for visit in reader.visits:
        if grammar.ORDERS in visit.node.slots:
            lead = reader.span(0, visit.at)
            who = visit.said["subject"]
    if lead:
        offers = completions(text[len(lead) :], words, "step", who)
        return [offer._replace(text=f"{lead.strip()} {offer.text}") for offer in offers]
    offers_by_text: dict[str, Completion] = {}
    for candidate in _offers(reader, who):
        offer = _completed(candidate, words, start, who)
        if offer is None:
            continue
        if meanings and offer.whole and next(_meanings(Reader(offer.text, words), start)) == meanings[0]:
            continue  # it would only say the same in more words
        offers_by_text.setdefault(offer.text, offer)
    return list(offers_by_text.values())
