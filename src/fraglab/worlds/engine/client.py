"""Starting the game's client, with settings of its own so that the user's are never changed."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_config_path

from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.files.reading import read_bytes
from fraglab.maps.catalogue import MapSource
from fraglab.render.window import has_screen
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.home import DATA, HOME, link_into, private_folder
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.owner_config import MAX_CONFIG_BYTES
from fraglab.worlds.engine.process import command_line, start, stop

SETTINGS = "q3config.cfg"
_USERS_HOMES = {"baseoa": "~/.openarena", "baseq3": "~/.q3a"}


def require_display() -> None:
    if not has_screen():
        raise UserError(
            "The game's client needs a screen, and DISPLAY is not set. "
            "'fraglab serve' hosts a game without one."
        )


@contextmanager
def running_client(
    program: Path, install: Install, maps: Sequence[MapSource], server: Address, console: Path
) -> Iterator[subprocess.Popen[bytes]]:
    kept = user_config_path("fraglab") / install.base / SETTINGS
    users_own = Path(_USERS_HOMES[install.base], install.base, SETTINGS).expanduser()
    with private_folder(install, maps) as root:
        # Debian keeps the client's own modules beside the game's, and not in the archives.
        beside = install.module.parent.iterdir()
        modules = {path.name: path for path in beside if path.is_dir() or path.suffix == ".so"}
        link_into(root / DATA / install.base, modules)
        in_use = root / HOME / install.base / SETTINGS
        if source := next(filter(Path.is_file, (kept, users_own)), None):
            in_use.write_bytes(read_bytes(source, MAX_CONFIG_BYTES))
        settings = {**Address(server.ip, 0).network, "cl_motd": 0, "com_introplayed": 1}
        command = [*command_line(program, install.base, settings), "+connect", str(server)]
        process = start(command, root, console)
        try:
            yield process
        finally:
            stop(process)
            if in_use.is_file():
                with atomic_write(kept, make_folder=True) as file:
                    file.write(in_use.read_bytes())
