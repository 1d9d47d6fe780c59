"""Pages to print, each shown before it is downloaded."""

from functools import partial

from markupsafe import Markup

from rulescore.campaign.library import file_stem
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views.markup import notice, quiet, static, tag
from rulescore.handouts import papers
from rulescore.handouts.papers import Handout
from rulescore.handouts.players_copy import given_out, mistimed
from rulescore.widgets.kit.controls import Controls, kept_place, row, same, stack
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.prep.share_picker import chosen_share, share_picker

GM_PAPERS = ("GM sheet", "GM cards")
PLAYERS_PAPERS = ("Players’ sheet", "Players’ cards")
REFERENCES = {f"{system.title} reference": name for name, system in SYSTEMS.items()}
FOR_PLAYERS = "Players get only what you tick. They never get hidden people, your notes or your own columns."


def _for_players(whole: Timeline) -> Timeline:
    """The timeline of the players' copy. Raises Mistake if it is empty, or its times differ from the GM's."""
    given = timeline_of(given_out(whole.scenario, chosen_share(whole.scenario)))
    if not given.lanes:
        raise Mistake("there is nobody on it", "Tick a side to give out.")
    if mistimed(given, whole):
        fix = "Untick “With their times” or, if the players may know of them, tick “With events yet to happen”."
        raise Mistake("the players’ times would differ from yours", fix)
    return given


class Handouts(FightView):
    """The GM's sheet and cards, the players' own, and the rules on one page."""

    _paper = "GM sheet"
    _with_own_acts = False  # whether a reference lists the acts that the GM has added

    def _handout(self) -> Handout:
        """The chosen paper. Raises ScenarioError if there is nothing to print."""
        if self._paper in REFERENCES:
            acts = {key: act for key, act in self.fight.acts.items() if self._with_own_acts or key in figures.actions()}
            return papers.rules_reference(REFERENCES[self._paper], acts)
        timeline = self.fight.playable()
        scenario = timeline.scenario
        for_players = self._paper in PLAYERS_PAPERS
        if for_players:
            timeline = _for_players(timeline)
        elif not timeline.lanes:
            raise Mistake("there is nobody on it", "Add a combatant first.")
        if self._paper.endswith("cards"):
            acts = {**self.fight.acts, **scenario.pinned_costs, **scenario.own_costs}
            return papers.character_cards(timeline, for_players, acts)
        return papers.encounter_sheet(timeline, for_players)

    def draw(self, ui: Controls) -> Markup:
        choices = same([*GM_PAPERS, *PLAYERS_PAPERS, *REFERENCES])
        chooser = ui.toggles("Handout", choices, self._paper, partial(setattr, self, "_paper"))
        parts = [kept_place("Handout", chooser)]
        if self._paper in PLAYERS_PAPERS and self.fight.current:
            picker = share_picker(ui, self.fight.scenario)
            parts.append(stack(quiet(FOR_PLAYERS), picker, css="rs-card rs-library"))
        if self._paper in REFERENCES and self.fight.acts.keys() - figures.actions().keys():
            tick = partial(setattr, self, "_with_own_acts")
            parts.append(ui.checkbox("With the acts that you added", self._with_own_acts, tick))
        try:
            handout = self._handout()
        except ScenarioError as error:
            return stack(*parts, notice("There is nothing to print yet.", error.problems))
        name = f"{self._paper}.html"
        if handout.title:
            name = f"{file_stem(handout.title)} - {name}"
        download = ui.button("Download this handout", lambda: self.download(name, handout.page()), primary=True)
        about = tag("small", f"“{name}” works offline. Open it and print, on A4 or Letter.")
        style = tag("style", Markup(static("print.css")))
        # A handout's parts are HTML, except for its chart.
        shown = (part if isinstance(part, Markup) else ui.chart(part, "Timeline") for part in handout.parts)
        preview = tag("div", style, *shown, css=f"rs-paper {handout.css}", role="region", aria_label="Preview")
        return stack(*parts, row(download, about), preview)
