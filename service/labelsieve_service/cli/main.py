"""The `labelsieve` command."""

import sys
import traceback

import typer

from labelsieve_service.cli.exit_status import ExitStatus
from labelsieve_service.cli.export_backbone import export_backbone
from labelsieve_service.cli.find import check, detect, filter_labels
from labelsieve_service.cli.review import review
from labelsieve_service.cli.serve import serve
from labelsieve_service.cli.train import train

app = typer.Typer(
    help="Find the wrong labels in training data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check)
app.command("filter")(filter_labels)
app.command()(detect)
app.command()(review)
app.command()(train)
app.command()(export_backbone)
app.command()(serve)


def main() -> None:
    try:
        app()
    except Exception as error:
        if not _is_a_refusal(error):
            traceback.print_exc()
            print("error: labelsieve crashed, and nothing was judged.", file=sys.stderr)
            sys.exit(ExitStatus.CRASHED)
        from labelsieve_service.cli.terminal import printable

        has_path = isinstance(error, OSError) and error.filename
        message = f"{error.filename}: {error.strerror}." if has_path else str(error)  # type: ignore[attr-defined]
        print(f"error: {printable(message)}", file=sys.stderr)
        sys.exit(ExitStatus.REFUSED)


def _is_a_refusal(error: Exception) -> bool:
    from labelsieve.errors import LabelSieveError

    if isinstance(error, LabelSieveError | OSError):
        return True
    import labelsieve_client

    return isinstance(error, labelsieve_client.LabelSieveError) and error.code.name not in ("INTERNAL", "UNKNOWN")
