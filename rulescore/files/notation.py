"""Reading steps and moments. Text that makes no sense is kept, with the reason, as `Unread`."""

import re
from dataclasses import replace
from typing import Any

from ..rules import figures
from ..rules.clock import TURN_SECONDS
from ..rules.problems import MAX_ACTIONS, MAX_SECONDS, Mistake
from ..rules.scenario import DELETED_STEP
from ..rules.steps import Act, Cost, Load, Moment, Move, Price, Shot, Step, Unread, Wait
from ..rules.words import act_key, suggest, tidy
from . import quantities
from .quantities import NUMBER
from .vocabulary import Vocabulary

MAX_TEXT = 500
MAX_COUNT = MAX_ACTIONS * MAX_SECONDS
GAITS = {
    "move": "moving",
    "walk": "walking",
    "jog": "jogging",
    "sprint": "sprinting",
    "dodge": "dodging",
    "drive": "driving",
    "pilot": "piloting",
}
USES = {"hands": {"hands"}, "legs": {"legs"}, "both": {"hands", "legs"}, "neither": set()}


def matching(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


def short_enough(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Mistake(f"this is past the limit of {MAX_TEXT} characters", "Shorten it.")


def _brackets(text: str) -> tuple[str, list[str]]:
    """`move 6 ft (uphill, sand)` as its head and the items in its brackets."""
    if not (match := matching(r"(.*?) ?\(([^()]*)\)", text)):
        return text, []
    items = re.split(r"(?<!\d),|,(?!\d)|;", match[2])
    return match[1], [item.strip() for item in items if item.strip()]


def _price_and_uses(items: list[str]) -> tuple[Price | None, frozenset[str] | None]:
    price, uses = None, None
    for item in items:
        if quantities.starts_with_number(item):
            if price:
                raise Mistake("two times are given", "Keep one.")
            price = quantities.price(item)
            continue
        for word in item.casefold().replace(" and ", " ").split():
            if word not in USES:
                fix = "Give a time (3 s or 6 actions), then hands, legs or neither."
                raise Mistake(f'"{item}" is neither a time nor something that an act uses', fix)
            uses = frozenset(USES[word]) | (uses or frozenset())
    return price, uses


def read_cost(name: str, text: str) -> Cost:
    """`12`, `5 s` or `6 actions, hands`."""
    _, items = _brackets(f"({tidy(text).strip('()')})")
    price, uses = _price_and_uses([f"{item} actions" if matching(NUMBER, item) else item for item in items])
    if price is None or not name.strip():
        raise Mistake("an act needs a name and a cost", "Give Actions (12) or seconds (5 s).")
    return Cost(tidy(name), price, uses)


def _conditions(items: list[str], table: dict[str, figures.Condition]) -> tuple[str, ...]:
    chosen: dict[str, str] = {}
    for item in items:
        if (condition := table.get(act_key(item))) is None:
            raise Mistake(f'no condition called "{item}"', suggest(item, [c.name for c in table.values()]))
        if condition.group in chosen:
            why = f'"{chosen[condition.group]}" and "{condition.name}" are both {condition.group} conditions'
            raise Mistake(why, "Keep one.")
        chosen[condition.group] = condition.name
    return tuple(chosen.values())


def _move(gait: str, rest: str) -> Move:
    rest, items = _brackets(rest.strip())
    times = [item for item in items if quantities.starts_with_number(item)]
    going = _conditions([item for item in items if item not in times], figures.hard_going())
    price, _ = _price_and_uses(times)
    if gait in ("drive", "pilot"):
        if not (match := matching(r"(.+?) at (.+)", rest)):
            raise Mistake("driving needs a distance and a speed", 'Write, say, "drive 300 m at 60 km/h".')
        return Move("drive", quantities.distance(match[1]), going, quantities.speed(match[2]), price)
    return Move(gait, None if gait == "dodge" and not rest else quantities.distance(rest), going, None, price)


def _shot(verb: str, aim: int, rest: str, words: Vocabulary) -> Shot:
    # Clauses come off the end until a name is left, so a name may look like a clause.
    parts: dict[str, Any] = {}
    while not words.known(rest):
        head, items = _brackets(rest)
        if match := matching(r"(.+?),? or hold", rest):
            rest, parts["hold"] = match[1], True
        elif match := matching(rf"(.+) ({NUMBER}) ?times?", rest):
            rest, parts["times"] = match[1], quantities.whole(match[2], 1, MAX_COUNT, "a number of attacks")
        elif items and head:
            conditions = [item for item in items if item.casefold() != "physical"]
            parts["physical"] = conditions != items
            rest, parts["conditions"] = head, _conditions(conditions, figures.shot_conditions())
        elif match := matching(rf"(.+) from ({NUMBER}.*)", rest):
            rest, parts["range"] = match[1], quantities.distance(match[2])
        else:
            break
    if verb == "aim" and parts.get("times", 1) > 1:
        raise Mistake("an aimed shot cannot be repeated with times", "Write each aim as its own step.")
    return Shot(words.name(rest), verb, aim, **parts)


def _load(head: str, price: Price | None) -> Act | Load | None:
    if matching(r"draw( (a |the )?(weapon|gun))?", head):
        return Act("draw a pistol", price)
    if matching(r"reload( (a |the )?(weapon|gun))?", head):
        return Load(price=price)
    if match := matching(rf"load ?({NUMBER}) ?cartridges?( in(?:to)? (?:a |the )?magazine)?", head):
        return Load(quantities.whole(match[1], 1, MAX_COUNT, "a number of cartridges"), bool(match[2]), price)
    return None


def _act(text: str, words: Vocabulary) -> Act | Shot | Load:
    if match := matching(rf"aim ?({NUMBER})(?: ?actions?)? ?at (.+)", text):
        return _shot("aim", quantities.whole(match[1], 1, MAX_COUNT, "an aim"), match[2], words)
    if match := matching(r"(?:an? )?snap[ -]?shot at (.+)", text):
        return _shot("snap shot", 1, match[1], words)
    head, items = _brackets(text)
    if act_key(text) in words.costs:
        head, items = text, []
    own = words.costs.get(act_key(head))
    timed = bool(own) or any(map(quantities.starts_with_number, items))
    attack = matching(r"attack (.+)", text)
    if attack and (not timed or words.known(attack[1]) or words.known(head[len("attack ") :])):
        return _shot("attack", 1, attack[1], words)
    if not timed and (shot := matching(r"(?:aim|snap ?shot|shoot|fire|attack)\b ?(?:at )?(.*)", text)):
        target = words.known(shot[1]) or "NAME"
        raise Mistake(f'"{text}" is not a whole shot', f'Write, say, "aim 3 at {target}" or "snap shot at {target}".')
    if not timed and (
        bare := matching(rf"(.+?)(?: for| in|:)? ({NUMBER} ?(?:{'|'.join(quantities.PRICES.values())}))", head)
    ):
        raise Mistake(f'the time of "{bare[1]}" needs brackets', f'Write "{bare[1]} ({bare[2]})".')
    if not timed and (far := matching(rf"[a-z]+ ({NUMBER} ?(?:{'|'.join(quantities.DISTANCES.values())}))", head)):
        raise Mistake(f'"{head}" is not a way to move', f'Write "move {far[1]}", or walk, jog, sprint or dodge.')
    price, uses = _price_and_uses(items)
    if not head:
        raise Mistake("the act has no name", 'Write, say, "pick the lock (5 s)".')
    return _load(head, price or (own.price if own else None)) or Act(head, price, uses)


def _wait(rest: str, words: Vocabulary) -> Wait:
    if match := matching(r"(?:until|till) (.+)", rest):
        return Wait(read_moment(match[1], words))
    match = matching(r"for (.+)", rest)
    if match and (step_moment(match[1], words).who in words.names.values() or not matching(rf"{NUMBER}.*", match[1])):
        return Wait(step_moment(match[1], words))
    length = (match[1] if match else rest).strip("()")
    if not quantities.starts_with_number(length):
        raise Mistake("this wait does not say for what", 'Write "wait 3 s", "wait until phase 2" or "wait for Crowe".')
    return Wait(seconds=quantities.duration(length))


def _step(text: str, words: Vocabulary) -> Step:
    short_enough(text)
    if match := matching(r"wait(?![a-z]) ?(.*)", text):
        if matching(r".* while driving\b.*", text):
            raise _while_driving()
        return Step(text, _wait(match[1], words))
    if match := matching(rf"(.+) while ({'|'.join(GAITS.values())})(?![a-z])(.*)", text):
        gait = next(gait for gait, doing in GAITS.items() if doing == match[2].casefold())
        if gait in ("drive", "pilot"):
            raise _while_driving()
        tail = matching(rf"(.*?)((?: from {NUMBER}.*)?(?:,? or hold)?)", match[3])
        assert tail
        inner = _step(match[1] + tail[2], words)
        if inner.move:
            raise Mistake("two moves cannot be made at once", "Make them two steps.")
        return Step(text, inner.act, _move(gait, tail[1]))
    match = matching(rf"({'|'.join(GAITS)})(?![a-z]) ?(.*)", text)
    if match:
        own, (head, items) = words.costs.get(act_key(text)), _brackets(match[2])
        named = own or any(map(quantities.starts_with_number, items))
        bare_dodge = match[1].casefold() == "dodge" and not head
        # "move the crate (3 s)" is an act like any other.
        if not named or bare_dodge or quantities.starts_with_number(head):
            move = _move(match[1].casefold(), match[2])
            return Step(text, None, replace(move, price=own.price) if own else move)
    return Step(text, _act(text, words))


def _while_driving() -> Mistake:
    return Mistake("nothing can be done while driving (R3)", "Make it a step of its own, or give it to a passenger.")


def read_step(text: str, words: Vocabulary) -> Step:
    text = tidy(text)
    try:
        if not text:
            raise Mistake("the step is empty", "Write a step, or delete it.")
        return _step(text, words)
    except Mistake as mistake:
        return Step(text, Unread(mistake.why, mistake.fix))


def read_steps(text: str, words: Vocabulary) -> tuple[Step, ...]:
    return tuple(read_step(line, words) for line in words.split_steps(text))


def step_moment(text: str, words: Vocabulary) -> Moment:
    if who := words.known(text):
        return Moment(who=who)
    if match := matching(rf"(.+?) ?\+ ?({NUMBER} ?[a-z]*\.?)", text):
        earlier = step_moment(match[1], words)
        return replace(earlier, seconds=earlier.seconds + quantities.duration(match[2]))
    splits = [(text[: gap.start()], text[gap.end() :]) for gap in re.finditer(r"(?i) to ", text)]
    known = [split for split in splits if words.known(split[0])]
    if (match := matching(r"(.+?),? step ?(\d{1,6}|\?)", text)) and (words.known(match[1]) or not known):
        who = words.known(match[1]) or words.name(re.sub("['’]s$", "", match[1]))
        return Moment(who=who, step=DELETED_STEP if match[2] == "?" else int(match[2]))
    if splits:
        name, deed = known[-1] if known else splits[0]
        return Moment(who=words.name(name), like=read_step(deed, words))
    return Moment(who=text)


def read_moment(text: str, words: Vocabulary) -> Moment:
    text = tidy(text)
    moment = step_moment(text, words)
    if moment.step is not None or moment.like:
        return moment
    # A time stays a time, even if someone is named like one.
    base = moment.who or ""
    if match := matching(rf"(phase|round) ?({NUMBER})", base):
        turn = match[1].casefold()
        start = (quantities.whole(match[2], 1, MAX_COUNT, f"a {turn} number") - 1) * TURN_SECONDS[turn]
        return Moment(start + moment.seconds, turn=None if moment.seconds else turn)
    timed = matching(rf"{NUMBER} ?(?:{'|'.join(quantities.TIMES.values())})", base)
    if timed or (quantities.starts_with_number(base) and not words.known(base)):
        return Moment(quantities.duration(base) + moment.seconds)
    return moment
