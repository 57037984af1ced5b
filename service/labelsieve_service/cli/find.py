"""`labelsieve check`, `filter` and `detect`. Their imports are late, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from labelsieve.api.options import CheckOptions, DetectOptions, FilterOptions
from labelsieve.io.options import TableOptions
from labelsieve_service.cli.declared import with_declared_options
from labelsieve_service.cli.loading import loading
from labelsieve_service.cli.options import AnySource, EngineOptions, LabelColumns, Outputs, ReferenceFile


@with_declared_options
def check(
    path: AnySource,
    *,
    label: LabelColumns = None,
    reference: ReferenceFile = None,
    outputs: Outputs,
    options: CheckOptions,
    reading: TableOptions,
    engine: EngineOptions,
) -> None:
    """Find wrong labels of any kind, and say which kind they are. By default the column is label."""
    with loading():
        from labelsieve_service.cli.outcome import find_and_deliver

    find_and_deliver(path, label, reference, options, reading, engine, outputs)


@with_declared_options
def filter_labels(
    path: Annotated[Path, Argument(metavar="TABLE", help="CSV, a workbook, Parquet, JSON Lines or ARFF.")],
    *,
    label: LabelColumns,
    reference: ReferenceFile = None,
    outputs: Outputs,
    options: FilterOptions,
    reading: TableOptions,
    engine: EngineOptions,
) -> None:
    """Find wrong numbers, dates or durations, in a table or on the images that it names."""
    with loading():
        from labelsieve.api.requests import FilterRequest
        from labelsieve_service.cli.outcome import find_and_deliver

    find_and_deliver(path, label, reference, FilterRequest(**vars(options)), reading, engine, outputs)


@with_declared_options
def detect(
    path: AnySource,
    *,
    label: LabelColumns = None,
    reference: ReferenceFile = None,
    outputs: Outputs,
    options: DetectOptions,
    reading: TableOptions,
    engine: EngineOptions,
) -> None:
    """Find wrong classes or tags, in a table or on images. By default the column is label."""
    with loading():
        from labelsieve.api.requests import DetectRequest
        from labelsieve_service.cli.outcome import find_and_deliver

    find_and_deliver(path, label, reference, DetectRequest(**vars(options)), reading, engine, outputs)
