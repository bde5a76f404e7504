"""Writing a PyTorch model as a file that cardlab plays by itself."""

import copy
import inspect
import json
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._encoding import encoding
from ._vector import Step, Unit, VectorEnv

FORMAT, KEY = 1, "cardlab"
TOLERANCE = 1e-4
UNITS: list[Unit] = ["hand", "game"]


def save_network(model: Any, path: str | os.PathLike[str], *, game: str) -> None:  # noqa: ANN401
    """Writes a `torch.nn.Module` as a file that plays as the agent `network:weights=PATH`, with no Python.

    `model(observations)` takes a batch as 32-bit floats, and gives a logit for each action, or ends in a softmax. It
    may take the masks too, and give a tuple that starts with the logits. ValueError names a layer that cardlab cannot
    run. The file is written only once its probabilities agree with the model's, and replaces only one of its own kind.
    """
    import torch

    from ._tracing import Tracer

    layout, target = encoding(game), Path(os.path.realpath(path))
    if not isinstance(model, torch.nn.Module) or isinstance(model, torch.jit.ScriptModule):
        raise TypeError(f"`model` must be a plain torch.nn.Module, not {type(model).__name__}")
    if any(mark in Path(path).name for mark in ",{}"):
        raise ValueError(f"no agent could name {os.fspath(path)!r}: leave out commas and braces")
    _check_replaceable(target)

    steps = [step for _, step in _sample(game)]
    observations = torch.from_numpy(np.concatenate([step.observations for step in steps])).float()
    masks = torch.from_numpy(np.concatenate([step.masks for step in steps]))
    # `torch.compile` wraps the model that it was given.
    plain = copy.deepcopy(getattr(model, "_orig_mod", model)).cpu().float().eval()
    parameters = inspect.signature(plain.forward).parameters.values()
    required = [it for it in parameters if it.default is it.empty and it.kind is it.POSITIONAL_OR_KEYWORD]

    def run(observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        output = plain(observations, masks) if len(required) > 1 else plain(observations)
        output = output[0] if isinstance(output, tuple | list) and output else output
        if not isinstance(output, torch.Tensor) or output.shape != masks.shape:
            found = tuple(output.shape) if isinstance(output, torch.Tensor) else type(output).__name__
            raise ValueError(f"the model must give a logit for each action, {tuple(masks.shape)}, and gave {found}")
        return output

    with torch.no_grad():
        # The model may change its input in place.
        expected = run(observations.clone(), masks.clone())
        few = observations[:3].clone(), masks[:3].clone()
        with Tracer(plain, *few) as tracer:
            output = run(*few)
        layers, weights, is_probability = tracer.finish(output)
        logits = (expected.double().log() if is_probability else expected.double()).masked_fill(~masks, -torch.inf)
        tensors = {name: tensor.detach().float().numpy() for name, tensor in weights.items()}

    header = {"format": FORMAT, "game": layout.game, "encoding": layout.version, "layers": layers}
    data = _safetensors(tensors, json.dumps(header, separators=(",", ":")))
    # Large logits have large rounding errors, in PyTorch too.
    tolerance = TOLERANCE + 2e-6 * float(logits.nan_to_num(0, 0, 0).abs().max())
    _check_agreement(data, game, logits.softmax(dim=1).numpy(), tolerance)
    _replace(target, data)


def _sample(game: str, teacher: str | None = None) -> Iterator[tuple[VectorEnv, Step]]:
    """Choices from all stages of single hands and of whole games, the same each time."""
    rng = np.random.default_rng(1)
    for unit in UNITS:
        env = VectorEnv(game, 4, teacher=teacher, unit=unit, skip_forced=True)
        step = env.reset()
        for turn in range(80):
            if turn % 7 == 0:
                yield env, step
            step = env.step(np.argmax(step.masks * (1 + rng.random(step.masks.shape)), axis=1))


def _safetensors(tensors: Mapping[str, NDArray[np.float32]], header: str) -> bytes:
    entries = [(name, "F32", list(array.shape), array.astype("<f4").tobytes()) for name, array in tensors.items()]
    # The safetensors library drops metadata unless it is told to keep it, so a copy goes among the tensors.
    entries.append((KEY, "U8", [len(header)], header.encode()))
    index: dict[str, object] = {"__metadata__": {KEY: header}}
    start = 0
    for name, kind, shape, data in entries:
        index[name] = {"dtype": kind, "shape": shape, "data_offsets": [start, start + len(data)]}
        start += len(data)
    text = json.dumps(index, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return b"".join([len(text).to_bytes(8, "little"), text, *(data for *_, data in entries)])


def _check_agreement(data: bytes, game: str, expected: NDArray[np.float64], tolerance: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "network.safetensors")
        draft.write_bytes(data)
        found = np.concatenate([env.chances() for env, _ in _sample(game, f"network:weights={draft}")])
    gap = np.abs(found - expected).max()
    if not gap <= tolerance:
        raise ValueError(
            f"the file's probabilities would differ from the model's by {gap:.2g}, so it does something that cardlab "
            "cannot follow, such as drawing random numbers or changing a view in place"
        )


def _check_replaceable(path: Path) -> None:
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return
    try:
        with path.open("rb") as file:
            index = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), 1 << 26)))
        if KEY in index:
            return
    except (OSError, TypeError, ValueError):
        pass
    raise FileExistsError(f"{path} is not a file from save_network, so it is left as it is: choose another name")


def _replace(path: Path, data: bytes) -> None:
    """In one step, so that a run which is reading it never meets half."""
    draft = path.with_name(f".cardlab-{secrets.token_hex(4)}.partial")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
