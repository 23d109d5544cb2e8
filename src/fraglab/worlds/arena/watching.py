"""An arena match as a watcher is told it."""

from fraglab.compiled import Array, inline_kernel, kernel
from fraglab.replays.reel import Intent, Reel, note_minds, note_moment, note_player
from fraglab.replays.rows import MOMENT_MS, Activity
from fraglab.teams.posts import role_of
from fraglab.worlds.arena.bot.mind import Behaviour, Gait, Task
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.state import Match

_OF_TASK = {
    Task.ROAM: Activity.ROAMING,
    Task.GET_FLAG: Activity.RAIDING,
    Task.RETURN_FLAG: Activity.RECOVERING_THE_FLAG,
    Task.RUSH_BASE: Activity.RUNNING_HOME,
    Task.DEFEND: Activity.DEFENDING,
    Task.ESCORT: Activity.ESCORTING,
    Task.CAMP: Activity.CAMPING,
}
_OF_MODE = {
    Behaviour.DETOUR: Activity.MAKING_A_DETOUR,
    Behaviour.BATTLE_DETOUR: Activity.MAKING_A_DETOUR,
    Behaviour.FIGHT: Activity.FIGHTING,
    Behaviour.CHASE: Activity.CHASING,
    Behaviour.RETREAT: Activity.RETREATING,
}
ACTIVITIES = Array.of(
    int, [_OF_MODE.get(behaviour, _OF_TASK[task]) for behaviour in Behaviour for task in Task]
)
TASKS = len(Task)


@inline_kernel
def show_watchers(match: Match) -> None:
    for reel in match.controllers.reels:
        if match.time_ms % MOMENT_MS == 0:
            show(match, reel)


@kernel
def show(match: Match, reel: Reel) -> None:
    publish(match)
    state = match.game_state
    note_moment(reel, state)
    for batch in match.controllers.agents:
        note_minds(reel, state, batch)
    for player in match.players:
        mind, movement = player.mind, player.mind.movement
        order = role_of(mind.bot_memory.role, mind.duty.post)
        activity = ACTIVITIES[mind.behaviour * TASKS + mind.duty.task]
        intent = Intent(order, activity, movement.gait == Gait.TRAVEL, movement.goal.origin)
        note_player(reel, state, state.players[player.number], mind.bot_memory, intent)
