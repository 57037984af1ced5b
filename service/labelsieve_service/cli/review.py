"""`labelsieve review`."""

import contextlib
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from labelsieve.io.options import SourceOptions, TableOptions
from labelsieve_service.cli.declared import with_declared_options
from labelsieve_service.cli.options import ClassColumn, EngineOptions, Images, Seed

if TYPE_CHECKING:
    from labelsieve.cleaning import Detector
    from labelsieve_service.review.session import Session


@with_declared_options
def review(
    source: Images,
    corrections: Annotated[
        Path | None, Option(metavar="C.json", help="Where decisions are kept. By default, IMAGES.corrections.json.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="PATH", help="Write the corrected set as a .csv file or a new folder, and exit.")
    ] = None,
    model: Annotated[str | None, Option(metavar="M.onnx", help="A backbone. By default, DINOv2-small.")] = None,
    recipe: Annotated[
        Literal["auto", "paper"] | None, Option(help="Retrain ResNet20 by this recipe, in place of a backbone.")
    ] = None,
    per_round: Annotated[int, Option(min=1, help="The most suspects to show before learning again.")] = 100,
    port: Annotated[int, Option(min=0, max=65535, help="On 127.0.0.1. By default, a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    seed: Seed = 0,
    label: ClassColumn = None,
    *,
    reading: SourceOptions,
) -> None:
    """Correct image labels at a local page, round by round. The same command resumes."""
    import filelock

    from labelsieve.errors import InputError
    from labelsieve.io.outputs import check_outputs
    from labelsieve.io.sources import read_image_set
    from labelsieve_service.review import export as exporting
    from labelsieve_service.review.session import Session

    image_set = read_image_set(source, label, TableOptions(**vars(reading)))
    if image_set.corrected or len(image_set.paths) < len(image_set.sources):
        raise InputError("A review needs a file for each label; for boxes and Parquet, use `labelsieve detect`.")
    path = corrections or Path(f"{source.resolve()}.corrections.json")
    if export:
        if not path.exists():
            raise InputError(f"There are no decisions at {path}; review first, or name the file with --corrections.")
        if export.resolve() == path.resolve():
            raise InputError(f"{export} is the corrections file; choose another name for the export.")
        count = exporting.export(image_set, Session(image_set, path, per_round).corrections, source, export)
        print(f"Wrote {count:,} images to {export}.")
        return

    if not corrections and not os.access(path.parent, os.W_OK):
        raise InputError(f"Decisions cannot be saved beside {source}; name a file for them with --corrections.")
    check_outputs([path], [source, *image_set.paths, *image_set.other_inputs])
    try:
        with filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0):
            session = Session(image_set, path, per_round)
            _serve(session, _detector(session, model, recipe, seed), port, browser, path)
    except filelock.Timeout:
        raise InputError(f"Another review is using {path}; stop it first.") from None
    print("Your decisions are saved. To write the corrected set, add --export NEW_FOLDER or --export FILE.csv.")


def _detector(session: "Session", model: str | None, recipe: str | None, seed: int) -> "Detector":
    from labelsieve.cleaning import probe_detector
    from labelsieve.errors import InputError
    from labelsieve.local.extras import require_train_extra
    from labelsieve_service.cli.engine import Engine

    if recipe is None:
        return probe_detector(Engine(EngineOptions(model=model)).embed(session.images.paths), seed=seed)
    if model:
        raise InputError("--model and --recipe are both set; a review uses a backbone or retrains, not both.")
    require_train_extra("Retraining")
    from labelsieve.training.detector import resnet20_detector

    return resnet20_detector(session.images.paths, recipe=recipe, seed=seed, progress=session.show_progress)


def _serve(session: "Session", detector: "Detector", port: int, opens_browser: bool, path: Path) -> None:
    import webbrowser

    import uvicorn

    from labelsieve_service.listener import listen
    from labelsieve_service.review.app import create_app

    listener = listen("127.0.0.1", port, "--port")
    app, address = create_app(session, detector, listener.getsockname()[1])
    if not session.corrections.rounds:
        session.start_round(detector)
    print(f"Review at {address}\nDecisions are saved in {path}. Press Ctrl-C to stop.", flush=True)
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
