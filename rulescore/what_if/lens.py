"""A live scenario seen another way: as one of its variants, under the other system, or as it was prepared."""

from dataclasses import replace
from typing import Any

from rulescore.core.edits.rewind import as_prepared
from rulescore.core.live.live import Change, Live, Notice
from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Scenario, SystemName
from rulescore.core.rules.simulate import timeline_of
from rulescore.what_if.variants import bare, going_on


def _under(system: SystemName, scenario: Scenario) -> Scenario:
    """The scenario and its variants in that system. If they already are, it is the very same object."""
    if scenario.system == system and all(variant.system == system for _, variant in scenario.variants):
        return scenario
    variants = tuple((name, replace(variant, system=system)) for name, variant in scenario.variants)
    return replace(scenario, system=system, variants=variants)


class Lens(Live):
    """A live scenario that shows another, its `source`. It keeps nothing of its own: each edit goes to the source."""

    def __init__(self, source: Live) -> None:
        self.source = source
        self.variant: str | None = None  # the name of the one to show
        self.tried_system: SystemName | None = None  # a system to show it in, in place of its own
        self.prepared = False  # whether to show a fight in play as it was before play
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
        """Whether play is set aside: because that was asked for, or because it cannot go on in the other system."""
        whole = self.source.scenario
        other_system = self.tried_system not in (None, whole.system)
        return whole.in_play and (self.prepared or other_system)

    def _shown(self, whole: Scenario) -> Scenario:
        """What this lens shows of the source's scenario. A variant that has gone is an empty scenario."""
        if self.from_the_start:
            whole = as_prepared(whole)
        shown = _under(self.tried_system or whole.system, whole)
        if self.variant is None:
            return shown
        return going_on(shown).get(self.variant, Scenario())

    def follow(self) -> None:
        """Brings this lens up to date with its source."""
        self.own_acts = self.source.own_acts
        shown = self._shown(self.source.scenario)
        if shown is self.source.scenario:
            self._become(shown, self.source.current)  # there is no need to run it again
        elif shown == self.scenario:
            self._become(shown, self.current)
        else:
            self._become(shown)

    def edit(self, change: Change, *values: Any, gesture: object = None) -> None:
        """Applies a change to what is shown, and writes the result back into the source's scenario."""

        def change_source(whole: Scenario) -> Scenario:
            shown = self._shown(whole)
            changed = change(shown, *values)
            if self.variant is not None:
                changed = self._with_variant(whole, self.variant, self.with_acts(changed, shown))
            elif self.from_the_start:
                # Only the variants may change, since the fight itself has been played.
                if replace(changed, variants=shown.variants) != shown:
                    raise Played("the fight as it was prepared")
                changed = replace(whole, variants=changed.variants)
            return _under(whole.system, changed)

        self.source.edit(change_source, gesture=gesture)

    def _with_variant(self, whole: Scenario, name: str, changed: Scenario) -> Scenario:
        """The source's scenario, with `changed` in the place of that variant."""
        variants = dict(whole.variants)
        if name not in variants:
            raise Mistake(f'there is no variant called "{name}"', "Fork one first.")
        if changed.in_play and not self.problems:
            timeline_of(changed)  # which refuses a change to what has been played
        variants[name] = bare(changed)
        return replace(whole, variants=tuple(variants.items()))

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
