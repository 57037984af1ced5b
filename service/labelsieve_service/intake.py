"""What both transports hold a request to while it arrives."""

from labelsieve.errors import TooLargeError

# A caller that goes silent for this long loses its place.
STALL_SECONDS = 60
_SLOWEST_BYTES_A_SECOND = 2**20


def seconds_to_arrive(size: int) -> float:
    return STALL_SECONDS + size / _SLOWEST_BYTES_A_SECOND


def check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLargeError(
            f"The request is larger than {most // 2**20} MiB; send less at a time, or raise the service's "
            "--max-request-mb and its memory."
        )
