"""The decoding loop: a batch of replies that grow a token at a time."""

import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import zip_longest
from typing import Any

import torch
from transformers import Cache

from graphspeak.chat.steering.sampling import Logits
from graphspeak.chat.steering.turns import Tokens

Chooser = Callable[[Logits], int | None]
"""From the model's logits, which it must not change, to a reply's next token or its end."""


def grow(
    network: Any, contexts: Sequence[Tokens], choosers: Sequence[Chooser]
) -> Generator[None, None, None]:
    """Give each chooser its next logits and yield, until all have ended.

    An ended reply leaves the batch, and replies share a row for as long as their tokens agree.
    """
    # Without attention, padding cannot always be masked, so each length is a batch of its own.
    pads = _attends(network)
    batches: dict[int, list[tuple[Tokens, Chooser]]] = {}
    for context, choose in zip(contexts, choosers, strict=True):
        batches.setdefault(0 if pads else len(context), []).append((context, choose))
    for _ in zip_longest(*(_grow_together(network, replies) for replies in batches.values())):
        yield


def _attends(network: Any) -> bool:
    """False for recurrent networks, such as Mamba and RWKV."""
    return hasattr(network.config.get_text_config(), "num_attention_heads")


def _grow_together(network: Any, replies: Sequence[tuple[Tokens, Chooser]]) -> Iterator[None]:
    contexts = dict.fromkeys(context for context, _ in replies)
    distinct = {context: row for row, context in enumerate(contexts)}
    live = [(choose, distinct[context]) for context, choose in replies]
    batch = _Batch(network, list(distinct))
    while live:
        logits = batch.next_logits()
        branches: dict[tuple[int, int], int] = {}
        live = [
            (choose, branches.setdefault((row, token), len(branches)))
            for choose, row in live
            if (token := choose(logits[row])) is not None
        ]
        yield
        if branches:
            batch.extend(*zip(*branches, strict=True))


class _Batch:
    """Rows of tokens, padded on the left, and what the network remembers of them."""

    def __init__(self, network: Any, contexts: Sequence[Tokens]) -> None:
        self._network = network
        self._accepted = set(inspect.signature(network.forward).parameters)
        if not _attends(network):
            # Mamba would multiply its one unread token by the mask of the whole row.
            self._accepted.discard("attention_mask")
        self._cache: Cache | None = None
        width = max(map(len, contexts))
        padded = [(-1,) * (width - len(context)) + context for context in contexts]
        self._tokens = torch.tensor(padded, device=network.device)

    @torch.inference_mode()
    def next_logits(self) -> Logits:
        """Shape (rows, vocabulary)."""
        unread = slice(None) if self._cache is None else slice(-1, None)
        mask = (self._tokens >= 0).long()
        inputs = {
            "input_ids": self._tokens[:, unread].clamp(min=0),
            "attention_mask": mask,
            "position_ids": (mask.cumsum(dim=1) - 1)[:, unread].clamp(min=0),
            "logits_to_keep": 1,
            "use_cache": True,
            # The argument's name depends on the version of transformers.
            "cache" if "cache" in self._accepted else "past_key_values": self._cache,
        }
        output = self._network(**{key: inputs[key] for key in inputs.keys() & self._accepted})
        self._cache = next((part for part in output.values() if isinstance(part, Cache)), None)
        return output.logits[:, -1].float().cpu().numpy()

    @torch.inference_mode()
    def extend(self, rows: Sequence[int], tokens: Sequence[int]) -> None:
        """The new rows are these old ones, each with its token added."""
        if list(rows) != list(range(len(self._tokens))):
            index = self._tokens.new_tensor(rows)
            self._tokens = self._tokens[index]
            if self._cache is not None:
                self._cache.reorder_cache(index)
        self._tokens = torch.cat([self._tokens, self._tokens.new_tensor(tokens)[:, None]], dim=1)
