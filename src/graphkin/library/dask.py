"""Sharing a job with the workers of a Dask cluster. This module needs the `dask` extra."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, WorkerPlugin

from graphkin.library import executors


class _Delivery(WorkerPlugin):
    """Dask hands a plug-in once to each worker, also to one that joins later or is restarted."""

    def __init__(self, token: str, job: executors.Job) -> None:
        self.token, self.job = token, job

    def setup(self, worker: Any) -> None:
        if self.token not in executors.kept_jobs:
            executors.keep(self.token, self.job)

    def teardown(self, worker: Any) -> None:
        if kept := executors.kept_jobs.pop(self.token, None):
            kept[1].set()


@contextmanager
def sharing(cluster: Any, token: str, job: executors.Job) -> Iterator[tuple[Executor, int]]:
    """Keep a job on every worker of a client, or of its executor. Yields an executor and the number of threads."""
    client = cluster if isinstance(cluster, Client) else cluster._client
    name = f"graphkin-{token}"
    client.register_plugin(_Delivery(token, job), name=name)
    try:
        executor = client.get_executor(pure=False) if cluster is client else cluster
        yield executor, max(sum(client.nthreads().values()), 1)
    finally:
        with suppress(OSError):  # the scheduler is gone, and the job with it
            client.unregister_worker_plugin(name)
