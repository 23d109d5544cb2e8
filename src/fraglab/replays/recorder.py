"""Empties a reel into a replay's file."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab import __version__
from fraglab.game.events import EventKind, Hazard
from fraglab.game.items import ITEM_KINDS
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.maps.catalogue import MapSource
from fraglab.replays.file import ReplayWriter
from fraglab.replays.layout import Entrant, Floor, Header, Vocabulary
from fraglab.replays.reel import MOMENTS, Reel
from fraglab.replays.rows import MOMENT_MS, THOUGHT_MS, Activity
from fraglab.teams.observation import Role


def _names(*kinds: type[IntEnum]) -> list[str]:
    named = {member.value: member.name.lower().replace("_", " ") for k in kinds for member in k}
    return [named.get(number, "") for number in range(max(named) + 1)]


VOCABULARY = Vocabulary(
    events=_names(EventKind),
    causes=_names(Weapon, Hazard),
    weapon_count=WEAPON_SLOTS,
    items=list(ITEM_KINDS),
    orders=_names(Role),
    activities=_names(Activity),
)


def new_header(
    world: str,
    source: MapSource,
    duration_ms: int,
    teams: Sequence[Entrant],
    floor: Floor,
    frag_limit: int | None = None,
) -> Header:
    """It has the lowest version that holds it."""
    needs = {
        2: any(t.policies for t in teams),
        3: source.mode != "ctf",
        4: any(t.names for t in teams),
    }
    return Header.model_validate(
        {
            "format_version": max([1, *(version for version, is_so in needs.items() if is_so)]),
            "fraglab_version": __version__,
            "world": world,
            "mode": source.mode,
            "frag_limit": frag_limit,
            "map": source.name,
            "map_digest": source.digest(),
            "duration_ms": duration_ms,
            "moment_ms": MOMENT_MS,
            "thought_ms": THOUGHT_MS,
            "teams": teams,
            "floor": floor,
            "names": VOCABULARY,
        }
    )


class Recorder:
    def __init__(self, writer: ReplayWriter, header: Header, reel: Reel) -> None:
        self._writer, self._layouts = writer, header.tables()
        self._stretch_rows = MOMENTS * header.player_count
        self._pools = {name: getattr(reel, name) for name in self._layouts if name != "events"}
        self._events = [np.zeros(0, self._layouts["events"])]

    def catch_up(self, events: NDArray[Any]) -> None:
        if len(events):
            layout = self._layouts["events"]
            self._events.append(events[list(layout.names or ())].astype(layout))
        if len(self._pools["players"]) >= self._stretch_rows:
            self._flush()

    def finish(self, is_at_frag_limit: bool) -> None:
        self._flush()
        self._writer.finish(is_at_frag_limit)

    def _flush(self) -> None:
        tables = {"events": np.concatenate(self._events)}
        del self._events[1:]
        for name, pool in self._pools.items():
            tables[name] = pool.numpy.astype(self._layouts[name])
            pool.resize(0)
        self._writer.add(tables)
