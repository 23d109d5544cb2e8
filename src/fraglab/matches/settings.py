"""The settings of a game, and of series of matches."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from fraglab.agents.limits import LimitsName
from fraglab.agents.skill import EVEN, HIGHEST_SKILL, AnySkill
from fraglab.errors import UserError
from fraglab.files import user_path
from fraglab.files.options import Settings, option
from fraglab.game.limits import MAX_MINUTES, MAX_PER_REAL_SIDE, MAX_PER_SIDE, MAX_WORKERS
from fraglab.game.modes import MODES, Mode, ModeName
from fraglab.game.rules import Side
from fraglab.maps.catalogue import MapSource, find_map
from fraglab.teams.catalogue import built_in_team
from fraglab.teams.team import TeamSpec
from fraglab.worlds.world import TeamEntry

DEFAULT_MAP, DEFAULT_REAL_MAP = "bastion", "ps37ctf2"
DEFAULT_DEATHMATCH_MAP, DEFAULT_REAL_DEATHMATCH_MAP = "quarry", "aggressor"
REFERENCE_MAPS = ("ps37ctf2", "oasago2", "am_lavactf", "ps9ctf", "ctf_gate1")
DEATHMATCH_MAPS = ("aggressor", "oa_dm1", "oa_dm3", "oa_rpg3dm2", "kaos2", "wrackdm17")
_USUAL_MAPS = f"{DEFAULT_MAP}, or {DEFAULT_DEATHMATCH_MAP} without flags"
MODE_OPTIONS = frozenset({"mode", "frag_limit"})
# A duel has few frags, and they come in runs, so it takes more to tell a share to within 5 points.
USUAL_MATCHES, USUAL_DUELS = 6, 40
HOUR_MS = 3_600_000
MAP_HELP = "A built-in map, an installed game's map, or a .toml, .bsp, .pk3 or .zip file."
TEAM_HELP = "A built-in team, a team file, a run, or a policy: .onnx, .safetensors, FILE.py:NAME."
LIMITS_OPTIONS = frozenset({"limits", "opponent_limits"})

Skill = Annotated[int, Field(ge=1, le=HIGHEST_SKILL)]
Size = Annotated[int, Field(ge=1, le=MAX_PER_SIDE)]
Minutes = Annotated[float, Field(ge=0.01, le=MAX_MINUTES)]
Seed = Annotated[int, Field(ge=0, lt=1 << 63)]


def default_map(mode: Mode, is_real: bool) -> str:
    if mode.rules.has_flags:
        return DEFAULT_REAL_MAP if is_real else DEFAULT_MAP
    return DEFAULT_REAL_DEATHMATCH_MAP if is_real else DEFAULT_DEATHMATCH_MAP


def reference_maps(mode: Mode) -> tuple[str, ...]:
    return REFERENCE_MAPS if mode.rules.has_flags else DEATHMATCH_MAPS


def seed_option() -> Any:
    return option(1, "Equal seeds give equal results.")


def maps_option(default: str, shown: str | None = None) -> Any:
    return option([default], MAP_HELP, shown=shown, each="--map", min_length=1)


def _limits_option(whose: str) -> Any:
    help = f"A person's delay and unsteady hand, for {whose}: none, expert, average or beginner."
    return option(None, help, shown="those in a policy's file, or none")


def split_commas(value: Any) -> Any:
    return (
        [word.strip() for word in value.split(",") if word.strip()]
        if isinstance(value, str)
        else value
    )


def absolute_path(name: str) -> str:
    return str(user_path(name).resolve())


def portable_team(name: str) -> str:
    return name.lower() if built_in_team(name) else absolute_path(name)


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _or_from_environment(folders: list[str]) -> list[str]:
    return folders or list(filter(None, os.environ.get("FRAGLAB_GAME_DIR", "").split(os.pathsep)))


Names = Annotated[list[str], BeforeValidator(_listed)]
GameDirs = Annotated[Names, AfterValidator(_or_from_environment)]


class WorkSettings(Settings):
    """How the work is done. None of it changes the result, and `open_workers` checks it."""

    workers: int | None = option(
        None,
        "Matches or trials played at once.",
        shown="one per core",
        cli={"min": 1, "max": MAX_WORKERS},
    )
    scheduler: Any = option(
        None, "Play on the workers of this Dask scheduler.", cli={"metavar": "ADDRESS"}
    )


class GameSettings(Settings):
    mode: ModeName = option("ctf", "ctf, tdm (team deathmatch), duel or ffa (free-for-all).")
    frag_limit: int | None = option(
        None, "Without flags, the score that ends a match early.", ge=1, le=1_000_000
    )
    world: Literal["arena", "quake3", "openarena"] = option(
        "arena", "arena, or the real game: quake3 or openarena."
    )
    extra_weapons: bool = option(False, "Allow OpenArena's own weapons and items.")
    size: Size = option(
        6,
        f"Players a side, 1 to {MAX_PER_SIDE}; in the real game, to {MAX_PER_REAL_SIDE}.",
        shown=", ".join(f"{mode.usual_size} in {name}" for name, mode in MODES.items()),
    )
    skill: Skill = option(4, "The bots' skill, 1 to 5.")
    opponent_skill: Skill | None = option(None, "The second team's skill, if it is to differ.")
    limits: LimitsName | None = _limits_option("the first team's policies")
    opponent_limits: LimitsName | None = _limits_option("the second team's policies")
    seed: Seed = seed_option()
    game_dirs: GameDirs = option(
        [],
        "A game's folder, or any folder of maps.",
        shown="$FRAGLAB_GAME_DIR",
        each="--game-dir",
        validate_default=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _default_to_what_suits(cls, fields: dict[str, Any]) -> dict[str, Any]:
        known, named = cls.model_fields, str(fields.get("mode", cls.model_fields["mode"].default))
        mode = next((mode for name, mode in MODES.items() if name == named.lower()), MODES["ctf"])
        suiting: dict[str, Any] = {} if mode.rules.has_flags else {"size": mode.usual_size}
        is_real = fields.get("world", known["world"].default) != "arena"
        if is_real or not mode.rules.has_flags:
            keys = (key for key in ("map", "maps") if key in known and known[key].default)
            suiting |= dict.fromkeys(keys, default_map(mode, is_real))
        return suiting | fields

    @model_validator(mode="after")
    def _suits_the_mode(self) -> Self:
        if self.mode == "duel" and self.size != 1:
            raise ValueError("a duel has one player a side. For more, use the mode 'tdm' or 'ffa'.")
        if self.frag_limit and self.has_one_mode and MODES[self.mode].rules.has_flags:
            raise ValueError("capture the flag has no 'frag_limit'.")
        return self

    @model_validator(mode="after")
    def _suits_the_world(self) -> Self:
        if self.extra_weapons and self.world != "openarena":
            raise ValueError("only the world 'openarena' has extra weapons.")
        if self.size > MAX_PER_REAL_SIDE and self.world != "arena":
            raise ValueError(f"the real game has memory for only {MAX_PER_REAL_SIDE} bots a side.")
        return self

    @property
    def has_one_mode(self) -> bool:
        return True

    @property
    def game_folders(self) -> list[Path]:
        return [Path(folder) for folder in self.game_dirs]

    def map_source(self, name: str) -> MapSource:
        return find_map(name, self.game_folders, self.mode)

    def refuse_idle_limits(self, first: Sequence[TeamSpec], second: Sequence[TeamSpec]) -> None:
        """Each is all the teams that may play as the first, or as the second."""
        for flag, limits, teams in (
            ("--limits", self.limits, first),
            ("--opponent-limits", self.opponent_limits, second),
        ):
            has_policy = any(any(team.policies[: self.size]) for team in teams)
            if limits not in (None, "none") and not has_policy:
                names = " or ".join(team.name for team in teams) or "that team"
                raise UserError(
                    f"{flag} is for policies, and no policy plays for {names}. "
                    "The game's own bots are set by --skill and --opponent-skill."
                )

    def entries(self, teams: tuple[TeamSpec, TeamSpec], side: Side) -> tuple[TeamEntry, TeamEntry]:
        """`side` is the first team's."""
        other_side, other_skill = Side(1 - side), self.opponent_skill or self.skill
        first, second = (team.for_mode(self.mode) for team in teams)
        return (
            TeamEntry(first, side, self.size, self.skill, limits=self.limits),
            TeamEntry(second, other_side, self.size, other_skill, limits=self.opponent_limits),
        )


class GoalSettings(GameSettings):
    goal: Literal["win", "even"] = option(
        "win", "win, or even: networks' skill follows the score, unless they are given limits."
    )

    def refuse_idle_limits(self, first: Sequence[TeamSpec], second: Sequence[TeamSpec]) -> None:
        super().refuse_idle_limits(first, second)
        free = [*(() if self.limits else first), *(() if self.opponent_limits else second)]
        policies = (policy for team in free for policy in team.policies)
        if self.goal == EVEN and not any(policy and policy.has_skill for policy in policies):
            raise UserError(
                "--goal even moves the limits of a network, such as 'learned'. Name one, without "
                "limits. For the game's own bots, the team 'sparring' tries for a close score."
            )

    def entries(self, teams: tuple[TeamSpec, TeamSpec], side: Side) -> tuple[TeamEntry, TeamEntry]:
        first, second = map(self._with_the_goal, super().entries(teams, side))
        return first, second

    def _with_the_goal(self, entry: TeamEntry) -> TeamEntry:
        skills: list[AnySkill] = [EVEN] * entry.size
        return (
            replace(entry, skills=tuple(skills))
            if self.goal == EVEN and not entry.limits
            else entry
        )


class PlaySettings(GameSettings):
    minutes: Minutes = option(10, "Game time of each match.")

    @property
    def duration_ms(self) -> int:
        return round(self.minutes * 60_000)


class SeriesSettings(PlaySettings):
    @model_validator(mode="before")
    @classmethod
    def _play_more_duels(cls, fields: dict[str, Any]) -> dict[str, Any]:
        is_duel = str(fields.get("mode")).lower() == "duel"
        return {"matches": USUAL_DUELS} | fields if is_duel else fields


def _matches_option(help: str, **rules: Any) -> Any:
    shown = f"{USUAL_MATCHES}, or {USUAL_DUELS} in duel"
    return option(USUAL_MATCHES, help, shown=shown, le=1_000_000, **rules)


class MatchSettings(SeriesSettings, GoalSettings):
    map: str = option(DEFAULT_MAP, MAP_HELP, shown=_USUAL_MAPS)
    matches: int = _matches_option("How many to play. Sides alternate.", ge=1)


class TournamentSettings(SeriesSettings):
    withheld = frozenset({"opponent_skill", "opponent_limits"})

    limits: LimitsName | None = _limits_option("all policies")
    maps: Names = maps_option(DEFAULT_MAP, _USUAL_MAPS)
    matches: int = _matches_option(
        "For each pair on each map; an even number.", ge=2, multiple_of=2
    )

    def entries(self, teams: tuple[TeamSpec, TeamSpec], side: Side) -> tuple[TeamEntry, TeamEntry]:
        first, second = super().entries(teams, side)
        return first, replace(second, limits=self.limits)
