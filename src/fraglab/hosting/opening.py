"""Takes an engine that has no network yet to a server that is as its owner was told.

The owner's config runs in a game that nobody can reach, so the engine itself can refuse what it
may not change, and say what it did.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.hosting.server_spec import GAME_TYPE, ServerSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.address import listen_on
from fraglab.worlds.engine.console import Outcome, run_to_the_end
from fraglab.worlds.engine.content import check_loaded
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.owner_config import OWNER_CONFIG, OwnerConfig
from fraglab.worlds.engine.process import ESSENTIALS, GAME_LOG, Launch
from fraglab.worlds.engine.quoting import setting
from fraglab.worlds.engine.roster import clients_of
from fraglab.worlds.world import MatchLostError

PATIENCE_MS = 50  # how long a game in real time waits for an answer
# The engine reads a ban only if its kind of address is enabled, so both are, without multicast.
# Each is given an address of the other kind, so that a config's `net_restart` opens no socket.
UNREACHABLE = {"net_enabled": 1 | 2 | 8, "net_ip": "::1", "net_ip6": "127.0.0.1"}
READ_BANS = "rehashbans"
HAS_ENDED = "fraglab_has_ended"
# Marks the engine's archive as that of a server that opened, whose `addip` bans are complete.
HAS_OPENED = "fraglab_has_opened"

_PROTECTED = re.compile(r"^(\w+) is (?:write protected|read only)\.$", re.MULTILINE)
_UNKNOWN = re.compile(r"^unknown command: ([!-~]{1,40})", re.MULTILINE)
_FAILED_EXEC = re.compile(r"^couldn't exec (.*)", re.MULTILINE)
_MISUSED_EXEC = re.compile(r"^execq? <filename>", re.MULTILINE)
_OVERFLOW = re.compile(r"^Cbuf_\w+:? overflow", re.MULTILINE)

Ignored = dict[str, list[str]]  # what a config asked for in vain, by the reason


@dataclass(frozen=True)
class Access:
    needs_password: bool
    has_remote_console: bool


def configure(link: Link, spec: ServerSpec) -> tuple[Outcome, Ignored]:
    link.next_frame()
    network = {**dict.fromkeys(("net_port", "net_port6"), spec.address.port), **UNREACHABLE}
    calls.force_settings(link, network)
    outcome = run_to_the_end(link, [*_settings({**spec.defaults, **spec.options}), READ_BANS])
    calls.force_settings(link, spec.locked)
    for name in (*ESSENTIALS, *spec.locked, *network, "dedicated", "com_hunkMegs"):
        calls.lock_setting(link, name)
    return _run_config(link, spec.config, spec) if spec.config else (outcome, {})


def open_server(link: Link, launch: Launch, spec: ServerSpec, to_the_map: Sequence[str]) -> Access:
    configure(link, spec)
    options = {name: value for name, value in spec.options.items() if name != GAME_TYPE}
    # The config may have named another file of bans.
    run_to_the_end(link, [*_settings(options), *to_the_map, READ_BANS])
    already = calls.text_setting(link, "g_banIPs").split()
    bans = [f"addip {mask}" for mask in spec.banned if mask not in already]
    run_to_the_end(link, [*bans, f"seta {HAS_OPENED} 1"])
    if names := calls.differing(link, {**ESSENTIALS, **spec.options, **spec.locked}):
        raise UserError(f"The engine did not take our {', '.join(names)}. See {link.console}.")
    check_loaded(link, launch.maps)
    if spec.players:
        _check_room(link, spec.players)
    calls.force_settings(link, spec.carried_over)
    listen_on(link, spec.address)
    access = Access(
        bool(calls.number_setting(link, "g_needpass")),
        bool(calls.text_setting(link, "rconPassword")),
    )
    calls.release(link, PATIENCE_MS, outlives_us=launch.lasting_home is not None)
    link.answer()
    return access


def check_part(spec: ServerSpec, said: str) -> Ignored:
    """Of the config, or a step of its rotation, by what the console said as it ran."""
    if spec.config and (fault := _fault(said)):
        raise UserError(f"{spec.config.path} {fault}")
    return {
        "these cannot be changed": _PROTECTED.findall(said),
        "the game has no such command": _UNKNOWN.findall(said),
    }


def _settings(values: Mapping[str, object]) -> list[str]:
    return [setting(*pair) for pair in values.items()]


def _run_config(link: Link, config: OwnerConfig, spec: ServerSpec) -> tuple[Outcome, Ignored]:
    calls.force_setting(link, "sv_cheats", 1)  # as before any map. The next one turns it off
    calls.force_setting(link, "nextmap", "")
    try:
        outcome = run_to_the_end(link, [f"exec {OWNER_CONFIG}", setting(HAS_ENDED, 1)])
    except MatchLostError as error:
        hint = "Look for 'quit', 'killserver', a long 'wait', or a file that runs itself."
        raise UserError(f"{config.path} does not come to its end. {error} {hint}") from error
    of_any_part = check_part(spec, outcome.said)
    if not calls.number_setting(link, HAS_ENDED):
        raise UserError(f"{config.path} has a comment that opens with /* and never closes.")
    has_bots = spec.players is not None and bool(clients_of(link, outcome.frame))
    has_no_log = not calls.text_setting(link, "g_log")
    ignored = {
        **of_any_part,
        "options override these": [
            n for n in calls.differing(link, spec.options) if n != GAME_TYPE
        ],
        "fraglab follows the game by its log": ["an empty g_log"] * has_no_log,
        "--size sets the teams": ["its bots"] * has_bots,
    }
    if has_bots:
        calls.run_command(link, "kick allbots")
    if has_no_log:
        calls.force_setting(link, "g_log", GAME_LOG)
        calls.run_command(link, "map_restart 0")  # which opens it
    return outcome, ignored


def _fault(said: str) -> str | None:
    """Why a part of the config has not run. That part may hold the password."""
    if missing := _FAILED_EXEC.search(said):
        return (
            f"runs {missing[1]!r}, which the engine cannot find. "
            "It must be in the config's folder or below it, with the same capitals."
        )
    if _MISUSED_EXEC.search(said):
        return "has an 'exec' without just one file name. Put a name with spaces in quotes."
    if _OVERFLOW.search(said):
        return "is longer than the engine's 128 kB of commands, or runs itself without end."
    return None


def _check_room(link: Link, players: int) -> None:
    slots = calls.number_setting(link, "sv_maxclients")
    if slots <= players:
        raise UserError(
            f"sv_maxclients is {slots}, which leaves no slot for anyone to join {players} "
            "players. Raise it in your config, or lower --size."
        )
    most = calls.number_setting(link, "g_maxGameClients")
    has_queue = calls.number_setting(link, GAME_TYPE) == MODES["duel"].game_type
    if 0 < most < (2 if has_queue else players + 1):  # in a queue, a bot leaves first
        raise UserError(
            f"g_maxGameClients is {most}, which lets nobody join {players} players. "
            "Raise it in your config, or lower --size."
        )
