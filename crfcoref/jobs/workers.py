"""The processes of `--jobs`. They never outlive the command.

ProcessPoolExecutor either waits for the batches at hand, which may be whole books, or hangs on its shared
queues when its workers are killed. Here each worker has a pipe of its own, which a thread waits on.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from crfcoref.errors import CrfcorefError
from crfcoref.workload import WORKLOAD

T = TypeVar("T")


class Workers(ThreadPoolExecutor):
    def __init__(self, jobs: int) -> None:
        """Where processes are forked, call this before there is a thread or an open output to inherit."""
        super().__init__(jobs)
        self._processes: list[multiprocessing.Process] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        shared = multiprocessing.RawArray("q", jobs), multiprocessing.RawArray("q", jobs)
        WORKLOAD.share(*shared)
        for at in range(jobs):
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                arguments = theirs, *shared, at
                self._processes.append(multiprocessing.Process(target=_serve, args=arguments, daemon=True))
                self._processes[-1].start()
            self._idle.put(ours)

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(self._call, (function, arguments, keywords))

    def _call(self, task: object) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send(task)
            result = pipe.recv()
        except (EOFError, OSError):
            raise CrfcorefError(
                "a worker was killed, perhaps for lack of memory. Try fewer --jobs."
            ) from None
        finally:
            self._idle.put(pipe)
        if isinstance(result, CrfcorefError):
            raise result
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        for process in self._processes:
            process.kill()
            process.join()
        WORKLOAD.share([0], [0])
        super().shutdown(wait, cancel_futures=cancel_futures)


def _serve(pipe: Connection, *workload: Any) -> None:
    WORKLOAD.share(*workload)
    # Ctrl-C reaches every process in the terminal's group; the parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threadpool_limits(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                function, arguments, keywords = pipe.recv()
                with WORKLOAD.working():
                    result = function(*arguments, **keywords)
                pipe.send(result)
                del result
            except CrfcorefError as error:
                pipe.send(error)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
