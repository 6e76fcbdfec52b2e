"""Algorithm 1 of the paper, compiled, with a ranker that never sees the response.

A node's score is the share of a random walk from the post's concepts that arrives at it. The walk
takes a mined edge with its probability, and prefers base edges to concepts that responses use.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphspeak.graph.edges import Edges, Ids

Floats = NDArray[np.float32]

_BASE_SHARE = 0.1
"""What all base edges of a concept weigh together, beside its mined edges' probabilities."""
_UNSEEN, _SEEN, _ALLOWED = -1, -2, -3


class Steps(NamedTuple):
    """The steps out of concept c are those from `starts[c]` to `starts[c + 1]`."""

    starts: Ids
    targets: Ids
    weights: Floats
    relations: Ids
    backwards: NDArray[np.bool_]
    probabilities: Floats


def steps_of(edges: Edges, response_counts: Ids) -> Steps:
    size = len(response_counts)
    steps = edges.steps()
    order = np.argsort(steps.heads, kind="stable")
    steps = steps[order]
    appeal = np.where(steps.mined, 0.0, response_counts[steps.tails] + 1.0)
    total = np.maximum(np.bincount(steps.heads, appeal, size), 1.0)
    weights = _BASE_SHARE * appeal / total[steps.heads] + steps.probabilities
    return Steps(
        starts=np.searchsorted(steps.heads, np.arange(size + 1)).astype(np.int32),
        targets=steps.tails.copy(),
        weights=weights.astype(np.float32),
        relations=steps.relations.copy(),
        backwards=order >= len(edges),
        probabilities=steps.probabilities.copy(),
    )


class Ring(NamedTuple):
    """The concepts at one distance from the post, best first."""

    concepts: Ids
    scores: Floats
    arrivals: Ids
    """The step by which each is reached."""
    parent_scores: Floats


@njit(cache=True, nogil=True)
def retrieve(
    steps: Steps, post: Ids, weights: Floats, limit: int, two_hop: int, allowed: Ids | None
) -> tuple[Any, ...]:
    """The arrays of a `Subgraph`. `post` has no repeats; `allowed` confines the second hop."""
    concepts, hops, scores, arrivals = nodes(steps, post, weights, limit, two_hop, allowed)
    places = np.full(len(steps.starts) - 1, _UNSEEN, np.int32)
    places[concepts] = np.arange(len(concepts))
    sources, taken, arrivals = _steps_within(steps, concepts, hops, arrivals, places)
    return (
        concepts,
        hops,
        scores,
        arrivals,
        sources,
        places[steps.targets[taken]],
        steps.relations[taken],
        steps.backwards[taken],
        steps.probabilities[taken],
    )


@njit(cache=True, nogil=True)
def nodes(
    steps: Steps, post: Ids, weights: Floats, limit: int, two_hop: int, allowed: Ids | None
) -> tuple[Ids, Ids, Floats, Ids]:
    """Each node's concept, hop and score, and the step by which it is reached."""
    places = np.full(len(steps.starts) - 1, _UNSEEN, np.int32)
    places[post] = _SEEN
    zero = _best(Ring(post, weights, np.full(len(post), -1, np.int32), weights), limit)
    room = limit - len(zero.concepts)
    one = _best(_next_ring(steps, zero, places), room)
    wanted = two_hop > 0 and (allowed is None or len(allowed) > 0)
    two = _next_ring(steps, one if wanted else _best(one, 0), places)
    # Where the first hop fills the room, only a node that beats its last can come in.
    worthy = two.scores > (one.scores[-1] if 0 < room == len(one.scores) else -1)
    if allowed is not None:
        places[allowed] = _ALLOWED
        worthy &= places[two.concepts] == _ALLOWED
    two = _best(_take(two, np.nonzero(worthy)[0]), two_hop)

    # A node scores no more than its parent and ties keep their order, so a cap breaks no path.
    scores = np.concatenate((zero.scores, one.scores, np.minimum(two.scores, two.parent_scores)))
    first, second = len(zero.concepts), len(zero.concepts) + len(one.concepts)
    order = np.concatenate((np.arange(first), first + _ranks(scores[first:], room)))
    return (
        np.concatenate((zero.concepts, one.concepts, two.concepts))[order],
        (order >= first).astype(np.int32) + (order >= second).astype(np.int32),
        scores[order],
        np.concatenate((zero.arrivals, one.arrivals, two.arrivals))[order],
    )


@njit(cache=True, nogil=True)
def _next_ring(steps: Steps, ring: Ring, places: Ids) -> Ring:
    """The unseen neighbours of `ring`, which are marked as seen in `places`.

    Each is reached from the best node that leads to it, or from the post by the strongest step.
    """
    starts, targets, weights = steps.starts, steps.targets, steps.weights
    most = min(len(places), (starts[ring.concepts + 1] - starts[ring.concepts]).sum())
    concepts, arrivals = np.empty(most, np.int32), np.empty(most, np.int32)
    scores, parent_scores = np.empty(most, np.float32), np.empty(most, np.float32)
    size = 0
    for node in range(len(ring.concepts)):
        source, score, in_post = ring.concepts[node], ring.scores[node], ring.arrivals[node] < 0
        for step in range(starts[source], starts[source + 1]):
            target, flow = targets[step], score * weights[step]
            place = places[target]
            if place == _UNSEEN:
                places[target] = size
                concepts[size], scores[size] = target, flow
                arrivals[size], parent_scores[size] = step, score
                size += 1
            elif place != _SEEN:
                scores[place] += flow
                if in_post and flow > parent_scores[place] * weights[arrivals[place]]:
                    arrivals[place], parent_scores[place] = step, score
    places[concepts[:size]] = _SEEN
    return Ring(concepts[:size], scores[:size], arrivals[:size], parent_scores[:size])


@njit(cache=True, nogil=True)
def _steps_within(
    steps: Steps, concepts: Ids, hops: Ids, arrivals: Ids, places: Ids
) -> tuple[Ids, Ids, Ids]:
    """The source node and step of each edge, and `arrivals` as edges. None leaves a second hop."""
    starts, targets = steps.starts, steps.targets
    most = ((starts[concepts + 1] - starts[concepts]) * (hops < 2)).sum()
    sources, taken = np.empty(most, np.int32), np.empty(most, np.int32)
    size = 0
    for node in np.nonzero(hops < 2)[0]:
        for step in range(starts[concepts[node]], starts[concepts[node] + 1]):
            sources[size], taken[size] = node, step
            size += places[targets[step]] >= 0  # No branch: it could not be predicted.
    arrival_edges = np.full(len(concepts), -1, np.int32)
    for edge in range(size):
        target = places[targets[taken[edge]]]
        if arrivals[target] == taken[edge]:
            arrival_edges[target] = edge
    return sources[:size].copy(), taken[:size], arrival_edges


@njit(cache=True, nogil=True)
def _best(ring: Ring, count: int) -> Ring:
    return _take(ring, _ranks(ring.scores, count))


@njit(cache=True, nogil=True)
def _take(ring: Ring, chosen: NDArray[np.int64]) -> Ring:
    return Ring(
        ring.concepts[chosen],
        ring.scores[chosen],
        ring.arrivals[chosen],
        ring.parent_scores[chosen],
    )


@njit(cache=True, nogil=True)
def _ranks(scores: Floats, count: int) -> NDArray[np.int64]:
    """The places of the `count` highest scores, highest first; ties keep their order."""
    keys = [(np.float32(-np.inf), 0)] * min(count, len(scores))
    for place in range(len(scores) if count else 0):
        if scores[place] > keys[0][0]:
            heapq.heapreplace(keys, (scores[place], -place))
    best = np.empty(len(keys), np.int64)
    for rank in range(len(best) - 1, -1, -1):
        best[rank] = -heapq.heappop(keys)[1]
    return best
