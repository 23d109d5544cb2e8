"""What a bot is doing, and what it remembers."""

from enum import IntEnum
from typing import Annotated

from fraglab.compiled import I32, Array, Pool, Struct, Vec
from fraglab.game.limits import MAX_ITEMS, MAX_PLAYERS
from fraglab.maps.blueprint import MAX_BOT_SPOTS
from fraglab.navigation.leaps import Passage
from fraglab.navigation.routes import Place
from fraglab.navigation.trail import Trail
from fraglab.teams.combat import BodyCommand
from fraglab.teams.memory import BotMemory
from fraglab.worlds.arena.bot.traits import Traits

THINK_MS = 100
LEADERLESS_MS = (13_000, 33_000)
NO_ITEM = NO_LEAP = NO_SWITCH = -1
AIR = -2  # a goal in place of an item
FIRST_ROAM_SPOT = MAX_ITEMS  # a bot takes the map's roam spots for items, numbered from here


class Behaviour(IntEnum):
    SEEK = 0
    DETOUR = 1
    FIGHT = 2
    CHASE = 3
    RETREAT = 4
    BATTLE_DETOUR = 5


class Task(IntEnum):
    ROAM = 0
    GET_FLAG = 1
    RETURN_FLAG = 2
    RUSH_BASE = 3
    DEFEND = 4
    ESCORT = 5
    CAMP = 6


class Gait(IntEnum):
    STAND = 0
    TRAVEL = 1
    STRAFE = 2
    WAIT = 3  # it stands because its task says so


class Duty(Struct):
    task: int
    until_ms: int
    ordered: bool
    away_until_ms: int  # collecting items, before going back to the stand
    ward: int  # the teammate being escorted
    ward_seen_ms: int
    camp_spot: int
    next_decision_ms: int
    led_from_ms: int  # until then, it knows of no leader
    order: int  # a Role that has been sent, but not yet read
    order_at_ms: int
    post: int  # where it is steered to


class Wording(Struct):
    """A way to word an order, which the game's bots share."""

    rests_until_ms: int
    told: int  # how many were given that order when it was last said
    hearer: int  # the one who had it in these words


class ItemGoal(Struct):
    item: int
    until_ms: int
    blocker: int  # the brush that last hid an item, or NO_BRUSH


class DoorGoal(Struct):
    switch: int
    until_ms: int


class Target(Struct):
    enemy: int
    noticed_ms: int
    seen_ms: int
    died_ms: int
    in_sight: bool
    last_seen: Vec
    # Sampled twice a second, to tell whether the enemy is on the move or has turned round.
    sample_at_ms: int
    sampled_origin: Vec
    sampled_velocity: Vec


class Aim(Struct):
    point: Vec
    yaw: float  # where the view is heading
    pitch: float
    yaw_carry: float
    pitch_carry: float
    weapon_chosen_ms: int
    hold_fire_until_ms: int
    burst_until_ms: int


class Headway(Struct):
    """When and where a traveller last got nearer to its goal."""

    origin: Vec
    hub: int
    has_new_goal: bool  # since then, even if only for a moment
    time: int  # the travel time that was left
    since_ms: int
    is_lost: bool  # no route leads from where it is, so no move is progress
    checked_ms: int
    counted_ms: int


class Course(Struct):
    """Where a bot has got to on the game's own routes."""

    link: int
    area: int  # that it last stood in
    goal_area: int
    until_ms: int  # when it chooses its link afresh
    has_jumped: bool
    is_on_brink: bool
    passes_left: bool  # of a player in its way
    gaze: Vec  # where a swimmer must look; otherwise ZERO
    worn_link: int
    tries: int  # of that link
    worn_until_ms: int
    least_time: int  # to the goal, from any area so far
    setbacks: int  # links that it has chosen since then
    arrivals: int  # links into the goal's area that it has taken in quick succession
    arriving_ms: int  # when it took the last
    in_doubt_until_ms: int  # after it was stuck; till then it goes by our own routes


class MoveState(Struct):
    gait: int
    goal: Place
    here: Place  # with the last node and the last area that it was known to be in
    is_on_node: bool
    is_in_area: bool
    course: Course
    trail: Trail
    leap: int
    passage: Passage
    strafes_right: bool
    strafe_ms: int
    jump_after_ms: int
    crouch_until_ms: int
    tack: float  # sideways share of its step
    tack_until_ms: int
    coasting: bool  # it keeps its course until its next thought, as the game's bots do
    swerve: Vec  # overrides the route, to get round someone or come free
    swerve_until_ms: int
    anchor: Vec  # where it last made headway
    anchor_ms: int
    progress: Headway
    stuck_ms: int
    longest_stuck_ms: int


class Mind(Struct):
    behaviour: int
    behaviour_since_ms: int
    next_think_ms: int
    last_health: int  # at the last thought
    next_detour_ms: int
    duty: Duty
    item_goal: ItemGoal
    detour: ItemGoal
    air: Place
    door_goal: DoorGoal
    target: Target
    aim: Aim
    movement: MoveState
    traits: Traits
    foes: Annotated[Pool[I32], MAX_PLAYERS]  # in the order that it looks for them
    bot_memory: BotMemory
    is_adjusted: bool  # a combat network has changed its controls, for this frame
    own_command: BodyCommand  # before that
    was_ducking: bool  # a part of that
    avoid_until_ms: Annotated[Array[I32], FIRST_ROAM_SPOT + MAX_BOT_SPOTS]
