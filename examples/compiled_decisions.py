"""The same functions play the same match, at the arena's full speed, once Numba compiles them."""

from numba import njit
from own_decisions import items, leader, weapons

import fraglab

plain = fraglab.Team(name="plain", weapons=weapons, items=items, leader=leader)
compiled = fraglab.Team(
    name="compiled", weapons=njit(weapons), items=njit(items), leader=njit(leader)
)

for team in (plain, compiled):
    result = fraglab.match(team, "stock", matches=2, workers=1)
    speed, captures = (
        result["game_seconds"] / result["play_seconds"],
        result["teams"][0]["captures"],
    )
    print(f"{team.name}: {captures} captures, at {speed:.0f} times real time")
