"""Starting and stopping an engine."""

import os
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from fraglab.errors import UserError
from fraglab.game.modes import MODES, Mode
from fraglab.game.rules import FRAME_MS
from fraglab.maps.catalogue import OPENARENA_BASE, MapSource
from fraglab.worlds.engine.build import library
from fraglab.worlds.engine.content import item_names
from fraglab.worlds.engine.home import (
    DATA,
    GOODBYE_SECONDS,
    HOME,
    LASTING,
    link_into,
    private_folder,
)
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.owner_config import START_CONFIG
from fraglab.worlds.engine.quoting import setting

GAME_LOG = "games.log"

EXTRA_ITEMS = (
    *("weapon_nailgun", "weapon_prox_launcher", "weapon_chaingun", "weapon_grapplinghook"),
    *("ammo_nails", "ammo_mines", "ammo_belt"),
    *("holdable_kamikaze", "holdable_invulnerability", "holdable_portal"),
)
# Without these, the shim is not loaded or hears of no damage, or its bots are moved about.
ESSENTIALS = {
    "vm_game": 0,
    "g_debugDamage": 1,
    "g_teamForceBalance": 0,
    "bot_enable": 1,
}
# However long the engine was kept waiting, it plays one frame and does not catch up.
LOCKSTEP = {"fixedtime": FRAME_MS}
FULL_SPEED = {"timedemo": 1, **LOCKSTEP}
PRIVATE, PUBLIC = 1, 2  # as the engine's `dedicated`
# The engine writes to the last of these, and looks for a file from there up.
LASTING_FOLDERS = {"fs_steampath": DATA, "fs_basepath": HOME, "fs_homepath": LASTING}


@dataclass(frozen=True)
class Launch:
    """An engine starts on the first map, with no network."""

    install: Install
    maps: Sequence[MapSource]  # that it is to find
    seed: int
    settings: Mapping[str, object]  # the game's own
    extra_weapons: bool = False
    is_real_time: bool = False
    is_public: bool = False
    files: Mapping[str, Path | bytes] = field(default_factory=dict)  # more for its game folder
    lasting_home: Path | None = None  # where to keep the files that the engine writes
    console: Path | None = None  # and what it prints

    @property
    def mode(self) -> Mode:
        return MODES[self.maps[0].mode]


def disabled_items(extra_weapons: bool) -> dict[str, object]:
    return {} if extra_weapons else {f"disable_{item}": 1 for item in EXTRA_ITEMS}


@contextmanager
def running(launch: Launch) -> Iterator[Link]:
    with private_folder(launch.install, launch.maps) as root:
        _furnish(root, launch)
        console = launch.console or root / "console.log"
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ours:
            with theirs:
                process = _start_server(launch, root, theirs.fileno(), console)
            try:
                yield Link(ours, process, console, launch.seed)
            finally:
                ours.close()
                if launch.is_real_time:  # it tells its players, if it is asked nicely
                    stop(process)
                else:
                    process.kill()
                    process.wait()


def start(
    command: Sequence[str],
    root: Path,
    console: Path,
    environment: Mapping[str, str] | None = None,
    *sockets: int,
) -> subprocess.Popen[bytes]:
    try:
        console.parent.mkdir(parents=True, exist_ok=True)
        console.write_bytes(b"")
        with console.open("ab") as output:  # so that it can be emptied meanwhile
            return subprocess.Popen(
                command,
                cwd=root,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,  # not a pipe, which would stop the game if we did
                stderr=output,
                pass_fds=sockets,
                start_new_session=True,  # Ctrl-C is for us to act on
            )
    except OSError as error:
        raise UserError(f"Cannot start the game: {error.filename}: {error.strerror}.") from error


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(GOODBYE_SECONDS)
    process.kill()
    process.wait()


def command_line(program: Path, base: str, settings: Mapping[str, object]) -> list[str]:
    """For the server or the client. The values must be our own words."""
    game: dict[str, object] = {
        "com_basegame": base,
        "fs_basepath": DATA,
        "fs_homepath": HOME,
        "ttycon": 0,
    }
    if base == OPENARENA_BASE:
        game |= {"com_standalone": 1, "com_protocol": 71, "com_legacyprotocol": 71}
    words = (("+set", name, str(value)) for name, value in {**game, **settings}.items())
    return [str(program), *(word for three in words for word in three)]


def _furnish(root: Path, launch: Launch) -> None:
    install = launch.install
    # The shim hears of events through the game's log, so there must be one.
    usual = {"g_log": GAME_LOG, "bot_nochat": int(not launch.mode.rules.bots_chat)}
    usual |= {"g_gametype": launch.mode.game_type, "sv_pure": 0}
    settings = {**usual, **launch.settings, **disabled_items(launch.extra_weapons), **ESSENTIALS}
    lines = [*(setting(*pair) for pair in settings.items()), f"map {launch.maps[0].name}"]
    files = {
        **launch.files,
        **dict.fromkeys(install.module_names, library("shim")),
        "clock.so": library("clock"),
        START_CONFIG: "".join(f"{line}\n" for line in lines).encode(),
    }
    if launch.lasting_home:
        link_into(root / LASTING, {install.base: launch.lasting_home})
    else:
        files[GAME_LOG] = Path(os.devnull)
    link_into(root / HOME / install.base, files)


def _start_server(launch: Launch, root: Path, link: int, console: Path) -> subprocess.Popen[bytes]:
    install = launch.install
    settings = {
        "com_hunkMegs": 128,
        "dedicated": PUBLIC if launch.is_public else PRIVATE,
        "net_enabled": 0,
        **({} if launch.is_real_time else FULL_SPEED),
        **(LASTING_FOLDERS if launch.lasting_home else {}),
    }
    preloaded = [install.module_names[0], *["clock.so"] * (not launch.is_real_time)]
    environment = {
        "LD_PRELOAD": " ".join(f"{HOME}/{install.base}/{name}" for name in preloaded),
        "FRAGLAB_GAME": str(install.module),
        "FRAGLAB_ITEMS": "\n".join(item_names(install.data)),
        "FRAGLAB_SEED": str(launch.seed),
        "FRAGLAB_SOCKET": str(link),
    }
    command = [*command_line(install.engine, install.base, settings), "+exec", START_CONFIG]
    return start(command, root, console, {"HOME": str(root), **environment}, link)
