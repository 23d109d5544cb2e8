"""ONNX graphs as policies: as exporters write them, and as nobody should."""

import os
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from fraglab import Policy, UserError
from fraglab.agents.stored import onnx_policy
from tests.support.graphs import OPSET, dense_model, model_of, node, saved, saved_in_two, value
from tests.support.policies import in_numpy, random_network

OBSERVATIONS = np.random.default_rng(1).uniform(-1, 1, (5, 123)).astype(np.float32)
NETWORK = random_network((123, 32, 16), "tanh")
ACTIONS = pytest.approx(in_numpy(NETWORK)(OBSERVATIONS), abs=1e-4)
WEIGHTS = {"w": np.zeros((123, 16), np.float32)}
PRODUCT = node("MatMul", ["x", "w"], ["y"])


def refusal(path):
    with pytest.raises(UserError) as refused:
        Policy(path)
    assert path.name in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize("batch", ["batch", None, 1, 2, 64])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_any_batch_and_float_give_the_same_actions(batch, kind, tmp_path):
    model = dense_model(NETWORK, batch, kind)
    model.graph.output.append(value("sum0", (batch, 32), kind))
    assert Policy(saved_in_two(model, tmp_path / "p.onnx"))(OBSERVATIONS) == ACTIONS


def test_a_graph_plays_with_the_versions_that_onnx_gives_by_default(tmp_path):
    """They are its newest, which onnxruntime may not have reached."""
    path = saved(helper.make_model(dense_model(NETWORK).graph), tmp_path / "p.onnx")
    assert Policy(path)(OBSERVATIONS) == ACTIONS


def test_an_opset_is_lowered_no_further_than_to_its_newest_operator(tmp_path):
    """RMSNormalization came with opset 23."""
    nodes = [node("MatMul", ["x", "w"], ["sums"]), node("RMSNormalization", ["sums", "s"], ["y"])]
    constants = {"w": np.ones((123, 16), np.float32), "s": np.full(16, 0.5, np.float32)}
    path = saved(helper.make_model(model_of(nodes, constants).graph), tmp_path / "p.onnx")
    assert Policy(path)(np.ones((2, 123))) == pytest.approx(np.full((2, 16), 0.5))


def test_it_is_saved_and_sent_whole_with_its_options(tmp_path):
    model = dense_model(NETWORK)
    helper.set_model_props(model, {"author": "me"})
    Policy(saved_in_two(model, tmp_path / "p.onnx"), limits="average").save(tmp_path / "q.onnx")
    (tmp_path / "p.onnx.data").unlink()
    policy = pickle.loads(pickle.dumps(Policy(tmp_path / "q.onnx")))
    assert (policy.limits, policy(OBSERVATIONS)) == ("average", ACTIONS)
    kept = {entry.key: entry.value for entry in onnx.load(tmp_path / "q.onnx").metadata_props}
    assert (kept["author"], kept["fraglab.limits"]) == ("me", "average")


@pytest.mark.parametrize("observer", ["pixels", "camera:320x240"])
def test_a_graph_of_pixels_remembers_its_observer(observer, tmp_path):
    nodes = [
        node("Cast", ["x"], ["floats"], to=onnx.TensorProto.FLOAT),
        node("ReduceMax", ["floats", "axes"], ["brightest"], keepdims=0),
        node("MatMul", ["brightest", "w"], ["y"]),
    ]
    constants = {"axes": [1, 2], "w": np.ones((3, 16), np.float32)}
    model = model_of(nodes, constants, [value("x", ("batch", 240, 320, 3), np.uint8)])
    path = saved(model, tmp_path / "p.onnx")
    assert "observer=" in refusal(path)
    with pytest.raises(UserError, match=r"has one input.*a dict of screen, depth"):
        Policy(path, observer="camera:320x240,depth")
    Policy(path, observer=observer).save(path)
    assert Policy(path)(np.full((1, 240, 320, 3), 200)).tolist() == [[600] * 16]


def test_threads_that_share_one_get_their_own_answers(tmp_path):
    policy = Policy(saved(dense_model(NETWORK), tmp_path / "p.onnx"))
    batches = [OBSERVATIONS * scale for scale in np.linspace(-1, 1, 400)]
    with ThreadPoolExecutor(8) as threads:
        assert np.array_equal(list(threads.map(policy, batches)), list(map(policy, batches)))


def test_only_a_row_of_dense_layers_becomes_a_network(tmp_path):
    network = tmp_path / "p.safetensors"
    Policy(saved(dense_model(NETWORK), tmp_path / "p.onnx"), frame_skip=2).save(network)
    assert (Policy(network).frame_skip, Policy(network)(OBSERVATIONS)) == (2, ACTIONS)
    weights = {"w": np.ones((123, 16), np.float32), "least": np.float32(0)}
    for last, cause in (
        (node("Elu", ["sum"], ["y"]), "It has 'Elu'"),
        (node("Clip", ["sum", "least"], ["y"]), "other actions than the whole graph"),
    ):
        model = model_of([node("MatMul", ["x", "w"], ["sum"]), last], weights)
        with pytest.raises(UserError, match=cause):
            Policy(saved(model, tmp_path / "p.onnx")).save(network)


def branch(name, *nodes):
    return helper.make_graph(nodes, name, [], [value(nodes[-1].output[0], None)])


def function(name, *nodes):
    opsets = [OPSET, helper.make_opsetid("mine", 1)]
    return helper.make_function("mine", name, ["a"], ["b"], nodes, opsets)


def call(name, source, target):
    return node(name, [source], [target], domain="mine")


def with_weights_in(location, place, **extent):
    """A model whose weights are in another file, and are named at some `place` in it."""
    tensor = numpy_helper.from_array(WEIGHTS["w"], "w")
    onnx.external_data_helper.set_external_data(tensor, location, **extent)
    tensor.ClearField("raw_data")
    if place == "initializer":
        model = model_of([PRODUCT])
        model.graph.initializer.append(tensor)
        return model
    if place == "subgraph":
        branches = {
            key: branch(key, node("Constant", [], [key], value=tensor))
            for key in ("then_branch", "else_branch")
        }
        return model_of([node("If", ["yes"], ["w"], **branches), PRODUCT], {"yes": True})
    body = node("Constant", [], ["w"], value=tensor), node("MatMul", ["a", "w"], ["b"])
    return model_of([call("f", "x", "y")], functions=[function("f", *body)])


@pytest.mark.parametrize("place", ["initializer", "subgraph", "function"])
def test_weights_are_read_only_from_a_plain_file_beside_the_model(place, tmp_path, monkeypatch):
    (folder := tmp_path / "model").mkdir()
    monkeypatch.chdir(tmp_path)
    for path in (outside := tmp_path / "outside", tmp_path / "linked", folder / "beside"):
        path.write_bytes(np.ones((123, 16), np.float32).tobytes())
    (folder / "soft").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    (folder / "hard").hardlink_to(tmp_path / "linked")
    (folder / "near").symlink_to("beside")
    os.mkfifo(folder / "pipe")
    for location in ("beside", "./beside", "near"):
        policy = Policy(saved(with_weights_in(location, place), folder / "p.onnx"))
        assert policy(np.ones((1, 123))).tolist() == [[123] * 16]
    for cause, locations in {
        "only a file beside it": ["../outside", "..\\outside", str(outside), "up/outside", ".."],
        "a link, or no plain file": ["soft", "hard", "pipe", "up"],
        "must lie beside it: No such file": ["outside"],
    }.items():
        for location in locations:
            assert cause in refusal(saved(with_weights_in(location, place), folder / "p.onnx"))


def test_a_second_file_that_is_cut_short_or_too_large_is_refused(tmp_path):
    path = saved_in_two(dense_model(NETWORK), tmp_path / "p.onnx")
    os.truncate(tmp_path / "p.onnx.data", 1000)
    assert "'p.onnx.data' is cut short" in refusal(path)
    os.truncate(tmp_path / "p.onnx.data", 40 << 20)
    model = with_weights_in("p.onnx.data", "subgraph")  # which takes it in twice
    assert "64 MB in all" in refusal(saved(model, path))


def doubling(depth):
    return [function("f0", node("Relu", ["a"], ["b"]))] + [
        function(f"f{n + 1}", call(f"f{n}", "a", "c"), call(f"f{n}", "c", "b"))
        for n in range(depth)
    ]


def after(*nodes, **constants):
    """The nodes make `extra`, which is added to the actions."""
    last = [
        node("ReduceSum", ["extra"], ["total"], keepdims=0),
        node("MatMul", ["x", "w"], ["sum"]),
        node("Add", ["sum", "total"], ["y"]),
    ]
    return model_of([*nodes, *last], WEIGHTS | constants)


SPARSE = helper.make_sparse_tensor(
    numpy_helper.from_array(np.ones(1, np.float32)), numpy_helper.from_array(np.array([0])), [99]
)
WRONG = {
    "takes 100 inputs and gives 16 outputs": dense_model(random_network((100, 16))),
    "takes 123 inputs and gives 4 outputs": dense_model(random_network((123, 4))),
    "A policy has one input": model_of([PRODUCT], inputs=[value("x"), value("w", (123, 16))]),
    "tensor(float) [123]": model_of([PRODUCT], WEIGHTS, [value("x", (123,))]),
    "fixed at 1,000,000": dense_model(NETWORK, 1_000_000),
    "in the shape (2, actions), not ()": model_of([node("ReduceSum", ["x"], ["y"], keepdims=0)]),
    "gave a NaN": model_of([PRODUCT], {"w": WEIGHTS["w"] * np.nan}),
    "failed: ": after(node("Reshape", ["x", "shape"], ["extra"]), shape=[7, -1]),
    "damaged, or too new": model_of([node("Levitate", ["x"], ["y"])]),
    "'com.microsoft.Gelu'": model_of([node("Gelu", ["x"], ["y"], domain="com.microsoft")]),
    "has a Loop": model_of([node("Loop", ["", ""], ["y"], body=branch("body", PRODUCT))]),
    "10,000 nodes": model_of([call("f14", "x", "y")], functions=doubling(14)),
    "may have 10,000": model_of(
        [call("f", "x", "y")], functions=[function("f", call("f", "a", "b"))]
    ),
    "text or sparse": after(node("Constant", [], ["extra"], sparse_value=SPARSE)),
    "only dense numbers": model_of([node("Constant", [], ["y"], value_string="text")]),
    "memory": after(node("ConstantOfShape", ["shape"], ["extra"]), shape=[1100 << 18]),
}


@pytest.mark.parametrize("cause", WRONG)
def test_a_graph_that_is_wrong_is_refused_as_it_is_opened(cause, tmp_path):
    assert cause in refusal(saved(WRONG[cause], tmp_path / "p.onnx"))


def test_a_graph_that_is_too_slow_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_policy, "TRIAL_SECONDS", 0.01)
    names = [*(f"m{n}" for n in range(300)), "extra"]
    products = [node("MatMul", [a, a], [b]) for a, b in pairwise(names)]
    model = after(node("ConstantOfShape", ["shape"], ["m0"]), *products, shape=[1000, 1000])
    assert "takes over 0.01 seconds" in refusal(saved(model, tmp_path / "p.onnx"))


def test_a_graph_that_draws_at_random_is_warned_of(tmp_path, caplog):
    Policy(saved(after(node("RandomNormalLike", ["x"], ["extra"])), tmp_path / "p.onnx"))
    assert "a seed will not give the same match twice" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(("dynamo", "learner"), [(True, None), (False, "PPO"), (False, "SAC")])
def test_what_pytorch_exports_acts_as_in_pytorch(dynamo, learner, tmp_path, training_libraries):
    import gymnasium
    import stable_baselines3
    import torch

    class Spaces(gymnasium.Env):
        observation_space = gymnasium.spaces.Box(-1, 1, (123,))
        action_space = gymnasium.spaces.Box(-1, 1, (16,))

    class Deterministic(torch.nn.Sequential):
        def forward(self, observations):
            return self[0](observations, deterministic=True)

    torch.manual_seed(0)
    layers = torch.nn.Linear(123, 32), torch.nn.Tanh(), torch.nn.Linear(32, 16)
    module = torch.nn.Sequential(*layers).eval()
    wanted = module(torch.from_numpy(OBSERVATIONS)).detach().numpy()
    if learner:
        model = getattr(stable_baselines3, learner)("MlpPolicy", Spaces())
        module = Deterministic(getattr(model.policy, "actor", model.policy))
        wanted, _ = model.predict(OBSERVATIONS, deterministic=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(module, (torch.zeros(1, 123),), tmp_path / "p.onnx", dynamo=dynamo)
    assert (tmp_path / "p.onnx.data").exists() == dynamo
    Policy(tmp_path / "p.onnx").save(tmp_path / "p.safetensors")
    for name in ("p.onnx", "p.safetensors"):
        assert Policy(tmp_path / name)(OBSERVATIONS) == pytest.approx(wanted, abs=1e-5)
