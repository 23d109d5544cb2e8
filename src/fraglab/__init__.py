"""A laboratory for evolving first-person-shooter bots.

The public interface is the names below, `fraglab.envs` and the command line: see docs/api.md.
Every other module is private.
"""

# ruff: noqa: F403, F405

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

__all__ = [
    "Category",
    "FlagState",
    "Item",
    "Layer",
    "Network",
    "PlayerStats",
    "PlayerView",
    "Policy",
    "Powerup",
    "Role",
    "Situation",
    "Squad",
    "Team",
    "TeamProblem",
    "Teammate",
    "UserError",
    "Weapon",
    "adapt",
    "evaluate",
    "evolve_ctf",
    "evolve_duel",
    "evolve_ffa",
    "evolve_tdm",
    "evolve_vision",
    "film",
    "list_maps",
    "list_teams",
    "match",
    "reproduce",
    "resume",
    "serve",
    "tournament",
    "train",
    "watch",
    "write_report",
]

if TYPE_CHECKING:
    from fraglab.api.public import *
else:

    def __getattr__(name: str) -> Any:
        """They are loaded on first use, so that `fraglab --help` need not wait for Numba."""
        if name not in __all__:
            raise AttributeError(f"module 'fraglab' has no attribute '{name}'")
        return getattr(import_module("fraglab.api.public"), name)

    def __dir__() -> list[str]:
        return __all__
