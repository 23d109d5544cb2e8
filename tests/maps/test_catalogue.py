import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fraglab.errors import UserError
from fraglab.maps.catalogue import find_map
from fraglab.worlds.arena.level_cache import load_level
from tests.support.bsp_writer import bsp_bytes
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
    assert find_map(f"{tmp_path}/two.pk3:B").name == "b"
    with pytest.raises(UserError, match="no map 'c', only a, b"):
        find_map(f"{tmp_path}/two.pk3:c")
    with pytest.raises(UserError, match="holds no map"):
        find_map(str(write_pk3(tmp_path / "none.pk3")))


def write_download(path, compression=zipfile.ZIP_DEFLATED, **packs):
    with zipfile.ZipFile(path, "w", compression) as download:
        download.writestr("read me.txt", "hello")
        for name, data in packs.items():
            download.write(write_pk3(path.with_name("inner"), one=data), f"../My Map/{name}.PK3")
    return path


def test_a_downloaded_zip_gives_the_map_in_its_last_pk3(tmp_path):
    path = write_download(tmp_path / "down load.ZIP", a="first", b="last")
    assert find_map(str(path)).read() == b"last"
    assert find_map("one", [tmp_path]).label == str(path)
    assert not (tmp_path.parent / "My Map").exists()


def test_a_zip_keeps_every_good_map_whatever_else_it_holds(tmp_path, caplog):
    with zipfile.ZipFile(path := tmp_path / "mixed.zip", "w") as download:
        for folder, name in (("a", "one"), ("b", "two")):
            download.write(
                write_pk3(tmp_path / "inner", **{name: name}), f"{folder}/{'图' * 90}.pk3"
            )
        download.writestr("bad.pk3", "junk")
        download.writestr("mine/maps/three.bsp", "three")
    for name in ("one", "two", "three"):
        assert find_map(f"{path}:{name}").read() == name.encode()
    assert "bad.pk3" in caplog.text


def test_folders_are_found_in_any_letter_case(tmp_path):
    (folder := tmp_path / "BaseQ3" / "MAPS").mkdir(parents=True)
    (folder / "Loud.BSP").write_text("x")
    assert find_map("loud", [tmp_path]).read() == b"x"


def test_what_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("fraglab.maps.archives.MOST_MEMBER_BYTES", 1 << 20)
    monkeypatch.setattr("fraglab.maps.archives.MOST_DOWNLOAD_BYTES", 2 << 20)
    with pytest.raises(UserError, match="unpacks to over 1 MB"):
        find_map(str(write_pk3(tmp_path / "a.pk3", big=bytes(2 << 20)))).read()
    with pytest.raises(UserError, match="unpacks to over 2 MB"):
        find_map(str(write_download(tmp_path / "a.zip", big=bytes(3 << 20))))


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.sampled_from([0, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA]))
def test_a_damaged_download_is_refused_or_read_whole(tmp_path_factory, seed, compression):
    path = write_download(tmp_path_factory.mktemp("zip") / "a.zip", compression, a=bsp_bytes())
    random, data = np.random.default_rng(seed), bytearray(path.read_bytes())
    for place in random.integers(len(data), size=random.integers(1, 4)):
        data[place] = random.choice([0, 128, 255, random.integers(256)])
    path.write_bytes(data[: random.choice([len(data), random.integers(len(data))], p=[0.9, 0.1])])
    with suppress(UserError):
        assert find_map(str(path)).read() == bsp_bytes()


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
