"""Evolving a team: what each generation plays, and what its learner is told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from fraglab.game.result import MatchResult
from fraglab.game.statistics import Tally, tempered_share
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.optimizers.cma import CmaEvolution, CmaParameters
from fraglab.optimizers.cooperative import Cooperative
from fraglab.optimizers.frozen import FrozenPopulation
from fraglab.optimizers.ga import GaParameters, GeneticAlgorithm
from fraglab.optimizers.learner import Learner, Matrix, Vector
from fraglab.optimizers.pso import ParticleSwarm, PsoParameters
from fraglab.teams.team import TeamSpec
from fraglab.training.evolve.fitness import fitness_for
from fraglab.training.evolve.genome import GenomeLayout
from fraglab.training.evolve.settings import EvolveSettings
from fraglab.worlds.world import MatchSpec

RECENT_GENERATIONS = 20
MAX_CHAMPIONS = 10


@dataclass
class EvolutionRun:
    """One of an experiment's independent runs. Points are for, then against."""

    number: int
    learner: Cooperative
    recent_points: NDArray[np.int64]  # (RECENT_GENERATIONS, 2)
    points: NDArray[np.int64]
    generation: int = 0
    champions: list[Matrix] = field(default_factory=list)  # its earlier best teams


@dataclass(frozen=True)
class Generation:
    """How one run's population fared."""

    run: EvolutionRun
    tally: Tally
    fitness: Matrix  # by genome, then by learner


class TeamEvolver:
    """All of an experiment's runs. They advance together, which keeps more workers busy."""

    def __init__(
        self,
        settings: EvolveSettings,
        opponent: TeamSpec,
        pool: Sequence[TeamSpec] = (),
        start: TeamSpec | None = None,
    ) -> None:
        self.settings, self.opponent, self._pool = settings, opponent, [opponent, *pool]
        savable = opponent.with_scripts({})
        self._layout = GenomeLayout(settings, savable, start)
        self._fitness = fitness_for(settings)
        self.runs = [self._new_run(number) for number in range(settings.runs)]

    @property
    def generation(self) -> int:
        return max(run.generation for run in self.runs)

    @property
    def unfinished(self) -> list[EvolutionRun]:
        generations, points = self.settings.generations, self.settings.point_limit or np.inf
        return [r for r in self.runs if r.generation < generations and r.points.max() < points]

    def advance(self, runner: MatchRunner) -> list[Generation]:
        runs = self.unfinished
        results = runner.play(spec for run in runs for spec in self._specs(runner, run))
        generations = [self._score(run, results) for run in runs]
        for generation in generations:
            self._learn(generation)
        return generations

    def best_team(self, run: EvolutionRun) -> TeamSpec:
        name = "evolved" if self.settings.runs == 1 else f"evolved-{run.number + 1}"
        description = f"Evolved against {self.opponent.name} for {run.generation} generations"
        return self._layout.team(list(self._best_genomes(run)), name, description)

    def first_team(self, run: EvolutionRun) -> TeamSpec:
        """The team that it was given to start from, or else one of its first generation."""
        genomes = [self._layout.ancestor]
        if not self.settings.start:
            genomes = list(self._new_run(run.number).learner.ask()[: self._fitness.team_size])
        return self._layout.team(genomes, "start")

    def best_run(self) -> EvolutionRun:
        """Judged by training alone, so that its test is still a fair one."""
        ours, theirs = np.array([run.recent_points.sum(axis=0) for run in self.runs]).T
        return self.runs[np.argmax(tempered_share(ours, theirs))]

    def _lineups(self, run: EvolutionRun) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """This generation's matches, by number. Rivals play the same numbers, so the same seeds."""
        first = run.generation * self.settings.matches_each
        for number in range(first, first + self.settings.matches_each):
            for lineup in self._fitness.lineups(self._random(Purpose.LINEUP, run.number, number)):
                yield number, lineup

    def _specs(self, runner: MatchRunner, run: EvolutionRun) -> Iterator[MatchSpec]:
        genomes = run.learner.ask()
        for number, lineup in self._lineups(run):
            teams = self._layout.team(list(genomes[lineup]), "population"), self._foe(run, number)
            yield runner.spec(teams, Purpose.TRAINING, number, run.number)

    def _foe(self, run: EvolutionRun, number: int) -> TeamSpec:
        """One for each pair of matches. The run's champions share one place in the pool."""
        if self.settings.method == "pso" and not run.champions:  # every generation meets them all
            return self._pool[number // (2 * len(self.settings.maps)) % len(self._pool)]
        random = self._random(Purpose.OPPONENT, run.number, number // 2)
        place = random.integers(len(self._pool) + bool(run.champions))
        if place < len(self._pool):
            return self._pool[place]
        return self._layout.team(list(run.champions[random.integers(len(run.champions))]), "elder")

    def _score(self, run: EvolutionRun, results: Iterator[MatchResult]) -> Generation:
        settings, lineups = self.settings, [lineup for _, lineup in self._lineups(run)]
        tally = Tally(("population", self.opponent.name), settings.size)
        match_stats = np.zeros((settings.population_size, self._fitness.stat_count))
        for lineup, result in zip(lineups, islice(results, len(lineups)), strict=True):
            tally.add(result)
            np.add.at(match_stats, lineup, self._fitness.match_stats(result))
        played = np.bincount(np.ravel(lineups))[:, None]
        fitness = self._fitness.fitness(match_stats * settings.matches_each / played)
        return Generation(run, tally, fitness)

    def _learn(self, generation: Generation) -> None:
        run, every = generation.run, self.settings.pool_every
        run.learner.tell(generation.fitness)
        run.recent_points[run.generation % RECENT_GENERATIONS] = generation.tally.points
        run.points += generation.tally.points
        run.generation += 1
        if every and run.generation % every == 0:
            run.champions = [*run.champions, self._best_genomes(run)][-MAX_CHAMPIONS:]

    def _best_genomes(self, run: EvolutionRun) -> Matrix:
        settings, count = self.settings, self._fitness.team_size
        if settings.comms and settings.method == "ga" and settings.population_size == count:
            return run.learner.ask()  # listeners know their teammates by seat
        return run.learner.best()[:count]

    def _random(self, purpose: Purpose, *place: int) -> np.random.Generator:
        return np.random.default_rng((purpose, *place, self.settings.seed))

    def _new_run(self, number: int) -> EvolutionRun:
        random = self._random(Purpose.LEARNER, number)
        ancestors = np.split(self._layout.ancestor, np.cumsum(self._layout.slice_lengths)[:-1])
        learner = Cooperative([self._new_learner(each, random) for each in ancestors])
        recent = np.zeros((RECENT_GENERATIONS, 2), np.int64)
        return EvolutionRun(number, learner, recent, points=np.zeros(2, np.int64))

    def _new_learner(self, ancestor: Vector, random: np.random.Generator) -> Learner:
        settings, count, genes = self.settings, self.settings.population_size, len(ancestor)
        match settings.method:
            case "ga":
                parameters = GaParameters(count, settings.crossover, settings.mutation)
                return GeneticAlgorithm(genes, parameters, random)
            case "pso":
                return ParticleSwarm(genes, PsoParameters(count), random)
            case "cma":
                steps = CmaParameters(count, settings.sigma, settings.has_steady_steps)
                return CmaEvolution(genes, steps, random, ancestor)
            case "none":
                return FrozenPopulation(genes, count, random)
