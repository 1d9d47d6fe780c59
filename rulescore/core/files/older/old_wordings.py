"""Looser wordings that format 2 took, each with the grammar's words for it. They are applied in order."""

import re
from collections.abc import Callable, Iterable

from rulescore.core.model.words import name_key
from rulescore.core.notation.implied_effects import BLADES, names_a_gun
from rulescore.core.notation.punctuation import QUOTED, brackets, is_quoted, matching, quote
from rulescore.core.notation.quantities import ACTIONS, AMOUNT, DISTANCE, NUMBER, PERCENT, TIME
from rulescore.core.notation.slots import GOING, PLACE
from rulescore.core.notation.vocabulary import Vocabulary

JOINER = "\N{NO-BREAK SPACE}"  # which names are matched without, and no pattern here matches
AIM = rf"({AMOUNT})(?: ?(?:{ACTIONS}))?"
CHANCE = rf"(?:chance(?: of|:)? )?{PERCENT}(?: chance)?(?: to hit| each)?"
CARTRIDGES = "(?:cartridge|round|bullet|shell|shot)s?"
MAGAZINE = r"(?:(?:an?|the|his|her|their|my) )?(?:(?:new|fresh|full|spare) )?(?:magazine|mag|clip)s?"
CLAUSE_ENDS = r"(?=$|,| ?\(| (?:with|from|at|for|or|and|then|in|while|until|till|twice|thrice|once|[x×]? ?\d))"
GOES_WITHOUT_SAYING = r"(?:(?:the )?\w+ is )?(?:empty|out of amm\w+)|(?!.* to ).+ (?:down|falls)"
DOING = {verb: f"{verb}ing" for verb in ("walk", "sprint", "dash", "crawl", "go", "retreat")}
DOING |= {"move": "moving", "jog": "jogging", "dodge": "dodging", "run": "running", "advance": "advancing"}
MOVE, MOVING = "|".join([*DOING, "drive", "pilot"]), "|".join(DOING.values())
MEANWHILE = {"aiming": "aim", "firing": "fire", "shooting": "shoot", "attacking": "attack", "drawing": "draw"}
MEANWHILE |= {"reloading": "reload", "loading": "load"}

SHOTS = (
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
    # Of two ranges or two counts, the first won.
    (rf"( (?:from|at) {DISTANCE}.*) (?:from|at) {DISTANCE}", r"\1"),
    (rf"( (?:{AMOUNT} times|twice|x\d+).*) (?:{AMOUNT} times|twice|x\d+)", r"\1"),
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


def _tidy(text: str) -> str:
    return re.sub(" +", " ", text).strip()


def _rewritten(text: str, rewrites: Iterable[tuple[str, str]]) -> str:
    for old, new in rewrites:
        text = re.sub(old, new, text, flags=re.IGNORECASE)
    return _tidy(text).replace("( ", "(")


def with_names_hidden(reword: Callable[[str, Vocabulary], str], text: str, words: Vocabulary) -> str:
    """Each combatant's name stands as one word meanwhile, so that "Man with a knife" is no physical attack."""
    named = [name for name in words.names.values() if " " in name and name.casefold() in text.casefold()]
    for name in sorted(named, key=len, reverse=True):
        text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", lambda found: found[0].replace(" ", JOINER), text)
    return reword(text, words).replace(JOINER, " ")


def _names(words: Vocabulary, text: str) -> str:
    """A pattern for the combatants who may be named in this text."""
    named = [name.replace(" ", JOINER) for name in words.names.values() if name_key(name) in name_key(text)]
    return "|".join([*map(re.escape, sorted(named, key=len, reverse=True)), QUOTED])


def as_an_order(deed: str) -> str:
    """ "kicks open a door" and "has fired" as "kick open a door" and "fire"."""
    verb, _, rest = deed.removeprefix("has ").partition(" ")
    stem = re.sub(r"(?:(?<=[osh])es|s|ed|ing)$", "", verb)
    whole = next((each for each in ("fire", "move", "dodge", "take", "drive") if each == f"{stem}e"), stem)
    return f"{whole} {rest}".strip()


def moment(text: str, words: Vocabulary) -> str:
    """Any moment in it, which follows "wait for", "until" or "at"."""
    text = _rewritten(text, MOMENTS)
    told = (
        rf"(?i)\b((?:for|on|until|till?|at) (?:the )?(?:{_names(words, text)})) (?!to |step|\+|with |or )([a-z][^+:]*)"
    )
    return _tidy(re.sub(told, lambda found: f"{found[1]} to {as_an_order(found[2].strip())} ", text)).replace(" :", ":")


def shot(text: str, words: Vocabulary) -> str:
    def without_the_gun(clause: re.Match[str]) -> str:
        return "" if names_a_gun(clause[1], words.guns.values()) else clause[0]

    text, _, when = text.replace(" till ", " until ").partition(" until ")
    clauses = re.search(r"(?i),? with (?:an )?aim .*| ?\([^()]*(?:%|burst)[^()]*\)$", when)
    if clauses and " to " not in when:
        text, when = text + clauses[0], when[: clauses.start()]
    text = _rewritten(re.sub(rf"(?i) with (?!aim|an aim)(\S+(?: \S+)??){CLAUSE_ENDS}", without_the_gun, text), SHOTS)
    whom = matching(rf"keep firing at (?:the )?(.+?){CLAUSE_ENDS}.*", text)
    if whom and not words.known(whom[1]) and words.side(whom[1]):
        text = f"keep firing at any {text[whom.start(1) :]}"
    return text if not when or matching(GOES_WITHOUT_SAYING, when) else f"{text} {moment(f'until {when}', words)}"


def load(text: str, words: Vocabulary) -> str:
    reloading = matching(r"(?:(?:re-?)?load(?: up)?|top (?:up|off)(?= ))(?: ([^(]+?))?( ?\(.*)?", text)
    text_now = _rewritten(text, LOADS)
    if reloading and "cartridges" not in text_now and names_a_gun(reloading[1] or "gun", words.guns.values()):
        return f"reload{reloading[2] or ''}"
    return text_now if matching(r"(?:re)?load\b.*", text_now) else ""


def move(text: str, words: Vocabulary) -> str:
    """Unless it named a combatant, a move changed no range: so its words become a label, and "advance" is "move"."""
    head, items = brackets(text)
    if not (found := matching(rf"(?:belly[ -](?=crawl))?({MOVE}|{MOVING})(?![^\W\d]) ?(.*)", head)):
        return ""
    bare = "uphill|downhill|low crouch|belly crawl|hands and knees"
    ground = (
        rf"(?i)(?<![^ ,])(?:(?:through|in|on|over|across|up|down|along|at) (?:the |an? )?({GOING})|({bare}))(?![^ ,])"
    )
    items = [led_in or alone for led_in, alone in re.findall(ground, found[2])] + items
    measure = rf"(?i)(?<![^ ,])(?:at {NUMBER} ?\S*[hs]\b|(?:for )?{DISTANCE}\.?)"
    rest = re.sub(ground, "", found[2])
    whither = _tidy(re.sub(measure, "", rest)).strip(", ")
    someone = matching(r"(?:(?:back |away )?from|towards?|closer to|(?:up |over |back )?to|at|after) (.+)", whither)
    if whither and not matching(rf"(?:{PLACE}|back|forward|ahead|closer).*|{QUOTED}", whither):
        return ""
    if whither and not is_quoted(whither) and not (someone and (words.known(someone[1]) or is_quoted(someone[1]))):
        whither = quote(whither)
    verb = re.sub("(?i)(?:advanc|retreat|go)(ing)?e?", lambda old: "moving" if old[1] else "move", found[1])
    if "hands and knees" in map(str.casefold, items):
        verb = verb.casefold().replace("crawling", "moving").replace("crawl", "move")
    return _tidy(f"{verb} {' '.join(re.findall(measure, rest))} {whither} ({', '.join(items)})").removesuffix(" ()")


def on_the_move(text: str) -> tuple[str, str]:
    """What is done, and any move that it is done during."""
    trailing = rf"(?: from {NUMBER}.*)?(?: ?\([^()]*%[^()]*\))?(?:,? or hold)?"
    if found := matching(rf"(?!wait)(.+) while ((?:{MOVING})(?![a-z]).*?)({trailing})", text):
        return found[1] + found[3], found[2]
    if found := matching(rf"({'|'.join(DOING)})\b(.*) while ({'|'.join(MEANWHILE)})\b(.*)", text):
        return MEANWHILE[found[3].casefold()] + found[4], DOING[found[1].casefold()] + found[2]
    return text, ""


def event(text: str, words: Vocabulary) -> str:
    """Without its orders."""
    text = text.removesuffix(".")
    when = r" (?:at|when|after|in(?= phase| round)) "
    text = re.sub(r"(?i) after (?=(?:phase|round) ?\d)", " at the end of ", text)
    for new, old in EVENTS.items():
        for verb in re.finditer(rf"(?i) (?:is |goes |comes |gets )?(?:{old}){when}", text):
            if words.known(text[: verb.start()]):
                return f"{text[: verb.start()]} {verb.expand(new)} {moment(f'at {text[verb.end() :]}', words)}"
    label, at, moment_text = text.rpartition(" at ")
    return f"{label} {moment(at + moment_text, words)}" if at else text
