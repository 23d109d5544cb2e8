"""Bots fill the places that people leave, and make way when they come."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle, islice

from fraglab.game.rules import Side
from fraglab.hosting.faces import BotFace
from fraglab.hosting.lineup import Matchup
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Client, TeamPlace
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.roster import BETWEEN_ARRIVALS_MS, BOTS_AT_ONCE, add_bot

MAX_TRIES = 8  # to seat a bot, in a row

log = logging.getLogger(__name__)


def room_for_players(link: Link, clients: Sequence[Client], has_queue: bool) -> int:
    """The most that may play and still leave a slot for whoever comes next."""
    slots = calls.number_setting(link, "sv_maxclients") - 1
    slots -= calls.number_setting(link, "sv_privateClients")
    if has_queue:  # a bot leaves before a person plays, and a person needs an opponent
        return slots + any(not client.is_bot for client in clients)
    slots -= sum(client.side is None for client in clients)
    most = calls.number_setting(link, "g_maxGameClients")
    return min(slots, most - 1) if most > 0 else slots


class Seating:
    """For one game."""

    def __init__(self, link: Link, faces: Mapping[TeamPlace, BotFace], has_queue: bool) -> None:
        self._link, self._faces, self._has_queue = link, faces, has_queue
        self._tries, self._due_ms = Counter[TeamPlace](), 0

    def arrange(self, frame: EngineMessage, clients: Sequence[Client], matchup: Matchup) -> None:
        if frame.time_ms < self._due_ms:
            return
        self._due_ms = frame.time_ms + BETWEEN_ARRIVALS_MS
        missing, surplus, plain = self._places(clients, matchup), [], []
        for bot in clients:
            if not bot.place:
                continue
            if bot.place in missing and self._fits(bot, bot.place, matchup):
                missing.remove(bot.place)
                del self._tries[bot.place]
                if bot.details["model"] != (model := str(self._faces[bot.place].model)):
                    plain.append((bot, model))
            else:
                surplus.append(bot)
        at_once = BOTS_AT_ONCE if all(client.is_bot for client in clients) else 1
        for bot, model in plain[:at_once]:
            calls.set_model(self._link, bot, model)
        for bot in surplus[:at_once]:
            calls.run_command(self._link, f"clientkick {bot.number}")
        taken = {bot.place for bot in surplus[at_once:]}
        hopeful = [p for p in missing if p not in taken and self._tries[p] <= MAX_TRIES]
        for place in hopeful[: min(at_once, len(frame.players) - len(clients))]:
            self._add(place, matchup)

    def _places(self, clients: Sequence[Client], matchup: Matchup) -> list[TeamPlace]:
        """Those that are left for our bots."""
        others = [client.side for client in clients if not client.place]
        if self._has_queue:  # whoever waits comes before a bot
            others = list(islice(cycle(Side), len(others)))
        free = [entry.size - others.count(entry.side) for entry in matchup]
        return [place for place in self._faces if place.seat < free[place.side]]

    def _fits(self, bot: Client, place: TeamPlace, matchup: Matchup) -> bool:
        """The game reads a bot's skill only as it comes."""
        skill = matchup[place.side].skill_of(place.seat)
        return bot.side == place.side and float(bot.details["skill"]) == skill

    def _add(self, place: TeamPlace, matchup: Matchup) -> None:
        name = self._faces[place].marked
        if self._tries[place] < MAX_TRIES:
            add_bot(self._link, matchup[place.side], place.seat, name)
        else:
            message = "The game will not seat %s, whose place is empty until the next. See %s."
            log.warning(message, name, self._link.console)
        self._tries[place] += 1
