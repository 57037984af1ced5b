"""`labelsieve detect`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from labelsieve_service.cli.options import Images, Report, Seed, Server


def detect(
    images: Images,
    model: Annotated[str, Option(metavar="M.onnx", help="A model file; with --server, a model's name there.")],
    report: Report = None,
    threshold: Annotated[
        float | None, Option(help="Flag differing predictions whose likelihood reaches this, in place of the cut.")
    ] = None,
    top_k: Annotated[int | None, Option(help="Flag the k differing predictions of highest likelihood.")] = None,
    seed: Seed = 0,
    server: Server = None,
) -> None:
    """Find wrong class labels."""
    import labelsieve
    from labelsieve.atomic import write_atomically
    from labelsieve_client import Client
    from labelsieve_service.cli import terminal
    from labelsieve_service.files.image_set import read_image_set
    from labelsieve_service.files.outputs import check_outputs
    from labelsieve_service.files.report import class_report

    image_set = read_image_set(images)
    check_outputs([report], [images, Path(model), *image_set.paths])
    judge: Any = Client(server) if server else labelsieve
    result = judge.detect_label_noise(
        image_set.labels,
        images=image_set.paths,
        model=Path(model).name.removesuffix(".onnx") if server else labelsieve.ImageModel(model),
        threshold=threshold,
        top_k=top_k,
        seed=seed,
    )

    if report:
        write_atomically(report, class_report({"path": image_set.names}, image_set.labels, result))
    terminal.show_notices(result.warnings, result.skipped, image_set.names)
    print(f"Flagged {result.flagged.sum():,} of {len(result.flagged):,} images ({result.flagged.mean():.1%}).")
