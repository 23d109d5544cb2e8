"""A saved moment of some games."""

from typing import Any, NamedTuple

from fraglab.errors import UserError
from fraglab.experiments.workers import edition


class SavedState(NamedTuple):
    """It is raw memory, so it means something only to the code and settings that made it."""

    edition: str
    setting: object
    games: Any


def saved(setting: object, games: Any) -> SavedState:
    return SavedState(edition(), setting, games)


def unsaved(state: object, setting: object) -> Any:
    if not isinstance(state, SavedState):
        raise UserError("That is nothing that save_state() gave.")
    if state.edition != edition():
        raise UserError(f"That state is of fraglab {state.edition}, and this is {edition()}.")
    if state.setting != setting:
        raise UserError("That state is of an environment with other settings.")
    return state.games
