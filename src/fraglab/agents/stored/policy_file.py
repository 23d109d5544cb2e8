"""Reading and writing a policy, in the format that its file's suffix names."""

from pathlib import Path

from fraglab.agents.actions import ActionsName
from fraglab.agents.network import Network
from fraglab.agents.observers.catalogue import Observer, find_observer
from fraglab.agents.observers.custom import CustomLook
from fraglab.agents.policy import PolicySpec
from fraglab.agents.stored.metadata import MAX_POLICY_BYTES, PolicyMetadata
from fraglab.agents.stored.onnx_file import decode_onnx, encode_onnx
from fraglab.agents.stored.onnx_layers import network_of
from fraglab.agents.stored.onnx_policy import OnnxPolicy
from fraglab.agents.stored.safetensors_file import NetworkMetadata, decode_network, encode_network
from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.files.reading import read_bytes

ONNX, SAFETENSORS = ".onnx", ".safetensors"
PICKLES = (".pt", ".pth", ".pkl", ".ckpt", ".zip")

_EXPORT_IT = "Those can run code, so fraglab opens none. Export the policy to ONNX or safetensors."
_IMPOSTORS = {  # by their first bytes
    b"version https://git-lfs": "is only a Git LFS pointer. Fetch the file with 'git lfs pull'.",
    b"PK\3\4": f"is an archive, as PyTorch and Stable-Baselines3 save them. {_EXPORT_IT}",
}


def is_policy_file(path: Path) -> bool:
    """Or whether it was meant as one."""
    return path.suffix.lower() in (ONNX, SAFETENSORS, *PICKLES)


def read_policy(
    path: Path, observer: Observer | None = None, actions: ActionsName | None = None
) -> PolicySpec:
    """`observer` and `actions` take the place of those that the file names."""
    suffix = path.suffix.lower()
    if suffix in PICKLES:
        raise UserError(f"{path} is a pickle, by its name. {_EXPORT_IT}")
    if suffix not in (ONNX, SAFETENSORS):
        raise UserError(f"{path} is no policy: those end in {ONNX} or {SAFETENSORS}.")
    if not (data := read_bytes(path, MAX_POLICY_BYTES)):
        raise UserError(f"{path} is empty.")
    for start, verdict in _IMPOSTORS.items():
        if data.startswith(start):
            raise UserError(f"{path} {verdict}")
    act, metadata = decode_onnx(data, path) if suffix == ONNX else decode_network(data, path)
    try:
        observer = observer or find_observer(metadata.observer)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    actions = actions or metadata.actions
    if isinstance(act, OnnxPolicy):
        act.try_out(observer, actions)
    outlook = metadata.outlook if isinstance(metadata, NetworkMetadata) else None
    return PolicySpec(
        str(path), act, observer, metadata.limits, metadata.frame_skip, actions, outlook=outlook
    )


def suffix_for(policy: PolicySpec) -> str | None:
    """Of the file that holds it as it is. None can hold a function, be it only the observer."""
    if isinstance(policy.observer.look, CustomLook):
        return None
    return {OnnxPolicy: ONNX, Network: SAFETENSORS}.get(type(policy.act))


def write_policy(path: Path, policy: PolicySpec) -> None:
    data = _encoded(policy, path.suffix.lower())
    if len(data) > MAX_POLICY_BYTES:
        raise UserError(f"{policy.name} is too large: a file may have {MAX_POLICY_BYTES >> 20} MB.")
    with atomic_write(path) as file:
        file.write(data)


def _encoded(policy: PolicySpec, suffix: str) -> bytes:
    if not (own := suffix_for(policy)):
        raise UserError(f"{policy.name} acts or observes by a function, which no file can hold.")
    metadata = PolicyMetadata(
        observer=policy.observer.name,
        actions=policy.actions,
        limits=policy.limits,
        frame_skip=policy.frame_skip,
    )
    match policy.act, suffix:
        case OnnxPolicy() as graph, ".onnx":
            return encode_onnx(graph, metadata)
        case OnnxPolicy() as graph, ".safetensors":
            return encode_network(network_of(graph, policy.name), metadata)
        case Network() as network, ".safetensors":
            return encode_network(network, metadata, policy.outlook)
    raise UserError(f"To save {policy.name}, give a name that ends in {own}.")
