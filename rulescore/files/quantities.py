"""Numbers and their units, as people type them."""

import re
from fractions import Fraction

from ..rules.clock import TURN_SECONDS
from ..rules.problems import Mistake
from ..rules.steps import Measure, Price
from ..rules.words import listing

NUMBER = r"[-+−]?(?:\d+/\d+|\d[\d.,]*(?:[eE][-+]0\d)?|[.,]\d+)"
MAX_DIGITS = 18

DISTANCES = {
    "ft": "ft|foot|feet|'|’",
    "yd": "yds?|yards?",
    "m": "m|metres?|meters?",
    "km": "km|kilometres?|kilometers?",
    "hexes": "hex|hexes",
}
SPEEDS = {"km/h": "km/h|km/hr|kmh|kph", "mph": "mph", "m/s": "m/s"}
TIMES = {"s": "s|secs?|seconds?", "min": "mins?|minutes?", "phases": "phases?", "rounds": "rounds?"}
PRICES = TIMES | {"actions": "actions?|combatactions?|ca"}
SECONDS_IN = {"s": 1, "min": 60} | {f"{turn}s": length for turn, length in TURN_SECONDS.items()}


def number(text: str) -> Fraction:
    text = text.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        fix = f"Write {text.replace(',', '')} for thousands, or {text.replace(',', '.')} for decimals."
        raise Mistake(f'the comma in "{text}" could mark thousands or decimals', fix)
    try:
        if len(text) > MAX_DIGITS or not re.fullmatch(NUMBER, text):
            raise ValueError(text)
        return Fraction(text.replace(",", "."))
    except (ValueError, ZeroDivisionError):
        raise Mistake(f'"{text[:40]}" is not a number', "Write it in figures, such as 5.") from None


def whole(text: str, least: int, most: int, what: str) -> int:
    value = number(text)
    if value > most:
        raise Mistake(f"{what} of {text.strip()} is past the limit of {most}", f"Give {least} to {most}.")
    if value.denominator != 1 or value < least:
        raise Mistake(f"{what} cannot be {text.strip()}", f"Give a whole number from {least} to {most}.")
    return int(value)


def starts_with_number(text: str) -> bool:
    return re.match(NUMBER, text) is not None


def _quantity(text: str, units: dict[str, str], what: str, zero: bool = False) -> tuple[Fraction, str]:
    usual = next(iter(units))
    if not (match := re.fullmatch(rf"({NUMBER})\s*(.*?)\.?", text.strip())):
        raise Mistake(f'"{text}" is not a {what}' if text else f"the {what} is missing", f'Write, say, "6 {usual}".')
    amount, spelled = number(match[1]), match[2].casefold().replace(" ", "")
    unit = next((unit for unit, spellings in units.items() if re.fullmatch(spellings, spelled)), None)
    if unit is None:
        why = f'"{match[2]}" is not a unit of {what}' if spelled else f"the {what} {match[1]} has no unit"
        raise Mistake(why, f'Write "{match[1]} {usual}", say. The units are {listing(units)}.')
    if amount < 0 or (amount == 0 and not zero):
        raise Mistake(f"a {what} cannot be {match[1]} {unit}", "Give a number above zero.")
    return amount, unit


def distance(text: str) -> Measure:
    return Measure(*_quantity(text, DISTANCES, "distance"))


def speed(text: str) -> Measure:
    return Measure(*_quantity(text, SPEEDS, "speed"))


def duration(text: str) -> Fraction:
    amount, unit = _quantity(text, TIMES, "time", zero=True)
    return amount * SECONDS_IN[unit]


def price(text: str) -> Price:
    amount, unit = _quantity(text, PRICES, "time")
    return Price(amount, "actions") if unit == "actions" else Price(amount * SECONDS_IN[unit], "s")


def with_unit(text: str, unit: str) -> str:
    """For a box whose label gives the unit, so that a bare number is not a guess."""
    return f"{text.strip()} {unit}" if re.fullmatch(NUMBER, text.strip()) else text.strip()
