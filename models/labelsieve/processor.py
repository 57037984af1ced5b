"""Naming the kind of processor. Each kind has its own kernels, whose sums differ in the last bit."""

import platform
import re
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

_VECTOR_INSTRUCTIONS = re.compile(r"\b(?:amx|asimd|avx|bf16|fma|i8mm|sme|sse|sve)\w*")
_CPU_INFO = Path("/proc/cpuinfo")


@cache
def processor_kind() -> str:
    """What it offers, by which onnxruntime chooses its kernels, and what numpy and BLAS chose."""
    offered = _VECTOR_INSTRUCTIONS.findall(_CPU_INFO.read_text()) if _CPU_INFO.exists() else []
    by_numpy = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    by_blas = [pool["architecture"] for pool in threadpool_info() if pool.get("architecture")]
    return " ".join([platform.system(), platform.machine(), *sorted({*offered, *by_numpy, *by_blas})])
