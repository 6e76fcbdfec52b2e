"""Annotated documents for training, with their schema."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graphspeak.events.document import Document
from graphspeak.events.formats import annotation_conf, read_documents, to_json
from graphspeak.events.model.network import EventNetwork
from graphspeak.events.model.reading import Reading
from graphspeak.events.model.structures import Sentence
from graphspeak.events.schema import Frame, Schema, Slot, learn_schema
from graphspeak.events.supplied import as_gold
from graphspeak.storage.errors import GraphspeakError, SetAside

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    name: str
    documents: Sequence[Document]
    schema: Schema

    def checksum(self) -> str:
        content = json.dumps([to_json(document) for document in self.documents])
        return hashlib.sha256(content.encode()).hexdigest()[:16]


def read_corpus(paths: Sequence[Path], *, reviewed_only: bool, set_aside: SetAside) -> Corpus:
    name = " ".join(map(str, paths))
    documents = list(read_documents(paths, set_aside=set_aside))
    if reviewed_only:
        total = len(documents)
        documents = [document for document in documents if document.metadata.get("reviewed")]
        logger.info(f"{len(documents):,} of {total:,} documents are marked as reviewed")
    if not any(document.events for document in documents):
        remedy = "give annotated documents: .txt files with .a1 and .a2, or with .ann"
        if reviewed_only:
            remedy = "in brat, tick Reviewed on any annotation of each corrected document"
        raise GraphspeakError("holds no events to learn from", file=name, remedy=remedy)
    if unchecked := sum(map(is_model_labelled, documents)):
        logger.warning(
            f"{unchecked:,} documents hold a model's predictions and are not marked as reviewed; "
            "--reviewed-only leaves them out"
        )
    schema = learn_schema(as_gold(documents))
    for path in paths:
        schema = schema.widened(_declared_frames(path))
    return Corpus(name, documents, schema)


def is_model_labelled(document: Document) -> bool:
    return "model" in document.metadata and not document.metadata.get("reviewed")


def _declared_frames(path: Path) -> dict[str, Frame]:
    """brat looks for its configuration in a collection's folder, and then in the one above."""
    for folder in (path, path.resolve().parent):
        if (file := folder / annotation_conf.NAME).is_file():
            return {
                name: {
                    role: Slot(r.types, required=r.minimum > 0, repeats=r.maximum not in (0, 1))
                    for role, r in roles.items()
                }
                for name, roles in annotation_conf.read_configuration(file).events.items()
            }
    return {}


def gold_sentences(corpus: Corpus, network: EventNetwork, *, number: int) -> list[Sentence]:
    """The corpus as the network reads it. Says what in it cannot be learned, and how much."""
    sentences: list[Sentence] = []
    lost: Counter[str] = Counter()
    for document in corpus.documents:
        reading = Reading(document, network.encoder.cutter, corpus=number)
        lost.update(reading.add_gold(network.schema).values())
        sentences += reading.sentences
    events = [event for document in corpus.documents for event in document.events]
    logger.info(
        f"{corpus.name}: {len(corpus.documents):,} documents, {len(sentences):,} sentences, "
        f"{len(events):,} events"
    )
    spans = [*(e for d in corpus.documents for e in d.entities), *(e.trigger for e in events)]
    mentions = [mention for sentence in sentences for mention in sentence.known.mentions]
    settings, is_trigger = network.settings, network.schema.is_trigger
    too_long = sum(
        m.last - m.first
        >= (settings.trigger_tokens if is_trigger(m.label) else settings.entity_tokens)
        for m in mentions
    )
    for count, total, what in (
        *((count, len(events), f"events {reason}") for reason, count in lost.most_common()),
        (sum(bool(span.fragments) for span in spans), len(spans), "spans are discontinuous"),
        (too_long, len(mentions), "spans are longer than entity_tokens or trigger_tokens"),
    ):
        if count:
            logger.info(f"  cannot be learned: {count:,} ({count / total:.1%}) {what}")
    return sentences
