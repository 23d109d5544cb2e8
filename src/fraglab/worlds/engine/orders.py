"""Keeps one side's leader up with the game, and sends its orders to the bots."""

import re
from collections.abc import Sequence

from fraglab.compiled.callbacks import raise_any_failure
from fraglab.game.limits import MAX_PER_SIDE
from fraglab.game.rules import Side
from fraglab.navigation.areas import UNREACHABLE
from fraglab.teams.leader import give_orders, orders_due
from fraglab.teams.observation import Role, Squad, Teammate, flag_state_of
from fraglab.teams.online_leader import OnlineLeader, Standing
from fraglab.teams.posts import ORDER_OF_ROLE, POST_OF_ROLE, Post
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.protocol import FlagStatus

READING_MS = 1500  # a post takes as long to sink in as the game's own orders do


class OrderSender:
    def __init__(
        self,
        link: Link,
        side: Side,
        team: TeamSpec,
        flag_name: str,
        online_leader: OnlineLeader | None,
    ) -> None:
        self._link, self._side, self._team, self._flag_name = link, side, team, flag_name
        self._online_leader, self._squad, self._size = online_leader, Squad(), 0
        self._posts: dict[str, int] = {}  # by the bot's name
        self._unread: dict[str, tuple[int, int]] = {}  # likewise, with the time of reading

    def lead(self, message: EngineMessage, clients: Sequence[Client]) -> int:
        """Gives the time at which the leader next means to speak, or a post sinks in."""
        side, random = self._side, self._link.decisions.random
        members = [client for client in clients if client.side == side][:MAX_PER_SIDE]
        if self._size != (size := max(len(members), 1)):
            self._size, self._leader = size, self._team.new_leader(size)
            self._leader.speak_at_ms += message.time_ms
            self._leader.stalemate_since_ms = message.time_ms
        is_away = [status != FlagStatus.HOME for status in message.flags]
        flag_state = flag_state_of(is_away[side], is_away[1 - side])
        if self._online_leader:
            now = Standing(message.time_ms, flag_state, *self._score(message), size)
            self._online_leader.follow(self._leader, now)
        if orders_due(self._leader, message.time_ms, flag_state, random):
            self._muster(message, members)
            give_orders(self._leader, self._team.leader_script, self._squad)
            raise_any_failure()
            for client, member in zip(members, self._squad.members, strict=True):
                if client.place and member.role != Role.NONE:
                    memory = self._link.decisions.seats[client.number].bot_memory
                    order = memory.role = ORDER_OF_ROLE[member.role]
                    calls.give_order(self._link, client, _words(order, side, clients))
                    self._unread[client.name] = (
                        POST_OF_ROLE[member.role],
                        message.time_ms + READING_MS,
                    )
        readings = (at_ms for _, at_ms in self._unread.values() if at_ms > message.time_ms)
        return min([self._leader.speak_at_ms, *readings])

    def post_of(self, bot: Client, now_ms: int) -> int:
        if bot.name in self._unread and now_ms >= self._unread[bot.name][1]:
            self._posts[bot.name] = self._unread.pop(bot.name)[0]
        return self._posts.get(bot.name, Post.NONE)

    def _score(self, message: EngineMessage) -> tuple[int, int]:
        return message.scores[self._side], message.scores[1 - self._side]

    def _muster(self, message: EngineMessage, members: Sequence[Client]) -> None:
        self._squad.captures, self._squad.conceded = self._score(message)
        self._squad.members.resize(len(members))
        stand = calls.stand_of(self._link, self._flag_name)
        for place, client in enumerate(members):
            spot = calls.spot_of(self._link, client)
            self._squad.members[place] = Teammate(
                number=client.number,
                time_home=calls.travel_time(self._link, spot, stand) or UNREACHABLE,
                carrying=client.is_carrying,
            )


def _words(order: int, side: Side, clients: Sequence[Client]) -> str:
    if order == Role.DEFEND:
        return f"defend the {side.name.lower()} flag"
    if order == Role.ROAM:
        return "roam"
    if order == Role.ESCORT:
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
