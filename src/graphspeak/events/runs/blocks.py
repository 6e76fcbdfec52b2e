"""Cutting the input into blocks, the unit of extraction, scheduling and resuming.

In low precision a document's result depends slightly on the others in its batch. Blocks depend
on the input alone, so every way of running it gives the same bytes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from graphspeak.events.document import Document
from graphspeak.events.formats import read_documents
from graphspeak.events.formats.finding import Input
from graphspeak.events.options import BLOCK_CHARACTERS
from graphspeak.storage.errors import GraphspeakError

_LEAST_DOCUMENT = 100
"""A shorter document still counts as this many characters of its block."""


class Position(NamedTuple):
    """A place in the input: after so many documents of a file."""

    file: int = 0
    documents: int = 0


START = Position()


@dataclass(frozen=True)
class Block:
    documents: list[Document]
    problems: list[GraphspeakError]
    """What was set aside in reading them."""
    end: Position
    bytes_read: int
    """Of the file in which the block ends."""


@dataclass(frozen=True)
class Corpus:
    """Input files and how to read them, in this process or in a worker."""

    inputs: list[Input]
    format: str | None = None
    answers: bool = False
    block_size: int = BLOCK_CHARACTERS
    problems: list[GraphspeakError] = field(default_factory=list)
    """What was set aside in finding the files."""

    @cached_property
    def piped(self) -> bool:
        """Whether some of the input can be read only once."""
        return not all(item.path.is_file() for item in self.inputs)

    def blocks(self, start: Position = START) -> Iterator[Block]:
        """The blocks after `start`, which is the end of an earlier one."""
        problems = list(self.problems) if start == START else []
        batch, end, bytes_read = _Batch(self.block_size), start, 0
        for document, end, bytes_read in self._documents(start, problems):
            if batch.add(document):
                yield Block(batch.take(), problems.copy(), end, bytes_read)
                problems.clear()
        if end == START and problems:
            raise _nothing_read(problems)
        if batch.documents or problems:
            yield Block(batch.take(), problems, Position(len(self.inputs)), 0)

    def absolute(self) -> "Corpus":
        """The same corpus, for a process with another working directory."""
        inputs = [
            Input(
                item.path.absolute(), {s: path.absolute() for s, path in item.annotations.items()}
            )
            for item in self.inputs
        ]
        return replace(self, inputs=inputs)

    def _documents(
        self, start: Position, problems: list[GraphspeakError]
    ) -> Iterator[tuple[Document, Position, int]]:
        bytes_read = 0

        def note_progress(stage: str, done: float, total: float | None) -> None:
            nonlocal bytes_read
            bytes_read = int(done)

        for file in range(start.file, len(self.inputs)):
            documents = read_documents(
                [self.inputs[file]],
                format=self.format,
                answers=self.answers,
                set_aside=problems.append,
                progress=note_progress,
            )
            try:
                for count, document in enumerate(documents, 1):
                    if (position := Position(file, count)) > start:
                        yield document, position, bytes_read
                    else:
                        problems.clear()  # An earlier block has reported them.
            except GraphspeakError as error:  # The file gave no document at all.
                problems.append(error)


def document_blocks(
    documents: Iterable[Document], size: int = BLOCK_CHARACTERS
) -> Iterator[list[Document]]:
    """The same blocks as `Corpus.blocks` makes, of documents from anywhere."""
    batch = _Batch(size)
    for document in documents:
        if batch.add(document):
            yield batch.take()
    if batch.documents:
        yield batch.take()


class _Batch:
    def __init__(self, size: int) -> None:
        self.documents: list[Document] = []
        self._size, self._characters = size, 0

    def add(self, document: Document) -> bool:
        """Add a document, and say whether that fills the block."""
        self.documents.append(document)
        self._characters += max(len(document.text), _LEAST_DOCUMENT)
        return self._characters >= self._size

    def take(self) -> list[Document]:
        documents, self.documents, self._characters = self.documents, [], 0
        return documents


def _nothing_read(problems: list[GraphspeakError]) -> GraphspeakError:
    first = problems[0]
    if len(problems) > 1:
        first.cause += f" (and {len(problems) - 1:,} more problems, which left nothing to read)"
    return first
