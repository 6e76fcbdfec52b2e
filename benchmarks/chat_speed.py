"""A training step with the graph Transformer beside one with GRAFT-Net, and retrieval's share.

python benchmarks/chat_speed.py $DATA [--graph GRAPH] [--preset small|medium|paper] [--steps N]

The systems take turns at the same batches of Reddit pairs. GRAPH is the enhanced graph; without
it, one is built first from all of Reddit. A step is all of it: subgraphs, tensors, both passes
and the update.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import torch
from markdown import table

from graphspeak.chat.gru.beginning import new_model
from graphspeak.chat.gru.task import training_task
from graphspeak.chat.model.batcher import Batcher
from graphspeak.chat.systems import settings_of
from graphspeak.chat.vocabulary import Vocabulary
from graphspeak.conversations import pairs_of, read_conversations
from graphspeak.graph import ConceptGraph
from graphspeak.graph.building import build_graph
from graphspeak.graph.sources import read_base
from graphspeak.learning.devices import fast_dtype, keep_freed_memory, mixed_precision
from graphspeak.text.words import lower_words

SYSTEMS = ("enhanced", "graft-enhanced", "mixture", "seq2seq")
PAIRS = 51_200
REDDIT_PAIRS = 230_831
CPU = torch.device("cpu")


class Trainer:
    def __init__(self, settings, vocabulary, graph, pairs):
        model = new_model(settings, vocabulary, graph, seed=0)
        self.task = training_task(model, pairs, pairs)
        self.optimizer = self.task.optimizer()
        self.batcher = Batcher(model.lexicon, graph, settings)
        self.pairs = pairs

    def step(self, examples):
        """The seconds of a whole step, and of its retrieval alone."""
        began = time.process_time()
        batch = self.task.batch(examples, CPU)
        with mixed_precision(CPU):
            loss = self.task.network(batch) / len(examples)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.task.network.parameters(), self.task.clip)
        self.optimizer.step()
        self.optimizer.zero_grad()
        whole = time.process_time() - began

        posts = [lower_words(self.pairs[number].post) for number in examples]
        began = time.process_time()
        for post in posts:
            self.batcher.subgraph(post)
        return whole, time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--graph", type=Path)
    parser.add_argument("--preset", default="small")
    parser.add_argument("--steps", type=int, default=30)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    keep_freed_memory()

    corpus = read_conversations(arguments.data / "dialogue/reddit/train.jsonl.xz")
    conversations = list(itertools.islice(corpus, PAIRS if arguments.graph else None))
    if arguments.graph:
        graph = ConceptGraph.load(arguments.graph)
    else:
        base = read_base(arguments.data / "graph/conceptnet-sample.tsv.gz")
        graph = build_graph(conversations, base)
    pairs = list(pairs_of(conversations))[:PAIRS]
    settings = {system: settings_of(system, arguments.preset) for system in SYSTEMS}
    size = settings["enhanced"].batch_size
    vocabulary = Vocabulary.build(pairs, settings["enhanced"].vocabulary)
    graphs = dict.fromkeys(SYSTEMS, graph) | {"seq2seq": ConceptGraph.from_triples([])}
    trainers = [Trainer(settings[name], vocabulary, graphs[name], pairs) for name in SYSTEMS]
    batches = trainers[0].task.epoch(np.random.default_rng(0))[: arguments.steps]

    for _ in range(2):  # The first round compiles a kernel for each shape.
        seconds = np.mean([[trainer.step(batch) for trainer in trainers] for batch in batches], 0)

    title = (
        f"Preset `{arguments.preset}`, {len(batches)} batches of {size}, one thread, "
        f"{fast_dtype(CPU)}, CPU time"
    )
    headings = ["System", "ms a step", "Beside `enhanced`", "Retrieval", "Minutes a Reddit pass"]
    rows = [
        (
            f"`{system}`",
            round(1000 * whole),
            whole / seconds[0, 0],
            f"{retrieval / whole:.1%}",
            f"{whole * REDDIT_PAIRS / size / 60:.1f}",
        )
        for system, (whole, retrieval) in zip(SYSTEMS, seconds, strict=True)
    ]
    table(title, headings, rows)


if __name__ == "__main__":
    main()
