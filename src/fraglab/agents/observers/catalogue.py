"""The observers, by name. A name's numbers keep their meaning for ever: a change is a version."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.observers.audience import Audience
from fraglab.agents.observers.camera_names import CAMERA_NAME, full_name, parse_options
from fraglab.agents.observers.custom import CustomLook, ViewFunction
from fraglab.agents.observers.pixels import (
    PLAIN_FORMAT,
    RETINA_SHAPE,
    CameraLook,
    Parts,
    look_by_retina,
    look_plainly,
)
from fraglab.agents.observers.vector import VECTOR_SIZE
from fraglab.agents.senses.layout import SENSES_SIZE
from fraglab.errors import UserError, did_you_mean
from fraglab.state.level import Level

Observations = NDArray[Any] | Parts  # with a row for each agent
Look = Callable[[Level, Audience], Observations]


@dataclass(frozen=True)
class Observer:
    name: str
    shape: tuple[int, ...]
    look: Look | None = None  # None for those that the compiled step makes itself
    low: float = -math.inf
    high: float = math.inf
    dtype: type[Any] = np.float32
    parts: tuple["Observer", ...] = ()  # if it gives a dict, by their names. It then has no shape


VECTOR = Observer("vector-v0", (VECTOR_SIZE,), None, -1, 1)
SENSES = Observer("senses-v0", (SENSES_SIZE,), None, -1, 1)
PIXELS = Observer("pixels-v0", PLAIN_FORMAT.shapes["screen"], look_plainly, 0, 255, np.uint8)
RETINA = Observer("retina-v0", RETINA_SHAPE, look_by_retina, 0, 1)


@cache  # so that players with equal cameras are one batch
def _camera(look: CameraLook) -> Observer:
    parts = [Observer(n, shape, None, 0, 255, np.uint8) for n, shape in look.form.shapes.items()]
    parts += [replace(VECTOR, name="vector")] * look.has_vector
    if len(parts) == 1:
        return replace(parts[0], name=full_name(look), look=look)
    return Observer(full_name(look), (), look, parts=tuple(parts))


OBSERVERS = {observer.name: observer for observer in (VECTOR, PIXELS, RETINA, SENSES)}
OBSERVERS[CAMERA_NAME] = _camera(parse_options(""))


def find_observer(wanted: str | ViewFunction) -> Observer:
    """Without a version, a name means the first."""
    if callable(wanted):
        look = CustomLook(wanted)
        return Observer(f"the function {look.name}", look.shape, look)
    name, _, options = map(str.strip, str(wanted).lower().partition(":"))
    if not (observer := OBSERVERS.get(name) or OBSERVERS.get(f"{name}-v0")):
        hint = did_you_mean(name, OBSERVERS) or f" They are {', '.join(OBSERVERS)}."
        raise UserError(f"There is no observer {wanted!r:.60}.{hint}")
    if isinstance(observer.look, CameraLook):
        return _camera(parse_options(options))
    if options:
        raise UserError(f"{observer.name} has no options. Only {CAMERA_NAME} has.")
    return observer


def each_row(observations: Observations) -> Any:
    """A sequence of each agent's own."""
    if not isinstance(observations, dict):
        return observations
    rows = zip(*observations.values(), strict=True)
    return [dict(zip(observations, row, strict=True)) for row in rows]
