"""`labelsieve export-backbone`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labelsieve.local import backbones


def export_backbone(
    output: Annotated[Path, Option(metavar="M.onnx", help="Write the backbone here.")],
    name: Annotated[
        str, Argument(help="A DINOv2 model or a text encoder, on Hugging Face or in a folder.")
    ] = backbones.NAME,
    size: Annotated[int, Option(max=1036, help="For images: the side of the input, in pixels.")] = backbones.SIZE,
    int8: Annotated[bool, Option("--int8", help="Over twice as quick. It blurs numeric labels on images.")] = False,
) -> None:
    """Turn a pretrained backbone into one ONNX file, for --model or a service's model folder."""
    from labelsieve.io.outputs import check_outputs
    from labelsieve_service.cli import terminal

    check_outputs([output], Path(name).iterdir() if Path(name).is_dir() else [])
    with terminal.working("Exporting"):
        backbones.export(name, output, "Exporting a backbone", size=size, int8=int8)
    print(f"Wrote {output}.")
