"""Which of its leader's orders a bot understands, and when."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.compiled.random import between, one_of
from fraglab.teams.observation import Role
from fraglab.teams.posts import ORDER_OF_ROLE
from fraglab.worlds.arena.state import Match, Player

READING_MS = (1000.0, 2000.0)
WORDING_RESTS_MS = 20_000


@kernel
def hear_order(match: Match, bot: Player, role: int) -> None:
    is_stock = match.leaders[bot.side].is_stock
    bot.mind.bot_memory.role = Role.NONE.value if is_stock else ORDER_OF_ROLE[role]
    if not is_stock or (role == Role.ATTACK and _is_told_plainly(match, bot)):
        bot.mind.duty.order = role
        bot.mind.duty.order_at_ms = match.time_ms + int(between(match.random, *READING_MS))


@inline_kernel
def _is_told_plainly(match: Match, bot: Player) -> bool:
    """OpenArena's bots can parse one wording of their own orders, which is an order to attack.

    Once said, it rests, for both teams. So of all who are told at one time, one gets it.
    """
    wording = match.plain_wording
    if match.time_ms >= wording.rests_until_ms:
        wording.rests_until_ms, wording.told = match.time_ms + WORDING_RESTS_MS, 0
    elif wording.rests_until_ms != match.time_ms + WORDING_RESTS_MS:  # said before this frame
        return False
    wording.told += 1
    if one_of(match.random, wording.told):
        return False
    if wording.told > 1:
        match.players[wording.hearer].mind.duty.order = Role.NONE
    wording.hearer = bot.number
    return True
