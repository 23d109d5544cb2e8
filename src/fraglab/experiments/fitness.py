"""The ways to score a population: who plays with whom, and what each earns."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from fraglab.experiments.settings import CtfSettings
from fraglab.game.events import EventKind
from fraglab.game.result import MatchResult
from fraglab.game.scoring import GERRITS_SCORING, personal_scores
from fraglab.learn.learner import Matrix


class Fitness(Protocol):
    team_size: int  # how many genomes make a team

    def lineups(self, random: np.random.Generator) -> NDArray[np.int64]:
        """The teams that play one seed: a row of genome numbers for each."""

    def earnings(self, result: MatchResult) -> Matrix:
        """A row for each genome of the first team, and a column for each of its learners."""


class PersonalFitness:
    """Gerrits, section 3.2.2: each genome is one player, and earns that player's score."""

    def __init__(self, settings: CtfSettings) -> None:
        self.team_size, self._population = settings.size, settings.population_size

    def lineups(self, random: np.random.Generator) -> NDArray[np.int64]:
        """Some play twice, if that is what it takes to fill the last team."""
        count = -(-self._population // self.team_size)
        order = random.permutation(self._population) if count > 1 else np.arange(self._population)
        return np.resize(order, (count, self.team_size))

    def earnings(self, result: MatchResult) -> Matrix:
        return personal_scores(result, GERRITS_SCORING)[: self.team_size, None].astype(float)


class TeamFitness:
    """Each genome plays every seat, and earns the team's lead. Frags steady the rare captures."""

    team_size = 1

    def __init__(self, settings: CtfSettings) -> None:
        self._population, worth = settings.population_size, settings.capture_worth
        self._capture_worths = worth, -worth * settings.caution

    def lineups(self, random: np.random.Generator) -> NDArray[np.int64]:
        return np.arange(self._population)[:, None]

    def earnings(self, result: MatchResult) -> Matrix:
        captures = result.count_by_team(result.of_kind(EventKind.CAPTURE)) @ self._capture_worths
        return np.array([[captures + _frag_lead(result)]], float)


class SplitFitness(TeamFitness):
    """Weapons earn the lead in frags alone. Their effect would drown in the luck of captures."""

    def earnings(self, result: MatchResult) -> Matrix:
        return np.hstack([[[_frag_lead(result)]], super().earnings(result)])


def _frag_lead(result: MatchResult) -> int:
    return int(result.count_by_team(result.frags) @ (1, -1))


def fitness_for(settings: CtfSettings) -> Fitness:
    if settings.fitness == "split":
        return SplitFitness(settings)
    return TeamFitness(settings) if settings.has_team_fitness else PersonalFitness(settings)
