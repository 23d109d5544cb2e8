"""The settings of videos."""

from fraglab.agents.vision.rooms import Room
from fraglab.files.options import Settings, option
from fraglab.matches.settings import GameSettings, Seed, seed_option
from fraglab.training.vision.settings import ROOM_HELP

GIF_SECONDS, LONGEST_GIF_SECONDS = 20, 120  # its frames are all held in memory


class VideoSettings(GameSettings):
    """Of a replay, which has the game's other settings in it."""

    withheld = frozenset(GameSettings.model_fields) - {"game_dirs"}

    eyes: str | None = option(
        None, "Film through this player's eyes, such as red1.", shown="from above"
    )
    start: float = option(0, "The video's first second.", ge=0)
    seconds: float | None = option(
        None, "The video's length.", shown=f"all; for a GIF, {GIF_SECONDS}", ge=1
    )
    map: str | None = option(None, "For a player's view: the map, if its name does not find it.")


class FilmSettings(Settings):
    """Of a vision agent's trial."""

    room: Room | None = option(None, ROOM_HELP, shown="where it learned")
    enemy_speed: float = option(1, "In the arena, as a part of its top speed.", ge=0, le=1)
    grey: bool = option(False, "Leave out the colour.")
    seed: Seed = seed_option()
