"""A row of an action table as text, which is what goes in an act's brackets."""

from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Act, ListedAct
from rulescore.core.model.words import exact, tidy
from rulescore.core.notation.forms import read
from rulescore.core.notation.grammar import ACT, write_uses
from rulescore.core.notation.punctuation import brackets, matching
from rulescore.core.notation.quantities import NUMBER
from rulescore.core.notation.vocabulary import Vocabulary


def read_terms(items: list[str]) -> Act:
    """The time, uses and effect that these give an act."""
    found = read(f'"act" ({", ".join(items)})', Vocabulary(), [ACT])
    return found[0] if found else Act("")


def read_cost(name: str, text: str) -> ListedAct:
    """`12`, `5 s` or `3 actions, hands, draws`."""
    _, items = brackets(f"({tidy(text).strip('()')})")
    terms = read_terms([f"{item} actions" if matching(NUMBER, item) else item for item in items])
    if terms.price is None or not name.strip():
        raise Mistake("an act needs a name and a cost", "Give Actions (12) or seconds (5 s).")
    return ListedAct(name=tidy(name), price=terms.price, uses=terms.uses, effect=terms.effect)


def write_cost(cost: ListedAct) -> str:
    price = exact(cost.price.amount) if cost.price.unit == "actions" else str(cost.price)
    uses = "" if cost.uses is None else write_uses(cost.uses)
    return ", ".join(filter(None, [price, uses, cost.effect]))
