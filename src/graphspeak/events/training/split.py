"""Choosing the documents that a training run is scored on."""

import logging
from collections.abc import Sequence

import numpy as np

from graphspeak.events.document import Document
from graphspeak.events.history import History
from graphspeak.events.training.corpus import is_model_labelled
from graphspeak.storage.errors import GraphspeakError

logger = logging.getLogger(__name__)

_FEW_EVENTS = 200


def hold_out(
    documents: Sequence[Document], share: float, history: History
) -> tuple[list[Document], list[Document]]:
    """The documents to train on, and the rest. The seed plays no part, so that runs compare.

    Only annotated documents that are new to the start give a fair score. Those that it held
    out go first, and of the others no more than the share, since they are what is to be learned.
    """
    if len(documents) < 2:
        raise GraphspeakError(
            "one document is too few to hold some out", remedy="give more documents, or --dev"
        )
    order = np.random.default_rng(0).permutation(len(documents)).tolist()
    annotated = [n for n in order if not is_model_labelled(documents[n])] or order
    fair = [n for n in annotated if not history.has_learned(documents[n])] or annotated
    again = [n for n in fair if history.has_held_out(documents[n])]
    new = [n for n in fair if not history.has_held_out(documents[n])]
    count = min(round(share * len(annotated)), len(again) + round(share * len(new)))
    held = set([*again, *new][: min(len(documents) - 1, max(1, count))])
    return (
        [document for n, document in enumerate(documents) if n not in held],
        [document for n, document in enumerate(documents) if n in held],
    )


def has_few_events(held_out: Sequence[Document]) -> bool:
    return sum(len(document.events) for document in held_out) < _FEW_EVENTS


def warn_of_unsound_scores(held_out: Sequence[Document], history: History) -> None:
    """`history` is that of the model once it is trained."""
    if learned := sum(map(history.has_learned, held_out)):
        logger.warning(
            f"the scores and the confidence will be too high, as the model learns or has learned "
            f"from {learned:,} of the {len(held_out):,} held-out documents; give others as --dev"
        )
    if has_few_events(held_out):
        count = sum(len(document.events) for document in held_out)
        logger.info(f"the scores are rough, as few events are held out ({count})")
