"""How a server stands. The keys are part of `fraglab control status --json`."""

from collections.abc import Mapping
from typing import Any

from fraglab.agents.skill import EVEN
from fraglab.game.modes import MODES
from fraglab.hosting.game import Game
from fraglab.hosting.server import Server, doing
from fraglab.teams.controllers import GameBot
from fraglab.worlds.engine.calls import Client
from fraglab.worlds.engine.roster import places_of


def status_of(server: Server, game: Game) -> dict[str, Any]:
    rotation, frame = server.parts.rotation, server.frame
    teams = [
        {"name": entry.team.name, "side": entry.side.name.lower(), "size": entry.size}
        | {"points": points}
        for entry, points in zip(game.matchup, game.points(frame), strict=True)
    ]
    return {
        "address": str(server.spec.address),
        "process": server.link.process.pid,
        "map": game.map,
        "mode": game.mode if game.is_ours else f"game type {game.game_type}",
        "seconds": (frame.time_ms - game.began_ms) // 1000,
        "teams": teams,
        "players": [_player(client, game) for client in server.clients],
        "rotation": [stop.map for stop in rotation.stops],
        "place": server.parts.bookmark.place,
        "missed_frames": server.missed_frames,
    }


def in_words(status: Mapping[str, Any]) -> str:
    mode, (minutes, seconds) = MODES.get(status["mode"]), divmod(status["seconds"], 60)
    has_points = not mode or mode.rules.has_teams
    team = "{side}: {name}" + ", {points} points" * has_points
    maps = (f"[{m}]" if n == status["place"] else m for n, m in enumerate(status["rotation"]))
    width = max([len(player["name"]) for player in status["players"]], default=0)
    players = (
        "{client:>2}  {name:{width}}  {score:>4}  {doing:10}  {skill}".format(width=width, **player)
        for player in status["players"]
    )
    lines = [
        f"{status['address']} is on {status['map']}, {mode.title if mode else status['mode']}, "
        f"at {minutes}:{seconds:02}. It has missed {status['missed_frames']} frames.",
        f"Rotation: {' '.join(maps)}",
        "; ".join(team.format(**each) for each in status["teams"]),
        *players,
    ]
    return "\n".join(line.rstrip() for line in lines)


def _player(client: Client, game: Game) -> dict[str, Any]:
    return {
        "client": client.number,
        "name": client.name,
        "is_bot": client.is_bot,
        "doing": doing(client, game),
        "score": int(client.state["score"]) if client.side is not None else 0,
        "skill": _skill(client, game),
    }


def _skill(client: Client, game: Game) -> str:
    if client.place and client.place.seat < (entry := game.matchup[client.place.side]).size:
        policy = entry.controller(client.place.seat)
        if not isinstance(policy, GameBot) and game.bots.agents.groups:
            if policy.skill != EVEN:
                return policy.limits if policy.skill is None else f"skill {policy.skill:g}"
            now = game.even_game.skill_of(list(places_of(game.matchup)).index(client.place))
            return f"even, now skill {now:.1f}"
    if not client.is_bot and (met := game.even_game.skills.get(client.name)) is not None:
        return f"meets skill {met:.1f}"
    return f"the game's, skill {float(client.details['skill']):g}" if client.is_bot else ""
