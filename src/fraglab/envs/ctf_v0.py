"""PettingZoo's capture the flag: `ctf_v0.parallel_env(**options)`."""

from fraglab.envs.ctf.parallel import CtfParallelEnv as parallel_env  # noqa: N813

__all__ = ["parallel_env"]
