"""The leaders: written role tables, Quake III's own, and what becomes of it in OpenArena."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator

from fraglab.compiled import Array
from fraglab.optimizers.online.divisions import apportion
from fraglab.teams.leader import Leader, Lineup, Strategy
from fraglab.teams.observation import FlagState, Role
from fraglab.teams.posts import POST_OF_ROLE

ROLE_LETTERS = {role.name[0]: role for role in Role if role != Role.NONE} | {"-": Role.NONE}
TABLE_LETTERS = "GDHMREA"  # from home outwards
EVOLVED_LETTERS = "DEA"
TABLE_GENES = len(FlagState) * len(EVOLVED_LETTERS)
TABLE_IN_WORDS = f"a list of four words made of the letters {TABLE_LETTERS}"
TABLE_REPEAT_MS = 20_000
QUAKE3_DELAY_MS = 3000
STOCK_FIRST_ORDERS_MS = 20_000  # by then the first bot has made itself leader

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


def check_table(value: Any) -> Any:
    is_table = isinstance(value, list | tuple) and len(value) == len(FlagState)
    if is_table and all(re.fullmatch(f"(?ai)[{TABLE_LETTERS}]+", str(word)) for word in value):
        return [str(word).upper() for word in value]
    raise ValueError(f"write {TABLE_IN_WORDS}.")


Table = Annotated[tuple[str, ...], BeforeValidator(check_table)]


def division_of(word: str) -> list[int]:
    return [word.count(letter) for letter in TABLE_LETTERS]


def word_of(division: Sequence[int], letters: str = TABLE_LETTERS) -> str:
    return "".join(letter * count for letter, count in zip(letters, division, strict=True))


def roles_of(division: Sequence[int]) -> list[Role]:
    return [ROLE_LETTERS[letter] for letter in word_of(division)]


def table_leader(table: Sequence[str], size: int) -> Leader:
    """`table` has a word for each flag state, such as AADD, which gives the roles' proportions."""
    lineups = [word_of(apportion(division_of(word), size)) for word in table]
    leader = _leader((lineups, lineups), counts_carrier=True)
    leader.repeat_ms = TABLE_REPEAT_MS
    return leader


def script_leader() -> Leader:
    leader = table_leader(["R"] * len(FlagState), size=1)  # only its timing is used
    leader.has_posts = True
    return leader


def table_of(genes: ArrayLike, size: int, letters: str = EVOLVED_LETTERS) -> tuple[str, ...]:
    """For each flag state, `genes` has the logarithm of each role's share."""
    rows = np.reshape(genes, (len(FlagState), len(letters)))
    divisions = (apportion(np.exp(row - row.max()).tolist(), size) for row in rows)
    return tuple(word_of(division, letters) for division in divisions)


def words_of(strategy: Strategy, size: int) -> list[str]:
    letters = {role: letter for letter, role in ROLE_LETTERS.items()}
    return ["".join(letters[r] for r in lineup.roles.numpy[:size]) for lineup in strategy.lineups]


def has_posts(words: Sequence[str]) -> bool:
    return any(POST_OF_ROLE[ROLE_LETTERS[letter]] for letter in "".join(words))


def quake3_leader(size: int) -> Leader:
    return _quake3_leader(size).copy()


@cache
def _quake3_leader(size: int) -> Leader:
    small = _QUAKE3_SMALL_TEAMS.get(size)
    strategies = small or [[_by_tenths(size, *row) for row in rows] for rows in _QUAKE3_SHARES]
    leader = _leader(strategies, counts_carrier=not small)
    leader.delay_ms = leader.speak_at_ms = QUAKE3_DELAY_MS
    return leader


def stock_leader(size: int) -> Leader:
    """Quake III's leader, speaking with OpenArena's chat files: the bots hardly understand it."""
    leader = quake3_leader(size)
    leader.is_stock, leader.speak_at_ms = True, STOCK_FIRST_ORDERS_MS
    return leader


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
    )
