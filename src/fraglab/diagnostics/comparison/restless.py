"""Actions of the kind that a learner gives, with which it finds what no bot does."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.actions import ACTION_SIZES, CROUCH_BUTTON, Action, ActionsName

ACTIONS: ActionsName = "controls-v1"
FORWARD, LEFT, TURN_LEFT, LOOK_UP, JUMP = (
    list(Action.layouts).index(name) for name in ("forward", "left", "turn_left", "look_up", "jump")
)
# Each control's mean, and the deviations to choose from. A wide one is mostly at its limit.
HABITS = {
    FORWARD: (0.7, (0.3, 1.0, 4.0)),
    LEFT: (0.0, (0.0, 0.5, 4.0)),
    TURN_LEFT: (0.0, (0.0, 0.15, 1.0)),
    LOOK_UP: (0.0, (0.0, 0.1, 0.5)),
    JUMP: (-0.2, (0.0, 1.0, 4.0)),
    CROUCH_BUTTON: (-0.4, (0.0, 0.5, 4.0)),
}
CHANGE_ODDS = (1.0, 0.3, 0.05)  # in a frame: from a twitch to a key that is held for a second


def restless_actions(random: np.random.Generator, players: int) -> Iterator[NDArray[np.float32]]:
    """A row for each player, frame after frame. Each keeps its own habits, and none fires."""
    means = [mean for mean, _ in HABITS.values()]
    deviations = np.transpose([random.choice(each, players) for _, each in HABITS.values()])
    odds, held = random.choice(CHANGE_ODDS, deviations.shape), random.normal(means, deviations)
    while True:
        held = np.where(random.random(odds.shape) < odds, random.normal(means, deviations), held)
        actions = np.zeros((players, ACTION_SIZES[ACTIONS]), np.float32)
        actions[:, list(HABITS)] = held.clip(-1, 1)
        yield actions
