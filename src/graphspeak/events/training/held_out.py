"""Scoring a network on held-out documents, and calibrating its confidence there."""

from collections.abc import Sequence

import numpy as np

from graphspeak.events.document import Document
from graphspeak.events.model.confidence import Calibration, evidence
from graphspeak.events.model.extraction import Analysed, analyse
from graphspeak.events.model.network import EventNetwork
from graphspeak.events.options import EntityMode, ExtractionOptions
from graphspeak.events.scoring import match_events, score_documents, score_entities
from graphspeak.events.supplied import as_gold


def held_out_scores(
    network: EventNetwork, gold: Sequence[Document], calibration: Calibration | None = None
) -> dict[str, float]:
    """TOTAL F1 with entities given, and entity F1 from raw text."""
    given, raw = (_analyse(network, gold, mode) for mode in ("given", "predict"))
    calibration = calibration or _calibrate(network, gold, given)
    events = score_documents(gold, [a.answer(network, calibration)[0] for a in given])
    entities = score_entities(gold, [a.answer(network, calibration)[0] for a in raw])
    return {"F1": round(events.total.f1, 2), "entity F1": round(entities.f1, 2)}


def calibrate(network: EventNetwork, gold: Sequence[Document]) -> Calibration:
    return _calibrate(network, gold, _analyse(network, gold, "given"))


def _analyse(network: EventNetwork, gold: Sequence[Document], mode: EntityMode) -> list[Analysed]:
    # An early network can run into the limits; such a document then counts as unanswered.
    options = ExtractionOptions(entities=mode)
    return analyse(network, as_gold(gold), options, set_aside=lambda error: None)


def _calibrate(
    network: EventNetwork, gold: Sequence[Document], block: Sequence[Analysed]
) -> Calibration:
    by_id = {document.id: document for document in gold}
    rows, right = [], []
    for analysed in block:
        answer, ids = analysed.answer(network, Calibration(threshold=0))
        matched = match_events(by_id[answer.id], answer).events.answers
        for number, refs in enumerate(ids):
            features = evidence(analysed.analyses[number])
            rows += [features[n] for n, ref in refs.items() if ref in matched]
            right += [matched[ref] for ref in refs.values() if ref in matched]
    return Calibration.fit(np.array(rows), right, gold=sum(len(d.events) for d in gold))
