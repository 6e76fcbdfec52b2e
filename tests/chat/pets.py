"""A toy world: each pet likes one thing and fears another, and only the graph says which."""

import random
from dataclasses import replace

from graphspeak.chat.gru.beginning import new_model
from graphspeak.chat.systems import settings_of
from graphspeak.chat.vocabulary import Vocabulary
from graphspeak.conversations import Pair
from graphspeak.graph import ConceptGraph, Edges

TINY = [
    "word_size=16",
    "hidden_size=24",
    "concept_size=16",
    "graph_layers=1",
    "batch_size=32",
    "learning_rate=0.02",
]
PETS = [f"pet{number}" for number in range(400)]
_THINGS = [f"thing{number}" for number in range(30)]
_rng = random.Random(0)
TASTES = {pet: _rng.sample(_THINGS, 2) for pet in PETS}

GRAPH = ConceptGraph.from_triples(
    (pet, relation, thing)
    for pet, things in TASTES.items()
    for relation, thing in zip(("Likes", "Fears"), things, strict=True)
)


def pairs_about(pets):
    return [Pair(f"Tell me about {pet}.", f"It likes {TASTES[pet][0]}.") for pet in pets]


def with_flows(graph, flows):
    """`graph` with a mined edge for each (head, tail, probability)."""
    heads, tails, probabilities = zip(*flows, strict=True)
    heads, tails = ([graph.ids[name] for name in names] for names in (heads, tails))
    return replace(graph, edges=graph.edges + Edges.of(heads, 0, tails, probabilities, 3))


SMALL_GRAPH = with_flows(
    ConceptGraph.from_triples(
        [
            ("dog", "IsA", "animal"),
            ("dog", "RelatedTo", "animal"),
            ("cat", "IsA", "animal"),
            ("dog", "Desires", "bone"),
            ("bone", "PartOf", "skeleton"),
            ("rain", "Causes", "puddle"),
        ]
    ),
    [("dog", "bone", 0.3), ("rain", "cat", 0.05)],
)
SMALL_PAIRS = [
    Pair("My dog hates the rain, and so do I.", "Give the dog a bone, or get a cat."),
    Pair("Hello!", "Hi."),
    Pair("A cat?", "An animal."),
]


def untrained(system, *changes, graph=SMALL_GRAPH, pairs=SMALL_PAIRS):
    settings = settings_of(system, "medium", [*TINY, *changes])
    model = new_model(settings, Vocabulary.build(pairs, settings.vocabulary), graph, seed=0)
    model.network.eval()
    return model
