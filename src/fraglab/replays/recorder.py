"""Empties a reel into a replay's file."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab import __version__
from fraglab.agents.actions import Attention, Destination
from fraglab.agents.policy import PolicySpec
from fraglab.game.events import EventKind, Hazard
from fraglab.game.items import ITEM_KINDS
from fraglab.game.modes import ModeName
from fraglab.game.rules import Side
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.maps.catalogue import MapSource
from fraglab.replays.file import ReplayWriter
from fraglab.replays.layout import FORMAT_VERSION, Entrant, Floor, Header, Vocabulary
from fraglab.replays.mind_reading import probe_of
from fraglab.replays.reel import MOMENTS, Reel
from fraglab.replays.rows import MOMENT_MS, THOUGHT_MS, Activity, Noise
from fraglab.teams.observation import Role
from fraglab.teams.players import short_name
from fraglab.teams.team import TeamSpec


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
    attentions=_names(Attention),
    destinations=_names(Destination),
    sounds=_names(Noise),
)


def new_entrant(
    team: TeamSpec, side: Side, policies: Sequence[PolicySpec | None], mode: ModeName
) -> Entrant:
    """`policies` are by seat."""
    probes = [probe_of(policy, mode) for policy in policies]
    return Entrant(
        name=team.name,
        side=side.value,
        size=len(policies),
        weapons=team.way_of("weapons"),
        items=team.way_of("items"),
        policies=[short_name(each) if each else None for each in policies] * any(policies),
        outlooks=[probe.explained if probe else None for probe in probes] * any(probes),
    )


def new_header(
    world: str,
    source: MapSource,
    duration_ms: int,
    teams: Sequence[Entrant],
    floor: Floor,
    frag_limit: int | None = None,
) -> Header:
    return Header.model_validate(
        {
            "format_version": FORMAT_VERSION,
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
