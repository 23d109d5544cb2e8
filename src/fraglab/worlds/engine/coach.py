"""Puts the game's bots in our teams' hands, and briefs the shim on them after each frame."""

from collections.abc import Mapping, Sequence

import numpy as np

from fraglab.game.rules import NEVER, Side
from fraglab.teams.posts import SCOUT_MS, Post
from fraglab.teams.tactician import Tactician
from fraglab.teams.team import Team
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.answers import Seat
from fraglab.worlds.engine.calls import Client, Spot
from fraglab.worlds.engine.captain import Captain
from fraglab.worlds.engine.content import item_names
from fraglab.worlds.engine.install import Install
from fraglab.worlds.engine.link import Link, News
from fraglab.worlds.engine.posts import Posts
from fraglab.worlds.engine.process import Launch
from fraglab.worlds.engine.protocol import BRIEFING, FIRE_BUTTON, TURN, USE_BUTTON, Controls, Duty
from fraglab.worlds.engine.roster import SEAT_OF_NAME, is_ours
from fraglab.worlds.world import Entry


def duties_of(team: Team, extra_weapons: bool) -> Duty:
    """Whatever is `stock` stays with the game."""
    duties = Duty(0)
    if team.way_of("weapons") != "stock":
        duties |= Duty.WEAPONS
    if team.way_of("items") != "stock":
        duties |= Duty.DETOURS
    if team.way_of("items") in ("network", "script"):
        duties |= Duty.LONG_TERM_ITEMS | (Duty.SHARES_ITEMS if extra_weapons else 0)
    if team.way_of("leader") != "stock":
        duties |= Duty.ORDERS
    if team.has_posts:
        duties |= Duty.POSTS
    return duties


class Coach:
    """For one game on one map."""

    def __init__(
        self,
        link: Link,
        launch: Launch,
        entries: Sequence[Entry],
        tacticians: Mapping[Side, Tactician],
    ) -> None:
        self._link, self._teams = link, {entry.side: entry.team for entry in entries}
        self._duties = {s: duties_of(team, launch.extra_weapons) for s, team in self._teams.items()}
        self._briefing = np.zeros((), BRIEFING)
        self._driven: set[int] = set()  # clients
        self._seated: dict[int, str] = {}  # names, by client
        names, self.stands = item_names(launch.install.data), flag_stands(link, launch.install)
        self._captains = {
            side: Captain(link, side, team, self.stands[side], tacticians.get(side))
            for side, team in sorted(self._teams.items())
            if Duty.ORDERS in self._duties[side]
        }
        self._posts = {
            side: Posts(link, side, self.stands, names)
            for side, team in self._teams.items()
            if team.has_posts
        }

    def brief(self, news: News, clients: Sequence[Client], wake_ms: int) -> tuple[int, bytes]:
        """The answer to a frame. Its time is `wake_ms`, or sooner if a leader has work to do."""
        duties, posts = self._briefing["duties"], self._briefing["post"]
        duties[:] = posts[:] = 0
        for bot in filter(is_ours, clients):
            side = self._seat(bot)
            duties[bot.number] = Duty.CONTROLS if bot.number in self._driven else self._duties[side]
            if side in self._posts and (post := self._captains[side].post_of(bot, news.time_ms)):
                posts[bot.number] = side * len(Post) + post
        wake_ms = min(wake_ms, self.follow(news, clients))
        for side, own in sorted(self._posts.items()):
            wake_ms = min(wake_ms, news.time_ms + SCOUT_MS)
            self._briefing["posts"].reshape(len(Side), -1)[side] = own.scout(news, clients)
        return wake_ms, self._briefing.tobytes()

    def drive(self, bot: Client, controls: Controls) -> None:
        """From the next briefing on, its own commands count for nothing."""
        self._driven.add(bot.number)
        view = np.rint(np.array([controls.pitch, controls.yaw]) * TURN / 360).astype(int)
        angles = (view - bot.state["delta_angles"][:2]).astype(np.int16)
        buttons = FIRE_BUTTON * controls.fire + USE_BUTTON * controls.use
        self._briefing["controls"][bot.number] = angles, buttons, controls.weapon, controls.keys

    def follow(self, news: News, clients: Sequence[Client]) -> int:
        """Gives the time at which a leader next means to speak."""
        return min((c.lead(news, clients) for c in self._captains.values()), default=NEVER)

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


def flag_stands(link: Link, install: Install) -> list[Spot]:
    return [calls.stand_of(link, item_names(install.data)[side]) for side in Side]
