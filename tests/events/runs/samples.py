"""Input that fills many blocks with little work, and ways to watch a run."""

import json
import time

from graphspeak.events.options import BLOCK_CHARACTERS

GENES = ("p53", "VEGF", "BRCA1", "EGFR", "KRAS")


def write_corpus(path, count, *, broken=(), sentences=1, ids="d{}"):
    """Two documents to a block; a broken line stands before each document in `broken`."""
    lines = []
    for number in range(count):
        text = f"Overexpression of {GENES[number % 5]} inhibits apoptosis. " * sentences
        lines += ["{broken"] * (number in broken)
        lines.append(json.dumps({"id": ids.format(number), "text": padded(text)}))
    path.write_text("\n".join(lines) + "\n")
    return path


def padded(text):
    return text.ljust(BLOCK_CHARACTERS // 2)


def contents(path):
    if path.is_file():
        return path.read_bytes()
    return {file.name: contents(file) for file in path.iterdir()}


def wait_for_blocks(output, count, process):
    """Return once a run has saved so many blocks."""
    checkpoint = output.with_name(f".{output.name}.run") / "checkpoint.json"
    while not (checkpoint.exists() and json.loads(checkpoint.read_text())["blocks"] >= count):
        assert process.poll() is None, "the run ended too soon"
        time.sleep(0.01)
