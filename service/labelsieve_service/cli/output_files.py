"""The files that `filter` and `detect` write. All are checked before the work, and made before any is written."""

from dataclasses import dataclass
from pathlib import Path

from labelsieve.atomic import new_folder, write_atomically
from labelsieve.errors import InputError
from labelsieve.io import reports
from labelsieve.io.findings import Flagging
from labelsieve.io.images.image_set import ImageSet
from labelsieve.io.outputs import WORKBOOKS, check_new_folder, check_outputs, format_of, mode_for_copies_of
from labelsieve.io.sources import Source
from labelsieve.kinds import Choice
from labelsieve_service.cli.options import Outputs


@dataclass(frozen=True)
class OutputFiles:
    outputs: Outputs
    input: Path
    source: Source

    def check(self, other_inputs: list[Path]) -> None:
        outputs, table, images = self.outputs, self.source.table, self.source.images
        inputs = [self.input, *other_inputs, *(images.paths + images.other_inputs if images else [])]
        tables = outputs.report, outputs.suggestions, outputs.consensus
        check_outputs([*tables, None if self._writes_a_folder else outputs.output], inputs)
        if outputs.consensus and not (table and table.has_items):
            raise InputError(reports.NO_ITEMS)
        if table and (outputs.output or outputs.suggestions):
            reports.check_has_a_label_a_row(table)
        for path in tables:
            if path and format_of(path):
                raise InputError(f"{path} would hold CSV, not {format_of(path)}; give it the ending .csv.")
        if not table and (outputs.suggestions or (outputs.output and not self._is_detection_set)):
            raise InputError(
                "--output and --suggestions need a table; use --report or, for a folder, `labelsieve review`."
            )
        if outputs.output and self._writes_a_folder:
            check_new_folder(outputs.output, self.input if self.input.is_dir() else self.input.parent)
        if outputs.output and table and not self._writes_values:
            listing = images.other_inputs[0] if images and self.input.is_dir() else self.input
            if format_of(outputs.output) != format_of(listing):
                raise InputError(
                    f"--output is written in the input's format; give it the ending {listing.suffix or '.csv'}."
                )
            reports.check_can_be_kept(table)

    def write(self, findings: Flagging, choice: Choice | None) -> list[Path]:
        outputs, mode = self.outputs, mode_for_copies_of(self.input)
        tables = {name: getattr(outputs, name) for name in ("report", "suggestions", "consensus")}
        contents = {}
        if outputs.report and outputs.report.suffix.lower() in (".html", ".htm"):
            from labelsieve_service.cli.html_report import html_report

            contents[tables.pop("report")] = html_report(findings, choice, self.input.name)
        contents |= {path: reports.WRITERS[name](findings) for name, path in tables.items() if path}
        if outputs.output and self._writes_a_folder:
            with new_folder(outputs.output, mode | (mode & 0o444) >> 2) as draft:
                for path, content in reports.corrected_annotations(findings).items():
                    (draft / path).parent.mkdir(parents=True, exist_ok=True)
                    (draft / path).write_bytes(content)
        elif outputs.output and self._is_detection_set:
            [contents[outputs.output]] = reports.corrected_annotations(findings).values()
        elif outputs.output:
            contents[outputs.output] = (reports.kept_values if self._writes_values else reports.kept)(findings)
        for path, content in contents.items():
            write_atomically(path, content, mode)
        return list(filter(None, (outputs.report, outputs.output, outputs.suggestions, outputs.consensus)))

    @property
    def _is_detection_set(self) -> bool:
        return isinstance(self.source.images, ImageSet) and self.source.images.corrected is not None

    @property
    def _writes_a_folder(self) -> bool:
        return self._is_detection_set and (self.input.is_dir() or self.input.suffix.lower() != ".json")

    @property
    def _writes_values(self) -> bool:
        output = self.outputs.output
        return self.input.suffix.lower() in WORKBOOKS and output is not None and output.suffix.lower() == ".csv"
