"""The game's modes. All in which they differ is in this table."""

from dataclasses import dataclass
from typing import Literal

from fraglab.compiled import Struct

ModeName = Literal["ctf", "tdm", "duel", "ffa"]


class ModeRules(Struct):
    has_flags: bool  # without them, frags are the points, and all use the free spawn points
    has_teams: bool
    weapon_respawn_ms: int
    weapons_top_up: bool  # a weapon gives only what its taker lacks of its quantity
    spawn_bullets: int
    bullet_damage: int
    drops_powerups: bool
    bots_chat: bool  # as in the papers. Elsewhere it is off, since a bot stands still to type


@dataclass(frozen=True)
class Mode:
    title: str
    game_type: int  # the game's g_gametype
    entity_word: str  # in an entity's `gametype` key
    usual_size: int  # of each of the two teams that are named
    rules: ModeRules

    @property
    def points(self) -> Literal["captures", "frags"]:
        return "captures" if self.rules.has_flags else "frags"


def _rules(**changes: object) -> ModeRules:
    usual = {"weapon_respawn_ms": 5000, "spawn_bullets": 100, "bullet_damage": 7}
    return ModeRules(**{**usual, "weapons_top_up": True, "drops_powerups": True, **changes})


MODES: dict[ModeName, Mode] = {
    "ctf": Mode(
        "capture the flag", 4, "ctf", 6, _rules(has_flags=True, has_teams=True, bots_chat=True)
    ),
    "tdm": Mode(
        "team deathmatch",
        3,
        "team",
        4,
        _rules(
            has_teams=True,
            weapon_respawn_ms=30_000,
            weapons_top_up=False,
            spawn_bullets=50,
            bullet_damage=5,
            drops_powerups=False,
        ),
    ),
    "duel": Mode("duel", 1, "tournament", 1, _rules()),
    "ffa": Mode("free-for-all", 0, "ffa", 3, _rules()),
}
MODE_OF_GAME_TYPE = {mode.game_type: name for name, mode in MODES.items()}
