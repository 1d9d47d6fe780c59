"""An act's terms as text: its time, what it uses and its effect, as in "3 actions, hands, draws".

They are written alike in an act's brackets and in a row of an action table.
"""

from typing import cast

from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Act, ListedAct
from rulescore.core.model.words import exact, tidy
from rulescore.core.notation.forms import read
from rulescore.core.notation.grammar import ACT, write_uses
from rulescore.core.notation.punctuation import brackets
from rulescore.core.notation.quantities import with_unit
from rulescore.core.notation.vocabulary import Vocabulary


def read_terms(items: list[str]) -> Act:
    """An act with the time, uses and effect that these items give."""
    # Reuse the grammar of steps, by putting the items in brackets after a placeholder name.
    reading = read(f'"act" ({", ".join(items)})', Vocabulary(), [ACT])
    if not reading:
        return Act("")
    act, _ = reading
    return cast(Act, act)


def read_cost(name: str, text: str) -> ListedAct:
    """A row of an action table, from `12` (Actions), `5 s` or `3 actions, hands, draws`."""
    _, items = brackets(f"({tidy(text).strip('()')})")
    terms = read_terms([with_unit(item, "actions") for item in items])
    if terms.price is None or not name.strip():
        raise Mistake("an act needs a name and a cost", "Give Actions (12) or seconds (5 s).")
    return ListedAct(name=tidy(name), price=terms.price, uses=terms.uses, effect=terms.effect)


def write_cost(cost: ListedAct) -> str:
    """A row's terms, as `read_cost` reads them."""
    terms = [str(cost.price)]
    if cost.price.unit == "actions":
        terms = [exact(cost.price.amount)]
    if cost.uses is not None:
        terms.append(write_uses(cost.uses))
    if cost.effect:
        terms.append(cost.effect)
    return ", ".join(terms)
