"""Evolving a team with an optimiser of the user's own."""

from contextlib import ExitStack
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fraglab.api.given import without_code
from fraglab.api.options import WORK, settings_among, settings_of, takes, working
from fraglab.api.team import Team, TeamLike, inner_team
from fraglab.errors import UserError
from fraglab.matches.runner import RETRIES, MatchRunner, Purpose
from fraglab.matches.settings import GameSettings, PlaySettings
from fraglab.teams.team import LARGEST_GENE
from fraglab.training.evolve.fitness import fitness_for
from fraglab.training.evolve.genome import GenomeLayout
from fraglab.training.evolve.settings import DECISION_OF_SETTING, SETTINGS_OF_MODE, CtfSettings

OPTIONS = CtfSettings.options(
    *("maps", "learn", "observation", *DECISION_OF_SETTING, "layers", "comms"),
    *("matches", "fitness", "capture_worth", "caution"),
)


class TeamProblem:
    """A fitness for any ask/tell optimiser. Use it in a `with` block, which holds its workers.

    A genome is a vector of `genes` numbers, which stands for a whole team. Zeros are a good start,
    and 0.5 a good first step.
    """

    @takes(OPTIONS, PlaySettings.options(), WORK)
    def __init__(self, opponent: TeamLike = "stock", **options: Any) -> None:
        written, given = without_code(options, None)
        fields = {"fitness": "team"} | settings_among(written)
        if fields["fitness"] in ("personal", "split"):
            raise UserError("A TeamProblem's genome is a whole team, with one fitness.")
        fields |= {} if fields["fitness"] == "team" else {"fitness_of": "team"}
        mode = settings_of(GameSettings, {"mode": fields.get("mode")}).mode
        self._settings = settings_of(SETTINGS_OF_MODE[mode], fields).with_given(given)
        self._scoring = fitness_for(self._settings)
        self._opponent, self._options = inner_team(opponent), options
        self._layout = GenomeLayout(self._settings, self._opponent)
        self._runner: MatchRunner | None = None
        self._matches_played = 0  # by each genome
        self.genes: int = sum(self._layout.slice_lengths)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            workers, self._progress = stack.enter_context(working(self._options))
            runner = MatchRunner(self._settings, self._settings.maps, workers, RETRIES)
            self._runner, self._close = stack.enter_context(runner), stack.pop_all().close
        return self

    def __exit__(self, *exception: object) -> None:
        self._runner = None
        self._close()

    def fitness(self, genomes: ArrayLike) -> NDArray[np.float64]:
        """Score each row by its team's lead, or your own fitness, over `matches` matches.

        Higher is better. The rows all play the same seeds, and each call has new ones.
        """
        if not (runner := self._runner):
            raise UserError("A TeamProblem plays only inside 'with TeamProblem(...) as problem:'.")
        teams = [self._layout.team([genome], "population") for genome in self._checked(genomes, 2)]
        first, each = self._matches_played, self._settings.matches_each
        self._matches_played += each
        results = runner.play(
            runner.spec((team, self._opponent), Purpose.TRAINING, number)
            for team in teams
            for number in range(first, first + each)
        )
        scoring = self._scoring
        match_stats = np.zeros((len(teams), scoring.stat_count))
        for played, result in enumerate(results):
            match_stats[played // each] += scoring.match_stats(result)[0]
            self._progress("Playing", played + 1, len(teams) * each)
        return scoring.fitness(match_stats)[:, 0]

    def team(self, genome: ArrayLike, name: str = "evolved") -> Team:
        """The team that a genome stands for."""
        return Team(Team._of(self._layout.team([self._checked(genome, 1)], "evolved")), name=name)

    def _checked(self, genes: ArrayLike, dimensions: int) -> NDArray[np.float64]:
        try:
            array = np.asarray(genes, float)
        except (TypeError, ValueError) as error:
            raise UserError(f"The genes are no array of numbers: {error}") from error
        if array.ndim != dimensions or array.shape[-1] != self.genes:
            wanted = f"(count, {self.genes})" if dimensions == 2 else f"({self.genes},)"
            raise UserError(f"The genes should have the shape {wanted}, not {array.shape}.")
        if not (np.abs(array) <= LARGEST_GENE).all():
            raise UserError(f"Each gene should be a number within {LARGEST_GENE:,.0f} of 0.")
        return array
