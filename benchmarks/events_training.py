"""Models trained by the command line, each on one thread, and scored on their corpus's devel set.

python benchmarks/events_training.py $DATA FOLDER [RUN ...]

A model that FOLDER already holds is only scored, so runs can be shared among several processes.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from markdown import table

from graphspeak import EventExtractor, ExtractionOptions, bundled, read_documents, score_documents
from graphspeak.events.runs import extract_documents
from graphspeak.events.scoring import score_entities
from graphspeak.storage.manifest import read_manifest

AFRESH = "--encoder sentence-transformers/all-MiniLM-L6-v2"
FULL_RATES = "--set epochs=20 --set encoder_rate=3e-4 --set rate=2e-3"


def drawn(count):
    """So many documents at random. A smaller sample is part of a larger one."""

    def choose(ids):
        random.Random(0).shuffle(ids)
        return ids[:count]

    return choose


def unseen(ids):
    """The documents that the bundled model did not learn from."""
    return read_manifest(bundled.EVENTS_MODEL)["training"]["held_out"]


class Run(NamedTuple):
    corpus: str
    flags: str = ""
    """Paths start from the data folder."""
    choose: Callable[[list[str]], list[str]] | None = None
    """Which of the training documents to use; None for all."""


RUNS = {
    "best": Run(
        "cg",
        "--auxiliary events/pc/train --auxiliary events/ge13/train "
        "--encoder sentence-transformers/all-MiniLM-L12-v2 --steps 7000 "
        "--set encoder_rate=2e-4 --set auxiliary_share=1 --set held_out=0.07",
    ),
    "paper": Run("cg", "--preset paper --vectors vectors/glove-6B-50d-sample.txt.xz"),
    "retrained": Run("cg", "", unseen),
    "retrained-at-full-rates": Run("cg", FULL_RATES, unseen),
    "pc": Run("pc", "--steps 2000"),
    "ge13": Run("ge13", "--steps 2000"),
    "ge11-25": Run("ge11", "", drawn(25)),
    "ge11-25-afresh": Run("ge11", AFRESH, drawn(25)),
    "ge11-50": Run("ge11", "", drawn(50)),
    "ge11-50-afresh": Run("ge11", AFRESH, drawn(50)),
    "ge11-150": Run("ge11", "--minutes 10", drawn(150)),
    "ge11": Run("ge11", "--steps 2000"),
    "ge11-afresh": Run("ge11", f"{AFRESH} --steps 2000"),
}


def sample(corpus, choose, folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(corpus.parent / "annotation.conf", folder / "annotation.conf")
    for name in choose([text.stem for text in sorted(corpus.glob("*.txt"))]):
        for path in corpus.glob(f"{name}.*"):
            shutil.copyfile(path, folder / path.name)
    return folder


def train(run, data, model):
    corpus = data / "events" / run.corpus / "train"
    if run.choose:
        corpus = sample(corpus, run.choose, model.with_suffix(".documents"))
    command = [sys.executable, "-m", "graphspeak", "events", "train", corpus, "-o", model]
    subprocess.run(
        [*command, *run.flags.split()],
        cwd=data,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        stdout=sys.stderr,
        check=True,
    )


def figures(run, data, model):
    gold = list(read_documents(data / "events" / run.corpus / "devel"))
    extractor = EventExtractor.load(model)
    given, raw = (
        list(extract_documents(extractor, gold, ExtractionOptions(entities=mode)))
        for mode in ("given", "predict")
    )
    total, training = score_documents(gold, given).total, read_manifest(model)["training"]
    return (
        training["steps"],
        training["minutes"],
        total.precision,
        total.recall,
        total.f1,
        score_documents(gold, given, strict=True, expand_equiv=True).events.f1,
        score_documents(gold, raw).total.f1,
        score_entities(gold, raw).f1,
    )


def rows(names, data, folder):
    for name in names:
        if not (folder / name).exists():
            train(RUNS[name], data, folder / name)
        yield name, *figures(RUNS[name], data, folder / name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*", help=f"of {', '.join(RUNS)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.runs) - set(RUNS):
        parser.error(f"there is no run {', '.join(unknown)}")
    headings = ["Run", "Steps", "Minutes", "P", "R", "F1", "Strict F1", "Raw text", "Entity F1"]
    found = rows(arguments.runs or RUNS, arguments.data.resolve(), arguments.folder.resolve())
    table("Devel sets", headings, found)


if __name__ == "__main__":
    main()
