"""How much one fight may hold, so that it is always answered or refused promptly."""

from rulescore.core.model.problems import Mistake

MAX_STEPS_IN_ALL = 10_000
MAX_ATTACKS = 10_000
MAX_ACTIONS_PLAYED = 60_000
MAX_LEDGER_ROWS = 50_000
MAX_STEPS_WEIGHED = 100_000  # how many times in all the Actions of allocated Phases may be offered to a step


def too_many(amount: int, limit: int, what: str) -> Mistake:
    """The mistake for a scenario that holds too much."""
    return Mistake(f"{amount} {what} is past the limit of {limit}", "Remove some, or split the fight in two.")


def too_long(limit: int, what: str, place: str) -> Mistake:
    """The mistake for a fight that passes a limit while it is being played."""
    why = f"the fight passes the limit of {limit:,} {what}"
    return Mistake(why, "Shorten the longest steps, or split the fight in two.", place=place)
