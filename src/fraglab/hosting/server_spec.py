"""The game's settings on a server: our defaults, the options, and what must never change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from fraglab.game.modes import MODES
from fraglab.game.rules import FRAME_MS
from fraglab.hosting.lineup import MIN_PLAYERS, SKILL
from fraglab.hosting.settings import (
    USUAL_CAPTURES,
    USUAL_FRAGS,
    USUAL_MINUTES,
    USUAL_NAME,
    HostSettings,
)
from fraglab.worlds.engine.address import Address
from fraglab.worlds.engine.owner_config import OwnerConfig
from fraglab.worlds.engine.process import GAME_LOG, disabled_items

GAME_TYPE, VOTED_TYPES = "g_gametype", "g_voteGametypes"
SPARE_SLOTS = 12  # for spectators, and for people whom a bot has yet to make room for
DEFAULTS = {
    "sv_hostname": USUAL_NAME,
    "timelimit": USUAL_MINUTES,
    "capturelimit": USUAL_CAPTURES,
    "fraglimit": USUAL_FRAGS,  # the game heeds the limit that suits its mode
    "g_teamAutoJoin": 1,
    "g_allowVote": 0,  # a vote is a player's words, run as a command
    VOTED_TYPES: "".join(sorted(f"/{mode.game_type}" for mode in MODES.values())) + "/",
    "g_log": GAME_LOG,
    "g_logsync": 1,  # or a server that is killed loses the end of its log
    MIN_PLAYERS: "",  # so that we can tell if anybody sets them
    SKILL: "",
}
PRIVATE = {f"sv_master{number}": "" for number in range(1, 6)}
OPENARENA_LIST = {"sv_master1": "dpmaster.deathmask.net"}
# A policy turns by so much a frame, and its limits are counted in frames.
TRUE_FRAMES = {"sv_fps": 1000 // FRAME_MS, "timescale": 1}
NO_SECOND_CONSOLE = {"logfile": 0}  # that one could not be kept short


@dataclass(frozen=True)
class ServerSpec:
    """What a server is to be. Each of the settings overrides those above it."""

    address: Address
    players: int | None  # if an option says how many
    defaults: Mapping[str, object]
    config: OwnerConfig | None
    options: Mapping[str, object]  # the remote console may change these
    locked: Mapping[str, object]  # and not these
    banned: Sequence[str] = ()  # by `addip`, on earlier starts
    carried_over: Mapping[str, str] = field(default_factory=dict)  # from an engine that died

    def pinning(self, names: Sequence[str]) -> "ServerSpec":
        """Only a lock keeps an option from the owner's rotation."""
        pinned = {name: self.options[name] for name in names}
        if GAME_TYPE in pinned:
            pinned[VOTED_TYPES] = f"/{pinned[GAME_TYPE]}/"
        return replace(self, locked={**self.locked, **pinned})


def spec_of(
    settings: HostSettings, address: Address, config: OwnerConfig | None, has_policies: bool
) -> ServerSpec:
    given, mode = settings.given, MODES[settings.mode]
    chosen = {
        "sv_hostname": settings.name,
        "timelimit": settings.minutes,
        "capturelimit": settings.captures,
        "fraglimit": settings.frag_limit,
        "g_password": settings.password,
        "rconPassword": settings.rcon_password,
        GAME_TYPE: mode.game_type if "mode" in given else None,
        MIN_PLAYERS: "" if "size" in given else None,
        SKILL: ""
        if given & {"skill", "opponent_skill", "limits", "opponent_limits", "goal"}
        else None,
    }
    defaults = {
        **DEFAULTS,
        "sv_maxclients": 2 * max(settings.size, MODES["ctf"].usual_size) + SPARE_SLOTS,
        "bot_nochat": int(has_policies or not mode.rules.bots_chat),
        **(OPENARENA_LIST if settings.world == "openarena" else {}),
    }
    locked = {
        **NO_SECOND_CONSOLE,
        **({} if settings.public else PRIVATE),
        **(TRUE_FRAMES if has_policies else {}),
        **({"g_autonextmap": 0} if "maps" in given else {}),
    }
    options: dict[str, object] = {
        name: value for name, value in chosen.items() if value is not None
    }
    players = 2 * settings.size if "size" in given else None
    options |= disabled_items(settings.extra_weapons)
    return ServerSpec(address, players, defaults, config, options, locked)
