"""The one training loop: a schedule, held-out scores and checkpoints, on one process or many."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from graphspeak.learning.checkpoints import Checkpoint, Position
from graphspeak.learning.devices import (
    choose_device,
    keep_freed_memory,
    keep_kernels,
    mixed_precision,
)
from graphspeak.learning.plan import Plan
from graphspeak.storage.errors import GraphspeakError
from graphspeak.storage.progress import Progress, silent

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60.0
_WARMUP_SHARE = 0.06

keep_kernels(8192)  # Training meets its shapes again in every epoch.


@dataclass(frozen=True, kw_only=True)
class Task:
    """What a job tells the loop. Examples are known by their numbers."""

    network: nn.Module
    """Called on a batch, it gives the loss summed over the batch's examples."""
    optimizer: Callable[[], torch.optim.Optimizer]
    """Called once the network is on its device. Its rates are the schedule's peak."""
    epoch: Callable[[np.random.Generator], Sequence[Sequence[int]]]
    """One pass over the data, as batches of example numbers."""
    batch: Callable[[Sequence[int], torch.device], Any]
    evaluate: Callable[[], dict[str, float]]
    """Held-out scores. It is called in evaluation mode, without gradients."""
    default_steps: int
    clip: float
    decay: bool = True
    """Warm the rate up and let it fall to zero; otherwise keep it constant."""
    patience: int | None = None
    """Stop after this many evaluations with no rise in the first score, and keep the best."""


@dataclass(frozen=True, kw_only=True)
class Outcome:
    steps: int
    minutes: float
    evaluations: list[dict[str, float]]
    """The held-out scores in order, each with its `step`."""
    is_main: bool
    """Of several processes, only the main one saves the model and removes the checkpoint."""


def fit(task: Task, plan: Plan, checkpoint: Checkpoint, *, progress: Progress = silent) -> Outcome:
    """Train `task.network` in place, and leave it in evaluation mode."""
    keep_freed_memory()
    run = _Run(task, plan)
    if plan.resume and checkpoint.path.exists():
        run.position, run.best = checkpoint.restore(task.network, run.optimizer)
        logger.info(f"resuming at step {run.position.step:,}")
    elif plan.resume:
        logger.warning(f"{checkpoint.path} does not exist, so training starts at the beginning")
    position, is_main = run.position, run.accelerator.is_main_process
    saved = time.monotonic()
    started = saved - position.seconds
    batches, announced = run.batches(), False
    while run.share() < 1 and not run.out_of_patience():
        run.step(next(batches))
        position.seconds = run.agreed(time.monotonic() - started)
        evaluating = run.share() * plan.evaluations >= len(position.evaluations) + 1
        scores = run.evaluate() if evaluating else {}
        if is_main:
            progress(f"step {position.step:,}, loss {run.loss:.3f}", run.share(), 1.0)
            if evaluating or time.monotonic() - saved > CHECKPOINT_SECONDS:
                checkpoint.save(task.network, run.optimizer, position, run.best)
                # A log file has no progress bar, and the first scores may be an hour away.
                if evaluating or not announced:
                    logger.info(run.report(scores))
                saved, announced = time.monotonic(), True
    if run.best:
        task.network.load_state_dict(run.best)
    task.network.eval()
    return Outcome(
        steps=position.step,
        minutes=round(position.seconds / 60, 2),
        evaluations=position.evaluations,
        is_main=is_main,
    )


class _Run:
    def __init__(self, task: Task, plan: Plan) -> None:
        self.task, self.plan = task, plan
        self.device = choose_device(plan.device)
        self.accelerator = Accelerator(
            cpu=self.device.type == "cpu",
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        if self.accelerator.num_processes > 1:
            self.device = self.accelerator.device
            self.network = self.accelerator.prepare(task.network)
        else:
            self.network = task.network.to(self.device)
        self.optimizer = task.optimizer()
        self.peak_rates = [group["lr"] for group in self.optimizer.param_groups]
        self.position = Position()
        self.best: dict[str, Tensor] = {}
        self.loss = math.nan

    def share(self, *, ahead: int = 0) -> float:
        """How much of the plan is done, from 0 to 1."""
        if self.plan.minutes is not None:
            return min(1.0, self.position.seconds / (60 * self.plan.minutes))
        return (self.position.step + ahead) / (self.plan.steps or self.task.default_steps)

    def batches(self) -> Iterator[Sequence[int]]:
        position = self.position
        while True:
            epoch = self.task.epoch(np.random.default_rng([self.plan.seed, position.epoch]))
            for examples in epoch[position.batch :]:
                position.batch += 1
                yield examples
            position.epoch, position.batch = position.epoch + 1, 0

    def step(self, examples: Sequence[int]) -> None:
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        # Seeded by the step, so that a resumed run drops out the same units as an unbroken one.
        seeds = np.random.SeedSequence([self.plan.seed, self.position.step, rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self._set_rates()
        # A process left without examples must still take part in averaging the gradients.
        share = examples[rank::processes]
        weight = processes / len(examples) if len(share) else 0.0
        batch = self.task.batch(share if len(share) else examples[:1], self.device)
        if not self.network.training:
            self.network.train()
        with mixed_precision(self.device):
            loss = self.network(batch) * weight
        self.accelerator.backward(loss)
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), self.task.clip)
        if not norm.isfinite():
            raise GraphspeakError(
                f"training diverged at step {self.position.step}", remedy="lower the learning rate"
            )
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.position.step += 1
        self.loss = loss.item() if math.isnan(self.loss) else 0.98 * self.loss + 0.02 * loss.item()

    def _set_rates(self) -> None:
        warm = self.share(ahead=1) / _WARMUP_SHARE
        factor = min(warm, (1 - self.share()) / (1 - _WARMUP_SHARE)) if self.task.decay else 1
        for group, peak in zip(self.optimizer.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak * min(1, factor)

    def agreed(self, seconds: float) -> float:
        """One clock for all processes, so that they take the same number of steps."""
        if self.accelerator.num_processes == 1:
            return seconds
        return float(self.accelerator.reduce(torch.tensor(seconds, device=self.device), "mean"))

    def evaluate(self) -> dict[str, float]:
        self.network.eval()
        with torch.no_grad():
            scores = self.task.evaluate()
        self.position.evaluations.append({**scores, "step": self.position.step})
        if self.task.patience is not None and self._evaluations_since_best() == 0:
            self.best = {k: v.clone() for k, v in self.task.network.state_dict().items()}
        return scores

    def report(self, scores: dict[str, float]) -> str:
        told = ", ".join(f"{name} {value:.2f}" for name, value in scores.items())
        held_out = f"held out: {told}; " if scores else ""
        left = self.position.seconds * (1 / self.share() - 1) / 60
        return f"step {self.position.step:,}: loss {self.loss:.3f}; {held_out}{left:.1f} min left"

    def out_of_patience(self) -> bool:
        patience = self.task.patience
        return patience is not None and self._evaluations_since_best() >= patience

    def _evaluations_since_best(self) -> int:
        watched = [next(iter(scores.values())) for scores in self.position.evaluations]
        return len(watched) - 1 - watched.index(max(watched)) if watched else 0
