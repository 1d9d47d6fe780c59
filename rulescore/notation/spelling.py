"""Writing the notation, for steps and events that a form has built or an edit has changed.

Each is spelled plainly if that reads back as the same value, and otherwise with its names in quotes.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..model.clock import TURN_SECONDS
from ..model.scenario import DELETED_STEP, Event, EventKind
from ..model.steps import Act, Among, Load, Moment, Move, Shot, Step, Unread, Verb, Wait
from ..model.words import count, exact, percent
from .events import EVENT_WORDS, read_event
from .moves import DOING
from .phrases import bracketed, quote
from .steps import read_step
from .terms import write_uses
from .vocabulary import Vocabulary

Naming = Callable[[str], str]  # `str` or `quote`


def _phrase(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def write_moment(moment: Moment, name: Naming = str) -> str:
    if moment.who is None:
        if moment.turn and moment.seconds % TURN_SECONDS[moment.turn] == 0:
            return f"{moment.turn} {moment.seconds // TURN_SECONDS[moment.turn] + 1}"
        return f"{exact(moment.seconds)} s"
    text = name(moment.who)
    if moment.like:
        text += f" to {moment.like.text}"
    elif moment.step is not None:
        text += f" step {'?' if moment.step == DELETED_STEP else moment.step}"
    return f"{text} + {exact(moment.seconds)} s" if moment.seconds else text


def _move(move: Move, verb: str, name: Naming) -> str:
    speed = f"at {move.speed}" if move.speed else ""
    label = name(move.label) if move.label else ""
    if move.heading:
        label = f"{move.heading.way} {name(move.heading.who)}"
    return _phrase(verb, move.distance, label, speed) + bracketed(*move.going, move.price)


def _shot(shot: Shot, name: Naming) -> str:
    verbs = {Verb.AIM: f"aim {shot.aim} at", Verb.SNAP: "snap shot at", Verb.ATTACK: "attack"}
    text = f"{verbs[shot.verb]} {name(shot.target)}"
    if shot.keep_firing:
        whom = {Among.ONE: name(shot.target), Among.SIDE: f"any {name(shot.target)}", Among.ENEMY: "the enemy"}
        text = f"keep firing at {whom[shot.among]} with aim {shot.aim}"
    if shot.times > 1:
        text += f" {shot.times} times"
    if shot.range:
        text += f" from {shot.range}"
    chance = "" if shot.chance is None else percent(shot.chance)
    text += bracketed(*shot.conditions, "physical" if shot.physical else "", "burst" if shot.burst else "", chance)
    if shot.hold:
        text += " or hold"
    return f"{text} until {write_moment(shot.until, name)}" if shot.until else text


def _load(load: Load) -> str:
    text = f"load {count(load.cartridges, 'cartridge')}" if load.cartridges else "reload"
    if load.into_magazine:
        text += " into a magazine"
    return text + bracketed(load.price, f"{load.phase_price} in Phases" if load.phase_price else "")


def _wait(wait: Wait, name: Naming) -> str:
    if wait.until is None:
        return f"wait {exact(wait.seconds)} s"
    joint = "for" if wait.until.who and not wait.until.seconds else "until"
    return f"wait {joint} {write_moment(wait.until, name)}"


def _step(step: Step, name: Naming) -> str:
    match step.act:
        case Act() as act:
            text = name(act.name) + bracketed(act.price, *write_uses(act.uses), act.effect)
        case Shot() as shot:
            text = _shot(shot, name)
        case Load() as load:
            text = _load(load)
        case Wait() as wait:
            text = _wait(wait, name)
        case None if step.move:
            return _move(step.move, step.move.gait, name)
        case _:
            return step.text
    return f"{text} while {_move(step.move, DOING[step.move.gait], name)}" if step.move else text


def _named_in(moment: Moment | None) -> Iterator[str]:
    if moment and moment.who:
        yield moment.who
    if moment and moment.like:
        yield from named_in(moment.like)


def named_in(step: Step) -> Iterator[str]:
    """The combatants that a step refers to."""
    if step.target:
        yield step.target
    if step.move and step.move.heading:
        yield step.move.heading.who
    yield from _named_in(step.moment)


def means_the_same(one: Step, other: Step) -> bool:
    return (one.act, one.move) == (other.act, other.move)


def respell(step: Step, words: Vocabulary | None = None) -> Step:
    """The step, with text to match what it now means. A value that no text can mean comes back as `Unread`."""
    if isinstance(step.act, Unread):
        return step
    words = words or Vocabulary(named_in(step))
    plain = read_step(_step(step, str), words)
    whole = ";" not in plain.text or len(words.split_steps(plain.text)) == 1
    if whole and means_the_same(plain, step):
        return plain
    quoted = read_step(_step(step, quote), words)
    return plain if whole and (means_the_same(plain, quoted) or isinstance(quoted.act, Unread)) else quoted


def spelled(step: Step, words: Vocabulary) -> Step:
    """As `respell`, but the step keeps its own words if they mean it."""
    as_written = read_step(step.text, words)
    if isinstance(step.act, Unread) or means_the_same(as_written, step):
        return as_written
    return respell(step, words)


def _event(event: Event, name: Naming, orders: list[str]) -> str:
    if event.kind == EventKind.MARK:
        head = f"mark {name(event.subject)}"
    elif event.kind == EventKind.ACTIONS:
        head = f"{name(event.subject)} has {count(event.actions, 'action')}"
    elif event.kind == EventKind.POSTURE:
        head = f"{name(event.subject)} is {event.posture}"
    elif event.kind == EventKind.POSITION:
        head = f"{name(event.subject)} is placed at {event.position}"
    else:
        head = f"{name(event.subject)} {EVENT_WORDS[event.kind]}"
    at = event.at
    when = write_moment(at, name)
    if event.kind == EventKind.FIRE and at == Moment(who=at.who) and at.who:
        when += "'s last step"
    return f"{head} at {when}: {'; '.join(orders)}" if orders else f"{head} at {when}"


def _meaning(event: Event) -> Event:
    return replace(event, text="", steps=tuple(replace(step, text="") for step in event.steps))


def respell_event(event: Event, words: Vocabulary | None = None) -> Event:
    if event.unread:
        return event
    if words is None:
        subject = [] if event.kind == EventKind.MARK else [event.subject]
        words = Vocabulary([*subject, *_named_in(event.at), *(name for each in event.steps for name in named_in(each))])
    plain = read_event(_event(event, str, [spelled(step, words).text for step in event.steps]), words)
    if _meaning(plain) == _meaning(event):
        return plain
    quoted = read_event(_event(event, quote, [_step(step, quote) for step in event.steps]), words)
    return plain if _meaning(plain) == _meaning(quoted) else quoted
