"""Who is in a game: the bots that we add, their names, and whoever else has come."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import cycle

from fraglab.game.limits import MAX_PER_SIDE, MAX_PLAYERS
from fraglab.game.rules import Side
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.world import TeamEntry

CHARACTER, HARD_CHARACTER = "sarge", "grunt"  # at skill 5, Grunt never pauses his fire
PLAYERS_AT = 544  # among the config strings
SIDE_OF_TEAM, NO_TEAM = {1: Side.RED, 2: Side.BLUE}, 0
# The engine drops a player who has too many unread messages, and each arrival makes several.
BOTS_AT_ONCE, BETWEEN_ARRIVALS_MS = 4, 250


def bot_name(side: Side, seat: int) -> str:
    """Bots answer to any part of their name, so no name may hold another."""
    return f"{side.name.title()}{seat + 1:02}"


SEAT_OF_NAME = {bot_name(s, seat): (s, seat) for s in Side for seat in range(MAX_PER_SIDE)}


def clients_of(link: Link, message: EngineMessage) -> list[Client]:
    """Everybody who is connected.

    Without teams, a bot of ours has the side of its seat, and the others have each in turn.
    """
    found, turns = [], cycle(Side)
    for number, state in enumerate(message.players):
        if fields := calls.info(link, PLAYERS_AT + number):
            name, team = re.sub(r"\^[0-9A-Za-z]|[^ -~]", "", fields["n"]), int(fields["t"])
            client = Client(number, name, bool(state["chat"]), SIDE_OF_TEAM.get(team), state)
            if team == NO_TEAM:
                side = SEAT_OF_NAME[name][0] if is_ours(client) else next(turns)
                client = replace(client, side=side)
            found.append(client)
    return found


def add_bot(link: Link, entry: TeamEntry, seat: int) -> None:
    """A game without teams ignores the side."""
    side, name = entry.side.name.lower(), bot_name(entry.side, seat)
    character = HARD_CHARACTER if entry.team.is_hard else CHARACTER
    calls.run_command(link, f"addbot {character} {entry.skill_of(seat)} {side} 0 {name}")


def settings_for(teams: Iterable[TeamSpec]) -> dict[str, int]:
    """The game reads this as a map loads, and it holds for every bot on the server."""
    return {"bot_challenge": 1} if any(team.is_hard for team in teams) else {}


def is_ours(client: Client) -> bool:
    return client.is_bot and client.name in SEAT_OF_NAME


def seats_of(entries: Sequence[TeamEntry]) -> list[tuple[TeamEntry, int]]:
    """By player number."""
    return [(entry, seat) for entry in entries for seat in range(entry.size)]


def number_players(clients: Sequence[Client], names: Sequence[str]) -> dict[int, int]:
    """Each client's number as a player. `names` are those of our bots, by their numbers.

    Whoever else plays gets a later number, or else that of an absent bot, while there are any.
    """
    playing = [client for client in clients if client.side is not None]
    ours = {c.name: c.number for c in playing if c.is_bot and c.name in names}
    numbers = {client: names.index(name) for name, client in ours.items()}
    free = [
        *range(len(names), MAX_PLAYERS),
        *(n for n, name in enumerate(names) if name not in ours),
    ]
    others = [client.number for client in playing if client.number not in numbers]
    return numbers | dict(zip(others, free, strict=False))
