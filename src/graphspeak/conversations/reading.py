"""Read corpora of any known format from files, folders, zip archives and standard input."""

import logging
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from graphspeak.conversations.conversation import Conversation, Pair, pairs_of
from graphspeak.conversations.dailydialog import is_dailydialog, read_dailydialog
from graphspeak.conversations.json_records import is_json, read_json
from graphspeak.conversations.message_logs import Message, conversations_of
from graphspeak.conversations.tables import read_table
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.reading import (
    FREE_EXPANSION,
    MAX_EXPANSION,
    STDIN,
    Source,
    is_paperwork,
    open_source,
    split_name,
)

logger = logging.getLogger(__name__)

Input = str | os.PathLike[str]

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".tsv", ".csv", ".txt")
_COMPANIONS = re.compile(r"resource|dialogues_(act|emotion|topic)(_\w+)?", re.IGNORECASE)


def read_pairs(inputs: Input | Iterable[Input], *, set_aside: SetAside = refuse) -> Iterator[Pair]:
    """Every post with its response."""
    return pairs_of(read_conversations(inputs, set_aside=set_aside))


def read_conversations(
    inputs: Input | Iterable[Input], *, set_aside: SetAside = refuse
) -> Iterator[Conversation]:
    """The conversations of each input, whose format is told from its content.

    A missing input is an error at once, and one without a single pair once it has been read.
    """
    paths = [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))
    for path in paths:
        if str(path) != STDIN and not path.exists():
            raise GraphspeakError("no such file", file=path, remedy="check the path")
    return chain.from_iterable(_read_input(path, set_aside) for path in paths)


def _read_input(path: Path, set_aside: SetAside) -> Iterator[Conversation]:
    files, without_pairs = 0, []
    for source in _sources(path):
        files, has_pair = files + 1, False
        for conversation in _read(source, set_aside):
            has_pair = has_pair or any(conversation.links())
            yield conversation
        if not has_pair:
            without_pairs.append(source.name)
    if len(without_pairs) == files:
        raise GraphspeakError(
            "holds no post with a response",
            file="stdin" if str(path) == STDIN else path,
            remedy="give a corpus of pairs, of conversations or of messages",
        )
    if without_pairs:
        logger.warning(
            f"{path}: {len(without_pairs):,} of its {files:,} files hold no post with a response, "
            f"such as {without_pairs[0]}"
        )


def _read(source: Source, set_aside: SetAside) -> Iterator[Conversation]:
    records: Iterable[Conversation | Message]
    if not source.head.strip():
        records = ()
    elif is_json(source):
        records = read_json(source, set_aside)
    elif is_dailydialog(source):
        records = read_dailydialog(source)
    else:
        records = read_table(source, set_aside)
    messages, empty_turns = [], 0
    for record in records:
        if isinstance(record, Message):
            messages.append(record)
        else:
            empty_turns += record.turns.count("")
            yield record
    if messages:
        yield from conversations_of(messages, name=source.name)
    if empty_turns:
        logger.info("%s: empty turns, which are in no pair: %s", source.name, f"{empty_turns:,}")


def _sources(path: Path) -> Iterator[Source]:
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if file.is_file()]
        corpora = [file for file in files if _is_corpus(file.relative_to(path))]
        # Archives beside loose files are most likely what those were unpacked from.
        for file in corpora or [file for file in files if file.suffix.lower() == ".zip"]:
            yield from _sources(file)
    elif path.suffix.lower() == ".zip" and path.is_file():
        yield from _members(path)
    else:
        with open_source(path) as source:
            yield source


def _members(path: Path) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                name = f"{path}/{member.filename}"
                if not _is_corpus(PurePath(member.filename)):
                    continue
                if member.file_size > max(FREE_EXPANSION, MAX_EXPANSION * member.compress_size):
                    raise GraphspeakError(
                        f"expands to more than {MAX_EXPANSION} times its size",
                        file=name,
                        remedy="unpack it yourself if you trust it",
                    )
                with archive.open(member) as stream:
                    yield Source(cast(BinaryIO, stream), name)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise GraphspeakError(
            f"cannot be unpacked ({error})", file=path, remedy="copy it again, or unpack it first"
        ) from error


def _is_corpus(file: PurePath) -> bool:
    stem, suffix = split_name(file)
    hidden = any(part.startswith((".", "__")) for part in file.parts)
    return suffix in _SUFFIXES and not (hidden or is_paperwork(stem) or _COMPANIONS.fullmatch(stem))
