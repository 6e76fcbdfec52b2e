"""Input files as people save them: compressed or not, in any usual encoding, and streamed."""

import bz2
import codecs
import gzip
import io
import itertools
import json
import logging
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from graphspeak.storage.errors import GraphspeakError, SetAside, refuse

logger = logging.getLogger(__name__)

STDIN = "-"
MAX_LINE = 100_000_000
"""Characters in one line, or in one file that is read whole."""
MAX_EXPANSION = 500
FREE_EXPANSION = 250_000_000
"""A compressed file may grow `MAX_EXPANSION` times, or to `FREE_EXPANSION` bytes if more."""

_CHUNK = 1 << 16
_TOP_LINES = 12
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_NOT_TEXT = {
    rb"%PDF-": ("a PDF", "save its text as a plain text file"),
    rb"\{\\rtf\d": ("an RTF file", "save it as plain text"),
    rb"PK\x03\x04": ("a zip archive or an Office file", "unpack it, or save it as CSV or text"),
    rb"\xd0\xcf\x11\xe0": ("an Office file", "save it as CSV or plain text"),
    rb"\x28\xb5\x2f\xfd": ("compressed with zstd", "unpack it, or use gzip, bzip2 or xz"),
    rb"(?s).{257}ustar *\x00": ("a tar archive", "unpack it first"),
}
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKED_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_BOM = "\ufeff"
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
_JSON = json.JSONDecoder(parse_constant=lambda _: None)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def split_name(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's stem and lower-case suffix, compression aside: `a.b.TXT.gz` gives `a.b`, `.txt`."""
    path = Path(path)
    if path.suffix.lower() in _COMPRESSED_SUFFIXES:
        path = Path(path.stem)
    return os.fsencode(path.stem).decode(errors="replace"), path.suffix.lower()


def is_paperwork(stem: str) -> bool:
    """Whether a file so named is about a folder's data, and no part of it."""
    return stem.casefold() in ("readme", "license", "licence", "copying")


@contextmanager
def open_source(path: str | os.PathLike[str]) -> Iterator["Source"]:
    """Open a file, or standard input for `-`."""
    piped = os.fspath(path) == STDIN
    try:
        opened = nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb")  # noqa: SIM115
    except FileNotFoundError:
        raise GraphspeakError("no such file", file=path, remedy="check the path") from None
    except OSError as error:
        raise GraphspeakError(
            f"cannot be opened ({error.strerror})", file=path, remedy="give a readable file"
        ) from error
    with opened as stream:
        yield Source(stream, "stdin" if piped else os.fspath(path))


class Source:
    """An input that is read once. Look at `head` to tell its format, then call one reader."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.name = name
        self.stem, self.suffix = split_name(name)
        self._stored = _Tally(stream)
        self._rest = self._decode(self._decompress())
        first = next(self._rest, "")
        self.has_bom = first.startswith(_BOM)
        self.head = first.removeprefix(_BOM)
        """The first 64 kB or so, decoded, without a byte order mark."""
        if "\0" in self.head:
            raise self.error("is not a text file", remedy="save it as UTF-8 text")

    @property
    def position(self) -> int:
        """How many of the file's stored bytes have been read."""
        return self._stored.count

    def error(self, cause: str, *, line: int = 0, remedy: str | None = None) -> GraphspeakError:
        place = f"line {line}" if line else None
        return GraphspeakError(cause, file=self.name, place=place, remedy=remedy)

    def chunks(self) -> Iterator[str]:
        return itertools.chain([self.head], self._rest)

    def text(self, limit: int = MAX_LINE) -> str:
        """The whole text, with its line ends unchanged."""
        chunks, size = [], 0
        for chunk in self.chunks():
            chunks.append(chunk)
            size += len(chunk)
            if size > limit:
                raise self.error(f"is over the limit of {limit:,} characters", remedy="split it")
        return "".join(chunks)

    @property
    def newline(self) -> str:
        """LF, unless the file ends its lines with CR alone, as Excel for Mac can."""
        return "\r" if "\r" in self.head[:-1] and "\n" not in self.head else "\n"

    def top_lines(self) -> list[str]:
        """The first few lines, trimmed: enough to see a format's opening below a title."""
        lines = self.head.lstrip().split(self.newline, _TOP_LINES)
        return [line.strip() for line in lines[:_TOP_LINES]]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its line end. Blank lines are kept."""
        newline, number, size = self.newline, 0, 0
        pending: list[str] = []
        for chunk in self.chunks():
            *whole, rest = chunk.split(newline)
            if whole:
                whole[0], pending, size = "".join([*pending, whole[0]]), [], 0
            for line in whole:
                number += 1
                # Files that were joined end to end keep their marks.
                yield number, line.rstrip("\r").removeprefix(_BOM)
            pending.append(rest)
            size += len(rest)
            if size > MAX_LINE:
                cause = f"is over the limit of {MAX_LINE:,} characters"
                raise self.error(cause, line=number + 1, remedy="split the line")
        if size:
            yield number + 1, "".join(pending).rstrip("\r")

    def json_lines(self, set_aside: SetAside = refuse) -> Iterator[tuple[int, Any]]:
        """The JSON value on each line that is not blank, with the line's number."""
        for number, line in self.lines():
            if not line.strip():
                continue
            try:
                value = parse_json(line)
            except GraphspeakError as error:
                set_aside(self.error(error.cause, line=number, remedy="mend or remove the line"))
            else:
                yield number, value

    def _decompress(self) -> Iterator[bytes]:
        stream: Any = io.BufferedReader(self._stored, _CHUNK)
        magic = stream.peek(16)
        openers = (opener for mark, opener in _DECOMPRESSORS.items() if re.match(mark, magic))
        if opener := next(openers, None):
            stream = opener(stream)
        size = 0
        try:
            while chunk := stream.read(_CHUNK):
                size += len(chunk)
                if size > max(FREE_EXPANSION, MAX_EXPANSION * self.position):
                    raise self.error(
                        f"expands to more than {MAX_EXPANSION} times its size",
                        remedy="unpack it yourself if you trust it",
                    )
                yield chunk
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise self.error(
                f"is damaged or cut short ({error})", remedy="copy it again"
            ) from error

    def _decode(self, chunks: Iterator[bytes]) -> Iterator[str]:
        first = next(chunks, b"")
        for mark, (kind, remedy) in _NOT_TEXT.items():
            if re.match(mark, first):
                raise self.error(f"is {kind}", remedy=remedy)
        encoding = _encoding(first)
        errors = "surrogateescape" if encoding == "utf-8" else "strict"
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        line, warned = 1, False
        for chunk in itertools.chain([first], chunks, [b""]):
            try:
                text = decoder.decode(chunk, final=len(chunk) < _CHUNK)
            except UnicodeDecodeError as error:
                raise self.error(f"is not valid {encoding}", remedy="save it as UTF-8") from error
            if not text.isascii() and (stray := _STRAY_BYTE.search(text)):
                if not warned and "\0" not in text:
                    place = line + text.count("\n", 0, stray.start())
                    logger.warning(self.error("is not UTF-8; read as Windows-1252", line=place))
                text, warned = text.translate(_WINDOWS_1252), True
            line += text.count("\n")
            yield text


def parse_json(text: str) -> Any:
    """`json.loads`, with NaN read as null, and nothing let in that could not be written again."""
    try:
        value = _JSON.decode(text)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"broken JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise GraphspeakError(cause, place=f"line {error.lineno}") from error
    except UnicodeEncodeError as error:
        raise GraphspeakError("broken JSON (half of a surrogate pair)") from error
    except (RecursionError, ValueError) as error:
        raise GraphspeakError("broken JSON (nested too deeply, or a number too long)") from error
    return value


def _encoding(start: bytes) -> str:
    for encoding in _MARKED_ENCODINGS:
        if start.startswith(_BOM.encode(encoding)):
            return encoding
    # Without a mark, UTF-16 shows in Latin text as a zero in every second byte.
    even, odd = start[0:200:2], start[1:200:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even[:4]:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd[:4]:
        return "utf-16-be"
    return "utf-8"


class _Tally(io.RawIOBase):
    """Counts the bytes taken from a stream, which a pipe cannot tell."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)
