"""The gRPC server: its services, and what it allows a connection."""

import asyncio

import grpc

from labelsieve.api.requests import REQUESTS
from labelsieve_client.metadata import PROGRESS_SERVICE_NAME, SERVICE_NAME
from labelsieve_service.grpc_api import health
from labelsieve_service.grpc_api.reflection import add_reflection
from labelsieve_service.grpc_api.servicer import Servicer
from labelsieve_service.intake import STALL_SECONDS
from labelsieve_service.operating.keys import Keys
from labelsieve_service.work.pool import Pool

# A client that connects anew also finds the replicas that were added. Its calls go on to their end.
_CONNECTION_AGE_SECONDS = 120
_SECONDS_TO_SHAKE_HANDS = _SECONDS_BEFORE_A_PING = 5


def create_server(
    pool: Pool, keys: Keys, stopping: asyncio.Event, request_bytes: int, most_connections: int
) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", request_bytes),
            ("grpc.max_connection_age_ms", 1000 * _CONNECTION_AGE_SECONDS),
            ("grpc.max_allowed_incoming_connections", most_connections),
            ("grpc.server_handshake_timeout_ms", 1000 * _SECONDS_TO_SHAKE_HANDS),
            # These find a caller that is silent, or whose machine has gone.
            ("grpc.keepalive_time_ms", 1000 * _SECONDS_BEFORE_A_PING),
            ("grpc.keepalive_timeout_ms", 1000 * STALL_SECONDS),
            ("grpc.http2.ping_timeout_ms", 1000 * STALL_SECONDS),
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.http2.max_ping_strikes", 0),  # or a caller that pings more than every five minutes loses its call
            ("grpc.so_reuseport", 0),  # or a second service would share the port in silence
        ]
    )
    servicer, services = Servicer(pool, keys, request_bytes), (SERVICE_NAME, PROGRESS_SERVICE_NAME)
    for name in services:
        handlers = {kind.rpc: servicer.handler_for(kind, name == PROGRESS_SERVICE_NAME) for kind in REQUESTS}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(name, handlers)])
    server.add_generic_rpc_handlers([health.Health(services, stopping).handler()])
    add_reflection(server, (*services, health.NAME), keys)
    return server
