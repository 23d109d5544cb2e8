"""A round's matches: whom the player meets, where, and under which limits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.limits import DECISION_MS, LIMITS, LimitsName
from fraglab.agents.policy import PolicySpec
from fraglab.game.modes import MODES, ModeName
from fraglab.game.result import MatchResult
from fraglab.game.rules import FRAME_MS, Side
from fraglab.maps.catalogue import MapSource
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.teams.players import team_of
from fraglab.teams.team import TeamSpec
from fraglab.training.player.rewards import rewards_of
from fraglab.training.player.settings import TrainSettings
from fraglab.worlds.world import UNHANDICAPPED_SKILL, MatchSpec, TeamEntry

TEST_MS = 5 * 60_000
SELF = "an earlier self"
OWN_LIMITS_SHARE = 0.6  # the rest of the matches have these, so that one player serves for all
OTHER_LIMITS: tuple[LimitsName, ...] = ("none", "none", *get_args(LimitsName))
MODE_WEIGHTS = {"duel": 1, "tdm": 4, "ctf": 2, "ffa": 2}  # more decisions where winning is harder

T = TypeVar("T")


class Rival(NamedTuple):
    team: str
    skill: int
    share: float  # of the matches
    hardness: float  # which tells the critic who it is


YARDSTICK = Rival("stock", 5, 0.6, 0.0)
POOL = (
    YARDSTICK,
    *(Rival("stock", skill, 0.02, (skill - 5) / 4) for skill in (1, 2, 3)),
    Rival("stock", 4, 0.06, -0.25),
    Rival("champion", 5, 0.18, 0.5),
    Rival(SELF, UNHANDICAPPED_SKILL, 0.1, 1.0),
)


class Played(NamedTuple):
    moments: NDArray[np.float32]  # (players, decisions, the numbers of a Moment)
    rewards: NDArray[np.float32]
    points: dict[ModeName, NDArray[np.int64]]  # for and against: the yardstick, in the run's limits


class Rounds:
    def __init__(
        self,
        settings: TrainSettings,
        sources: Mapping[ModeName, Sequence[MapSource]],
        runner: MatchRunner,
    ) -> None:
        self._settings, self._sources, self._runner = settings, sources, runner
        self._length = settings.duration_ms // DECISION_MS

    def play(
        self, number: int, player: PolicySpec, selves: Sequence[PolicySpec], hints: float
    ) -> Played:
        random = np.random.default_rng((Purpose.LINEUP, number, self._settings.seed))
        team = team_of(replace(player, recorded=self._length))
        planned: list[tuple[MatchSpec, Rival]] = []
        for mode, sources in self._sources.items():
            share = MODE_WEIGHTS[mode] / sum(map(MODE_WEIGHTS.__getitem__, self._sources))
            wanted = share * self._settings.decisions / self._length
            for _ in range(max(round(wanted / MODES[mode].usual_size), 1)):
                source, seed = _one_of(sources, random), (number, len(planned))
                planned.append(self._plan(team, selves, source, seed, random))
        moments, rewards, points = [], [], {mode: np.zeros(2, np.int64) for mode in self._sources}
        results = self._runner.play(spec for spec, _ in planned)
        for (spec, rival), result in zip(planned, results, strict=True):
            moments.append(own := np.require(result.experience[0], requirements="W"))
            own["secrets"]["opponent"] = rival.hardness
            rewards.append(rewards_of(own, MODES[spec.mode].rules.has_flags, hints))
            if rival == YARDSTICK and spec.entries[0].limits == self._settings.limits:
                points[spec.mode] += result.points
        rows = [own.view(np.float32).reshape(*own.shape, -1) for own in moments]
        return Played(np.concatenate(rows), np.concatenate(rewards), points)

    def test(self, team: TeamSpec, mode: ModeName, matches: int) -> list[MatchResult]:
        """Against the yardstick, on fresh seeds. Sides alternate, and each map takes two."""
        teams, sources = (team, BUILT_IN_TEAMS[YARDSTICK.team]), self._sources[mode]
        specs = (
            MatchSpec(
                sources[number // 2 % len(sources)],
                _entries(teams, mode, Side(number % 2), YARDSTICK.skill, self._settings.limits),
                TEST_MS,
                (Purpose.TEST, 0, number, self._settings.seed),
            )
            for number in range(matches)
        )
        return list(self._runner.play(specs))

    def _plan(
        self,
        team: TeamSpec,
        selves: Sequence[PolicySpec],
        source: MapSource,
        seed: tuple[int, int],
        random: np.random.Generator,
    ) -> tuple[MatchSpec, Rival]:
        rival = POOL[random.choice(len(POOL), p=[each.share for each in POOL])]
        rival = YARDSTICK if rival.team == SELF and not selves else rival
        if rival.team == SELF:
            other = team_of(_one_of(selves, random))
        else:
            other = BUILT_IN_TEAMS[rival.team]
        limits = self._settings.limits
        if random.random() >= OWN_LIMITS_SHARE:
            limits = _one_of(OTHER_LIMITS, random)
        entries = _entries(
            (team, other), source.mode, _one_of(list(Side), random), rival.skill, limits
        )
        full_seed = (Purpose.TRAINING, *seed, self._settings.seed)
        duration_ms = self._length * LIMITS[limits].decision_frames * FRAME_MS
        return MatchSpec(source, entries, duration_ms, full_seed), rival


def _one_of(choices: Sequence[T], random: np.random.Generator) -> T:
    return choices[int(random.integers(len(choices)))]


def _entries(
    teams: tuple[TeamSpec, TeamSpec], mode: ModeName, side: Side, skill: int, limits: LimitsName
) -> tuple[TeamEntry, TeamEntry]:
    size = MODES[mode].usual_size
    return (
        TeamEntry(teams[0], side, size, UNHANDICAPPED_SKILL, limits),
        TeamEntry(teams[1].for_mode(mode), Side(1 - side), size, skill, limits),
    )
