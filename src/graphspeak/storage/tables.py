"""CSV and TSV as people save them, and cells that stay text in a spreadsheet."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from graphspeak.storage.errors import SetAside, refuse
from graphspeak.storage.reading import MAX_LINE, Source

Row = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""
Columns = Mapping[str, Sequence[str]]
"""For each field, the column names that may stand for it, the best first."""

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 30
_NO_ROW = re.compile(r"sep=.|```\w*")  # Excel's hint, and the fence around a pasted table.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # A cell may hold a whole paper.


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    width: int
    positions: Mapping[str, int]
    """The column of each field that the table has."""


def read_rows(
    source: Source, *, delimiter: str | None = None, set_aside: SetAside = refuse
) -> Iterator[Row]:
    """Every row that is not blank, with its cells trimmed. The delimiter is found if not given."""
    delimiter = delimiter or find_delimiter(source)
    for line, cells in _split(source.lines(), delimiter):
        if cells is None:
            remedy = "close it, and double any quotation mark inside a cell"
            set_aside(source.error("has a stray quotation mark", line=line, remedy=remedy))
        elif any(cells):
            yield line, cells


def read_records(
    source: Source, header: Header, *, set_aside: SetAside = refuse
) -> Iterator[tuple[int, dict[str, str]]]:
    """The fields of each row below the header. A short row's missing cells are empty."""
    names: list[str] = []
    for line, cells in read_rows(source, delimiter=header.delimiter, set_aside=set_aside):
        if line <= header.line:
            names = cells
        elif any(cells[header.width :]):
            cause = f"has {len(cells)} cells, and the header has {header.width}"
            remedy = f"put quotation marks around a cell that holds {header.delimiter!r}"
            set_aside(source.error(cause, line=line, remedy=remedy))
        elif cells != names:  # Exports that were joined end to end repeat their header.
            cells += [""] * (header.width - len(cells))
            yield line, {field: cells[column] for field, column in header.positions.items()}


def find_header(
    source: Source, columns: Columns, *, required: Collection[str] = ()
) -> Header | None:
    """The first of the top rows that names the most fields, and all the `required` ones.

    It looks only at `source.head`, so the source can still be read in any way.
    """
    headers = (
        # In a table of one column, a comma or a semicolon is only text.
        Header(line, delimiter if len(cells) > 1 else "\t", len(cells), positions)
        for delimiter in dict.fromkeys(find_delimiter(source) + _DELIMITERS)
        for line, cells in _sample(source, delimiter)
        if (positions := match_columns(cells, columns)) and positions.keys() >= set(required)
    )
    return max(headers, key=lambda header: len(header.positions), default=None)


def match_columns(names: Iterable[str], columns: Columns) -> dict[str, int]:
    """Where each field stands among `names`, whatever their case, spaces and punctuation."""
    found: dict[str, int] = {}
    for position, name in enumerate(names):
        found.setdefault(fold_name(name), position)
    return {
        field: positions[0]
        for field, aliases in columns.items()
        if (positions := [found[alias] for alias in map(fold_name, aliases) if alias in found])
    }


def fold_name(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def find_delimiter(source: Source) -> str:
    """The delimiter that cuts the most top rows into one number of cells; a tab if in doubt."""

    def agreement(delimiter: str) -> int:
        widths = Counter(len(cells) for _, cells in _sample(source, delimiter) if len(cells) > 1)
        # Prose is full of commas, but holds a tab only on purpose.
        return max(widths.values(), default=0) * (2 if delimiter == "\t" else 1)

    return max(_DELIMITERS, key=agreement)


def format_row(cells: Iterable[object], *, delimiter: str = ",") -> str:
    """One line of a table. Text that a spreadsheet would run as a formula gets a leading `'`."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(
        f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells
    )
    return line.getvalue().removesuffix("\r\n") + "\n"


def _sample(source: Source, delimiter: str) -> list[Row]:
    lines = enumerate((line.rstrip("\r") for line in source.head.split(source.newline)), 1)
    rows = ((line, cells) for line, cells in _split(lines, delimiter) if cells and any(cells))
    return list(itertools.islice(rows, _SAMPLE_ROWS))


def _split(
    lines: Iterator[tuple[int, str]], delimiter: str
) -> Iterator[tuple[int, list[str] | None]]:
    """Rows, or None for one that cannot be read. A stray quotation mark costs only its own line."""
    held = None
    while first := held or next(lines, None):
        held, (number, line) = None, first
        if '"' not in line:
            if not _NO_ROW.fullmatch(line):
                yield number, [cell.strip() for cell in line.split(delimiter)]
            continue
        taken = [first]
        cells = _parse(itertools.chain([line + "\n"], _taking(lines, taken)), delimiter)
        if cells is not None and not _are_tabbed_rows(taken, delimiter):
            yield number, cells
            continue
        if len(taken) > 1:
            held = taken.pop()  # It may open a quoted cell of its own.
        for number, line in taken:
            cells = _parse([line], delimiter)
            if cells is None and delimiter == "\t":  # Most programs write TSV without quoting.
                cells = [cell.strip() for cell in line.split(delimiter)]
            yield number, cells


def _taking(lines: Iterator[tuple[int, str]], taken: list[tuple[int, str]]) -> Iterator[str]:
    size = 0
    while size < MAX_LINE and (numbered := next(lines, None)):
        taken.append(numbered)
        size += len(numbered[1]) + 100  # Roughly what a line costs to hold.
        yield numbered[1] + "\n"


def _parse(lines: Iterable[str], delimiter: str) -> list[str] | None:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [cell.strip() for cell in next(reader)]
    except csv.Error:
        return None


def _are_tabbed_rows(lines: list[tuple[int, str]], delimiter: str) -> bool:
    """Whether what reads as one quoted cell is whole rows between two unrelated quotation marks."""
    tabs = {line.count("\t") for _, line in lines if line}
    return delimiter == "\t" and len(lines) > 1 and len(tabs) == 1 and tabs != {0}
