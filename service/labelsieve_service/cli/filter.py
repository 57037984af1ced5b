"""`labelsieve filter`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labelsieve_service.cli import options


def filter_labels(
    table: Annotated[Path, Argument(metavar="TABLE", help="CSV, TSV, Excel, Parquet or JSON Lines.")],
    label: Annotated[
        str, Option(metavar="COLUMN", help="The column of numbers, dates or durations: its name, or last.")
    ],
    report: options.Report = None,
    output: options.Output = None,
    suggestions: options.Suggestions = None,
    method: Annotated[str, Option(help="auto, ldnf, cdf, reg_enn or disc_enn.")] = "auto",
    false_discovery_rate: options.FalseDiscoveryRate = None,
    top_k: Annotated[int | None, Option(help="Flag the k most suspect rows, in place of the automatic cut.")] = None,
    self_test: options.SelfTest = False,
    groups: options.Groups = None,
    ignore: options.Ignore = None,
    missing: options.Missing = None,
    no_header: options.NoHeader = False,
    sheet: options.Sheet = None,
    model: options.Model = None,
    as_json: options.Json = False,
    fail_above: options.FailAbove = None,
    seed: options.Seed = 0,
    server: options.Server = None,
) -> None:
    """Find wrong numeric labels in a table, or on the images that its path column names."""
    from labelsieve_service.cli import terminal
    from labelsieve_service.cli.engine import Engine
    from labelsieve_service.cli.outcome import Outputs
    from labelsieve_service.files.findings import Findings, filter_table, with_numeric_labels
    from labelsieve_service.files.image_set import image_paths_in, paths_beside
    from labelsieve_service.files.labelled_table import LabelledTable, TableOptions

    outputs = Outputs(report, output, suggestions, as_json, fail_above)
    outputs.check(table, [])
    reading = TableOptions(
        label=label, groups=groups, ignore=ignore or (), missing=missing or (), no_header=no_header, sheet=sheet
    )
    with terminal.working("Reading"):
        data = LabelledTable(table.read_bytes(), reading)
    engine = Engine(server, model, for_classes=False)
    judging = {"method": method, "false_discovery_rate": false_discovery_rate, "top_k": top_k}
    judging |= {"self_test": self_test, "seed": seed}

    if names := image_paths_in(data.file):
        paths = paths_beside(table, names)
        outputs.check(table, [*paths, *engine.model_files])
        result = engine.filter_images(paths, data.numeric_labels(), groups=data.groups, **judging)
        outputs.deliver(with_numeric_labels(Findings("path", names, data.parsed_labels, result, data)))
    else:
        outputs.deliver(filter_table(data, engine.filter_regression, **judging))
