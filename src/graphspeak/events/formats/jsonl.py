"""JSON Lines: our own shape, which holds all of a document, or any records with a text field."""

import dataclasses
import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from graphspeak.events.document import Argument, Document, Entity, Event, Passage, Relation, Span
from graphspeak.events.formats.assembly import COLUMNS, TEXT_COLUMNS, from_record
from graphspeak.events.formats.checking import check_size, checked, claimed_span, complain_to
from graphspeak.events.formats.json_fields import attributes, field, items, score, typed
from graphspeak.events.formats.writers import StreamWriter
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.json_stream import json_records
from graphspeak.storage.reading import Source
from graphspeak.storage.tables import match_columns

logger = logging.getLogger(__name__)

_Json = dict[str, Any]

_ARRAY = re.compile(r'\s*(\[\s*(\{\s*"|\]\s*$)|\{[ \r]*\n\s*"|\{\s*"documents"\s*:\s*\[)')
_FRONT_MATTER = ("title", "abstract")


def to_json(document: Document) -> _Json:
    """A document as JSON values. A key beyond the basic ones is there only if it says something."""
    return {
        "id": document.id,
        "text": document.text,
        "entities": [_entity_json(entity) for entity in document.entities],
        "events": [_event_json(event) for event in document.events],
        **_filled(
            relations=[_relation_json(relation) for relation in document.relations],
            equivalences=[list(group) for group in document.equivalences],
            passages=[_passage_json(passage) for passage in document.passages],
            metadata=dict(document.metadata),
        ),
    }


def from_json(value: Any, *, default_id: str = "text", set_aside: SetAside = refuse) -> Document:
    """The checked document of a JSON value, such as `to_json` gives."""
    document = _claimed(value, default_id)
    check_size(document, refuse)
    return checked(document, complain_to(set_aside, file=None, place=None))


def recognise(source: Source) -> bool:
    return source.suffix in (".jsonl", ".ndjson") or bool(re.match(r'\s*\{\s*"', source.head))


def recognise_array(source: Source) -> bool:
    """An array of records, or a record that is laid out over several lines."""
    return bool(_ARRAY.match(source.head))


def read(source: Source, set_aside: SetAside) -> Iterator[Document]:
    return _read(source.json_lines(set_aside), source, set_aside)


def read_array(source: Source, set_aside: SetAside) -> Iterator[Document]:
    records = json_records(source, lists=("documents",))
    return _read(((record.line, record.value) for record in records), source, set_aside)


def _read(
    records: Iterable[tuple[int, Any]], source: Source, set_aside: SetAside
) -> Iterator[Document]:
    warned = False
    for number, (line, value) in enumerate(records, 1):
        try:
            document = _claimed(value, f"{source.stem}-{number}")
        except GraphspeakError as error:
            set_aside(source.error(error.cause, line=line, remedy=error.remedy))
        else:
            moved = document.metadata.keys() - (value.get("metadata") or {})
            if not warned and moved.intersection(_FRONT_MATTER):
                cause = "has offsets into 'text', so its title and abstract are kept as metadata"
                logger.warning(source.error(cause, line=line))
                warned = True
            yield checked(document, complain_to(set_aside, file=source.name, place=f"line {line}"))


def _dumps(document: Document) -> str:
    line = json.dumps(to_json(document), ensure_ascii=False)
    if line.isascii():
        return line
    # Many programs take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


WRITER = StreamWriter(render=lambda document: _dumps(document) + "\n")
ARRAY_WRITER = StreamWriter(render=_dumps, header="[\n", separator=",\n", footer="\n]\n")


def _filled(**values: Any) -> _Json:
    return {key: value for key, value in values.items() if value}


def _span_json(span: Span) -> _Json:
    fragments = _filled(fragments=[list(piece) for piece in span.fragments])
    return {"start": span.start, "end": span.end, "text": span.text, **fragments}


def _entity_json(entity: Entity) -> _Json:
    return {
        "id": entity.id,
        "type": entity.type,
        **_span_json(entity),
        **_filled(identifiers=list(entity.identifiers), attributes=dict(entity.attributes)),
        **({} if entity.given else {"given": False}),
        **({} if entity.score is None else {"score": entity.score}),
    }


def _event_json(event: Event) -> _Json:
    return {
        "id": event.id,
        "type": event.type,
        "trigger": _span_json(event.trigger),
        "arguments": _arguments_json(event.arguments),
        "negated": event.negated,
        "speculated": event.speculated,
        "score": event.score,
        **_filled(attributes=dict(event.attributes)),
    }


def _relation_json(relation: Relation) -> _Json:
    return {
        "id": relation.id,
        "type": relation.type,
        "arguments": _arguments_json(relation.arguments),
        **_filled(attributes=dict(relation.attributes)),
    }


def _arguments_json(arguments: Sequence[Argument]) -> list[_Json]:
    return [{"role": argument.role, "ref": argument.ref} for argument in arguments]


def _passage_json(passage: Passage) -> _Json:
    extent = {"kind": passage.kind, "start": passage.start, "end": passage.end}
    return extent | _filled(attributes=dict(passage.attributes))


def _claimed(value: Any, default_id: str) -> Document:
    record = typed(value, dict, "the record")
    keys = list(record)
    names = {name: keys[position] for name, position in match_columns(keys, COLUMNS).items()}
    apart = {}
    has_offsets = any(map(record.get, ("entities", "events", "passages")))
    if has_offsets and "text" in names and record[names["text"]]:  # They index that field alone.
        apart = {name: record[names.pop(name)] for name in _FRONT_MATTER if name in names}
    base = from_record(_fields(record, names), default_id=default_id)
    apart = {name: part for name, part in apart.items() if part and str(part) not in base.text}
    passages = tuple(_passage(item, base.text) for item in items(record, "passages", dict))
    return dataclasses.replace(
        base,
        entities=tuple(_entity(item, f"T{n}") for n, item in _numbered(record, "entities")),
        events=tuple(_event(item, f"E{n}") for n, item in _numbered(record, "events")),
        relations=tuple(_relation(item, f"R{n}") for n, item in _numbered(record, "relations")),
        equivalences=tuple(
            tuple(typed(ref, str, "an id in 'equivalences'") for ref in group)
            for group in items(record, "equivalences", list)
        ),
        passages=passages or base.passages,
        metadata={**base.metadata, **apart, **field(record, "metadata", dict, {})},
    )


def _fields(record: _Json, names: Mapping[str, str]) -> dict[str, str]:
    if all(record[names[name]] is None for name in TEXT_COLUMNS if name in names):
        raise GraphspeakError("has no text", remedy="give it a 'text', 'abstract' or 'title'")
    fields = {}
    for name, key in names.items():
        value = record[key]
        if name in (*TEXT_COLUMNS, "id"):
            fields[name] = field(record, key, str, "")
        elif value is not None and not isinstance(value, dict):
            fields[name] = ";".join(map(str, value)) if isinstance(value, list) else str(value)
    return fields


def _numbered(record: _Json, key: str) -> Iterator[tuple[int, _Json]]:
    return enumerate(items(record, key, dict), 1)


def _span(record: _Json) -> Span:
    pieces = items(record, "fragments", list) or [[field(record, k, int) for k in ("start", "end")]]
    if any(len(piece) != 2 for piece in pieces):
        raise GraphspeakError("a fragment is not [start, end]", remedy="correct the record")
    offsets = [(typed(a, int, "an offset"), typed(b, int, "an offset")) for a, b in pieces]
    return claimed_span(offsets, field(record, "text", str, ""))


def _entity(record: _Json, default_id: str) -> Entity:
    return Entity(
        **dataclasses.asdict(_span(record)),
        id=field(record, "id", str, default_id),
        type=field(record, "label" if "type" not in record and "label" in record else "type", str),
        identifiers=tuple(items(record, "identifiers", str)),
        attributes=attributes(record),
        given=field(record, "given", bool, True),
        score=score(record),
    )


def _event(record: _Json, default_id: str) -> Event:
    return Event(
        id=field(record, "id", str, default_id),
        type=field(record, "type", str),
        trigger=_span(field(record, "trigger", dict)),
        arguments=_arguments(record),
        negated=field(record, "negated", bool, False),
        speculated=field(record, "speculated", bool, False),
        score=score(record),
        attributes=attributes(record),
    )


def _relation(record: _Json, default_id: str) -> Relation:
    return Relation(
        id=field(record, "id", str, default_id),
        type=field(record, "type", str),
        arguments=_arguments(record),
        attributes=attributes(record),
    )


def _arguments(record: Mapping[str, Any]) -> tuple[Argument, ...]:
    arguments = items(record, "arguments", dict)
    return tuple(Argument(field(item, "role", str), field(item, "ref", str)) for item in arguments)


def _passage(record: _Json, text: str) -> Passage:
    start, end = field(record, "start", int), field(record, "end", int)
    if not 0 <= start <= end <= len(text):
        raise GraphspeakError(
            f"the passage {start}-{end} lies outside the text", remedy="correct the record"
        )
    return Passage(
        kind=field(record, "kind", str), start=start, end=end, attributes=attributes(record)
    )
