"""Environments for reinforcement learning, described in docs/environments.md.

Importing this registers `fraglab/Ctf-v0` and `fraglab/Room-v0` with Gymnasium. `ctf_v0` has
PettingZoo's. Every other module here is private.
"""

import gymnasium

for _name, _module in (("Ctf", "ctf"), ("Room", "room")):
    gymnasium.register(
        f"fraglab/{_name}-v0",
        entry_point=f"fraglab.envs.{_module}.gym:{_name}Env",
        vector_entry_point=f"fraglab.envs.{_module}.gym:{_name}VectorEnv",
    )
