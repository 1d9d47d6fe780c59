"""Writing the notation, for steps and events that an edit has changed."""

from dataclasses import replace

from ..rules.clock import TURN_SECONDS
from ..rules.scenario import DELETED_STEP, Event
from ..rules.steps import Act, Cost, Load, Moment, Move, Shot, Step, Wait
from ..rules.words import count, exact
from .event_notation import EVENT_WORDS
from .notation import GAITS


def _bracketed(*items: object) -> str:
    shown = [str(item) for item in items if item]
    return f" ({', '.join(shown)})" if shown else ""


def _uses(uses: frozenset[str] | None) -> list[str]:
    return [] if uses is None else sorted(uses) or ["neither"]


def write_cost(cost: Cost) -> str:
    plain = cost.price.unit == "actions"
    return ", ".join([exact(cost.price.amount) if plain else str(cost.price), *_uses(cost.uses)])


def write_moment(moment: Moment) -> str:
    if moment.who is None:
        if moment.turn and moment.seconds % TURN_SECONDS[moment.turn] == 0:
            return f"{moment.turn} {moment.seconds // TURN_SECONDS[moment.turn] + 1}"
        return f"{exact(moment.seconds)} s"
    text = moment.who
    if moment.like:
        text += f" to {moment.like.text}"
    elif moment.step is not None:
        text += f" step {'?' if moment.step == DELETED_STEP else moment.step}"
    return f"{text} + {exact(moment.seconds)} s" if moment.seconds else text


def _move(move: Move, verb: str) -> str:
    parts = [verb, move.distance, move.speed and f"at {move.speed}"]
    return " ".join(str(part) for part in parts if part) + _bracketed(*move.going, move.price)


def _shot(shot: Shot) -> str:
    text = {"aim": f"aim {shot.aim} at", "snap shot": "snap shot at"}.get(shot.verb, "attack")
    text += f" {shot.target}" + (f" {shot.times} times" if shot.times > 1 else "")
    text += f" from {shot.range}" if shot.range else ""
    return text + _bracketed(*shot.conditions, shot.physical and "physical") + " or hold" * shot.hold


def _act(step: Step) -> str:
    match step.act:
        case Act(name, price, uses):
            return name + _bracketed(price, *_uses(uses))
        case Shot() as shot:
            return _shot(shot)
        case Load(cartridges, into_magazine, price):
            text = f"load {count(cartridges, 'cartridge')}" if cartridges else "reload"
            return text + " into a magazine" * into_magazine + _bracketed(price)
        case Wait(None, seconds):
            return f"wait {exact(seconds)} s"
        case Wait(until) if until:
            return f"wait {'for' if until.who and not until.seconds else 'until'} {write_moment(until)}"
    return step.text


def respell(step: Step) -> Step:
    """The step, with text to match what it now means."""
    if step.move is None:
        return replace(step, text=_act(step))
    if step.act is None:
        return replace(step, text=_move(step.move, step.move.gait))
    return replace(step, text=f"{_act(step)} while {_move(step.move, GAITS[step.move.gait])}")


def respell_event(event: Event) -> Event:
    if event.unread:
        return event
    if event.kind == "mark":
        head = f"mark {event.subject}"
    else:
        head = f"{event.subject} {EVENT_WORDS.get(event.kind) or 'has ' + count(event.actions, 'action')}"
    orders = f": {'; '.join(step.text for step in event.steps)}" if event.steps else ""
    return replace(event, text=f"{head} at {write_moment(event.at)}{orders}")
