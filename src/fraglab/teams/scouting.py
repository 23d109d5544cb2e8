"""Where a side's posts are, for the roles that are steered."""

from typing import Annotated

from fraglab.compiled import Array, Struct, inline_kernel, kernel
from fraglab.game.rules import NOBODY, Side
from fraglab.navigation.areas import UNREACHABLE
from fraglab.navigation.routes import Place, is_routed, mark, travel_time
from fraglab.state.game_state import GameState, PlayerState, are_enemies, eye_at
from fraglab.state.level import Level
from fraglab.state.sight import SightCache, has_line_of_sight
from fraglab.teams.posts import SCOUT_MS, TRAIL_MS, Post, distance_from_midfield


class Posts(Struct):
    """One side's."""

    places: Annotated[Array[Place], len(Post)]
    scout_at_ms: int
    sighting: Place  # of the enemy's carrier
    trail_until_ms: int
    sight: SightCache


@kernel
def scout(level: Level, state: GameState, side: int, posts: Posts) -> None:
    """Call this when `posts.scout_at_ms` has come."""
    places, flag = posts.places, state.flags[side]
    if not posts.scout_at_ms:
        places[Post.HOME] = level.stands[side]
        places[Post.MIDFIELD] = level.items[_midfield(level)].place
    posts.scout_at_ms = state.time_ms + SCOUT_MS
    if flag.carrier != NOBODY and _is_seen(level, state, posts.sight, state.players[flag.carrier]):
        mark(level.routes, posts.sighting, state.players[flag.carrier].origin)
        if is_routed(level.routes, posts.sighting):
            places[Post.QUARRY], posts.trail_until_ms = posts.sighting, state.time_ms + TRAIL_MS
    if flag.home or state.time_ms >= posts.trail_until_ms:
        places[Post.QUARRY], posts.trail_until_ms = level.stands[1 - side], 0


@inline_kernel
def _is_seen(level: Level, state: GameState, cache: SightCache, carrier: PlayerState) -> bool:
    is_seen = False
    for player in state.players:
        if not is_seen and player.alive and are_enemies(player, carrier):
            eye = eye_at(player.origin, player.crouching)
            is_seen = has_line_of_sight(
                level,
                state.machinery,
                cache,
                eye,
                carrier.number,
                carrier.origin,
                carrier.crouching,
            )
    return is_seen


@inline_kernel
def _midfield(level: Level) -> int:
    red, blue = level.stands[Side.RED], level.stands[Side.BLUE]
    best, least = 0, UNREACHABLE
    for number in range(len(level.items)):
        place = level.items[number].place
        distance = distance_from_midfield(
            travel_time(level.routes, place, red), travel_time(level.routes, place, blue)
        )
        if distance < least and is_routed(level.routes, place):
            best, least = number, distance
    return best
