"""The grammar of steps, events and moments. Other ways of saying the same are in data/synonyms.csv.

A line is a head, and then any of its form's clauses in any order. Phrases are spelled in the order given here.
A phrase's {slots} are those of its form, and its keywords are the fields that its words alone give (see forms.py).
"""

import operator
import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import assert_never

from rulescore.core.model import figures
from rulescore.core.model.clock import TURN_SECONDS
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import MAX_ACTIONS, Mistake
from rulescore.core.model.rolls import DELETED_STEP
from rulescore.core.model.steps import (
    HANDS,
    LEGS,
    UNTIMED,
    Act,
    Among,
    Effect,
    Gait,
    Heading,
    Load,
    Mark,
    Moment,
    Move,
    Posture,
    Price,
    Reference,
    Shot,
    Sign,
    Step,
    Turn,
    Unread,
    Verb,
    Wait,
    Way,
)
from rulescore.core.model.words import exact, percent
from rulescore.core.notation import changes, quantities, slots
from rulescore.core.notation.forms import FieldSlot, Form, Found, Phrase, Reader, Said, read
from rulescore.core.notation.punctuation import MAX_TEXT, literal
from rulescore.core.notation.quantities import ACTIONS, AMOUNT, DISTANCE, NUMBER, PERCENT, PRICE, TIME
from rulescore.core.notation.slots import GOING, ITEM, choice, nested, pattern, person
from rulescore.core.notation.vocabulary import Vocabulary

ANY_UNIT = rf"{NUMBER}(?: ?[a-z/]+)?"  # so that a unit which is wrong or missing gets its own message
DRAW = "draw a pistol"
MOST_ALTERNATIVES = 12  # in one moment
ANY_ATTACK = Step("fire", Act("fire"))  # every step that attacks is like this one
FORWARD, BACK = Heading(Way.TOWARD), Heading(Way.AWAY)
TIMES = ("1 s", "2 s", "3 s", "4 s", "6 s", "10 s", "0.5 s")
DISTANCES = ("6 ft", "12 ft", "18 ft", "30 ft", "60 ft", "10 m", "20 m", "40 m", "100 m")


def _count(field: str, what: str, *offers: int) -> FieldSlot:
    return pattern(field, AMOUNT, partial(quantities.counted, what=what), [str(offer) for offer in offers])


def _time(field: str) -> FieldSlot:
    return pattern(field, f"{TIME}|{ANY_UNIT}", quantities.duration, TIMES, lambda seconds: f"{exact(seconds)} s")


def _distance(field: str) -> FieldSlot:
    return pattern(field, rf"{DISTANCE}\.?|{ANY_UNIT}", quantities.distance, DISTANCES)


def _price(field: str) -> FieldSlot:
    return pattern(field, rf"{PRICE}\.?|{ANY_UNIT}", quantities.price, (*TIMES[:-1], "2 actions", "4 actions"))


def _turn(turn: Turn, first: int) -> FieldSlot:
    """A slot for the number of a Phase or Round, whose value is a time in seconds.

    `first` is the number that means 0 s. With 1, the time is the start of the turn. With 0, it is the end.
    """
    length = TURN_SECONDS[turn]

    def start(text: str) -> Fraction:
        return Fraction((quantities.counted(text, f"a {turn} number") - first) * length)

    def write(seconds: Fraction) -> str:
        turns, left_over = divmod(seconds, length)
        return "" if left_over else str(turns + first)

    return pattern("seconds", AMOUNT, start, ("2", "3", "4", "5", "6"), write)


def _deed(text: str, words: Vocabulary) -> Step:
    """The step that a moment waits for: "duck", in "wait for Guard to duck".

    It is only compared with that combatant's steps, so text that is no valid step is taken as an act's name.
    """
    with suppress(Mistake):
        if step := as_step(text, words):
            return step
    return Step(text, Act(literal(text)))


def _deeds(reader: Reader, at: int) -> Found:
    """Each deed that may begin here, as in "wait for Guard to duck". One runs to a +, a colon, "or" or the end."""
    read_before = reader.words.deeds_read
    for stop in re.finditer(r" ?[+:]| or (?!hold)|$", reader.text[: at + MAX_TEXT]):
        if stop.start() > at:
            text = reader.span(at, stop.start())
            if text not in read_before:
                read_before[text] = _deed(text, reader.words)
            yield read_before[text], stop.start()


def _their_steps(words: Vocabulary, said: Said) -> list[str]:
    return [step.text for step in words.steps_of(said["who"]) if not isinstance(step.act, Unread)]


def _step_numbers(words: Vocabulary, said: Said) -> list[str]:
    return [str(number) for number, _ in enumerate(words.steps_of(said["who"]), 1)]


def _shot_numbers(words: Vocabulary, said: Said) -> list[str]:
    """The first few shots of a step that has more than one."""
    for number, step in enumerate(words.steps_of(said["who"]), 1):
        if number == said["step"] and step.most_shots > 1:
            return ["1", "2"]
    return []


def _alternative(reader: Reader, at: int) -> Found:
    """Each moment that may begin here, after an "or". It takes any delay that follows it."""
    if reader.text[:at].casefold().count("or ") >= MOST_ALTERNATIVES:
        return ()
    return nested("otherwise", MOMENT).find(reader, at)


# A Form's arguments are its name, its blank value, and its slots by the {name} that its phrases use for them.
SOMEONE = Form(
    "moments",
    Reference(),
    {"name": person("name")},
    heads=[Phrase("anyone", among=Among.ANYONE), Phrase("{name}", among=Among.ONE)],
)
ANY_OF_A_SIDE = Form(
    "moments",
    Reference(),
    {"name": slots.name("name", Vocabulary.side, lambda words: words.sides.values())},
    heads=[Phrase("any {name}", among=Among.SIDE)],
)
SIGNS = [
    *(Phrase(f"{{watched}} {sign}", sign=sign) for sign in Sign),
    Phrase("{any} fire", sign=Sign.FIRES),
    Phrase("{any} are down", sign=Sign.DOWN),
    Phrase("{any} are in sight", sign=Sign.IN_SIGHT),
]
MOMENT: Form = Form(
    "moments",
    Moment(),
    {
        "time": _time("seconds"),
        "delay": replace(_time("seconds"), add=lambda old, more: quantities.bounded(old + more)),
        "mark": slots.name("mark", slots.known_mark, lambda words: words.marks.values(), stranger=None),
        "unknown": slots.name("mark", lambda words, text: None, lambda words: (), slots.unknown_mark),
        "who": person("who"),
        "known": person("who", stranger=None),
        "step": replace(pattern("step", r"\d{1,6}", int, (), lambda number: str(number or "")), offers=_step_numbers),
        "shot": replace(_count("shot", "a shot's number"), offers=_shot_numbers),
        "any": nested("watched", ANY_OF_A_SIDE),
        "watched": nested("watched", SOMEONE),
        "otherwise": FieldSlot("otherwise", _alternative, lambda moment, naming: MOMENT.spell(vars(moment), naming)),
        "deed": FieldSlot("like", _deeds, lambda step, naming: step.text, _their_steps),
        **{turn: _turn(turn, first=1) for turn in Turn},
        **{f"{turn}_ended": _turn(turn, first=0) for turn in Turn},
    },
    heads=[
        # "phase {phase}" and "round {round}"
        *(Phrase(f"{turn} {{{turn}}}", turn=turn) for turn in Turn),
        *(Phrase(f"the end of {turn} {{{turn}_ended}}", offered=False, turn=turn) for turn in Turn),
        Phrase("{time}", who=None, mark=None, sign=None, untimed=False),
        Phrase("{known}", step=None, like=None),
        Phrase("{mark}"),  # before the signs, since a mark may be called "Guard fires"
        Phrase("mark {mark}", offered=False),
        *SIGNS,
        Phrase("{who} step {step} shot {shot}"),
        Phrase("{who} step {step} done", offered=False, done=True),
        Phrase("{who} step {step}"),
        Phrase("{who} step ?", offered=False, step=DELETED_STEP),
        Phrase("{who} to finish firing", offered=False, like=ANY_ATTACK),
        Phrase("{who} to {deed}"),
        Phrase("{who}'s last step"),
        Phrase("{unknown}"),
    ],
    clauses=[Phrase("+ {delay}"), Phrase("or {otherwise}")],
)


def _without(form: Form, pattern: str) -> Form:
    """The form without one of its heads."""
    return replace(form, heads=[phrase for phrase in form.heads if phrase.pattern != pattern])


def _whole_move(move: Move) -> Move:
    """The move, refused if it lacks a distance or a speed that it needs."""
    if move.heading and move.open_ended and move.distance:
        move = replace(move, heading=Heading(Way.TOWARD, move.heading.who))
    in_place = move.gait == Gait.DODGE and not move.heading
    if not (move.distance or move.open_ended or in_place):
        raise Mistake("this move does not say how far", 'Write, say, "move 12 ft", or "move to NAME".')
    if move.gait == Gait.DRIVE and not move.speed:
        raise Mistake("driving needs a distance and a speed", 'Write, say, "drive 300 m at 60 km/h".')
    return move


def _on_foot(move: Move) -> Move:
    """A move during which something else is done, which cannot be a drive."""
    if move.gait == Gait.DRIVE:
        raise Mistake("nothing can be done while driving (R3)", "Make it a step of its own, or give it to a passenger.")
    return _whole_move(move)


# Each verb of moving, alone and after "while", with the fields that it gives.
GAITS: dict[tuple[str, str], Said] = {
    ("advance", "advancing"): {"gait": Gait.MOVE, "heading": FORWARD, "speed": None},
    ("retreat", "retreating"): {"gait": Gait.MOVE, "heading": BACK, "speed": None},
    ("move", "moving"): {"gait": Gait.MOVE, "speed": None},
    ("walk", "walking"): {"gait": Gait.WALK, "speed": None},
    ("jog", "jogging"): {"gait": Gait.JOG, "speed": None},
    ("sprint", "sprinting"): {"gait": Gait.SPRINT, "speed": None},
    ("dodge", "dodging"): {"gait": Gait.DODGE, "speed": None},
    ("crawl", "crawling"): {"gait": Gait.MOVE, "going": ("belly crawl",), "speed": None},
    ("drive", "driving"): {"gait": Gait.DRIVE},
}
BEARINGS = [Phrase("forward", heading=FORWARD), Phrase("back", heading=BACK)]
MOVE = Form(
    "move",
    Move(Gait.MOVE, None),
    {
        "distance": _distance("distance"),
        **{way.name.lower(): slots.heading(way) for way in Way},
        "place": slots.place(),
        "speed": pattern("speed", ANY_UNIT, quantities.speed, ("30 km/h", "60 km/h", "30 mph")),
        "time": _price("price"),
        "going": slots.conditions("going", figures.hard_going()),
        "ground": slots.conditions("going", figures.hard_going(), rf"(?:the )?(?:{GOING})\b"),
    },
    heads=[Phrase(verb, **sets) for (verb, _), sets in GAITS.items()],
    clauses=[
        Phrase("{distance}"),
        Phrase("toward {toward}"),
        Phrase("away from {away}"),
        Phrase("to {to}"),
        Phrase("{place}"),
        *BEARINGS,
        Phrase("at {speed}"),
        Phrase("({time})"),
        Phrase("({going})"),
        Phrase("{ground}", offered=False),
    ],
    finish=_whole_move,
)
DOING = [Phrase(doing, offered=doing != "driving", **sets) for (_, doing), sets in GAITS.items()]
MOVING = replace(MOVE, heads=DOING, finish=_on_foot)
ON_THE_MOVE = Phrase("while {moving}")
MOVING_SLOT = nested("move", MOVING)
# What free text may not end in: a place in either of these, and a mark's label in the second.
ENDING = replace(
    MOVE, heads=[*BEARINGS, *DOING, *map(Phrase, ("away", "closer", "cover", "cover {place}"))], clauses=()
)
CUE = _without(_without(MOMENT, "{known}"), "{mark}")


def _aimed(shot: Shot) -> Shot:
    """The shot, refused if it gives no aim."""
    if not shot.aim:
        raise Mistake("this shot does not say how long to aim", 'Write, say, "aim 3 at NAME", or "snap shot at NAME".')
    return shot


SHOT_SLOTS = {
    "aim": _count("aim", "an aim", 1, 2, 3, 4, 5, 6, 8),
    "aim_time": pattern("aim", TIME, lambda text: quantities.price(text).actions, ()),
    "target": person("target", slots.one_target),
    "known": person("target", stranger=None),
    "side": slots.name("target", Vocabulary.side, lambda words: words.sides.values()),
    "times": _count("times", "a number of attacks", 2, 3, 4),
    "range": _distance("range"),
    "size": _count("burst_of", "a burst", 3, 5, 10),
    # A bare number in brackets is matched too, so that its missing % gets its own message.
    "chance": pattern("chance", f"{PERCENT}|{NUMBER}(?=\\))", quantities.chance, ("10%", "25%", "50%", "75%"), percent),
    # Any item in brackets that does not begin with a number.
    "condition": slots.conditions("conditions", figures.shot_conditions(), rf"(?!{NUMBER}){ITEM}"),
    "until": nested("until", MOMENT),
    "moving": MOVING_SLOT,
}
SHOT_CLAUSES = [
    Phrase("from {range}"),
    Phrase("({condition})"),
    Phrase("from the hip", offered=False, conditions=("from the hip",)),
    Phrase("(physical)", physical=True, burst=False),
    Phrase("(burst of {size})", burst=True, physical=False),
    Phrase("(burst)", burst=True, physical=False),
    Phrase("({chance})"),
    Phrase("or hold", hold=True),
]
SHOT = Form(
    "shoot",
    Shot("", aim=0),
    SHOT_SLOTS,
    heads=[
        Phrase("aim {aim} at {target}", verb=Verb.AIM, times=1),
        Phrase("snap shot at {target}", verb=Verb.SNAP, aim=1),
        Phrase("attack {target}", verb=Verb.ATTACK, aim=1),
        Phrase("shoot {known}", offered=False, verb=Verb.AIM, times=1),
        Phrase("fire a burst at {known}", offered=False, verb=Verb.AIM, times=1, burst=True),
        Phrase("stab {known}", offered=False, verb=Verb.ATTACK, aim=1, physical=True),
    ],
    clauses=[
        Phrase("with aim {aim}"),
        Phrase("for {aim} actions", offered=False),
        Phrase("{times} times"),
        Phrase("twice", offered=False, times=2),
        *SHOT_CLAUSES,
        ON_THE_MOVE,
    ],
    finish=_aimed,
)
STANDING_ORDER = replace(
    SHOT,
    heads=[
        Phrase("keep firing at the enemy", keep_firing=True, among=Among.ENEMY),
        Phrase("keep firing at any {side}", keep_firing=True, among=Among.SIDE),
        Phrase("keep firing at {target}", keep_firing=True),
    ],
    clauses=[Phrase("with aim {aim}"), *SHOT_CLAUSES, Phrase("until {until}")],
    finish=lambda shot: replace(shot, aim=shot.aim or 1),
)

GUN = replace(
    slots.name("gun", Vocabulary.gun, lambda words: [f"the {gun}" for gun in words.guns.values()], stranger=None),
    write=lambda gun, naming: f"the {naming(gun)}",
)
LOAD = Form(
    "weapons",
    Load(),
    {
        "count": _count("cartridges", "a number of cartridges", 1, 2, 3, 5, 6, 30),
        "gun": GUN,
        "time": _price("price"),
        "phase_time": _price("phase_price"),
        "moving": MOVING_SLOT,
    },
    heads=[
        Phrase("load 1 cartridge", offered=False, cartridges=1),
        Phrase("load {count} cartridges"),
        Phrase("reload", into_magazine=False, gun=None),
        Phrase("reload {gun}", offered=False, into_magazine=False),
        *(Phrase(f"reload the {gun}", offered=False, into_magazine=False, gun=gun) for gun in ("pistol", "rifle")),
    ],
    clauses=[
        Phrase("into a magazine", into_magazine=True),
        Phrase("({time})"),
        Phrase("({phase_time} in Phases)"),
        ON_THE_MOVE,
    ],
)


def _is_only_a_step(moment: Moment) -> bool:
    return moment.who is not None and not (moment.seconds or moment.otherwise)


WAIT = Form(
    "wait",
    Wait(),
    {
        "time": _time("seconds"),
        "someone": nested("until", _without(MOMENT, "{time}"), says=_is_only_a_step),
        "moment": nested("until", MOMENT),
    },
    heads=[Phrase("wait {time}", until=None), Phrase("wait for {someone}"), Phrase("wait until {moment}")],
)
MARK = Form(
    "mark",
    Mark(""),
    {"label": slots.label("label"), "time": _time("delay")},
    heads=[Phrase("mark {label}")],
    clauses=[Phrase("in {time}")],
)


def _in_actions(price: Price) -> str:
    """The price as text, if it is in Actions. A wait in seconds is another form."""
    return str(price) if price.unit == "actions" else ""


def write_uses(uses: frozenset[str]) -> str:
    return ", ".join(sorted(uses)) or "neither"


def _uses(item: str) -> frozenset[str]:
    """What an act uses, from an item in its brackets such as "hands and legs"."""
    parts = item.casefold().replace(" and ", " ").split()
    if not all(part in USES for part in parts):
        fix = "Give a time (3 s or 6 actions), then hands, legs or neither, and any effect, such as draws."
        raise Mistake(f'"{item}" is neither a time nor something that an act uses', fix)
    return frozenset().union(*(USES[part] for part in parts))


USES = {"hands": HANDS, "legs": LEGS, "both": HANDS | LEGS, "neither": frozenset[str]()}
ACT = Form(
    "acts",
    Act(""),
    {
        "act": slots.ACT,
        "gun": GUN,
        "time": _price("price"),
        "actions": pattern(
            "price", rf"{AMOUNT} ?(?:{ACTIONS})\b", quantities.price, ("1 action", "2 actions"), _in_actions
        ),
        "effect": choice("effect", {effect.value: effect for effect in Effect}),
        "uses": replace(pattern("uses", ITEM, _uses, USES, write_uses), add=operator.or_),
        "moving": MOVING_SLOT,
    },
    heads=[Phrase("{act}")],
    clauses=[Phrase("({time})"), Phrase("({uses})"), Phrase("({effect})"), ON_THE_MOVE],
)
# The acts that the grammar has words of its own for.
WORDED_ACT = replace(
    ACT,
    name="weapons",
    heads=[
        Phrase("draw {gun}", name=DRAW),
        Phrase("draw", name=DRAW, effect=Effect.DRAWS),
        Phrase("take cover", offered=False, name="take cover", effect=Effect.TAKES_COVER),
        # "wait 2 actions" is an Act and not a Wait: a Wait is in seconds, and an Action's length varies by combatant.
        Phrase("wait {actions}", name="wait"),
    ],
)
STEPS = (SHOT, STANDING_ORDER, MOVE, LOAD, WAIT, ACT, WORDED_ACT, MARK)


def form_of(kind: Act | Shot | Load | Wait | Mark | Move) -> Form:
    """The form that spells this act or move."""
    match kind:
        case Act():
            has_own_words = WORDED_ACT.spell(vars(kind), str)
            return WORDED_ACT if has_own_words else ACT
        case Shot(keep_firing=True):
            return STANDING_ORDER
        case Shot():
            return SHOT
        case Load():
            return LOAD
        case Wait():
            return WAIT
        case Mark():
            return MARK
        case Move():
            return MOVE
        case _:
            assert_never(kind)


def as_step(text: str, words: Vocabulary) -> Step | None:
    """The text as a step, or None if no form fits it."""
    reading = read(text, words, STEPS)
    if reading is None:
        return None
    value, said = reading
    if isinstance(value, Move):
        return Step(text, move=value)
    return Step(text, value, said.get("move"))


def _combat_actions(text: str) -> int:
    if text.startswith("+"):
        raise Mistake("an event gives the new number of Combat Actions, not the gain", "Write the total.")
    return quantities.whole(text, 0, MAX_ACTIONS, "Combat Actions")


def _signed(change: int) -> str:
    """A change to hit as text: +2, -1 or 0."""
    return f"{change:+}" if change else "0"


# The orders in an event: all the rest of the line, which event_reader.py then reads as steps.
ORDERS = FieldSlot("orders", lambda reader, at: [(reader.span(at), len(reader.text))], lambda text, naming: text)
# What is offered after "when". Any other moment is read there too, as "when" is a synonym of "at".
SIGN_FIRST = replace(MOMENT, heads=[Phrase("{mark}", offered=False), *SIGNS])
SHOT_FIGURES = {"aim": "aim", "chance": "chance", "range": "range", "size": "bursts of"}  # by slot
EVENT_SLOTS = {
    "who": slots.name("subject", Vocabulary.subject, lambda words: [*words.names.values(), *words.sides.values()]),
    "label": slots.label("subject"),
    "actions": pattern("actions", NUMBER, _combat_actions, ("2", "3", "4", "5")),
    "modifier": pattern("to_hit", NUMBER, quantities.to_hit, ("-1", "-2", "-4", "+2", "0"), _signed),
    "position": pattern("position", f"{DISTANCE}|{ANY_UNIT}", quantities.position, ("0 m", *DISTANCES)),
    "moment": nested("at", MOMENT),
    "cue": nested("at", _without(MOMENT, "{known}")),  # after "fires at", a bare name would look like a target
    "sign": nested("at", SIGN_FIRST, says=lambda moment: moment.sign),
    "orders": ORDERS,
    **changes.SLOTS,
    **{name: changes.slot_for(SHOT_SLOTS[name].field, SHOT_SLOTS[name], "figure") for name in SHOT_FIGURES},
}
AT = Phrase("at {moment}")
WHEN = Phrase("when {sign}")
EVENT = Form(
    "events",
    Event("", at=UNTIMED),
    EVENT_SLOTS,
    heads=[
        Phrase("{who} down", kind=EventKind.DOWN),
        Phrase("{who} out of sight", kind=EventKind.HIDE),
        Phrase("{who} in sight", kind=EventKind.SHOW),
        Phrase("{who} surrenders", kind=EventKind.SURRENDER),
        Phrase("{who} leaves", kind=EventKind.LEAVE),
        Phrase("{who} arrives", kind=EventKind.ARRIVE),
        Phrase("{who} appears", offered=False, kind=EventKind.ARRIVE, appears=True),
        Phrase("{who} back up", kind=EventKind.UP),
        Phrase("{who} drops the task", kind=EventKind.DROP),
        Phrase("{who} in cover", kind=EventKind.COVER),
        Phrase("{who} out of cover", kind=EventKind.UNCOVER),
        *(Phrase(f"{{who}} is {posture}", kind=EventKind.POSTURE, posture=posture) for posture in Posture),
        Phrase("{who} is placed at {position}", kind=EventKind.POSITION),
        Phrase("{who} has 1 action", offered=False, kind=EventKind.ACTIONS, actions=1),
        Phrase("{who} has {actions} actions", kind=EventKind.ACTIONS),
        Phrase("{who} has {modifier} to hit", kind=EventKind.TO_HIT),
        *(
            Phrase(f"{{who}} goes on with {words} {{{name}}}", kind=EventKind.GO_ON)
            for name, words in SHOT_FIGURES.items()
        ),
        *changes.PHRASES,
    ],
    clauses=[WHEN, AT],
)
MARK_EVENT = replace(EVENT, name="mark", heads=[Phrase("mark {label}", kind=EventKind.MARK)])
EVENTS = (
    EVENT,
    replace(EVENT, heads=[Phrase("{who} fires", kind=EventKind.FIRE)], clauses=[WHEN, Phrase("at {cue}")]),
    replace(
        EVENT,
        heads=[
            Phrase("{who} has new orders", kind=EventKind.NEW_ORDERS),
            Phrase("{who} has more orders", kind=EventKind.MORE_ORDERS),
            Phrase("{who} has urgent orders", kind=EventKind.URGENT_ORDERS),
        ],
        clauses=[WHEN, AT, Phrase(": {orders}")],
    ),
    MARK_EVENT,
)
