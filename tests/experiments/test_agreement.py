import numpy as np
import pytest

from fraglab.experiments.agreement import compare_probe, compare_rates, compare_weapons
from fraglab.game.events import Event, EventKind
from fraglab.game.result import MatchResult
from fraglab.game.weapons import Weapon


def hour(captures=(0, 0), rails=0, rockets=0):
    rows = [
        (0, EventKind.CAPTURE, team, -1, 0, 0) for team in (0, 1) for _ in range(captures[team])
    ]
    causes = [Weapon.RAIL] * rails + [Weapon.ROCKET] * rockets
    rows += [(0, EventKind.DEATH, 0, 1, cause, 0) for cause in causes]
    return MatchResult((1, 1), 3_600_000, np.array(rows, Event.dtype))


@pytest.mark.parametrize(("frags", "agrees"), [(119, True), (121, False), (79, False)])
def test_frags_agree_within_a_fifth_of_the_real_rate(frags, agrees):
    rate = compare_rates([hour(rails=frags)] * 2, [hour(rails=99), hour(rails=101)])["frags"]
    assert rate["agrees"] == agrees
    assert rate["real"]["ci95"] == pytest.approx([100 - 12.706, 100 + 12.706], abs=0.001)


def test_weapon_shares_agree_within_10_points():
    weapons = compare_weapons([hour(rails=61, rockets=39)], [hour(rails=5, rockets=5)])
    assert [name for name, share in weapons.items() if not share["agrees"]] == ["rocket", "rail"]


@pytest.mark.parametrize(
    ("arena", "real", "agrees"),
    [((70, 30), (80, 20), True), ((65, 35), (80, 20), False), ((90, 10), (6, 4), None)],
)
def test_only_a_probe_with_a_clear_real_result_is_judged(arena, real, agrees):
    assert compare_probe([hour(arena)], [hour(real)])["agrees"] is agrees
