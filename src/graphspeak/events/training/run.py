"""One training run, from annotated files to a model folder."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from graphspeak import bundled
from graphspeak.events.document import Document
from graphspeak.events.effects.meanings import model_meanings, read_meanings
from graphspeak.events.familiarity import Familiarity
from graphspeak.events.formats import read_documents
from graphspeak.events.history import History
from graphspeak.events.model.stored import EventModel
from graphspeak.events.training.corpus import Corpus, gold_sentences, read_corpus
from graphspeak.events.training.held_out import calibrate, held_out_scores
from graphspeak.events.training.recipe import Recipe
from graphspeak.events.training.split import has_few_events, hold_out, warn_of_unsound_scores
from graphspeak.events.training.start import choose_settings, derived_network, fresh_network
from graphspeak.events.training.task import events_task
from graphspeak.learning.checkpoints import Checkpoint
from graphspeak.learning.devices import choose_device
from graphspeak.learning.loop import fit
from graphspeak.learning.plan import Plan
from graphspeak.learning.weights import round_to_int8
from graphspeak.storage.errors import SetAside, refuse
from graphspeak.storage.manifest import check_replaceable, fingerprint, read_manifest
from graphspeak.storage.progress import Progress, silent

logger = logging.getLogger(__name__)

Scores = dict[str, dict[str, float]]


def train(
    recipe: Recipe,
    output: Path,
    plan: Plan,
    *,
    overwrite: bool = False,
    set_aside: SetAside = refuse,
    progress: Progress = silent,
) -> Scores:
    """Train a model and save it. Return its scores, and those of the model that it came from."""
    check_replaceable(output, overwrite=overwrite)
    device = choose_device(plan.device)
    main = read_corpus(recipe.train, reviewed_only=recipe.reviewed_only, set_aside=set_aside)
    origin = None if recipe.new_encoder else recipe.init or bundled.EVENTS_MODEL
    parent = EventModel.load(origin, device=plan.device) if origin else None
    retraining = parent is not None and parent.network.schema.covers(main.schema)
    settings = choose_settings(recipe, parent, retraining=retraining)
    meanings = (
        model_meanings(origin) if origin and not recipe.meanings else read_meanings(recipe.meanings)
    )

    history = parent.history if parent else History(encoder_rate=settings.encoder_rate)
    main, held_out = _split(main, recipe.dev, settings.held_out, history, set_aside)
    scored = {"held out": held_out}
    if other := recipe.also_score:
        scored[str(other)] = list(read_documents([other], set_aside=set_aside))

    scores: Scores = {}
    familiarity = Familiarity.of([document.text for document in main.documents])
    if parent and retraining:
        # More of the same kind of data: the model must keep the types that this sample lacks.
        main = replace(main, schema=parent.network.schema.merged(main.schema))
        familiarity = parent.familiarity.including(familiarity)
        scores = _scores(parent, scored, when="before")
    if unexplained := meanings.unexplained(main.schema.frames):
        logger.info(f"--meanings could say what these mean for effects: {', '.join(unexplained)}")
    corpora = [main]
    corpora += [
        read_corpus([p], reviewed_only=False, set_aside=set_aside) for p in recipe.auxiliary
    ]
    origins = _origins(recipe, origin, corpora)
    run = replace(plan, resume=False, device=None)
    checkpoint = Checkpoint(output, identity=[origins, asdict(settings), asdict(run)])
    checkpoint.check_start(resume=plan.resume, overwrite=overwrite)

    torch.manual_seed(plan.seed)
    if parent:
        network = derived_network(parent.network, [c.schema for c in corpora], settings)
    else:
        network = fresh_network(recipe, corpora, settings)
    sentences = [s for n, c in enumerate(corpora) for s in gold_sentences(c, network, number=n)]
    history = history.after(learned=(d for c in corpora for d in c.documents), held_out=held_out)
    warn_of_unsound_scores(held_out, history)
    outcome = fit(events_task(network, sentences, held_out), plan, checkpoint, progress=progress)
    if not outcome.is_main:
        return {}

    network = derived_network(network, [main.schema], settings).to(device).eval()
    if recipe.int8:
        round_to_int8(network)
    if parent and retraining and has_few_events(held_out):
        calibration = parent.calibration
    else:
        calibration = calibrate(network, held_out)
    model = EventModel(network, calibration, familiarity, history)
    scores |= _scores(model, scored, when="after")
    training = {
        **origins,
        "held_out": str(recipe.dev) if recipe.dev else [document.id for document in held_out],
        "seed": plan.seed,
        "steps": outcome.steps,
        "minutes": outcome.minutes,
        "evaluations": outcome.evaluations,
    }
    record = {"training": training, "scores": scores, "licence": _licence(recipe, origin)}
    model.save(output, record=record, meanings=meanings, int8=recipe.int8, overwrite=overwrite)
    checkpoint.remove()
    return scores


def _split(
    corpus: Corpus, dev: Path | None, share: float, history: History, set_aside: SetAside
) -> tuple[Corpus, list[Document]]:
    """What to train on, and what to hold out."""
    if dev:
        return corpus, list(read_documents([dev], set_aside=set_aside))
    documents, held_out = hold_out(corpus.documents, share, history)
    return replace(corpus, documents=documents), held_out


def _origins(recipe: Recipe, origin: Path | None, corpora: Sequence[Corpus]) -> dict[str, Any]:
    return {
        "data": [
            {"name": corpus.name, "documents": len(corpus.documents), "checksum": corpus.checksum()}
            for corpus in corpora
        ],
        "start": {"model": fingerprint(origin)} if origin else {"encoder": recipe.new_encoder},
    }


def _scores(model: EventModel, corpora: Mapping[str, Sequence[Document]], *, when: str) -> Scores:
    return {
        f"{name}, {when}": held_out_scores(model.network, documents, model.calibration)
        for name, documents in corpora.items()
    }


def _licence(recipe: Recipe, origin: Path | None) -> Any:
    own = recipe.licence or "the terms of the training data and of the encoder"
    inherited = read_manifest(origin).get("licence") if origin else None
    return f"{own}; started from a model under: {inherited}" if inherited else own
