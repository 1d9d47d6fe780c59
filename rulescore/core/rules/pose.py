"""How someone is placed to shoot and be shot at, and what changes that (S1, S2)."""

from enum import StrEnum
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.steps import Effect, Move, Posture

POSTURE_AFTER = {Effect.KNEELS: Posture.KNEELING, Effect.GOES_PRONE: Posture.PRONE, Effect.STANDS: Posture.STANDING}
# The posture in which each kind of crawl is made, by its name in `Move.going`.
POSTURE_GOING = {"hands and knees": Posture.KNEELING, "belly crawl": Posture.PRONE}


class Cover(StrEnum):
    """How much of someone shows from behind cover."""

    FIRING = "firing over cover"
    LOOKING = "looking over cover"
    DUCKED = "ducked behind cover"


STANCES = (Effect.TAKES_STANCE, Effect.TAKES_HIP_STANCE)
COVER_AFTER = {Effect.LOOKS: Cover.LOOKING, **dict.fromkeys(STANCES, Cover.FIRING)}


class Pose(NamedTuple):
    """All about someone's body that changes the odds of their shots, or of shots at them."""

    posture: Posture = Posture.STANDING
    braced: bool = False
    cover: Cover | None = None  # None in the open; if `ducked`, how they were showing before they ducked
    ducked: bool = False
    from_the_hip: bool = False

    @property
    def stance(self) -> tuple[str, ...]:
        """Their rows in the table of conditions, when they shoot."""
        posture = str(self.posture)
        if self.braced:
            posture += " braced"
        if self.from_the_hip:
            return posture, "from the hip"
        return (posture,)

    @property
    def exposure(self) -> str:
        """Their row in that table, when shot at. It ignores `ducked`: a parting shot is at what was showing."""
        return f"target {self.cover or self.posture}"

    def in_posture(self, posture: Posture) -> "Pose":
        """The pose once they are in that posture. Changing it undoes a brace or a hip stance."""
        if posture == self.posture:
            return self
        return self._replace(posture=posture, braced=False, from_the_hip=False)

    def after(self, effect: Effect) -> "Pose":
        """The pose once an act with that effect is done."""
        if effect in POSTURE_AFTER:
            return self.in_posture(POSTURE_AFTER[effect])
        if effect == Effect.BRACES:
            return self._replace(braced=True)
        if effect == Effect.TAKES_COVER:
            return self._replace(cover=self.cover or Cover.FIRING)
        if effect == Effect.DUCKS and self.cover:
            return self._replace(ducked=True)
        pose = self
        if effect in STANCES:
            pose = self._replace(from_the_hip=effect == Effect.TAKES_HIP_STANCE)
        if effect in COVER_AFTER and self.cover:
            return pose._replace(cover=COVER_AFTER[effect], ducked=False)
        return pose


FALLEN = Pose(Posture.PRONE)


def starting_pose(who: Combatant) -> Pose:
    if who.cover:
        return Pose(who.posture, cover=Cover.FIRING)
    return Pose(who.posture)


def moving_pose(move: Move) -> Pose:
    """The pose that the move is made in: upright, unless it is a crawl."""
    for going in move.going:
        if going in POSTURE_GOING:
            return Pose(POSTURE_GOING[going])
    return Pose()
