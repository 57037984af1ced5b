"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Images = Annotated[
    Path,
    Argument(metavar="IMAGES", help="A folder with one subfolder a class, or a CSV with the columns path and label."),
]
Report = Annotated[Path | None, Option(metavar="R.csv", help="Write one line for each row or image here.")]
Seed = Annotated[int, Option(help="The same input and seed give the same answer.")]
Server = Annotated[
    str | None, Option(metavar="HOST:PORT", help="Send the data to this service's gRPC port instead of working here.")
]
