"""A team's policies, as a user names them. A team file's are files beside it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from fraglab.agents.built_in import BUILT_IN_PLAYERS, TEACHER
from fraglab.agents.network import Network
from fraglab.agents.policy import PolicySpec
from fraglab.agents.stored.onnx_policy import OnnxPolicy
from fraglab.agents.stored.policy_file import is_policy_file, read_policy, suffix_for, write_policy
from fraglab.agents.teacher import Teacher
from fraglab.files import encodable
from fraglab.files.beside import file_beside
from fraglab.files.documents import validate
from fraglab.teams.controllers import controller_of
from fraglab.teams.team import TeamSpec

BOT = "bot"  # stands for the game's own, where a policy could
LONGEST_NAME = 200

Players = Sequence[PolicySpec | None]


def means_bot(player: object) -> bool:
    return isinstance(player, str) and player.strip().lower() == BOT


def built_in_player(name: str) -> PolicySpec | None:
    return BUILT_IN_PLAYERS.get(name.strip().lower())


def team_of(policy: PolicySpec) -> TeamSpec:
    """The policy moves every member."""
    fields = {"format_version": 1, "name": name_for([policy], BOT)}
    return validate(TeamSpec, fields, policy.name).with_policies([policy])


def name_for(players: Players, bots: str) -> str:
    """Such as `runner+champion`, where that is the name of the `bots`."""
    names = dict.fromkeys(short_name(player) if player else bots for player in players)
    return "+".join(names)[:LONGEST_NAME]


def short_name(policy: PolicySpec) -> str:
    path, name = Path(policy.name), policy.name.replace("<lambda>", "lambda")
    return encodable(path.stem if is_policy_file(path) else name)


def has_bots(players: Sequence[object]) -> bool:
    return not players or None in players


def has_functions(team: TeamSpec) -> bool:
    policies = set(team.policies) - {TEACHER}
    return bool(team.scripts) or not all(suffix_for(each) for each in policies if each)


def describe_players(team: TeamSpec, size: int) -> list[dict[str, Any] | None]:
    """By member, with None for a bot. The keys are part of the --json output."""
    controllers = (controller_of(team, seat) for seat in range(size))
    return [_describe(each) if isinstance(each, PolicySpec) else None for each in controllers]


def _describe(policy: PolicySpec) -> dict[str, Any]:
    return {
        "name": short_name(policy),
        "kind": {OnnxPolicy: "onnx", Network: "network", Teacher: "script"}.get(
            type(policy.act), "function"
        ),
        "observer": policy.observer.name,
        "limits": policy.limits,
        "frame_skip": policy.frame_skip,
        "actions": policy.actions,
    }


def read_players(team_file: Path, names: Sequence[str]) -> Players:
    @cache
    def player(name: str) -> PolicySpec | None:
        if means_bot(name):
            return None
        return built_in_player(name) or read_policy(file_beside(team_file, name))

    return list(map(player, names))


def write_players(team_file: Path, players: Players) -> list[str]:
    """Gives their names for the team's file."""
    names = {TEACHER: TEACHER.name}  # no file can hold a script
    for number, policy in enumerate(players, 1):
        if policy and policy not in names:
            names[policy] = f"{encodable(team_file.stem)}.player-{number}{suffix_for(policy)}"
            write_policy(team_file.parent / names[policy], policy)
    return [names[policy] if policy else BOT for policy in players]
