"""People can play on a map that came in a zip, which the game itself could not read."""

from ipaddress import ip_address

import pytest

from fraglab.errors import UserError
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.client import running_client
from fraglab.worlds.engine.install import find_client, find_install
from tests.support.engines import eventually, read_until, set_up_client, started
from tests.support.packs import write_zip
from tests.support.servers import hosted


@pytest.fixture
def download(screen, tmp_path):
    source = find_map("oa_bases3")
    members = {"maps/mine.bsp": source.read(), "maps/mine.aas": source.find_aas().read()}
    members["botfiles/items.c"] = b"{"
    return write_zip(tmp_path / "new.zip", {f"top/{name}": data for name, data in members.items()})


def test_play_gives_the_map_to_its_client(download, tmp_path):
    set_up_client()
    with started("play", "stock", "--size", 1, "--map", download, cwd=tmp_path) as process:
        assert read_until(process, "plays red")


@pytest.mark.slow
def test_a_person_without_the_map_downloads_it_from_the_server(download, tmp_path):
    set_up_client(cl_allowDownload=1, name="Guest")
    (config := tmp_path / "server.cfg").write_text("set sv_allowDownload 1\nset sv_dlRate 0\n")
    options = ("--size", 1, "--port", 0, "--map", download, "--server-config", config)
    install, console = find_install("openarena", []), tmp_path / "client.log"
    with started("serve", "stock", *options) as process:
        port = int(read_until(process, r"Listening on 127\.0\.0\.1:(\d+)")[1])
        address = Address(ip_address("127.0.0.1"), port)
        with running_client(find_client([]), install, [], address, console):
            eventually(lambda: "Guest^7 entered the game" in console.read_text(errors="replace"))
    assert "new.pk3" in console.read_text(errors="replace")


def test_a_server_with_another_map_of_that_name_does_not_open(real_game, tmp_path, monkeypatch):
    source = find_map("oa_bases3")
    members = {"maps/oasago2.bsp": source.read(), "maps/oasago2.aas": source.find_aas().read()}
    path = write_zip(tmp_path / "a.pk3", members)
    monkeypatch.setattr("fraglab.worlds.engine.home.map_files", lambda *_: {})
    with pytest.raises(UserError, match="another map called oasago2"), hosted(maps=[str(path)]):
        pass
