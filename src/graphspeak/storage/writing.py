"""Atomic writes: output takes its name only when it is whole."""

import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from graphspeak.storage.errors import GraphspeakError

# What brat, file browsers and our own locks leave in a folder, and make again when it is gone.
_LITTER = re.compile(r"\.stats_cache|\.lock|\.DS_Store|\._.+|\.directory|Thumbs\.db|desktop\.ini")


def check_free(path: Path, *, overwrite: bool) -> None:
    """Refuse to replace output unasked, or ever a folder with hidden content such as `.git`.

    Call it before long work, so as to fail early.
    """
    taken = any(path.iterdir()) if path.is_dir() else path.exists()
    if taken and not overwrite:
        raise GraphspeakError(
            "already exists", file=path, remedy="choose another name, or pass --overwrite"
        )
    if path.is_dir():
        check_contents(path, replaceable=lambda entry: not entry.name.startswith("."))


def check_contents(folder: Path, *, replaceable: Callable[[Path], bool]) -> None:
    """Refuse a folder that holds anything but litter and what is `replaceable`."""
    for entry in folder.glob("*"):
        if not (replaceable(entry) or (_LITTER.fullmatch(entry.name) and entry.is_file())):
            raise GraphspeakError(
                f"also holds {entry.name}, so it will not be replaced",
                file=folder,
                remedy="choose another folder",
            )


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a temporary path to write, which becomes `path` if the block ends well."""
    if path.is_dir():
        raise GraphspeakError("is a folder", file=path, remedy="give the name of a file")
    with _staged(path, overwrite=overwrite) as temporary:
        yield temporary
        temporary.replace(path)


@contextmanager
def new_text_file(path: Path, *, overwrite: bool) -> Iterator[TextIO]:
    """`new_file`, opened as UTF-8 with no newline translation."""
    with (
        new_file(path, overwrite=overwrite) as temporary,
        temporary.open("w", encoding="utf-8", newline="") as stream,
    ):
        yield stream


@contextmanager
def new_folder(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a temporary folder to fill, which replaces `path` if the block ends well."""
    if path.is_file():
        raise GraphspeakError("is a file", file=path, remedy="give the name of a folder")
    if Path.cwd().is_relative_to(path.resolve()):
        raise GraphspeakError(
            "holds the working directory, and cannot be replaced",
            file=path,
            remedy="give the name of a new folder",
        )
    with _staged(path, overwrite=overwrite) as temporary:
        temporary.mkdir()
        yield temporary
        # A folder cannot be renamed onto a full one, so the old one steps aside first.
        old = _temporary_name(path)
        if path.exists():
            path.rename(old)
        temporary.rename(path)
        _remove(old)


@contextmanager
def _staged(path: Path, *, overwrite: bool) -> Iterator[Path]:
    check_free(path, overwrite=overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_name(path)
    try:
        yield temporary
    except OSError as error:
        if error.filename is None or os.fspath(error.filename).startswith(str(temporary)):
            error.filename = str(path)
        raise
    finally:
        _remove(temporary)


def _temporary_name(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex[:12]}.partial")


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
