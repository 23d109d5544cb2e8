"""A team, as Python programs hold it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from fraglab.agents.policy import PolicyFunction
from fraglab.api.arguments import listed, path_of, plain
from fraglab.api.options import PathLike, Result, RunLike, settings_of
from fraglab.api.policy import Policy, PolicyLike, inner_policy
from fraglab.compiled.callbacks import raise_any_failure
from fraglab.errors import UserError
from fraglab.files.documents import validate
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.game.modes import ModeName
from fraglab.game.weapons import Weapon
from fraglab.matches.settings import GameSettings, split_commas
from fraglab.teams import team as inner
from fraglab.teams.catalogue import find_team, write_team
from fraglab.teams.observation import Item, Role, Situation, Squad, Teammate
from fraglab.teams.players import Players, describe_players, has_bots, means_bot, name_for, team_of
from fraglab.teams.portrait import portrait
from fraglab.teams.scripts import QUESTIONS, Script

Written = str | Sequence[str]

CHANGED = "-changed"  # ends the name of a team that is no longer its base
WEAPON_NAMES = {weapon.value: weapon.name.lower() for weapon in Weapon}


class Team:
    """A team: `base`, with the changes that you give.

    `base` is a built-in name, a team file, a run's folder, a policy or another Team.

    Each decision may be what a team file would say, or a function. One that wears `numba.njit`
    runs at the arena's full speed.

    `player` is what moves its members: a policy, or "bot" for the game's own, or a list of those
    by member, which is repeated if it is too short. The decisions are only the bots'.
    """

    def __init__(
        self,
        base: "TeamLike" = "stock",
        *,
        name: str | None = None,
        player: PolicyLike | Sequence[PolicyLike] | None = None,
        weapons: Written | Weapon | Sequence[Weapon] | Callable[[Situation], int] | None = None,
        items: str | Callable[[Situation, Item], float] | None = None,
        combat: Literal["stock", "network"] | None = None,
        leader: Written | Sequence[Sequence[Role]] | Callable[[Teammate, Squad], int] | None = None,
    ) -> None:
        team = inner_team(base)
        players = team.policies if player is None else _players(player)
        fields, scripts = team.model_dump(), dict(team.scripts)
        ways = {"weapons": weapons, "items": items, "combat": combat, "leader": leader}
        for decision, way in ways.items():
            if way is None:
                continue
            if not has_bots(players):
                raise UserError(f"'{decision}' is for the game's bots, and this team has none.")
            scripts.pop(decision, None)
            if callable(way) and decision in QUESTIONS:
                scripts[decision], way = Script(decision, way), "stock"
            written = _ranking(way) if decision == "weapons" else plain(way, decision)
            for each in (fields, *(fields["variants"] or ())):
                each.update(_changed(each, decision, written))
            fields["name"] = f"{team.name.removesuffix(CHANGED)}{CHANGED}"
        if player is not None:
            fields["name"] = name_for(players, bots=fields["name"])
            fields["description"] = ""
        if name is not None:
            fields["name"] = name
        written = validate(inner.TeamSpec, fields, "Team")
        self._team = written.with_scripts(scripts).with_policies(players)

    @classmethod
    def _of(cls, team: inner.TeamSpec) -> Self:
        held = cls.__new__(cls)
        held._team = team
        return held

    @property
    def name(self) -> str:
        return self._team.name

    def save(self, path: PathLike) -> None:
        """Write a team file, with its policies' files beside it. Functions cannot be saved."""
        write_team(path_of(path, "path"), self._team)

    def show(self, size: int | None = None, mode: ModeName | None = None) -> Result:
        """What it prefers, as `fraglab teams show --json` gives it.

        The mode is by default the first that it was made for, or else capture the flag.
        """
        mode = mode or next(iter(self._team.modes or ()), None)
        game = settings_of(GameSettings, {"size": size, "mode": mode})
        policies = describe_players(self._team, game.size)
        facts = portrait(self._team, game.size, game.mode) | {"policies": policies}
        raise_any_failure()
        has_decisions = has_bots(facts["policies"])
        return facts if has_decisions else facts | {"weapons": [], "items": [], "roles": {}}

    def __repr__(self) -> str:
        return f"<fraglab.Team {self.name!r}>"


TeamLike = Team | Policy | PolicyFunction | RunLike


def inner_team(team: TeamLike) -> inner.TeamSpec:
    if isinstance(team, Team):
        return team._team
    return team_of(inner_policy(team)) if callable(team) else find_team(_name_of(team), typed=True)


def called_as_given(team: TeamLike) -> inner.TeamSpec:
    """For where teams must be told apart, since every evolved one has the same name."""
    found = inner_team(team)
    if isinstance(team, Team) or callable(team):
        return found
    return found.model_copy(update={"name": Path(_name_of(team)).as_posix()})


def _name_of(team: RunLike) -> str:
    if not isinstance(name := plain(team, "team"), str):
        raise UserError(
            f"{team!r:.60} is no team. Give a name, a path, a policy or a fraglab.Team."
        )
    return name


def _players(player: PolicyLike | Sequence[PolicyLike]) -> Players:
    given = [player] if callable(player) else listed(player)  # a module may be iterable too
    if isinstance(player, set | frozenset) or not 1 <= len(given) <= MAX_PER_SIDE:
        raise UserError(f"'player' should be a policy, or a list of 1 to {MAX_PER_SIDE}.")
    keys = [each if isinstance(each, str | Path) else id(each) for each in given]
    policies = {  # each once, since members who share one are run as a batch
        key: None if means_bot(each) else inner_policy(each)
        for key, each in dict(zip(keys, given, strict=True)).items()
    }
    return [policies[key] for key in keys]


def _ranking(way: object) -> object:
    """One weapon is a ranking too, and an array holds a Weapon as its number."""
    written = plain(way, "weapons")
    if isinstance(written, str) and written.lower() in ("stock", "network"):
        return written
    weapons = listed(split_commas(written))
    return [WEAPON_NAMES.get(w, w) if type(w) is int else w for w in weapons]


def _changed(fields: dict[str, Any], decision: str, way: object) -> dict[str, Any]:
    """Without what only the old way needed."""
    changes: dict[str, Any] = {decision: way, "description": ""}
    if decision != "leader" and way != "network":
        changes["members"] = [member | {decision: []} for member in fields["members"]]
        changes["networks"] = {k: spec for k, spec in fields["networks"].items() if k != decision}
    elif decision == "leader" and isinstance(way, str):
        changes["learning"] = None
    return changes
