"""The same answers on any number of threads, on processes, and on a Dask cluster."""

import multiprocessing
import os
import queue
import random
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass

import pytest

import graphkin as gk
from graphkin.library import dask_executor, executors
from tests.library.test_search import machines

GRAPHS = machines(random.Random(1), 40)


def answers(**how):
    library = gk.Library(GRAPHS)
    hits = [[(hit.index, hit.similarity, hit.pairs) for hit in hits] for hits in library.search_many(GRAPHS, 3, **how)]
    return hits, [(pair.a.index, pair.b.index, pair.similarity, pair.pairs) for pair in library.pairs(0.4, **how)]


@pytest.fixture(scope="module")
def expected():
    return answers(workers=1)


def test_many_queries_equal_one_at_a_time(expected):
    library = gk.Library(GRAPHS)
    assert expected[0] == [[(hit.index, hit.similarity, hit.pairs) for hit in library.search(q, 3)] for q in GRAPHS]


def test_threads_change_nothing(expected):
    assert answers(workers=5) == expected
    with ThreadPoolExecutor(2) as pool:
        assert answers(executor=pool) == expected
    assert not executors.kept_jobs


@dataclass
class Doubling:
    sent: int = 0

    def __call__(self, item, cancel):
        return 2 * item

    def __reduce__(self):
        self.sent += 1
        return Doubling, ()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_change_nothing_and_a_job_does_not_travel_with_each_task(expected):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        pool.submit(int).result()  # started now, the workers inherit no job
        assert answers(executor=pool) == expected
        job = Doubling()
        assert executors.run_all(job, range(64), workers=None, executor=pool, progress=None) == list(range(0, 128, 2))
    assert 1 <= job.sent <= 16


def test_an_interruption_stops_the_other_threads():
    stopped = queue.Queue()

    def job(item, cancel):
        if item == 1:
            raise KeyboardInterrupt
        stopped.put(cancel.wait(30))

    with pytest.raises(KeyboardInterrupt):
        executors.run_all(job, [0, 1], workers=2, executor=None, progress=None)
    assert stopped.get(timeout=60)


def test_a_cancelled_search_ends():
    job, cancel = gk.Library(GRAPHS)._prepared().queries(5, None, None, None, {}), threading.Event()
    cancel.set()
    with pytest.raises(KeyboardInterrupt):
        job(GRAPHS[0], cancel)


@pytest.mark.parametrize("how", [{"workers": 0}, {"executor": "tcp"}])
def test_bad_workers_and_executors_are_named(how):
    with pytest.raises(gk.GraphkinError, match=next(iter(how))):
        gk.Library(GRAPHS).pairs(0.9, **how)


def test_a_dask_cluster_gives_the_same_answer_though_a_worker_is_killed(expected):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, worker_dashboard_address="127.0.0.1:0", **local
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
        dask_executor(cluster.scheduler_address) as executor,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(done, total):
            if victims and done > total // 3:
                os.kill(victims.pop(), signal.SIGKILL)

        assert answers(executor=executor, progress=kill_one) == expected
        assert not victims
        client.wait_for_workers(2)
        assert answers(executor=client) == expected
        assert not any(client.run(lambda: len(executors.kept_jobs)).values())
