"""A block of documents through all the stages, in batches of sentences of like length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import torch

from graphspeak.events.document import Document
from graphspeak.events.model.answers import Answer
from graphspeak.events.model.confidence import Calibration
from graphspeak.events.model.consistency import LEAST_PROBABILITY, agree
from graphspeak.events.model.network import EventNetwork, RelationGraphs
from graphspeak.events.model.reading import Reading, refusal
from graphspeak.events.model.spans import without_rivals
from graphspeak.events.model.structures import Analysis, Mention, Sentence
from graphspeak.events.options import ExtractionOptions
from graphspeak.events.supplied import supplied_entities
from graphspeak.learning.batching import batches_by_length
from graphspeak.learning.devices import mixed_precision
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse

# Pieces in a batch: a CPU is fastest while the activations stay in its cache.
_CPU_BATCH, _GPU_BATCH = 768, 32_768


@dataclass(kw_only=True)
class Analysed:
    """A document with only its supplied entities, and what was found in each sentence."""

    document: Document
    sentences: Sequence[Sentence]
    wanted: frozenset[int]
    """The labels of the entities to predict."""
    analyses: dict[int, Analysis] = field(default_factory=dict)

    def answer(
        self, network: EventNetwork, calibration: Calibration
    ) -> tuple[Document, list[dict[int, str]]]:
        """The annotated document, and for each sentence the ids that its events were given."""
        threshold = network.settings.modification_threshold
        answer = Answer(
            self.document, network.schema, calibration, modification_threshold=threshold
        )
        ids = [answer.add(sentence, self.analyses[n]) for n, sentence in enumerate(self.sentences)]
        return answer.document(), ids


@torch.inference_mode()
def analyse(
    network: EventNetwork,
    documents: Sequence[Document],
    options: ExtractionOptions,
    *,
    set_aside: SetAside = refuse,
) -> list[Analysed]:
    """Run the network over the documents, less those that go beyond a limit."""
    block = list(read_block(network, documents, options, set_aside=set_aside))
    settings = network.settings
    for graphs in relation_graphs(network, block, supplied=options.search_only):
        network.search.find(
            graphs.words,
            graphs.pairs,
            graphs.analyses,
            beam=options.beam or settings.beam,
            threshold=settings.search_threshold,
            least_support=settings.support_threshold,
        )
    return [analysed for analysed in block if _within_limits(analysed, set_aside)]


def read_block(
    network: EventNetwork,
    documents: Sequence[Document],
    options: ExtractionOptions,
    *,
    set_aside: SetAside = refuse,
) -> Iterator[Analysed]:
    """Stage 1, with the entities that the input supplies placed on their tokens."""
    schema = network.schema
    for document in documents:
        entities = document.entities
        if options.search_only:  # The other system's entities count as given, wherever they stood.
            entities = tuple(
                replace(e, given=True) for e in entities if e.type not in schema.frames
            )
        supplied = supplied_entities(
            replace(document, entities=entities),
            options,
            model_types=schema.entity_types,
            given_types=schema.given_types,
        )
        bare = document.keeping(supplied.entities)
        try:
            reading = Reading(bare, network.encoder.cutter)
        except GraphspeakError as error:
            set_aside(error)
            continue
        for entity in supplied.entities:
            if name := supplied.model_types.get(entity.id):
                reading.add_mention(entity.id, entity, schema.entity_label(name))
        if options.search_only:
            reading.add_relation_graph(document, schema)
        wanted = () if options.search_only else map(schema.entity_label, supplied.to_predict)
        yield Analysed(document=bare, sentences=reading.sentences, wanted=frozenset(wanted))


def relation_graphs(
    network: EventNetwork, block: Sequence[Analysed], *, supplied: bool = False
) -> list[RelationGraphs]:
    """Stages 2 to 4, a batch at a time. Each analysis is also filed under its document."""
    sentences = [sentence for analysed in block for sentence in analysed.sentences]
    tokens = _CPU_BATCH if network.annotated.is_cpu else _GPU_BATCH
    batches = batches_by_length([len(sentence.pieces) for sentence in sentences], tokens=tokens)
    encoded, guesses = [], [list[Mention]() for _ in sentences]
    with mixed_precision(network.annotated.device):
        for batch in batches:
            encoded.append(network.encode([sentences[n] for n in batch]))
            if any(analysed.wanted for analysed in block):
                found = network.entities.candidates(
                    network.entity_scores(encoded[-1]), LEAST_PROBABILITY
                )
                for n, mentions in zip(batch, found, strict=True):
                    guesses[n] = mentions
        known = list(_with_entities(block, iter(guesses), network.settings.entity_threshold))
        graphs = [
            network.relate(words, [known[n] for n in batch], supplied_graph=supplied)
            for words, batch in zip(encoded, batches, strict=True)
        ]
    places = [(analysed, n) for analysed in block for n in range(len(analysed.sentences))]
    for batch, related in zip(batches, graphs, strict=True):
        for n, analysis in zip(batch, related.analyses, strict=True):
            analysed, number = places[n]
            analysed.analyses[number] = analysis
    return graphs


def _with_entities(
    block: Sequence[Analysed], guesses: Iterator[list[Mention]], threshold: float
) -> Iterator[Analysis]:
    """For each sentence, what the input supplied and the entities predicted beside it."""
    for analysed in block:
        own = list(islice(guesses, len(analysed.sentences)))
        agreed = agree(analysed.document.text, analysed.sentences, own)
        for sentence, mentions in zip(analysed.sentences, agreed, strict=True):
            given = sentence.known.mentions
            likely = [
                m for m in mentions if m.probability > threshold and m.label in analysed.wanted
            ]
            yield replace(sentence.known, mentions=[*given, *without_rivals(likely, given)])


def _within_limits(analysed: Analysed, set_aside: SetAside) -> bool:
    for number, sentence in enumerate(analysed.sentences):
        if cause := analysed.analyses[number].refusal:
            set_aside(refusal(analysed.document, int(sentence.tokens[0, 0]), cause))
            return False
    return True
