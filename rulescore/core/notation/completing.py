"""What may come next in a half-typed line, so that any step or event can be built by taps alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.scenario import EventKind
from rulescore.core.model.words import act_key, name_key, tidy
from rulescore.core.notation import grammar, slots
from rulescore.core.notation.forms import FieldSlot, Reader, Visit, joined
from rulescore.core.notation.punctuation import MAX_TEXT, matching
from rulescore.core.notation.quantities import NUMBER
from rulescore.core.notation.vocabulary import Vocabulary

Start = Literal["step", "event"]
GROUPS = {"conditions": "conditions", "going": "hard going", "effect": "effects", "uses": "uses"}
FIRST = ("aim", "attack", "move", "keep firing at", "wait", "reload", "go prone", "mark", "snap shot at")


class Completion(NamedTuple):
    text: str  # the whole line, which ends in a space where more must follow
    label: str  # the words that it adds
    whole: bool
    group: str  # a heading to fold it under


def _ways_on(reader: Reader, visit: Visit, who: str) -> Iterator[tuple[str, str]]:
    """The next words or values of each phrase that has something to add, with their group."""
    for pieces, sets in visit.node.ahead:
        fields = [piece.field for piece in pieces if isinstance(piece, FieldSlot)]
        given = any(not isinstance(visit.said.get(field, ()), tuple | frozenset) for field in fields)
        if given or any(visit.said.get(key, value) != value for key, value in sets.items()):
            continue
        opening = "(" if pieces[0] == "(" else ""
        first, after, *_ = [*pieces[len(opening) :], ""]
        if isinstance(first, str):
            yield first, visit.form.name
            continue
        values = [value for value in first.offers(reader.words, visit.said) if value != who]
        if typed := matching(rf"({NUMBER}) ?[a-z]*", reader.span(visit.at)):
            values += [re.sub(f"^{NUMBER}", typed[1], value) for value in values]
        closing = after if isinstance(after, str) and visit.node is not visit.form.trees[0] else ""
        for value in values:
            listed = first is slots.ACT and figures.act_groups().get(act_key(value), "this fight")
            yield joined(opening + value, closing).strip(), listed or GROUPS.get(first.field, visit.form.name)


def _begins(words: str, typed: str) -> bool:
    return name_key(words).startswith(name_key(typed)) and name_key(words) != name_key(typed)


def _holds(words: str, typed: str) -> bool:
    """Further on, as "kick open a door" does "door"."""
    return len(typed) > 2 and f" {typed}".casefold() in words.casefold()


def _offers(reader: Reader, who: str) -> list[tuple[str, str, str]]:
    """Whole lines, each with its label and its group. Those that finish a half-typed word come first."""
    found = []
    for visit in reader.visits:
        before, typed = reader.span(0, visit.at).rstrip(), reader.span(visit.at).strip()
        ways = dict(_ways_on(reader, visit, who))
        begun = [more for more in ways if _begins(more, typed)]
        # "wait" is offered first, and "wait until" after it.
        first = [more for more in begun if not any(more.startswith(f"{each} ") for each in begun if each in FIRST)]
        for more in first + [more for more in ways if _holds(more, typed)]:
            label = more[len(typed) :].strip() if more.casefold().startswith(f"{typed.casefold()} ") else more
            place = FIRST.index(more) if more in FIRST else len(FIRST) + (ways[more] in GROUPS.values())
            rank = (more not in first, not typed or label != more, place)
            found.append((rank, (joined(before, more), label, ways[more])))
    return [offer for _, offer in sorted(found, key=lambda each: each[0])]


def _read(text: str, words: Vocabulary, start: Start) -> tuple[Reader, list[object]]:
    reader = Reader(text, words)
    if start == "step":
        return reader, [(value, said.get("move")) for value, said in reader.whole(grammar.STEPS)]
    events = (event for event, said in reader.whole(grammar.EVENTS) if said.get("orders") != "")
    return reader, [event for event in events if not event.at.untimed or event.kind == EventKind.MARK]


def _completed(text: str, label: str, group: str, words: Vocabulary, start: Start, who: str) -> Completion | None:
    """Where there is only one way on, that is added too. Where there is none, it is not offered."""
    reader, meanings = _read(text, words, start)
    if meanings:
        return Completion(text, label, True, group)
    at_the_end = [visit for visit in reader.visits if visit.at == len(reader.text)]
    for visit in (visit for visit in at_the_end if grammar.ORDERS in visit.node.slots):
        return Completion(f"{text} ", label, False, group) if "at" in visit.said else None
    ways = {more for visit in at_the_end for more, _ in _ways_on(reader, visit, who)}
    if len(ways) == 1 and label not in FIRST:
        return _completed(joined(text, *ways), joined(label, *ways), group, words, start, who)
    return Completion(f"{text} ", label, False, group) if ways else None


def completions(text: str, words: Vocabulary, start: Start = "step", who: str = "") -> list[Completion]:
    """Best first. Of several steps, or an event's orders, the last is completed. `who` is never their own target."""
    text = tidy(text)[:MAX_TEXT]
    reader, meant = _read(text, words, start)
    lead = text.removesuffix(words.split_steps(f"{text}…")[-1][:-1]) if start == "step" else ""
    for visit in (visit for visit in reader.visits if grammar.ORDERS in visit.node.slots):
        lead, who = reader.span(0, visit.at), visit.said["subject"]
    if lead:
        last = completions(text[len(lead) :], words, "step", who)
        return [each._replace(text=f"{lead.strip()} {each.text}") for each in last]
    offered = filter(None, (_completed(*offer, words, start, who) for offer in _offers(reader, who)))
    found: dict[str, Completion] = {}
    for each in offered:
        if not (meant and each.whole and _read(each.text, words, start)[1][0] == meant[0]):
            found.setdefault(each.text, each)
    return list(found.values())
