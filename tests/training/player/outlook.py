"""The figures of docs/replays.md: how well the outlook of `learned` predicts in fresh matches."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from fraglab.agents.built_in import LEARNED
from fraglab.files.documents import read_toml
from fraglab.matches.runner import MatchRunner
from fraglab.training.player.probing import FIRST_ROUND, steps_of
from fraglab.training.player.rounds import Rounds
from fraglab.training.player.settings import TrainSettings

FRESH_ROUNDS = range(FIRST_ROUND + 1000, FIRST_ROUND + 1016)


def sums_of(steps, probe):
    """What `explained` takes. The `own` squares are about each player's mean in its match."""
    misses = steps.values @ [probe.bias, *probe.weights] - steps.returns
    count, both = steps.is_judged.sum(1), np.stack([misses, steps.returns]) * steps.is_judged
    plain, squared = both.sum(2), (both**2).sum(2)
    return np.array([count, plain[1], *squared, *(squared - plain**2 / count.clip(1))]).sum(1)


def explained(count, total, misses, squares, own_misses, own_squares):
    return 1 - misses / (squares - total**2 / count), 1 - own_misses / own_squares


def main():
    settings = TrainSettings(**read_toml(Path(__file__).parents[3] / "examples/learned.toml"))
    sources, sums = settings.sources(), defaultdict(list)
    with MatchRunner(settings, [each for own in sources.values() for each in own], 1) as runner:
        for number in FRESH_ROUNDS:
            played = Rounds(settings, sources, runner).play(number, LEARNED, [], hints=0.0)
            for name, probe in LEARNED.outlook:
                sums[name].append(sums_of(steps_of(LEARNED.act, played, name == "flags"), probe))
    for name, rounds in sums.items():
        drawn = np.random.default_rng(0).choice(rounds, (10_000, len(rounds))).sum(1)
        figures = explained(*np.sum(rounds, 0)), explained(*drawn.T)
        for kind, figure, others in zip(("overall", "within a match"), *figures, strict=True):
            low, high = np.quantile(others, [0.025, 0.975])
            print(f"{name}, {kind}: {figure:.2f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
