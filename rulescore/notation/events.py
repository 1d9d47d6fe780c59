"""Reading events."""

import re
from dataclasses import replace
from functools import partial

from ..model import figures
from ..model.problems import MAX_ACTIONS, MAX_STEPS, Mistake
from ..model.scenario import Event, EventKind
from ..model.steps import Act, Posture, Unread
from ..model.words import nearest, tidy
from . import quantities
from .phrases import MAX_TEXT, Slip, is_quoted, literal, matching, seal, short_enough, unread, unseal
from .quantities import ACTIONS, DISTANCES, NUMBER
from .steps import read_step, read_steps, sealed_moment
from .verbs import after_a_name, as_an_order
from .vocabulary import Vocabulary

EVENT_WORDS = {
    EventKind.HIDE: "out of sight",
    EventKind.SHOW: "in sight",
    EventKind.DOWN: "down",
    EventKind.ARRIVE: "arrives",
    EventKind.FIRE: "fires",
    EventKind.DROP: "drops the task",
    EventKind.NEW_ORDERS: "has new orders",
    EventKind.MORE_ORDERS: "has more orders",
    EventKind.COVER: "in cover",
    EventKind.UNCOVER: "out of cover",
    EventKind.UP: "back up",
}
POSTURES = {
    Posture.STANDING: "standing|stands(?: up)?",
    Posture.KNEELING: "kneeling|kneels",
    Posture.PRONE: "(?:drops |falls |knocked )?prone",
}
ORDERS = (EventKind.NEW_ORDERS, EventKind.MORE_ORDERS)
APPEARS = "appears|shows up"
SAYINGS = {
    EventKind.HIDE: "out of (?:sight|view)|hides|disappears|vanishes",
    EventKind.SHOW: f"(?:back )?in(?:to)? (?:sight|view)|reappears|{APPEARS}",
    EventKind.DOWN: "down",
    EventKind.ARRIVE: "arrives|enters|joins(?: the fight)?",
    EventKind.FIRE: "fires",
    EventKind.DROP: "drops (?:the )?task",
    EventKind.NEW_ORDERS: "(?:has|gets) new orders",
    EventKind.MORE_ORDERS: "(?:has|gets) more orders",
    EventKind.COVER: "in(?:to)? cover|behind cover|(?:takes|reaches) cover",
    EventKind.UNCOVER: "out of cover|(?:leaves|breaks|loses) cover",
    EventKind.UP: "back up|up again|back in the fight|recovers",
    EventKind.POSTURE: "|".join(POSTURES.values()),
    EventKind.POSITION: rf"(?:placed at|moved to|moves to|at) ({NUMBER} ?(?:{'|'.join(DISTANCES.values())}))",
    EventKind.ACTIONS: rf"(?:has|drops to) ({NUMBER}) ?(?:{ACTIONS})",
}
VERB = re.compile(
    rf"(?i) (?:is |goes |comes |gets )?(?P<said>{'|'.join(SAYINGS.values())}) (?:at|when|after|in(?= phase| round)) "
)
# These say more than the rules know, so they are offered and not assumed.
NEARLY = {
    "down": "dies|(?:dead|killed|shot|dropped|knocked out|unconscious)(?: by .+)?|out|KO|falls|drops|collapses",
    "fires": "shoots|opens fire",
    "out of sight": "hidden|flees|leaves|escapes",
    "in sight": "visible|spotted|seen",
    "back up": "wakes(?: up)?|comes round|revived",
    "drops the task": "stops|gives up",
}
AMBIGUOUS = {"gets down": ("is prone", "goes down"), "gets up": ("is back up", "is standing")}
WHEN = rf"{quantities.TIME}|(?:phase|round) ?\d+"
USAGE = (
    'Write "NAME down at MOMENT", with "out of sight", "in sight" or "has 2 actions" in place of "down" '
    'if you like; or "mark LABEL at MOMENT". A moment is "3 s", "phase 2" or "Crowe step 2".'
)


def _splits(text: str) -> list[tuple[str, str]]:
    return [(text[: gap.start()], text[gap.end() :]) for gap in re.finditer(r"(?i) at ", text)]


def _event(text: str, words: Vocabulary) -> Event:
    gaps = re.finditer(" ", text[: 4 * MAX_TEXT])
    found = [each for gap in gaps if (each := VERB.match(text, gap.start()))]
    # The longest name wins, since a name may itself end like a verb.
    match = next((each for each in reversed(found) if words.known(text[: each.start()])), None)
    if not match and (mark := matching(r"mark (.+ at .+)", text)):
        return _mark(mark[1], words)
    name, deed = after_a_name(text, words)
    _refuse_two_meanings(text, name, deed)
    # In "Guard lies down", the word after the name is no slip in it.
    if not found or (not match and as_an_order(deed) != deed):
        raise _not_an_event(text, words)
    match = match or found[0]
    who, rest = words.name(text[: match.start()]), text[match.end() :]
    kind, said = next((kind, said) for kind in SAYINGS if (said := matching(SAYINGS[kind], match["said"])))
    if match[0].casefold().endswith(" after ") and matching(r"(?:phase|round) ?\d.*", rest):
        rest = f"end of {rest}"
    when, orders = words.split_orders(rest) if kind in ORDERS else (rest, "")
    if (steps := len(words.split_steps(orders))) > MAX_STEPS:
        raise Mistake(f"{steps} orders is past the limit of {MAX_STEPS}", "Give fewer at a time.")
    if kind == EventKind.FIRE:
        _refuse_a_target(text, text[: match.start()], when, words)
    event = Event(
        "", kind, who, at=sealed_moment(when.removesuffix("."), words), steps=read_steps(unseal(orders), words)
    )
    if kind == EventKind.ACTIONS:
        if said[1].startswith("+"):
            raise Mistake("an event gives the new number of Combat Actions, not the gain", "Write the total.")
        return replace(event, actions=quantities.whole(said[1], 0, MAX_ACTIONS, "Combat Actions"))
    if kind == EventKind.POSITION:
        return replace(event, position=quantities.position(said[1]))
    if kind == EventKind.POSTURE:
        return replace(event, posture=next(each for each in POSTURES if matching(POSTURES[each], said[0])))
    if matching(APPEARS, said[0]):
        # Everyone starts in sight, so one who never hides can appear only by arriving. The text says which was read.
        kind = EventKind.SHOW if who in words.hiding else EventKind.ARRIVE
        return replace(event, kind=kind, text=unseal(f"{text[: match.start()]} {EVENT_WORDS[kind]} at {rest}"))
    return event


def _refuse_two_meanings(text: str, who: str, deed: str) -> None:
    for said, meanings in AMBIGUOUS.items():
        if who and (rest := matching(f"{said} (.+)", deed)):
            rights = [f"{who} {meaning} {rest[1]}" for meaning in meanings]
            raise Slip(f'"{said}" could mean two things', f'Write "{rights[0]}", or "{rights[1]}".', text, rights)


def _refuse_a_target(text: str, who: str, when: str, words: Vocabulary) -> None:
    why = 'in an event, "fires at" is followed by a moment and not a target'
    for target, moment in _splits(when)[:1]:
        if words.known(target):
            rights = [f"{who} has new orders at {moment}: snap shot at {target}", f"{who} fires at {moment}"]
            raise Slip(why, f'Write "{rights[0]}", or "{rights[1]}" to cut short an aim.', text, rights)
    if words.known(when.removesuffix(".")) and not matching(WHEN, when):
        fix = f'For a shot, put "aim 3 at {when}" in the plan. To cut an aim short, write "{who} fires at 2 s".'
        raise Mistake(why, fix)


def _not_an_event(text: str, words: Vocabulary) -> Mistake:
    why = f'"{unseal(text)[:80]}" is not an event'
    if len(text) > MAX_TEXT:
        return Mistake(why, USAGE)
    if right := _moment_last(text) or _nearly(text, words):
        return Slip(why, f'Did you mean "{right}"?', text, [right])
    return Slip(why, USAGE, text, [f"mark {re.sub(r'(?i)^mark:? ', '', text)}"])


def _moment_last(text: str) -> str | None:
    """With its moment after "at", where it was written otherwise: "3 s: Guard down", "Guard down (3 s)"."""
    if first := matching(rf"(?:(?:at|in|on|after) )?({WHEN})[,:]? (.+)", text):
        return f"{first[2]} at {first[1]}"
    last = matching(rf"(.+?),? (?:(?:in|on) |@ ?|\()?((?:{WHEN})(?: after .+)?)\)?", text)
    return f"{last[1]} at {last[2]}" if last and not _splits(text) else None


def _nearly(text: str, words: Vocabulary) -> str | None:
    """The event, or else the order, that is nearest to what someone is said to do."""
    who, rest = after_a_name(text, words)
    if not who or not (splits := _splits(rest)):
        return None
    said, when = splits[0]
    if fewer := matching(rf"(?:is )?(?:down|reduced) to ({NUMBER} ?(?:{ACTIONS}))", said):
        return f"{who} has {fewer[1]} at {when}"
    meant = next((right for right, pattern in NEARLY.items() if matching(f"(?:is )?(?:{pattern})", said)), None)
    if meant := meant or nearest(said, EVENT_WORDS.values(), cutoff=0.7):
        return f"{who} {meant} at {when}"
    step = read_step(unseal(as_an_order(said)), words)
    if isinstance(step.act, Unread) and step.act.hints:
        step = read_step(step.act.hints[0], words)
    if isinstance(step.act, Unread) or (isinstance(step.act, Act) and step.act.key not in figures.actions()):
        return None
    return f"{who} has new orders at {when}: {step.text}"


def _mark(text: str, words: Vocabulary) -> Event:
    short_enough(unseal(text))
    # A label, a name and an awaited step may each contain "at".
    splits = _splits(text)
    label, when = next(
        (split for split in splits if is_quoted(split[0]) or _starts_with_a_name(split[1], words)), splits[-1]
    )
    return Event("", EventKind.MARK, literal(label), at=sealed_moment(when.removesuffix("."), words))


def _starts_with_a_name(moment: str, words: Vocabulary) -> bool:
    ends = re.finditer(r"(?i)(?:['’]s)?,? (?:to |step|last step)| ?\+|$", moment)
    return any(words.known(moment[: end.start()]) for end in ends)


def read_event(text: str, words: Vocabulary) -> Event:
    text = tidy(text)
    sealed = seal(text)
    try:
        event = _event(sealed, words)
    except Mistake as mistake:
        words.mistakes += 1
        return Event(text, unread=unread(sealed, mistake, partial(_event, words=words), words.mistakes))
    return replace(event, text=event.text or text)


def read_events(lines: list[str], words: Vocabulary) -> tuple[Event, ...]:
    events = [read_event(line, words) for line in lines]
    words.hiding |= {event.subject for event in events if event.kind == EventKind.HIDE}
    # What "appears" means depends on the other events.
    pairs = zip(lines, events, strict=True)
    return tuple(read_event(line, words) if event.kind == EventKind.ARRIVE else event for line, event in pairs)
