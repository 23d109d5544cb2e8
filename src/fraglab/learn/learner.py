"""The interface that all learners share."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]  # a genome in each row
State = Mapping[str, NDArray[Any]]


class Learner(Protocol):
    def ask(self) -> Matrix:
        """The genomes to score next. Asking twice gives the same ones."""

    def tell(self, fitness: Vector) -> None:
        """Their scores, in the same order. Higher is better."""

    def best(self) -> Matrix:
        """The genomes worth keeping, best first."""

    def state(self) -> State:
        """All that `restore` needs to carry on exactly, the random generator included."""

    def restore(self, state: State) -> None: ...
