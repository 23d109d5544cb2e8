import zipfile

import pytest

from fraglab.errors import UserError
from fraglab.maps.catalogue import find_map
from fraglab.worlds.arena.level_cache import load_level
from tests.support.scenes import map_text


def write_pk3(path, **members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(f"Maps/{name}.BSP", data)
    return path


def test_the_last_archive_wins_and_loose_files_beat_archives(tmp_path):
    write_pk3(tmp_path / "baseq3" / "a.pk3", one="first", two="packed")
    write_pk3(tmp_path / "baseq3" / "B.pk3", ONE="last")
    (tmp_path / "baseq3" / "maps").mkdir()
    (tmp_path / "baseq3" / "maps" / "two.bsp").write_text("loose")
    assert find_map("One", [tmp_path]).read() == b"last"
    assert find_map("two", [tmp_path]).read() == b"loose"


def test_a_pk3_stands_for_its_only_map(tmp_path):
    assert find_map(str(write_pk3(tmp_path / "my pack.pk3", inside="x"))).name == "inside"
    with pytest.raises(UserError, match="several maps: a, b"):
        find_map(str(write_pk3(tmp_path / "two.pk3", a="", b="")))
    with pytest.raises(UserError, match="holds no map"):
        find_map(str(write_pk3(tmp_path / "none.pk3")))


def test_a_broken_archive_hides_no_other_map_and_is_named(tmp_path):
    write_pk3(tmp_path / "good.pk3", good="x")
    (tmp_path / "bad.pk3").write_text("junk")
    assert find_map("good", [tmp_path]).read() == b"x"
    with pytest.raises(UserError, match=r"bad\.pk3 is damaged"):
        find_map("bad", [tmp_path])


def test_an_edited_map_or_a_damaged_cache_is_prepared_again(tmp_path, monkeypatch):
    path = tmp_path / "mine.toml"
    path.write_text(map_text())
    source = find_map(str(path))
    monkeypatch.setattr("fraglab.worlds.arena.level_cache.cache_folder", lambda: tmp_path)
    assert load_level(source).terrain.gravity == 800
    (cached,) = tmp_path.rglob("*.npz")
    cached.write_bytes(cached.read_bytes()[:5000])
    assert load_level(source).terrain.gravity == 800
    path.write_text(map_text(more="gravity = 300"))
    assert load_level(source).terrain.gravity == 300
