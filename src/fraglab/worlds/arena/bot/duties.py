"""A bot's team task: the orders it takes, the decisions that override them, and carrying it out."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.compiled.geometry import length
from fraglab.compiled.random import between, chance, uniform
from fraglab.game.rules import NEVER, NOBODY
from fraglab.navigation.routes import mark, travel_time
from fraglab.state.level import Level
from fraglab.teams.observation import FlagState, Role
from fraglab.teams.posts import LEASHES, ORDER_OF_ROLE, POST_OF_ROLE, Post
from fraglab.worlds.arena.bot.camping import camp
from fraglab.worlds.arena.bot.item_goals import collect_items
from fraglab.worlds.arena.bot.mind import Gait, Task
from fraglab.worlds.arena.bot.senses import can_see
from fraglab.worlds.arena.bot.temper import UNDECIDED, readiness
from fraglab.worlds.arena.bot.travel import head_for
from fraglab.worlds.arena.flags import flag_state
from fraglab.worlds.arena.pickups import in_reach
from fraglab.worlds.arena.state import Match, Player, own_carrier

TASK_MS, RETURN_FLAG_MS = 600_000, 180_000
DECISION_MS = 5000
ATTACK_CHANCE, DEFEND_CHANCE = 0.4, 0.3
POST_RADIUS, ESCORT_DISTANCE = 70.0, 112.0
DEFENDER_AWAY_MS, CARRIER_AWAY_MS = (3000.0, 6000.0), (5000.0, 15_000.0)
READY_DEFENDER_RANGE, DEFENDER_RANGE = 100, 350  # travel times
WARD_LOST_MS = 60_000


@inline_kernel
def read_orders(match: Match, bot: Player) -> None:
    duty, carrier = bot.mind.duty, own_carrier(match, bot)
    if duty.order != Role.NONE and match.time_ms >= duty.order_at_ms:
        order, duty.post = ORDER_OF_ROLE[duty.order], POST_OF_ROLE[duty.order]
        if order == Role.DEFEND:
            _take_on(match, bot, Task.DEFEND)
        elif order == Role.ROAM:
            _take_on(match, bot, Task.ROAM)
        elif order == Role.ESCORT and carrier != NOBODY:
            _take_on(match, bot, Task.ESCORT)
        else:
            _take_on(match, bot, Task.GET_FLAG)
        duty.order, duty.ordered = Role.NONE, True
    if bot.carrying and duty.task != Task.RUSH_BASE:
        _take_on(match, bot, Task.RUSH_BASE)
    if match.time_ms > duty.until_ms or (duty.task == Task.RUSH_BASE and not bot.carrying):
        _take_on(match, bot, Task.ROAM)


@kernel
def decide_alone(level: Level, match: Match, bot: Player) -> None:
    """Once a flag has moved, the game's bots think they know better than their leader."""
    duty, state = bot.mind.duty, flag_state(match, bot.side)
    if duty.task == Task.ESCORT and not duty.ordered and not match.players[duty.ward].carrying:
        _take_on(match, bot, Task.ROAM)
    if not match.rules.has_flags or bot.carrying or match.time_ms < duty.next_decision_ms:
        return
    task = duty.task
    if state == FlagState.BOTH_HOME:
        if task != Task.ROAM or match.time_ms >= duty.led_from_ms or readiness(bot) < UNDECIDED:
            return
        _volunteer(match, bot)
    elif state == FlagState.OURS_TAKEN:
        if task != Task.ROAM and task != Task.DEFEND and task != Task.CAMP:
            return
        _take_on(match, bot, Task.GET_FLAG if chance(match.random, 0.5) else Task.RETURN_FLAG)
    elif task == Task.ESCORT or task == (
        Task.DEFEND if state == FlagState.THEIRS_TAKEN else Task.RETURN_FLAG
    ):
        return
    elif own_carrier(match, bot) != NOBODY and can_see(
        level, match, bot, match.players[own_carrier(match, bot)]
    ):
        _take_on(match, bot, Task.ESCORT)
    elif state == FlagState.BOTH_TAKEN:
        _take_on(match, bot, Task.RETURN_FLAG)
    else:
        return
    duty.next_decision_ms = match.time_ms + DECISION_MS


@kernel
def do_duty(level: Level, match: Match, bot: Player, retreating: bool) -> bool:
    """Head for wherever the task leads, or for an item. False if there is nowhere to go."""
    task, is_busy = bot.mind.duty.task, False
    if task == Task.GET_FLAG or task == Task.RETURN_FLAG:
        is_busy = _raid(match, bot)
    elif task == Task.RUSH_BASE:
        is_busy = _rush_base(match, bot)
    elif task == Task.DEFEND and not retreating:
        is_busy = _defend(level, match, bot)
    elif task == Task.ESCORT and not retreating:
        is_busy = _escort(level, match, bot)
    elif task == Task.CAMP and not retreating:
        camp(level, match, bot)
        is_busy = True
    is_busy = is_busy or collect_items(level, match, bot)
    if not is_busy and bot.mind.duty.task != Task.ROAM:
        bot.mind.movement.gait = Gait.WAIT
    _keep_to_post(match, bot)
    return is_busy


@inline_kernel
def _keep_to_post(match: Match, bot: Player) -> None:
    post, movement = bot.mind.duty.post, bot.mind.movement
    if post != Post.NONE and movement.gait == Gait.TRAVEL and not bot.carrying:
        place = match.posts[bot.side].places[post]
        if length(place.origin - bot.body.origin) >= LEASHES[post]:
            movement.goal = place


@inline_kernel
def _volunteer(match: Match, bot: Player) -> None:
    """A bot that is armed before it has a leader picks a task for itself, once."""
    roll = uniform(match.random)
    if roll < ATTACK_CHANCE + DEFEND_CHANCE:
        _take_on(match, bot, Task.GET_FLAG if roll < ATTACK_CHANCE else Task.DEFEND)
    bot.mind.duty.led_from_ms = 0


@kernel
def _take_on(match: Match, bot: Player, task: Task) -> None:
    duty = bot.mind.duty
    duty.task, duty.ordered, duty.away_until_ms = task, False, 0
    duty.until_ms = match.time_ms + (RETURN_FLAG_MS if task == Task.RETURN_FLAG else TASK_MS)
    if task == Task.ROAM:
        duty.until_ms = NEVER
    elif task == Task.ESCORT:
        duty.ward, duty.ward_seen_ms = own_carrier(match, bot), match.time_ms


@inline_kernel
def _raid(match: Match, bot: Player) -> bool:
    """Both tasks lead to the enemy's stand. The game's bots never track a flag or its carrier."""
    stand = match.items[1 - bot.side]
    if in_reach(bot.body.origin, stand):
        _take_on(match, bot, Task.ROAM)
        return False
    head_for(bot, stand.place)
    return True


@inline_kernel
def _rush_base(match: Match, bot: Player) -> bool:
    duty, stand = bot.mind.duty, match.items[bot.side]
    if not match.flags[bot.side].home:
        if match.time_ms < duty.away_until_ms:
            return False
        if in_reach(bot.body.origin, stand):
            duty.away_until_ms = match.time_ms + int(between(match.random, *CARRIER_AWAY_MS))
    head_for(bot, stand.place)
    return True


@inline_kernel
def _defend(level: Level, match: Match, bot: Player) -> bool:
    duty, stand = bot.mind.duty, match.items[bot.side]
    leash = READY_DEFENDER_RANGE if readiness(bot) >= UNDECIDED else DEFENDER_RANGE
    if travel_time(level.routes, bot.mind.movement.here, stand.place) > leash:
        duty.away_until_ms = 0
    if match.time_ms < duty.away_until_ms:
        return False
    if length(stand.origin - bot.body.origin) < POST_RADIUS:
        duty.away_until_ms = match.time_ms + int(between(match.random, *DEFENDER_AWAY_MS))
    head_for(bot, stand.place)
    return True


@inline_kernel
def _escort(level: Level, match: Match, bot: Player) -> bool:
    duty, movement = bot.mind.duty, bot.mind.movement
    ward = match.players[duty.ward]
    in_sight = can_see(level, match, bot, ward)
    if in_sight:
        duty.ward_seen_ms = match.time_ms
    if match.time_ms - duty.ward_seen_ms > WARD_LOST_MS:
        _take_on(match, bot, Task.ROAM)
        return False
    mark(level.routes, movement.goal, ward.body.origin)
    is_beside = in_sight and length(ward.body.origin - bot.body.origin) < ESCORT_DISTANCE
    movement.gait = Gait.WAIT if is_beside or not ward.alive else Gait.TRAVEL
    return True
