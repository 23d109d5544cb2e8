"""The built-in teams, and team files."""

import json
import logging
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fraglab.agents.answers import name_of
from fraglab.agents.built_in import BUILT_IN_PLAYERS
from fraglab.agents.policy import PolicySpec
from fraglab.agents.stored.policy_file import is_policy_file, read_policy
from fraglab.errors import UserError, did_you_mean
from fraglab.files import file_or_its_run, user_path, write_text
from fraglab.files.documents import check_version, read_json, validate
from fraglab.files.functions import is_function_name, load_function
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.teams.players import has_functions, read_players, team_of, write_players
from fraglab.teams.team import FORMAT_VERSION, TeamSpec, Variant

log = logging.getLogger(__name__)

TEAM_FILE = "team.json"  # in a run's folder
NEWEST_VERSION = 2  # a team with none of its keys is written so that earlier releases can read it
NEWEST_KEYS = {"player", "combat", "networks", "modes", "variants", "bots"}

_RAIL_FIRST = (
    "rail",
    "lightning",
    "plasma",
    "rocket",
    "grenade",
    "shotgun",
    "machinegun",
    "gauntlet",
)
STATIC_TABLE = ("AADD", "DDED", "AAAD", "AAEE")
_ALL_ATTACK = ("AAAA", "EEEE", "AAAA", "AAEE")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class TeamFile(TeamSpec):
    format_version: Literal[1, 2]  # type: ignore[assignment]
    player: Annotated[list[str], BeforeValidator(_listed)] = Field([], max_length=MAX_PER_SIDE)


def read_team(path: Path) -> TeamSpec:
    fields = read_json(path)
    check_version(fields, NEWEST_VERSION, str(path))
    written = dict(validate(TeamFile, fields, str(path)))
    players = read_players(path, written.pop("player"))
    written["format_version"] = FORMAT_VERSION
    return TeamSpec(**written).with_policies(players)


def _champion() -> tuple[str, TeamSpec]:
    """Each of its files is a run's team.json, unchanged. docs/champion.md has the commands."""
    folder = Path(__file__).with_name("champion")
    without_flags = read_json(folder / "tdm.json") | {"modes": ["tdm", "duel", "ffa"]}
    variants = [Variant.model_validate(without_flags)]
    fields = {"name": "champion", "description": "Evolved in the arena, for every mode"}
    team = read_team(folder / "ctf.json").model_copy(update=fields | {"variants": variants})
    return team.name, team


def _player(name: str, description: str) -> tuple[str, TeamSpec]:
    return name, _written(name, description)[1].with_policies([BUILT_IN_PLAYERS[name]])


def _written(name: str, description: str, **decisions: Any) -> tuple[str, TeamSpec]:
    return name, TeamSpec(format_version=1, name=name, description=description, **decisions)


def _learning(name: str, description: str, **learning: Any) -> tuple[str, TeamSpec]:
    return _written(name, description, leader=STATIC_TABLE, learning=learning)


BUILT_IN_TEAMS = dict(
    [
        _written("stock", "The game's own Sarge bots"),
        _written("stock-hard", "Skill 5 with bot_challenge, in the real game only", bots="hard"),
        _written("quake3", "Stock, led by Quake III's role table", leader="quake3"),
        _written("impatient", "quake3, changing strategy when it cannot score", leader="impatient"),
        _written("static", "Stock, led by one fixed table", leader=STATIC_TABLE),
        _learning("adaptive", "Learns its roles during play"),
        _learning("sparring", "Learns roles that keep the score close", goal="even"),
        _learning("bakkes", "Learns its roles during play, by TEAM", learner="team"),
        _written("rail-first", "Holds the railgun when it can", weapons=_RAIL_FIRST),
        _written("machinegun-only", "Holds the machinegun", weapons=("machinegun", "gauntlet")),
        _written("no-detours", "Declines every nearby item", items="no-detours"),
        _written("all-attack", "Posts no defenders", leader=_ALL_ATTACK),
        _written(
            "rush",
            "rail-first, no-detours and all-attack together",
            weapons=_RAIL_FIRST,
            items="no-detours",
            leader=_ALL_ATTACK,
        ),
        _champion(),
        _player("learned", "A trained network with raw controls and a person's reflexes"),
        _player("teacher", "A script with raw controls and a person's reflexes"),
    ]
)


def built_in_team(name: str) -> TeamSpec | None:
    """In another letter case, the name gives way to a file's."""
    is_file = name not in BUILT_IN_TEAMS and os.path.lexists(name)
    return None if is_file else BUILT_IN_TEAMS.get(name.lower())


def find_team(name: str, typed: bool = False) -> TeamSpec:
    """A built-in team, a team file, the team of a run's folder, or a policy's file.

    FILE.py:NAME runs code, so it counts only if the user `typed` it, and it came from no file.
    """
    if team := built_in_team(name):
        if typed and Path(name, TEAM_FILE).exists():
            log.warning("%s is the built-in team. For the folder, write ./%s.", name, name)
        return team
    if is_function_name(name):
        if not typed:
            raise UserError(
                f"{name} is code, which cannot be run from a file's settings or in a reproduction."
            )
        act = load_function(name)
        return team_of(PolicySpec(name_of(act), act))
    path = file_or_its_run(user_path(name), TEAM_FILE, "It is no run, or has only just begun.")
    if is_policy_file(path):
        return team_of(read_policy(path))
    if path.suffix.lower() == ".py":
        raise UserError(f"Say which function of {name} is the policy, as in {name}:act.")
    if os.path.lexists(path):
        return read_team(path)
    raise UserError(
        f"There is no team, team file or run called '{name}'.{did_you_mean(name, BUILT_IN_TEAMS)} "
        "'fraglab teams' lists the built-in teams."
    )


def write_team(path: Path, team: TeamSpec) -> None:
    """One line for each key, member and variant, so that the file can be read and compared."""
    if has_functions(team):
        raise UserError(f"{team.name} has Python functions, which a team file cannot hold.")
    unused = {key: True for key in ("combat", "networks") if getattr(team, key) in ("stock", {})}
    of_members = {"members": {"__all__": {"combat"}}} if "combat" in unused else {}
    fields = team.model_dump(mode="json", exclude_none=True, exclude={**unused, **of_members})
    if any(team.policies):
        fields["player"] = write_players(path, team.policies)
    if fields.keys() & NEWEST_KEYS:
        fields["format_version"] = NEWEST_VERSION
    long_lists = {key: fields.pop(key) for key in ("members", "variants") if key in fields}
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items()]
    for key, entries in long_lists.items():
        rows = ",".join(f"\n    {json.dumps(entry)}" for entry in entries)
        lines.append(f'  "{key}": [{rows}\n  ]')
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")
