"""MEDLINE's tagged text, which PubMed exports as `.txt` and as `.nbib`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from graphspeak.events.document import Document
from graphspeak.events.formats.assembly import assemble, citation
from graphspeak.storage.errors import SetAside
from graphspeak.storage.reading import Source

_START = re.compile(r"\s*(?:PMID- ?[0-9]|PMC - ?PMC)")
_TAG = re.compile(r"[A-Z][A-Z0-9\s]{3}[-–](?:\s|$)")  # As pasted from a web page, too.


def recognise(source: Source) -> bool:
    if source.suffix == ".nbib" or _START.match(source.head):
        return True
    # Below a title it takes two tags, since prose may cite a PMID on a line of its own.
    return any(
        _START.match(line) and _TAG.match(after) for line, after in pairwise(source.top_lines())
    )


def read(source: Source, set_aside: SetAside) -> Iterator[Document]:
    for line, record in _records(source):
        if record["PMID"] or record["PMC"]:
            yield _document(record)
        else:
            set_aside(source.error("the record has no PMID", line=line, remedy="export it again"))


def _records(source: Source) -> Iterator[tuple[int, defaultdict[str, list[str]]]]:
    """Each record's first line and its values by tag, with wrapped lines joined.

    A second PMID also ends a record, in case the blank line between them was lost.
    """
    fields: list[tuple[str, list[str]]] = []
    first, ended, has_pmid = 0, False, False
    for number, line in source.lines():
        if _TAG.match(line):
            tag = line[:4].rstrip()
            if fields and (ended or (tag == "PMID" and has_pmid)):
                yield first, _by_tag(fields)
                fields, has_pmid = [], False
            first = first if fields else number
            has_pmid |= tag == "PMID"
            fields.append((tag, [line[5:].strip()]))
        elif fields:
            fields[-1][1].append(line.strip())
        ended = not line.strip()
    if fields:
        yield first, _by_tag(fields)


def _by_tag(fields: list[tuple[str, list[str]]]) -> defaultdict[str, list[str]]:
    record = defaultdict(list)
    for tag, lines in fields:
        if value := " ".join(filter(None, lines)):
            record[tag].append(value)
    return record


def _document(record: defaultdict[str, list[str]]) -> Document:
    def first(*tags: str) -> str:
        return next((record[tag][0] for tag in tags if record[tag]), "")

    dois = (id for id in (*record["AID"], *record["LID"]) if id.endswith(" [doi]"))
    metadata = citation(
        date=first("DP"),
        journal=first("JT", "TA", "BTI"),
        doi=next(dois, "").removesuffix(" [doi]"),
        publication_types=record["PT"],
        retracted=bool(record["RIN"]),
        pmcid=first("PMC"),
    )
    parts = [("title", first("TI", "BTI", "TT")), ("abstract", " ".join(record["AB"]))]
    return assemble(first("PMID", "PMC"), parts, metadata)
