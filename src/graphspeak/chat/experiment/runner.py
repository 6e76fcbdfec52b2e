"""One run: train a system, have it answer the test posts, and keep its row."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.evaluation import evaluate
from graphspeak.chat.experiment.control import CONTROL
from graphspeak.chat.experiment.folder import Experiment, Row, Run
from graphspeak.chat.experiment.preparation import graph_name
from graphspeak.chat.experiment.setup import Job, Options, Setup
from graphspeak.chat.experiment.subgraphs import file_name, shared_subgraphs
from graphspeak.chat.gru.training import train_system
from graphspeak.chat.metrics.mteval import count_matches
from graphspeak.chat.metrics.scores import normalize
from graphspeak.chat.model.batcher import Batcher
from graphspeak.chat.model.lexicon import Lexicon
from graphspeak.chat.steering.baselines import BASELINES
from graphspeak.chat.steering.errors import ModelUnavailable
from graphspeak.chat.systems import SYSTEMS, Settings
from graphspeak.graph.embeddings import Embeddings
from graphspeak.learning.checkpoints import Checkpoint
from graphspeak.learning.plan import Plan
from graphspeak.storage.errors import GraphspeakError
from graphspeak.storage.manifest import read_manifest
from graphspeak.storage.progress import Progress, silent

logger = logging.getLogger(__name__)

DECODING = {"temperature": 0.0, "max_tokens": 50, "steer": 0.0}
"""The same for every system: greedy, and with no pull from the graph but what it has learnt."""


@dataclass(frozen=True)
class Runner:
    experiment: Experiment
    setup: Setup
    options: Options
    progress: Progress = silent

    def __call__(self, job: Job) -> GraphspeakError | None:
        """Returns the failure, if there is one: it must not cost the other runs."""
        try:
            run = self._pretrained(job) if job.system in BASELINES else self._from_scratch(job)
        except ModelUnavailable as error:
            logger.warning(f"{job.system} is marked as unavailable: {error}")
            self.experiment.save_unavailable(job.system, str(error))
        except GraphspeakError as error:
            return GraphspeakError(f"the run of {job} failed: {error}")
        else:
            self.experiment.save_run(run)
            logger.info(
                "finished: perplexity {perplexity:.2f}, the paper's kind {paper_perplexity:.2f}, "
                "BLEU-4 {bleu_4:.4f}".format_map(run.row.figures)
            )
        return None

    def _from_scratch(self, job: Job) -> Run:
        record = self.experiment.record
        train = partial(self._train, job.system)
        model, made = self._trained(job, train, steps=record["conditions"]["steps"])
        steps, minutes = made["training"]["steps"], made["training"]["minutes"]
        costs = {
            "million_parameters": made["parameters"] / 1e6,
            "minutes_per_pass": minutes * record["steps_per_pass"] / steps,
        }
        run = self._tested(job, Chatbot.load(model, device=self.options.device), steps=steps)
        return replace(run, row=replace(run.row, figures={**run.row.figures, **costs}))

    def _train(self, name: str, model: Path, plan: Plan) -> None:
        experiment, (system, reads, settings) = self.experiment, self._parts(name)
        pairs, vocabulary = experiment.pairs("train"), experiment.vocabulary()
        graph, subgraphs = experiment.graph(reads), None
        if stored := self._subgraphs_file(name):
            lexicon = Lexicon.of(vocabulary, graph, concepts=settings.concepts)
            batcher = Batcher(lexicon, graph, settings)
            subgraphs = shared_subgraphs(stored, batcher, pairs, self.progress)
        train_system(
            system,
            settings,
            pairs,
            experiment.pairs("dev"),
            model,
            graph=graph,
            plan=plan,
            vocabulary=vocabulary,
            concept_vectors=Embeddings(*experiment.concept_vectors(reads)),
            word_vectors=experiment.word_vectors(),
            subgraphs=subgraphs,
            sources={"corpora": [experiment.record["corpus"]]},
            progress=self.progress,
        )

    def _parts(self, name: str) -> tuple[str, str, Settings]:
        """The system that is trained under a name, the graph that it reads, and its settings."""
        system = "enhanced" if name == CONTROL else name
        graph = CONTROL if name == CONTROL else graph_name(SYSTEMS[system])
        # What makes it this system comes last, or a `--set` could turn it into another.
        return system, graph, replace(self.setup.settings, **SYSTEMS[system].changes)

    def _subgraphs_file(self, name: str) -> Path | None:
        """None unless storing pays: another run reads the same subgraphs, and reads them all."""

        def file_of(name: str) -> Path | None:
            _, graph, settings = self._parts(name)
            if settings.graph_encoder == "none":
                return None
            return self.experiment.path / "subgraphs" / file_name(graph, settings)

        file, record = file_of(name), self.experiment.record
        systems = [job.system for job in self.options.jobs() if job.system not in BASELINES]
        shared = sum(file_of(system) == file for system in systems) > 1
        whole_pass = record["conditions"]["steps"] >= record["steps_per_pass"]
        return file if file and (file.exists() or (shared and whole_pass)) else None

    def _pretrained(self, job: Job) -> Run:
        from graphspeak.chat.steering.fine_tuning import fine_tune  # Slow to import.

        experiment, baseline = self.experiment, BASELINES[job.system]
        name = self.options.pretrained.get(job.system, baseline.model)

        def train(model: Path, plan: Plan) -> object:
            pairs = experiment.pairs("train"), experiment.pairs("dev")
            return fine_tune(name, *pairs, model, plan=plan, progress=self.progress)

        model: Path | str = name
        steps = 0
        if baseline.fine_tuned:
            model, made = self._trained(job, train, steps=self.options.fine_tune_steps)
            name, steps = made["training"]["init"], made["training"]["steps"]
        chatbot = Chatbot.load(model, graph=experiment.graph(), device=self.options.device)
        return self._tested(job, chatbot, steps=steps, pretrained=name)

    def _trained(
        self, job: Job, train: Callable[[Path, Plan], object], *, steps: int
    ) -> tuple[Path, dict[str, Any]]:
        """The run's model and its manifest. Training goes on from wherever it was stopped."""
        model = self.experiment.run_folder(job.system, job.seed) / "model"
        if not model.exists():
            stopped = Checkpoint(model, identity=None).path.exists()
            train(
                model, Plan(steps=steps, seed=job.seed, device=self.options.device, resume=stopped)
            )
        return model, read_manifest(model)

    def _tested(
        self, job: Job, chatbot: Chatbot, *, steps: int, pretrained: str | None = None
    ) -> Run:
        pairs = self.experiment.pairs("test")
        result = evaluate(
            chatbot,
            pairs,
            graph=self.experiment.graph(),
            meteor=self.options.meteor,
            progress=self.progress,
            **DECODING,
        )
        row = Row(
            system=job.system,
            seed=job.seed,
            steps=steps,
            pretrained=pretrained,
            **vars(result.scores),
        )
        references = [normalize(pair.response) for pair in pairs]
        matches = count_matches(references, [normalize(reply) for reply in result.replies])
        return Run(row, result.replies, result.losses, matches)
