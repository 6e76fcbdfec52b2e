"""From the paths that a user names to the files that hold documents."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from graphspeak.events.formats.standoff_reading import SUFFIXES
from graphspeak.events.formats.table import FORMATS
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.reading import STDIN, is_paperwork, split_name

logger = logging.getLogger(__name__)

_READABLE = {suffix for row in FORMATS if row.read for suffix in row.suffixes} | set(SUFFIXES)


@dataclass(frozen=True, slots=True)
class Input:
    """A file of documents, or one text with the standoff files beside it."""

    path: Path
    annotations: Mapping[str, Path] = field(default_factory=dict, hash=False)
    """By suffix."""


Inputs = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Input]
_Standoff = Mapping[str, Mapping[str, Path]]


def find_inputs(inputs: Inputs, *, set_aside: SetAside = refuse) -> list[Input]:
    """What `read_documents` reads, in its order. Each can be read alone, in any process."""
    folders: dict[Path, _Standoff] = {}
    found: dict[Path, Input] = {}  # A shell's `*` names one standoff document several times.
    for name in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        if isinstance(name, Input):
            found[name.path] = name
            continue
        for path in _files(Path(name)):
            stem, suffix = split_name(path)
            if suffix not in SUFFIXES:
                found[path] = Input(path)
                continue
            if path.parent not in folders:
                folders[path.parent] = standoff_files(path.parent)
            files = {**folders[path.parent].get(stem, {}), suffix: path}
            if text := files.pop(".txt", None):
                found[text] = Input(text, files)
            else:
                remedy = f"put {stem}.txt beside it"
                set_aside(GraphspeakError("has annotations but no text", file=path, remedy=remedy))
    return list(found.values())


def standoff_files(folder: Path) -> _Standoff:
    """A folder's `.txt`, `.ann`, `.a1` and `.a2` files, by document id and then by suffix."""
    files: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for path in sorted(folder.iterdir()):
        stem, suffix = split_name(path)
        if suffix in SUFFIXES:
            files[stem].setdefault(suffix, path)
    return dict(files)


def _files(path: Path) -> Iterator[Path]:
    if os.fspath(path) != STDIN and not path.exists():
        raise GraphspeakError("no such file or folder", file=path, remedy="check the path")
    if os.fspath(path) == STDIN or not path.is_dir():
        yield path
        return
    skipped = []
    for file in _walk(path):
        stem, suffix = split_name(file)
        if is_paperwork(stem) or suffix == ".conf":
            continue
        if suffix in _READABLE:
            yield file
        else:
            skipped.append(file)
    if skipped:
        logger.warning(
            f"{path}: skipped {len(skipped):,} of its files for their suffix, such as "
            f"{skipped[0].name}; name such a file itself to read it"
        )


def _walk(top: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(top, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(folder, name) for name in sorted(files) if not name.startswith("."))
