"""What `check`, `filter` and `detect` do: judge, write files, print a summary, and set the exit status."""

from collections.abc import Set
from dataclasses import replace
from pathlib import Path

import orjson

from labelsieve.api.options import DEFAULT_METHOD, CheckOptions
from labelsieve.api.requests import DetectRequest, FilterRequest
from labelsieve.api.results import Detection
from labelsieve.data.options import check_share
from labelsieve.errors import InputError
from labelsieve.io.findings import Flagging
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.judging import judge_source, request_for
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import Label, about_the_reference, read_source
from labelsieve.kinds import Choice
from labelsieve_service.cli import summary, terminal
from labelsieve_service.cli.engine import Engine
from labelsieve_service.cli.options import EngineOptions, Outputs
from labelsieve_service.cli.output_files import OutputFiles


def find_and_deliver(
    path: Path,
    label: Label,
    reference_path: Path | None,
    asked: FilterRequest | DetectRequest | CheckOptions,
    reading: TableOptions,
    where: EngineOptions,
    outputs: Outputs,
) -> None:
    if outputs.fail_above is not None:
        check_share("--fail-above", outputs.fail_above)
    with terminal.working("Reading"):
        source = read_source(path, label, reading)
        with about_the_reference():
            reference = None if reference_path is None else read_source(reference_path, label, reading)
    for name in ("groups", "item", "source", "tags"):
        if getattr(reading, name) and not source.table:
            raise InputError(f"--{name} needs a table; list the images in one, with a column for that.")
    engine, files = Engine(where), OutputFiles(outputs, path, source)
    of_reference = [
        *(reference.images.paths if reference and reference.images else []),
        *filter(None, [reference_path]),
    ]
    files.check([*engine.model_files, *of_reference])
    if isinstance(source.images, ImageSet) and not (where.model or reference):  # before a backbone is fetched
        _check_classes(set(source.images.labels) - {None})

    request, choice = asked, None
    if isinstance(request, CheckOptions):
        request, choice = request_for(source, request, engine.run, reference)
    findings: Flagging = judge_source(source, replace(request, explain=True), engine.run, reference)
    if source.images and isinstance(findings.result, Detection) and not findings.has_tags:
        _check_classes(set(findings.result.classes))
    _show(findings, choice, files.write(findings, choice), as_json=outputs.json)

    def by_default_method() -> Flagging:
        if not isinstance(request, FilterRequest) or request.method == DEFAULT_METHOD:
            return findings
        return judge_source(source, replace(request, method=DEFAULT_METHOD, self_test=False), engine.run, reference)

    if outputs.fail_above is not None:
        from labelsieve_service.cli.gate import check_gate

        check_gate(findings, outputs.fail_above, by_default_method)


def _check_classes(classes: Set[object]) -> None:
    """A trained model brings its own classes, and so can judge images of one."""
    if len(classes) == 1:
        raise InputError(
            f"Every image is of one class, {str(*classes)!r}, so none can look like another; "
            "give the folder that holds all the classes, or a trained --model."
        )


def _show(findings: Flagging, choice: Choice | None, written: list[Path], *, as_json: bool) -> None:
    result = findings.result
    terminal.show_notices(result.warnings, result.skipped, findings.name_of)
    if as_json:
        print(orjson.dumps(summary.as_data(findings, choice), option=orjson.OPT_SERIALIZE_NUMPY).decode())
    else:
        lines = summary.as_lines(findings, choice) + [f"Wrote {path}." for path in written]
        print(*map(terminal.printable, lines), sep="\n")
