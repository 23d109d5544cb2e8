"""Starting and stopping an engine."""

import os
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from fraglab.errors import UserError
from fraglab.game.rules import FRAME_MS
from fraglab.maps.catalogue import OPENARENA_BASE, MapSource
from fraglab.worlds.engine.build import library
from fraglab.worlds.engine.content import item_names
from fraglab.worlds.engine.home import DATA, HOME, link_into, private_folder
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.quoting import setting

PATIENCE_MS = 50  # how long a game in real time waits for an answer
GOODBYE_SECONDS = 2
CONFIG = "fraglab.cfg"

EXTRA_ITEMS = (
    *("weapon_nailgun", "weapon_prox_launcher", "weapon_chaingun", "weapon_grapplinghook"),
    *("ammo_nails", "ammo_mines", "ammo_belt"),
    *("holdable_kamikaze", "holdable_invulnerability", "holdable_portal"),
)
# Without these, the shim is not loaded, or hears nothing, or its bots are moved about.
ESSENTIALS = {
    "vm_game": 0,
    "sv_pure": 0,
    "g_gametype": 4,
    "g_log": "games.log",
    "g_teamForceBalance": 0,
    "bot_enable": 1,
    "bot_minplayers": 0,
}
FULL_SPEED = {"timedemo": 1, "fixedtime": FRAME_MS}


@dataclass(frozen=True)
class Launch:
    install: Install
    maps: Sequence[MapSource]  # played in turn
    seed: int
    settings: Mapping[str, object]  # the game's own
    extra_weapons: bool = False
    network: Mapping[str, object] | None = None  # without one, it plays as fast as it can
    defaults: Mapping[str, object] = field(default_factory=dict)  # `config` overrides these
    config: Path | None = None
    outlives_us: bool = False
    console: Path | None = None  # where to keep what the engine prints


@contextmanager
def running(launch: Launch) -> Iterator[Link]:
    """Call it from a thread that lasts as long as the engine is to."""
    with private_folder(launch.install, launch.maps) as root:
        _furnish(root / HOME / launch.install.base, launch)
        console = launch.console or root / "console.log"
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ours:
            with theirs:
                process = _start_server(launch, root, theirs.fileno(), console)
            try:
                yield Link(ours, process, console, launch.seed)
            finally:
                ours.close()
                if launch.network:  # it tells its players, if it is asked nicely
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
        with console.open("wb") as output:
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


def _furnish(folder: Path, launch: Launch) -> None:
    files = {
        launch.install.module_name: library("shim"),
        "clock.so": library("clock"),
        str(ESSENTIALS["g_log"]): Path(os.devnull),
    }
    if launch.config:
        # It may `exec` its neighbours. These the engine would run, or write, unasked.
        unasked = ("default", "autoexec", "q3config", "q3config_server", Path(CONFIG).stem)
        neighbours = launch.config.parent.glob("*.cfg")
        files |= {path.name: path for path in neighbours if path.stem not in unasked}
        files["fraglab-owner.cfg"] = launch.config
    link_into(folder, files)
    (folder / CONFIG).write_text("".join(f"{line}\n" for line in _config(launch)))


def _config(launch: Launch) -> Iterator[str]:
    off = {} if launch.extra_weapons else {f"disable_{item}": 1 for item in EXTRA_ITEMS}
    yield from (setting(*pair) for pair in {**launch.defaults, **ESSENTIALS}.items())
    if launch.config:
        yield "exec fraglab-owner.cfg"
    yield from (setting(*pair) for pair in {**launch.settings, **off, **ESSENTIALS}.items())
    # The engine itself keeps the rotation, so that it goes on without us.
    for turn, source in enumerate(launch.maps):
        following = f"vstr fraglab_map{(turn + 1) % len(launch.maps)}"
        yield f'set fraglab_map{turn} "map {source.name}; set nextmap {following}"'
    yield "vstr fraglab_map0"


def _start_server(launch: Launch, root: Path, link: int, console: Path) -> subprocess.Popen[bytes]:
    install, is_real_time = launch.install, launch.network is not None
    settings = {
        "com_hunkMegs": 128,
        "dedicated": 1,
        **(launch.network or {"net_enabled": 0, **FULL_SPEED}),
    }
    preloaded = [install.module_name, *["clock.so"] * (not is_real_time)]
    environment = {
        "LD_PRELOAD": " ".join(f"{HOME}/{install.base}/{name}" for name in preloaded),
        "FRAGLAB_GAME": str(install.module),
        "FRAGLAB_ITEMS": "\n".join(item_names(install.data)),
        "FRAGLAB_SEED": str(launch.seed),
        "FRAGLAB_SOCKET": str(link),
        "FRAGLAB_PATIENCE_MS": str(PATIENCE_MS if is_real_time else -1),
        "FRAGLAB_OUTLIVES": str(int(launch.outlives_us)),
    }
    command = [*command_line(install.engine, install.base, settings), "+exec", CONFIG]
    return start(command, root, console, {"HOME": str(root), **environment}, link)
