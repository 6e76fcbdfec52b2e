"""The one table of formats. A new format is one module and one row here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from graphspeak.events.document import Document
from graphspeak.events.formats import (
    bioc,
    event_table,
    jats,
    jsonl,
    listing,
    medline,
    plain,
    pubmed,
    pubtator,
    standoff_writing,
    text_table,
)
from graphspeak.events.formats.writers import FolderWriter, StreamWriter
from graphspeak.storage.errors import GraphspeakError, SetAside
from graphspeak.storage.reading import Source, split_name

Reader = Callable[[Source, SetAside], Iterator[Document]]


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...] = ()
    """Such files are read from a folder, and an output so named gets the first such format."""
    recognise: Callable[[Source], bool] | None = None
    read: Reader | None = None
    writer: StreamWriter | FolderWriter | None = None


# Input goes to the first row that recognises it. Annotation files beside a text make it standoff.
FORMATS = (
    Format("bioc-xml", (".xml", ".bioc"), bioc.recognise_xml, bioc.read_xml, bioc.XML_WRITER),
    Format("pubmed-xml", (".xml",), pubmed.recognise, pubmed.read),
    Format("jats", (".xml", ".nxml"), jats.recognise, jats.read),
    Format("bioc-json", (), bioc.recognise_json, bioc.read_json, bioc.JSON_WRITER),
    Format("json", (".json",), jsonl.recognise_array, jsonl.read_array, jsonl.ARRAY_WRITER),
    Format("jsonl", (".jsonl", ".ndjson"), jsonl.recognise, jsonl.read, jsonl.WRITER),
    Format("pubtator", (".pubtator",), pubtator.recognise, pubtator.read, pubtator.WRITER),
    Format("medline", (".nbib", ".medline"), medline.recognise, medline.read),
    Format("csv", (".csv",), text_table.recognise, text_table.read, event_table.CSV),
    Format("tsv", (".tsv", ".tab"), text_table.recognise, text_table.read, event_table.TSV),
    Format("effects", writer=event_table.EFFECTS),
    Format("text", (".txt", ".text"), plain.recognise, plain.read, plain.WRITER),
    Format("standoff", read=plain.read, writer=standoff_writing.STANDOFF),
    Format("brat", read=plain.read, writer=standoff_writing.BRAT),
    Format("listing", (".txt",), writer=listing.WRITER),
)
INPUT_FORMATS = tuple(row.name for row in FORMATS if row.read)
OUTPUT_FORMATS = tuple(row.name for row in FORMATS if row.writer)
_ALIASES = {"bioc": "bioc-xml", "nbib": "medline", "pubmed-csv": "csv", "txt": "text"}


def input_format(name: str) -> Format:
    return _named(name, INPUT_FORMATS, "read")


def find_reader(source: Source, name: str | None) -> Reader:
    """The reader of the format so named, or else of the one that the source is in."""
    if name == "bioc" and not bioc.recognise_xml(source):
        name = "bioc-json"
    for row in [input_format(name)] if name else FORMATS:
        if row.read and (name or (row.recognise and row.recognise(source))):
            return row.read
    if not source.head.strip():
        raise source.error("is empty", remedy="check the input")
    if unread := plain.citation_format(source):
        raise source.error(
            f"is in the {unread} format, which graphspeak does not read",
            remedy="export it as CSV or MEDLINE, or pass --from text to read it as prose",
        )
    raise source.error(
        "is in no format that graphspeak reads",
        remedy=f"name its format with --from: {', '.join(INPUT_FORMATS)}",
    )


def output_format(name: str | None, output: Path | None) -> Format:
    """The format so named; or the one that the output's suffix implies; or the listing."""
    suffix = split_name(output)[1] if output else ""
    if output and suffix != output.suffix.lower():
        remedy = "give a plain name, or pipe the output through a compressor"
        raise GraphspeakError("output is not compressed", file=output, remedy=remedy)
    if name is None and output:
        name = _implied(output, suffix)
    elif name == "bioc" and suffix == ".json":
        name = "bioc-json"
    row = _named(name or "listing", OUTPUT_FORMATS, "write")
    if output is None and isinstance(row.writer, FolderWriter):
        raise GraphspeakError(f"{name} is a folder of files", remedy="name the folder with -o")
    if output and isinstance(row.writer, StreamWriter) and row.writer.for_excel:
        return replace(row, writer=replace(row.writer, header="\ufeff" + row.writer.header))
    return row


def _implied(output: Path, suffix: str) -> str:
    for row in FORMATS:
        if suffix in row.suffixes and isinstance(row.writer, StreamWriter):
            return row.name
    remedy = f"pass --to with one of {', '.join(OUTPUT_FORMATS)}"
    raise GraphspeakError("its name implies no format", file=output, remedy=remedy)


def _named(name: str, choices: tuple[str, ...], verb: str) -> Format:
    key = _ALIASES.get(name.lower(), name.lower())
    if key not in choices:
        raise GraphspeakError(f"cannot {verb} '{name}'", remedy=f"choose {', '.join(choices)}")
    return next(row for row in FORMATS if row.name == key)
