"""`labelsieve filter`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from labelsieve_service.cli.options import Report, Seed, Server


def filter_table(
    table: Annotated[Path, Argument(metavar="TABLE", help="A CSV or TSV file with a header.")],
    label: Annotated[str, Option(metavar="COLUMN", help="The column of numeric labels.")],
    report: Report = None,
    output: Annotated[Path | None, Option(metavar="KEPT", help="Write the kept rows here, as they were.")] = None,
    method: Annotated[str, Option(help="auto, ldnf, cdf, reg_enn or disc_enn.")] = "auto",
    groups: Annotated[
        str | None, Option(metavar="COLUMN", help="Rows that share this column's value do not vouch for each other.")
    ] = None,
    self_test: Annotated[
        bool, Option("--self-test", help="Plant errors in a copy, and say how large they must be to be caught.")
    ] = False,
    false_discovery_rate: Annotated[
        float | None, Option(help="The share of right labels among the flagged to stay under, in place of the cut.")
    ] = None,
    top_k: Annotated[int | None, Option(help="Flag the k most suspect rows, in place of the automatic cut.")] = None,
    seed: Seed = 0,
    server: Server = None,
) -> None:
    """Find wrong numeric labels in a table."""
    import labelsieve
    from labelsieve.atomic import write_atomically
    from labelsieve_client import Client
    from labelsieve_service.cli import terminal
    from labelsieve_service.files.labelled_table import labelled_table
    from labelsieve_service.files.outputs import check_outputs
    from labelsieve_service.files.report import numeric_report
    from labelsieve_service.files.table_file import read_table_file

    check_outputs([report, output], [table])
    file = read_table_file(table, label)
    data = labelled_table(file, label, groups)
    judge: Any = Client(server) if server else labelsieve
    result = judge.filter_regression(
        data.features,
        data.numeric_labels(),
        method=method,
        groups=data.groups,
        self_test=self_test,
        false_discovery_rate=false_discovery_rate,
        top_k=top_k,
        seed=seed,
    )

    rows = range(1, len(result.keep) + 1)
    if report:
        write_atomically(report, numeric_report({"row": rows}, data.labels, result))
    if output:
        write_atomically(output, file.with_only(result.keep))
    terminal.show_notices(result.warnings, result.skipped, [f"row {row}" for row in rows])
    print(f"Flagged {(~result.keep).sum():,} of {len(rows):,} rows ({1 - result.keep_ratio:.1%}).")
    if result.self_test:
        print(terminal.self_test_summary(result.self_test))
