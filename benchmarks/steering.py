"""Does steering lead a language model to the concepts of real responses, and at what cost?

python benchmarks/steering.py $DATA WORK [--split valid] [--posts N] [--minutes M]

Graphs and replies are kept in WORK, so a run that is stopped goes on where it was.
"""

import argparse
import json
import math
import operator
import random
import time
from functools import cached_property
from pathlib import Path

import numpy as np
from markdown import table

from graphspeak.chat.metrics.bootstrap import bootstrap, paired_bootstrap
from graphspeak.chat.reply import Decoding, Prompt, Turn
from graphspeak.chat.steering.backend import SteeredModel
from graphspeak.chat.steering.branches import grow
from graphspeak.chat.steering.language_model import LanguageModel
from graphspeak.conversations import Conversation, read_conversations, read_pairs
from graphspeak.graph import ConceptGraph
from graphspeak.graph.block_list import BlockList
from graphspeak.graph.building import build_graph
from graphspeak.graph.sources import read_base
from graphspeak.learning.devices import keep_freed_memory
from graphspeak.storage.writing import new_text_file
from graphspeak.text.words import is_content_word, lemma, lower_words

CORPORA = ("reddit", "self-dialogue")
SIZES = (2_000, 10_000, 100_000)
COMMONEST = 100
BATCH = 40
SYSTEM = "Chat casually"
"""Without it, a small model mostly apologises for being an AI, which is too easy to beat."""

PLAIN, STEERED = "plain model", "steered, enhanced graph"
LISTED, FREQUENT, BASE = "listed in the prompt", "steered, frequent concepts", "steered, base graph"
CURVE = {size: f"graph of {size:,} pairs" for size in SIZES}


class Corpus:
    def __init__(self, name, options):
        self.name, self.options = name, options
        self.folder = options.data / "dialogue" / name
        held_out = list(read_pairs(self.folder / f"{options.split}.jsonl.xz"))
        random.Random(0).shuffle(held_out)
        self.pairs = held_out[: options.posts]
        self.graph = self.graph_of(None)
        self.commonest = set(self.graph.usage.commonest(COMMONEST).tolist())

    def graph_of(self, size):
        folder = self.options.work / "graphs" / f"{self.name}-{size or 'all'}"
        if not folder.exists():
            base = read_base(self.options.data / "graph/conceptnet-sample.tsv.gz")
            build_graph(self.training(size), base).save(folder)
        return ConceptGraph.load(folder)

    def training(self, size):
        """All conversations, or random whole ones with `size` pairs between them."""
        conversations = list(read_conversations(self.folder / "train.jsonl.xz"))
        if size is None:
            return conversations
        random.Random(0).shuffle(conversations)
        chosen = []
        while size > 0:
            chosen.append(Conversation(conversations.pop().turns[: size + 1]))
            size -= len(list(chosen[-1].pairs()))
        return chosen

    def counted(self, text, post):
        """The concepts that the measure counts. Every condition is read with the same graph."""
        return set(self.graph.match(text)) - set(self.graph.match(post)) - self.commonest


class Scored:
    """A reply of a fixed length, and its surprisal under the logits before any steering."""

    def __init__(self, writer, end_tokens, length):
        self.writer, self.end_tokens, self.length = writer, list(end_tokens), length
        self.surprisal = 0.0

    def __call__(self, logits):
        unending = logits.copy()
        unending[self.end_tokens] = -np.inf
        token = self.writer(unending)
        top = logits.max()
        self.surprisal += float(top + np.log(np.exp(logits - top).sum()) - logits[token])
        return token if len(self.writer.tokens) < self.length else None


class Conditions:
    """Writes the replies of all conditions to a corpus's posts."""

    def __init__(self, corpus, model):
        self.corpus, self.model, self.options = corpus, model, corpus.options
        chosen = Decoding(max_tokens=self.options.tokens, steer=self.options.steer, seed=0)
        self.decoding = chosen.over(SteeredModel.defaults)
        self.enhanced, self.base = self.backend(corpus.graph), self.backend(corpus.graph.base)
        self.frequent = corpus.graph.usage.commonest(3 * COMMONEST)[COMMONEST:].tolist()

    def backend(self, graph):
        return SteeredModel(self.model, graph, name="", blocked=BlockList.load())

    @cached_property
    def smaller(self):
        return {name: self.backend(self.corpus.graph_of(size)) for size, name in CURVE.items()}

    def writer(self, backend, post, pulls, system=SYSTEM):
        prompt = Prompt(post, (Turn("system", f"{system}."),))
        writer = backend.writer(prompt, self.decoding, pulls)
        return Scored(writer, self.model.end_tokens, self.options.tokens)

    def writers(self, number):
        post = self.corpus.pairs[number].post
        pulls = self.enhanced.picker.pick(Prompt(post)).pulls
        writers = {
            PLAIN: self.writer(self.enhanced, post, {}),
            STEERED: self.writer(self.enhanced, post, pulls),
        }
        if self.options.controls:
            writers |= self.controls(post, pulls)
        if number < self.options.curve_posts:
            for name, backend in self.smaller.items():
                writers[name] = self.writer(backend, post, backend.picker.pick(Prompt(post)).pulls)
        return writers

    def controls(self, post, pulls):
        """Other concepts get the enhanced graph's bonuses, rank for rank."""
        graph = self.corpus.graph
        in_post = set(graph.match(post))
        frequent = (concept for concept in self.frequent if concept not in in_post)
        from_base = self.base.picker.pick(Prompt(post)).pulls
        names = [graph.concepts[concept] for concept in pulls]
        listed = ", ".join(graph.usage.spellings.get(name, name) for name in names)
        system = f"{SYSTEM}. Mention some of: {listed}" if listed else SYSTEM
        bonuses = pulls.values()
        return {
            LISTED: self.writer(self.enhanced, post, {}, system),
            FREQUENT: self.writer(self.enhanced, post, dict(zip(frequent, bonuses, strict=False))),
            BASE: self.writer(self.base, post, dict(zip(from_base, bonuses, strict=False))),
        }

    def replies(self, numbers):
        """Per post and condition, the text and its surprisal."""
        rows = {number: self.writers(number) for number in numbers}
        for listed in (False, True):  # Longer prompts go apart, as the rest would be padded.
            batch = [s for row in rows.values() for c, s in row.items() if (c == LISTED) == listed]
            if batch:
                list(grow(self.model.network, [s.writer.context for s in batch], batch))
        return {
            number: {name: (scored.writer.text, scored.surprisal) for name, scored in row.items()}
            for number, row in rows.items()
        }


def collect(corpus, model, deadline):
    """The replies to every post, or None if the time ran out first."""
    options, conditions = corpus.options, Conditions(corpus, model)
    settings = (options.posts, options.curve_posts, options.tokens, options.steer, options.controls)
    run = "-".join(map(str, (Path(options.model).name, corpus.name, options.split, *settings)))
    lengths = [len(model.turns.encode(pair.post)) for pair in corpus.pairs]
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    replies = {}
    for start in range(0, len(order), BATCH):
        path = options.work / run / f"{start}.json"
        if not path.exists():
            if time.monotonic() > deadline:
                return None
            batch = conditions.replies(order[start : start + BATCH])
            with new_text_file(path, overwrite=False) as stream:
                json.dump(batch, stream)
        replies |= json.loads(path.read_text(encoding="utf-8"))
    return [replies[str(number)] for number in range(len(order))]


def statistics(corpus, pair, text, surprisal):
    said, real = corpus.counted(text, pair.post), corpus.counted(pair.response, pair.post)
    words, in_post = topic_words(text), set(topic_words(pair.post))
    return (
        len(said & real),
        len(said),
        len(real),
        surprisal / corpus.options.tokens,
        len(words) - len(set(words)),
        sum(word in in_post for word in words),
    )


def topic_words(text):
    return [lemma(word) for word in lower_words(text) if is_content_word(word)]


def f1(means):
    return 200 * means[0] / (means[1] + means[2])


def perplexity(means):
    return math.exp(means[3])


def repeats(means):
    return 100 * means[4]


def echoes(means):
    return 100 * means[5]


def shown(interval, form):
    return f"{interval.estimate:{form}} ({interval.low:{form}} to {interval.high:{form}})"


def print_table(title, corpus, replies, names):
    rows = {
        name: [
            statistics(corpus, pair, *reply[name])
            for pair, reply in zip(corpus.pairs, replies, strict=False)
        ]
        for name in names
    }

    def against(name, other, statistic, contrast, form):
        interval = paired_bootstrap(rows[name], rows[other], statistic, contrast=contrast)
        return "" if name == other else shown(interval, form)

    columns = ["", "F1, %", "F1 / plain", "steered F1 − this", "perplexity / plain"]
    columns += ["repeats − plain", "echoes − plain"]

    def cells(name):
        return [
            name,
            shown(bootstrap(rows[name], f1), ".2f"),
            against(name, PLAIN, f1, np.divide, ".2f"),
            against(STEERED, name, f1, operator.sub, "+.2f"),
            # With another prompt, the logits were not the plain model's.
            "" if name == LISTED else against(name, PLAIN, perplexity, operator.truediv, ".2f"),
            against(name, PLAIN, repeats, operator.sub, "+.1f"),
            against(name, PLAIN, echoes, operator.sub, "+.1f"),
        ]

    table(f"{title}, {len(replies):,} {corpus.options.split} posts", columns, map(cells, names))
    plain = np.mean(rows[PLAIN], axis=0)
    print(
        f"\nThe plain model: perplexity {perplexity(plain):.2f}; in 100 replies, "
        f"{repeats(plain):.1f} repeats and {echoes(plain):.1f} echoes."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    parser.add_argument("--posts", type=int, default=2000)
    parser.add_argument("--curve-posts", type=int, default=1000, help="for the smaller graphs")
    parser.add_argument("--tokens", type=int, default=16, help="the length of every reply")
    parser.add_argument("--steer", type=float, default=1.0)
    parser.add_argument("--controls", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop after this long")
    options = parser.parse_args()
    deadline = time.monotonic() + 60 * options.minutes
    keep_freed_memory()
    model = LanguageModel.load(options.model)
    for name in options.corpora:
        corpus = Corpus(name, options)
        replies = collect(corpus, model, deadline)
        if replies is None:
            raise SystemExit("out of time: run the same command again to go on")
        controls = [LISTED, FREQUENT, BASE] if options.controls else []
        print_table(name, corpus, replies, [PLAIN, *controls, STEERED])
        if curve := replies[: options.curve_posts]:
            print_table(f"{name} by size", corpus, curve, [PLAIN, *CURVE.values(), STEERED])


if __name__ == "__main__":
    main()
