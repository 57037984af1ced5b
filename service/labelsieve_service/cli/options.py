"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Images = Annotated[
    Path,
    Argument(metavar="IMAGES", help="A folder with one subfolder a class, or a CSV with the columns path and label."),
]
Report = Annotated[Path | None, Option(metavar="R.csv", help="Write one line for each row or image here.")]
Output = Annotated[Path | None, Option(metavar="KEPT", help="Write the kept rows here, as they were.")]
Suggestions = Annotated[
    Path | None, Option(metavar="S.csv", help="Write the whole table here, with suggestions beside the labels.")
]
Groups = Annotated[
    str | None, Option(metavar="COLUMN", help="Rows that share this column's value do not vouch for each other.")
]
Ignore = Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave this column out. Repeat it for more.")]
Missing = Annotated[list[str] | None, Option(metavar="CODE", help="Read this value as missing. Repeat it for more.")]
NoHeader = Annotated[bool, Option("--no-header", help="The first line is data. Columns go by number, or last.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook that has several.")]
Model = Annotated[
    str | None,
    Option(metavar="M.onnx", help="For images: a model file or, with --server, its name. By default, DINOv2-small."),
]
FalseDiscoveryRate = Annotated[
    float | None, Option(help="The share of right labels among the flagged to stay under, in place of the cut.")
]
SelfTest = Annotated[bool, Option("--self-test", help="Plant errors in a copy, and say which of them are caught.")]
Json = Annotated[bool, Option("--json", help="Print the summary as JSON.")]
FailAbove = Annotated[
    float | None, Option(metavar="RATE", min=0, max=1, help="Exit with 1 if more than this share is flagged.")
]
Seed = Annotated[int, Option(help="The same input and seed give the same answer.")]
Server = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        help="Send the data to this service's gRPC port. Put https:// in front for TLS. The key is LABELSIEVE_API_KEY.",
    ),
]
