from collections import Counter

import numpy as np
import pytest

from fraglab.errors import UserError
from fraglab.game.events import EventKind
from fraglab.game.items import ITEMS, Category
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.replays.file import read_replay
from fraglab.replays.layout import NO_FLOOR, NO_SCORE
from fraglab.replays.rows import ItemRow, MindRow, MissileRow, MoverRow, PlayerRow, ThoughtRow
from fraglab.teams.catalogue import find_team
from fraglab.teams.observation import Role
from tests.support.replays import recorded

GUARDS = find_team("static").model_copy(update={"leader": ("GGAA", "GEEA", "HHHH", "HHEE")})


@pytest.fixture(scope="module", params=["arena", "quake3", "openarena"])
def world(request):
    request.getfixturevalue("openarena" if request.param == "arena" else "real_game")
    return request.param


@pytest.fixture(scope="module")
def match(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "match.replay"
    result, _ = recorded(path, ("champion", GUARDS), "ps37ctf2", world=world, minutes=1.5)
    return read_replay(path), result


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("players", PlayerRow),
        ("thoughts", ThoughtRow),
        ("items", ItemRow),
        ("missiles", MissileRow),
        ("movers", MoverRow),
        ("minds", MindRow),
    ],
)
def test_a_reels_columns_are_in_the_files_order(match, table, row):
    assert match[0].header.tables()[table].names == row.dtype.names


def test_recording_does_not_change_the_match(world, tmp_path):
    def is_unchanged():
        settings = {"world": world, "minutes": 0.5}
        result, again = recorded(tmp_path / "a", ("champion", GUARDS), "ps37ctf2", **settings)
        return len(result.frags) > 3 and np.array_equal(result.events, again().events)

    # Now and then the real game strays from its seed, watched or not.
    assert any(is_unchanged() for _ in range(1 if world == "arena" else 4))


def test_a_replay_holds_every_event_and_each_victim_dies_in_it(match):
    replay, result = match
    assert (replay.is_whole, replay.duration_ms, replay.players.shape) == (True, 90_000, (900, 12))
    for column in replay.tables["events"].dtype.names:
        assert np.array_equal(replay.tables["events"][column], result.events[column])
    for death in result.of_kind(EventKind.DEATH):
        assert replay.players["health"][(death["time_ms"] - 1) // 100, death["subject"]] == 0


def test_the_maps_items_are_there_at_first_and_go_when_they_are_taken(match):
    replay, result = match
    changes, kinds = (
        replay.tables["items"],
        [i.kind for i in find_map("ps37ctf2").blueprint().items],
    )
    early = [kind for kind in kinds if ITEMS[kind].category != Category.POWERUP]
    assert Counter(changes["kind"][changes["time_ms"] == 100].tolist()) == Counter(early)
    gone = {(row["time_ms"], row["kind"]) for row in changes if not row["is_there"]}
    taken = [(-(-e["time_ms"] // 100) * 100, e["detail"]) for e in result.of_kind(EventKind.ITEM)]
    assert np.mean([pickup in gone for pickup in taken]) > 0.9


def test_whoever_kills_with_the_railgun_is_shown_firing_at_the_victim(match):
    replay, result = match
    errors = []
    for frag in result.frags[result.frags["detail"] == Weapon.RAIL]:
        killer, victim = replay.players[
            (frag["time_ms"] - 1) // 100, [frag["actor"], frag["subject"]]
        ]
        way = complex(victim["x"] - killer["x"], victim["y"] - killer["y"])
        aim = np.exp(2j * np.pi * (killer["yaw"] / 65536))
        errors.append(abs(np.angle(way / aim, deg=True)) if killer["shot"] else 180)
    assert np.median(errors) < 5


def test_missiles_fly_at_their_weapons_speed_and_bots_stand_on_the_floor(match):
    replay, _ = match
    missiles, players, floor = (
        replay.tables["missiles"],
        replay.players.ravel(),
        replay.header.floor,
    )
    speeds = np.hypot(missiles["speed_x"], missiles["speed_y"])
    usual = np.select(
        [missiles["weapon"] == w for w in (Weapon.ROCKET, Weapon.PLASMA)], [900, 2000], 700
    )
    assert np.median(speeds / usual) == pytest.approx(1, abs=0.15)
    living = players[players["health"] > 0]
    cells = ((living[axis] - getattr(floor, axis)) // floor.spacing for axis in "yx")
    heights = replay.floor[tuple(cell.astype(int) for cell in cells)]
    assert (heights != NO_FLOOR).mean() > 0.99
    assert np.median(living["z"] - heights.astype(float)) == pytest.approx(24, abs=2)


def test_it_says_why_a_bot_acts(match):
    replay, _ = match
    players, thoughts = replay.players, replay.tables["thoughts"].reshape(-1, 12)
    assert {Role.GUARD, Role.ATTACK} <= set(players["order"][:, 6:].ravel())
    assert players["has_goal"][players["health"] > 0].mean() > 0.3
    assert (thoughts["weapon_scores"][-1, :6, 1:] != NO_SCORE).all()
    assert (thoughts["weapon_scores"][:, 6:] == NO_SCORE).all()
    chose = thoughts[thoughts["chosen_item"] >= 0]
    scores = chose["item_scores"]
    assert len(chose) > 50
    assert np.array_equal(scores[np.arange(len(chose)), chose["chosen_item"]], scores.max(axis=1))


def test_recording_never_overwrites_another_kind_of_file(tmp_path):
    (path := tmp_path / "team.json").write_text("{}")
    with pytest.raises(UserError, match="is no replay"):
        recorded(path, minutes=0.1)
    assert path.read_text() == "{}"
