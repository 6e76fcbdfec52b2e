"""Extraction over any amount of input: read a block, extract it, write it, and keep nothing."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import lru_cache
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from graphspeak.events.document import Document
from graphspeak.events.formats.finding import Input, find_inputs
from graphspeak.events.formats.reading import no_documents
from graphspeak.events.formats.table import input_format, output_format
from graphspeak.events.formats.writing import warn_of_drops
from graphspeak.events.options import ExtractionOptions
from graphspeak.events.runs.blocks import START, Block, Corpus, Position, document_blocks
from graphspeak.events.runs.checkpoint import Checkpoint
from graphspeak.events.runs.cluster import run_on_cluster
from graphspeak.events.runs.job import Job, Outcome
from graphspeak.events.runs.outputs import Output, open_output
from graphspeak.events.runs.pool import run_locally, suitable_workers
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.progress import Progress, silent

if TYPE_CHECKING:
    from graphspeak.events.extractor import EventExtractor

logger = logging.getLogger(__name__)

_DEFAULTS = ExtractionOptions()


def extract_documents(
    extractor: "EventExtractor",
    documents: Iterable[Document],
    options: ExtractionOptions = _DEFAULTS,
    *,
    set_aside: SetAside = refuse,
) -> Iterator[Document]:
    """Extract from a stream of documents in order, holding one block at a time."""
    for block in document_blocks(documents, options.block_size):
        yield from extractor.extract_block(block, options, set_aside=set_aside)


def extract_files(
    inputs: Sequence[str | os.PathLike[str]],
    output: Path | None = None,
    *,
    format: str | None = None,
    to: str | None = None,
    model: Path | None = None,
    options: ExtractionOptions = _DEFAULTS,
    device: str | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    set_aside: SetAside = refuse,
    progress: Progress = silent,
) -> int:
    """Extract from files and folders to `output` or standard output, and count the documents.

    `format` is the input's and `to` the output's; without them, content and suffix decide.
    `workers` is a number of processes, or None to suit the input and the machine; `scheduler` is
    the address of a Dask cluster to use instead. Neither changes a byte, and nor does `resume`.
    """
    row = output_format(to, output)
    corpus = _find_corpus(inputs, output, format, options)
    job = Job.of(model, device=device, options=options, to=row.name)
    if (resume or scheduler) and corpus.piped:
        flag = "--resume" if resume else "--scheduler"
        raise GraphspeakError(f"{flag} cannot work from a pipe", remedy="save the input to a file")
    if resume and output is None:
        raise GraphspeakError("standard output cannot be resumed", remedy="name the output with -o")
    meter = _Meter(corpus, progress)

    def outcomes(start: Position) -> Generator[Outcome, None, None]:
        if scheduler:
            return run_on_cluster(job, corpus, start, scheduler)
        count = workers or suitable_workers(meter.total, device)
        return run_locally(job, corpus.blocks(start), count)

    identity = None if corpus.piped else _identity(job, corpus)
    with open_output(
        output, row.writer, identity=identity, overwrite=overwrite, resume=resume
    ) as target:
        for problem in target.earlier_problems():
            set_aside(problem)
        if not target.checkpoint.finished:
            meter.start(target.checkpoint)
            with closing(outcomes(target.checkpoint.position)) as remaining:
                for checkpoint in _write(remaining, target, set_aside):
                    meter.show(checkpoint)
        target.finish()
    warn_of_drops(row.name, target.checkpoint.drops)
    return target.checkpoint.documents


def extract_text(
    text: str,
    output: Path | None = None,
    *,
    to: str | None = None,
    model: Path | None = None,
    options: ExtractionOptions = _DEFAULTS,
    device: str | None = None,
    overwrite: bool = False,
) -> None:
    """`extract_files` for one text that is in no file."""
    row = output_format(to, output)
    job = Job.of(model, device=device, options=options, to=row.name)
    with open_output(output, row.writer, identity=None, overwrite=overwrite) as target:
        outcome = job.run(Block([Document(id="text", text=text)], [], START, 0))
        (checkpoint,) = _write([outcome], target, refuse)
        target.finish()
    warn_of_drops(row.name, checkpoint.drops)


def _write(
    outcomes: Iterable[Outcome], target: Output, set_aside: SetAside
) -> Iterator[Checkpoint]:
    log_once = lru_cache(maxsize=1024)(logger.log)  # Every worker has the same warnings.
    for outcome in outcomes:
        for level, text in outcome.messages:
            log_once(level, text)
        for problem in outcome.problems:
            set_aside(problem)
        target.write(outcome)
        yield target.checkpoint


def _find_corpus(
    inputs: Sequence[str | os.PathLike[str]],
    output: Path | None,
    format: str | None,
    options: ExtractionOptions,
) -> Corpus:
    if format:
        input_format(format)  # A wrong name is no fault of any one file.
    problems: list[GraphspeakError] = []
    found = find_inputs(inputs, set_aside=problems.append)
    if output is not None and output.exists():
        target = output.resolve()
        if any(Path(name).resolve().is_relative_to(target) for name in inputs):
            raise GraphspeakError(
                "is both input and output", file=output, remedy="choose another -o"
            )
        # A folder that is read may hold the output of the last run.
        found = [item for item in found if not item.path.resolve().is_relative_to(target)]
    if not (found or problems):
        raise no_documents(", ".join(os.fspath(name) for name in inputs[:3]))
    # Another system's triggers and relations are in its answer; its events are still not used.
    return Corpus(
        found, format, answers=options.search_only, block_size=options.block_size, problems=problems
    )


def _identity(job: Job, corpus: Corpus) -> dict[str, str]:
    files = hashlib.sha256(repr(corpus.format).encode())
    for item in corpus.inputs:
        for path in _files_read(item, answers=corpus.answers):
            # Sizes and times, as make and rsync go by: hashing PubMed would take many minutes.
            status = path.stat()
            files.update(repr((path.name, status.st_size, status.st_mtime_ns)).encode())
    return {
        "model": job.fingerprint,
        "input": files.hexdigest(),
        "choice of options": json.dumps(asdict(job.options), sort_keys=True),
        "output format": job.to,
        "version of graphspeak": version("graphspeak"),
    }


def _files_read(item: Input, *, answers: bool) -> list[Path]:
    beside = [path for suffix, path in item.annotations.items() if answers or suffix != ".a2"]
    return [item.path, *sorted(beside)]


class _Meter:
    """Tells progress in stored bytes, whose total is known before any document is counted."""

    def __init__(self, corpus: Corpus, progress: Progress) -> None:
        sizes = (0 if corpus.piped else item.path.stat().st_size for item in corpus.inputs)
        self._before = [0, *accumulate(sizes)]
        self._progress = progress
        self._first = Checkpoint()
        self._began = 0.0
        self.total = self._before[-1]

    def start(self, checkpoint: Checkpoint) -> None:
        self._first, self._began = checkpoint, time.monotonic()
        self.show(checkpoint)

    def show(self, checkpoint: Checkpoint) -> None:
        stage = f"{checkpoint.documents:,} documents"
        if new := checkpoint.documents - self._first.documents:
            stage += f", {new / (time.monotonic() - self._began):,.1f} a second"
        done = self._before[checkpoint.position.file] + checkpoint.bytes_read
        self._progress(stage, done, self.total or None)
