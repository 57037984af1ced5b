"""How to read a file. The command options and the upload's fields are derived from these classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from labelsieve.api.declaration import About


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    header: Annotated[bool, About("The first line names the columns, though it looks like data.")] = False
    no_header: Annotated[bool, About("The first line is data. Columns go by number, or last.")] = False
    sheet: Annotated[str | None, About("The sheet of a workbook that has several.", metavar="NAME")] = None
    encoding: Annotated[str | None, About("The text's encoding, such as cp1253 or big5.", metavar="NAME")] = None


@dataclass(frozen=True, kw_only=True)
class SourceOptions(FileOptions):
    images: Annotated[str | None, About("The column that names or holds the images.", metavar="COLUMN")] = None
    exact_names: Annotated[bool, About("Take classes as written: Cat is not cat, and NA is a class.")] = False


@dataclass(frozen=True, kw_only=True)
class TableOptions(SourceOptions):
    groups: Annotated[
        str | None, About("Rows that share this column's value do not vouch for each other.", metavar="COLUMN")
    ] = None
    item: Annotated[
        str | None, About("Rows that share this column's value are labels of one thing.", metavar="COLUMN")
    ] = None
    source: Annotated[str | None, About("Who or what gave each label. Never a feature.", metavar="COLUMN")] = None
    text: Annotated[Sequence[str], About("Read this column as free text. Repeat it for more.", metavar="COLUMN")] = ()
    tags: Annotated[str | None, About("Each label is a set of tags, with this between them.", metavar="SEPARATOR")] = (
        None
    )
    ignore: Annotated[Sequence[str], About("Leave this column out. Repeat it for more.", metavar="COLUMN")] = ()
    missing: Annotated[Sequence[str], About("Read this value as missing. Repeat it for more.", metavar="CODE")] = ()
