"""Networks in .safetensors files, ours and other people's."""

import json

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from fraglab import Layer, Network, Policy, UserError
from fraglab.agents.built_in import LEARNED
from tests.support.policies import in_numpy, random_network

OBSERVATIONS = np.random.default_rng(1).uniform(-1, 1, (5, 123)).astype(np.float32)
LINEAR = {"fraglab.activations": "linear"}
ONE_LAYER = {"0.weight": np.zeros((16, 123), np.float32)}


def test_a_saved_policy_keeps_its_layers_and_its_options(tmp_path):
    random = np.random.default_rng(0)
    first = Layer(random.normal(size=(9, 123 + 9)), random.normal(size=9), "tanh", recurrent=True)
    network = Network([first, Layer(random.normal(size=(16, 9 + 123)), shortcuts=True)])
    Policy(network, limits="expert", frame_skip=3).save(path := tmp_path / "p.safetensors")
    policy = Policy(path)
    assert (policy.observer, policy.limits, policy.frame_skip) == ("vector-v0", "expert", 3)
    assert np.array_equal(policy(OBSERVATIONS), network(OBSERVATIONS))
    assert Policy(path, limits="none").limits == "none"
    assert safe_open(path, "numpy").metadata() == {
        "fraglab.format_version": "1",
        "fraglab.observer": "vector-v0",
        "fraglab.actions": "controls-v0",
        "fraglab.limits": "expert",
        "fraglab.frame_skip": "3",
        "fraglab.activations": "tanh,linear",
        "fraglab.shortcuts": "1",
        "fraglab.recurrent": "0",
    }


def test_an_outlook_is_kept_beside_the_tensors_and_only_for_its_own_network(tmp_path):
    Policy("learned", limits="none").save(path := tmp_path / "p.safetensors")
    assert Policy(path)._policy.outlook == LEARNED.outlook
    stored = safe_open(path, "numpy")
    assert {name.partition(".")[2] for name in stored.keys()} == {"weight", "bias"}  # noqa: SIM118
    assert stored.metadata()["fraglab.format_version"] == "2"
    for outlook, cause in (
        (stored.metadata()["fraglab.outlook"], "the outlook of another network"),
        ('{"frags": {', "outlook.*JSON"),
        ('{"frags": {"weights": [NaN], "bias": 0, "explained": 0}}', "outlook"),
    ):
        save_file(ONE_LAYER, path, LINEAR | {"fraglab.outlook": outlook})
        with pytest.raises(UserError, match=cause):
            Policy(path)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("name", ["{}", "net.{}", "fc{}"])
def test_a_state_dict_opens_with_its_layers_in_the_order_of_their_numbers(name, kind, tmp_path):
    network = random_network((123, 8, 8, 16))
    tensors = {
        f"{name.format(number)}.{part}": array.astype(kind)
        for number, layer in zip((2, 9, 10), network.layers, strict=True)
        for part, array in (("weight", layer.weights), ("bias", layer.bias))
    }
    metadata = {"format": "pt", "Fraglab.Activations": "ReLU, ReLU, Linear"}
    save_file(tensors, path := tmp_path / "P.SAFETENSORS", metadata)
    assert Policy(path)(OBSERVATIONS) == pytest.approx(in_numpy(network)(OBSERVATIONS), abs=0.02)


def test_bfloat16_is_the_upper_half_of_a_float(tmp_path):
    weights = np.zeros((16, 123), "<u2")
    weights[0, :2] = 0x3FC0, 0xC040  # 1.5 and -3
    tensor = {"dtype": "BF16", "shape": weights.shape, "data_offsets": [0, weights.nbytes]}
    header = json.dumps({"__metadata__": LINEAR, "weight": tensor}).encode()
    path = tmp_path / "p.safetensors"
    path.write_bytes(len(header).to_bytes(8, "little") + header + weights.tobytes())
    assert Policy(path)(np.eye(123)[:2])[:, 0].tolist() == [1.5, -3]


@pytest.mark.parametrize(
    ("tensors", "metadata", "cause"),
    [
        ({"2.weight": np.zeros((16, 16))}, None, '{"fraglab.activations": "relu,linear"}'),
        ({}, {"fraglab.activations": "gelu"}, "not 'gelu'"),
        ({}, LINEAR | {"fraglab.limit": "expert"}, "Did you mean 'limits'"),
        ({}, LINEAR | {"fraglab.frame_skip": "0"}, "'frame_skip' should be greater"),
        ({}, LINEAR | {"fraglab.observer": "vector-v9"}, "no observer 'vector-v9'"),
        ({}, LINEAR | {"fraglab.actions": "keys-v3"}, "'actions' should be 'controls-v0'"),
        ({}, LINEAR | {"fraglab.format_version": "3", "fraglab.new": ""}, "Upgrade fraglab"),
        ({}, LINEAR | {"fraglab.recurrent": "4"}, "no weights for the layer numbered 4"),
        ({"log_std": np.zeros(16)}, LINEAR, "'log_std' has no place"),
        ({"value.0.weight": np.zeros((1, 123))}, LINEAR, "'value.0.weight' has no place"),
        ({"0.weight": np.zeros((16, 100))}, LINEAR, "takes 100 inputs and gives 16 outputs"),
        ({"0.weight": np.zeros((16, 123), np.int8)}, LINEAR, "is I8"),
        ({"0.weight": np.full((16, 123), np.nan)}, LINEAR, "hold a NaN"),
        ({"0.weight": np.zeros((16_385, 1))}, LINEAR, "16,384 units in all"),
    ],
)
def test_a_file_that_is_wrong_is_refused_with_its_cause(tensors, metadata, cause, tmp_path):
    save_file(ONE_LAYER | tensors, path := tmp_path / "p.safetensors", metadata)
    with pytest.raises(UserError) as refusal:
        Policy(path)
    assert cause in str(refusal.value) and "p.safetensors" in str(refusal.value)
