"""A causal language model as it comes: its window, its habits and its likelihoods."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from graphspeak.chat.steering.pretrained import open_pretrained
from graphspeak.chat.steering.turns import Tokens, TurnFormat
from graphspeak.learning.devices import choose_device, fast_dtype

Exchange = tuple[Tokens, Tokens]
"""The tokens before a response, and its own."""

_WINDOWS = ("max_position_embeddings", "max_seq_len")
"""What configurations call the window: most of them, and MPT's."""
_UNSTATED_WINDOW = 4096


class LanguageModel:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network = network
        self.turns = TurnFormat(tokenizer)
        config = network.config.get_text_config()
        positions = next(filter(None, (getattr(config, name, None) for name in _WINDOWS)), None)
        self.window: int = positions or min(tokenizer.model_max_length, _UNSTATED_WINDOW)
        habits = network.generation_config
        ends = habits.eos_token_id
        self.end_tokens = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.repetition_penalty: float = habits.repetition_penalty or 1.0

    @classmethod
    def load(cls, source: str, *, device: str | None = None) -> Self:
        """In the precision of its stored weights, unless the device is slow at half precision."""
        place = choose_device(device)
        dtype = torch.float32 if fast_dtype(place) is torch.float32 else "auto"
        network, tokenizer = open_pretrained(source, dtype=dtype)
        if place.type == "cpu" and network.dtype is torch.float16:
            network.float()
        return cls(network.to(place), tokenizer)

    def exchange(self, post: str, response: str) -> Exchange:
        return self.turns.exchange(post, response, window=self.window)


def response_losses(network: Any, exchanges: Sequence[Exchange]) -> list[Tensor]:
    """For each exchange, the negative log-probability of each token of its response."""
    rows = [torch.tensor(context + response) for context, response in exchanges]
    # Padding on the right needs no mask: no real token looks at what follows it.
    tokens = pad_sequence(rows, batch_first=True).to(network.device)
    scored = torch.zeros_like(tokens, dtype=torch.bool)
    for row, (context, response) in enumerate(exchanges):
        scored[row, len(context) : len(context) + len(response)] = True
    first = min(len(context) for context, _ in exchanges)
    kept = tokens.shape[1] - first
    output = network(
        input_ids=tokens[:, :-1],
        attention_mask=torch.ones_like(tokens[:, :-1]),
        use_cache=False,
        logits_to_keep=kept,
    )
    logits = output.logits[:, -kept:][scored[:, first:]]
    losses = cross_entropy(logits.float(), tokens[scored], reduction="none")
    return list(losses.split([len(response) for _, response in exchanges]))
