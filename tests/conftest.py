import os

import pytest
from hypothesis import settings

from fraglab.errors import UserError
from fraglab.maps.catalogue import find_map

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def openarena():
    try:
        find_map("ps37ctf2")
    except UserError:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("OpenArena is not installed: apt-get install --no-install-recommends openarena")
