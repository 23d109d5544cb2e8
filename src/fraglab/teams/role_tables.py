"""The leaders: written role tables, Quake III's own, and what becomes of it in OpenArena."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fraglab.compiled import Array
from fraglab.teams.leader import Leader, Lineup, Strategy
from fraglab.teams.observation import FlagState, Role

ROLE_LETTERS = {"D": Role.DEFEND, "E": Role.ESCORT, "A": Role.ATTACK, "-": Role.NONE}
TABLE_LETTERS = "DEA"  # from home outwards
TABLE_GENES = len(FlagState) * len(TABLE_LETTERS)
TABLE_REPEAT_MS = 20_000
QUAKE3_DELAY_MS = 3000
STOCK_ATTACK_ORDERS_HEEDED = 0.07

# By strategy, then by flag state. A role and its tenths of the team, which is also the most
# players that it takes: first those nearest home, then those farthest from it.
_QUAKE3_SHARES = (
    (("D", 5, "A", 4), ("D", 6, "E", 3), ("D", 3, "A", 6), ("E", 4, "A", 5)),
    (("D", 4, "A", 5), ("D", 6, "E", 3), ("D", 2, "A", 7), ("E", 4, "A", 5)),
)
# Teams of up to three have lineups of their own, which leave the carrier out.
_QUAKE3_SMALL_TEAMS = {
    1: (("-",) * 4, ("-",) * 4),
    2: (("DA", "DD", "DA", "AA"), ("DA", "DD", "AA", "AA")),
    3: (("DDA", "DDD", "DAA", "EAA"), ("DAA", "DDD", "AAA", "EAA")),
}


def table_leader(table: Sequence[str], size: int) -> Leader:
    """`table` has a word for each flag state, such as AADD, which gives the roles' proportions."""
    lineups = [_in_proportion([*map(word.count, TABLE_LETTERS)], size) for word in table]
    leader = _leader((lineups, lineups), counts_carrier=True)
    leader.repeat_ms = TABLE_REPEAT_MS
    return leader


def table_of(genes: ArrayLike, size: int) -> tuple[str, ...]:
    """For each flag state, `genes` has the logarithm of each role's share."""
    rows = np.reshape(genes, (len(FlagState), len(TABLE_LETTERS)))
    return tuple(_in_proportion(np.exp(row - row.max()).tolist(), size) for row in rows)


def quake3_leader(size: int) -> Leader:
    small = _QUAKE3_SMALL_TEAMS.get(size)
    strategies = small or [[_by_tenths(size, *row) for row in rows] for rows in _QUAKE3_SHARES]
    leader = _leader(strategies, counts_carrier=not small)
    leader.delay_ms = leader.speak_at_ms = QUAKE3_DELAY_MS
    return leader


def stock_leader(size: int) -> Leader:
    """Quake III's leader, speaking with OpenArena's chat files: the bots hardly understand it."""
    leader = quake3_leader(size)
    leader.is_stock = True
    leader.heeded[Role.DEFEND] = leader.heeded[Role.ESCORT] = 0.0
    leader.heeded[Role.ATTACK] = STOCK_ATTACK_ORDERS_HEEDED
    return leader


def _in_proportion(shares: Sequence[float], size: int) -> str:
    """Largest remainders win the odd places, and attackers win ties."""
    places = {
        letter: divmod(share * size, sum(shares))
        for letter, share in zip(TABLE_LETTERS, shares, strict=True)
    }
    counts = {letter: int(whole) for letter, (whole, _) in places.items()}
    by_remainder = sorted("AED", key=lambda letter: -places[letter][1])
    for letter in by_remainder[: size - sum(counts.values())]:
        counts[letter] += 1
    return "".join(letter * count for letter, count in counts.items())


def _by_tenths(size: int, near: str, near_tenths: int, far: str, far_tenths: int) -> str:
    near_count, far_count = (min((t * size + 5) // 10, t) for t in (near_tenths, far_tenths))
    return (near * near_count).ljust(size - far_count, "-") + far * far_count


def _leader(strategies: Sequence[Sequence[str]], counts_carrier: bool) -> Leader:
    def strategy(words: Sequence[str]) -> Strategy:
        lineups = [Lineup(roles=[ROLE_LETTERS[letter] for letter in word]) for word in words]
        return Strategy(lineups=Array.table(Lineup, lineups))

    return Leader(
        strategies=Array.table(Strategy, [strategy(words) for words in strategies]),
        counts_carrier=counts_carrier,
        heeded=[1.0] * len(Role),
    )
