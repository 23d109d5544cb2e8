"""The signals that ask a command to stop."""

import signal
from collections.abc import Callable
from types import FrameType


def on_signals(
    handler: Callable[[int, FrameType | None], object] | signal.Handlers, *names: str
) -> None:
    """One that is ignored, as under nohup, stays so. Windows has no SIGHUP."""
    for name in names:
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
