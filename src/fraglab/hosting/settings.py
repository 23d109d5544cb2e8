"""The settings of a server for people."""

import secrets
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from fraglab.files import user_path
from fraglab.files.options import option
from fraglab.game.limits import MAX_MINUTES
from fraglab.game.modes import MODES
from fraglab.matches.settings import (
    DEFAULT_REAL_DEATHMATCH_MAP,
    DEFAULT_REAL_MAP,
    GoalSettings,
    Names,
    Seed,
)
from fraglab.worlds.engine.quoting import check_text

MAX_MAPS = 100
USUAL_NAME, USUAL_MINUTES, USUAL_CAPTURES, USUAL_FRAGS = "fraglab", 20, 8, 20


def _check_address(text: Any) -> IPv4Address | IPv6Address:
    try:
        return ip_address(check_text(str(text)))
    except ValueError:
        raise ValueError("write an IP address, such as 0.0.0.0 for every network.") from None


def _check_password(text: str) -> str:
    if text.lower() in ("", "none"):
        raise ValueError(f"the game takes '{text}' to mean that there is no password.")
    return check_text(text)


def _check_one_word(text: str) -> str:
    if " " in text:
        raise ValueError("the remote console cannot take a password with a space.")
    return text


Password = Annotated[str, AfterValidator(_check_password)]
UserPath = Annotated[Path, AfterValidator(user_path)]
TimeLimit = Annotated[int, Field(ge=0, le=MAX_MINUTES)]
PointLimit = Annotated[int, Field(ge=0, le=10_000)]


class HostSettings(GoalSettings):
    """Whatever is None, or not `given`, is left to the owner's config."""

    given: frozenset[str] = frozenset()

    world: Literal["quake3", "openarena"] = option(
        "openarena", "openarena, or quake3 on retail data."
    )
    maps: Names = option(
        [DEFAULT_REAL_MAP],
        "A real map of the rotation.",
        shown=f"the config's, {DEFAULT_REAL_MAP}, or without flags {DEFAULT_REAL_DEATHMATCH_MAP}",
        each="--map",
        min_length=1,
        max_length=MAX_MAPS,
    )
    seed: Seed = option(
        ...,
        "Seeds the game's chances.",
        shown="random",
        default_factory=lambda: secrets.randbits(30),
    )
    listen: Annotated[IPv4Address | IPv6Address, BeforeValidator(_check_address)] = option(
        IPv4Address("127.0.0.1"), "The address to listen on; 0.0.0.0 is all."
    )
    port: int = option(27960, "The UDP port; 0 is any.", ge=0, le=65535)
    public: bool = option(False, "Announce it to the public server lists.")
    name: Annotated[str, AfterValidator(check_text)] | None = option(
        None, "The server's name.", shown=USUAL_NAME
    )
    password: Password | None = option(
        None, "What people need to join.", cli={"envvar": "FRAGLAB_PASSWORD"}
    )
    rcon_password: Annotated[Password, AfterValidator(_check_one_word)] | None = option(
        None, "Turns on the remote console.", cli={"envvar": "FRAGLAB_RCON_PASSWORD"}
    )
    server_config: UserPath | None = option(None, "Your own server.cfg. Options override it.")
    home: UserPath | None = option(
        None, "The folder that keeps its bans, logs and memory.", shown="one for each port"
    )
    bots: UserPath | None = option(
        None, "A TOML list of the bots' names, models and skills.", shown="the game's own faces"
    )
    replays: UserPath | None = option(None, "A folder in which to record each game.")
    memory: UserPath | None = option(
        None, "A file that keeps what leaders learn, from start to start."
    )
    minutes: TimeLimit | None = option(None, "Time limit; 0 is none.", shown=str(USUAL_MINUTES))
    captures: PointLimit | None = option(
        None, "Capture limit; 0 is none.", shown=str(USUAL_CAPTURES)
    )
    frag_limit: PointLimit | None = option(
        None, "Without flags, the score that ends a game; 0 is none.", shown=str(USUAL_FRAGS)
    )

    @model_validator(mode="before")
    @classmethod
    def _note_what_is_given(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"given": frozenset(fields)}

    @property
    def has_one_mode(self) -> bool:
        return "mode" in self.given or not self.server_config

    @model_validator(mode="after")
    def _asks_for_no_absent_flags(self) -> Self:
        if MODES[self.mode].rules.has_flags:
            return self
        if "captures" in self.model_fields_set and self.captures is not None:
            raise ValueError(f"the mode '{self.mode}' has no 'captures'. Set 'frag_limit'.")
        if self.memory:
            raise ValueError(
                f"leaders learn nothing in the mode '{self.mode}'. Leave out 'memory'."
            )
        return self

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if self.public and self.listen.is_loopback:
            raise ValueError("nobody could join a public server on loopback. Add --listen 0.0.0.0.")
        return self


class StudySettings(HostSettings):
    """Of the private server in which one person plays."""

    withheld = frozenset(
        {"listen", "port", "public", "name", "password", "rcon_password", "server_config", "home"}
    )

    port: int = 0
    minutes: TimeLimit = 0
    captures: PointLimit = 10
