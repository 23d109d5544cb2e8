"""The one kind of error that is the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Bad input. The message names the cause and the mend, and is shown without a traceback."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known word, with a leading space; empty if none is near."""
    nearest = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
