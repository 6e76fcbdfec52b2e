"""Which concepts the talk should flow to, and how hard each is pulled."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphspeak.chat.reply import Prompt
from graphspeak.graph import ConceptGraph, Subgraph
from graphspeak.text.words import lemma

TARGETS = 12
REMEMBERED_TURNS = 4
RECENCY = 0.4
"""What a turn weighs beside the one after it."""
COMMONPLACE = 100
"""This many of the corpus's commonest concepts are no topic, and need no help."""
_JARGON_FLOW = 0.2
"""A mined one is jargon that the model lacks, and is a target if one hop leads to it this much."""

_SUBGRAPH_NODES = 200
# The weights of the evidence for a concept, from a regression on held-out responses.
_FORWARD, _BACKWARD, _TWO_HOP, _FREQUENCY = 0.4, 0.35, 2.7, 0.6
_WALK = 0.05
"""The subgraph's own score ranks what only base edges reach."""
_PULL = 17.5
_LEAST_EXPECTED = 0.1


class Targets(NamedTuple):
    subgraph: Subgraph
    pulls: dict[int, float]
    """For each target, likeliest first, its bonus in log-odds at a strength of 1."""


class TargetPicker:
    def __init__(self, graph: ConceptGraph) -> None:
        self._graph = graph
        self._forward, self._backward = _flows(graph)
        usage = graph.usage
        self._frequencies = usage.responses / max(usage.pairs, 1)
        commonest = usage.commonest(COMMONPLACE)
        self._topical = np.ones(len(graph), bool)
        self._topical[commonest] = usage.responses[commonest] == 0
        self._mined = np.arange(len(graph)) >= graph.base_size
        # A corpus of short turns gives low chances throughout. Taken against what its average post
        # leads to, the same strength costs every graph about the same fluency.
        expected = self._arrivals(usage.posts / max(usage.pairs, 1))[self._topical].sum()
        self._expected = max(expected, _LEAST_EXPECTED)

    def pick(self, prompt: Prompt) -> Targets:
        """The likeliest next concepts, other than those that the last turns have covered."""
        recent = self._recent_concepts(prompt)
        subgraph = self._graph.subgraph(recent, limit=_SUBGRAPH_NODES + len(recent))
        weights = np.zeros(len(self._graph))
        weights[list(recent)] = list(recent.values())
        chances = self._arrivals(weights) + _FREQUENCY * self._frequencies
        chances = chances[subgraph.concepts] + _WALK * subgraph.scores
        covered = {lemma(self._graph.concepts[concept]) for concept in recent}
        topical = self._topical | (self._mined & (self._forward @ weights >= _JARGON_FLOW))
        pulls: dict[int, float] = {}
        for node in np.argsort(-chances, kind="stable"):
            concept = int(subgraph.concepts[node])
            if topical[concept] and lemma(self._graph.concepts[concept]) not in covered:
                pulls[concept] = _PULL * math.sqrt(chances[node] / self._expected)
            if len(pulls) == TARGETS:
                break
        return Targets(subgraph, pulls)

    def _recent_concepts(self, prompt: Prompt) -> dict[int, float]:
        earlier = [turn.text for turn in prompt.history if turn.role != "system"]
        weights: dict[int, float] = {}
        for age, text in enumerate([prompt.post, *reversed(earlier[-REMEMBERED_TURNS:])]):
            for concept in self._graph.match(text):
                weights.setdefault(concept, RECENCY**age)
        return weights

    def _arrivals(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """From a weight for each concept in a post, about each one's chance in the response."""
        one_hop = self._forward @ weights
        two_hop = self._forward @ one_hop
        return _FORWARD * one_hop + _BACKWARD * (self._backward @ weights) + _TWO_HOP * two_hop


def _flows(graph: ConceptGraph) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The strength of the mined edges as (to, from), taken forwards and backwards.

    The aligner's probability explains away mere company, but trusts an edge seen three times. An
    edge's share of its source's pairs, discounted, does neither. Their geometric mean beats both.
    """
    mined = graph.edges[graph.edges.mined]
    support, posts = np.maximum(mined.supports - 1.5, 0), graph.usage.posts + 20
    forward = np.sqrt(mined.probabilities * support / posts[mined.heads])
    shape = (len(graph), len(graph))
    return (
        sparse.csr_array((forward, (mined.tails, mined.heads)), shape=shape),
        sparse.csr_array((support / posts[mined.tails], (mined.heads, mined.tails)), shape=shape),
    )
