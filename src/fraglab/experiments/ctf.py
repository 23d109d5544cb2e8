"""Gerrits's experiment: a team's members are the population, and their scores are their fitness."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fraglab.experiments.settings import CtfSettings
from fraglab.experiments.venue import Purpose, Venue
from fraglab.game.scoring import GERRITS_SCORING, personal_scores
from fraglab.game.statistics import Tally
from fraglab.learn.ga import GaParameters, GeneticAlgorithm
from fraglab.learn.learner import Learner, Matrix, Vector
from fraglab.teams.team import NETWORKS, Member, Team

RECENT_GENERATIONS = 20


@dataclass(frozen=True)
class Generation:
    """How one run's population fared."""

    tally: Tally
    fitness: Vector


class CtfEvolution:
    """All of an experiment's runs. They advance together, which keeps more workers busy."""

    def __init__(self, settings: CtfSettings, opponent: Team) -> None:
        self.settings, self.opponent = settings, opponent
        self._learned: list[str] = [decision for decision in NETWORKS if decision in settings.learn]
        self._gene_counts = [NETWORKS[decision].gene_count for decision in self._learned]
        self.generation = 0
        self.learners = [self._new_learner(run) for run in range(settings.runs)]
        self.recent_captures = np.zeros((RECENT_GENERATIONS, settings.runs, 2), np.int64)

    def advance(self, venue: Venue) -> list[Generation]:
        generations = list(self._play(venue))
        for learner, generation in zip(self.learners, generations, strict=True):
            learner.tell(generation.fitness)
        self.recent_captures[self.generation % RECENT_GENERATIONS] = [
            g.tally.captures for g in generations
        ]
        self.generation += 1
        return generations

    def best_team(self, run: int) -> Team:
        name = "evolved" if self.settings.runs == 1 else f"evolved-{run + 1}"
        return self._team(self.learners[run].best(), name)

    def best_run(self) -> int:
        """Judged by training alone, so that its test is still a fair one."""
        ours, theirs = self.recent_captures.sum(axis=0).T
        return int(np.argmax((ours + 1) / (ours + theirs + 2)))

    def _play(self, venue: Venue) -> Iterator[Generation]:
        settings = self.settings
        numbers = range(
            self.generation * settings.matches, (self.generation + 1) * settings.matches
        )
        teams = (self._team(learner.ask(), "population") for learner in self.learners)
        results = venue.play(
            venue.fixture((team, self.opponent), Purpose.TRAINING, number, run)
            for run, team in enumerate(teams)
            for number in numbers
        )
        for _ in self.learners:
            tally, fitness = (
                Tally(("population", self.opponent.name), settings.size),
                np.zeros(settings.size),
            )
            for result in islice(results, settings.matches):
                tally.add(result)
                fitness += personal_scores(result, GERRITS_SCORING)[: settings.size]
            yield Generation(tally, fitness)

    def _new_learner(self, run: int) -> Learner:
        settings = self.settings
        parameters = GaParameters(settings.size, settings.crossover, settings.mutation)
        random = np.random.default_rng((Purpose.LEARNER, run, settings.seed))
        return GeneticAlgorithm(sum(self._gene_counts), parameters, random)

    def _team(self, genomes: Matrix, name: str) -> Team:
        """What the team does not learn, it decides as its opponent does."""
        count = len(genomes)
        if any(getattr(self.opponent, d) == "network" for d in NETWORKS if d not in self._learned):
            count = self.settings.size  # each seat keeps the opponent's network for that seat
        members = []
        for seat in range(count):
            parts = np.split(genomes[seat % len(genomes)], np.cumsum(self._gene_counts)[:-1])
            genes = {
                decision: part.tolist() for decision, part in zip(self._learned, parts, strict=True)
            }
            members.append(Member(**{**dict(self.opponent.member(seat)), **genes}))
        learned = dict.fromkeys(self._learned, "network")
        description = f"Evolved against {self.opponent.name} for {self.generation} generations"
        return self.opponent.model_copy(
            update={"name": name, "description": description, "members": members, **learned}
        )
