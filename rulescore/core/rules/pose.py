"""How someone is placed to shoot and be shot at, and what changes that (S1, S2)."""

from enum import StrEnum
from typing import NamedTuple

from rulescore.core.model.scenario import Combatant
from rulescore.core.model.steps import Effect, Move, Posture

POSTURE_AFTER = {Effect.KNEELS: Posture.KNEELING, Effect.GOES_PRONE: Posture.PRONE, Effect.STANDS: Posture.STANDING}
POSTURE_GOING = {"hands and knees": Posture.KNEELING, "belly crawl": Posture.PRONE}


class Cover(StrEnum):
    FIRING = "firing over cover"
    LOOKING = "looking over cover"
    DUCKED = "ducked behind cover"


STANCES = (Effect.TAKES_STANCE, Effect.TAKES_HIP_STANCE)
COVER_AFTER = {Effect.LOOKS: Cover.LOOKING, **dict.fromkeys(STANCES, Cover.FIRING)}


class Pose(NamedTuple):
    posture: Posture = Posture.STANDING
    braced: bool = False
    cover: Cover | None = None  # how they last showed themselves over it
    ducked: bool = False
    from_the_hip: bool = False

    @property
    def stance(self) -> tuple[str, ...]:
        """The shooter's rows in the table of conditions."""
        posture = f"{self.posture} braced" if self.braced else str(self.posture)
        return (posture, "from the hip") if self.from_the_hip else (posture,)

    @property
    def exposure(self) -> str:
        """The target's row. A shot that goes off as its target ducks is at what they were showing."""
        return f"target {self.cover or self.posture}"

    def in_posture(self, posture: Posture) -> "Pose":
        return self if posture == self.posture else self._replace(posture=posture, braced=False, from_the_hip=False)

    def after(self, effect: Effect) -> "Pose":
        if effect in POSTURE_AFTER:
            return self.in_posture(POSTURE_AFTER[effect])
        if effect == Effect.BRACES:
            return self._replace(braced=True)
        if effect == Effect.TAKES_COVER:
            return self._replace(cover=self.cover or Cover.FIRING)
        if effect == Effect.DUCKS and self.cover:
            return self._replace(ducked=True)
        pose = self._replace(from_the_hip=effect == Effect.TAKES_HIP_STANCE) if effect in STANCES else self
        if effect in COVER_AFTER and self.cover:
            return pose._replace(cover=COVER_AFTER[effect], ducked=False)
        return pose


FALLEN = Pose(Posture.PRONE)


def starting_pose(who: Combatant) -> Pose:
    return Pose(who.posture, cover=Cover.FIRING if who.cover else None)


def moving_pose(move: Move) -> Pose:
    return Pose(next((POSTURE_GOING[going] for going in move.going if going in POSTURE_GOING), Posture.STANDING))
