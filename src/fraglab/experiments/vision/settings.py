"""The settings of evolving an agent that sees."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from fraglab.experiments.settings import FolderSettings, Seed, split_commas
from fraglab.vision.agent import NARROWEST_BLOCK, ArenaRoom, DoomRoom, Room
from fraglab.vision.retina import MOST_BLOCKS, VIEW_WIDTH

ROOMS = {"arena": get_args(ArenaRoom), "vizdoom": get_args(DoomRoom)}
USUAL_BAR = 600.0
DOOM_GENERATIONS = 30

Widths = Annotated[
    list[Annotated[float, Field(ge=NARROWEST_BLOCK)]],
    Field(min_length=1, max_length=MOST_BLOCKS // 2),
    BeforeValidator(split_commas),
]


def world_of(room: object) -> str:
    return "vizdoom" if room in ROOMS["vizdoom"] else "arena"


class GallerySettings(FolderSettings):
    generations: int = Field(default=500, ge=1, le=10_000_000)
    runs: int = Field(default=1, ge=1, le=1000)
    bar: float = Field(default=USUAL_BAR, ge=0)  # of mean fitness, for the enemy to speed up
    test_trials: int = Field(default=100, ge=2, le=1_000_000)
    seed: Seed = 1


class VisionSettings(GallerySettings):
    experiment: Literal["vision"] = "vision"
    world: Literal["arena", "vizdoom"] = "arena"
    room: Room = "plain"
    retina: Literal["graduated", "uniform", "evolved", "blind"] = "graduated"
    widths: Widths | None = None  # of a graduated retina's blocks, from the centre outwards
    method: Literal["ga", "cma"] = "cma"
    start: Literal["random", "teacher"] = "random"

    @model_validator(mode="before")
    @classmethod
    def _follow_the_world(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.get("world", world_of(fields.get("room"))) != "vizdoom":
            return fields
        usual = {"world": "vizdoom", "room": ROOMS["vizdoom"][0], "generations": DOOM_GENERATIONS}
        return usual | fields

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if self.world != world_of(self.room):
            rooms = " and ".join(ROOMS[self.world])
            raise ValueError(f"the world '{self.world}' has only {rooms}. Set 'world' and 'room'.")
        if self.world == "vizdoom" and (self.start == "teacher" or self.bar != USUAL_BAR):
            raise ValueError(
                "only the world 'arena' has a teacher, and a bar for the enemy's speed."
            )
        if self.widths and self.retina != "graduated":
            raise ValueError("'widths' are for the retina 'graduated'.")
        if self.widths and round(2 * sum(self.widths), 6) > VIEW_WIDTH:
            raise ValueError(
                f"the retina is wider than the view: 'widths' add up to {sum(self.widths):g} "
                f"pixels, and the view has {VIEW_WIDTH // 2} on each side of its centre."
            )
        return self


class ParkerSettings(GallerySettings):
    experiment: Literal["parker"] = "parker"
    runs: int = Field(default=6, ge=2, le=1000)
