"""One certificate for both transports. A renewed one is used from the next connection on."""

import logging
import ssl
from pathlib import Path

import grpc

from labelsieve_service.errors import StartError
from labelsieve_service.settings import Settings

logger = logging.getLogger(__name__)


class Certificate:
    def __init__(self, chain: Path, key: Path) -> None:
        self._chain, self._key = chain, key
        self._seen: tuple[bytes, bytes] | None = None
        self._load()

    @classmethod
    def of(cls, settings: Settings) -> "Certificate | None":
        if settings.tls_cert is None and settings.tls_key is None:
            return None
        if settings.tls_cert is None or settings.tls_key is None:
            raise StartError("--tls-cert and --tls-key go together; give both or neither.")
        try:
            return cls(settings.tls_cert, settings.tls_key)
        except OSError:
            raise StartError("--tls-cert and --tls-key are not a PEM certificate and its unencrypted key.") from None

    def for_http(self) -> ssl.SSLContext:
        def choose(connection: ssl.SSLSocket | ssl.SSLObject, name: str | None, first: object) -> None:
            self._refresh()
            connection.context = self._context

        self._context.sni_callback = choose
        return self._context

    def for_grpc(self) -> grpc.ServerCredentials:
        def choose() -> grpc.ServerCertificateConfiguration:
            self._refresh()
            return grpc.ssl_server_certificate_configuration([self._pair])

        return grpc.dynamic_ssl_server_credentials(choose(), choose)

    def _refresh(self) -> None:
        try:
            self._load()
        except OSError:
            logger.error("The certificate and its key cannot be read or do not match; the earlier pair stays in use.")

    def _load(self) -> None:
        pair = self._key.read_bytes(), self._chain.read_bytes()
        if pair != self._seen:
            self._seen = pair
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(self._chain, self._key, password="")  # with none it would ask at the terminal
            self._context, self._pair = context, pair
