"""How to read a table file. The command options and the upload's fields are derived from these classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from labelsieve.api.declaration import About


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    no_header: Annotated[bool, About("The first line is data. Columns go by number, or last.")] = False
    sheet: Annotated[str | None, About("The sheet of a workbook that has several.", metavar="NAME")] = None


@dataclass(frozen=True, kw_only=True)
class TableOptions(FileOptions):
    groups: Annotated[
        str | None, About("Rows that share this column's value do not vouch for each other.", metavar="COLUMN")
    ] = None
    ignore: Annotated[Sequence[str], About("Leave this column out. Repeat it for more.", metavar="COLUMN")] = ()
    missing: Annotated[Sequence[str], About("Read this value as missing. Repeat it for more.", metavar="CODE")] = ()
