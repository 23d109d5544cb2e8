"""What bots know of the map's powerups, and of items that they take for drops."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.game.items import ITEMS, Category, Powerup
from fraglab.game.rules import DROP_LIFE_MS, NEVER
from fraglab.state.level import Level
from fraglab.worlds.arena.state import ItemSlot, Match


@kernel
def announce_powerup(level: Level, match: Match) -> None:
    """One has appeared, with a sound that all hear. They cannot tell which, and choose afresh."""
    match.next_powerup_ms = NEVER
    for number in range(len(level.items)):
        item = match.items[number]
        if ITEMS[item.kind].category == Category.POWERUP:
            if item.appears_ms > match.time_ms:
                expect(match, item)
            if ITEMS[item.kind].which != Powerup.FLIGHT:
                for bot in match.players:
                    bot.mind.avoid_until_ms[number] = 0
    for bot in match.players:
        bot.mind.item_goal.until_ms = 0


@inline_kernel
def expect(match: Match, item: ItemSlot) -> None:
    if ITEMS[item.kind].category == Category.POWERUP:
        match.next_powerup_ms = min(match.next_powerup_ms, item.appears_ms)


@inline_kernel
def note_taken(match: Match, item: ItemSlot) -> None:
    """The game renews a listing as it runs out, so the last one outlives the item."""
    if item.seems_dropped:
        listed_ms = (match.time_ms - item.appears_ms) % DROP_LIFE_MS
        item.expires_ms = match.time_ms + DROP_LIFE_MS - listed_ms


@inline_kernel
def is_known(match: Match, item: ItemSlot) -> bool:
    """Of a drop, or of an item that seems one."""
    return item.appears_ms <= match.time_ms or match.time_ms < item.expires_ms
