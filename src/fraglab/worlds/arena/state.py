"""The changing side of the arena. A Match is one block of memory: to save it, copy it."""

from enum import IntEnum
from typing import Annotated

from fraglab.agents.control import AgentBatch
from fraglab.compiled import Array, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.random import Random
from fraglab.game.events import Event
from fraglab.game.items import POWERUP_COUNT
from fraglab.game.limits import MAX_ITEMS, MAX_MISSILES, MAX_MOVERS, MAX_PLAYERS, MAX_TRIGGERS
from fraglab.game.modes import ModeRules
from fraglab.game.rules import BOX_MAX, BOX_MIN, MAX_CORPSES, NOBODY
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.navigation.routes import Place
from fraglab.physics.body import Body
from fraglab.physics.boxes import BoxArray, move_box
from fraglab.physics.machinery import Machinery, start_mover
from fraglab.physics.vicinity import Clearing
from fraglab.replays.reel import Reel
from fraglab.state.game_state import Flag, GameState, eye_at
from fraglab.state.level import Level
from fraglab.teams.brain import Channels
from fraglab.teams.decisions import Decisions
from fraglab.teams.leader import Leader
from fraglab.teams.observation import Offer, Situation, Squad
from fraglab.teams.scouting import Posts
from fraglab.worlds.arena.bot.mind import Mind, Wording

MAX_EVENTS = 4096


class WeaponState(IntEnum):
    READY = 0
    FIRING = 1
    LOWERING = 2
    RAISING = 3


class Controls(Struct):
    """All that a mind can do to a player."""

    wish: Vec
    jump: bool
    crouch: bool  # with `jump`, the two cancel
    yaw: float
    pitch: float
    weapon: int
    fire: bool
    use: bool


class Player(Struct):
    number: int
    side: int
    team: int
    is_bot: bool  # the game's body moves it, and not a policy
    alive: bool
    has_played: bool
    respawn_at_ms: int
    head_start_ms: int  # until its first step after a spawn
    full_health: int  # 100, less any handicap
    health: int
    armour: int
    carrying: bool
    controls: Controls
    weapon: int
    weapon_state: int
    busy_ms: int  # until the hands are free
    owned: Annotated[Array[bool], WEAPON_SLOTS]
    ammo: Annotated[Array[int], WEAPON_SLOTS]
    powerup_until_ms: Annotated[Array[int], POWERUP_COUNT]
    holdable: int
    use_held: bool
    next_second_ms: int
    burn_at_ms: int
    breath_until_ms: int
    drowning_damage: int
    teleported_ms: int
    hurt_carrier_ms: int
    clear_of_items: Clearing
    body: Body
    mind: Mind


class Missile(Struct):
    weapon: int
    owner: int
    power: int  # 1, or more with quad damage
    origin: Vec
    velocity: Vec
    base: Vec  # where it was fired, or last bounced
    fired_ms: int
    resting: bool


class Corpse(Struct):
    """What a player leaves behind when it comes back."""

    origin: Vec
    owner: int  # whose own shots pass through it
    until_ms: int
    health: int  # the game never restores it, so it goes on from the last corpse in this place
    is_gibbed: bool  # before it was left. It still stops shots, and takes no damage


class ItemSlot(Struct):
    kind: int
    quantity: int
    origin: Vec
    place: Place
    appears_ms: int  # NEVER while it is not coming back
    seems_dropped: bool  # though it is the map's
    # For dropped items
    velocity: Vec
    is_listed: bool  # in the match's drops
    falling: bool
    ground_model: int
    expires_ms: int  # till then bots may come for it, though it is taken


class Controllers(Struct):
    """All that points out of a match."""

    agents: Array[AgentBatch]
    bots: Array[Decisions]  # by player
    reels: Array[Reel]  # one, if the match is recorded
    leader_scripts: Annotated[Array[int], 2]  # by side: an address, or 0
    perceives: bool  # some bot's decisions read what it sees


class Match(Struct):
    rules: ModeRules
    time_ms: int
    frame_ms: int
    random: Random
    draw_seed: int  # for the map's random triggers
    flags: Annotated[Array[Flag], 2]  # by side
    leaders: Annotated[Array[Leader], 2]
    plain_wording: Wording
    posts: Annotated[Array[Posts], 2]
    channels: Annotated[Array[Channels], 2]
    teleport_exit: Vec  # of the latest teleport, by anyone
    teleport_ms: int
    next_powerup_ms: int  # when one appears
    grenades_until_ms: int  # when the last one that was fired goes off
    machinery: Machinery
    activators: Annotated[Array[int], MAX_MOVERS]  # who last started each mover
    trigger_ready_ms: Annotated[Array[int], MAX_TRIGGERS]
    crowd: BoxArray  # the players' boxes, by number, as if they all stood
    turn_order: Annotated[Pool[int], MAX_PLAYERS]
    players: Annotated[Pool[Player], MAX_PLAYERS]
    # The map's items, then a slot for each flag when it is dropped, then other dropped items.
    items: Annotated[Pool[ItemSlot], MAX_ITEMS]
    drops: Annotated[Pool[int], MAX_ITEMS]  # the slots of the dropped items that are still there
    missiles: Annotated[Pool[Missile], MAX_MISSILES]
    corpses: Annotated[Array[Corpse], MAX_CORPSES]
    corpse_boxes: BoxArray
    next_corpse: int
    events: Annotated[Pool[Event], MAX_EVENTS]
    kinds_this_frame: int  # a bit for each EventKind
    controllers: Controllers
    game_state: GameState  # its statistics are always up to date, and the rest after `publish`
    # Scratch, for putting questions to the teams
    situation: Situation
    offer: Offer
    squad: Squad
    trial_body: Body  # scratch, for trying a move out


class Batch(Struct):
    """Matches on one map."""

    matches: Array[Match]


@inline_kernel
def eye_of(player: Player) -> Vec:
    return eye_at(player.body.origin, player.body.crouching)


@inline_kernel
def are_teammates(one: Player, other: Player) -> bool:
    return one.team == other.team


@inline_kernel
def has_powerup(match: Match, player: Player, powerup: int) -> bool:
    return player.powerup_until_ms[powerup] > match.time_ms


@inline_kernel
def own_carrier(match: Match, player: Player) -> int:
    """Who on this player's side has the enemy's flag."""
    return match.flags[1 - player.side].carrier


@inline_kernel
def update_crowd(match: Match, player: Player) -> None:
    origin = player.body.origin
    move_box(match.crowd, player.number, origin + BOX_MIN, origin + BOX_MAX)


@kernel
def activate(level: Level, match: Match, player: Player, mover: int, effect: int) -> None:
    match.activators[mover] = player.number
    start_mover(level.terrain.movers[mover], match.machinery.poses[mover], effect, match.time_ms)


@kernel
def record(match: Match, kind: int, actor: int, detail: int) -> Event:
    event = match.events.grow()
    event.time_ms, event.kind, event.actor, event.detail = match.time_ms, kind, actor, detail
    event.subject, event.circumstances = NOBODY, 0
    match.kinds_this_frame |= 1 << kind
    return event
