"""The executor on Dask distributed."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from typing import Any

from distributed import Client, KilledWorker, wait
from distributed.comm import resolve_address

from bots.arena.executor import WORKER_DIED, Executor, Failure, attempt
from bots.arena.identity import program_digest
from planner.errors import InputError

_LOG = logging.getLogger(__name__)
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5
"""How soon a worker that joins gets tasks, if none of those running finishes first."""


class DaskExecutor(Executor):
    """Dask itself gives the tasks of a lost worker to another."""

    def __init__(self, address: str) -> None:
        self._address = address
        if not address.strip():
            raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        try:
            resolve_address(address)  # A client given a bad one takes long to give up.
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        if not self._client.nthreads():
            _LOG.warning("Waiting for a worker. Start one with: dask worker %s", address)

    @property
    def slots(self) -> int:
        self._check_connection()
        return max(1, sum(self._client.nthreads().values()))

    def close(self) -> None:
        # Closing a client that has lost its scheduler logs a traceback, to no purpose.
        log = logging.getLogger("distributed.client")
        log.disabled, was_disabled = True, log.disabled
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled

    def _submit[Task](self, function: Callable[[Task], Any], task: Task) -> Any:
        return self._client.submit(_Job(function, task, program_digest()), pure=False)

    def _wait(self, futures: list[Any]) -> Iterable[Any]:
        try:
            with self._client.as_current():
                wait(futures, timeout=_RECOUNT_SECONDS, return_when="FIRST_COMPLETED")
        except TimeoutError, CancelledError:
            self._check_connection()
        return [future for future in futures if future.done()]

    def _collect(self, future: Any) -> Any:
        try:
            return future.result()
        except KilledWorker:
            return Failure(WORKER_DIED)
        except CancelledError:
            self._check_connection()
            return Failure("the scheduler cancelled it")
        except ImportError as error:
            raise InputError(f"a worker lacks a package: {error}") from None

    def _abandon(self, futures: list[Any]) -> None:
        for future in futures:
            future.release()

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise InputError(f"lost the Dask scheduler at {self._address}; run again to resume")


class _Job:
    """An opaque callable, so that Dask does not take a task's tuples for parts of its graph."""

    def __init__[Task](self, function: Callable[[Task], Any], task: Task, program: str) -> None:
        self._call: tuple[Any, Any] = function, task
        self._program = program

    def __call__(self) -> Any:
        if program_digest() != self._program:
            raise InputError("a worker has another version of gbdi-agent; install the same on all")
        return attempt(*self._call)
