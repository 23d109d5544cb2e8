"""Puts the game's bots in our teams' hands: seats them, and sends them their leader's orders."""

import re
from collections.abc import Sequence

from fraglab.game.limits import MOST_PER_SIDE
from fraglab.game.rules import Side
from fraglab.navigation.areas import UNREACHABLE
from fraglab.teams.leader import Leader, give_orders, orders_due
from fraglab.teams.observation import Role, Squad, Teammate, flag_state_of
from fraglab.teams.team import Team
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.answers import Seat
from fraglab.worlds.engine.calls import Client, Stand
from fraglab.worlds.engine.link import Link, News
from fraglab.worlds.engine.protocol import MOST_CLIENTS, Duty, FlagStatus
from fraglab.worlds.world import Entry

CHARACTER = "sarge"
# The engine drops a player who has too many unread messages, and each arrival makes several.
BOTS_AT_ONCE, BETWEEN_ARRIVALS_MS = 4, 250


def bot_name(side: Side, seat: int) -> str:
    """Bots answer to any part of their name, so no name may hold another."""
    return f"{side.name.title()}{seat + 1:02}"


SEAT_OF_NAME = {bot_name(s, seat): (s, seat) for s in Side for seat in range(MOST_PER_SIDE)}


def add_bot(link: Link, entry: Entry, seat: int) -> None:
    side = entry.side.name.lower()
    calls.run_command(
        link, f"addbot {CHARACTER} {entry.skill} {side} 0 {bot_name(entry.side, seat)}"
    )


def duties_of(team: Team, extra_weapons: bool) -> Duty:
    """Whatever is `stock` stays with the game."""
    duties = Duty(0)
    if team.weapons != "stock":
        duties |= Duty.WEAPONS
    if team.items != "stock":
        duties |= Duty.DETOURS
    if team.items == "network":
        duties |= Duty.LONG_TERM_ITEMS | (Duty.SHARES_ITEMS if extra_weapons else 0)
    if team.leader != "stock":
        duties |= Duty.ORDERS
    return duties


class Coach:
    """For one game on one map."""

    def __init__(
        self, link: Link, entries: Sequence[Entry], stands: Sequence[Stand], extra_weapons: bool
    ) -> None:
        self._link, self._stands = link, stands
        self._teams = {entry.side: entry.team for entry in entries}
        self._duties = {side: duties_of(team, extra_weapons) for side, team in self._teams.items()}
        self._seated: dict[int, str] = {}  # names, by client
        self._leaders: dict[Side, tuple[int, Leader]] = {}  # with the size of team that it leads
        self._squad = Squad()

    def answer_frame(self, news: News, clients: Sequence[Client], wake_ms: int) -> None:
        """The engine will ask again at `wake_ms`, or sooner if a leader has something to say."""
        duties = bytearray(MOST_CLIENTS)
        for client in filter(is_ours, clients):
            duties[client.number] = self._duties[self._seat(client)]
        for side in Side:
            if Duty.ORDERS in self._duties[side]:
                wake_ms = min(wake_ms, self._lead(side, news, clients))
        self._link.answer(wake_ms, bytes(duties))

    def _seat(self, bot: Client) -> Side:
        side, seat = SEAT_OF_NAME[bot.name]
        if self._seated.get(bot.number) != bot.name:
            self._seated[bot.number], team = bot.name, self._teams[side]
            self._link.desk.seats[bot.number] = Seat(
                side=side,
                weapon_chooser=team.weapon_chooser(seat),
                item_chooser=team.item_chooser(seat),
            )
        return side

    def _lead(self, side: Side, news: News, clients: Sequence[Client]) -> int:
        """Gives the time at which the leader next means to speak."""
        members = [client for client in clients if client.side == side][:MOST_PER_SIDE]
        if side not in self._leaders or self._leaders[side][0] != len(members):
            leader = self._teams[side].new_leader(max(len(members), 1))
            leader.speak_at_ms += news.time_ms
            leader.stalemate_since_ms = news.time_ms
            self._leaders[side] = len(members), leader
        leader, random = self._leaders[side][1], self._link.desk.random
        is_away = [status != FlagStatus.HOME for status in news.flags]
        if orders_due(
            leader, news.time_ms, flag_state_of(is_away[side], is_away[1 - side]), random
        ):
            self._muster(members, self._stands[side])
            give_orders(leader, self._squad, random)
            for client, member in zip(members, self._squad.members, strict=True):
                if is_ours(client) and member.role != Role.NONE:
                    self._link.desk.seats[client.number].role = member.role
                    calls.give_order(self._link, client, _words(member.role, side, clients))
        return leader.speak_at_ms

    def _muster(self, members: Sequence[Client], stand: Stand) -> None:
        self._squad.members.resize(len(members))
        for place, client in enumerate(members):
            self._squad.members[place] = Teammate(
                number=client.number,
                time_home=calls.travel_time(self._link, client, stand) or UNREACHABLE,
                carrying=client.is_carrying,
            )


def is_ours(client: Client) -> bool:
    return client.is_bot and client.name in SEAT_OF_NAME


def _words(role: int, side: Side, clients: Sequence[Client]) -> str:
    if role == Role.DEFEND:
        return f"defend the {side.name.lower()} flag"
    if role == Role.ESCORT:
        carrier = next(client for client in clients if client.side == side and client.is_carrying)
        if word := nickname(carrier.name, [c.name for c in clients if c is not carrier]):
            return f"follow {word}"
    return "get the flag"


def nickname(name: str, others: Sequence[str]) -> str | None:
    """One plain word that picks out `name`. A whole name could read as another order."""
    for word in sorted(re.findall("[A-Za-z0-9]{3,}", name), key=len, reverse=True):
        if not any(word.lower() in other.lower() for other in others):
            return str(word)
    return None
