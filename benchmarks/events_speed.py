"""Extraction beside a bare pass of bert-base and of our own encoder, start-up, and growth.

python benchmarks/events_speed.py $DATA/events throughput agreement start-up growth
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from markdown import table

GRAPHSPEAK = [sys.executable, "-m", "graphspeak"]
SAMPLE = 40
"""bert-base is timed on every 40th sentence in order of length, and its time scaled up."""
PUBMED = 37_000_000


def run(command, **environment):
    """Seconds, and the peak memory of the largest process in MB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        map(str, command), env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss // 1024


def precisions():
    """This processor's default first. A child process is asked, so that this one stays small."""
    ask = "import torch, graphspeak.learning.devices as d; print(d.fast_dtype(torch.device('cpu')))"
    native = "bfloat16" in subprocess.check_output([sys.executable, "-c", ask], text=True)
    return ["bf16", "fp32"] if native else ["fp32"]


def abstracts(events, count):
    paths = sorted([*events.glob("cg/train/*.txt"), *events.glob("*/devel/PMID*.txt")])
    return [path.read_text() for path in itertools.islice(itertools.cycle(paths), count)]


def bare_pass(forward, lengths, every):
    """Seconds for batches by length on one thread, divided as if by all cores without loss."""
    import torch

    from graphspeak.learning.batching import batches_by_length
    from graphspeak.learning.devices import keep_freed_memory

    torch.set_num_threads(1)
    keep_freed_memory()
    sample = sorted(range(len(lengths)), key=lengths.__getitem__)[every // 2 :: every]
    batches = batches_by_length(lengths, tokens=1024, order=sample)
    with torch.inference_mode():
        forward(batches[0])
        began = time.perf_counter()
        for batch in batches:
            forward(batch)
    seconds = (time.perf_counter() - began) / os.cpu_count()
    return seconds * sum(lengths) / sum(lengths[n] for n in sample)


def encoder_seconds(texts):
    from graphspeak import Document
    from graphspeak.events.model.reading import Reading
    from graphspeak.events.model.stored import EventModel
    from graphspeak.learning.devices import mixed_precision

    network = EventModel.load(device="cpu").network
    readings = [Reading(Document(id="", text=text), network.encoder.cutter) for text in texts]
    sentences = [sentence for reading in readings for sentence in reading.sentences]
    with mixed_precision(network.annotated.device):
        return bare_pass(
            lambda batch: network.encoder([sentences[n] for n in batch]),
            [len(sentence.pieces) for sentence in sentences],
            SAMPLE // 2,
        )


def bert_seconds(texts):
    from transformers import AutoModel, AutoTokenizer

    from graphspeak import Document
    from graphspeak.events.sentences import document_sentences

    name = "google-bert/bert-base-uncased"
    tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    sentences = [
        text[start:end]
        for text in texts
        for start, end in document_sentences(Document(id="", text=text))
    ]
    return bare_pass(
        lambda batch: bert(
            **tokenizer([sentences[n] for n in batch], padding=True, return_tensors="pt")
        ),
        [len(ids) for ids in tokenizer(sentences).input_ids],
        SAMPLE,
    )


def throughput(events, scratch, count):
    texts = abstracts(events, count)
    corpus = scratch / "abstracts.jsonl"
    corpus.write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)))
    extract = [*GRAPHSPEAK, "events", "extract", corpus, "-o", scratch / "o.jsonl", "--overwrite"]
    # First, while this process is small: a child's peak memory starts from its parent's.
    runs = {name: run(extract, GRAPHSPEAK_PRECISION=name) for name in precisions()}
    bert = bert_seconds(texts)

    def rows():
        for name, (seconds, megabytes) in runs.items():
            with mock.patch.dict(os.environ, GRAPHSPEAK_PRECISION=name):
                encoder = encoder_seconds(texts)
            hours = round(seconds * os.cpu_count() / count * PUBMED / 3600)
            added = f"{seconds / encoder - 1:.0%}"
            yield name, seconds, bert / seconds, encoder, added, megabytes, hours

    title = (
        f"{count:,} abstracts of {statistics.mean(map(len, texts)):,.0f} characters on "
        f"{os.cpu_count()} cores; bert-base takes {bert:.0f} s"
    )
    headings = ["Precision", "Seconds", "Times bert-base's speed", "Our encoder alone, s"]
    headings += ["The rest adds", "MB a process", "Core-hours for PubMed"]
    table(title, headings, rows(), digits=1)


def agreement(events, scratch, count):
    """What low precision costs, and how far its events depend on their neighbours in the input."""
    from graphspeak import EventExtractor, ExtractionOptions, read_documents, score_documents
    from graphspeak.events.runs import extract_documents

    gold = list(read_documents(events / "cg/devel"))

    def answers(precision, documents, **options):
        with mock.patch.dict(os.environ, GRAPHSPEAK_PRECISION=precision):
            options = ExtractionOptions(entities="predict", **options)
            return list(extract_documents(EventExtractor.load(), documents, options))

    names, larger = precisions(), 4 * ExtractionOptions().block_size
    runs = {name: answers(name, gold) for name in names}
    runs[f"{names[0]}, reversed, in larger blocks"] = answers(
        names[0], gold[::-1], block_size=larger
    )
    default = runs[names[0]]
    rows = [
        (
            name,
            score_documents(gold, found).total.f1,
            100 - score_documents(default, found, strict=True).events.f1,
        )
        for name, found in runs.items()
    ]
    table("CG devel, raw text", ["Precision", "F1", "Events unlike the first row's, %"], rows)


def start_up(events, scratch, count):
    commands = {
        'python -c "import torch"': [sys.executable, "-c", "import torch"],
        "graphspeak --help": [*GRAPHSPEAK, "--help"],
        "the first events": [*GRAPHSPEAK, "events", "extract", "--text", "p53 inhibits growth."],
    }
    times = {n: statistics.median(run(c)[0] for _ in range(3)) for n, c in commands.items()}
    torch = next(iter(times.values()))
    table(
        "Start-up", ["", "Seconds", "Times torch's"], [(n, s, s / torch) for n, s in times.items()]
    )


def growth(events, scratch, count):
    """Each odd input beside one a tenth of its size. Start-up is left out of both figures."""
    import resource

    from graphspeak import EventExtractor

    texts = abstracts(events, 300)
    words = " ".join(texts).replace(".", ",").replace("?", ",").split()
    inputs = {
        "a paper of {:,} words": (60_000, lambda n: " ".join(" ".join(texts).split()[:n])),
        "one sentence of {:,} words": (5_000, lambda n: " ".join(words[:n])),
        "{:,} genes after one trigger": (
            300,
            lambda n: "We saw the expression of " + ", ".join(f"CDK{i}" for i in range(n)) + ".",
        ),
    }
    extractor = EventExtractor.load(device="cpu")
    extractor.extract(texts[0])
    rows = []
    for name, (size, make) in reversed(inputs.items()):
        for n in (size // 10, size):
            began = time.perf_counter()
            found = extractor.extract(make(n))
            seconds = time.perf_counter() - began
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            rows.append((name.format(n), len(found.events), seconds, peak))
    table("Growth", ["Input", "Events", "Seconds", "Peak MB so far"], rows)


def main():
    parts = {
        "throughput": throughput,
        "start-up": start_up,
        "growth": growth,
        "agreement": agreement,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--abstracts", type=int, default=2000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, part in parts.items():
            if name in arguments.parts:
                part(arguments.events, Path(scratch), arguments.abstracts)


if __name__ == "__main__":
    main()
