"""The work on one block, which is the same in this process, in a pool and on a cluster."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Self

from graphspeak import bundled
from graphspeak.events.document import Document
from graphspeak.events.effects.meanings import model_meanings
from graphspeak.events.effects.table import effect_rows
from graphspeak.events.formats.event_table import EFFECTS
from graphspeak.events.formats.table import FORMATS
from graphspeak.events.formats.writers import FolderWriter, StreamWriter
from graphspeak.events.options import ExtractionOptions
from graphspeak.events.runs.blocks import Block, Position
from graphspeak.storage.errors import GraphspeakError
from graphspeak.storage.manifest import fingerprint, read_manifest
from graphspeak.storage.tables import format_row

if TYPE_CHECKING:
    from graphspeak.events.extractor import EventExtractor

# The model, the log handlers and PyTorch's threads all belong to the process.
_ONE_AT_A_TIME = threading.Lock()
# Unlike a lack of memory or a failing GPU, these come from a document and would come again.
_OUR_FAULTS = (ArithmeticError, AssertionError, LookupError, RecursionError, ValueError)

Message = tuple[int, str]
"""A log level and a text."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A block's output, ready to be written."""

    ids: list[str]
    texts: list[str]
    """For each document, in a format of one file."""
    files: list[Mapping[str, str]]
    """For each document, in a format of one folder."""
    drops: set[str]
    problems: list[GraphspeakError]
    messages: list[Message]
    end: Position
    bytes_read: int


@dataclass(frozen=True, kw_only=True)
class Job:
    """All that a worker needs besides the documents."""

    model: Path | None
    fingerprint: str
    device: str | None
    options: ExtractionOptions
    to: str

    @classmethod
    def of(
        cls, model: Path | None, *, device: str | None, options: ExtractionOptions, to: str
    ) -> Self:
        """Names the model without loading it, which only the workers need to do."""
        folder = model or bundled.EVENTS_MODEL
        read_manifest(folder)
        return cls(
            model=model and model.absolute(),
            fingerprint=fingerprint(folder),
            device=device,
            options=options,
            to=to,
        )

    def run(self, block: Block) -> Outcome:
        with collecting_messages() as messages, _one_thread():
            extractor = _load(self.model, self.fingerprint, self.device)
            found, problems = self._extract(extractor, block.documents)
        writer = self._writer(extractor.folder)
        return Outcome(
            ids=[document.id for document in found],
            texts=list(map(writer.render, found)) if isinstance(writer, StreamWriter) else [],
            files=[] if isinstance(writer, StreamWriter) else list(map(writer.files, found)),
            drops={drop for document in found for drop in writer.drops(document)},
            problems=block.problems + problems,
            messages=messages,
            end=block.end,
            bytes_read=block.bytes_read,
        )

    def _extract(
        self, extractor: "EventExtractor", documents: list[Document]
    ) -> tuple[list[Document], list[GraphspeakError]]:
        problems: list[GraphspeakError] = []
        try:
            found = extractor.extract_block(documents, self.options, set_aside=problems.append)
        except _OUR_FAULTS as error:
            # One odd document among millions must not stop a run at the same place for ever.
            if len(documents) > 1:
                parts = [self._extract(extractor, [document]) for document in documents]
                return [d for part, _ in parts for d in part], [
                    p for _, part in parts for p in part
                ]
            cause = f"a fault in graphspeak ({type(error).__name__}: {error})"
            place = f"document {documents[0].id}" if documents else None
            return [], [GraphspeakError(cause, place=place, remedy="please report it")]
        return found, problems

    def _writer(self, model: Path) -> StreamWriter | FolderWriter:
        writer = next(row.writer for row in FORMATS if row.name == self.to and row.writer)
        if writer is not EFFECTS:
            return writer
        meanings = model_meanings(model)  # A model may bring its own for its event types.
        return replace(EFFECTS, render=lambda d: "".join(map(format_row, effect_rows(d, meanings))))


@lru_cache(maxsize=1)
def _load(model: Path | None, fingerprint: str, device: str | None) -> "EventExtractor":
    from graphspeak.events.extractor import EventExtractor
    from graphspeak.learning.devices import keep_freed_memory

    keep_freed_memory()
    extractor = EventExtractor.load(model, device=device)
    if extractor.fingerprint != fingerprint:
        raise GraphspeakError(
            "is not the model that the run began with",
            file=extractor.folder,
            remedy="give every worker the same model, and leave it unchanged during the run",
        )
    return extractor


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sums round differently when split among threads, so cores are used by workers only."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def collecting_messages() -> Iterator[list[Message]]:
    """Keep the package's log messages for the process that talks to the user."""
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    messages: list[Message] = []
    package = logging.getLogger("graphspeak")
    with _ONE_AT_A_TIME:
        before = package.handlers, package.propagate
        package.handlers, package.propagate = [QueueHandler(records)], False
        try:
            yield messages
        finally:
            package.handlers, package.propagate = before
    while not records.empty():
        record = records.get()
        messages.append((record.levelno, record.getMessage()))
