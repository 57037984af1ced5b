"""The backbone that commands use when they are given no model. It is exported once, and kept."""

import sys
from pathlib import Path

NAME = "facebook/dinov2-small"
SIZE = 168


def default_backbone(*, for_classes: bool) -> Path:
    """In int8 it is far quicker. That changes next to no verdict on classes, but blurs a numeric label."""
    from labelsieve_service.cache.disk import cache_folder

    path = cache_folder() / f"dinov2-small-{SIZE}{'-int8' * for_classes}.onnx"
    if not path.exists():
        export(NAME, path, SIZE, "Without --model, the first run", int8=for_classes)
    return path


def export(name: str, output: Path, size: int, purpose: str, *, int8: bool) -> None:
    from labelsieve_service.cli import terminal
    from labelsieve_service.cli.extras import require_train_extra

    require_train_extra(purpose)
    from labelsieve.training.backbone import bytes_to_download, export_backbone

    if download := bytes_to_download(name):
        print(f"Downloading {name} ({download / 1e6:.0f} MB) from Hugging Face. No data is sent.", file=sys.stderr)
    print(f"Exporting {name} to {output}.", file=sys.stderr)
    output.parent.mkdir(parents=True, exist_ok=True)
    with terminal.working("Exporting"):
        export_backbone(name, output, size, int8=int8)
