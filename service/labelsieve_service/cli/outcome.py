"""What `filter` and `detect` do: judge a file or folder, write files, print a summary, and set the exit status."""

import sys
from pathlib import Path

import orjson
import typer

from labelsieve.api.requests import DetectRequest, FilterRequest
from labelsieve.atomic import write_atomically
from labelsieve.data.options import check_share
from labelsieve.errors import InputError
from labelsieve.io import reports
from labelsieve.io.findings import Flagging, judge_images, judge_table
from labelsieve.io.image_set import images_named_in, read_image_set
from labelsieve.io.labelled_table import LabelledTable
from labelsieve.io.options import TableOptions
from labelsieve.io.outputs import check_outputs
from labelsieve_service.cli import summary, terminal
from labelsieve_service.cli.engine import Engine
from labelsieve_service.cli.options import EngineOptions, Outputs

_FORMATS = {".xlsx": "Excel", ".parquet": "Parquet", ".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".gz": "gzip"}
TOO_NOISY = 1


def find_and_deliver(
    source: Path,
    label: str,
    request: FilterRequest | DetectRequest,
    reading: TableOptions,
    where: EngineOptions,
    outputs: Outputs,
) -> None:
    engine = Engine(where)
    _check(outputs, source, engine.model_files)
    findings: Flagging
    if source.is_dir() and isinstance(request, DetectRequest):
        if outputs.output or outputs.suggestions or reading.groups:
            raise InputError(
                "--output, --suggestions and --groups need a table; for a folder, use `labelsieve review`."
            )
        image_set = read_image_set(source)
        _check(outputs, source, image_set.paths)
        findings = judge_images(image_set, request, engine.run)
    else:
        with terminal.working("Reading"):
            table = LabelledTable(source.read_bytes(), label, reading)
        if images := images_named_in(table.file, source):
            _check(outputs, source, images.paths)
        findings = judge_table(table, request, engine.run, images)
    _deliver(findings, outputs)


def _check(outputs: Outputs, source: Path, other_inputs: list[Path]) -> None:
    if outputs.fail_above is not None:
        check_share("--fail-above", outputs.fail_above)
    check_outputs([outputs.report, outputs.output, outputs.suggestions], [source, *other_inputs])
    if outputs.output and _format_of(outputs.output) != _format_of(source):
        raise InputError(f"--output is written in the input's format; give it the ending {source.suffix or '.csv'}.")
    for path in (outputs.report, outputs.suggestions):
        if path and _format_of(path):
            raise InputError(f"{path} would hold CSV, not {_format_of(path)}; give it the ending .csv.")


def _deliver(findings: Flagging, outputs: Outputs) -> None:
    writers = (
        (outputs.report, reports.report),
        (outputs.output, reports.kept),
        (outputs.suggestions, reports.suggestions),
    )
    for path, content_of in writers:
        if path:
            write_atomically(path, content_of(findings))

    result = findings.result
    terminal.show_notices(result.warnings, result.skipped, lambda row: summary.name_of(findings, row))
    if outputs.json:
        print(orjson.dumps(summary.as_data(findings), option=orjson.OPT_SERIALIZE_NUMPY).decode())
    else:
        written = [f"Wrote {path}." for path, _ in writers if path]
        print(*map(terminal.printable, summary.as_lines(findings) + written), sep="\n")
    share = result.flagged.mean()
    if outputs.fail_above is not None and share > outputs.fail_above:
        print(f"failed: {share:.2%} are flagged, above the limit of {outputs.fail_above:.2%}.", file=sys.stderr)
        raise typer.Exit(TOO_NOISY)


def _format_of(path: Path) -> str | None:
    return _FORMATS.get(path.suffix.lower())
