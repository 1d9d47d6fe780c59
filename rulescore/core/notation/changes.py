"""The phrases of the events that change a side, an enemy, the conditions, a figure or a gun (M7)."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rulescore.core.model import figures
from rulescore.core.model.event import Change, EventKind
from rulescore.core.notation import fields, slots
from rulescore.core.notation.forms import FieldSlot, Found, Naming, Phrase, Reader
from rulescore.core.notation.punctuation import QUOTED, literal
from rulescore.core.notation.vocabulary import Vocabulary

UP_TO_THE_MOMENT = rf"{QUOTED}|.+?(?= (?:at|when)\b|\.?$)"
PARTY = slots.name("", Vocabulary.subject, lambda words: words.sides.values())
GUN = fields.FieldSpec("", fields.weapon_named)
ABILITIES = ("skill", "athletics", "running", "quickdraw", "load", "strength", "intelligence", "agility")
FIGURES = {key: fields.COMBATANT[key] for key in ABILITIES}
FIGURES |= {f"{gun}.{key}": spec for gun in fields.GUNS for key, spec in fields.WEAPON.items() if key != "name"}


def _value(spec: fields.FieldSpec, offers: Iterable[str] = ()) -> FieldSlot:
    """A slot for a value as it is typed on a combatant's sheet, with "none" for a blank."""

    def read(text: str) -> Any:
        return spec.blank if text.casefold() == fields.NO_FIGURE else spec.read(literal(text))

    def write(value: Any, naming: Naming) -> str:
        text = spec.text(value)
        return naming(text) if text else fields.NO_FIGURE

    return replace(slots.pattern("", UP_TO_THE_MOMENT, read, offers), write=write)


def _read_conditions(text: str) -> tuple[str, ...]:
    return fields.read_shared_conditions(text.split(","))


def slot_for(field: str, value_slot: FieldSlot, held_in: str = "change") -> FieldSlot:
    """A slot for a change of one field, to whatever `value_slot` finds."""

    def find(reader: Reader, at: int) -> Found:
        return [(Change(field, value), end) for value, end in value_slot.find(reader, at)]

    def write(change: Change, naming: Naming) -> str:
        return value_slot.write(change.value, naming) if change.field == field else ""

    return FieldSlot(held_in, find, write, value_slot.offers)


CONDITIONS = fields.FieldSpec("", _read_conditions, (), ", ".join)
LIGHTS = [each.name for each in figures.shot_conditions().values() if each.group == "light"]
# By field: the words before its value, and the slot for that value.
WORDINGS = {
    "side": ("{who} joins", slots.name("", Vocabulary.side, lambda words: words.sides.values())),
    "fights": ("{who} fights", PARTY),
    "stops fighting": ("{who} stops fighting", PARTY),
    "conditions": ("the conditions are", _value(CONDITIONS, LIGHTS)),
    "falls": ("{who} has a chance to fall of", _value(fields.COMBATANT["falls"], ("25%", "50%", "100%"))),
    **{key: (f"{{who}} has {key.replace('.', ' ')}", _value(spec)) for key, spec in FIGURES.items()},
    **{key: (f"{{who}} has {key}", _value(GUN, figures.weapon_names())) for key in fields.GUNS},
}
SLOTS = {field: slot_for(field, value_slot) for field, (_, value_slot) in WORDINGS.items()}
PHRASES = [
    Phrase("{who} has no side", offered=False, kind=EventKind.CHANGE, change=Change("side", "")),
    Phrase("the conditions are normal", kind=EventKind.CHANGE, change=Change("conditions", ())),
]
for field, (words, _) in WORDINGS.items():
    is_rare = field in FIGURES and field != "skill"
    PHRASES.append(Phrase(f"{words} {{{field}}}", offered=not is_rare, kind=EventKind.CHANGE))
