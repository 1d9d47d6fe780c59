"""A live scenario seen another way: as one of its variants, under the other system, or as it was prepared."""

from dataclasses import replace
from typing import Any

from rulescore.core.edits.play import in_its_place
from rulescore.core.live.live import Change, Live, Notice
from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Scenario, SystemName
from rulescore.core.rules.facts import as_prepared
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.variants import bare


def _under(system: SystemName, scenario: Scenario) -> Scenario:
    if scenario.system == system and all(variant.system == system for _, variant in scenario.variants):
        return scenario
    variants = tuple((name, replace(variant, system=system)) for name, variant in scenario.variants)
    return replace(scenario, system=system, variants=variants)


class Lens(Live):
    """It keeps nothing of its own: each edit is an edit of `source`."""

    def __init__(self, source: Live) -> None:
        self.source = source
        self.variant: str | None = None
        self.tried_system: SystemName | None = None
        self.prepared = False
        super().__init__(Scenario())
        self.follow()
        source.watchers.append(self.follow)

    def close(self) -> None:
        self.source.watchers.remove(self.follow)

    def show(self, **settings: Any) -> None:
        """Set `variant`, `tried_system` or `prepared`."""
        for name, value in settings.items():
            setattr(self, name, value)
        self.follow()

    @property
    def from_the_start(self) -> bool:
        """What was played in one system cannot go on in the other."""
        whole = self.source.scenario
        return whole.in_play and (self.prepared or self.tried_system not in (None, whole.system))

    def _seen(self, whole: Scenario) -> Scenario:
        seen = _under(self.tried_system or whole.system, as_prepared(whole) if self.from_the_start else whole)
        if self.variant is None:
            return seen
        variant = dict(seen.variants).get(self.variant)
        return in_its_place(seen, variant) if variant else Scenario()

    def follow(self) -> None:
        seen, self.own_acts = self._seen(self.source.scenario), self.source.own_acts
        self._become(seen, self.source.current if seen is self.source.scenario else None)

    def edit(self, change: Change, *values: Any, gesture: object = None) -> None:
        def through(whole: Scenario) -> Scenario:
            seen = self._seen(whole)
            changed = change(seen, *values)
            if self.variant is not None:
                changed = replace(whole, variants=self._with_variant(whole, self.with_acts(changed, seen)))
            elif self.from_the_start:
                if replace(changed, variants=seen.variants) != seen:
                    raise Played("the fight as it was prepared")
                changed = replace(whole, variants=changed.variants)
            return _under(whole.system, changed)

        self.source.edit(through, gesture=gesture)

    def _with_variant(self, whole: Scenario, changed: Scenario) -> tuple[tuple[str, Scenario], ...]:
        if self.variant not in dict(whole.variants):
            raise Mistake(f'there is no variant called "{self.variant}"', "Fork one first.")
        if changed.in_play and not self.problems:
            simulate(changed)  # it too must leave the past alone
        return tuple((name, bare(changed) if name == self.variant else each) for name, each in whole.variants)

    def open(self, scenario: Scenario) -> None:
        self.source.open(scenario)

    def undo(self) -> None:
        self.source.undo()

    def redo(self) -> None:
        self.source.redo()

    def catch_up(self) -> None:
        self.source.catch_up()

    def take_notice(self) -> Notice | None:
        return self.source.take_notice() or super().take_notice()
