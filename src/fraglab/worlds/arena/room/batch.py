"""Many hunts at once, for agents that live outside."""

from fraglab.compiled import F32, Array, Struct, kernel, scratch
from fraglab.vision.brain import OUTPUTS, Action
from fraglab.vision.retina import ROWS, Band, Block, block_means
from fraglab.worlds.arena.camera.looks import LUMA
from fraglab.worlds.arena.room.band import look
from fraglab.worlds.arena.room.hunt import Hunt, step
from fraglab.worlds.arena.room.plan import Room


class Hunts(Struct):
    hunts: Array[Hunt]
    blocks: Array[Block]  # of the retina, if there is one
    actions: Array[float]  # (hunts, OUTPUTS)
    seen: Array[F32]  # (hunts, ROWS, blocks)


@kernel
def play_and_look(room: Room, batch: Hunts, plays: bool) -> None:
    band, keys, count = scratch(Band), batch.actions, len(batch.blocks)
    for number in range(len(batch.hunts)):
        hunt, at, first = batch.hunts[number], number * OUTPUTS, number * ROWS * count
        if plays:
            step(room, hunt, Action(keys[at], keys[at + 1], keys[at + 2], keys[at + 3]))
        if count:
            look(room, hunt, LUMA, band)
        for block in range(count):
            upper, lower = block_means(band, batch.blocks[block])
            batch.seen[first + block], batch.seen[first + count + block] = upper, lower
