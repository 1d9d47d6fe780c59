"""Numbers and their units, as people type them."""

import re
from contextlib import suppress
from fractions import Fraction

from rulescore.core.model.clock import TURN_SECONDS
from rulescore.core.model.problems import MAX_ACTIONS, MAX_SECONDS, Mistake
from rulescore.core.model.steps import Measure, Price
from rulescore.core.model.words import exact, listing, percent
from rulescore.core.notation.punctuation import matching

# A mixed number (1 1/2) or, with any sign: a fraction (14/3), digits with points or commas (2.5, 2,5, 1e-05),
# or a bare decimal (.5).
NUMBER = r"(?:\d+ \d+/\d+|[-+−]?(?:\d+/\d+|\d[\d.,]*(?:[eE][-+][0-2]\d)?|[.,]\d+))"
COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
IN_WORDS = {"half a": Fraction(1, 2), "a": Fraction(1), "an": Fraction(1)}
IN_WORDS |= {word: Fraction(value) for value, word in enumerate(COUNTING, 1)}
# A number in figures, or in words such as "three".
AMOUNT = rf"(?:{NUMBER}|(?:{'|'.join(IN_WORDS)})(?=[ ),]|$))"
MAX_COUNT = MAX_ACTIONS * MAX_SECONDS
MAX_DIGITS = 30
MAX_LENGTH = 1000  # characters in a number's text

# Each unit, with a pattern for its spellings. The first of each kind is the usual one.
DISTANCES = {
    "ft": "ft|foot|feet|'|’|′",
    "m": "m|metres?|meters?",
    "yd": "yds?|yards?",
    "km": "km|kilometres?|kilometers?",
    "hexes": "hex|hexes",
}
SPEEDS = {"km/h": "km/h|km/hr|kmh|kph", "mph": "mph", "m/s": "m/s"}
TIMES = {"s": "s|secs?|seconds?", "min": "mins?|minutes?", "phases": "phases?", "rounds": "rounds?"}
ACTIONS = "actions?|combat ?actions?|cas?"
PRICES = {"s": TIMES["s"], "actions": ACTIONS} | TIMES
SECONDS_IN = {"s": 1, "min": 60} | {f"{turn}s": length for turn, length in TURN_SECONDS.items()}

PERCENT = rf"({NUMBER}) ?(?:%|per ?cent)"
DISTANCE = rf"{AMOUNT} ?(?:{'|'.join(DISTANCES.values())})(?![\w/])"
TIME = rf"{AMOUNT} ?(?:{'|'.join(TIMES.values())})(?!\w)"
PRICE = rf"{AMOUNT} ?(?:{'|'.join(PRICES.values())})(?!\w)"


def any_number(text: str) -> Fraction:
    """The number in the text, without the limit on digits: a computed time may need more than a typed one."""
    text = text.strip()
    # Such as "1,500".
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text):
        thousands = text.replace(",", "")
        decimals = text.replace(",", ".")
        why = f'the comma in "{text}" could mark thousands or decimals'
        raise Mistake(why, f"Write {thousands} for thousands, or {decimals} for decimals.")
    if len(text) <= MAX_LENGTH and re.fullmatch(NUMBER, text):
        with suppress(ValueError, ZeroDivisionError):
            return sum(map(Fraction, text.replace(",", ".").replace("−", "-").split()), Fraction(0))
    raise Mistake(f'"{text[:40]}" is not a number', "Write it in figures, such as 5.")


def bounded(value: Fraction) -> Fraction:
    """The value, refused if it has too many digits.

    The limit is on the value and not on its text, so that whatever is accepted can be saved and read again.
    """
    if abs(value) > 10**MAX_DIGITS or value.denominator > 10**MAX_DIGITS:
        raise Mistake(f"a number is past the limit of {MAX_DIGITS} digits", "Round it.")
    return value


def number(text: str) -> Fraction:
    return bounded(any_number(text))


def whole(text: str, least: int, most: int, what: str) -> int:
    value = number(text)
    if value > most:
        raise Mistake(f"{what} of {text.strip()} is past the limit of {most}", f"Give {least} to {most}.")
    if value.denominator != 1 or value < least:
        raise Mistake(f"{what} cannot be {text.strip()}", f"Give a whole number from {least} to {most}.")
    return int(value)


def to_hit(text: str) -> int:
    return whole(text, -100, 100, "a change to hit")


def _in_figures(amount: str) -> str:
    return str(IN_WORDS.get(amount.casefold(), amount))


def counted(amount: str, what: str) -> int:
    """A count in a step, which may be a word: "3" or "three"."""
    return whole(_in_figures(amount), 1, MAX_COUNT, what)


def starts_with_number(text: str) -> bool:
    return re.match(NUMBER, text) is not None


def _quantity(text: str, units: dict[str, str], what: str) -> tuple[Fraction, str]:
    """The amount and the unit in text such as "6 feet". `what` it is goes into any complaint."""
    usual = next(iter(units))
    match = matching(rf"({AMOUNT})\s*(.*?)\.?", text.strip())
    if not match:
        why = f'"{text}" is not a {what}' if text else f"the {what} is missing"
        raise Mistake(why, f'Write, say, "6 {usual}".')
    typed_amount, typed_unit = match.groups()
    amount = number(_in_figures(typed_amount))
    spelled = typed_unit.casefold().replace(" ", "")
    for unit, spellings in units.items():
        if re.fullmatch(spellings, spelled):
            return amount, unit
    fix = f"The units are {listing(units)}."
    if not spelled:
        raise Mistake(f"the {what} {typed_amount} has no unit", f'Write "{typed_amount} {usual}", say. {fix}')
    raise Mistake(f'"{typed_unit}" is not a unit of {what}', fix)


def _above_zero(text: str, units: dict[str, str], what: str) -> tuple[Fraction, str]:
    amount, unit = _quantity(text, units, what)
    if amount <= 0:
        raise Mistake(f"a {what} cannot be {exact(amount)}", "Give a number above zero.")
    return amount, unit


def distance(text: str) -> Measure:
    return Measure(*_above_zero(text, DISTANCES, "distance"))


def position(text: str) -> Measure:
    """A place on the line, which may be 0 or below."""
    if text.strip() == "0":
        text = "0 m"
    return Measure(*_quantity(text, DISTANCES, "position"))


def chance(text: str) -> Fraction:
    """A percentage, such as `40%`, as a chance from 0 to 1."""
    if re.fullmatch(NUMBER, text):
        right = f"{text}%"
        if number(text) < 1:
            right = percent(number(text))
        raise Mistake(f"{text} has no unit", f'For a chance, write "{right}".')
    match = matching(PERCENT, text.strip())
    if not match:
        raise Mistake(f'"{text[:40]}" is not a chance', "Write it as a percentage, such as 40%.")
    amount = number(match[1])
    if not 0 <= amount <= 100:
        raise Mistake(f"a chance cannot be {match[1]}%", "Give 0% to 100%.")
    return amount / 100


def speed(text: str) -> Measure:
    return Measure(*_above_zero(text, SPEEDS, "speed"))


def duration(text: str) -> Fraction:
    """A time, such as `2 phases`, in seconds."""
    amount, unit = _quantity(text, TIMES, "time")
    if amount < 0:
        raise Mistake(f"a time cannot be {text.strip()}", "Give 0 s or more.")
    return bounded(amount * SECONDS_IN[unit])


def price(text: str) -> Price:
    """What an act costs, in Actions or in seconds."""
    amount, unit = _above_zero(text, PRICES, "time")
    if unit == "actions":
        return Price(amount, "actions")
    return Price(bounded(amount * SECONDS_IN[unit]), "s")


def with_unit(text: str, unit: str) -> str:
    """The text, with the unit after it if it is a bare number. For where a label has already given the unit."""
    text = text.strip()
    if re.fullmatch(NUMBER, text):
        return f"{text} {unit}"
    return text
