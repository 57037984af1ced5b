"""Arguments and options that several commands share. Those of the operations are declared in the library."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from labelsieve.api.declaration import About

AnySource = Annotated[
    Path,
    Argument(
        metavar="SOURCE",
        help="A table, a folder with one subfolder a class, a list of images, a COCO file or a YOLO folder.",
    ),
]
Images = Annotated[
    Path,
    Argument(metavar="IMAGES", help="A folder with one subfolder a class, or a table of paths and labels."),
]
ClassColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="The column of classes: its name, or last. By default, label.")
]
LabelColumns = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="The column of labels: its name, or last. Repeat it for each annotator's."),
]
ReferenceFile = Annotated[
    Path | None, Option(metavar="FILE", help="Judge by this table or folder of trusted rows, however few the new are.")
]
Seed = Annotated[int, Option(help="The same input and seed give the same answer.")]


@dataclass(frozen=True, kw_only=True)
class Outputs:
    report: Annotated[
        Path | None, About("Write one line for each row or image here; or, to R.html, a page.", metavar="R.csv")
    ] = None
    output: Annotated[
        Path | None,
        About("Write the kept rows here, as they were; or a detection set's corrected annotations.", metavar="KEPT"),
    ] = None
    suggestions: Annotated[
        Path | None, About("Write the whole table here, with suggestions beside the labels.", metavar="S.csv")
    ] = None
    consensus: Annotated[
        Path | None, About("Write each item's consensus here, the least sure first.", metavar="C.csv")
    ] = None
    json: Annotated[bool, About("Print the summary as JSON.")] = False
    fail_above: Annotated[
        float | None,
        About("Exit with 1 if more than this share is flagged, and with 3 if none could be judged.", metavar="RATE"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class EngineOptions:
    model: Annotated[
        str | None,
        About("A model for the images or the texts: a file or, with --server, its name.", metavar="M.onnx"),
    ] = None
    text_model: Annotated[str | None, About("A text encoder, where --model reads images.", metavar="M.onnx")] = None
    no_encoder: Annotated[bool, About("Judge texts by their n-grams alone, and download nothing.")] = False
    server: Annotated[
        str | None,
        About(
            "Send the data to this service's gRPC port. Put https:// in front for TLS. The key is LABELSIEVE_API_KEY.",
            metavar="HOST:PORT",
        ),
    ] = None
