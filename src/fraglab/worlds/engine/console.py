"""Running commands in an engine that still waits for every answer."""

from collections.abc import Iterable
from typing import NamedTuple

from fraglab.worlds.engine import calls
from fraglab.worlds.engine.link import EngineMessage, Link
from fraglab.worlds.engine.quoting import setting
from fraglab.worlds.world import MatchLostError

MAX_WAIT_FRAMES = 600  # for a config's `wait` lines
HAS_RUN = "fraglab_has_run"


class Outcome(NamedTuple):
    frame: EngineMessage  # at which the engine now waits
    said: str  # on its console


def run_to_the_end(link: Link, commands: Iterable[str]) -> Outcome:
    start = link.console.stat().st_size
    calls.force_setting(link, HAS_RUN, 0)
    for command in commands:
        calls.run_command(link, command)
    for _ in range(MAX_WAIT_FRAMES):
        calls.run_command(link, setting(HAS_RUN, 1))  # again, in case a comment swallowed it
        link.answer()
        frame = link.next_frame()
        if calls.number_setting(link, HAS_RUN):
            return Outcome(frame, link.console.read_bytes()[start:].decode("ascii", "replace"))
    raise MatchLostError("The engine is still waiting.")
