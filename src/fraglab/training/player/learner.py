"""Gradient steps in PyTorch: DAgger (Ross et al. 2011) and PPO (Schulman et al. 2017)."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import scipy
import torch
from numpy.typing import NDArray
from torch.nn import functional

from fraglab.agents.actions import FULL_ACTION_SIZE
from fraglab.agents.senses.diary import Moment
from fraglab.agents.senses.layout import SENSED_SIZE, SENSES_SIZE
from fraglab.agents.senses.whims import WHIM_SCALE
from fraglab.agents.teacher import Teacher
from fraglab.matches.workers import usable_cores
from fraglab.training.player import wiring
from fraglab.training.player.rewards import DISCOUNT
from fraglab.training.player.rounds import Played
from fraglab.training.player.wiring import BUTTONS, CHOICES, KEYS, TURNS, Weights, numbered

# What the hands do shows at once, and what a choice was worth only later.
HANDS_DECAY, CHOICES_DECAY = 0.85, 0.95
IMITATION_RATE, IMITATION_BATCH = 2e-3, 512
RATE, CRITIC_RATE, BATCH = 1.5e-4, 5e-4, 2048
CLIP, LONGEST_GRADIENT = 0.2, 1.0
BUTTON_ENTROPY, CHOICE_ENTROPY = 0.002, 0.005
DOUBT = (0.02, 0.03, 0.002, 0.005)  # of the teacher's buttons, so that the pupil tries the other
SAMPLE = 256  # of a batch's rows, for the mean of its inputs
CORES_A_THREAD = 4  # the rest play

_AT = numbered(Moment)
_FIRST, _ACTION = int(_AT.senses.sensed.own.alive), int(_AT.action.controls.forward)
ALIVE, HAS_NEW_WHIMS = _FIRST, int(_AT.senses.has_new_whims)
SENSED, SENSES = slice(_FIRST, _FIRST + SENSED_SIZE), slice(_FIRST, _FIRST + SENSES_SIZE)
WHIMS = slice(SENSED.stop, SENSED.stop + FULL_ACTION_SIZE)
ACTION = slice(_ACTION, _ACTION + FULL_ACTION_SIZE)
KNOWN_TO_CRITIC = slice(0, SENSED.stop)  # the secrets too, but no whims
MOVES = slice(KEYS[0], TURNS[-1] + 1)
ADAM_PARTS = ("step", "exp_avg", "exp_avg_sq")

Tensor = Any


def new_critic(random: np.random.Generator) -> Weights:
    return wiring.dense_weights(random, "critic", KNOWN_TO_CRITIC.stop, 1)


@contextmanager
def sharing_the_cores() -> Iterator[int]:
    """Gives the number that are left for playing."""
    usual, threads = torch.get_num_threads(), max(usable_cores() // CORES_A_THREAD, 1)
    torch.set_num_threads(threads)
    try:
        yield max(usable_cores() - threads, 1)
    finally:
        torch.set_num_threads(usual)


class PlayerLearner:
    def __init__(self, weights: Weights) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._weights = {
            key: self._tensor(w).clone().requires_grad_() for key, w in weights.items()
        }
        self._parts = {
            part: [w for key, w in self._weights.items() if key.startswith(part)]
            for part in ("actor", "critic")
        }
        self._adams = {
            part: torch.optim.Adam(own, CRITIC_RATE, fused=True)
            for part, own in self._parts.items()
        }
        self._usual_inputs: dict[str, Tensor] = {}  # by layer, as of its latest batch
        self._middle, self._unit = self._tensor(wiring.MIDDLE), self._tensor(wiring.UNIT)
        self._gates, self._gate_bias = self._tensor(wiring.GATES), self._tensor(wiring.GATE_BIAS)
        self._reflexes = self._tensor(wiring.REFLEX_OUTPUTS), self._tensor(wiring.REFLEX_SENSES)
        self._reflex_scales = self._tensor(wiring.REFLEX_SCALES).float()

    def weights(self, part: str = "") -> Weights:
        own = self._weights.items()
        return {key: w.detach().cpu().numpy().copy() for key, w in own if key.startswith(part)}

    def momenta(self) -> Weights:
        return {
            f"{key}.{name}": value.cpu().numpy().copy()
            for key, weight in self._weights.items()
            for name, value in self._adam_of(key).state.get(weight, {}).items()
        }

    def restore_momenta(self, momenta: Mapping[str, NDArray[Any]]) -> None:
        for key, weight in self._weights.items():
            if f"{key}.step" in momenta:
                own = {name: self._tensor(momenta[f"{key}.{name}"]).clone() for name in ADAM_PARTS}
                self._adam_of(key).state[weight] = own

    def imitate(self, played: Played, random: np.random.Generator, pace: float) -> None:
        """The teacher says what it would have done. `pace` scales the learning rate."""
        rows = played.moments.reshape(-1, played.moments.shape[-1])
        taught = (self._tensor(Teacher()(rows[:, SENSES])) - self._middle) / self._unit
        moments, alive = self._tensor(rows), np.flatnonzero(rows[:, ALIVE])
        for batch in self._batches(random.permutation(alive), IMITATION_BATCH):
            loss = self._imitation_loss(self._outputs(moments[batch]), taught[batch])
            self._step("actor", loss, IMITATION_RATE * pace)

    def appraise(self, played: Played, random: np.random.Generator) -> Tensor:
        """Gives each decision's advantages (Schulman et al. 2016), and then improves the critic.

        They are for its hands and for its choices.
        """
        moments = self._tensor(played.moments).flatten(0, 1)
        with torch.no_grad():
            values = torch.cat([self._values(part) for part in moments.split(BATCH)])
        by_player = values.cpu().numpy().reshape(played.rewards.shape)
        surprises = played.rewards + DISCOUNT * np.roll(by_player, -1, axis=1) - by_player
        surprises[:, -1] = 0  # the match was only cut off there
        backwards = [
            scipy.signal.lfilter([1], [1, -DISCOUNT * decay], surprises[:, ::-1])
            for decay in (HANDS_DECAY, CHOICES_DECAY)
        ]
        advantages = self._tensor(np.stack(backwards, 2)[:, ::-1].astype(np.float32)).flatten(0, 1)
        returns = values + advantages[:, 1]
        # Neighbouring moments are much alike, so half of them teach the critic as much.
        for batch in self._batches(random.permutation(len(moments))[::2], BATCH // 2):
            loss = functional.mse_loss(self._values(moments[batch]), returns[batch])
            self._step("critic", loss, CRITIC_RATE)
        return advantages

    def reinforce(self, played: Played, random: np.random.Generator, pace: float) -> None:
        """One pass, since fresh play costs no more than a second would."""
        advantages, moments = self.appraise(played, random), self._tensor(played.moments)
        moments, alive = moments.flatten(0, 1), np.flatnonzero(played.moments[..., ALIVE])
        advantages = (advantages - advantages.mean(0)) / (advantages.std(0) + 1e-8)
        for batch in self._batches(random.permutation(alive), BATCH):
            self._step("actor", self._ppo_loss(moments[batch], advantages[batch]), RATE * pace)

    def _ppo_loss(self, moments: Tensor, advantages: Tensor) -> Tensor:
        drawn = (moments[:, ACTION] - self._middle) / self._unit
        chooses, then = moments[:, HAS_NEW_WHIMS], drawn - WHIM_SCALE * moments[:, WHIMS]
        likelihood, entropy = _log_likelihood(self._outputs(moments), drawn, chooses)
        ratio = (likelihood - _log_likelihood(then, drawn, chooses)[0]).clamp(max=2).exp()
        clipped = ratio.clamp(1 - CLIP, 1 + CLIP)
        return -(torch.minimum(ratio * advantages, clipped * advantages).sum(1) + entropy).mean()

    def _imitation_loss(self, outputs: Tensor, taught: Tensor) -> Tensor:
        most, doubt = 1 / self._unit[MOVES], self._tensor(np.array(DOUBT, np.float32))
        wanted = taught[:, MOVES].clamp(-most, most)
        is_beyond = (wanted.abs() == most) & (outputs[:, MOVES] / wanted > 1)  # which plays alike
        misses = functional.huber_loss(outputs[:, MOVES], wanted, reduction="none")
        chances = torch.where(taught[:, BUTTONS] > 0, 1 - doubt, doubt)
        return (
            (misses * ~is_beyond).sum() / len(outputs) / 2
            + functional.binary_cross_entropy_with_logits(outputs[:, BUTTONS], chances) * len(doubt)
            + sum(functional.cross_entropy(outputs[:, c], taught[:, c].softmax(1)) for c in CHOICES)
        )

    def _outputs(self, moments: Tensor) -> Tensor:
        """As `wiring.network_of` would give them, before their noise and their units."""
        sensed, gains = moments[:, SENSED], self._weights["actor.reflexes"] * self._reflex_scales
        direct = self._gates.index_put(self._reflexes, gains)
        return self._dense("actor", sensed) + functional.linear(sensed, direct, self._gate_bias)

    def _values(self, moments: Tensor) -> Tensor:
        return self._dense("critic", moments[:, KNOWN_TO_CRITIC])[:, 0]

    def _dense(self, part: str, values: Tensor) -> Tensor:
        for layer in (f"{part}.{number}" for number in range(3)):
            values = values if layer.endswith("0") else values.relu_()
            self._usual_inputs[layer] = values[:SAMPLE].detach().mean(0)
            values = functional.linear(values, *self._layer(layer))
        return values

    def _layer(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _step(self, part: str, loss: Tensor, rate: float) -> None:
        """As if each layer's inputs were centred. Else their mean would magnify a step's noise."""
        adam = self._adams[part]
        adam.param_groups[0]["lr"] = rate
        adam.zero_grad()
        loss.backward()
        own = [(*self._layer(n), x) for n, x in self._usual_inputs.items() if n.startswith(part)]
        with torch.no_grad():
            for weight, bias, usual in own:
                weight.grad.addr_(bias.grad, usual, alpha=-1)
                bias.addmv_(weight, usual)
            torch.nn.utils.clip_grad_norm_(self._parts[part], LONGEST_GRADIENT, foreach=True)
            adam.step()
            for weight, bias, usual in own:
                bias.addmv_(weight, usual, alpha=-1)

    def _adam_of(self, key: str) -> Any:
        return self._adams[key.partition(".")[0]]

    def _batches(self, rows: NDArray[Any], size: int) -> list[Tensor]:
        return list(self._tensor(rows.copy()).tensor_split(max(len(rows) // size, 1)))

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _log_likelihood(outputs: Tensor, drawn: Tensor, chooses: Tensor) -> tuple[Tensor, Tensor]:
    """Of what the hands and the choices `drawn` were, less a constant; and the entropy's bonus.

    A choice counts only at the decisions at which it `chooses` afresh.
    """
    logits, is_down = outputs[:, BUTTONS], drawn[:, BUTTONS] > 0
    normaliser = functional.softplus(logits)
    likelihood = (logits * is_down - normaliser).sum(1)
    likelihood = likelihood - (outputs[:, MOVES] - drawn[:, MOVES]).square().sum(1) / 2
    bonus = BUTTON_ENTROPY * (normaliser - logits * logits.sigmoid()).sum(1)
    rows = chooses.nonzero()[:, 0]
    choosing, chosen, of_choices, entropy = outputs[rows], drawn[rows], 0.0, 0.0
    for choice in CHOICES:
        # A closed choice's chance would be a subnormal number, on which processors crawl.
        logs = choosing[:, choice].log_softmax(1).clamp(min=-30)
        of_choices += logs.gather(1, chosen[:, choice].argmax(1, keepdim=True))[:, 0]
        entropy -= (logs.exp() * logs).sum(1)
    both = torch.stack([likelihood, torch.zeros_like(bonus).index_add(0, rows, of_choices)], 1)
    return both, bonus.index_add(0, rows, CHOICE_ENTROPY * entropy)
