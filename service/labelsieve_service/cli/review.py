"""`labelsieve review`."""

import contextlib
import os
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from labelsieve.api.options import AskedKind
from labelsieve.io.options import TableOptions
from labelsieve_service.cli.declared import with_declared_options
from labelsieve_service.cli.options import AnySource, LabelColumns, Seed

if TYPE_CHECKING:
    from labelsieve.review.opening import Review
    from labelsieve_service.review.session import Session

_UNMATCHED_TO_LIST = 10


@with_declared_options
def review(
    data: AnySource,
    label: LabelColumns = None,
    corrections: Annotated[
        Path | None, Option(metavar="C.json", help="Where decisions are kept. By default, SOURCE.corrections.json.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="PATH", help="Write the corrected data to this file or new folder, and exit.")
    ] = None,
    kind: Annotated[AskedKind, Option(help="What the labels are. By default it is found out.")] = "auto",
    model: Annotated[str | None, Option(metavar="M.onnx", help="A backbone or a text encoder.")] = None,
    text_model: Annotated[str | None, Option(metavar="M.onnx", help="A text encoder, beside a backbone.")] = None,
    no_encoder: Annotated[bool, Option("--no-encoder", help="Judge texts by their n-grams alone.")] = False,
    recipe: Annotated[
        Literal["auto", "paper"] | None, Option(help="Retrain ResNet20 by this recipe, in place of a backbone.")
    ] = None,
    per_round: Annotated[int, Option(min=1, help="The most suspects to show before learning again.")] = 100,
    port: Annotated[int, Option(min=0, max=65535, help="On 127.0.0.1. By default, a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    seed: Seed = 0,
    *,
    reading: TableOptions,
) -> None:
    """Look at the suspects and correct them at a local page, round by round. The same command resumes."""
    import filelock

    from labelsieve.context import Context
    from labelsieve.errors import InputError
    from labelsieve.io.outputs import check_outputs, mode_for_copies_of
    from labelsieve.io.sources import read_source
    from labelsieve.review.corrections import Corrections
    from labelsieve.review.opening import open_review
    from labelsieve.review.rounds import Judge, next_round
    from labelsieve_service.cli import terminal
    from labelsieve_service.review.models import LocalModels
    from labelsieve_service.review.session import Session

    path, models = (
        corrections or Path(f"{data.resolve()}.corrections.json"),
        LocalModels(model, text_model, no_encoder, recipe),
    )

    def reopen(known: Corrections) -> "Review":
        # A label that is named in the file need not be named again.
        read = read_source(data, label or known.label_names, reading)
        return open_review(read, known, kind, Judge(models.run, Context()))

    def opened() -> "Review":
        with terminal.working("Reading"):
            found = reopen(Corrections.read(path.read_bytes(), str(path)) if path.exists() else Corrections())
        _warn_of_unmatched(found)
        return found

    if export:
        if not path.exists():
            raise InputError(f"There are no decisions at {path}; review first, or name the file with --corrections.")
        if export.resolve() == path.resolve():
            raise InputError(f"{export} is the corrections file; choose another name for the export.")
        return _export(opened(), data, export)

    data.stat()  # before a lock file is made beside it
    if not corrections and not os.access(path.parent, os.W_OK):
        raise InputError(f"Decisions cannot be saved beside {data}; name a file for them with --corrections.")
    check_outputs([path], [data])
    try:
        with filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            session = Session(
                opened(),
                data.resolve().name,
                path,
                mode_for_copies_of(data),
                reopen,
                lambda now, progress: next_round(now, Judge(models.run, Context(progress=progress)), per_round, seed),
            )
            _serve(session, port, browser, path)
    except filelock.Timeout:
        raise InputError(f"Another review is using {path}; stop it first.") from None
    print("Your decisions are saved. To write the corrected data, add --export and the name of a file or a new folder.")
    return None


def _export(found: "Review", data: Path, target: Path) -> None:
    from labelsieve.phrases import counted
    from labelsieve_service.review.export import export

    export(found, data, target)
    dropped = sum(label is None for label in found.changes.values())
    print(f"Wrote {target}, with {counted(len(found.changes) - dropped, 'label')} changed and {dropped:,} dropped.")


def _warn_of_unmatched(found: "Review") -> None:
    from labelsieve.phrases import counted
    from labelsieve.review.matching import why_unmatched
    from labelsieve_service.cli.terminal import printable

    if unmatched := [one for one in found.corrections.decisions if one.row is None]:
        lines = [f"  {one.path}: {why_unmatched(one, found.items)}" for one in unmatched[:_UNMATCHED_TO_LIST]]
        head = f"warning: {counted(len(unmatched), 'decision')} can no longer be matched, and will not be applied:"
        print(*map(printable, [head, *lines]), sep="\n", file=sys.stderr)


def _serve(session: "Session", port: int, opens_browser: bool, path: Path) -> None:
    import webbrowser

    import uvicorn

    from labelsieve_service.listener import listen
    from labelsieve_service.review.app import create_app

    listener = listen("127.0.0.1", port, "--port")
    app, address = create_app(session, listener.getsockname()[1])
    if session.review.needs_a_round:
        session.start_round()
    print(f"Review at {address}\nDecisions are saved in {path}. Press Ctrl-C to stop.", flush=True)
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
