"""The engine plays the very map that was asked for, with the game's own bots."""

import os
import zipfile
from dataclasses import replace

import pytest

import fraglab
from fraglab.errors import UserError
from fraglab.game.items import ITEM_KINDS, Powerup
from fraglab.maps.aas import map_checksum
from fraglab.maps.archives import archives_in
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine import calls, content
from fraglab.worlds.engine.install import find_data, find_install
from fraglab.worlds.engine.world import RealGame
from tests.support.commands import fraglab_json, refusal
from tests.support.packs import damaged, made_for, write_tree, write_zip
from tests.support.scenes import spec_on

pytestmark = pytest.mark.usefixtures("one_core")

SYSTEM_INFO_AT = 1  # a config string
SPOILERS = {"botfiles/items.c": b"{", "BotFiles/inv.h": b"{", "default.cfg": b"quit\n"}


@pytest.fixture(scope="module")
def files(real_game):
    """Those of a small map."""
    source = find_map("oa_bases3")
    return source.read(), source.find_aas().read()


def tree(files, name="mine", top=""):
    return {f"{top}maps/{name}.bsp": files[0], f"{top}maps/{name}.aas": files[1]}


def loaded(name, game_dirs=()):
    """With bots on the map: its checksum, and the archives that a player would be told to get."""
    spec = spec_on(find_map(str(name), game_dirs), sizes=(1, 1))
    with RealGame("quake3", game_dirs).live_match(spec) as match:
        needed = calls.info(match.link, SYSTEM_INFO_AT)["sv_referencedPakNames"].split()
        return calls.number_setting(match.link, "sv_mapChecksum"), needed


def copy_of_game(folder):
    (folder / "baseoa").mkdir(parents=True)
    for archive in archives_in(find_data("quake3", [])):
        (folder / "baseoa" / archive.name).symlink_to(archive)
    return folder / "baseoa"


@pytest.mark.parametrize(
    ("name", "top", "compression"),
    [
        ("oasago2", "project-main/", zipfile.ZIP_DEFLATED),
        ("mine", "project-main/baseoa/", zipfile.ZIP_DEFLATED),
        ("mine", "", zipfile.ZIP_BZIP2),
    ],
)
def test_a_zip_plays_its_own_map_and_players_can_fetch_it(name, top, compression, files, tmp_path):
    checksum, needed = loaded(write_zip(tmp_path / "new.zip", tree(files, name, top), compression))
    assert checksum == map_checksum(files[1])
    assert "baseoa/new" in needed


@pytest.mark.parametrize("place", ["bots.pk3", "maps/mine.aas", "bots.pk3dir/maps/mine.aas"])
def test_bots_get_the_aas_file_that_fits_wherever_it_lies(place, files, tmp_path):
    bsp, aas = files
    outdated = tree((bsp, made_for(b"earlier", aas)))
    fitting = {"maps/mine.aas": aas} if place.endswith(".pk3") else aas
    write_tree(tmp_path, {"mine.pk3": outdated, place: fitting})
    assert loaded(tmp_path / "mine.pk3")[0] == map_checksum(aas)


def test_a_map_in_a_pk3dir_plays(files, tmp_path):
    write_tree(tmp_path / "work.pk3dir", tree(files))
    assert loaded("mine", [tmp_path])[0] == map_checksum(files[1])


def test_a_maps_archive_replaces_none_of_the_games_bot_files(files, tmp_path):
    assert "baseoa/a" in loaded(write_zip(tmp_path / "a.pk3", tree(files) | SPOILERS))[1]


def test_nor_does_a_map_that_is_installed_in_the_games_folder(files, tmp_path):
    write_zip(copy_of_game(tmp_path) / "zmap.pk3", tree(files) | SPOILERS)
    assert "baseoa/zmap" in loaded("mine", [tmp_path])[1]


def test_players_are_offered_a_harmless_archive_as_it_is_and_another_with_its_textures(
    files, tmp_path
):
    install, wanted = find_install("quake3", []), tree(files) | {"textures/a.tga": b"wall"}
    clean = write_zip(tmp_path / "a.pk3", wanted | {"botfiles/bots/new_c.c": b"a new bot"})
    assert content.map_files(install, [find_map(str(clean))]) == {"a.pk3": clean}
    source = find_map(str(write_zip(tmp_path / "b.pk3", wanted | SPOILERS)))
    copy = content.map_files(install, [source])["b.pk3"]
    for wreck in damaged(copy.read_bytes()):
        copy.write_bytes(wreck)
        with zipfile.ZipFile(content.map_files(install, [source])["b.pk3"]) as offered:
            assert {name: offered.read(name) for name in offered.namelist()} == wanted


def test_another_game_lends_its_map_and_nothing_else(files, tmp_path):
    write_zip(tmp_path / "pak0.pk3", tree(files) | SPOILERS | {"models/gun.md3": b"theirs"})
    given = content.map_files(find_install("quake3", []), [find_map("mine", [tmp_path])])
    assert {name: path.read_bytes() for name, path in given.items()} == tree(files)
    assert loaded("mine", [tmp_path])[0] == map_checksum(files[1])


def test_no_map_of_a_rotation_hides_another(files, tmp_path):
    install = find_install("quake3", [])
    write_zip(tmp_path / "a/maps.pk3", tree(files, "one") | tree(files, "oasago2"))
    write_zip(tmp_path / "b/maps.pk3", tree(files, "two"))
    names = (f"{tmp_path}/a/maps.pk3:one", f"{tmp_path}/b/maps.pk3", "oasago2")
    maps = [find_map(name) for name in names]
    given = content.map_files(install, maps)
    assert {tmp_path / "a/maps.pk3", tmp_path / "b/maps.pk3"} <= set(given.values())
    assert given["maps/oasago2.bsp"].read_bytes() == maps[2].read()
    with pytest.raises(UserError, match="both hold a map called oasago2"):
        content.map_files(install, [*maps, find_map(f"{tmp_path}/a/maps.pk3:oasago2")])


def test_a_match_stops_if_the_engine_has_another_map_of_that_name(files, tmp_path, monkeypatch):
    monkeypatch.setattr("fraglab.worlds.engine.home.map_files", lambda *_: {})
    with pytest.raises(UserError, match="has loaded another map called oasago2"):
        loaded(write_zip(tmp_path / "a.pk3", tree(files, "oasago2")))


def test_listing_tells_which_maps_have_what_the_engine_needs(files, tmp_path, monkeypatch):
    outdated = tree((files[0], made_for(b"earlier", files[1])), "old")
    write_tree(tmp_path, tree(files) | outdated | {"maps/bare.bsp": files[0]})
    monkeypatch.setattr("subprocess.Popen", None)
    rows = fraglab_json("maps", "--world", "quake3", "--game-dir", tmp_path)
    reasons = {row["name"]: row["reason"] for row in rows}
    assert reasons["mine"] is reasons["ps37ctf2"] is None
    assert "another version" in reasons["old"]
    assert "has no .aas file" in reasons["bare"]


def test_the_games_bots_have_a_name_of_their_own_for_every_item():
    names = content.item_names(find_data("quake3", []))
    assert len(set(names)) == len(ITEM_KINDS)
    assert not set(names) & set(ITEM_KINDS)


def test_a_team_is_offered_invisibility_as_an_item_on_its_stand(tmp_path):
    source, offers = find_map("ps37ctf2"), set()
    bsp = source.read().replace(b'"weapon_railgun"', b'"item_invis"    ')
    write_tree(tmp_path, tree((bsp, made_for(bsp, source.find_aas().read()))))

    def items(bot, item):
        if (item.category, item.which) == (fraglab.Category.POWERUP, Powerup.INVISIBILITY):
            offers.add(bool(item.dropped))
        return 0

    team, path = fraglab.Team(name="mine", items=items), tmp_path / "maps/mine.bsp"
    fraglab.match(team, "stock", world="quake3", map=path, size=1, minutes=1.5, matches=1)
    assert False in offers


@pytest.mark.parametrize("sought", [b"%1sarm64.so", b"%.00009s.so"], ids=["arm64", "bare"])
def test_on_arm_an_engine_finds_the_shim_by_its_own_name_for_it(sought, tmp_path, monkeypatch):
    """An x86 engine stands in, with the format of the name changed to one of the same length."""
    game, real, engine = RealGame("quake3", []), os.uname(), tmp_path / "ioq3ded"
    program = game.install.engine.read_bytes()
    if b"%sx86_64.so" not in program:
        pytest.skip("The other tests cover this engine's own name.")
    engine.write_bytes(program.replace(b"%sx86_64.so", sought))
    engine.chmod(0o755)
    game.install = replace(game.install, engine=engine)
    monkeypatch.setattr(os, "uname", lambda: os.uname_result((*real[:4], "aarch64")))
    with game.live_match(spec_on(find_map("oa_bases3"), sizes=(1, 1))) as match:
        assert len(match.clients) == 2


@pytest.mark.parametrize(
    ("name", "text"), [("quake3e.ded.x64", "sleep 100"), ("server", "sleep 100 # Q3 1.32e")]
)
def test_quake3e_is_refused_by_name(name, text, tmp_path, monkeypatch):
    (engine := tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
    monkeypatch.setenv("FRAGLAB_ENGINE", str(engine))
    assert "is Quake3e" in refusal("match", "rush", "stock", "--world", "quake3")


@pytest.mark.slow
@pytest.mark.parametrize("world", ["quake3", "openarena"])
def test_learned_players_frag_on_maps_with_no_aas_file(world, tmp_path):
    write_tree(tmp_path, {"maps/bare.bsp": find_map("oa_dm1").read()})
    options = {"world": world, "size": 3, "minutes": 2, "matches": 1}
    for name, mode in (("islandctf", "ctf"), (tmp_path / "maps/bare.bsp", "ffa")):
        result = fraglab.match("learned", "learned", map=name, mode=mode, **options)
        assert min(team["frags"] for team in result["teams"]) > 0
        with pytest.raises(UserError, match=r"has no \.aas file"):
            fraglab.match("learned", "stock", map=name, mode=mode, **options)
