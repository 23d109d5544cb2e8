"""Finding the brushes whose boxes a beam meets.

The tree is searched breadth first, with no branch on what a box test gave, because that lets the
processor work on several branches at once.
"""

from typing import Annotated

from fraglab.compiled import I32, ZERO, Array, Pool, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.lanes import WIDTH, append_lanes
from fraglab.physics.boxes import Beam, beam, met_by
from fraglab.physics.hull import WORLD, Hull

NO_BRUSH = -1
BATCH = 8  # brushes are handed out once this many are found, since one may end the search
LONGEST_QUEUE = 256  # after this the search goes depth first, which needs little more room


class Search(Struct):
    low: Vec
    high: Vec
    slowness: Vec
    head: int
    tail: int
    found: Annotated[Pool[I32], BATCH + WIDTH]
    queue: Annotated[Array[I32], 2 * LONGEST_QUEUE]


@inline_kernel
def begin_search(search: Search, model: int, way: Beam) -> Search:
    search.low, search.high, search.slowness = way
    search.queue[0], search.head, search.tail = model, 0, 1
    return search


@inline_kernel
def search_between(search: Search, low: Vec, high: Vec) -> Search:
    return begin_search(search, WORLD, beam(low, high, ZERO))


@inline_kernel
def finds_more(hull: Hull, search: Search) -> bool:
    """Put the next few brushes in `search.found`."""
    return search.head < search.tail and _find_batch(hull, search) > 0


@kernel
def _find_batch(hull: Hull, search: Search) -> int:
    way, head, tail = Beam(search.low, search.high, search.slowness), search.head, search.tail
    found = 0
    while head < tail and found < BATCH:
        if tail >= LONGEST_QUEUE:
            head, tail = head - 1, tail - 1
            search.queue[head] = search.queue[tail]
        branch = hull.branches[search.queue[head]]
        head += 1
        met = met_by(branch.boxes, way)
        tail = append_lanes(search.queue, tail, branch.first_branch, met & branch.branch_lanes)
        found = append_lanes(search.found, found, branch.first_brush, met & ~branch.branch_lanes)
    search.head, search.tail = head, tail
    search.found.resize(found)
    return found
