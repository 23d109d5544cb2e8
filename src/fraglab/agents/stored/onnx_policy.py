"""An ONNX graph as a policy, which onnxruntime runs on the thread that calls it."""

import hashlib
import re
import threading
from functools import cache, cached_property, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fraglab.agents.actions import ActionsName
from fraglab.agents.observers.catalogue import Observer
from fraglab.agents.policy import check_sizes, refuse_parts
from fraglab.errors import UserError
from fraglab.extras import from_extra

MAX_WORKING_BYTES = 1 << 30  # of all the graphs in a process
MAX_FIXED_BATCH = 1024
TRIAL_SECONDS = 5

_INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(float16)": np.float16,
    "tensor(uint8)": np.uint8,
}
_FATAL_ONLY = 4  # a level of logging. The rest comes as exceptions


def onnx_library(name: str = "onnx") -> ModuleType:
    return from_extra("onnx", name, "An ONNX policy")


class Port(NamedTuple):
    name: str
    type: str
    shape: list[Any]  # with a name, or None, for a size that is free


class OnnxPolicy:
    """Any number of threads may call it at once."""

    def __init__(self, data: bytes, name: str) -> None:
        """`data` is a model that `decode_onnx` has passed."""
        self._data, self._name, runtime = data, name, onnx_library("onnxruntime")
        try:
            self._session = _session(runtime, data)
            inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
            inputs = [Port(each.name, each.type, each.shape) for each in inputs]
            self._output = Port(outputs[0].name, outputs[0].type, outputs[0].shape)
        except Exception as error:  # onnxruntime's have no base of their own
            raise UserError(f"{name} is damaged, or too new: {_cause(error)}") from error
        if len(inputs) != 1 or inputs[0].type not in _INPUT_TYPES or len(inputs[0].shape) == 1:
            takes = " and ".join(f"{each.type} {each.shape}" for each in inputs) or "nothing"
            raise UserError(
                f"{name} takes {takes:.200}. A policy has one input: floats in the shape "
                "(batch, observation)."
            )
        (self._input,) = inputs
        batch = next(iter(self._input.shape), None)
        self._fixed_batch = batch if isinstance(batch, int) else 0
        if self._fixed_batch > MAX_FIXED_BATCH:
            raise UserError(f"{name} has a batch fixed at {batch:,}, over {MAX_FIXED_BATCH:,}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxPolicy, (self._data, self._name)

    def __call__(self, observations: NDArray[Any], run_options: Any = None) -> NDArray[Any]:
        rows = np.asarray(observations, _INPUT_TYPES[self._input.type])
        size = self._fixed_batch or len(rows)
        if len(rows) == size:
            return self._run(rows, run_options)
        shape = (size, *rows.shape[1:])
        batches = (np.resize(rows[at : at + size], shape) for at in range(0, len(rows), size))
        return np.concatenate([self._run(batch, run_options) for batch in batches])[: len(rows)]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._data).hexdigest()

    def model(self) -> Any:
        return onnx_library().load_model_from_string(self._data)

    def try_out(self, observer: Observer, action_set: ActionsName) -> None:
        """On made-up observations, so that most of what can go wrong does so before a match."""
        refuse_parts(self._name, observer)
        takes = tuple(self._input.shape[1:])
        if takes and all(isinstance(size, int) for size in takes) and takes != observer.shape:
            check_sizes(self._name, observer, action_set, takes, tuple(self._output.shape[1:]))
        run_options = onnx_library("onnxruntime").RunOptions()
        timer = threading.Timer(TRIAL_SECONDS, setattr, (run_options, "terminate", True))
        timer.start()
        try:
            actions = self(np.random.default_rng(0).random((2, *observer.shape)), run_options)
        finally:
            timer.cancel()
        check_sizes(self._name, observer, action_set, observer.shape, actions.shape[1:] or (1,))
        if np.isnan(actions).any():
            raise UserError(f"The policy {self._name} gave a NaN.")

    def _run(self, rows: NDArray[Any], run_options: Any) -> NDArray[Any]:
        try:
            feed = {self._input.name: rows}
            (actions,) = self._session.run([self._output.name], feed, run_options)
        except Exception as error:
            cause = f"failed: {_cause(error)}"
            if run_options and run_options.terminate:
                cause = f"takes over {TRIAL_SECONDS} seconds to decide."
            raise UserError(f"The policy {self._name} {cause}") from error
        is_numbers = isinstance(actions, np.ndarray) and actions.dtype.kind in "fiub"
        if not is_numbers or actions.shape[:1] != rows.shape[:1]:
            raise UserError(
                f"The first output of {self._name} should be numbers in the shape "
                f"({len(rows)}, actions), not {getattr(actions, 'shape', 'a list')}."
            )
        return np.asarray(actions)


def _cause(error: Exception) -> str:
    """Without the place in onnxruntime's own source."""
    return re.sub(r"\S+\.(cc|h):\d+ [^(]*\([^)]*\) ", "", str(error)[:2000]).strip()[:500]


@lru_cache(maxsize=8)  # a worker is sent the model with every match
def _session(runtime: ModuleType, data: bytes) -> Any:
    _share_bounded_memory(runtime)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return runtime.InferenceSession(
        data,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["ConstantFolding"],  # which would run nodes outside both limits
        read_config_from_model=False,
        enable_fallback=False,
    )


@cache
def _share_bounded_memory(runtime: ModuleType) -> None:
    kind, use = runtime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, runtime.OrtMemType.DEFAULT
    runtime.create_and_register_allocator(
        runtime.OrtMemoryInfo("Cpu", kind, 0, use),
        runtime.OrtArenaCfg({"max_mem": MAX_WORKING_BYTES}),
    )
