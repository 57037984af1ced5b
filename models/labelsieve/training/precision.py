"""Mixed precision, where the hardware gains from it."""

from contextlib import AbstractContextManager

import torch


def training_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    # A processor without these instructions emulates bfloat16, several times slower than float32.
    capabilities = torch.cpu.get_capabilities()
    return torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else torch.float32


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    dtype = training_dtype(device)
    # A CUDA graph cannot use weights that were cast outside it.
    return torch.autocast(device.type, dtype, enabled=dtype != torch.float32, cache_enabled=False)
