from dataclasses import replace

import pytest

from fraglab.diagnostics.comparison.agreement import (
    are_near,
    compare_probe,
    compare_rates,
    compare_suicides,
    compare_weapons,
)
from fraglab.game.rules import NOBODY
from fraglab.matches.inference import mean_share
from tests.support.results import hour


@pytest.mark.parametrize(("frags", "agrees"), [(119, True), (121, False), (79, False)])
def test_frags_agree_within_a_fifth_of_the_real_rate(frags, agrees):
    rate = compare_rates([hour(rails=frags)] * 2, [hour(rails=99), hour(rails=101)])["frags"]
    assert rate["agrees"] == agrees
    assert rate["real"]["ci95"] == pytest.approx([100 - 12.706, 100 + 12.706], abs=0.001)


@pytest.mark.parametrize(("grabs", "near"), [(124, True), (76, True), (126, False), (74, False)])
def test_a_map_is_near_if_frags_and_grabs_are_within_a_quarter(grabs, near):
    ours = {"frags": 122, "flag_grabs": grabs, "captures": 300}
    rates = {name: {"arena": {"mean": mean}, "real": {"mean": 100}} for name, mean in ours.items()}
    assert are_near(rates) == near


def test_without_flags_only_frags_are_rated_and_a_probe_is_judged_by_them():
    duels = [replace(hour(rails=30), mode="duel")] * 10
    assert list(compare_rates(duels, duels)) == ["frags"]
    probe = compare_probe(duels, duels)
    assert (probe["real"]["frags"], probe["real"]["verdict"]) == ([300, 0], "wins")


def test_suicides_are_the_deaths_by_ones_own_hand_or_by_the_map():
    real = hour(rails=10)
    real.events["actor"][:3] = NOBODY, NOBODY, real.events["subject"][2]
    suicides = compare_suicides([hour(rails=10)], [real])
    assert (suicides["arena"]["share"], suicides["real"]["share"]) == (0, 0.3)
    assert not suicides["agrees"]


def test_weapon_shares_agree_within_10_points():
    weapons = compare_weapons([hour(rails=61, rockets=39)], [hour(rails=5, rockets=5)])
    assert [name for name, share in weapons.items() if not share["agrees"]] == ["rocket", "rail"]


@pytest.mark.parametrize(
    ("arena", "real", "agrees"),
    [((70, 30), (80, 20), True), ((65, 35), (80, 20), False), ((90, 10), (6, 4), None)],
)
def test_only_a_probe_with_a_clear_real_result_is_judged(arena, real, agrees):
    assert compare_probe([hour(arena)], [hour(real)])["agrees"] is agrees


def test_the_mean_over_maps_leaves_out_one_without_captures():
    maps = [(0.5, [0.47, 0.55]), (0.9, [0.86, 0.9]), (None, [0, 1])]
    mean = mean_share([{"share": share, "share_ci95": interval} for share, interval in maps])
    assert [mean["share"], *mean["share_ci95"]] == pytest.approx([0.7, 0.675, 0.725])
