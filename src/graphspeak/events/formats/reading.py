"""Documents from files in any of the formats, one at a time."""

import logging
import os
from collections.abc import Iterator

from graphspeak.events.document import Document
from graphspeak.events.formats import plain
from graphspeak.events.formats.checking import check_size, without_answers
from graphspeak.events.formats.finding import Input, Inputs, find_inputs
from graphspeak.events.formats.standoff_reading import read_standoff
from graphspeak.events.formats.table import find_reader, input_format
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.progress import Progress, silent
from graphspeak.storage.reading import open_source

logger = logging.getLogger(__name__)

_BLANK_BYTES = 6
"""A byte order mark and a line end fit in a file of this size, and no annotation does."""


def read_documents(
    inputs: Inputs,
    *,
    format: str | None = None,
    answers: bool = True,
    set_aside: SetAside = refuse,
    progress: Progress = silent,
) -> Iterator[Document]:
    """The documents in files, folders or `-`. To find none at all is an error.

    With `answers=False` no `.a2` is opened, and events and the entities not given are left out.
    `progress` counts stored bytes.
    """
    if format := format and format.lower():
        input_format(format)  # A wrong name is no fault of any one file.
    names = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    problems = _Problems(set_aside)
    found = find_inputs(names, set_aside=problems.add)
    sizes = [item.path.stat().st_size if item.path.is_file() else 0 for item in found]
    done, total, empty = 0, sum(sizes) or None, True
    for item, size in zip(found, sizes, strict=True):
        for position, document in _read(item, format, answers, problems.add):
            problems.release()
            progress("reading", done + position, total)
            empty = False
            yield document
        done += size
    if empty:
        files = (os.fspath(name.path if isinstance(name, Input) else name) for name in names[:3])
        raise problems.held or no_documents(", ".join(files))


def _read(
    item: Input, format: str | None, answers: bool, set_aside: SetAside
) -> Iterator[tuple[int, Document]]:
    """Each document, after how many of the file's bytes. A broken file is set aside from there."""
    refused, silent_so_far = False, True

    def report(error: GraphspeakError) -> None:
        nonlocal refused, silent_so_far
        refused, silent_so_far = True, False
        set_aside(error)
        refused = False

    try:
        if _is_standoff(item, format):
            files = {".txt": item.path, **item.annotations}
            if format == "standoff" and len(files) > 2:
                files.pop(".ann", None)
            document = read_standoff(files, answers=answers, set_aside=report)
            if not document.text.strip():  # It stays, as scoring pairs a collection's documents.
                logger.warning(f"{item.path}: is empty")
            yield 0, document
            return
        with open_source(item.path) as source:
            for document in find_reader(source, format)(source, report):
                silent_so_far = False
                if check_size(document, report, file=source.name):
                    yield source.position, document if answers else without_answers(document)
        if silent_so_far:
            raise no_documents(source.name)
    except GraphspeakError as error:
        if refused:  # It is the caller's own answer to a report, and no fault of the file.
            raise
        set_aside(error)


def _is_standoff(item: Input, format: str | None) -> bool:
    if not item.annotations or format is not None:
        return bool(item.annotations) and format in ("standoff", "brat")
    if not all(p.is_file() and p.stat().st_size <= _BLANK_BYTES for p in item.annotations.values()):
        return True
    # brat leaves an empty `.ann` beside every `.txt`, whatever is in it.
    with open_source(item.path) as source:
        return find_reader(source, None) is plain.read


def no_documents(file: str) -> GraphspeakError:
    return GraphspeakError("holds no documents with text", file=file, remedy="check the input")


class _Problems:
    """Holds back the first problem until a document or another problem follows.

    If none does, that problem is why nothing was read, and is better told once, as the error.
    """

    def __init__(self, set_aside: SetAside) -> None:
        self._set_aside = set_aside
        self._holding = set_aside is not refuse
        self.held: GraphspeakError | None = None

    def add(self, error: GraphspeakError) -> None:
        if self._holding and self.held is None:
            self.held = error
        else:
            self.release()
            self._set_aside(error)

    def release(self) -> None:
        held, self.held, self._holding = self.held, None, False
        if held:
            self._set_aside(held)
