"""Documents to a file, a folder or standard output, in any of the formats."""

import hashlib
import logging
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from graphspeak.events.document import Document
from graphspeak.events.formats.table import output_format
from graphspeak.events.formats.writers import FolderWriter, StreamWriter
from graphspeak.storage.reading import STDIN, is_paperwork, split_name
from graphspeak.storage.writing import check_contents, check_free, new_file, new_folder

logger = logging.getLogger(__name__)

_LONGEST_STEM = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|]|^[.\s-]|[.\s]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_OURS = {".txt", ".ann", ".a1", ".a2", ".conf"}


def write_documents(
    documents: Iterable[Document],
    output: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    overwrite: bool = False,
) -> int:
    """Write to `output`, or to standard output, and return the number of documents.

    The output appears only when it is whole. A warning names what the format could not hold.
    """
    path = None if output is None or os.fspath(output) == STDIN else Path(output)
    row = output_format(format, path)
    writer, dropped = row.writer, set[str]()
    assert writer is not None

    def noting_drops() -> Iterator[Document]:
        for document in documents:
            dropped.update(writer.drops(document))
            yield document

    if isinstance(writer, FolderWriter):
        assert path is not None
        count = _write_folder(noting_drops(), writer, path, overwrite)
    elif path is None:
        count = _write_stream(noting_drops(), writer, sys.stdout.buffer)
    else:
        with new_file(path, overwrite=overwrite) as temporary, temporary.open("wb") as stream:
            count = _write_stream(noting_drops(), writer, stream)
    warn_of_drops(row.name, dropped)
    return count


def warn_of_drops(format: str, dropped: Collection[str]) -> None:
    if dropped:
        logger.warning(f"{format} drops {'; '.join(sorted(dropped))} (jsonl keeps everything)")


def check_output_folder(folder: Path, *, overwrite: bool) -> None:
    """Refuse a folder that is taken; even `overwrite` only replaces one of texts and standoff."""
    check_free(folder, overwrite=overwrite)
    check_contents(folder, replaceable=lambda path: path.is_file() and split_name(path)[1] in _OURS)


class DocumentFiles:
    """Writes documents' files under safe names, no two alike even where case is ignored.

    The same ids in the same order get the same stems, so a resumed run claims its past ids again.
    """

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()
        self._renamed, self._example = 0, ""

    def write(self, folder: Path, id: str, files: Mapping[str, str]) -> None:
        stem = self.claim(id)
        for suffix, text in files.items():
            (folder / (stem + suffix)).write_bytes(text.encode())

    def claim(self, id: str) -> str:
        stem = first = _safe_stem(id)
        while self._uses[_folded(stem)]:
            self._uses[_folded(first)] += 1
            stem = f"{first}-{self._uses[_folded(first)]}"
        self._uses[_folded(stem)] = 1
        if stem != id:
            self._renamed += 1
            self._example = self._example or f"{id[:80]!r} is {stem}"
        return stem

    def warn_of_renaming(self) -> None:
        if self._renamed:
            logger.warning(
                f"{self._renamed:,} of the ids repeat or cannot be file names: {self._example}"
            )


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()


def _safe_stem(id: str) -> str:
    stem = _UNSAFE.sub("_", id)
    if not stem or _WINDOWS_DEVICE.fullmatch(stem) or is_paperwork(stem):
        stem = f"_{stem}"
    if len(encoded := stem.encode()) > _LONGEST_STEM:
        digest = hashlib.sha256(encoded).hexdigest()[:8]
        stem = f"{encoded[:_LONGEST_STEM].decode(errors='ignore')}-{digest}"
    return stem


def _write_stream(documents: Iterable[Document], writer: StreamWriter, stream: BinaryIO) -> int:
    count = 0
    for count, document in enumerate(documents, 1):
        # The header waits for a document, so that unreadable input leaves no output at all.
        lead = writer.header if count == 1 else writer.separator
        stream.write((lead + writer.render(document)).encode())
    stream.write((writer.footer if count else writer.header + writer.footer).encode())
    stream.flush()
    return count


def _write_folder(
    documents: Iterable[Document], writer: FolderWriter, folder: Path, overwrite: bool
) -> int:
    check_output_folder(folder, overwrite=overwrite)
    files, count = DocumentFiles(), 0
    with new_folder(folder, overwrite=overwrite) as temporary:
        for document in documents:
            count += 1
            files.write(temporary, document.id, writer.files(document))
        writer.finish(temporary)
    files.warn_of_renaming()
    return count
