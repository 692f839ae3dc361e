"""Running one function over many tasks, on local processes or a cluster."""

import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from bots.arena.extras import require
from gbdi_agent.drivers import describe
from planner.errors import InputError
lazy from bots.arena.cluster import DaskExecutor

WORKER_DIED = "the worker's process died"


@dataclass(frozen=True)
class Failure:
    """Stands in for the result of a task that raised, or whose process died."""

    reason: str


class Executor(ABC):
    """Use it in a `with` block, which stops whatever is still running."""

    def run[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[tuple[Task, Result | Failure]]:
        """Yield each task with its result, as they finish. All three must pickle.

        Tasks are drawn only as workers come free. An `InputError` would fail every task alike,
        so it is raised here instead. Closing the generator abandons the tasks in flight.
        """
        waiting = iter(tasks)
        running: dict[Any, Task] = {}
        try:
            while True:
                for task in islice(waiting, max(0, self.slots - len(running))):
                    running[self._submit(function, task)] = task
                if not running:
                    return
                for future in self._wait(list(running)):
                    yield running.pop(future), self._collect(future)
        finally:
            self._abandon(list(running))

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _submit[Task](self, function: Callable[[Task], Any], task: Task) -> Any: ...

    @abstractmethod
    def _wait(self, futures: list[Any]) -> Iterable[Any]:
        """Those of the futures that are done. It may give up and return none."""

    @abstractmethod
    def _collect(self, future: Any) -> Any: ...

    @abstractmethod
    def _abandon(self, futures: list[Any]) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def attempt[Task, Result](function: Callable[[Task], Result], task: Task) -> Result | Failure:
    try:
        return function(task)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        return Failure(describe(error))


class _Worker:
    """A pool of one, because a death in a shared pool fails every task in it."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self.pool = ProcessPoolExecutor(1, context, _serve_while_open, (lifeline,))
        # Ctrl-C is the parent's business, even while the process is still importing.
        with _interrupts_held():
            self.pool.submit(os.getpid)

    def stop(self) -> None:
        self._lifeline.close()
        self.pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in this block never receives SIGINT, where the system allows that."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve_while_open(lifeline: Any) -> None:
    """End this process, even in mid-task, once its parent closes the pipe or is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class LocalExecutor(Executor):
    """Processes start when first needed, and serve one `run` after another."""

    def __init__(self, workers: int | None = None) -> None:
        self._count = workers or core_count()
        self._idle: list[_Worker] = []
        self._busy: dict[Future[Any], _Worker] = {}

    @property
    def slots(self) -> int:
        return self._count

    def close(self) -> None:
        self._abandon(list(self._busy))
        while self._idle:
            self._idle.pop().stop()

    def _submit[Task](self, function: Callable[[Task], Any], task: Task) -> Future[Any]:
        worker = self._idle.pop() if self._idle else _Worker()
        try:
            future = worker.pool.submit(attempt, function, task)
        except BrokenProcessPool:  # It died while idle, which is no fault of this task.
            worker.stop()
            return self._submit(function, task)
        self._busy[future] = worker
        return future

    def _wait(self, futures: list[Future[Any]]) -> Iterable[Future[Any]]:
        return wait(futures, return_when=FIRST_COMPLETED).done

    def _collect(self, future: Future[Any]) -> Any:
        if isinstance(future.exception(), BrokenProcessPool):
            self._abandon([future])
            return Failure(WORKER_DIED)
        self._idle.append(self._busy.pop(future))
        return future.result()

    def _abandon(self, futures: list[Future[Any]]) -> None:
        for future in futures:
            if worker := self._busy.pop(future, None):
                worker.stop()


def open_executor(workers: int | None = None, scheduler: str | None = None) -> Executor:
    """The Dask cluster at `scheduler`, or else `workers` processes: by default one a core."""
    if scheduler is None:
        return LocalExecutor(workers)
    if workers:
        raise InputError("give --workers or --scheduler, not both: a cluster has its own workers")
    require("distributed", extra="cluster")
    return DaskExecutor(scheduler)


def core_count() -> int:
    return os.process_cpu_count() or 1
