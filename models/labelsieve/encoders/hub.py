"""Fetching models from Hugging Face. Only a command or `check` ever does, and says so first."""

from collections.abc import Sequence
from pathlib import Path

import huggingface_hub

from labelsieve.errors import ModelError


def bytes_to_download(name: str, files: Sequence[str], revision: str | None = None) -> int:
    """Nothing for a local folder, or for a model in the hub's cache."""
    if Path(name).is_dir():
        return 0
    try:
        missing = (file for file in files if not _is_cached(name, file, revision))
        urls = [huggingface_hub.hf_hub_url(name, file, revision=revision) for file in missing]
        return sum(huggingface_hub.get_hf_file_metadata(url).size or 0 for url in urls)
    except Exception as error:  # the hub's and its HTTP client's errors share no base class
        raise _unavailable(name) from error


def folder_with(name: str, files: Sequence[str], revision: str | None = None) -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        is_cached = all(_is_cached(name, file, revision) for file in files)
        paths = [
            huggingface_hub.hf_hub_download(name, file, revision=revision, local_files_only=is_cached) for file in files
        ]
    except Exception as error:
        raise _unavailable(name) from error
    return Path(paths[0].removesuffix(str(Path(files[0]))))


def _is_cached(name: str, file: str, revision: str | None) -> bool:
    return isinstance(huggingface_hub.try_to_load_from_cache(name, file, revision=revision), str)


def _unavailable(name: str) -> ModelError:
    if huggingface_hub.is_offline_mode():
        return ModelError(f"{name} is not on this machine and HF_HUB_OFFLINE is set; unset it, or give a local folder.")
    return ModelError(f"{name} cannot be fetched from Hugging Face; check the name and the network, or give a folder.")
