"""The players that come with fraglab. docs/learned.md says how they were made."""

from fraglab.agents.senses.player import player_policy
from fraglab.agents.teacher import Teacher

TEACHER = player_policy("teacher", Teacher(), "expert")
BUILT_IN_PLAYERS = {player.name: player for player in (TEACHER,)}
