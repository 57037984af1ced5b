"""The blocking and the asyncio client."""

import asyncio
import copy
import functools
import os
import random
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self

import grpc

from labelsieve_client import metadata, plans
from labelsieve_client.errors import InvalidInputError, error_for
from labelsieve_client.plans import Answer, Plan, Steps
from labelsieve_client.v1 import labelsieve_pb2 as pb

Arguments = ParamSpec("Arguments")

DEFAULT_TARGET = "127.0.0.1:50051"
_STEPS_TOLD = 100
_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
# A stopping replica cancels the calls that reach it as it closes. Our own cancelling raises another error.
_GONE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)
_CHANNEL_OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),  # over every address that the target's name has
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
    # gRPC's own wait between connection attempts would outlast our retries.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    # Finds a replica whose machine has gone. Servers and proxies allow one ping in five minutes.
    ("grpc.keepalive_time_ms", 310_000),
    ("grpc.http2.max_pings_without_data", 0),
]


class _BaseClient:
    _grpc: Any

    def __init__(
        self,
        target: str = DEFAULT_TARGET,
        *,
        timeout: float | None = 3600,
        retries: int = 5,
        api_key: str | None = None,
        tls: bool = False,
        ca_file: str | Path | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        """`timeout` is the seconds that one operation may take, with all its calls and retries.

        `api_key` is by default the variable LABELSIEVE_API_KEY. `tls`, a `ca_file` or a target that starts with
        https:// turns TLS on. It trusts `ca_file`, or else the file LABELSIEVE_CA_FILE, or else the public authorities.

        `progress` is told a stage's name, its steps done and its steps in all, in the thread or task that called.
        """
        self.target, self.timeout, self.retries = target, timeout, retries
        self._tell = progress or (lambda stage, done, total: None)
        self._authorization = _authorization_for(api_key)
        if tls or ca_file or target.startswith("https://"):
            ca_file = ca_file or os.environ.get("LABELSIEVE_CA_FILE")
            credentials = grpc.ssl_channel_credentials(Path(ca_file).read_bytes() if ca_file else None)
            address = target.removeprefix("https://").rstrip("/")
            self._channel = self._grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = self._grpc.insecure_channel(target, _CHANNEL_OPTIONS)

    def with_timeout(self, timeout: float | None) -> Self:
        """A client on the same connection, with another timeout."""
        other = copy.copy(self)
        other.timeout = timeout
        return other

    def _deadline(self) -> float | None:
        return None if self.timeout is None else time.monotonic() + self.timeout

    def _start(self, rpc: str, request: Any, deadline: float | None) -> Any:
        timeout = None if deadline is None else max(0.0, deadline - time.monotonic())
        if _is_part(request):
            read = getattr(pb, f"{rpc}Response").FromString
            method = self._channel.unary_unary(f"/{metadata.SERVICE_NAME}/{rpc}", None, read)
            start = getattr(method, "future", method)  # an asyncio call is a future already
        else:
            start = self._channel.unary_stream(f"/{metadata.PROGRESS_SERVICE_NAME}/{rpc}", None, pb.Update.FromString)
        content = request.SerializeToString()
        return start(content, timeout=timeout, metadata=((metadata.SIZE, str(len(content))), *self._authorization))

    def _response_in(self, update: pb.Update) -> Any:
        if (kind := update.WhichOneof("kind")) != "progress":
            return kind and getattr(update, kind)
        self._tell(update.progress.stage, round(_STEPS_TOLD * update.progress.share), _STEPS_TOLD)
        return None

    def _pause(self, failure: grpc.RpcError, attempt: int, deadline: float | None) -> float | None:
        """The seconds to wait before the next attempt, or None to give up. Every operation is safe to repeat."""
        is_busy = any(entry[0] == metadata.RETRY_AFTER for entry in failure.trailing_metadata() or ())  # type: ignore[index]
        growth = 2.0 ** min(attempt + 2 * is_busy, 10)
        pause = min(_FIRST_PAUSE_SECONDS * growth, _LONGEST_PAUSE_SECONDS) * random.uniform(0.75, 1.25)
        is_late = deadline is not None and time.monotonic() + pause > deadline
        if not (is_busy or failure.code() in _GONE) or attempt >= self.retries or is_late:
            return None
        return pause


def _authorization_for(api_key: str | None) -> list[tuple[str, str]]:
    # While keys rotate, the service's variable or Secret lists several, and any one of them will do.
    keys = (os.environ.get("LABELSIEVE_API_KEY", "") if api_key is None else api_key).replace(",", " ").split()
    if not all(key.isascii() and key.isprintable() for key in keys):
        raise InvalidInputError("The API key holds a character that a header cannot; use printable ASCII.")
    return [("authorization", f"Bearer {key}") for key in keys[-1:]]


def _is_part(request: Any) -> bool:
    """Parts are short, and go several at a time, so they have no progress of their own."""
    return bool(getattr(request, "is_part", False))


def _advance(plan: Plan[Answer], outcomes: Any) -> tuple[list[tuple[str, Any]] | Steps, Any]:
    """What the plan yields next or, when there is nothing, its answer."""
    try:
        return plan.send(outcomes), None
    except StopIteration as finished:
        return [], finished.value


def _blocking(plan: Callable[Arguments, Plan[Answer]]) -> Callable[Concatenate["Client", Arguments], Answer]:
    def operation(self: "Client", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        return self._run(plan(*args, **kwargs))

    functools.update_wrapper(operation, plan)
    return operation


def _awaitable(
    plan: Callable[Arguments, Plan[Answer]],
) -> Callable[Concatenate["AsyncClient", Arguments], Coroutine[Any, Any, Answer]]:
    async def operation(self: "AsyncClient", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        return await self._run(plan(*args, **kwargs))

    functools.update_wrapper(operation, plan)
    return operation


class Client(_BaseClient):
    """A connection to a labelsieve service. Threads may share it."""

    _grpc = grpc

    estimate_noise = _blocking(plans.estimate_noise)
    filter_regression = _blocking(plans.filter_regression)
    detect_label_noise = _blocking(plans.detect_label_noise)
    embed_images = _blocking(plans.embed_images)
    embed_texts = _blocking(plans.embed_texts)

    def run(self, request: plans.AnyRequest[Answer], /) -> Answer:
        """For a request that is built already."""
        return self._run(plans.run(request))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, plan: Plan[Answer]) -> Answer:
        deadline = self._deadline()
        answer: Answer
        step, answer = _advance(plan, None)
        while step:
            outcomes = self._tell(*step) if isinstance(step, tuple) else self._outcomes(step, deadline)
            step, answer = _advance(plan, outcomes)
        return answer

    def _outcomes(self, calls: list[tuple[str, Any]], deadline: float | None) -> list[Any]:
        started = [self._start(*call, deadline) for call in calls]
        try:
            return [self._outcome(first, *call, deadline) for first, call in zip(started, calls, strict=True)]
        finally:  # an interrupt must not leave the service working
            for first in started:
                first.cancel()

    def _outcome(self, call: Any, rpc: str, request: Any, deadline: float | None) -> Any:
        attempt = 0
        while True:
            try:
                return call.result() if _is_part(request) else [*map(self._response_in, call)][-1]
            except grpc.RpcError as failure:
                if (pause := self._pause(failure, attempt, deadline)) is None:
                    return error_for(failure, self.target)
                time.sleep(pause)
            finally:
                call.cancel()
            call, attempt = self._start(rpc, request, deadline), attempt + 1


class AsyncClient(_BaseClient):
    """`Client` for asyncio. Make it inside the event loop that will use it."""

    _grpc = grpc.aio

    estimate_noise = _awaitable(plans.estimate_noise)
    filter_regression = _awaitable(plans.filter_regression)
    detect_label_noise = _awaitable(plans.detect_label_noise)
    embed_images = _awaitable(plans.embed_images)
    embed_texts = _awaitable(plans.embed_texts)

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _run(self, plan: Plan[Answer]) -> Answer:
        deadline = self._deadline()
        answer: Answer
        # A plan packs arrays and reads files, which must not hold up the caller's event loop.
        step, answer = await asyncio.to_thread(_advance, plan, None)
        while step:
            outcomes = self._tell(*step) if isinstance(step, tuple) else await self._outcomes(step, deadline)
            step, answer = await asyncio.to_thread(_advance, plan, outcomes)
        return answer

    async def _outcomes(self, calls: list[tuple[str, Any]], deadline: float | None) -> list[Any]:
        return await asyncio.gather(*(self._outcome(*call, deadline) for call in calls))

    async def _outcome(self, rpc: str, request: Any, deadline: float | None) -> Any:
        attempt = 0
        while True:
            call = self._start(rpc, request, deadline)
            try:
                return await call if _is_part(request) else [self._response_in(update) async for update in call][-1]
            except grpc.RpcError as failure:
                if (pause := self._pause(failure, attempt, deadline)) is None:
                    return error_for(failure, self.target)
                await asyncio.sleep(pause)
            finally:
                call.cancel()
            attempt += 1
