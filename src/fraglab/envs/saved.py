"""A saved moment of some games."""

from typing import Any, NamedTuple

from fraglab.errors import UserError
from fraglab.experiments.workers import edition


class SavedState(NamedTuple):
    """It is raw memory, so it means something only to the code and settings that made it."""

    edition: str
    identity: object  # of the environment
    games: Any


def saved(identity: object, games: Any) -> SavedState:
    return SavedState(edition(), identity, games)


def games_in(state: object, identity: object) -> Any:
    if not isinstance(state, SavedState):
        raise UserError("That is nothing that save_state() gave.")
    if state.edition != edition():
        raise UserError(f"That state is of fraglab {state.edition}, and this is {edition()}.")
    if state.identity != identity:
        raise UserError("That state is of an environment with other settings.")
    return state.games
