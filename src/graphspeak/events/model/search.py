"""Stages 5 and 6: the paper's network (SBNN), which turns relation graphs into events."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from graphspeak.events.model.beam import Action, Relations, beam_search, event_embeddings
from graphspeak.events.model.buffers import Buffer, Choice, buffers_by_level
from graphspeak.events.model.layers import indices, phrase_means
from graphspeak.events.model.relations import Pairs
from graphspeak.events.model.structures import Analysis
from graphspeak.events.schema import Schema
from graphspeak.events.settings import Settings

_LONGEST_SUM = 8
"""S and B are sums over candidates. Longer ones, which training seldom meets, are scaled down."""

_bce = nn.functional.binary_cross_entropy_with_logits


class Arguments:
    """The vectors of all that can be an argument: mentions, and events as they are found."""

    def __init__(self, mentions: Tensor, analyses: Sequence[Analysis]) -> None:
        self.vectors = mentions
        self._mention_rows = [0, *accumulate(len(analysis.mentions) for analysis in analyses)]
        self._event_rows: dict[tuple[int, int], int] = {}

    def row(self, sentence: int, mention: int, event: int | None = None) -> int:
        if event is None:
            return self._mention_rows[sentence] + mention
        return self._event_rows[sentence, event]

    def add_events(self, events: Sequence[tuple[int, int]], embeddings: Tensor) -> None:
        self._event_rows.update((key, len(self.vectors) + n) for n, key in enumerate(events))
        self.vectors = torch.cat([self.vectors, embeddings])


class EventSearch(nn.Module):
    def __init__(self, width: int, schema: Schema, settings: Settings) -> None:
        super().__init__()
        self.schema, self.pair_features = schema, settings.pair_features
        # An event embedding stands in for an argument's type and words, so it is as wide as both.
        event = settings.type_size + width
        pair = settings.pair_size if settings.pair_features else 0
        self.types = nn.Embedding(len(schema.labels), settings.type_size)
        self.roles = nn.Embedding(1 + len(schema.roles), settings.role_size)  # Row 0 is NONE's.
        self.actions = nn.Embedding(len(Action) + 1, settings.action_size)  # The last: none yet.
        # One linear layer over [trigger; role; argument; action], in two parts, so that a
        # candidate is multiplied once and not once for each action.
        self.relation = nn.Linear(2 * event + settings.role_size + pair, event // 2)
        self.action = nn.Linear(settings.action_size, event // 2, bias=False)
        self.hidden = nn.Linear(event, settings.scorer_size)
        self.output = nn.Linear(settings.scorer_size, 1)
        self.modifications = nn.Sequential(
            nn.Linear(event, settings.scorer_size), nn.ReLU(), nn.Linear(settings.scorer_size, 2)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def score(self, embeddings: Tensor) -> Tensor:
        return self.output(self.hidden(embeddings).relu()).squeeze(1).float()

    def find(
        self,
        words: Tensor,
        pairs: Pairs,
        analyses: Sequence[Analysis],
        *,
        beam: int,
        threshold: float,
        least_support: float,
    ) -> None:
        """Add to each analysis the events of its relation graph."""
        arguments = self.arguments(words, analyses)
        for level in buffers_by_level(analyses, self.schema):
            buffers = [buffer for buffer in level if buffer.best_support() >= least_support]
            if not buffers:
                continue
            relations = self.embed(buffers, arguments, pairs)
            found = beam_search(
                buffers,
                relations,
                self.score,
                width=beam,
                threshold=threshold,
                least_support=least_support,
            )
            for buffer in found.scored:
                analyses[buffers[buffer].sentence].scoring_calls += 1
            self.emit(found.events, buffers, relations, arguments, analyses)

    def emit(
        self,
        events: Sequence[tuple[int, Choice, float]],
        buffers: Sequence[Buffer],
        relations: Relations,
        arguments: Arguments,
        analyses: Sequence[Analysis],
    ) -> None:
        """Fix these events, with their modifications, and offer them to the triggers above."""
        embeddings = event_embeddings(relations, [event[:2] for event in events])
        modifications = self.modifications(embeddings).float().sigmoid().tolist()
        keys = []
        for (n, choice, score), (negated, speculated) in zip(events, modifications, strict=True):
            fixed = analyses[buffers[n].sentence].events
            keys.append((buffers[n].sentence, len(fixed)))
            event = buffers[n].structure(choice, score)
            fixed.append(event._replace(negated=negated, speculated=speculated))
        arguments.add_events(keys, embeddings)

    def loss(
        self, words: Tensor, pairs: Pairs, gold: Sequence[Analysis], *, beam: int, threshold: float
    ) -> Tensor:
        """Section 2.4: the log-likelihood of the actions scored, with gold events as arguments."""
        arguments = self.arguments(words, gold)
        loss = words.new_zeros((), dtype=torch.float32)
        for buffers in buffers_by_level(gold, self.schema):
            relations = self.embed(buffers, arguments, pairs)
            reachable = list(_gold_choices(buffers, gold))
            choices = [
                [c for n, _, c in reachable if n == buffer] for buffer in range(len(buffers))
            ]
            found = beam_search(
                buffers, relations, self.score, width=beam, threshold=threshold, gold=choices
            )
            if found.logits:
                targets = loss.new_tensor(found.is_gold)
                loss = loss + _bce(torch.cat(found.logits), targets, reduction="sum")

            embeddings = event_embeddings(relations, [(n, choice) for n, _, choice in reachable])
            keys = [(buffers[n].sentence, event) for n, event, _ in reachable]
            arguments.add_events(keys, embeddings)
            events = [gold[sentence].events[event] for sentence, event in keys]
            marks = loss.new_tensor([(e.negated, e.speculated) for e in events]).view(-1, 2)
            loss = loss + _bce(self.modifications(embeddings).float(), marks, reduction="sum")
        return loss

    def arguments(self, words: Tensor, analyses: Sequence[Analysis]) -> Arguments:
        mentions = [(n, *m.key) for n, analysis in enumerate(analyses) for m in analysis.mentions]
        types = self.types(indices([mention[3] for mention in mentions], words))
        phrases = phrase_means(words, [mention[:3] for mention in mentions])
        return Arguments(torch.cat([types, phrases], dim=1), analyses)

    def embed(self, buffers: Sequence[Buffer], arguments: Arguments, pairs: Pairs) -> Relations:
        """Section 2.3: each candidate's relation embedding, through a linear layer and a ReLU."""
        rows = []
        for n, buffer in enumerate(buffers):
            sentence, trigger = buffer.sentence, buffer.trigger
            own, own_pair = arguments.row(sentence, trigger), pairs.rows[sentence, trigger, trigger]
            rows.append((n, 0, own, 0, own, own_pair))
            for place, (role, mention, event) in enumerate(buffer.fillers, start=1):
                # Only a supplied relation can lie beyond the trigger's view.
                pair = pairs.rows.get((sentence, trigger, mention), own_pair)
                rows.append(
                    (n, place, own, 1 + role, arguments.row(sentence, mention, event), pair)
                )
        vectors = arguments.vectors
        owners, places, triggers, roles, fillers, pair_rows = indices(rows, vectors).T
        features = [vectors[triggers], self.roles(roles), vectors[fillers] * (roles > 0)[:, None]]
        if self.pair_features:
            features.append(pairs.vectors[pair_rows])
        relations = self.relation(self.dropout(torch.cat(features, dim=1)))
        relations = (relations[:, None] + self.action(self.actions.weight)).relu().float()

        both = relations[:, [Action.IGNORE, -1]]
        padded = both.new_zeros(len(buffers), max(map(len, buffers)), *both.shape[1:])
        sums = padded.index_put_((owners, places), both).cumsum(dim=1)
        ignored, left = sums[owners, places].unbind(dim=1)
        after = indices([len(buffer) - 1 for buffer in buffers], places)[owners] - places
        return Relations(
            starts=[0, *accumulate(map(len, buffers))],
            moved=relations[:, :-1],
            passed=_shortened(ignored - both[:, 0], places),
            waiting=_shortened(sums[owners, -1, 1] - left, after),
        )


def _shortened(sums: Tensor, terms: Tensor) -> Tensor:
    return sums * (_LONGEST_SUM / terms.clamp(min=_LONGEST_SUM))[:, None]


def _gold_choices(
    buffers: Sequence[Buffer], gold: Sequence[Analysis]
) -> Iterator[tuple[int, int, Choice]]:
    """`(buffer, event, choice)` for each gold event of these triggers."""
    for n, buffer in enumerate(buffers):
        for number, event in enumerate(gold[buffer.sentence].events):
            if event.trigger == buffer.trigger:
                yield n, number, buffer.choice(event)
