"""Extraction on one machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from graphspeak.events.runs.blocks import Block
from graphspeak.events.runs.job import Job, Outcome
from graphspeak.storage.errors import GraphspeakError

BLOCKS_PER_WORKER = 2
"""In flight: one to work on, and one to go on with."""
_MOST_UNASKED = 8
_BYTES_WORTH_A_WORKER = 192_000


def suitable_workers(input_bytes: int, device: str | None) -> int:
    """One a core, if the input is long enough to repay loading the model in each."""
    useful = min(input_bytes // _BYTES_WORTH_A_WORKER, _MOST_UNASKED)
    if useful < 2:
        return 1
    import torch

    from graphspeak.learning.devices import choose_device

    return min(useful, torch.get_num_threads()) if choose_device(device).type == "cpu" else 1


def run_locally(job: Job, blocks: Iterable[Block], workers: int) -> Generator[Outcome, None, None]:
    """The blocks' outcomes in order. A single worker is this process itself."""
    if workers == 1:
        yield from map(job.run, blocks)
        return
    # A forked process cannot use CUDA, and may hang in a thread pool that it inherits.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        futures = (pool.submit(job.run, block) for block in blocks)
        yield from in_order(futures, limit=lambda: BLOCKS_PER_WORKER * workers)
    except BrokenProcessPool as error:
        raise GraphspeakError(
            "a worker process died", remedy="if memory ran out, use fewer --workers"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(futures: Iterable[Future[Outcome]], *, limit: Callable[[], int]) -> Iterator[Outcome]:
    """The results of futures that are made on demand, with at most `limit()` outstanding."""
    pending: deque[Future[Outcome]] = deque()
    for future in futures:
        pending.append(future)
        while pending and (len(pending) >= limit() or pending[0].done()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
