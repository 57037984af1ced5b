"""Choosing the device that torch works on."""

import re

import torch

from labelsieve.errors import InputError, LabelSieveError


def device_for(name: str) -> torch.device:
    """`auto` is CUDA where that works. CUDA that was asked for and does not work is an error."""
    if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9]\d?))?", name):
        raise InputError("device is not known; choose auto, cpu, cuda, or one GPU such as cuda:1.")
    device = torch.device("cuda" if name == "auto" else name)
    if device.type == "cpu" or not (fault := cuda_fault(device)):
        return device
    if name == "auto":
        return torch.device("cpu")
    raise LabelSieveError(f"CUDA is not usable: {fault}. Mend that, or choose the device cpu.")


def cuda_fault(device: torch.device) -> str | None:
    """A GPU can be listed and still be too old for this build, or full. So some work is tried on it."""
    if torch.version.cuda is None and torch.version.hip is None:
        return f"PyTorch {torch.__version__} was built without it"
    try:
        image = torch.ones(1, 1, 3, 3, device=device)
        torch.conv2d(image, image).sum().item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        cause = re.split(r"\n|\. ", str(error).strip())[0].rstrip(".")
        return f"{cause} (PyTorch {torch.__version__}, built for CUDA {torch.version.cuda})"
    return None


def described(name: str) -> str:
    """The device that `name` leads to and, where auto passed CUDA over, why."""
    device = device_for(name)
    if name == "auto" and device.type == "cpu":
        return f"{name_of(device)}, since CUDA is not usable: {cuda_fault(torch.device('cuda'))}"
    return name_of(device)


def name_of(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "the CPU"
