"""Who takes which role, and when the orders go out."""

from typing import Annotated

from fraglab.compiled import Array, Struct, inline_kernel, kernel
from fraglab.compiled.pointers import call_at
from fraglab.compiled.random import Random, chance
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.game.rules import NEVER
from fraglab.teams.observation import FlagState, Role, Squad

STALEMATE_MS = 240_000
STRATEGY_FLIP_CHANCE = 0.4
ROLE_COUNT = len(Role)


class Lineup(Struct):
    roles: Annotated[Array[int], MAX_PER_SIDE]  # from the player nearest home to the farthest


class Strategy(Struct):
    lineups: Annotated[Array[Lineup], len(FlagState)]


class Leader(Struct):
    strategies: Annotated[Array[Strategy], 2]  # passive, aggressive
    counts_carrier: bool  # the carrier uses up a place in the lineup, though it takes no order
    delay_ms: int  # from a change of flag state to the orders
    repeat_ms: int
    is_stock: bool  # the real game's own, so no decision can know its orders
    has_posts: bool  # it may give out roles that are steered
    # Memory
    strategy: int
    flag_state: int
    speak_at_ms: int
    stalemate_since_ms: int


@inline_kernel
def orders_due(leader: Leader, now_ms: int, flag_state: int, random: Random) -> bool:
    """Call this often, so that the leader follows the game."""
    if flag_state != leader.flag_state:
        if flag_state & ~leader.flag_state:
            leader.stalemate_since_ms = now_ms
        leader.flag_state, leader.speak_at_ms = flag_state, now_ms + leader.delay_ms
    if now_ms - leader.stalemate_since_ms > STALEMATE_MS:
        leader.stalemate_since_ms = now_ms
        flips = chance(random, STRATEGY_FLIP_CHANCE)
        leader.strategy ^= flips
        if flips or leader.is_stock:  # each stock bot leads for itself, and one is sure to flip
            leader.speak_at_ms = now_ms + leader.delay_ms
    if now_ms < leader.speak_at_ms:
        return False
    leader.speak_at_ms = now_ms + leader.repeat_ms if leader.repeat_ms else NEVER
    return True


@kernel
def give_orders(leader: Leader, script: int, squad: Squad) -> None:
    """Set each member's role. `script` is the address of one that replaces the lineups, or 0."""
    lineup = leader.strategies[leader.strategy].lineups[leader.flag_state]
    squad.flag_state, has_carrier = leader.flag_state, False
    for member in squad.members:
        has_carrier |= member.carrying
        member.rank = member.role = 0
        for other in squad.members:
            is_nearer = (other.time_home, other.number) < (member.time_home, member.number)
            member.rank += is_nearer and (leader.counts_carrier or not other.carrying)
    for member in squad.members:
        role = lineup.roles[member.rank]
        if script:
            # The answer is arbitrary if Ctrl-C cut the call short.
            role = min(max(int(call_at(script, member, squad)), 0), ROLE_COUNT - 1)
        if role == Role.ESCORT and not has_carrier:
            role = Role.ATTACK
        member.role = Role.NONE if member.carrying else role
