import numpy as np
import pytest
from scipy.stats import binomtest

from fraglab.game import events
from fraglab.game.events import Event, EventKind
from fraglab.game.result import MatchResult
from fraglab.game.rules import NOBODY
from fraglab.game.scoring import GERRITS_SCORING, QUAKE3_SCORING, personal_scores
from fraglab.game.statistics import wilson_interval

CARRIER, HURT = events.VICTIM_CARRIED_FLAG, events.VICTIM_HURT_CARRIER
STAND, ESCORT = events.NEAR_OWN_STAND, events.NEAR_OWN_CARRIER


def death(killer, victim, circumstances=0, at=0):
    return (at, EventKind.DEATH, killer, victim, 2, circumstances)


def flag(kind, actor, at=0):
    return (at, kind, actor, NOBODY, 0, 0)


@pytest.mark.parametrize(
    ("story", "quake3", "gerrits"),
    [
        ([], [0, 0, 0, 0], [0, 0, 0, 0]),
        ([death(0, 2)], [1, 0, 0, 0], [1, 0, 0, 0]),
        ([death(3, 0, STAND)], [0, 0, 0, 2], [0, 0, 0, 2]),
        ([death(0, 2, CARRIER | HURT | STAND | ESCORT)], [3, 0, 0, 0], [7, 0, 0, 0]),
        ([death(0, 2, HURT | events.BY_CARRIER)], [1, 0, 0, 0], [3, 0, 0, 0]),
        ([death(0, 0), death(NOBODY, 1), death(2, 3)], [-1, -1, -1, 0], [0, 0, 0, 0]),
        ([flag(EventKind.FLAG_GRAB, 0), flag(EventKind.CAPTURE, 0)], [5, 0, 0, 0], [5, 5, 0, 0]),
        (
            [flag(EventKind.FLAG_RETURN, NOBODY), flag(EventKind.FLAG_RETURN, 2)],
            [0, 0, 1, 0],
            [0, 0, 1, 0],
        ),
        (
            [
                death(1, 2, CARRIER),
                flag(EventKind.FLAG_RETURN, 1, 3000),
                flag(EventKind.CAPTURE, 0, 6000),
            ],
            [5, 3 + 1 + 2 + 1, 0, 0],
            [5, 5 + 3 + 1 + 1, 0, 0],  # the frag was more than 4 s before
        ),
        (
            [flag(EventKind.FLAG_RETURN, 0), flag(EventKind.CAPTURE, 0, 1000)],
            [6, 0, 0, 0],
            [7, 5, 0, 0],
        ),
        (
            [flag(EventKind.FLAG_RETURN, 2), flag(EventKind.CAPTURE, 0, 1000)],
            [5, 0, 1, 0],
            [5, 5, 1, 0],
        ),
    ],
)
def test_the_games_and_the_thesiss_personal_scores(story, quake3, gerrits):
    result = MatchResult((2, 2), 60_000, np.array(story, Event.dtype))
    assert personal_scores(result, QUAKE3_SCORING).tolist() == quake3
    assert personal_scores(result, GERRITS_SCORING).tolist() == gerrits


@pytest.mark.parametrize(("wins", "total"), [(81, 263), (0, 20), (7, 7)])
def test_the_interval_is_wilsons(wins, total):
    assert wilson_interval(wins, total) == pytest.approx(
        binomtest(wins, total).proportion_ci(method="wilson")
    )
