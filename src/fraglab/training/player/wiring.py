"""The player's network: its weights as they are learned, and as the Network that plays.

Two hidden layers give a logit or a mean for each number of the action. Reflexes add single
senses straight to single outputs, since a hand must be steadier than a hidden layer can be.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.actions import FULL_ACTION_SIZE, FullAction
from fraglab.agents.network import Layer, Network
from fraglab.agents.senses.layout import SENSED_SIZE, SENSES_SIZE, Senses
from fraglab.agents.senses.whims import WHIM_SCALE
from fraglab.agents.teacher import CLOSED, WEAPON_MIDDLE, WEAPON_SCALE
from fraglab.compiled import Array, Struct
from fraglab.errors import UserError

UNITS = 128
KEY_SPREAD, TURN_SPREAD = 0.4, 0.015  # standard deviations, as actions

Weights = dict[str, NDArray[np.float32]]


class Reflex(NamedTuple):
    output: int
    sense: int
    scale: float  # about the gain that it will need, in outputs before UNIT


def numbered(kind: type[Struct]) -> Any:
    """A struct of F32 in which each field holds its own place."""
    return kind.view(np.arange(kind.dtype.itemsize // 4, dtype=np.float32).view(kind.dtype), {})


def _span(places: Array[float]) -> slice:
    return slice(int(places[0]), int(places[-1]) + 1)


_IN, _OUT = numbered(Senses).sensed, numbered(FullAction)
_HANDS = _OUT.controls
KEYS, TURNS = [int(_HANDS.forward), int(_HANDS.left)], [int(_HANDS.turn_left), int(_HANDS.look_up)]
BUTTONS = list(map(int, (_HANDS.jump, _HANDS.fire, _HANDS.use, _OUT.crouch)))
CHOICES = list(map(_span, (_HANDS.weapons, _OUT.destinations, _OUT.attention)))
WHIMS = slice(SENSED_SIZE, SENSED_SIZE + FULL_ACTION_SIZE)

# An action is MIDDLE + UNIT × (an output + its noise), and all noise is standard.
MIDDLE, UNIT = np.zeros(FULL_ACTION_SIZE, np.float32), np.ones(FULL_ACTION_SIZE, np.float32)
MIDDLE[CHOICES[0]], UNIT[CHOICES[0]] = WEAPON_MIDDLE, WEAPON_SCALE
UNIT[KEYS], UNIT[TURNS] = KEY_SPREAD, TURN_SPREAD


def _reflexes() -> list[Reflex]:
    route, own, prospects = _IN.route, _IN.own, _IN.prospects
    turns = [getattr(_IN.turns, name) for name in _IN.turns.layouts]
    found = [
        *((_HANDS.turn_left, turn.left, 2 / TURN_SPREAD) for turn in turns),
        *((_HANDS.look_up, turn.up, 2 / TURN_SPREAD) for turn in turns),
        (_HANDS.forward, route.way.forward, 2 / KEY_SPREAD),
        (_HANDS.left, route.way.left, 2 / KEY_SPREAD),
        (_HANDS.left, own.velocity.left, 1 / KEY_SPREAD),
        (_HANDS.jump, route.take_off, 10),
        (_HANDS.fire, _IN.target.on_target, 10),
    ]
    for outputs, senses, scale in (
        (_HANDS.weapons, own.asked, 5),
        (_OUT.destinations, prospects.chosen, 5),
        (_OUT.destinations, prospects.appeal, 30),
        (_OUT.destinations, prospects.detour, 10),
        (_OUT.destinations, prospects.wait, 10),
        (_OUT.destinations, prospects.crowded, 5),
    ):
        found += [(output, sense, scale) for output, sense in zip(outputs, senses, strict=True)]
    return [Reflex(int(output), int(sense), scale) for output, sense, scale in found]


def _gates() -> NDArray[np.float32]:
    gates = np.zeros((FULL_ACTION_SIZE, SENSED_SIZE), np.float32)
    opens = _IN.own.usable, _IN.prospects.is_open, _IN.may_attend
    for choice, is_open in zip(CHOICES, opens, strict=True):
        gates[choice, _span(is_open)] = -CLOSED * np.eye(len(is_open))
    return gates


REFLEX_OUTPUTS, REFLEX_SENSES, REFLEX_SCALES = map(np.array, zip(*_reflexes(), strict=True))
# These are not learned. They make a choice's logit CLOSED unless it can be had.
GATES = _gates()
GATE_BIAS = -GATES.sum(axis=1)


def dense_weights(random: np.random.Generator, name: str, inputs: int, outputs: int) -> Weights:
    """Two hidden layers by He's rule, and a last one that begins by saying next to nothing."""
    weights = {}
    shapes = (UNITS, inputs), (UNITS, UNITS), (outputs, UNITS)
    for number, (shape, gain) in enumerate(zip(shapes, (2, 2, 0.01), strict=True)):
        weights[f"{name}.{number}.weight"] = random.normal(0, (gain / shape[1]) ** 0.5, shape)
        weights[f"{name}.{number}.bias"] = np.zeros(shape[0])
    return {key: array.astype(np.float32) for key, array in weights.items()}


def new_actor(random: np.random.Generator) -> Weights:
    reflexes = {"actor.reflexes": np.zeros(len(REFLEX_SCALES), np.float32)}
    return dense_weights(random, "actor", SENSED_SIZE, FULL_ACTION_SIZE) | reflexes


def network_of(actor: Weights, temperature: float = 1.0) -> Network:
    """At a `temperature` of 1 it draws its actions as in training, and at 0 takes the best.

    Its turns keep all their noise, without which its railgun would be better than any person's.
    """
    noise = np.full(FULL_ACTION_SIZE, temperature)
    noise[TURNS] = temperature and 1
    shortcuts = np.pad(GATES, ((0, 0), (0, SENSES_SIZE - SENSED_SIZE)))
    shortcuts[REFLEX_OUTPUTS, REFLEX_SENSES] = actor["actor.reflexes"] * REFLEX_SCALES
    shortcuts[:, WHIMS] = WHIM_SCALE * np.diag(noise)
    first = np.pad(actor["actor.0.weight"], ((0, 0), (0, SENSES_SIZE - SENSED_SIZE)))
    last = np.hstack([actor["actor.2.weight"], shortcuts]) * UNIT[:, None]
    return Network(
        [
            Layer(first, actor["actor.0.bias"], "relu"),
            Layer(actor["actor.1.weight"], actor["actor.1.bias"], "relu"),
            Layer(last, MIDDLE + UNIT * (actor["actor.2.bias"] + GATE_BIAS), shortcuts=True),
        ]
    )


def actor_of(network: object, name: str) -> Weights:
    """The inverse of `network_of`."""
    shapes = [(UNITS, SENSES_SIZE), (UNITS, UNITS), (FULL_ACTION_SIZE, UNITS + SENSES_SIZE)]
    if not isinstance(network, Network) or [x.weights.shape for x in network.layers] != shapes:
        raise UserError(
            f"{name} was not made by 'fraglab train', so training cannot go on from it."
        )
    first, second, last = network.layers
    hidden, shortcuts = np.hsplit(last.weights / UNIT[:, None], [UNITS])
    actor = {
        "actor.0.weight": first.weights[:, :SENSED_SIZE],
        "actor.0.bias": first.bias,
        "actor.1.weight": second.weights,
        "actor.1.bias": second.bias,
        "actor.2.weight": hidden,
        "actor.2.bias": (last.bias - MIDDLE) / UNIT - GATE_BIAS,
        "actor.reflexes": shortcuts[REFLEX_OUTPUTS, REFLEX_SENSES] / REFLEX_SCALES,
    }
    return {key: np.array(array, np.float32) for key, array in actor.items()}
