"""Writing a file so that a reader, or a crash, sees the old content or the new and nothing between."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """A link is followed. A file that exists keeps its mode and owner; a new one gets `mode`, less the umask."""
    path = Path(os.path.realpath(path))
    draft, earlier = path.with_name(f".{uuid.uuid4().hex}.part"), path.stat() if path.exists() else None
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if earlier else mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if earlier:
            with suppress(
                PermissionError, AttributeError
            ):  # only the superuser may give a file away, and not on Windows
                os.chown(draft, -1, earlier.st_gid)
                os.chown(draft, earlier.st_uid, -1)
            draft.chmod(earlier.st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path, mode: int = 0o777) -> Iterator[Path]:
    """Gives a draft, which appears at `path` once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir(mode)
        yield draft
        draft.rename(path)
