"""The maps that a server plays in turn. The engine itself goes from each to the next.

An owner's rotation is a program in the engine's own language, so a scout runs it to find out.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fraglab.errors import UserError
from fraglab.game.modes import MODES
from fraglab.hosting.opening import Ignored, check_part, configure
from fraglab.hosting.server_spec import GAME_TYPE, ServerSpec
from fraglab.hosting.settings import MAX_MAPS
from fraglab.maps.catalogue import MapSource
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.console import Outcome, run_to_the_end
from fraglab.worlds.engine.link import Link
from fraglab.worlds.engine.process import Launch, running
from fraglab.worlds.engine.quoting import setting
from fraglab.worlds.world import MatchLostError

NEXT, STAY = "vstr nextmap", "map_restart 0"
AT_RANDOM, RANDOM_NEXT = "g_autonextmap", "endgamenow"  # OpenArena's

_LOADED = re.compile(r"^-+ Server Initialization -+\nServer: (.*)", re.MULTILINE)
_MISSING = re.compile(r"^Can't find map maps/([ -~]{1,80})\.bsp", re.MULTILINE)
_IN_POOL = re.compile(r"^Mapname in mappool: ([!-~]+)", re.MULTILINE)

log = logging.getLogger(__name__)


class RotationStop(NamedTuple):
    map: str
    game_type: int
    following: str = ""  # its `nextmap`
    mended: str = ""  # what that has to be, if it would not lead to the next stop


@dataclass(frozen=True)
class Rotation:
    stops: Sequence[RotationStop]
    start: Sequence[str] = ()  # the commands that lead from the config's end to the first
    is_ours: bool = False
    pool: Sequence[RotationStop] = ()  # from which the game picks at random
    pinned: Sequence[str] = ()  # the options that it would change

    @classmethod
    def of(cls, maps: Sequence[MapSource], game_type: int) -> "Rotation":
        stops = [
            RotationStop(source.name, game_type, f"vstr fraglab_map{(turn + 1) % len(maps)}")
            for turn, source in enumerate(maps)
        ]
        steps = [
            f'set fraglab_map{turn} "map {stop.map}; set nextmap {stop.following}"'
            for turn, stop in enumerate(stops)
        ]
        return cls(stops, [*steps, setting(GAME_TYPE, game_type)], is_ours=True)

    def commands_to(self, place: int) -> list[str]:
        """An owner's steps may build on each other, so all before it are run."""
        if self.is_ours:
            return [*self.start, f"vstr fraglab_map{place}"]
        return [*self.start, *(stop.mended or NEXT for stop in self.stops[:place])]

    def place_of(self, map_name: str, following: str) -> int | None:
        here = map_name.lower(), following
        found = (
            n for n, stop in enumerate(self.stops) if (stop.map.lower(), stop.following) == here
        )
        return next(found, None)


@dataclass
class ConfigSurvey:
    """What a config does."""

    game_type: int | None = None  # if it names one
    stops: list[RotationStop] = field(default_factory=list)
    start: list[str] = field(default_factory=list)
    pool: list[RotationStop] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)  # of the options
    missing: set[str] = field(default_factory=set)  # maps

    @property
    def rotation(self) -> Rotation:
        return Rotation(self.stops, self.start, pool=self.pool, pinned=sorted(self.changed))


def survey(launch: Launch, spec: ServerSpec, follows_its_maps: bool) -> ConfigSurvey:
    """It tells the owner of all that will not be as the config says."""
    assert spec.config
    unset = {**launch.settings, GAME_TYPE: ""}
    found, path = ConfigSurvey(), spec.config.path
    scout = replace(launch, settings=unset, is_real_time=False, lasting_home=None, console=None)
    with running(replace(scout, is_public=False)) as link:
        outcome, ignored = configure(link, spec)
        try:
            if follows_its_maps:
                _follow(link, outcome, spec, found, ignored)
            elif _LOADED.search(outcome.said) or _MISSING.search(outcome.said) or _next_step(link):
                ignored["--map sets the rotation"] = ["its maps"]
            if not found.stops:
                run_to_the_end(link, [f"map {launch.maps[0].name}"])
                is_named = calls.text_setting(link, GAME_TYPE)
                found.game_type = calls.number_setting(link, GAME_TYPE) if is_named else None
                if found.game_type not in (None, spec.options.get(GAME_TYPE, found.game_type)):
                    ignored["options override these"].append(GAME_TYPE)
            _look_into_the_pool(link, spec, found)
        except MatchLostError as error:
            last = _LOADED.findall(link.console.read_text("latin-1"))[-1]
            raise UserError(f"The rotation of {path} fails at {last!r}. {error}") from error
    ignored["options override these"] = [*ignored["options override these"], *found.changed]
    ignored["these maps were not found; --game-dir names more"] = list(found.missing)
    for reason, names in ignored.items():
        if names:
            log.warning("Ignored in %s (%s): %s.", path, reason, ", ".join(sorted({*names})))
    return found


def _next_step(link: Link) -> str:
    """If no next map is named, the game goes to `d1`."""
    if (named := calls.text_setting(link, "nextmap")) not in ("", STAY):
        return named
    return "vstr d1" if calls.text_setting(link, "d1") else ""


def _follow(
    link: Link, outcome: Outcome, spec: ServerSpec, found: ConfigSurvey, ignored: Ignored
) -> None:
    options = {name: value for name, value in spec.options.items() if name != GAME_TYPE}
    has_begun, step, tried = bool(_LOADED.search(outcome.said)), "", set[str]()
    for _ in range(2 * MAX_MAPS):
        found.missing.update(_MISSING.findall(outcome.said))
        own, onward = calls.text_setting(link, "nextmap"), _next_step(link)
        if has_begun:
            # Where a step names no next map, the shim keeps the last, which is that step.
            following = (step or own) if own == STAY else own
            stop = RotationStop(calls.map_name(link), _game_type(link, spec, found), following)
            if any(stop[:3] == earlier[:3] for earlier in found.stops):
                return
            found.stops.append(stop._replace(mended=onward * (onward != following)))
            tried.clear()
        elif onward in tried:
            return
        elif found.stops:  # the game would stay at its scoreboard
            last = found.stops[-1]
            found.stops[-1] = last._replace(mended=f"{last.mended or last.following}; {onward}")
        elif onward:
            found.start.append(onward)
        if not (step := onward):
            return
        tried.add(step)
        calls.force_settings(link, {**options, "nextmap": STAY})
        game, outcome = outcome.frame.game, run_to_the_end(link, [step])
        has_begun = outcome.frame.game != game
        found.changed.update(calls.differing(link, options))
        for reason, names in check_part(spec, outcome.said).items():
            ignored[reason] += names
    raise UserError(f"The rotation of your config has over {MAX_MAPS} maps.")


def _game_type(link: Link, spec: ServerSpec, found: ConfigSurvey) -> int:
    own = calls.number_setting(link, GAME_TYPE)
    wanted = int(str(spec.options.get(GAME_TYPE, own)))
    if wanted != own:
        found.changed.add(GAME_TYPE)
    return wanted


def _look_into_the_pool(link: Link, spec: ServerSpec, found: ConfigSurvey) -> None:
    if calls.number_setting(link, AT_RANDOM):
        game_type = found.stops[0].game_type if found.stops else found.game_type
        game_type = MODES["ctf"].game_type if game_type is None else game_type
        game_type = int(str(spec.options.get(GAME_TYPE, game_type)))
        calls.force_setting(link, GAME_TYPE, game_type)
        said = run_to_the_end(link, [f"map {calls.map_name(link)}", RANDOM_NEXT]).said
        found.pool = [
            RotationStop(name, game_type) for name in dict.fromkeys(_IN_POOL.findall(said))
        ]
