"""The processes of `--jobs`. They never outlive the command."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from crfcoref.errors import CrfcorefError


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        # Where workers are forked, this forks them before there is a thread or an open output to inherit.
        pool.submit(int)
        yield pool
    except BrokenExecutor:
        raise CrfcorefError("a worker was killed, perhaps for lack of memory. Try fewer --jobs.") from None
    finally:
        # Shutting down would wait for the batches at hand, and a batch may be a whole book.
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker() -> None:
    # Ctrl-C reaches every process in the terminal's group; the parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threadpool_limits(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
