"""Rewriting the looser wordings that format 2 accepted into today's grammar.

These rules are frozen. They are tested against tests/cases/format-2-lines.jsonl: generated lines, each with what 0.2.0
read it as.
"""

import re
from collections.abc import Callable, Iterable

from rulescore.core.model.steps import Effect
from rulescore.core.model.words import name_key
from rulescore.core.notation.implied_effects import BETWEEN_DEEDS, BLADES, implied_effect, names_a_gun
from rulescore.core.notation.punctuation import QUOTED, brackets, is_quoted, matching, quote
from rulescore.core.notation.quantities import ACTIONS, AMOUNT, DISTANCE, NUMBER, PERCENT, TIME
from rulescore.core.notation.slots import GOING, PLACE
from rulescore.core.notation.vocabulary import Vocabulary

# Joins the words of a name while a line is reworded. Looking up a name ignores it, and a space in a pattern does not
# match it.
JOINER = "\N{NO-BREAK SPACE}"
AIM = rf"({AMOUNT})(?: ?(?:{ACTIONS}))?"
CHANCE = rf"(?:chance(?: of|:)? )?{PERCENT}(?: chance)?(?: to hit| each)?"
CARTRIDGES = "(?:cartridge|round|bullet|shell|shot)s?"
MAGAZINE = r"(?:(?:an?|the|his|her|their|my) )?(?:(?:new|fresh|full|spare) )?(?:magazine|mag|clip)s?"
# Looks ahead for the end of a clause: the end of the line, a comma, a bracket, or the start of another clause.
CLAUSE_ENDS = r"(?=$|,| ?\(| (?:with|from|at|for|or|and|then|in|while|until|till|twice|thrice|once|[x×]? ?\d))"
# Endings such as "until empty" and "until Guard falls". They are dropped, since firing stops then anyway.
REDUNDANT_UNTIL = r"(?:(?:the )?\w+ is )?(?:empty|out of amm\w+)|(?!.* to ).+ (?:down|falls)"
# Verbs of movement, each with its form after "while".
ING_FORMS = {verb: f"{verb}ing" for verb in ("walk", "sprint", "dash", "crawl", "go", "retreat")}
ING_FORMS |= {"move": "moving", "jog": "jogging", "dodge": "dodging", "run": "running", "advance": "advancing"}
MOVE = "|".join([*ING_FORMS, "drive", "pilot"])
MOVING = "|".join(ING_FORMS.values())
# What can be done during a move ("run while firing"), each with its plain verb.
PLAIN_FORMS = {"aiming": "aim", "firing": "fire", "shooting": "shoot", "attacking": "attack", "drawing": "draw"}
PLAIN_FORMS |= {"reloading": "reload", "loading": "load"}

# The parts of a move: the ground that it crosses, how far or fast it goes, and the words before someone's name.
# (?<![^ ,]) and (?![^ ,]) are word boundaries that allow only a space, a comma or an end of the text.
GROUND = (
    rf"(?i)(?<![^ ,])(?:(?:through|in|on|over|across|up|down|along|at) (?:the |an? )?({GOING})"
    r"|(uphill|downhill|low crouch|belly crawl|hands and knees))(?![^ ,])"
)
MEASURE = rf"(?i)(?<![^ ,])(?:at {NUMBER} ?\S*[hs]\b|(?:for )?{DISTANCE}\.?)"
HEADING = "(?:back |away )?from|towards?|closer to|(?:up |over |back )?to|at|after"

# Each entry is a pattern and its replacement, and they are applied in order. In the patterns, (?<=[(,]) and (?=[,)])
# enclose one item in brackets, and (?![^(]*\)) means outside brackets.
SHOTS = (
    # The verb.
    (r"^(?:take |fire )?(?:an? )?snap[ -]?(?:shot|shoot|fire) (?:at )?", "snap shot at "),
    (rf"^aim(?: for)? ?{AIM} ?(?:at|on) ", r"aim \1 at "),
    (r"^(?:(?:fire|shoot) )?(?:an? )?(?:\w+ )?burst (?:at|on) (.+)", r"shoot \1 (burst)"),
    (r"^(?:(?:take )?aim|shoot|(?:open )?fire|take a shot)(?: at| on)? (?!\S+ at )", "shoot "),
    (r"^swing ", "stab "),
    (r"^(?:keep(?: on)?|continue|carry on) (?:firing|shooting|attacking)(?: (?:at|on))? ", "keep firing at "),
    (r"^keep firing at bursts(?: at| on)? (.+)", r"keep firing at \1 (burst)"),
    (
        r"^keep firing at (?:the |any |an |the nearest )?(?:foes?|hostiles?|anyone|anybody)\b",
        "keep firing at the enemy",
    ),
    (r",? (?:and then|and|then) (?:fire|shoot)\b", ""),
    # The chance, bursts, aim, number of shots, stance, blades and range.
    (rf"(?<=[(,]) ?{CHANCE}(?=[,)])", r" \1%"),
    (rf"(?<![,(]) (?:(?:with|at) (?:an? )?)?{CHANCE}(?![^(]*\))", r" (\1%)"),
    (r" (?:with a burst|in bursts)\b", " (burst)"),
    (r"(?<=[(,]) ?(?:an? )?bursts?(?=[,)])", " burst"),
    (rf"(?<=[(,]) ?(?:aim {AIM}|({AMOUNT}) ?(?:{ACTIONS}))(?=[,)])", r" aim \1\2"),
    (rf"(?<![,(]) (?:for|with(?: an)? aim(?: of)?|aim(?:ing)?) {AIM}{CLAUSE_ENDS}(?![^(]*\))", r" with aim \1"),
    (r" once\b", " 1 times"),
    (r" thrice\b", " 3 times"),
    (r"(?<![,(]) (?:(?:while )?(from the hip)|while (standing|kneeling|prone))(?![^(]*\))", r" (\1\2)"),
    (rf" with (?:\w+ ){{0,2}}(?:{'|'.join(BLADES)})\b", " (physical)"),
    (rf"({DISTANCE}) away\b", r"\1"),
    (rf"\(((?:[^()]*\D,)?) ?({DISTANCE})((?:,[^()]*)?)\)", r"from \2 (\1\3)"),
    # If a line gave two ranges or two counts, the first was used, so drop the second.
    (rf"( (?:from|at) {DISTANCE}.*) (?:from|at) {DISTANCE}", r"\1"),
    (rf"( (?:{AMOUNT} times|twice|x\d+).*) (?:{AMOUNT} times|twice|x\d+)", r"\1"),
    # Remove the stray commas and empty brackets that the rules above leave.
    (r"(?<=\() ?,|,(?=[,)])| \(\)", ""),
)
LOADS = (
    (rf"^(?:(?:re)?load|fill) (?:(.+) )?with ({AMOUNT}) ?{CARTRIDGES}", r"load \2 cartridges into \1"),
    (rf"^(?:re)?load ?({AMOUNT}) ?(?:more )?{CARTRIDGES}", r"load \1 cartridges"),
    (rf"(?<=cartridges) in(?:to)? {MAGAZINE}(?= ?\(|$)", " into a magazine"),
    (r"(?<=cartridges) in(?:to)? (?!a magazine)[^(]*", " "),
    (rf"^(?:(?:change|swap|switch|replace|insert|reload|slap in|put in) {MAGAZINE}|mag(?:azine)? change)", "reload"),
)
MOMENTS = (
    (rf"^wait (?={TIME} after )", "wait until "),
    (rf"(?<= )({TIME}) after (.+?)(?=:|$)", r"\2 + \1"),
    (r"(?<= )(?:the )?start(?=$| ?[+:])", "phase 1"),
    (r"(?:['’]s)?,? (?:last step|is done|finishes|to finish)(?=$| ?[+:])", "'s last step"),
    (r"['’]s shot(?=$| ?[+:])", " fires"),
)
# Today's words for each event, with a pattern for the old ones.
EVENTS = {
    "out of sight": "out of (?:sight|view)|hides|disappears|vanishes",
    "in sight": "(?:back )?in(?:to)? (?:sight|view)|reappears",
    "appears": "appears|shows up",
    "down": "down",
    "arrives": "arrives|enters|joins(?: the fight)?",
    "drops the task": "drops (?:the )?task",
    "in cover": "in(?:to)? cover|behind cover|(?:takes|reaches) cover",
    "out of cover": "out of cover|(?:leaves|breaks|loses) cover",
    "back up": "back up|up again|back in the fight|recovers",
    "is standing": "standing|stands(?: up)?",
    "is kneeling": "kneeling|kneels",
    "is prone": "(?:drops |falls |knocked )?prone",
    r"is placed at \1": f"(?:placed at|moved to|moves to|at) ({DISTANCE})",
    r"has \1 actions": rf"(?:has|drops to) ({NUMBER}) ?(?:{ACTIONS})",
    r"\1": "((?:has|gets) (?:new|more) orders|fires)",
}
# The row of the action table that gave the cost of an act with such an effect, if it had no time of its own.
ROWS = {
    Effect.DRAWS: "draw a pistol",
    Effect.DRAWS_BLADE: "draw a knife",
    Effect.STANDS: "stand up from prone",
    Effect.GOES_PRONE: "go prone",
    Effect.KNEELS: "kneel",
    Effect.BRACES: "brace a weapon",
    Effect.DUCKS: "duck",
    Effect.LOOKS: "look around cover",
    Effect.TAKES_STANCE: "take a firing stance",
}
# Exceptions to ROWS, by the effect and the act's first word.
ROWS_BY_VERB = {
    (Effect.DRAWS, "unsling"): "unsling a weapon",
    (Effect.DRAWS, "pick"): "pick up a weapon",
    (Effect.DRAWS, "grab"): "grab a slung weapon",
    (Effect.STOWS, "sling"): "sling a weapon",
    (Effect.STOWS, "set"): "set down a weapon",
}


def implied_row(name: str, carried: Iterable[str]) -> str | None:
    """The row that gave the cost of a single deed that had no time of its own."""
    effect = implied_effect(name, carried)
    if effect is None or re.search(BETWEEN_DEEDS, name, re.IGNORECASE):
        return None
    verb = name.split()[0].casefold()
    return ROWS_BY_VERB.get((effect, verb)) or ROWS.get(effect)


def _tidy(text: str) -> str:
    return re.sub(" +", " ", text).strip()


def _rewritten(text: str, rewrites: Iterable[tuple[str, str]]) -> str:
    for old, new in rewrites:
        text = re.sub(old, new, text, flags=re.IGNORECASE)
    return _tidy(text).replace("( ", "(")


def with_names_hidden(reword: Callable[[str, Vocabulary], str], text: str, words: Vocabulary) -> str:
    """What `reword` makes of the text, with each combatant's name standing as one word meanwhile.

    So the name "Man with a knife" is not taken for a physical attack.
    """
    named = [name for name in words.names.values() if " " in name and name.casefold() in text.casefold()]
    for name in sorted(named, key=len, reverse=True):
        text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", lambda match: match[0].replace(" ", JOINER), text)
    return reword(text, words).replace(JOINER, " ")


def _names(words: Vocabulary, text: str) -> str:
    """A pattern for the combatants who may be named in this text."""
    named = [name.replace(" ", JOINER) for name in words.names.values() if name_key(name) in name_key(text)]
    return "|".join([*map(re.escape, sorted(named, key=len, reverse=True)), QUOTED])


def _as_an_order(deed: str) -> str:
    """A deed with its verb in the imperative: "kick open a door" for "kicks open a door"."""
    verb, _, rest = deed.removeprefix("has ").partition(" ")
    # Strip -es, -s, -ed or -ing. The next lines restore an "e" that went with it.
    stem = re.sub(r"(?:(?<=[osh])es|s|ed|ing)$", "", verb)
    if f"{stem}e" in ("fire", "move", "dodge", "take", "drive"):
        stem += "e"
    return f"{stem} {rest}".strip()


def moment(text: str, words: Vocabulary) -> str:
    """The text with any moment in it reworded: "until Guard fires" becomes "until Guard to fire"."""

    def awaited(match: re.Match[str]) -> str:
        up_to_the_name, deed = match.groups()
        return f"{up_to_the_name} to {_as_an_order(deed.strip())} "

    text = _rewritten(text, MOMENTS)
    someone = rf"(?:for|on|until|till?|at) (?:the )?(?:{_names(words, text)})"
    text = re.sub(rf"(?i)\b({someone}) (?!to |step|\+|with |or )([a-z][^+:]*)", awaited, text)
    return _tidy(text).replace(" :", ":")


def shot(text: str, words: Vocabulary) -> str:
    """A shot or a standing order in today's words."""

    def without_the_gun(clause: re.Match[str]) -> str:
        return "" if names_a_gun(clause[1], words.guns.values()) else clause[0]

    text, _, until = text.replace(" till ", " until ").partition(" until ")
    # A shot's own clauses might come after its "until".
    clauses = re.search(r"(?i),? with (?:an )?aim .*| ?\([^()]*(?:%|burst)[^()]*\)$", until)
    if clauses and " to " not in until:
        text += clauses[0]
        until = until[: clauses.start()]
    text = re.sub(rf"(?i) with (?!aim|an aim)(\S+(?: \S+)??){CLAUSE_ENDS}", without_the_gun, text)
    text = _rewritten(text, SHOTS)
    standing_order = matching(rf"keep firing at (?:the )?(.+?){CLAUSE_ENDS}.*", text)
    if standing_order and not words.known(standing_order[1]) and words.side(standing_order[1]):
        text = f"keep firing at any {text[standing_order.start(1) :]}"
    if not until or matching(REDUNDANT_UNTIL, until):
        return text
    return f"{text} {moment(f'until {until}', words)}"


def load(text: str, words: Vocabulary) -> str:
    """A load or reload in today's words, or "" if the text is not one."""
    reloading = matching(r"(?:(?:re-?)?load(?: up)?|top (?:up|off)(?= ))(?: ([^(]+?))?( ?\(.*)?", text)
    reworded = _rewritten(text, LOADS)
    if reloading and "cartridges" not in reworded:
        what, terms = reloading.groups(default="")
        if not what or names_a_gun(what, words.guns.values()):
            return f"reload{terms}"
    if matching(r"(?:re)?load\b.*", reworded):
        return reworded
    return ""


def move(text: str, words: Vocabulary) -> str:
    """A move in today's words. Empty if the text is not a move.

    Unless it named a combatant, a move changed no range: so where it went becomes a label, and "advance" is "move".
    """
    head, items = brackets(text)
    match = matching(rf"(?:belly[ -](?=crawl))?({MOVE}|{MOVING})(?![^\W\d]) ?(.*)", head)
    if not match:
        return ""
    verb, rest = match.groups()
    items = [after_a_word or alone for after_a_word, alone in re.findall(GROUND, rest)] + items
    rest = re.sub(GROUND, "", rest)
    measures = " ".join(re.findall(MEASURE, rest))
    destination = _tidy(re.sub(MEASURE, "", rest)).strip(", ")
    if destination and not is_quoted(destination):
        if not matching(rf"(?:{PLACE}|back|forward|ahead|closer).*", destination):
            return ""
        heading = matching(rf"(?:{HEADING}) (.+)", destination)
        names_someone = heading and (words.known(heading[1]) or is_quoted(heading[1]))
        if not names_someone:
            destination = quote(destination)
    verb = _rewritten(verb, [("(?:advanc|retreat|go)ing", "moving"), ("advance|retreat|go", "move")])
    if "hands and knees" in map(str.casefold, items):
        verb = verb.casefold().replace("crawling", "moving").replace("crawl", "move")
    return _tidy(f"{verb} {measures} {destination} ({', '.join(items)})").removesuffix(" ()")


def on_the_move(text: str) -> tuple[str, str]:
    """Splits a step into what is done and the move that it is done during, which is "" if there is none."""
    # Clauses that follow the move but belong to the shot: its range, its chance, and "or hold".
    trailing = rf"(?: from {NUMBER}.*)?(?: ?\([^()]*%[^()]*\))?(?:,? or hold)?"
    # Such as "shoot Guard while running 10 ft".
    match = matching(rf"(?!wait)(.+) while ((?:{MOVING})(?![a-z]).*?)({trailing})", text)
    if match:
        deed, moving, more_of_the_deed = match.groups()
        return deed + more_of_the_deed, moving
    # Such as "run 10 ft while shooting Guard".
    match = matching(rf"({'|'.join(ING_FORMS)})\b(.*) while ({'|'.join(PLAIN_FORMS)})\b(.*)", text)
    if match:
        gait, destination, doing, what = match.groups()
        return PLAIN_FORMS[doing.casefold()] + what, ING_FORMS[gait.casefold()] + destination
    return text, ""


def event(text: str, words: Vocabulary) -> str:
    """An event without its orders, in today's words."""
    text = text.removesuffix(".")
    when = r" (?:at|when|after|in(?= phase| round)) "
    text = re.sub(r"(?i) after (?=(?:phase|round) ?\d)", " at the end of ", text)
    for new, old in EVENTS.items():
        for verb in re.finditer(rf"(?i) (?:is |goes |comes |gets )?(?:{old}){when}", text):
            who = text[: verb.start()]
            if words.known(who):
                at = moment(f"at {text[verb.end() :]}", words)
                return f"{who} {verb.expand(new)} {at}"
    label, at, moment_text = text.rpartition(" at ")
    if not at:
        return text
    return f"{label} {moment(at + moment_text, words)}"
