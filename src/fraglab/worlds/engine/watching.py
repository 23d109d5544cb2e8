"""A real match as a watcher is told it."""

from collections.abc import Mapping

import numpy as np

from fraglab.agents.control import AgentBatch
from fraglab.compiled import Array, Vec
from fraglab.compiled.kernel import address_of
from fraglab.replays.mind_reading import read_mind
from fraglab.replays.reel import Intent, Reel, note_minds, note_moment, note_player
from fraglab.replays.rows import Activity
from fraglab.teams.posts import Post, role_of
from fraglab.worlds.engine.answers import DecisionState
from fraglab.worlds.engine.link import EngineMessage
from fraglab.worlds.engine.protocol import PLAYER, Topic

GOAL_LASTS_MS = 300  # a bot that is going somewhere tells the engine so ten times a second


def show_moment(
    decisions: DecisionState, frame: EngineMessage, clients: Mapping[int, int], reel: Reel
) -> None:
    """`clients` are by player number."""
    state, posts = decisions.mirror.state, decisions.reply.briefing.post.numpy
    note_moment(reel, state)
    for batch in decisions.frames.batches:
        note_minds(reel, state, batch)
    for number, client in clients.items():
        record, memory = frame.players[client], decisions.seats[client].bot_memory
        order = role_of(memory.role, int(posts[client]) % len(Post))
        has_goal = frame.time_ms - record["goal_ms"] < GOAL_LASTS_MS
        intent = Intent(order, Activity.UNKNOWN, has_goal, Vec(*record["goal"].tolist()))
        note_player(reel, state, state.players[number], memory, intent)


def warm_up_watching() -> None:
    decisions, records = DecisionState(), np.zeros(1, PLAYER)
    decisions.mirror.state.players.resize(1)
    decisions.frames.batches = Array.table(AgentBatch, [AgentBatch()])
    frame = EngineMessage(Topic.FRAME, 0, 0, (0, 0), (0, 0), 0, "", records)
    show_moment(decisions, frame, {0: 0}, Reel())
    address_of(read_mind)
