"""`chat experiment` from end to end: prepare once, make the runs that are missing, and report."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from graphspeak.chat.experiment.folder import Experiment
from graphspeak.chat.experiment.preparation import prepare
from graphspeak.chat.experiment.report import write_report
from graphspeak.chat.experiment.runner import Runner
from graphspeak.chat.experiment.setup import Job, Options, Setup
from graphspeak.chat.experiment.workers import in_workers
from graphspeak.chat.steering.baselines import BASELINES
from graphspeak.learning.devices import choose_device
from graphspeak.storage.errors import GraphspeakError, SetAside, refuse
from graphspeak.storage.progress import Progress, silent

logger = logging.getLogger(__name__)


def run_experiment(
    setup: Setup,
    folder: Path,
    options: Options,
    *,
    overwrite: bool = False,
    set_aside: SetAside = refuse,
    progress: Progress = silent,
) -> list[Path]:
    """Returns the report's files. Called again on one folder, it makes only the runs not yet made.

    A run that fails is set aside.
    """
    jobs = options.jobs()
    choose_device(options.device)
    _check_folder(folder)
    experiment = prepare(setup, folder, overwrite=overwrite, set_aside=set_aside, progress=progress)
    with _locked(folder):
        _check_pretrained(experiment, options)
        missing = [job for job in jobs if not experiment.is_finished(job.system, job.seed)]
        if len(missing) < len(jobs):
            logger.info(f"{len(jobs) - len(missing)} of the {len(jobs)} runs are already finished")
        runner = Runner(experiment, setup, options)
        for failure in filter(None, _run_all(runner, missing, options.workers, progress)):
            set_aside(failure)
        progress("resampling the test pairs", 0, None)
        return write_report(folder)


def _run_all(
    runner: Runner, jobs: Sequence[Job], workers: int, progress: Progress
) -> Iterator[GraphspeakError | None]:
    if workers > 1 and jobs:
        progress("runs", 0, len(jobs))
        for done, outcome in enumerate(in_workers(runner, jobs, workers=workers), 1):
            progress("runs", done, len(jobs))
            yield outcome
    else:
        for number, job in enumerate(jobs, 1):
            logger.info(f"run {number} of {len(jobs)}: {job}")
            yield replace(runner, progress=progress)(job)


def _check_pretrained(experiment: Experiment, options: Options) -> None:
    """Refuse to put runs of different models, or budgets, into one baseline's row."""
    finished = experiment.runs()
    for system in finished.keys() & BASELINES.keys() & set(options.systems):
        baseline, row = BASELINES[system], finished[system][0].row
        steps = options.fine_tune_steps if baseline.fine_tuned else 0
        if (row.pretrained, row.steps) != (options.pretrained.get(system, baseline.model), steps):
            raise GraphspeakError(
                f"has {system} from {row.pretrained}, fine-tuned for {row.steps:,} steps",
                file=experiment.path,
                remedy=f"give those again, or delete runs/{system}",
            )


def _check_folder(folder: Path) -> None:
    """Refuse a folder of something else, and an experiment that is being run."""
    if Experiment.is_at(folder):
        with _locked(folder):
            return
    if folder.is_file() or any(folder.glob("*")):
        raise GraphspeakError(
            "exists, and is not an experiment", file=folder, remedy="choose another name"
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise GraphspeakError(
            "is in use by another `chat experiment`",
            file=folder,
            remedy="wait for it to end; --report-only shows the runs that it has finished",
        ) from error
    try:
        yield
    finally:
        lock.release()
