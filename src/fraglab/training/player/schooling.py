"""Evolves the teacher's habits in team deathmatch, its hardest mode, from those first written.

python -m fraglab.training.player.schooling examples/learned.toml > habits.json
"""

import json
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fraglab.agents.habits import Habits
from fraglab.agents.senses.player import player_policy
from fraglab.agents.teacher import Teacher
from fraglab.matches.runner import MatchRunner
from fraglab.optimizers.cma import CmaEvolution, CmaParameters
from fraglab.teams.players import team_of
from fraglab.training.player.rounds import Rounds
from fraglab.training.player.settings import TrainSettings

GENERATIONS, POPULATION = 50, 64
AVERAGED = 0.15  # the weight of each generation's centre in the result

# Each habit as it was written, and the size of a step in it. One with no step stays.
WRITTEN = {
    "drift": (1.0, 0.08),
    "lead": (0.8, 0.15),
    "drop": (1.0, 0.15),
    "fire_within": (
        [0.3, 0.2, 0.35, 0.15, 0.25, 0.25, 0.5, 0.2, 0.2],
        [0, 0.05, 0.06, 0.04, 0.05, 0.05, 0, 0.05, 0],
    ),
    "burn_within": (0.55, 0.12),
    "weapon_far": ([-6, 0, 1, -2, 0.5, 3.5, 4.5, 1, 4], [0, *[0.8] * 8]),
    "weapon_near": ([-2, 0, 4, 2, 1.5, 3.8, 3.5, 3.5, 4], [0, *[0.8] * 8]),
    "usual_nearness": (0.5, 0.07),
    "steadfast": (0.3, 0.4),
    "ideal_nearness": ([1, 0.4, 0.65, 0.6, 0.6, 0.6, 0.25, 0.7, 0.5], [0, *[0.1] * 8]),
    "wariness": ([0.0] * 9, [0, *[0.07] * 7, 0]),
    "daring": (0.0, 0.1),
    "strafing": (2.0, 0.5),
    "ranging": (5.0, 1.5),
    "dodging": (2.0, 0.7),
    "hiding": (0.0, 0.7),
    "reloading": (1.0, 0.9),
    "caution": (3.0, 0.7),
    "liking": (
        [-0.3, 0, -1, -0.2, 0.8, 1.2, 0.5, 0.6, 0, 0.6, 1.2, -3, -6, 1.2, 0.8, -3],
        [*[0.45] * 11, 0.7, 0, 0, 0, 0.7],
    ),
    "in_a_fight": ([0.0] * 16, [*[0.35] * 11, 0.7, 0, 0, 0, 0.7]),
    "nearby": (0.0, 0.7),
    "impatience": (1.5, 0.7),
    "courtesy": (0.5, 0.3),
    "loyalty": (0.5, 0.15),
    "sated": (1.0, 0.4),
    "thirst": (2.0, 0.7),
    "boldness": (1.0, 0.5),
    "company": (1.0, 0.6),
    "shyness": (0.5, 0.3),
    "haste": (3.0, 0),
    "watching": (0.7, 0.1),
    "listening": (0.6, 0.12),
}
START, STEPS = (
    Habits(**{name: both[part] for name, both in WRITTEN.items()}).memory.view(np.float32)
    for part in (0, 1)
)


def evolve_habits(
    settings: TrainSettings, generations: int, population: int
) -> Iterator[tuple[Teacher, float]]:
    """After each generation: the result so far, and the generation's mean share of frags."""
    random, sources = np.random.default_rng(settings.seed), settings.sources()["tdm"]
    search = CmaEvolution(len(START), CmaParameters(population, 1.0, is_steady=True), random)
    genes = np.zeros(len(START))
    with MatchRunner(settings, sources, None) as runner:
        rounds = Rounds(settings, {"tdm": sources}, runner)
        for generation in range(generations):
            teachers = [Teacher(START + STEPS * own) for own in search.ask()]
            teams = [team_of(player_policy("teacher", each, settings.limits)) for each in teachers]
            points = rounds.trial(teams, "tdm", generation)
            search.tell(shares := points[:, 0] / points.sum(axis=1).clip(1))
            genes += AVERAGED * (search.best()[0] - genes)
            yield Teacher(START + STEPS * genes), float(shares.mean())


def as_json(teacher: Teacher) -> str:
    lines = (
        f'  "{name}": {json.dumps(np.round(teacher.numbers[place].tolist(), 2).tolist())}'
        for name, place in _places()
    )
    return "{\n" + ",\n".join(lines) + "\n}"


def _places() -> Iterator[tuple[str, int | slice]]:
    first = 0
    for name in Habits.layouts:
        count = Habits.dtype[name].itemsize // 4
        yield name, first if count == 1 else slice(first, first + count)
        first += count


if __name__ == "__main__":
    given = TrainSettings(**tomllib.loads(Path(sys.argv[1]).read_text()))
    for number, (evolved, share) in enumerate(evolve_habits(given, GENERATIONS, POPULATION), 1):  # noqa: B007
        print(f"Generation {number}: {share:.1%}", file=sys.stderr)
    print(as_json(evolved))
