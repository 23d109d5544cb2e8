"""Turns the game's log and flag status into the events that every world reports."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import Array, Struct, kernel
from fraglab.game import events
from fraglab.game.events import Event, EventKind, Hazard
from fraglab.game.items import ITEM_KINDS
from fraglab.game.rules import CARRIER_HURT_MS, GUARD_RADIUS, NOBODY, Side
from fraglab.game.weapons import Weapon
from fraglab.state.game_state import GameState
from fraglab.state.scorekeeping import count_event
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Spot
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.protocol import MAX_CLIENTS, FlagStatus, Topic
from fraglab.worlds.engine.roster import SIDE_OF_TEAM

_KILL = re.compile(r"Kill: (\d+) (\d+) (\d+):")
_ITEM = re.compile(r"Item: (\d+) (\w+)")
_CAUSES: dict[int, int] = {
    1: Weapon.SHOTGUN,
    2: Weapon.GAUNTLET,
    3: Weapon.MACHINEGUN,
    **dict.fromkeys((4, 5), Weapon.GRENADE),
    **dict.fromkeys((6, 7), Weapon.ROCKET),
    **dict.fromkeys((8, 9), Weapon.PLASMA),
    10: Weapon.RAIL,
    11: Weapon.LIGHTNING,
    **dict.fromkeys((12, 13), Weapon.BFG),
    14: Hazard.WATER,
    15: Hazard.SLIME,
    16: Hazard.LAVA,
    18: Hazard.TELEFRAG,
    19: Hazard.FALL,
    22: Hazard.PIT,
}


def is_death(message: EngineMessage) -> bool:
    return bool(_KILL.match(message.text))


class EventParser:
    def __init__(
        self, link: Link, stands: Sequence[Spot], start_ms: int, numbers: Mapping[int, int]
    ) -> None:
        """`numbers` gives each client's number as a player. Without flags there are no `stands`."""
        self._link, self._stands, self._start_ms, self._numbers = link, stands, start_ms, numbers
        self._status: list[int] = [FlagStatus.HOME] * len(Side)
        self._carriers = [NOBODY] * len(Side)  # by flag
        # Hurting a carrier is forgotten when that carry ends, and when the offender dies.
        self._carry_began_ms = [0] * len(Side)
        self._died_ms = [0] * MAX_CLIENTS
        self._rows: list[tuple[int, ...]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def events_from(self, first: int) -> NDArray[Any]:
        return np.array(self._rows[first:], Event.dtype)

    def take(self) -> NDArray[Any]:
        """Gives its events, and forgets them."""
        events, self._rows = self.events_from(0), []
        return events

    def note(self, message: EngineMessage) -> None:
        if message.topic == Topic.FLAGS:
            for flag in Side:
                self._flag_moved(message, flag)
        elif found := _KILL.match(message.text):
            self._death(message, *map(int, found.groups()))
        elif (found := _ITEM.match(message.text)) and found[2] in ITEM_KINDS:
            client, kind = int(found[1]), ITEM_KINDS[found[2]]
            if kind < len(Side):
                self._flag_touched(message, client, Side(kind))
            else:
                self._record(message, EventKind.ITEM, client, kind)

    def _flag_touched(self, message: EngineMessage, client: int, flag: Side) -> None:
        is_home = self._status[flag] == FlagStatus.HOME
        if flag != SIDE_OF_TEAM[message.players[client]["team"]]:
            kind = EventKind.FLAG_GRAB if is_home else EventKind.FLAG_PICKUP
            self._record(message, kind, client, flag)
            self._status[flag], self._carriers[flag] = FlagStatus.CARRIED, client
            self._carry_began_ms[flag] = message.time_ms
        else:
            kind, moved = (
                (EventKind.CAPTURE, 1 - flag) if is_home else (EventKind.FLAG_RETURN, flag)
            )
            self._record(message, kind, client, moved)
            self._status[moved], self._carriers[moved] = FlagStatus.HOME, NOBODY

    def _flag_moved(self, message: EngineMessage, flag: Side) -> None:
        """The changes that no touch has explained."""
        before, now = self._status[flag], message.flags[flag]
        if now != before and before == FlagStatus.CARRIED:
            self._record(message, EventKind.FLAG_DROP, self._carriers[flag], flag)
            self._carriers[flag] = NOBODY
        if now != before and now == FlagStatus.HOME:
            self._record(message, EventKind.FLAG_RETURN, NOBODY, flag)
        self._status[flag] = now

    def _death(self, message: EngineMessage, killer: int, victim: int, cause: int) -> None:
        teams = message.players["team"]
        is_frag = killer < len(teams) and teams[killer] != teams[victim]
        bits = self._circumstances(message, killer, victim) if is_frag and self._stands else 0
        self._record(
            message, EventKind.DEATH, killer, _CAUSES.get(cause, Hazard.OTHER), victim, bits
        )
        self._died_ms[victim] = message.time_ms

    def _circumstances(self, message: EngineMessage, killer: int, victim: int) -> int:
        side, origins = SIDE_OF_TEAM[message.players[killer]["team"]], message.players["origin"]
        carrier, hurt_ms = self._carriers[1 - side], message.players[victim]["hurt_carrier_ms"]
        forgotten_ms = max(
            message.time_ms - CARRIER_HURT_MS, self._carry_began_ms[1 - side], self._died_ms[victim]
        )

        def guards(spot: Any) -> bool:
            return any(
                math.dist(origin, spot) < GUARD_RADIUS and calls.could_see(self._link, spot, origin)
                for origin in (origins[killer], origins[victim])
            )

        circumstances = {
            events.VICTIM_CARRIED_FLAG: victim == self._carriers[side],
            events.BY_CARRIER: killer == carrier,
            events.VICTIM_HURT_CARRIER: carrier != NOBODY and hurt_ms > forgotten_ms,
            events.NEAR_OWN_STAND: guards(self._stands[side].origin),
            events.NEAR_OWN_CARRIER: carrier not in (NOBODY, killer) and guards(origins[carrier]),
        }
        return sum(bit for bit, holds in circumstances.items() if holds)

    def _record(
        self,
        message: EngineMessage,
        kind: int,
        actor: int,
        detail: int,
        subject: int = NOBODY,
        bits: int = 0,
    ) -> None:
        players = (self._numbers.get(client, NOBODY) for client in (actor, subject))
        self._rows.append((message.time_ms - self._start_ms, kind, *players, detail, bits))


class EventList(Struct):
    events: Array[Event]


@kernel
def count_events(state: GameState, latest: EventList) -> None:
    for event in latest.events:
        if event.kind != EventKind.DEATH or event.subject != NOBODY:
            count_event(state, event)
