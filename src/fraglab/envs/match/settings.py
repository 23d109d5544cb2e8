"""The options of the environments that are matches."""

from typing import Any, Self

from pydantic import Field, model_validator

from fraglab.agents.actions import ACTION_SIZES, DEFAULT_ACTIONS, ActionsName
from fraglab.agents.limits import LIMITS
from fraglab.agents.policy import FrameSkip
from fraglab.errors import did_you_mean
from fraglab.files.documents import Document
from fraglab.game.rules import FRAME_MS, Side
from fraglab.matches.settings import DEFAULT_MAP, Names, PlaySettings


class Rewards(Document):
    frag: float = 1.0
    death: float = -1.0
    grab: float = 2.0  # of the enemy's flag, from its stand
    recovery: float = 1.0  # of its own
    capture: float = 10.0  # these two are for the whole team
    conceded: float = -10.0
    damage_dealt: float = 0.0  # these two are for each point
    damage_taken: float = 0.0


class MatchEnvSettings(PlaySettings):
    map: str = DEFAULT_MAP
    agents: Names = Field(min_length=1)  # players, or whole sides
    observation: str = "vector"
    actions: ActionsName = DEFAULT_ACTIONS
    rewards: Rewards = Rewards()
    frame_skip: FrameSkip = 1
    port: int | None = Field(default=None, ge=0, le=65_535)
    # These may change between episodes.
    red: Any = Field(default="stock", exclude=True)
    blue: Any = Field(default="stock", exclude=True)
    replay: Any = Field(default=None, exclude=True)

    @property
    def player_names(self) -> list[str]:
        """By number."""
        return [f"{side.name.lower()}_{seat}" for side in Side for seat in range(self.size)]

    @property
    def agent_numbers(self) -> list[int]:
        wanted, names = {name.lower() for name in self.agents}, enumerate(self.player_names)
        return [number for number, name in names if {name, name.partition("_")[0]} & wanted]

    @property
    def action_size(self) -> int:
        return ACTION_SIZES[self.actions]

    @property
    def step_frames(self) -> int:
        """Agents act together, so all of them decide as seldom as the slowest."""
        by_side = self.limits, self.opponent_limits
        limits = (LIMITS[by_side[number // self.size] or "none"] for number in self.agent_numbers)
        return max(self.frame_skip, *(each.decision_frames for each in limits))

    @property
    def episode_ms(self) -> int:
        """The frame in which everybody appears, and then whole steps."""
        step_ms = self.step_frames * FRAME_MS
        return FRAME_MS + -(-self.duration_ms // step_ms) * step_ms

    @model_validator(mode="before")
    @classmethod
    def _names_teams_by_side(cls, fields: Any) -> Any:
        """The nearest spelling to 'opponent' would be the wrong advice."""
        if names := fields.keys() & {"team", "teammate", "teammates", "opponent", "opponents"}:
            raise ValueError(f"there is no '{min(names)}'. 'red' and 'blue' take the two teams.")
        return fields

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        known = ["red", "blue", *self.player_names]
        for name in self.agents:
            if name.lower() not in known:
                hint = did_you_mean(name, known)
                raise ValueError(f"with {self.size} a side there is no player '{name}'.{hint}")
        if self.port is not None and self.world == "arena":
            raise ValueError("only the real game has a port. render_mode='human' shows the arena.")
        if "seed" in self.model_fields_set:
            raise ValueError("the seed goes to reset().")
        return self
