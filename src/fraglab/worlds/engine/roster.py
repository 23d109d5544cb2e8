"""Who is in a game: the bots that we add, their places, and whoever else has come."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

from fraglab.game.limits import MAX_PER_SIDE, MAX_PLAYERS
from fraglab.game.rules import Side
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.calls import Client, TeamPlace
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.quoting import check_text
from fraglab.worlds.world import TeamEntry

CHARACTER, HARD_CHARACTER = "sarge", "grunt"  # at skill 5, Grunt never pauses his fire
PLAYERS_AT = 544  # among the config strings
SIDE_OF_TEAM, NO_TEAM = {1: Side.RED, 2: Side.BLUE}, 0
# The engine drops a player who has too many unread messages, and each arrival makes several.
BOTS_AT_ONCE, BETWEEN_ARRIVALS_MS = 4, 250


def bot_name(place: TeamPlace) -> str:
    """In a match. Bots answer to any part of their name, so no name may hold another."""
    return f"{place.side.name.title()}{place.seat + 1:02}"


EVERY_PLACE = [TeamPlace(side, seat) for seat in range(MAX_PER_SIDE) for side in Side]
PLACE_OF_NAME = {bot_name(place): place for place in EVERY_PLACE}


def plain(name: str) -> str:
    """Without colours, or anything that a terminal would act on."""
    return re.sub(r"\^[0-9A-Za-z]|[^ -~]", "", name)


def clients_of(
    link: Link, message: EngineMessage, places: Mapping[str, TeamPlace] = PLACE_OF_NAME
) -> list[Client]:
    """Everybody who is connected. `places` are of our bots, by name.

    Without teams, a bot of ours has the side of its place, and the others have each in turn.
    """
    found, turns = [], cycle(Side)
    for number, state in enumerate(message.players):
        if fields := calls.info(link, PLAYERS_AT + number):
            name, is_bot, team = plain(fields["n"]), bool(state["chat"]), int(fields["t"])
            place, side = places.get(name) if is_bot else None, SIDE_OF_TEAM.get(team)
            if team == NO_TEAM:
                side = place.side if place else next(turns)
            found.append(Client(number, name, is_bot, side, state, place, fields))
    return found


def add_bot(link: Link, entry: TeamEntry, seat: int, name: str) -> None:
    """A game without teams ignores the side."""
    character = HARD_CHARACTER if entry.team.is_hard else CHARACTER
    words = f"{character} {entry.skill_of(seat)} {entry.side.name.lower()}"
    calls.run_command(link, f'addbot {words} 0 "{check_text(name)}"')


def settings_for(teams: Iterable[TeamSpec]) -> dict[str, int]:
    """The game reads this as a map loads, and it holds for every bot on the server."""
    return {"bot_challenge": 1} if any(team.is_hard for team in teams) else {}


def places_of(entries: Sequence[TeamEntry]) -> dict[TeamPlace, TeamEntry]:
    """In the order of the players' numbers."""
    return {TeamPlace(entry.side, seat): entry for entry in entries for seat in range(entry.size)}


def number_players(clients: Sequence[Client], places: Sequence[TeamPlace]) -> dict[int, int]:
    """Each client's number as a player. `places` are those of our bots, by their numbers.

    Whoever else plays gets a later number, or else that of an absent bot, while there are any.
    """
    playing = [client for client in clients if client.side is not None]
    ours = {c.place: c.number for c in playing if c.place and c.place in places}
    numbers = {client: places.index(place) for place, client in ours.items()}
    free = [
        *range(len(places), MAX_PLAYERS),
        *(n for n, place in enumerate(places) if place not in ours),
    ]
    others = [client.number for client in playing if client.number not in numbers]
    return numbers | dict(zip(others, free, strict=False))
