"""`labelsieve train`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from labelsieve.io.options import SourceOptions, TableOptions
from labelsieve_service.cli.declared import with_declared_options
from labelsieve_service.cli.options import ClassColumn, Images, Seed


@with_declared_options
def train(
    source: Images,
    output: Annotated[Path, Option(metavar="M.onnx", help="Write the model here.")],
    recipe: Annotated[
        Literal["auto", "paper"], Option(help="auto needs no tuning; paper takes each image at its own size, once.")
    ] = "auto",
    loss: Annotated[Literal["ce", "mae"], Option(help="Cross-entropy, or mean absolute error.")] = "ce",
    epochs: Annotated[int | None, Option(help="In place of the recipe's own number.")] = None,
    learning_rate: Annotated[float | None, Option(help="In place of the recipe's own rate.")] = None,
    flips: Annotated[bool, Option(help="Let auto mirror images. Turn it off for text, digits and arrows.")] = True,
    device: Annotated[str, Option(help="cpu; cuda or cuda:N, which must work; or auto, for CUDA if it does.")] = "auto",
    seed: Seed = 0,
    label: ClassColumn = None,
    *,
    reading: SourceOptions,
) -> None:
    """Train ResNet20 on labelled images, and export it as one ONNX file.

    After an interruption, the same command resumes.
    """
    from labelsieve.io.outputs import check_outputs
    from labelsieve.io.sources import read_image_set
    from labelsieve.local.extras import require_train_extra
    from labelsieve_service.cli import terminal

    image_set = read_image_set(source, label, TableOptions(**vars(reading)))
    check_outputs([output], [source, *image_set.paths, *image_set.other_inputs])
    require_train_extra("Training")
    from labelsieve.training import devices, job

    print(f"Training on {devices.described(device)}.", file=sys.stderr, flush=True)
    with terminal.progress_bars() as progress:
        report = job.train(
            image_set.sources,
            image_set.labels,
            output,
            recipe=recipe,
            loss=loss,
            epochs=epochs,
            learning_rate=learning_rate,
            flips=flips,
            seed=seed,
            device=device,
            progress=progress,
        )
    terminal.show_notices(
        report.card.cut.warnings if report.card.cut else [], report.skipped, image_set.names.__getitem__
    )
    facts = report.card.training
    for notice in image_set.assumed:
        print(terminal.printable(notice.message))
    print(f"Trained on {facts['images']:,} images in {len(report.card.classes)} classes; wrote {output}.")
