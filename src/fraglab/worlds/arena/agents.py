"""The players that policies move."""

from fraglab.agents.actions import PlayerInput
from fraglab.agents.control import act, decide
from fraglab.compiled import inline_kernel
from fraglab.physics.keys import command_of_keys
from fraglab.state.level import Level
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.state import Match, Player


@inline_kernel
def drive_agents(match: Match) -> None:
    for batch in match.controllers.agents:
        act(match.game_state, batch)
        for agent in batch.agents:
            if match.players[agent.player].alive:
                _take_input(match.players[agent.player], agent.held)


@inline_kernel
def consult_policies(level: Level, match: Match) -> None:
    if len(match.controllers.agents):
        publish(match)
    for batch in match.controllers.agents:
        decide(level, match.game_state, batch)


@inline_kernel
def _take_input(player: Player, held: PlayerInput) -> None:
    controls = player.controls
    controls.yaw, controls.pitch, controls.weapon = held.yaw, held.pitch, held.weapon
    controls.wish, controls.jump = command_of_keys(player.body, held.yaw, held.pitch, held.keys)
    controls.crouch, controls.fire, controls.use = held.keys.z < 0.0, held.fire, held.use
