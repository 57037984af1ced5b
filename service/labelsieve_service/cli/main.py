"""The `labelsieve` command."""

import sys

import typer

from labelsieve_service.cli.export_backbone import export_backbone
from labelsieve_service.cli.find import detect, filter_labels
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
app.command("filter")(filter_labels)
app.command()(detect)
app.command()(review)
app.command()(train)
app.command()(export_backbone)
app.command()(serve)

REFUSED = 2


def main() -> None:
    try:
        app()
    except Exception as error:
        import labelsieve
        import labelsieve_client

        if not isinstance(error, labelsieve.LabelSieveError | labelsieve_client.LabelSieveError | OSError):
            raise
        has_path = isinstance(error, OSError) and error.filename
        print(f"error: {error.filename}: {error.strerror}." if has_path else f"error: {error}", file=sys.stderr)  # type: ignore[union-attr]
        sys.exit(REFUSED)
