"""Puts the game's bots in our teams' hands, and briefs the shim on them after each frame."""

from collections.abc import Mapping, Sequence

from fraglab.agents.group import AgentGroups
from fraglab.game.modes import Mode
from fraglab.game.rules import NEVER, NOBODY, Side
from fraglab.state.level import Level
from fraglab.teams.controllers import GameBot
from fraglab.teams.observation import Situation
from fraglab.teams.online_leader import OnlineLeader
from fraglab.teams.posts import Post
from fraglab.teams.situation import Scope
from fraglab.teams.team import TeamSpec
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.answers import Seat, reflect_again
from fraglab.worlds.engine.calls import Client, Spot, TeamPlace
from fraglab.worlds.engine.content import item_names
from fraglab.worlds.engine.frames import FrameState
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.mirror import Mirror
from fraglab.worlds.engine.orders import OrderSender
from fraglab.worlds.engine.process import Launch
from fraglab.worlds.engine.protocol import MAX_CLIENTS, WEAPONS_AND_ARMOUR, Overrides
from fraglab.worlds.engine.roster import number_players, places_of
from fraglab.worlds.world import TeamEntry


def needs_level(team: TeamSpec, mode: Mode) -> bool:
    """The rest of a team's decisions go by the engine's own routes."""
    return (team.has_posts and mode.rules.has_flags) or team.perceives or any(team.policies)


def overrides_of(team: TeamSpec, mode: Mode, extra_weapons: bool) -> Overrides:
    """Whatever is `stock` stays with the game, and so does leading where there are no flags."""
    overrides = Overrides(0)
    if team.way_of("weapons") != "stock":
        overrides |= Overrides.WEAPONS
    if team.way_of("items") != "stock":
        overrides |= Overrides.DETOURS
    if team.way_of("items") in ("network", "script"):
        overrides |= Overrides.LONG_TERM_ITEMS | (Overrides.SHARES_ITEMS if extra_weapons else 0)
    if team.way_of("leader") != "stock" and mode.rules.has_flags:
        overrides |= Overrides.ORDERS
    if team.combat == "network":
        overrides |= Overrides.COMBAT
    if team.has_posts and mode.rules.has_flags:
        overrides |= Overrides.POSTS
    return overrides


class BotManager:
    """For one game on one map. Without a level, the game's bots stand in for what needs one."""

    def __init__(
        self,
        link: Link,
        launch: Launch,
        mode: Mode,
        level: Level | None,
        frame: EngineMessage,
        entries: Sequence[TeamEntry],
        online_leaders: Mapping[Side, OnlineLeader],
        seed: Sequence[int],
    ) -> None:
        """The game's time counts from `frame`, at which the engine is waiting."""
        self._link, self._teams = link, {entry.side: entry.team for entry in entries}
        flag_names = item_names(launch.install.data)
        self._overrides = {
            side: overrides_of(team, mode, launch.extra_weapons) & ~(Overrides.COMBAT * (not level))
            for side, team in self._teams.items()
        }
        self._order_senders = {
            side: OrderSender(link, side, team, flag_names[side], online_leaders.get(side))
            for side, team in sorted(self._teams.items())
            if Overrides.ORDERS in self._overrides[side]
        }
        self._has_level = bool(level)
        self._has_posts = [
            bool(level) and Overrides.POSTS in self._overrides[side] for side in Side
        ]
        places = places_of(entries)
        self._places = list(places)
        controllers = [entry.controller(place.seat) for place, entry in places.items()]
        policies = [None if not level or isinstance(c, GameBot) else c for c in controllers]
        self._of_agents = {place for place, policy in zip(places, policies, strict=True) if policy}
        self.numbers: dict[int, int] = {}  # of players, by client
        self._seated: dict[int, TeamPlace] = {}  # likewise

        link.level, decisions = level or Level(), link.decisions
        weapons, armour = WEAPONS_AND_ARMOUR[launch.install.world]
        decisions.mirror = Mirror(
            game=frame.game, start_ms=frame.time_ms, weapons_stat=weapons, armour_stat=armour
        )
        decisions.mirror.state.rules = mode.rules
        self.agents = AgentGroups(link.level, decisions.mirror.state, policies, seed)
        perceives = bool(level) and any(entry.team.perceives for entry in entries)
        decisions.situation = Situation()
        decisions.frames = FrameState(
            needs_every_frame=perceives or any(policies),
            batches=self.agents.batches,
            has_posts=self._has_posts,
        )
        briefing = decisions.reply.briefing
        self._briefed_overrides, self._briefed_posts = briefing.overrides.numpy, briefing.post.numpy
        self._renumber({})

    def seat(self, clients: Sequence[Client]) -> None:
        """Call this whenever somebody may have come or gone."""
        if (numbers := number_players(clients, self._places)) != self.numbers:
            self._renumber(numbers)
        sides = self._link.decisions.mirror.state.players.numpy["side"]
        for client in clients:
            if client.number in numbers:
                sides[numbers[client.number]] = client.side
        present = {client.place for client in clients if client.number in numbers}
        for group in self.agents.groups:
            group.agents["player"] = [
                n if self._places[n] in present else NOBODY for n in group.players
            ]

    def brief(self, message: EngineMessage, clients: Sequence[Client], wake_ms: int) -> int:
        """Gives `wake_ms`, or a sooner time at which a leader has work to do."""
        overrides, posts = self._briefed_overrides, self._briefed_posts
        overrides[:] = posts[:] = 0
        for bot in clients:
            if not bot.place or bot.number not in self.numbers:
                continue
            side = self._give_decisions(bot.number, bot.place)
            if bot.place in self._of_agents:
                overrides[bot.number] = self._overrides[side] & Overrides.ORDERS
                continue
            overrides[bot.number] = self._overrides[side]
            if self._has_posts[side] and (
                post := self._order_senders[side].post_of(bot, message.time_ms)
            ):
                posts[bot.number] = side * len(Post) + post
        return min(wake_ms, self.follow(message, clients))

    def follow(self, message: EngineMessage, clients: Sequence[Client]) -> int:
        """Gives the time at which a leader next means to speak."""
        return min((c.lead(message, clients) for c in self._order_senders.values()), default=NEVER)

    def _renumber(self, numbers: Mapping[int, int]) -> None:
        self.numbers.clear()
        self.numbers.update(numbers)
        mirror = self._link.decisions.mirror
        mirror.player_of.numpy[:] = [numbers.get(client, NOBODY) for client in range(MAX_CLIENTS)]
        mirror.state.players.resize(max([len(self._places) - 1, *numbers.values()]) + 1)
        reflect_again(self._link.level, self._link.decisions)

    def _give_decisions(self, client: int, place: TeamPlace) -> Side:
        side, seat = place
        if self._seated.get(client) != place:
            self._seated[client], team = place, self._teams[side]
            decisions = team.decisions(seat)
            if not self._has_level:  # so it sees nothing
                for chooser in (decisions.weapons, decisions.items):
                    chooser.scope = min(chooser.scope, Scope.TEAM)
            self._link.decisions.seats[client] = Seat(side=side, decisions=decisions)
        return side


def flag_stands(link: Link, install: Install) -> list[Spot]:
    return [calls.stand_of(link, item_names(install.data)[side]) for side in Side]
