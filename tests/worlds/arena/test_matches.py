import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_1samp

from fraglab.compiled import Vec
from fraglab.game.events import EventKind
from fraglab.game.rules import NEVER, NOBODY, Side
from fraglab.matches.progress import silent
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.matches.series import play_series
from fraglab.matches.settings import MatchSettings
from fraglab.physics.crouching import is_inside
from fraglab.physics.search import NO_BRUSH
from fraglab.physics.sweep import brush_at
from fraglab.teams.catalogue import BUILT_IN_TEAMS
from fraglab.worlds.arena.world import Arena, ArenaMatch
from tests.support.scenes import BUILT_IN_MAPS, REAL_MAPS, find_map, live_match, spec_on

# Stock against stock in the real game, per game hour: frags, flag grabs, captures.
REAL_GAME = {
    "ps37ctf2": (2386, 186, 28),
    "oasago2": (2352, 106, 16),
    "am_lavactf": (3117, 135, 14),
    "ps9ctf": (1919, 161, 25),
    "ctf_gate1": (1819, 265, 47),
}

ARENA_TEAMS = [name for name, team in BUILT_IN_TEAMS.items() if not team.is_hard]
match_options = st.fixed_dictionaries(
    {
        "first": st.sampled_from(ARENA_TEAMS),
        "second": st.sampled_from(ARENA_TEAMS),
        "sizes": st.tuples(st.integers(1, 16), st.integers(1, 16)),
        "skills": st.tuples(st.integers(1, 5), st.integers(1, 5)),
        "seed": st.integers(0, 2**32),
    }
)


def check_invariants(match):
    players, items = match.state.players.numpy, match.state.items.numpy
    for side in Side:
        lying = np.flatnonzero((items["kind"] == side) & (items["appears_ms"] != NEVER))
        carriers = np.flatnonzero(players["carrying"] & (players["side"] != side))
        assert len(lying) + len(carriers) == 1
        assert match.state.flags[side].home == (side in lying)
        assert match.state.flags[side].carrier == (carriers[0] if len(carriers) else NOBODY)
    assert not (players["carrying"] & ~players["alive"]).any()
    alive = players[players["alive"]]
    walls = match.level.terrain.walls
    for origin, crouches in zip(alive["body"]["origin"], alive["body"]["crouching"], strict=True):
        if crouches:  # so it may be under a low roof
            assert not is_inside(walls, 0, Vec(*origin), True)
        else:
            assert brush_at(walls, Vec(*origin)) == NO_BRUSH
    assert ((alive["health"] > 0) & (alive["health"] <= 2 * alive["full_health"])).all()
    assert ((alive["armour"] >= 0) & (alive["armour"] <= 2 * alive["full_health"])).all()
    ammo = alive["ammo"]["rows"][:, 2:]
    assert ((ammo >= 0) & (ammo <= 200)).all()


@pytest.mark.slow
def test_the_champion_still_beats_stock(openarena):
    teams = BUILT_IN_TEAMS["champion"], BUILT_IN_TEAMS["stock"]
    with MatchRunner(MatchSettings(), list(REAL_GAME), 2) as runner:
        assert play_series(runner, teams, 10, silent)["share"] > 0.75


@pytest.mark.parametrize("name", BUILT_IN_MAPS + REAL_MAPS)
def test_flags_are_in_one_place_nobody_is_in_a_wall_and_caps_are_kept(name, request):
    if name in REAL_MAPS:
        request.getfixturevalue("openarena")

    @settings(max_examples=6)
    @given(match_options)
    def play(options):
        match = live_match(name, minutes=1, **options)
        while not match.is_over:
            match.advance(match.state.time_ms + 250, stop_at=set(EventKind) - {EventKind.ITEM})
            check_invariants(match)

    play()


@settings(max_examples=10)
@given(match_options, st.lists(st.integers(0, 60_000)))
def test_pausing_changes_nothing(options, pauses):
    whole, paused = (live_match("bastion", minutes=1, **options) for _ in range(2))
    whole.advance()
    for time_ms in sorted(pauses):
        paused.advance(time_ms, stop_at=[EventKind.DEATH])
        snapshot, paused = paused.snapshot(), live_match("bastion", minutes=1, **options)
        paused.restore(snapshot)
    paused.advance()
    assert np.array_equal(whole.result().events, paused.result().events)
    assert np.array_equal(*(m.state.players.numpy["body"]["origin"] for m in (whole, paused)))


def test_what_an_arena_played_before_changes_nothing():
    source, used = find_map("bastion"), Arena()
    series = [("champion", 6), ("champion", 6), ("rail-first", 6), ("rail-first", 4), ("stock", 4)]
    for seed, (team, size) in enumerate(series):
        spec = spec_on(source, team, sizes=(size, size), minutes=1, seed=seed)
        alone = ArenaMatch(used.level(source), spec)
        alone.advance()
        assert used.play(spec).events.tolist() == alone.result().events.tolist()


def test_a_match_stops_in_the_frame_of_the_event_asked_for():
    match = live_match("field")
    match.advance(stop_at=[EventKind.FLAG_GRAB])
    assert not match.is_over
    assert set(match.result().of_kind(EventKind.FLAG_GRAB)["time_ms"]) == {match.state.time_ms}


def stock_series(name, hours):
    stock = BUILT_IN_TEAMS["stock"]
    with MatchRunner(MatchSettings(minutes=30), [name], None) as runner:
        return play_series(runner, (stock, stock), 2 * hours, silent)


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
@pytest.mark.slow
def test_neither_side_is_favoured_and_nobody_stays_stuck(name):
    """Captures come in runs, so the matches are the samples."""
    teams = (BUILT_IN_TEAMS["stock"],) * 2
    with MatchRunner(MatchSettings(), [name], None) as runner:
        results = list(runner.play(runner.spec(teams, Purpose.TEST, n) for n in range(48)))
    flags_taken = [result.of_kind(EventKind.CAPTURE)["detail"] for result in results]
    leads = [np.sum(2 * flags - 1) for flags in flags_taken]
    assert ttest_1samp(leads, 0).pvalue > 0.001 if any(leads) else name == "keep"
    assert max(result.longest_stuck_ms for result in results) < 20_000


@pytest.mark.parametrize("name", REAL_GAME)
@pytest.mark.slow
def test_stock_plays_at_the_real_games_rates(name, openarena):
    hours = 4
    series = stock_series(name, hours)
    frags, grabs, captures = (
        sum(team[count] for team in series["teams"]) / hours / real
        for count, real in zip(("frags", "flag_grabs", "captures"), REAL_GAME[name], strict=True)
    )
    assert frags == pytest.approx(1, abs=0.2)
    assert grabs == pytest.approx(1, abs=0.35)  # both figures are a few hours' sample
    assert 0.5 <= captures <= 2
    assert series["stuck_share"] < 0.02
    assert series["longest_stuck_seconds"] < 20
