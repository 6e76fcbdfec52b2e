"""Where tensors live, and in what precision they are multiplied."""

import ctypes
import os
import platform

import torch
from torch.backends.cpu import get_cpu_capability

from graphspeak.storage.errors import GraphspeakError

_PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def choose_device(name: str | None = None) -> torch.device:
    """The device of that name; without one, a GPU where there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise GraphspeakError(
            f"there is no device '{name}' here", remedy="leave out --device, or give cpu"
        ) from error


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively, unless GRAPHSPEAK_PRECISION says."""
    if chosen := os.environ.get("GRAPHSPEAK_PRECISION"):
        if chosen not in _PRECISIONS:
            raise GraphspeakError(f"GRAPHSPEAK_PRECISION is '{chosen}'", remedy="give fp32 or bf16")
        if chosen == "bf16" and device.type == "cpu" and get_cpu_capability() == "AVX2":
            raise GraphspeakError(
                "this processor has no bfloat16", remedy="unset GRAPHSPEAK_PRECISION"
            )
        return _PRECISIONS[chosen]
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    enabled = fast_dtype(device) is torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def full_precision(device: torch.device) -> torch.autocast:
    """For small products of ever-changing shapes, where compiling costs more than it saves."""
    return torch.autocast(device.type, enabled=False)


def keep_freed_memory() -> None:
    """Have glibc reuse the memory of freed tensors, and not fault it in again at every step."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 512 << 20)


def keep_kernels(count: int) -> None:
    """A CPU compiles a kernel for each shape, of up to 300 kB; keep so many of them.

    It has no effect once the process has compiled its first.
    """
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(count))
