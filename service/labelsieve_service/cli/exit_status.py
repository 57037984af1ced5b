"""How a command ends. A pipeline can tell each from the others."""

from enum import IntEnum


class ExitStatus(IntEnum):
    TOO_MANY_FLAGGED = 1
    REFUSED = 2
    COULD_NOT_JUDGE = 3
    CRASHED = 4
