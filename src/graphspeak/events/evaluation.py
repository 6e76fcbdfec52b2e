"""Extracting and scoring in one step, with the stage at which each gold event was lost."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from graphspeak.events.document import Document, Entity, Event, Span
from graphspeak.events.model.answers import mention_offsets
from graphspeak.events.model.extraction import Analysed, analyse
from graphspeak.events.model.stored import EventModel
from graphspeak.events.options import ExtractionOptions
from graphspeak.events.runs.blocks import document_blocks
from graphspeak.events.schema import Schema
from graphspeak.events.scoring import (
    Counts,
    Score,
    SpanRule,
    match_events,
    score_documents,
    score_entities,
)
from graphspeak.events.scoring.matching import equivalents
from graphspeak.events.supplied import as_gold
from graphspeak.storage.errors import SetAside, refuse
from graphspeak.storage.progress import Progress, silent

STAGES = ("sentences", "entities", "triggers", "relations", "search", "confidence")
_BANDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    score: Score
    entities: Counts
    recall_lost: dict[str, float]
    """Points of event recall, by the first stage that made the event impossible."""
    confidence: dict[str, Counts]
    """The answers in each band of scores."""

    def to_json(self) -> dict[str, Any]:
        return self.score.to_json() | {
            "entities": self.entities.to_json(),
            "recall_lost": self.recall_lost,
            "confidence": {
                band: {"answer": counts.answer, "precision": round(counts.precision, 2)}
                for band, counts in self.confidence.items()
            },
        }


def evaluate(
    gold: Sequence[Document],
    model: Path | None = None,
    options: ExtractionOptions = ExtractionOptions(entities="given"),  # noqa: B008 (frozen)
    *,
    device: str | None = None,
    strict: bool = False,
    expand_equiv: bool = False,
    set_aside: SetAside = refuse,
    progress: Progress = silent,
) -> Evaluation:
    loaded = EventModel.load(model, device=device)
    network, calibration = loaded.network, loaded.calibration
    by_id = {document.id: document for document in gold}
    answers, lost = [], Counter[str]()
    bands: dict[str, Counts] = {f"{a:.1f}-{b:.1f}": Counts() for a, b in pairwise(_BANDS)}
    for block in document_blocks(as_gold(gold), options.block_size):
        for analysed in analyse(network, block, options, set_aside=set_aside):
            reference = by_id[analysed.document.id]
            answer, _ = analysed.answer(network, calibration.at_least(options.min_score))
            unfiltered, _ = analysed.answer(network, replace(calibration, threshold=0))
            matches = match_events(reference, answer, strict=strict).events
            searched = match_events(reference, unfiltered, strict=strict).events.gold
            stages = _Stages(reference, analysed, network.schema, strict=strict)
            lost.update(
                "confidence" if searched[event.id] else STAGES[stages.first_to_lose(event)]
                for event in reference.events
                if not matches.gold[event.id]
            )
            for event in answer.events:
                if event.id in matches.answers:
                    band = list(bands)[sum((event.score or 0) >= edge for edge in _BANDS[1:-1])]
                    bands[band] += Counts(answer=1, answer_matched=int(matches.answers[event.id]))
            answers.append(answer)
        progress("evaluating", len(answers), len(gold))
    events = sum(len(document.events) for document in gold)
    return Evaluation(
        score=score_documents(gold, answers, strict=strict, expand_equiv=expand_equiv),
        entities=score_entities(gold, answers),
        recall_lost={stage: round(100 * lost[stage] / events, 2) for stage in STAGES},
        confidence={band: counts for band, counts in bands.items() if counts.answer},
    )


class _Stages:
    """What each stage offered for one document, held against its gold events."""

    def __init__(self, gold: Document, analysed: Analysed, schema: Schema, *, strict: bool) -> None:
        self._gold, self._rule = gold, SpanRule(gold, strict=strict)
        self._equivalents = equivalents(gold)
        self._ends = [int(sentence.tokens[-1, 1]) for sentence in analysed.sentences]
        self._mentions: dict[str, list[Span]] = defaultdict(list)
        self._edges: set[tuple[Span, str, Span]] = set()
        for number, analysis in analysed.analyses.items():
            sentence = analysed.sentences[number]
            spans = [Span.of(gold.text, *mention_offsets(sentence, m)) for m in analysis.mentions]
            for mention, span in zip(analysis.mentions, spans, strict=True):
                self._mentions[schema.labels[mention.label]].append(span)
            self._edges.update(
                (spans[e.trigger], schema.roles[e.role], spans[e.argument]) for e in analysis.edges
            )

    def first_to_lose(self, event: Event) -> int:
        """The place in `STAGES` of the first stage that lacks a part of this event's tree."""
        triggers = self._offered(event)
        stages = [STAGES.index("search" if triggers else "triggers")]
        for argument in event.arguments:
            fillers = [
                self._gold[ref] for ref in self._equivalents.get(argument.ref, [argument.ref])
            ]
            offered = [span for filler in fillers for span in self._offered(filler)]
            if isinstance(fillers[0], Event):
                stages.append(self.first_to_lose(fillers[0]))
            elif not offered:
                stages.append(STAGES.index("entities"))
            if self._sentence(event) not in map(self._sentence, fillers):
                stages.append(STAGES.index("sentences"))
            edges = ((t, argument.base_role, span) for t in triggers for span in offered)
            if self._edges.isdisjoint(edges):
                stages.append(STAGES.index("relations"))
        return min(stages)

    def _offered(self, gold: Entity | Event) -> Iterable[Span]:
        spans = self._mentions[gold.type]
        if isinstance(gold, Event):
            return [span for span in spans if self._rule.matches(span, gold.trigger)]
        return [span for span in spans if (span.start, span.end) == (gold.start, gold.end)]

    def _sentence(self, gold: Entity | Event) -> int:
        return bisect_right(self._ends, (gold.trigger if isinstance(gold, Event) else gold).start)
