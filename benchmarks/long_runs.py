"""What a long extraction costs: memory against length, workers, and a kill.

python benchmarks/long_runs.py $DATA/events/cg/train
"""

import argparse
import filecmp
import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil
from markdown import table

from graphspeak.events.formats import read_documents


class Save(NamedTuple):
    documents: int
    time: float
    megabytes: int


def write_corpus(path, texts, count):
    with path.open("w") as stream:
        for number, text in enumerate(itertools.islice(texts, count)):
            stream.write(json.dumps({"id": str(number), "text": text}) + "\n")
    return path


def start(corpus, output, *flags):
    command = ["-m", "graphspeak", "events", "extract", corpus, "-o", output, *flags]
    return subprocess.Popen([sys.executable, *map(str, command)], stderr=subprocess.DEVNULL)


def watch(corpus, output, *flags, kill_after=math.inf):
    """The seconds that a run takes, and its saves."""
    began, process, saves = time.perf_counter(), start(corpus, output, *flags), {}
    checkpoint = output.with_name(f".{output.name}.run") / "checkpoint.json"
    while process.poll() is None:
        if checkpoint.exists():
            done = json.loads(checkpoint.read_text())["documents"]
            megabytes = psutil.Process(process.pid).memory_info().rss >> 20
            saves.setdefault(done, Save(done, time.perf_counter(), megabytes))
            if done >= kill_after:
                process.kill()
        time.sleep(0.05)
    if process.returncode > 0:
        sys.exit(f"extraction failed: {corpus} {flags}")
    return time.perf_counter() - began, list(saves.values())


def memory_row(name, saves):
    count = saves[-1].documents
    peaks = (max(s.megabytes for s in saves if s.documents <= count / n) for n in (4, 2, 1))
    return f"Most memory by 25% / 50% / all of {count:,} {name}, MB", " / ".join(map(str, peaks))


def phrase_rows(folder, texts, count):
    # Short, so that anything kept for each document would show; and of varied shapes.
    words, draw = " ".join(texts).split(), random.Random(0).randrange
    starts = (draw(len(words)) for _ in range(count))
    phrases = (" ".join(words[first : first + draw(1, 7)]) for first in starts)
    corpus = write_corpus(folder / "phrases.jsonl", phrases, count)
    yield memory_row("phrases", watch(corpus, folder / "events.jsonl", "--workers", 1)[1])


def abstract_rows(folder, texts, count, workers):
    corpus = write_corpus(folder / "abstracts.jsonl", itertools.cycle(texts), count)
    one, many, resumed = (folder / f"{name}.jsonl" for name in ("one", "many", "resumed"))
    alone, saves = watch(corpus, one, "--workers", 1)
    yield memory_row("abstracts", saves)
    together, saves = watch(corpus, many, "--workers", workers)
    yield f"Speed of {workers} workers against 1, with start-up", alone / together
    waits = (later.time - earlier.time for earlier, later in itertools.pairwise(saves))
    yield "Longest time between two saves, s", max(waits)
    watch(corpus, resumed, "--workers", workers, kill_after=count // 2)
    watch(corpus, resumed, "--resume")
    same = all(filecmp.cmp(one, other, shallow=False) for other in (many, resumed))
    yield "The same bytes with workers, and after a kill", "yes" if same else "NO"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abstracts", type=Path)
    parser.add_argument("--phrases", type=int, default=100_000, help="for memory; 0 for none")
    parser.add_argument("--timed", type=int, default=600, help="abstracts; 0 for none")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    texts = [document.text for document in read_documents(options.abstracts, answers=False)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = itertools.chain(
            abstract_rows(folder, texts, options.timed, options.workers) if options.timed else (),
            phrase_rows(folder, texts, options.phrases) if options.phrases else (),
        )
        table("Long runs", ["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
