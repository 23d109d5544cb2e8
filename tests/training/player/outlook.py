"""The figures of docs/replays.md: how well the outlook of `learned` predicts in fresh matches."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import scipy

from fraglab.agents.built_in import LEARNED
from fraglab.agents.outlook import probed_values
from fraglab.agents.senses.layout import SENSES_SIZE
from fraglab.files.documents import read_toml
from fraglab.matches.runner import MatchRunner
from fraglab.training.player.probing import FIRST_ROUND, MAX_ROUNDS, samples_of
from fraglab.training.player.rounds import Rounds
from fraglab.training.player.settings import TrainSettings

ROUNDS = 16


def explained(senses, returns, probe):
    values = probed_values(LEARNED.act, senses.view(np.float32).reshape(-1, SENSES_SIZE))
    return 1 - np.mean((values @ probe.weights + probe.bias - returns) ** 2) / returns.var()


def main():
    settings = TrainSettings(**read_toml(Path(__file__).parents[3] / "examples/learned.toml"))
    sources, figures = settings.sources(), defaultdict(list)
    with MatchRunner(settings, [each for own in sources.values() for each in own], 1) as runner:
        rounds = Rounds(settings, sources, runner)
        for number in range(FIRST_ROUND + MAX_ROUNDS, FIRST_ROUND + MAX_ROUNDS + ROUNDS):
            senses, returns = samples_of(rounds.play(number, LEARNED, [], hints=0.0))
            delays = senses["sensed"]["own"]["delay"]
            is_expert = delays == delays[delays > 0].min()
            for name, probe in LEARNED.outlook:
                own = senses["sensed"]["game"]["has_flags"] == (name == "flags")
                for limits, kept in (("any limits", own), ("expert", own & is_expert)):
                    if kept.any():
                        figures[name, limits].append(explained(senses[kept], returns[kept], probe))
    for (name, limits), each in figures.items():
        low, high = scipy.stats.t.interval(
            0.95, len(each) - 1, np.mean(each), scipy.stats.sem(each)
        )
        print(
            f"{name}, {limits}: {np.mean(each):.2f} ({low:.2f} to {high:.2f}), {len(each)} rounds"
        )


if __name__ == "__main__":
    main()
