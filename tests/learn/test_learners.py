import numpy as np
import pytest

from fraglab.learn.ga import GaParameters, GeneticAlgorithm


def ga(genes, seed=0, **parameters):
    return GeneticAlgorithm(genes, GaParameters(**parameters), np.random.default_rng(seed))


every_learner = pytest.mark.parametrize("make", [ga])


def climb(learner, generations):
    for _ in range(generations):
        learner.tell(-((learner.ask() - 0.5) ** 2).sum(axis=1))


@every_learner
def test_a_learner_finds_the_top_of_a_hill(make):
    learner = make(5)
    climb(learner, 300)
    assert learner.best()[0] == pytest.approx(0.5, abs=0.1)


@every_learner
def test_a_restored_learner_carries_on_exactly(make):
    original, restored = make(5), make(5, seed=1)
    climb(original, 3)
    restored.restore(original.state())
    climb(original, 3)
    climb(restored, 3)
    assert np.array_equal(original.ask(), restored.ask())


def test_ga_weights_start_uniform_between_minus_1_and_1():
    population = ga(10_000).ask()
    assert population.shape == (6, 10_000)
    assert np.quantile(population, [0, 0.25, 0.5, 1]) == pytest.approx([-1, -0.5, 0, 1], abs=0.02)


def test_ga_keeps_the_best_three_and_pairs_them_1_2_and_2_3_and_3_1():
    learner = ga(10_000, mutation=0)
    ranked = learner.ask()[[4, 1, 5]]
    learner.tell(np.array([1, 8, 2, 3, 9, 7]))
    assert np.array_equal(learner.ask()[:3], ranked)
    for child, (first, second) in zip(learner.ask()[3:], [(0, 1), (1, 2), (2, 0)], strict=True):
        averaged = child == (ranked[first] + ranked[second]) / 2
        assert averaged.mean() == pytest.approx(0.1, abs=0.01)
        assert np.array_equal(child[~averaged], ranked[first][~averaged])


def test_ga_mutates_every_weight_of_a_child_by_0_05():
    learner = ga(10_000, crossover=0)
    learner.tell(np.arange(6))
    changes = learner.ask()[3:] - learner.ask()[:3]
    assert changes.all()
    assert (changes.mean(), changes.std()) == pytest.approx((0, 0.05), abs=0.001)


@pytest.mark.parametrize("population", [2, 5, 16])
def test_ga_keeps_its_population_size(population):
    learner = ga(3, population=population)
    climb(learner, 2)
    assert len(learner.ask()) == population
