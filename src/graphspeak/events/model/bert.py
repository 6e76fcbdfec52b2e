"""A stored BERT, run without `transformers`, which takes twice as long to import as PyTorch.

The weights have the names that they have there, and a test holds the two to the same output.
"""

from collections.abc import Mapping
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from graphspeak.events.model.encoders import Encoder

_ROW_STEP = 32
"""A CPU compiles a kernel for each new shape, so the rows come in a few numbers only."""


def is_plain_bert(settings: Mapping[str, Any]) -> bool:
    return (
        settings["model_type"] == "bert"
        and settings["hidden_act"] == "gelu"
        and settings.get("position_embedding_type", "absolute") == "absolute"
        and not settings.get("is_decoder")
    )


class BertEncoder(Encoder):
    def __init__(self, tokenizer: Tokenizer, config: Mapping[str, Any]) -> None:
        super().__init__(tokenizer, config, embedding=config["width"])
        settings = config["transformer"]
        layers = nn.ModuleList(_Layer(settings) for _ in range(settings["num_hidden_layers"]))
        self.transformer: Any = _named(
            embeddings=_Embeddings(settings), encoder=_named(layer=layers)
        )

    def embed(self, ids: Tensor) -> Tensor:
        return self.transformer.embeddings.word_embeddings(ids)

    def contextualise(self, embedded: Tensor, mask: Tensor) -> Tensor:
        packing = _Packing(mask)
        hidden = packing.packed(self.transformer.embeddings(embedded))
        for layer in self.transformer.encoder.layer:
            hidden = layer(hidden, packing)
        return packing.padded(hidden)


class _Packing:
    """Only attention needs the windows padded. All else runs on their pieces, end to end."""

    def __init__(self, mask: Tensor) -> None:
        self.visible = mask[:, None, None] > 0
        (real,) = mask.flatten().nonzero(as_tuple=True)
        self._real = nn.functional.pad(real, (0, -len(real) % _ROW_STEP))
        self._rows = mask.flatten().cumsum(dim=0).view_as(mask) - 1

    def packed(self, padded: Tensor) -> Tensor:
        """`(windows, pieces, width)` to `(rows, width)`."""
        return padded.flatten(0, 1).index_select(0, self._real)

    def padded(self, packed: Tensor) -> Tensor:
        return packed.index_select(0, self._rows.flatten()).unflatten(0, self._rows.shape)


class _Embeddings(nn.Module):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        width = settings["hidden_size"]
        pieces = torch.empty(settings["vocab_size"], width)
        self.word_embeddings = nn.Embedding.from_pretrained(pieces, freeze=True)
        self.position_embeddings = nn.Embedding(settings["max_position_embeddings"], width)
        self.token_type_embeddings = nn.Embedding(settings["type_vocab_size"], width)
        self.LayerNorm = nn.LayerNorm(width, settings["layer_norm_eps"])
        self.dropout = nn.Dropout(settings["hidden_dropout_prob"])

    def forward(self, embedded: Tensor) -> Tensor:
        positions = self.position_embeddings.weight[: embedded.shape[1]]
        return self.dropout(
            self.LayerNorm(embedded + self.token_type_embeddings.weight[0] + positions)
        )


class _Layer(nn.Module):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__()
        width, inner = settings["hidden_size"], settings["intermediate_size"]
        self.heads = settings["num_attention_heads"]
        projections = {name: nn.Linear(width, width) for name in ("query", "key", "value")}
        self.attention: Any = _named(self=_named(**projections), output=_Residual(width, settings))
        self.intermediate: Any = _named(dense=nn.Linear(width, inner))
        self.output = _Residual(inner, settings)

    def forward(self, hidden: Tensor, packing: _Packing) -> Tensor:
        """`(rows, width)`."""
        queries, keys, values = (
            packing.padded(project(hidden)).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in self.attention.self.values()
        )
        attended = _attend(queries, keys, values, packing.visible).transpose(1, 2).flatten(2)
        hidden = self.attention.output(packing.packed(attended), hidden)
        return self.output(nn.functional.gelu(self.intermediate.dense(hidden)), hidden)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor) -> Tensor:
    if queries.dtype is torch.float32:  # In bfloat16, a CPU's fused attention trains slowly.
        return nn.functional.scaled_dot_product_attention(queries, keys, values, visible)
    logits = (queries @ keys.mT).mul_(queries.shape[3] ** -0.5).masked_fill_(~visible, -1e4)
    return logits.softmax(dim=3) @ values


class _Residual(nn.Module):
    def __init__(self, inputs: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, settings["hidden_size"])
        self.dropout = nn.Dropout(settings["hidden_dropout_prob"])
        self.LayerNorm = nn.LayerNorm(settings["hidden_size"], settings["layer_norm_eps"])

    def forward(self, update: Tensor, hidden: Tensor) -> Tensor:
        return self.LayerNorm(self.dropout(self.dense(update)) + hidden)


def _named(**modules: nn.Module) -> nn.ModuleDict:
    return nn.ModuleDict(modules)
