"""What `filter` and `detect` do with their findings: write files, print a summary, and set the exit status."""

import sys
from dataclasses import dataclass
from pathlib import Path

import orjson
import typer

from labelsieve.atomic import write_atomically
from labelsieve.errors import InputError
from labelsieve_service.cli import summary, terminal
from labelsieve_service.files.findings import Findings
from labelsieve_service.files.outputs import check_outputs

_FORMATS = {".xlsx": "Excel", ".parquet": "Parquet", ".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".gz": "gzip"}
TOO_NOISY = 1


@dataclass(frozen=True)
class Outputs:
    report: Path | None
    kept: Path | None
    suggestions: Path | None
    as_json: bool
    fail_above: float | None

    def check(self, source: Path, other_inputs: list[Path]) -> None:
        check_outputs([self.report, self.kept, self.suggestions], [source, *other_inputs])
        if self.kept and _format_of(self.kept) != _format_of(source):
            raise InputError(
                f"--output is written in the input's format; give it the ending {source.suffix or '.csv'}."
            )
        for path in (self.report, self.suggestions):
            if path and _format_of(path):
                raise InputError(f"{path} would hold CSV, not {_format_of(path)}; give it the ending .csv.")

    def deliver(self, findings: Findings) -> None:
        writers = (
            (self.report, findings.report),
            (self.kept, findings.kept),
            (self.suggestions, findings.with_suggestions),
        )
        for path, content in writers:
            if path:
                write_atomically(path, content())

        names = (
            [summary.name_of(findings, row) for row in range(len(findings.names))] if findings.result.skipped else []
        )
        terminal.show_notices(findings.result.warnings, findings.result.skipped, names)
        if self.as_json:
            print(orjson.dumps(summary.as_data(findings), option=orjson.OPT_SERIALIZE_NUMPY).decode())
        else:
            written = [f"Wrote {path}." for path, _ in writers if path]
            print(*map(terminal.printable, summary.as_lines(findings) + written), sep="\n")
        share = findings.flagged.mean()
        if self.fail_above is not None and share > self.fail_above:
            print(f"failed: {share:.2%} are flagged, above the limit of {self.fail_above:.2%}.", file=sys.stderr)
            raise typer.Exit(TOO_NOISY)


def _format_of(path: Path) -> str | None:
    return _FORMATS.get(path.suffix.lower())
