import pytest

from fraglab.compiled import Array
from fraglab.compiled.random import Random
from fraglab.teams.catalogue import find_team
from fraglab.teams.leader import give_orders, orders_due
from fraglab.teams.observation import FlagState, Squad, Teammate

HOME, THEIRS, OURS, BOTH = FlagState


def orders(team, size, state, carrier=None, strategy=0):
    """From the player nearest home to the farthest."""
    leader = find_team(team).new_leader(size)
    leader.flag_state, leader.strategy = state, strategy
    members = [
        Teammate(number=-rank, time_home=rank, carrying=rank == carrier) for rank in range(size)
    ]
    squad = Squad(members=Array.table(Teammate, members))
    give_orders(leader, 0, squad)
    return "".join("-DEA"[member.role] for member in squad.members)


@pytest.mark.parametrize(
    ("size", "state", "strategy", "carrier", "expected"),
    [
        (1, HOME, 0, None, "-"),
        (2, HOME, 0, None, "DA"),
        (2, OURS, 1, None, "AA"),
        (3, HOME, 0, None, "DDA"),
        (3, HOME, 1, None, "DAA"),
        (3, BOTH, 0, 0, "-EA"),
        (4, HOME, 0, None, "DDAA"),
        (4, OURS, 0, None, "D-AA"),
        (4, OURS, 1, None, "DAAA"),
        (5, HOME, 0, None, "DDDAA"),
        (5, THEIRS, 0, 4, "DDDE-"),
        (5, THEIRS, 0, None, "DDDAA"),
        (5, BOTH, 0, 0, "-EAAA"),
        (16, HOME, 0, None, "DDDDD-------AAAA"),
    ],
)
def test_quake_iiis_orders(size, state, strategy, carrier, expected):
    assert orders("quake3", size, state, carrier, strategy) == expected


@pytest.mark.parametrize(
    ("size", "state", "expected"),
    [(4, HOME, "DDAA"), (8, OURS, "DDAAAAAA"), (6, HOME, "DDDAAA"), (1, HOME, "A")],
)
def test_a_table_keeps_its_proportions(size, state, expected):
    assert orders("static", size, state) == expected


def speaking_times(team, change_ms):
    leader, random = find_team(team).new_leader(4), Random()
    times = range(0, 60_000, 50)
    return [ms for ms in times if orders_due(leader, ms, OURS if ms >= change_ms else HOME, random)]


def test_quake_iii_speaks_3_seconds_after_a_change_and_a_table_every_20():
    assert speaking_times("quake3", 30_000) == [3000, 33_000]
    assert speaking_times("static", 30_000) == [0, 20_000, 30_000, 50_000]


def test_strategy_flips_with_chance_0_4_after_240_quiet_seconds():
    random, flips = Random(), 0
    for _ in range(300):
        leader = find_team("quake3").new_leader(4)
        orders_due(leader, 239_000, HOME, random)
        assert leader.strategy == 0
        orders_due(leader, 241_000, HOME, random)
        flips += leader.strategy
    assert flips / 300 == pytest.approx(0.4, abs=0.08)
