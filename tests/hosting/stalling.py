"""The policy of soak.py. It stalls while there is a file called `stall` in the server's folder."""

import time
from pathlib import Path

import numpy as np


def act(seen):
    """It runs along the route, and fires."""
    while Path("stall").exists():
        time.sleep(0.1)
    actions = np.zeros((len(seen), 16), np.float32)
    actions[:, [0, 1, 2, 4]], actions[:, 5] = seen[:, [42, 43, 43, 44]] - [0, 0, 0, 0.4], 1
    return actions
