"""PubTator: a title line, an abstract line, then a tab-separated line a mention or relation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from graphspeak.events.document import Document, Entity, Passage, Relation
from graphspeak.events.formats.checking import REMEDY, best_unit, checked
from graphspeak.events.formats.writers import StreamWriter, lacking
from graphspeak.storage.errors import SetAside
from graphspeak.storage.reading import Source

NO_CONCEPT = ("", "-", "-1")

_TEXT = re.compile(r"([^|\t]{1,500})\|([ta])\|(.*)")
_OFFSET = re.compile(r"[0-9]{1,12}")
_BREAK = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_KINDS = {"t": "title", "a": "abstract"}
_DETAIL = "detail"
"""A mention's seventh column: the parts of a composite mention, or an RSID."""
_RELATION_COLUMNS = ("entity1", "entity2", "novel")


def recognise(source: Source) -> bool:
    # Below a heading it takes a title and its abstract, since a table may have bars too.
    texts = [_TEXT.match(line) for line in source.top_lines()]
    return bool(texts[0]) or any(
        title and abstract and (title[1], title[2], abstract[2]) == (abstract[1], "t", "a")
        for title, abstract in pairwise(texts)
    )


def read(source: Source, set_aside: SetAside) -> Iterator[Document]:
    record = None
    for number, line in source.lines():
        if text := _TEXT.match(line):
            id, kind = text[1].strip(), text[2]
            if record is None or record.id != id or kind in record.texts:
                if record:
                    yield record.document(source, set_aside)
                record = _Record(id)
            record.texts[kind], record.open_text = text[3], kind
        elif not line.strip():
            if record:
                record.open_text = None
        elif not (record and record.add(line, number)):
            cause = "is not a title, abstract, mention or relation of the document above it"
            set_aside(source.error(cause, line=number, remedy="correct or remove the line"))
    if record:
        yield record.document(source, set_aside)


@dataclass
class _Record:
    id: str
    texts: dict[str, str] = field(default_factory=dict)
    open_text: str | None = None
    """The text that a wrapped line would continue."""
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)

    def add(self, line: str, number: int) -> bool:
        """Take in a line that is no title or abstract, if it is anything else that belongs here."""
        id, *cells = (cell.strip() for cell in line.split("\t"))
        if self.open_text and not cells and not id.startswith(f"{self.id} "):
            self.texts[self.open_text] = f"{self.texts[self.open_text].rstrip()} {id}"
            return True
        self.open_text = None
        if id != self.id or len(cells) < 3:
            return False
        if not _OFFSET.fullmatch(cells[0]):
            values = zip(_RELATION_COLUMNS, cells[1:], strict=False)
            ref = f"R{len(self.relations) + 1}"
            attributes = {name: value for name, value in values if value}
            self.relations.append(Relation(id=ref, type=cells[0], attributes=attributes))
            return True
        start, end, text, kind, concept, detail = [*cells, "", "", ""][:6]
        if not (_OFFSET.fullmatch(end) and kind):
            return False
        entity = Entity(
            id=f"T{len(self.entities) + 1}",
            type=kind,
            start=int(start),
            end=int(end),
            text=text,
            identifiers=() if concept in NO_CONCEPT else (concept,),
            attributes={_DETAIL: detail} if detail else {},
        )
        self.entities.append(entity)
        self.lines[entity.id] = number
        return True

    def document(self, source: Source, set_aside: SetAside) -> Document:
        def complain(ref: str, cause: str) -> None:
            set_aside(source.error(f"the mention {cause}", line=self.lines[ref], remedy=REMEDY))

        title, abstract = self.texts.get("t", ""), self.texts.get("a", "")
        # A space after the title may be counted in the offsets, or may have crept in since.
        claims = [self._claimed(text, abstract) for text in dict.fromkeys([title, title.rstrip()])]
        if len(claims) > 1:
            claims.sort(key=lambda claim: best_unit(claim)[1])
        return checked(claims[0], complain)

    def _claimed(self, title: str, abstract: str) -> Document:
        start = len(title) + 1 if "t" in self.texts else 0
        extents = [("title", 0, len(title)), ("abstract", start, start + len(abstract))]
        return Document(
            id=self.id,
            text=f"{title}\n{abstract}" if start and abstract else title + abstract,
            entities=tuple(self.entities),
            relations=tuple(self.relations),
            passages=tuple(Passage(kind=k, start=a, end=b) for k, a, b in extents if a < b),
        )


def _render(document: Document) -> str:
    id = _id(document)
    title, abstract = _halves(document)
    lines = [f"{id}|t|{_flat(title)}", f"{id}|a|{_flat(abstract)}"]
    for entity in document.entities:
        kind, concept = entity.type.strip() or "_", ";".join(entity.identifiers) or "-"
        detail = [entity.attributes[_DETAIL]] if _DETAIL in entity.attributes else []
        cells = [id, str(entity.start), str(entity.end), entity.text, kind, concept, *detail]
        lines.append("\t".join(map(_flat, cells)))
    for relation in filter(_joins_concepts, document.relations):
        values = [
            relation.attributes[key] for key in _RELATION_COLUMNS if key in relation.attributes
        ]
        lines.append("\t".join(map(_flat, [id, relation.type, *values])))
    return "\n".join(lines) + "\n\n"


def _id(document: Document) -> str:
    return _flat(document.id).replace("|", "_").strip()[:500] or "_"


def _halves(document: Document) -> tuple[str, str]:
    """Title and abstract, one character apart so that every offset holds."""
    title, _, abstract = document.text.partition("\n")
    return (title, abstract) if abstract else (document.text, "")


def _flat(text: str) -> str:
    return _BREAK.sub(" ", text)


def _joins_concepts(relation: Relation) -> bool:
    return all(relation.attributes.get(key) for key in _RELATION_COLUMNS[:2])


def _drops(document: Document) -> list[str]:
    entities, relations = document.entities, document.relations
    kinds = [passage.kind for passage in document.passages]
    dropped = {
        "line breaks and tabs": any(map(_BREAK.search, _halves(document))),
        "bars and line breaks in ids": _id(document) != document.id,
        "passages other than title and abstract": kinds != list(_KINDS.values())[: len(kinds)],
        "entity ids": any(entity.id != f"T{n}" for n, entity in enumerate(entities, 1)),
        "the gaps in discontinuous entities": any(entity.fragments for entity in entities),
        "attributes": any(entity.attributes.keys() - {_DETAIL} for entity in entities)
        or any(relation.attributes.keys() - set(_RELATION_COLUMNS) for relation in relations),
        "which entities were given": not all(entity.given for entity in entities),
        "relations that do not join two concepts": not all(map(_joins_concepts, relations)),
    }
    whole = lacking("events", "equivalences", "metadata", "scores")(document)
    return whole + [name for name, lost in dropped.items() if lost]


WRITER = StreamWriter(render=_render, drops=_drops)
