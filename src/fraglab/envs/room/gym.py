"""`fraglab/Room-v0`."""

from typing import Any

from fraglab.api.options import settings_of
from fraglab.envs.batch import RENDER_MODES, BatchedEnv, OneEnv, check_count
from fraglab.envs.room.games import RoomGames, RoomSettings
from fraglab.worlds.arena.room.hunt import ROOM_FRAME_MS

METADATA = {"render_modes": RENDER_MODES, "render_fps": 1000 // ROOM_FRAME_MS}


class RoomEnv(OneEnv):
    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        super().__init__(RoomGames(settings_of(RoomSettings, options), 1), render_mode)


class RoomVectorEnv(BatchedEnv):
    metadata = METADATA | BatchedEnv.BATCHED

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **options: Any) -> None:
        games = RoomGames(settings_of(RoomSettings, options), check_count(num_envs))
        super().__init__(games, render_mode)
