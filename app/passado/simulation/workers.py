"""Sharing out batches. Results come back in order, so they never depend on who did the work."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Self, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

AHEAD = 3  # batches handed out for each worker: enough to keep it busy, and memory flat
_MOST = 61 if sys.platform == "win32" else sys.maxsize  # Windows can wait on no more
_PATIENCE = 3  # pools lost in a row, with nothing to show, before this process does the work itself


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def split(numbers: range, size: int) -> Iterator[range]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def tapered(numbers: range, size: int, workers: int) -> Iterator[range]:
    """As `split`, but shorter toward the end, so that the workers finish together."""
    shortest = size if workers == 1 or len(numbers) <= size else max(1, size // 8)
    while numbers:
        length = min(size, max(shortest, len(numbers) // (2 * workers)))
        yield numbers[:length]
        numbers = numbers[length:]


class Workers:
    """Processes on this machine, started when first needed. One worker is this process itself."""

    def __init__(self, count: int | None = None) -> None:
        self.count = min(count or cores(), _MOST)
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            with interrupts_held():  # a second Ctrl-C would leave the workers waiting for work
                pool.shutdown(cancel_futures=True)

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """A batch whose worker dies is done again, so `work` must give the same result every time."""
        waiting = iter(batches)
        out = deque(islice(waiting, AHEAD * self.count))
        futures: deque[Future[Result]] = deque()
        losses = 0
        while self.count > 1 and len(out) > (0 if self._pool else 1) and losses < _PATIENCE:
            try:
                futures.extend(self._submit(work, batch) for batch in islice(out, len(futures), None))
                result = futures.popleft().result()
            except (BrokenExecutor, OSError):
                losses += 1
                futures.clear()
                self.close()
                continue
            losses = 0
            out.popleft()
            out.extend(islice(waiting, 1))
            yield result
        yield from map(work, chain(out, waiting))

    def _submit(self, work: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        if self._pool is None:
            starting = multiprocessing.get_context("fork" if _can_fork() else "spawn")
            self._pool = ProcessPoolExecutor(self.count, starting, initializer=_start_worker)
        with interrupts_held():  # a worker that starts now inherits this
            return self._pool.submit(work, batch)


def _can_fork() -> bool:
    """A forked worker need import nothing, but would copy any lock that another thread holds."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until the block is over, where the system allows."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    gc.freeze()  # or the collector would touch, and so copy, every page that a fork shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, who reports what is done
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
