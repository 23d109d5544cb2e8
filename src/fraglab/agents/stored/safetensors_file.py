"""A Network as a .safetensors file, laid out as PyTorch's state dict of an nn.Sequential."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from fraglab.agents.network import ACTIVATIONS, Layer, Network
from fraglab.agents.outlook import Outlook, probed_places
from fraglab.agents.stored.metadata import FORMAT_VERSION, PREFIX, PolicyMetadata, parse_metadata
from fraglab.errors import UserError
from fraglab.files.documents import parse_json

# Packed for the compiled step, a network with shortcuts takes the square of its units.
MAX_LAYERS, MAX_UNITS = 100, 16_384

_FLOATS = {"F16": "<f2", "F32": "<f4", "F64": "<f8"}
_TENSOR_NAME = re.compile(r"(?:(?P<stem>.*\D|)(?P<number>\d{1,9})\.)?(?P<part>weight|bias)")

Tensors = dict[str, NDArray[Any]]


def _words(text: Any) -> Any:
    return re.findall(r"[^\s,]+", text.lower()) if isinstance(text, str) else text


def _from_json(text: Any) -> Any:
    return (
        parse_json(text.encode(), f"A policy's '{PREFIX}outlook'")
        if isinstance(text, str)
        else text
    )


class NetworkMetadata(PolicyMetadata):
    activations: Annotated[list[str], BeforeValidator(_words)] = Field(default=[])
    shortcuts: Annotated[list[int], BeforeValidator(_words)] = Field(default=[])
    recurrent: Annotated[list[int], BeforeValidator(_words)] = Field(default=[])
    # As text, so that the tensors are still a state dict.
    outlook: Annotated[Outlook | None, BeforeValidator(_from_json)] = None


def encode_network(
    network: Network, metadata: PolicyMetadata, outlook: Outlook | None = None
) -> bytes:
    _check_size(network, "The network")
    layers = dict(enumerate(network.layers))
    whole = NetworkMetadata(
        **metadata.model_dump(exclude={"format_version"}),
        format_version=FORMAT_VERSION if outlook else 1,
        outlook=outlook,
        activations=[layer.activation for layer in network.layers],
        shortcuts=[number for number, layer in layers.items() if layer.shortcuts],
        recurrent=[number for number, layer in layers.items() if layer.recurrent],
    )
    tensors = {
        f"{number}.{part}": np.ascontiguousarray(array)
        for number, layer in layers.items()
        for part, array in (("weight", layer.weights), ("bias", layer.bias))
    }
    return safetensors.numpy.save(tensors, whole.as_text())


def decode_network(data: bytes, path: Path) -> tuple[Network, NetworkMetadata]:
    try:
        tensors = safetensors.deserialize(data)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise UserError(f"{path} is damaged, cut short or no safetensors file: {error}.") from error
    # The library gives the metadata only of a file that it opens itself.
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    metadata = parse_metadata(NetworkMetadata, header.get("__metadata__") or {}, str(path))
    try:
        network = _network(_by_layer(dict(tensors)), metadata)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    _check_size(network, str(path))
    for _, probe in metadata.outlook or ():
        if probe and len(probe.weights) != len(probed_places(network)):
            raise UserError(
                f"{path} has the outlook of another network. Save it without '{PREFIX}outlook'."
            )
    return network, metadata


def _by_layer(tensors: Mapping[str, Mapping[str, Any]]) -> dict[int, Tensors]:
    """A file keeps no order, so the layers' numbers must give it."""
    layers: dict[int, Tensors] = {}
    stems = set()
    for name in sorted(tensors):
        parts = _TENSOR_NAME.fullmatch(name)
        stems.add(parts and parts["stem"])
        layer = layers.setdefault(int(parts["number"] or 0), {}) if parts else {}
        if not parts or len(stems) > 1 or parts["part"] in layer:
            raise UserError(
                f"The tensor {name!r:.80} has no place in a row of dense layers. Their names may "
                "differ only in a number, as 0.weight, 0.bias and 2.weight do. "
                "Export any other network to ONNX."
            )
        layer[parts["part"]] = _floats(name, tensors[name])
    return dict(sorted(layers.items()))


def _floats(name: str, tensor: Mapping[str, Any]) -> NDArray[Any]:
    kind, shape = tensor["dtype"], tensor["shape"]
    if kind not in (*_FLOATS, "BF16") or len(shape) > 2 or 0 in shape:
        raise UserError(
            f"The tensor {name!r:.80} is {kind} in the shape {shape!r:.60}. A dense layer has "
            "a matrix and a vector of float16, bfloat16, float32 or float64."
        )
    if kind == "BF16":  # the upper half of a float32, for which NumPy has no type
        bits: NDArray[Any] = np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16
        return bits.view("<f4").reshape(shape)
    return np.frombuffer(tensor["data"], _FLOATS[kind]).reshape(shape)


def _network(layers: Mapping[int, Tensors], metadata: NetworkMetadata) -> Network:
    if not layers:
        raise UserError("It holds no tensors.")
    if len(metadata.activations) != len(layers):
        example = ",".join(["relu"] * (min(len(layers), MAX_LAYERS) - 1) + ["linear"])
        raise UserError(
            f"Weights do not tell their activations, so it must name one for each of its "
            f"{len(layers)} layers ({', '.join(ACTIVATIONS)}). Save it as in\n"
            f'save_file(model.state_dict(), path, {{"{PREFIX}activations": "{example}"}})'
        )
    weighted = {number for number, tensors in layers.items() if "weight" in tensors}
    if missing := {*layers, *metadata.shortcuts, *metadata.recurrent} - weighted:
        raise UserError(f"It has no weights for the layer numbered {min(missing)}.")
    return Network(
        [
            Layer(
                tensors["weight"],
                tensors.get("bias"),
                activation,
                shortcuts=number in metadata.shortcuts,
                recurrent=number in metadata.recurrent,
            )
            for (number, tensors), activation in zip(
                layers.items(), metadata.activations, strict=True
            )
        ]
    )


def _check_size(network: Network, name: str) -> None:
    if len(network.layers) > MAX_LAYERS or sum(each.units for each in network.layers) > MAX_UNITS:
        raise UserError(
            f"{name} is too large: a stored network may have {MAX_LAYERS} layers, and "
            f"{MAX_UNITS:,} units in all."
        )
