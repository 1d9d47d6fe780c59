"""What a line means, as plain data that any release can give."""

from dataclasses import fields, is_dataclass

from rulescore.core.model.steps import Act, Moment, Step
from rulescore.core.rules.acts import cost_of, effect_of

FIGHT = {
    "format": 2,
    "combatants": [
        {"name": "Crowe", "side": "Squad", "actions": 4, "position": "0 m", "weapon": "M16"},
        {
            "name": "Guard",
            "side": "Raiders",
            "actions": 4,
            "position": "40 m",
            "plan": [
                "kick open a door",
                "get my gun out",
                "run 30 ft",
                "aim 2 at Crowe",
                "reload (2 s)",
                "hit the dirt (1 s)",
                "bandage Doc Vega (30 s)",
            ],
        },
        {"name": "Doc Vega", "side": "Raiders", "actions": 4, "position": "50 m", "plan": ["duck"]},
        {"name": "Guard dog", "side": "Raiders", "actions": 4, "position": "45 m", "plan": ["duck"]},
        {"name": "Man with a knife", "side": "Raiders", "actions": 4, "position": "55 m", "plan": ["duck"]},
    ],
    "costs": {"slap leather": "2", "cut the fence": "12", "dive behind the bar": "3, legs", "mark the trail": "4"},
}
POSTURES = {"kneels", "goes prone", "stands"}


def meaning(value, fight):
    """Fields that are empty are left out, so that one added since changes nothing."""
    if isinstance(value, Act):
        return _act(value, fight)
    if isinstance(value, Moment):
        step = fight.awaited_step(value) if value.who else None
        return [str(value.seconds), value.who, step, getattr(value, "mark", None)]
    if is_dataclass(value):
        parts = {each.name: getattr(value, each.name) for each in fields(value)}
        unread = ("text", "caution", "label")
        return {key: meaning(part, fight) for key, part in parts.items() if part and key not in unread}
    if isinstance(value, tuple | frozenset):
        items = [meaning(each, fight) for each in value]
        return sorted(items) if all(isinstance(each, str) for each in items) else items
    return str(value)


def _act(act, fight):
    cost, effect = cost_of(fight, act), str(effect_of(fight, fight.combatants[0], Step("", act)))
    if effect in POSTURES and not act.price:
        return [effect]  # which row gives its cost is now for the rules to say
    return [str(cost.price), sorted(cost.uses or ()), effect]
