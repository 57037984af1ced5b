"""API keys."""

import hashlib
import hmac
import ipaddress
import logging
import re
import socket

from labelsieve_service.errors import StartError, UnauthenticatedError
from labelsieve_service.settings import Settings

logger = logging.getLogger(__name__)

_COMMENT = re.compile(r"(?<![^\s,])#.*")


class Keys:
    def __init__(self, settings: Settings) -> None:
        self._given, self._file = settings.api_key or "", settings.api_key_file
        self.are_required = bool(self._given or self._file)
        if self.are_required and not self._current():
            raise StartError("--api-key or --api-key-file holds no key; give one, as from `openssl rand -hex 24`.")
        if not (self.are_required or settings.allow_unauthenticated or _is_loopback(settings.host)):
            raise StartError(
                f"--host {settings.host} can be reached from other machines; set LABELSIEVE_API_KEY or "
                "--api-key-file, or add --allow-unauthenticated."
            )

    def check(self, authorization: str) -> None:
        if not self.are_required:
            return
        scheme, _, offered = authorization.partition(" ")
        # Digests are equally long and every key is tried, so the time taken tells nothing of any key.
        digest = _digest(offered.strip().encode("latin-1", "replace"))
        matches = sum(hmac.compare_digest(digest, _digest(key)) for key in self._current())
        if scheme.lower() != "bearer" or not matches:
            raise UnauthenticatedError("The API key is missing or wrong; send it as Authorization: Bearer KEY.")

    def _current(self) -> list[bytes]:
        """The file is read every time, so a key that is taken out of it stops working at once."""
        in_file = ""
        try:
            in_file = self._file.read_text("utf-8-sig") if self._file else ""
        except (OSError, UnicodeError) as error:
            logger.error("The key file cannot be read (%s), so none of its keys work.", type(error).__name__)
        return f"{self._given} {_COMMENT.sub('', in_file)}".replace(",", " ").encode().split()


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()


def _is_loopback(host: str) -> bool:
    try:
        addresses = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return False
    return all(ipaddress.ip_address(address[4][0]).is_loopback for address in addresses)
