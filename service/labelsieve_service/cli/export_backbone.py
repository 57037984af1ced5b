"""`labelsieve export-backbone`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labelsieve_service.cli import default_backbone


def export_backbone(
    output: Annotated[Path, Option(metavar="M.onnx", help="Write the backbone here.")],
    name: Annotated[str, Argument(help="A DINOv2 model on Hugging Face, or a folder.")] = default_backbone.NAME,
    size: Annotated[int, Option(max=1036, help="The side of the input, in pixels.")] = default_backbone.SIZE,
    int8: Annotated[bool, Option("--int8", help="Over twice as quick. It suits classes, not numeric labels.")] = False,
) -> None:
    """Turn a pretrained backbone into one ONNX file, for --model or a service's model folder."""
    from labelsieve.io.outputs import check_outputs

    check_outputs([output], Path(name).iterdir() if Path(name).is_dir() else [])
    default_backbone.export(name, output, size, "Exporting a backbone", int8=int8)
    print(f"Wrote {output}.")
