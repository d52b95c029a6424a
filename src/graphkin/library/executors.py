"""Running one job over many items: in this thread, on a pool of threads, or on any `concurrent.futures.Executor`.

A job holds a whole library, so it does not travel with each task. Workers keep it under a token. A task that reaches
a worker without the job comes back undone, and is sent again with it.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from numbers import Integral
from threading import Event
from typing import Any

from graphkin.errors import OptionError

Job = Callable[[Any, Event], Any]
"""Works on one item. It must soon raise KeyboardInterrupt once the event is set."""
Progress = Callable[[int, int], object]

_TASKS_PER_WORKER = 32
_MOST_ITEMS_PER_TASK = 64
_MOST_JOBS_KEPT = 4

kept_jobs: dict[str, tuple[Job, Event]] = {}
"""The jobs that this process has been sent, by token."""


def run_all(
    job: Job, items: Sequence[Any], *, workers: int | None, executor: Any, progress: Progress | None
) -> list[Any]:
    """The job's result for each item, in order. `executor` may also be a Dask client."""
    if workers is not None and (not isinstance(workers, Integral) or workers < 1):
        raise OptionError(f"workers must be a whole number, 1 or more, not {workers!r}")
    if executor is not None and not hasattr(executor, "submit"):
        raise OptionError(f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r}")
    if executor is None and min(workers or _cores(), len(items)) <= 1:
        return _run_here(job, items, progress)
    token = os.urandom(16).hex()
    with ExitStack() as stack:
        if executor is None:
            workers = workers or _cores()
            executor = ThreadPoolExecutor(workers, "graphkin")
            stack.callback(executor.shutdown, wait=False)  # after Ctrl-C, do not wait for a thread that is compiling
        stack.enter_context(_kept_here(token, job))
        if type(executor).__module__.startswith("distributed."):
            from graphkin.library.dask import sharing

            executor, threads = stack.enter_context(sharing(executor, token, job))
            return _run_on(executor, workers or 2 * threads, token, job, items, progress)
        workers = workers or getattr(executor, "_max_workers", None) or _cores()
        waiting = workers if isinstance(executor, ThreadPoolExecutor) else 0  # threads can never lack the job
        return _run_on(executor, workers + waiting, token, job, items, progress)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_here(job: Job, items: Sequence[Any], progress: Progress | None) -> list[Any]:
    results, never = [], Event()
    for item in items:
        results.append(job(item, never))
        if progress:
            progress(len(results), len(items))
    return results


@contextmanager
def _kept_here(token: str, job: Job) -> Iterator[None]:
    """Let this process's threads find the job, and stop them when the block is left."""
    cancel = keep(token, job)[1]
    try:
        yield
    finally:
        cancel.set()
        kept_jobs.pop(token, None)


def _run_on(
    executor: Executor, at_once: int, token: str, job: Job, items: Sequence[Any], progress: Progress | None
) -> list[Any]:
    size = max(1, min(len(items) // (at_once * _TASKS_PER_WORKER), _MOST_ITEMS_PER_TASK))
    queue: deque[tuple[int, Job | None]] = deque((start, None) for start in range(0, len(items), size))
    running: dict[Future[list[Any] | None], int] = {}
    results, done = [None] * len(items), 0
    try:
        while queue or running:
            while queue and len(running) < at_once:
                start, parcel = queue.popleft()
                running[executor.submit(_task, token, parcel, items[start : start + size])] = start
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                start, part = running.pop(future), future.result()
                if part is None:
                    queue.appendleft((start, job))
                    continue
                results[start : start + size] = part
                done += len(part)
                if progress:
                    progress(done, len(items))
    finally:
        for future in running:
            future.cancel()
    return results


def _task(token: str, parcel: Job | None, items: Sequence[Any]) -> list[Any] | None:
    """What a worker runs. Returns None if it lacks the job."""
    kept = kept_jobs.get(token) or (parcel and keep(token, parcel, _MOST_JOBS_KEPT))
    if not kept:
        return None
    job, cancel = kept
    return [job(item, cancel) for item in items]


def keep(token: str, job: Job, most: int | None = None) -> tuple[Job, Event]:
    """Keep a job in this process. A worker that is never told when jobs end keeps only the `most` recent."""
    kept = kept_jobs[token] = job, Event()
    for old in list(kept_jobs)[:-most] if most else ():
        kept_jobs.pop(old, None)
    return kept


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `address`. Its workers need graphkin installed."""
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("running on Dask needs the extra: install graphkin[dask]") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OptionError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
