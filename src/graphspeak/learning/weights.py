"""A network's weights as one safetensors file, in full or as int8 with a scale for each row."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

WEIGHTS = "weights.safetensors"
_SCALE = ":scale"
_SMALLEST_QUANTISED = 4096


def save_weights(network: nn.Module, folder: Path, *, int8: bool = False) -> None:
    tensors = {name: value.detach().cpu() for name, value in network.state_dict().items()}
    if int8:
        tensors = _quantise(tensors)
    # Cloned, since safetensors refuses tied weights.
    tensors = {name: value.contiguous().clone() for name, value in tensors.items()}
    (folder / WEIGHTS).write_bytes(save(tensors))


def read_weights(folder: Path) -> dict[str, Tensor]:
    return _dequantise(load_file(folder / WEIGHTS))


def round_to_int8(network: nn.Module) -> None:
    """Make the weights what they will be once stored as int8, so that scores hold for the file."""
    network.load_state_dict(_dequantise(_quantise(network.state_dict())))


def load_weights(network: nn.Module, folder: Path) -> None:
    try:
        network.load_state_dict(read_weights(folder))
    except RuntimeError as error:
        raise ValueError("the weights do not fit the settings") from error


def _quantise(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    stored = dict(tensors)
    for name, value in tensors.items():
        if value.is_floating_point() and value.ndim == 2 and value.numel() >= _SMALLEST_QUANTISED:
            scale = value.float().abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (value / scale).round().to(torch.int8)
            stored[name + _SCALE] = scale
    return stored


def _dequantise(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    for name in [name for name in tensors if name.endswith(_SCALE)]:
        matrix = name.removesuffix(_SCALE)
        tensors[matrix] = tensors[matrix] * tensors.pop(name)
    return tensors
