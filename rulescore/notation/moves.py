"""Reading a move."""

import re
from functools import cache

from ..model import figures
from ..model.problems import Mistake
from ..model.steps import Gait, Heading, Move, StepKind, Way
from ..model.words import nearest, tidy
from . import quantities
from .lookalikes import or_only_time
from .phrases import Slip, brackets, is_quoted, literal, matching, quote, seal, unseal
from .quantities import DISTANCE, NUMBER, PRICE
from .terms import read_conditions, read_terms
from .verbs import after_a_name
from .vocabulary import Vocabulary

DOING = {
    "move": "moving",
    "walk": "walking",
    "jog": "jogging",
    "sprint": "sprinting",
    "dodge": "dodging",
    "drive": "driving",
    "pilot": "piloting",
    "run": "running",
    "dash": "dashing",
    "crawl": "crawling",
    "go": "going",
    "advance": "advancing",
    "retreat": "retreating",
}
GAITS = {gait.value: gait for gait in Gait} | {"pilot": Gait.DRIVE, "run": Gait.SPRINT, "dash": Gait.SPRINT}
WHITHER = (
    "to|towards?|away|from|into|in|inside|out|outside|across|along|around|round|behind|past|through|over|under|up|down"
    "|back|backwards?|forwards?|ahead|left|right|sideways|north|south|east|west|upstairs|downstairs|for|after|onto|at"
    "|closer|off"
)
OTHER_UNITS = r"paces?|steps?|squares?|spaces?|inch(?:es)?|miles?|mi|cm|fet|feat|mt|mtrs?|meteres?|yrds?"
NEEDS_NO_PREPOSITION = ("uphill", "downhill", "low crouch", "belly crawl", "hands and knees")


@cache
def _going_pattern() -> str:
    names = "|".join(condition.name for condition in figures.hard_going().values())
    led_in = rf"(?:through|in|on|over|across|up|down|along|at) (?:the |an? )?({names})"
    return rf"(?i)(?<![^ ,])(?:{led_in}|({'|'.join(NEEDS_NO_PREPOSITION)}))(?![^ ,])"


def _take_going(text: str) -> tuple[str, list[str]]:
    """The text without its hard going, and that going."""
    going = [led_in or bare for led_in, bare in re.findall(_going_pattern(), text)]
    return tidy(re.sub(_going_pattern(), "", text)).strip(", "), going


def _label(text: str) -> str:
    if not text or is_quoted(text):
        return literal(text)
    if re.search(r"(?i)[,;]|\b(?:and|then|while|before)\b", text):
        raise Mistake(f'"{text}" is more than where the move goes', "Write each thing that is done as its own step.")
    if timed := re.search(rf"(?i)(?:^| )(?:in|for) ({PRICE})$", text):
        fix = f'Write "({timed[1]})". Rounds go by the distance alone.'
        raise Slip("the time of a move needs brackets", fix, timed[0].strip(), [f"({timed[1]})"])
    if matching(NUMBER, text):
        raise Mistake("the distance has two numbers", 'Write one, such as "1.5 m".')
    close = nearest(text, [each.name for each in figures.hard_going().values()], cutoff=0.8)
    if close and not matching(r"(?:to|towards?) .*", text):
        raise Slip(f'"{text}" is not hard going as written', f'Did you mean "({close})"?', text, [f"({close})"])
    if not matching(rf"(?:{WHITHER})\b.*", text) or re.search(rf"(?i)(?<!\w){DISTANCE}", text):
        fix = 'Write, say, "move 12 ft to the door". The pace is in the verb: walk, jog or sprint.'
        raise Mistake(f'"{text}" does not say where the move goes', fix)
    return literal(text)


def _heading(text: str, has_distance: bool, words: Vocabulary) -> Heading | None:
    """None if the words name no combatant, and so are only a label (S3)."""
    if not (
        match := matching(r"(?:((?:back |away )?from)|(towards?|closer to)|(?:up |over |back )?to|at|after) (.+)", text)
    ):
        return None
    if not words.known(match[3]) and not is_quoted(match[3]):
        name, more = after_a_name(match[3], words)
        if name:
            right = text[: match.start(3)] + name
            fix = f'Write "{right}". For a place, put "{text}" in double quotes.'
            raise Slip(f'"{more}" is more than where the move goes', fix, text, [right])
        if close := nearest(match[3], words.names.values(), cutoff=0.8):
            rights = [text[: match.start(3)] + close, seal(quote(unseal(text)))]
            fix = f'Did you mean "{close}"? For a place, put "{text}" in double quotes.'
            raise Slip(f'no combatant called "{match[3]}"', fix, text, rights)
        return None
    toward = Way.TOWARD if has_distance or match[2] else Way.TO
    return Heading(Way.AWAY if match[1] else toward, words.name(match[3]))


def _lacks_distance(verb: str, rest: str) -> bool:
    """Whether this is a move all the same, and not an act such as "move the crate" or "go prone"."""
    if verb == "go":
        return bool(matching(rf"(?:{WHITHER})\b.*", rest)) and not matching(r"(?:through|over|for|off)\b.*", rest)
    return not rest or bool(matching(rf"(?:{WHITHER}|\w+ly|fast)\b.*|{PRICE}", rest))


def read_move(text: str, words: Vocabulary) -> Move | None:
    head, items = brackets(text)
    if not (match := matching(rf"(?:belly[ -](?=crawl))?({'|'.join(DOING)})(?![^\W\d]) ?(.*)", head)):
        return None
    verb = match[1].casefold()
    gait = GAITS.get(verb, Gait.MOVE)
    rest, going = _take_going(match[2])
    speed = None
    if gait == Gait.DRIVE and (driven := matching(rf"(.*) at ({NUMBER} ?\S*)(.*)", rest)):
        rest, speed = driven[1] + driven[3], quantities.speed(driven[2])

    if re.search(rf"(?i)(?<!up )\b(?:to|within|until) {DISTANCE}", rest):
        fix = 'Give the distance covered, as in "move 25 m toward NAME", or write "move to NAME".'
        raise or_only_time(StepKind.MOVE, f'"{rest}" says where the move ends, and not how far it goes', fix, text)
    distance = None
    if found := re.search(rf"(?i)(?:^| )(?:for )?({DISTANCE})\.?", rest):
        distance = quantities.distance(found[1])
        rest = tidy(f"{rest[: found.start()]} {rest[found.end() :]}").strip(", ")
    elif miswritten := matching(rf"({NUMBER}(?: ?(?:{OTHER_UNITS}))?)(?: (?:{WHITHER})\b.*)?", rest):
        distance = quantities.distance(miswritten[1])
    elif matching(rf"\S+(?: \S+)? (?:ft|feet|m|met(?:re|er)s|yards|hexes)(?: (?:{WHITHER})\b.*)?", rest):
        raise or_only_time(StepKind.MOVE, f'"{rest}" is not a distance', 'Write one in figures, such as "25 ft".', text)
    elif not _lacks_distance(verb, rest) and not words.known(rest):
        return None
    heading = _heading(rest, distance is not None, words)
    goes_to_someone = heading is not None and heading.way == Way.TO
    if distance is None and not goes_to_someone and (gait != Gait.DODGE or heading):
        why = f'"{head}" does not say how far, so the distance is missing'
        example = tidy(f"{verb} 12 ft {match[2]}")
        reaching = [re.sub(r"(?i)\b(?:towards?|closer to)\b", "to", text, count=1)] if heading else []
        raise or_only_time(StepKind.MOVE, why, f'Write, say, "{example}".', text, reaching)
    if gait == Gait.DRIVE and speed is None:
        raise Mistake("driving needs a distance and a speed", 'Write, say, "drive 300 m at 60 km/h".')

    times = [item for item in items if quantities.is_price(item)]
    going += [item for item in items if item not in times]
    if verb == "crawl" and "hands and knees" not in map(str.casefold, going):
        going.insert(0, "belly crawl")
    own = words.own_cost(text)
    return Move(
        gait=gait,
        distance=distance,
        going=read_conditions(going, figures.hard_going()),
        speed=speed,
        price=own.price if own else read_terms(times).price,
        label="" if heading else _label(rest),
        heading=heading,
    )
