"""What all that runs on PyTorch shares. It is imported only where it is needed."""

import importlib.util
import os
from typing import TYPE_CHECKING

from smt.runtime.errors import SmtError

if TYPE_CHECKING:
    import torch


def require_torch(what: str, extra: str, library: str) -> None:
    """Call it before PyTorch is imported. The `extra` brings it, and one more `library`."""
    if not all(map(importlib.util.find_spec, ("torch", library))):
        raise SmtError(f"{what} PyTorch: pip install '.[{extra}]' in smt's folder")
    # Without huge pages, a fifth of a training step goes to page faults.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Threads that spin for long while they wait make training crawl on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def best_device() -> "torch.device":
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: "torch.device") -> bool:
    """In hardware, where it makes matrix products several times as fast."""
    import torch

    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def use_threads(threads: int) -> None:
    """For the calling thread. Ask first, or its first operation takes the number any set last."""
    import torch

    torch.get_num_threads()
    torch.set_num_threads(threads)
