"""The players that come with fraglab. docs/learned.md says how they were made."""

from dataclasses import replace
from pathlib import Path

from fraglab.agents.senses.player import player_policy
from fraglab.agents.stored.policy_file import read_policy
from fraglab.agents.teacher import Teacher

TEACHER = player_policy("teacher", Teacher(), "expert")
LEARNED = replace(read_policy(Path(__file__).with_name("learned.safetensors")), name="learned")
BUILT_IN_PLAYERS = {player.name: player for player in (LEARNED, TEACHER)}
