"""What a player is paid for: the score, and hints that fade as it learns."""

from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray

from fraglab.agents.senses.diary import Ledger

FRAG_SCORE = Ledger(frags=0.7, deaths=-0.7, team_frags=0.1, team_deaths=-0.1)
# Damage dealt counts for no more than damage taken, or any even fight would be worth having.
FRAG_HINTS = Ledger(damage_dealt=0.004, damage_taken=-0.004)
FLAG_SCORE = Ledger(captures=1.5, team_captures=1.5, conceded=-1.5, frags=0.3, deaths=-0.3)
FLAG_HINTS = Ledger(
    damage_dealt=0.002, damage_taken=-0.002, flag_grabs=0.6, flag_returns=0.6, carrier_frags=1
)
STACK_HINT = 0.6  # for 200 of health or armour
ARMS_HINT = 0.04  # for a weapon
CARRYING_HINT = 2.0  # for taking the flag all the way home
HALF_FADED = 200e6  # decisions
DISCOUNT = 0.994  # for each decision


def hint_share(decisions: float) -> float:
    return HALF_FADED / (HALF_FADED + decisions)


def rewards_of(moments: NDArray[Any], has_flags: bool, hints: float) -> NDArray[np.float32]:
    """For what followed each of (players, decisions) of Moment. The last gets nothing."""
    score, hinted = (FLAG_SCORE, FLAG_HINTS) if has_flags else (FRAG_SCORE, FRAG_HINTS)
    weights = score.memory.view(np.float32) + hints * hinted.memory.view(np.float32)
    rewards = np.diff(structured_to_unstructured(moments["ledger"]) @ weights)

    own, game = (moments["senses"]["sensed"][part] for part in ("own", "game"))
    stack = np.diff(own["health"]).clip(0) + np.diff(own["armour"]).clip(0)
    arms = np.diff(own["usable"]["rows"] @ np.ones(own["usable"]["rows"].shape[-1])).clip(0)
    carried = -np.diff(game["advance"]) * own["carrying"][:, :-1] * own["carrying"][:, 1:]
    gains = STACK_HINT * stack + ARMS_HINT * arms + CARRYING_HINT * carried
    rewards += hints * gains * own["alive"][:, :-1] * own["alive"][:, 1:]
    return np.pad(rewards, ((0, 0), (0, 1))).astype(np.float32)
