"""Stage 4: a role, or none, for each trigger and each mention that could be its argument."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from graphspeak.events.model.context import Marks
from graphspeak.events.model.layers import BiLSTM, indices, phrase_means
from graphspeak.events.model.spans import shared_label_loss
from graphspeak.events.model.structures import Analysis, Edge, Mention
from graphspeak.events.schema import Schema
from graphspeak.events.settings import Settings

REACH = 20
"""How many triggers a trigger sees past on each side, which keeps the work linear."""
_FARTHEST = 24
_TOKENS_AT_ONCE = 16_384
"""Of all views together, which bounds the memory that a very long sentence takes."""


@dataclass(frozen=True)
class Pairs:
    rows: dict[tuple[int, int, int], int]
    """The row of each `(sentence, trigger, argument)`. A trigger is also paired with itself."""
    vectors: Tensor
    """`(pairs, pair size)`."""
    scores: Tensor
    """Log-probabilities `(pairs, 1 + roles)`; class 0 is no role."""

    def loss(self, gold: Sequence[Analysis]) -> Tensor:
        cells = [
            (self.rows[key], 1 + edge.role)
            for number, analysis in enumerate(gold)
            for edge in analysis.edges
            if (key := (number, edge.trigger, edge.argument)) in self.rows
        ]
        return shared_label_loss(self.scores, cells)

    def edges(self, sentences: int, threshold: float) -> list[list[Edge]]:
        probabilities = self.scores.detach()[:, 1:].exp()
        above = probabilities > threshold
        keys = list(self.rows)
        edges: list[list[Edge]] = [[] for _ in range(sentences)]
        for (row, role), probability in zip(
            above.nonzero().tolist(), probabilities[above].tolist(), strict=True
        ):
            number, trigger, argument = keys[row]
            edges[number].append(Edge(trigger, argument, role, probability))
        return edges


class _Mentions(NamedTuple):
    """Those of all sentences, end to end."""

    first: Tensor
    last: Tensor
    as_focus: Tensor
    as_trigger: Tensor
    as_argument: Tensor


class RelationScorer(nn.Module):
    """A small BiLSTM reads the sentence once for each trigger, from that trigger's point of view.

    It can thus tell what stands between a trigger and an argument, which two vectors cannot.
    """

    allowed: Tensor

    def __init__(self, schema: Schema, settings: Settings) -> None:
        super().__init__()
        self.schema = schema
        width, size, labels = settings.context_size, settings.pair_size, len(schema.labels)
        self.words = nn.Linear(width, size)
        self.marks = Marks(labels, size)
        self.distances = nn.Embedding(2 * _FARTHEST + 1, size)
        self.types = nn.Embedding(labels, settings.type_size)
        self.mention = nn.Linear(width + settings.type_size, 3 * size)
        self.lstm = BiLSTM(size, size)
        self.pair = nn.Linear(6 * size, size)
        self.classes = nn.Linear(size, 1 + len(schema.roles))
        self.dropout = nn.Dropout(settings.dropout)
        for table in (self.marks.labels, self.marks.places, self.distances):
            nn.init.normal_(table.weight, std=0.3)
        allowed = _allowed_roles(schema)
        self.related = torch.from_numpy(allowed)[..., 1:].any(dim=2).tolist()
        self.register_buffer("allowed", torch.from_numpy(allowed), persistent=False)

    def forward(
        self, context: Tensor, lengths: Sequence[int], mentions: Sequence[Sequence[Mention]]
    ) -> Pairs:
        views, pairs = self._pair_up(lengths, mentions)
        if not views:
            empty = context.new_zeros(0, self.classes.in_features)
            return Pairs({}, empty, self.classes(empty).float())
        flat = [(number, *m.key) for number, sentence in enumerate(mentions) for m in sentence]
        _, first, last, label = indices(flat, context).T
        offsets = indices(np.cumsum([0, *map(len, mentions)]), context)
        phrases = phrase_means(context, [mention[:3] for mention in flat])
        described = self.mention(torch.cat([phrases, self.types(label)], dim=1))
        all_mentions = _Mentions(first, last, *described.chunk(3, dim=1))
        words = self.words(context) + self.marks(mentions, context.shape[1])

        seen = indices(views, context)
        seen[:, 1] += offsets[seen[:, 0]]
        view, argument = indices(pairs, context).T
        trigger, argument = seen[view, 1], argument + offsets[seen[view, 0]]
        step = max(1, _TOKENS_AT_ONCE // max(end - start for *_, start, end in views))
        parts = []
        for low in range(0, len(views), step):
            own = slice(bisect_left(pairs, (low,)), bisect_left(pairs, (low + step,)))
            some = seen[low : low + step]
            parts.append(self._read(words, all_mentions, some, view[own] - low, argument[own]))
        vectors = torch.cat(parts)
        possible = self.allowed[label[trigger], label[argument]]
        possible[trigger == argument, 1:] = False
        scores = self.classes(vectors).float().masked_fill(~possible, -1e4).log_softmax(dim=1)
        rows = {(*views[view][:2], argument): row for row, (view, argument) in enumerate(pairs)}
        return Pairs(rows, vectors, scores)

    def _read(
        self, words: Tensor, mentions: _Mentions, views: Tensor, view: Tensor, argument: Tensor
    ) -> Tensor:
        """The vector of each pair of a `view`, among `views`, and an `argument`."""
        first, last, as_focus, as_trigger, as_argument = mentions
        sentence, focus, start, end = views.T
        columns = start[:, None] + torch.arange(int((end - start).max()), device=words.device)
        distance = columns - columns.clamp(first[focus, None], last[focus, None])
        tokens = words.shape[1]
        places = sentence[:, None] * tokens + columns.clamp(max=tokens - 1)
        seen = nn.functional.embedding(places, words.flatten(0, 1)) + as_focus[focus, None]
        seen = seen + self.distances(distance.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
        states = self.lstm(seen, end - start).flatten(0, 1)

        trigger, origin = focus[view], view * columns.shape[1] - start[view]
        features = [
            states[origin + first[argument]],
            states[origin + last[argument]],
            states[origin + last[trigger]],
            as_trigger[trigger],
            as_argument[argument],
            as_trigger[trigger] * as_argument[argument],
        ]
        return nn.functional.gelu(self.pair(self.dropout(torch.cat(features, dim=1))))

    def _pair_up(
        self, lengths: Sequence[int], mentions: Sequence[Sequence[Mention]]
    ) -> tuple[list[tuple[int, int, int, int]], list[tuple[int, int]]]:
        """Each trigger's view `(sentence, trigger, start, end)`, and the pairs `(view, mention)`
        that the schema allows within it."""
        views: list[tuple[int, int, int, int]] = []
        pairs: list[tuple[int, int]] = []
        for number, sentence in enumerate(mentions):
            ordered = sorted((*mention.key, n) for n, mention in enumerate(sentence))
            firsts = [first for first, *_ in ordered]
            triggers = [entry for entry in ordered if self.schema.is_trigger(entry[2])]
            for place, (_, last, label, trigger) in enumerate(triggers):
                start = triggers[place - REACH][0] if place > REACH else 0
                beyond = place + REACH < len(triggers) - 1
                end = max(last, triggers[place + REACH][1]) + 1 if beyond else lengths[number]
                pairs.extend(
                    (len(views), n)
                    for _, its_last, its_label, n in ordered[
                        bisect_left(firsts, start) : bisect_left(firsts, end)
                    ]
                    if its_last < end and (n == trigger or self.related[label][its_label])
                )
                views.append((number, trigger, start, end))
        return views, pairs


def _allowed_roles(schema: Schema) -> NDArray[np.bool_]:
    """`(trigger label, argument label, 1 + roles)`; class 0, no role, is always allowed."""
    labels = len(schema.labels)
    allowed = np.zeros((labels, labels, 1 + len(schema.roles)), dtype=np.bool_)
    allowed[..., 0] = True
    for name, frame in schema.frames.items():
        for role, slot in frame.items():
            takes = [label in slot.types for label in schema.labels]
            allowed[schema.event_label(name), :, 1 + schema.roles.index(role)] = takes
    return allowed
