"""Stable-Baselines3's PPO learns to aim in the vision room. It needs the extra 'train'."""

import gymnasium
import numpy as np
from gymnasium.wrappers import FrameStackObservation, TransformObservation
from scipy import stats
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

import fraglab.envs  # noqa: F401, for it registers the environments

STEPS, ENVS, FRAME_SKIP, TEST_EPISODES = 400_000, 16, 4, 50


def contrast(retina: np.ndarray) -> np.ndarray:
    """The enemy is what differs from the rest of its row."""
    rows = retina.reshape(2, -1)
    return 4 * (rows - np.median(rows, axis=1, keepdims=True)).ravel()


def make_env() -> gymnasium.Env:
    env = gymnasium.make("fraglab/Room-v0", frame_skip=FRAME_SKIP)
    space = gymnasium.spaces.Box(-4, 4, (28,))
    return FrameStackObservation(TransformObservation(env, contrast, space), 2)


def test(name: str, policy) -> None:
    env, kills = make_env(), []
    for episode in range(TEST_EPISODES):
        (seen, info), is_over = env.reset(seed=1_000_000 + episode), False
        while not is_over:
            seen, _, _, is_over, info = env.step(policy(seen))
        kills.append(info["kills"])
    low, high = stats.ttest_1samp(kills, 0).confidence_interval()
    print(f"{name}: {np.mean(kills):.1f} kills an episode (95% interval {low:.1f} to {high:.1f})")


def train(steps: int) -> PPO:
    envs = DummyVecEnv([make_env] * ENVS)
    return PPO("MlpPolicy", envs, n_steps=256, batch_size=512, gamma=0.95, seed=1).learn(steps)


if __name__ == "__main__":
    model = train(STEPS)
    model.action_space.seed(1)
    test("Random", lambda seen: model.action_space.sample())
    test("PPO", lambda seen: model.predict(seen, deterministic=True)[0])
