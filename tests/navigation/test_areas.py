import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fraglab.compiled import Vec
from fraglab.game.events import EventKind, Hazard
from fraglab.game.items import ITEM_KINDS
from fraglab.maps.toml_map import read_toml_map
from fraglab.navigation.areas import UNREACHABLE, LinkKind
from fraglab.navigation.routes import Place, mark, travel_time
from fraglab.state.level_builder import build_level
from fraglab.state.level_layout import lay_out
from fraglab.worlds.arena.world import ArenaMatch
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.bot_manager import flag_stands
from fraglab.worlds.engine.world import RealGame
from tests.support.aas_writer import aas_bytes
from tests.support.bsp_writer import bsp_bytes
from tests.support.scenes import ARENA, UNFILED, find_map, map_text, spec_on


@pytest.fixture(scope="module")
def layout():
    return lay_out(read_toml_map("test", map_text().encode(), "test.toml"))


def test_travel_times_go_by_the_files_links_and_the_last_area_is_free(layout):
    level = build_level(layout, aas_bytes())
    time = travel_time(level.routes, level.items[0].place, level.items[1].place)
    assert time == pytest.approx((1000 + 600) * 0.33, abs=5)


def test_bots_go_by_the_files_links_though_a_straight_line_is_shorter(layout):
    spec = spec_on(UNFILED, "rush", sizes=(1, 0), minutes=1)
    match = ArenaMatch(build_level(layout, aas_bytes()), spec)
    match.advance(stop_at=[EventKind.FLAG_GRAB])
    body = match.state.players[0].body
    while body.origin.x > 0 and not match.is_over:
        match.advance(match.state.time_ms + 50)
    assert body.origin.y == pytest.approx(-400, abs=60)
    match.advance()
    assert len(match.result().of_kind(EventKind.CAPTURE))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"IBSP" + aas_bytes()[4:], "no header"),
        (aas_bytes()[:-1], "cut short"),
        (aas_bytes(fork=(2, -4)), "index is out of range"),
        (aas_bytes(fork=(1, -1)), "index is out of range"),
        (aas_bytes(depth=1000), "over 1,000 deep"),
        (aas_bytes(link_type=12), "no way between the flags"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_passed_over_with_its_cause(layout, data, cause, caplog):
    level = build_level(layout, data)
    assert cause in caplog.text
    assert len(level.routes.atlas.areas) == 0


def test_a_map_plays_though_its_file_cannot_be_unpacked(tmp_path, caplog):
    with zipfile.ZipFile(tmp_path / "mine.pk3", "w") as archive:
        archive.writestr("maps/mine.bsp", bsp_bytes())
        archive.writestr("maps/mine.aas", aas_bytes())
    (tmp_path / "mine.pk3").write_bytes(
        (tmp_path / "mine.pk3").read_bytes().replace(b"EAAS", b"EAAX")
    )
    assert len(ARENA.level(find_map(str(tmp_path / "mine.pk3"))).items) == 2
    assert "Passing over" in caplog.text


@settings(max_examples=60)
@given(st.integers(0, 2**32))
def test_damage_is_passed_over_or_harmless(layout, seed):
    random, data = np.random.default_rng(seed), bytearray(aas_bytes())
    for place in random.integers(len(data), size=random.integers(1, 8)):
        data[place] = random.choice([0, 1, 11, 18, 127, 255, random.integers(256)])
    level = build_level(layout, bytes(data))
    match = ArenaMatch(level, spec_on(UNFILED, "rush", sizes=(2, 2), minutes=0.5))
    match.advance()
    assert np.isfinite(match.state.players.numpy["body"]["origin"]).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ps37ctf2", "mlctf1beta", "oasago2"])
def test_travel_times_are_those_that_the_engine_works_out(real_game, name):
    """On mlctf1beta, the game's way to a flag is seconds longer than the shortest."""
    source, game = find_map(name), RealGame("quake3", [])
    level, place, ratios = ARENA.level(source), Place(), []
    with game.live_match(spec_on(source)) as match:
        stands = flag_stands(match.link, game.install)
        for seconds in range(2, 40, 2):
            match.advance(1000 * seconds)
            for client in match.clients:
                mark(level.routes, place, Vec(*client.state["origin"].tolist()))
                far = 1 - client.side
                spot = calls.spot_of(match.link, client)
                if place.area and (theirs := calls.travel_time(match.link, spot, stands[far])):
                    ratios.append(travel_time(level.routes, place, level.items[far].place) / theirs)
    assert len(ratios) > 150
    assert np.mean(np.abs(np.array(ratios) - 1) < 0.01) > 0.9


@pytest.mark.slow
def test_bots_take_the_pads_into_oa_ctf2s_pit_but_not_with_the_flag(real_game):
    """In the game, 2,600 fall in an hour. With those pads left out, 1,300 do."""
    source = find_map("oa_ctf2")
    deaths = ARENA.play(spec_on(source, minutes=20)).of_kind(EventKind.DEATH)
    assert 3 * np.sum(deaths["detail"] == Hazard.PIT) == pytest.approx(2600, rel=0.25)
    assert len(ARENA.play(spec_on(source, "rush", sizes=(1, 0))).of_kind(EventKind.CAPTURE)) > 5


@pytest.mark.slow
def test_from_a_pad_bots_steer_for_its_last_listed_landing(real_game):
    level = ARENA.level(find_map("delta"))
    links, match = level.routes.atlas.links.numpy, ArenaMatch(level, spec_on(UNFILED, minutes=2))
    flights, players = set(), match.state.players.numpy
    while not match.is_over:
        match.advance(match.state.time_ms + 100)
        is_falling = players["body"]["launched"] & (players["body"]["velocity"][:, 2] < 0)
        flights |= set(players["mind"]["movement"]["course"]["link"][is_falling & players["alive"]])
    pads = np.flatnonzero(links["kind"] == LinkKind.PAD)
    lasts = {links["source"][number]: number for number in pads}
    assert len(lasts) < len(pads)
    assert len(flights & set(pads)) > 3
    assert flights & set(pads) <= set(lasts.values())


@pytest.mark.slow
def test_bots_have_routes_to_the_shotguns_that_kaos2_sinks_in_pedestals(real_game):
    """The game's bots take them more often than any other weapon."""
    level = ARENA.level(find_map("kaos2", mode="duel"))
    places = [item.place for item in level.items if item.kind == ITEM_KINDS["weapon_shotgun"]]
    assert max(travel_time(level.routes, level.stands[0], place) for place in places) < UNREACHABLE
