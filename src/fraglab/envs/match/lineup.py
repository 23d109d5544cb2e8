"""Who plays an episode: two teams, with the caller's agents in some of their seats."""

import hashlib
from dataclasses import replace
from typing import Any

from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import Observer
from fraglab.agents.policy import PolicySpec
from fraglab.api.team import TeamLike, inner_team
from fraglab.envs.match.settings import MatchEnvSettings
from fraglab.errors import UserError
from fraglab.game.rules import Side
from fraglab.teams.controllers import controller_of
from fraglab.teams.players import name_for
from fraglab.teams.team import TeamSpec


class EnvLineup:
    def __init__(
        self, settings: MatchEnvSettings, observer: Observer, teams: tuple[TeamSpec, TeamSpec]
    ) -> None:
        caller = PolicySpec(
            "agents", None, observer, frame_skip=settings.step_frames, actions=settings.actions
        )
        red, blue = (
            replace(entry, team=_seated(entry.team, entry.side, settings, caller))
            for entry in settings.entries(teams, Side.RED)
        )
        self.teams, self.entries = teams, (red, blue)
        # Worked out now, so that its copies keep it, though their functions are copies too.
        self.identity = _digest(repr(list(map(_identity_of, teams))).encode())


class EnvLineups:
    """Those of each match's episode, the next episode's, and those that saved states refer to."""

    def __init__(
        self, settings: MatchEnvSettings, observer: Observer, red: TeamLike, blue: TeamLike
    ) -> None:
        self._settings, self._observer = settings, observer
        self.next = EnvLineup(settings, observer, (inner_team(red), inner_team(blue)))
        self.current: dict[int, EnvLineup] = {}  # by match
        self._saved: dict[str, EnvLineup] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_saved": {}}

    def set_teams(self, red: TeamLike | None, blue: TeamLike | None) -> None:
        first, second = (
            old if new is None else inner_team(new)
            for old, new in zip(self.next.teams, (red, blue), strict=True)
        )
        self.next = EnvLineup(self._settings, self._observer, (first, second))

    def save(self) -> list[str]:
        """A saved state cannot hold functions, so it holds these identities."""
        self._saved = self._known()
        return [lineup.identity for lineup in (*self.current.values(), self.next)]

    def restore(self, identities: list[str]) -> None:
        if not (known := self._known()).keys() >= set(identities):
            raise UserError("That state is of other teams or other functions. See set_teams().")
        *current, self.next = (known[identity] for identity in identities)
        self.current = dict(enumerate(current))

    def _known(self) -> dict[str, EnvLineup]:
        return self._saved | {
            lineup.identity: lineup for lineup in (self.next, *self.current.values())
        }


def _seated(team: TeamSpec, side: Side, settings: MatchEnvSettings, caller: PolicySpec) -> TeamSpec:
    agents, policies = settings.agent_numbers, list[PolicySpec | None]()
    for seat in range(settings.size):
        controller = caller if side * settings.size + seat in agents else controller_of(team, seat)
        policies.append(controller if isinstance(controller, PolicySpec) else None)
    name = name_for(policies, bots=team.name) if caller in policies else team.name
    return team.model_copy(update={"name": name}).with_policies(policies)


def _identity_of(team: TeamSpec) -> object:
    scripts = {decision: script.identity for decision, script in team.scripts.items()}
    policies = [
        policy
        and (
            _fingerprint(policy.act),
            policy.observer.name,
            policy.actions,
            policy.limits,
            policy.frame_skip,
        )
        for policy in team.policies
    ]
    return team.model_dump(), scripts, policies


def _fingerprint(act: object) -> object:
    """What a file can hold is the same wherever it is loaded. A function is only itself."""
    if isinstance(act, Network):
        return [
            (_digest(layer.weights.tobytes() + layer.bias.tobytes()), layer.activation)
            for layer in act.layers
        ]
    return getattr(act, "digest", id(act))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
