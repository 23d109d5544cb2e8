"""A frame's way from the game's state to the players' keys, which both worlds take."""

import math
from typing import Annotated

from fraglab.agents.actions import CROUCH_BUTTON, Action, PlayerInput, press, turn_keys
from fraglab.agents.forward import Activations, PackedNetwork, forward
from fraglab.agents.limits import LIMITS, AimError, Limits, let_wander
from fraglab.agents.observers.vector import VectorObservation, observe_vector
from fraglab.agents.perception import ItemOrigins, Percept, PlayerView, lay_out_items, perceive
from fraglab.compiled import Array, Struct, inline_kernel, kernel, overlay, scratch
from fraglab.compiled.plugins import Plugin, call_plugin
from fraglab.compiled.pointers import call_at
from fraglab.compiled.random import Random
from fraglab.game.rules import NOBODY
from fraglab.navigation.grid import NO_NODE, node_under
from fraglab.state.game_state import GameState
from fraglab.state.level import Level
from fraglab.state.sight import SightCache

# One for each decision within the delay, and the one that was noticed last.
MAX_PERCEPTS = 1 + max(math.ceil(x.delay_frames / x.decision_frames) for x in LIMITS.values())


class Agent(Struct):
    """A player that a policy moves, and what it remembers."""

    player: int  # its number, or NOBODY while it is out of the game
    random: Random  # of its hand
    aim_error: AimError
    held: PlayerInput
    known: PlayerView
    sight: SightCache
    percepts: Annotated[Array[Percept], MAX_PERCEPTS]  # on their way to its notice


class Plugins(Struct):
    """The stages that only some policies have. Each takes the level, the state and the batch."""

    looking: Plugin  # after each percept is taken
    observing: Plugin  # it fills the rows' observations
    acting: Plugin  # and this their actions
    recording: Plugin


class AgentBatch(Struct):
    """The agents that share a policy. Each has a row: its observation, and later its action."""

    agents: Array[Agent]
    rows: Activations
    limits: Limits
    action_size: int
    observes_vector: bool
    scenes: Array[GameState]  # of which each percept was taken, if Python is to look at them late
    callback: int  # the address of what Python has to do with the rows, or 0
    plugins: Plugins
    network: PackedNetwork  # with no layers, it only says how a row is laid out
    frame: int  # how many it has seen
    taken: int  # which of the percepts and scenes is the newest
    noticed: int  # and which its latest decision had
    gave_nan: bool


@kernel
def decide(level: Level, state: GameState, batch: AgentBatch) -> None:
    """After each frame: look, and if a decision is due, make it."""
    delay, interval = batch.limits.delay_frames, batch.limits.decision_frames
    for agent in batch.agents:
        if agent.player != NOBODY:
            _track(level, state, agent)
    if (batch.frame + delay) % interval == 0:
        batch.taken = slot = _slot(batch, delay)
        items = lay_out_items(state, scratch(ItemOrigins))
        for agent in batch.agents:
            if agent.player != NOBODY:
                percept = agent.percepts[slot] if delay else agent.known.seen
                perceive(level, state, items, state.players[agent.player], agent.sight, percept)
        if len(batch.scenes):
            batch.scenes[slot] = state
        _run(batch.plugins.looking, level, state, batch)
    if batch.frame % interval == 0:
        batch.noticed = _slot(batch, 0)
        observe(level, state, batch)
        _run(batch.plugins.observing, level, state, batch)
        if batch.callback:
            call_at(batch.callback, state, batch)
        forward(batch.network, batch.rows, len(batch.agents))
        _run(batch.plugins.acting, level, state, batch)
        _run(batch.plugins.recording, level, state, batch)
    batch.frame += 1


@kernel
def act(state: GameState, batch: AgentBatch) -> None:
    """Before each frame: set each agent's `held` from its latest action."""
    for row in range(len(batch.agents)):
        agent, first = batch.agents[row], row * batch.network.row_width + batch.network.first_output
        for place in range(first, first + batch.action_size):
            if math.isnan(batch.rows.values[place]):
                batch.gave_nan, batch.rows.values[place] = True, 0.0
        if agent.player != NOBODY:
            values, player = batch.rows.values, state.players[agent.player]
            crouches = batch.action_size > CROUCH_BUTTON and values[first + CROUCH_BUTTON] > 0.0
            press(
                overlay(Action, values, first),
                crouches,
                player,
                batch.limits,
                agent.random,
                agent.held,
            )
            if batch.limits.wander:
                turn_keys(agent.held, agent.aim_error.yaw)


@inline_kernel
def observe(level: Level, state: GameState, batch: AgentBatch) -> None:
    for row in range(len(batch.agents)):
        agent, first = batch.agents[row], row * batch.network.row_width
        if agent.player == NOBODY:
            agent.known.me.alive = False
        else:
            agent.known.me = state.players[agent.player]
            if batch.limits.wander:
                let_wander(batch.limits, agent.random, agent.aim_error)
                agent.known.me.yaw += agent.aim_error.yaw
                agent.known.me.pitch += agent.aim_error.pitch
            if batch.limits.delay_frames:
                agent.known.seen = agent.percepts[batch.noticed]
        if batch.observes_vector:
            observe_vector(level, agent.known, overlay(VectorObservation, batch.rows.values, first))


@inline_kernel
def _run(plugin: Plugin, level: Level, state: GameState, batch: AgentBatch) -> None:
    if plugin.code:
        call_plugin(plugin.code, plugin.context, level, state, batch)


@inline_kernel
def _slot(batch: AgentBatch, frames_ahead: int) -> int:
    """Where the percepts and the scene wait for the decision that is so far ahead.

    The ring is as long for any delay, so that the delay may change in mid-game.
    """
    return (batch.frame + frames_ahead) // batch.limits.decision_frames % MAX_PERCEPTS


@inline_kernel
def _track(level: Level, state: GameState, agent: Agent) -> None:
    me = state.players[agent.player]
    node = node_under(level.routes.grid, me.origin) if me.alive else NO_NODE
    if node != NO_NODE or not me.alive:
        agent.known.node = node
