"""`labelsieve detect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labelsieve_service.cli import options


def detect(
    source: Annotated[
        Path,
        Argument(
            metavar="IMAGES|TABLE",
            help="A folder with one subfolder a class, a CSV with the columns path and label, or a table.",
        ),
    ],
    label: Annotated[str, Option(metavar="COLUMN", help="The column of classes: its name, or last.")] = "label",
    report: options.Report = None,
    output: options.Output = None,
    suggestions: options.Suggestions = None,
    model: options.Model = None,
    threshold: Annotated[
        float | None, Option(help="Flag differing predictions whose likelihood reaches this, in place of the cut.")
    ] = None,
    top_k: Annotated[int | None, Option(help="Flag the k differing predictions of highest likelihood.")] = None,
    false_discovery_rate: options.FalseDiscoveryRate = None,
    self_test: options.SelfTest = False,
    groups: options.Groups = None,
    ignore: options.Ignore = None,
    missing: options.Missing = None,
    no_header: options.NoHeader = False,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
    fail_above: options.FailAbove = None,
    seed: options.Seed = 0,
    server: options.Server = None,
) -> None:
    """Find wrong class labels on images or in a table."""
    from labelsieve.errors import InputError
    from labelsieve_service.cli import terminal
    from labelsieve_service.cli.engine import Engine
    from labelsieve_service.cli.outcome import Outputs
    from labelsieve_service.files.findings import Findings, detect_in_table
    from labelsieve_service.files.image_set import image_paths_in, paths_beside, read_image_set
    from labelsieve_service.files.labelled_table import LabelledTable, TableOptions

    outputs = Outputs(report, output, suggestions, as_json, fail_above)
    engine = Engine(server, model, for_classes=True)
    judging = {"threshold": threshold, "false_discovery_rate": false_discovery_rate, "top_k": top_k}
    judging |= {"self_test": self_test, "seed": seed}
    if source.is_dir():
        if output or suggestions or groups:
            raise InputError(
                "--output, --suggestions and --groups need a table; for a folder, use `labelsieve review`."
            )
        images = read_image_set(source)
        outputs.check(source, [*images.paths, *engine.model_files])
        result = engine.detect_in_images(images.paths, images.labels, **judging)
        outputs.deliver(Findings("path", images.names, images.labels, result))
        return

    outputs.check(source, [])
    reading = TableOptions(
        label=label, groups=groups, ignore=ignore or (), missing=missing or (), no_header=no_header, sheet=sheet
    )
    with terminal.working("Reading"):
        data = LabelledTable(source.read_bytes(), reading)
    if names := image_paths_in(data.file):
        paths, labels = paths_beside(source, names), data.class_labels()
        outputs.check(source, [*paths, *engine.model_files])
        result = engine.detect_in_images(paths, labels, groups=data.groups, **judging)
        outputs.deliver(Findings("path", names, labels, result, data))
    else:
        outputs.deliver(detect_in_table(data, engine.detect_label_noise, **judging))
