"""The named systems and the presets. A system chooses parts, and a preset their sizes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from graphspeak.chat.model.architecture import Architecture
from graphspeak.learning.settings import change_settings
from graphspeak.storage.errors import GraphspeakError

_Entry = TypeVar("_Entry")


@dataclass(frozen=True, kw_only=True)
class Settings(Architecture):
    """A network's architecture, and how it is trained. The defaults are the paper's."""

    vocabulary: int = 30_000
    concepts: int = 30_000
    """How many concepts get an embedding of their own; the least used share one."""
    batch_size: int = 30
    learning_rate: float = 1e-4
    decay: bool = False
    """Warm the learning rate up, and let it fall to zero."""
    muon: bool = False
    """Update the weight matrices with Muon, and only the rest with Adam."""
    clip: float = 5.0


_MEDIUM = Settings(
    word_size=128,
    hidden_size=128,
    dropout=0.0,
    max_tokens=39,
    tied_output=True,
    output_clusters=(256, 1024, 4096),
    concept_size=64,
    heads=2,
    nodes=31,
    node_words=True,
    vocabulary=10_240,
    concepts=12_000,
    batch_size=128,
    learning_rate=5e-3,
    decay=True,
    muon=True,
)

PRESETS: Mapping[str, Settings] = {
    "paper": Settings(),
    "medium": _MEDIUM,
    "small": replace(
        _MEDIUM, word_size=64, hidden_size=64, layers=1, concept_size=32, learning_rate=8e-3
    ),
}


@dataclass(frozen=True)
class System:
    summary: str
    graph: Literal["none", "base", "enhanced"] = "enhanced"
    changes: Mapping[str, Any] = field(default_factory=dict)
    """The settings in which it differs from the paper's model."""
    prune: float = 0.0
    """Its graph lacks the base edges to this share of each concept's least aligned targets."""


_WEIGHTED = {"flow_bias": True, "flow_prior": True, "base_two_hop": False}
_GRAFT = {"graph_encoder": "graft"}
_ONE_HOP = {"graph_encoder": "embeddings", "two_hop": 0}

SYSTEMS: Mapping[str, System] = {
    "mixture": System(
        "the paper's model, guided by alignment probabilities and trained on the true likelihood",
        changes={**_WEIGHTED, "mixture_loss": True},
    ),
    "weighted": System("alignment probabilities as bias and as prior", changes=_WEIGHTED),
    "enhanced": System("the paper's model"),
    "base": System("the paper's model on the base graph", "base"),
    "graft-enhanced": System("a GRAFT-Net encoder", changes=_GRAFT),
    "graft-base": System("GRAFT-Net on the base graph, as in ConceptFlow", "base", _GRAFT),
    "seq2seq": System("GRUs with attention, and no graph", "none", {"graph_encoder": "none"}),
    "memnet": System("concepts read once, as a memory", "base", {**_ONE_HOP, "copies": False}),
    "copynet": System("concepts copied, without a graph encoder", "base", _ONE_HOP),
    "ccm": System("attention over triples", "base", {**_ONE_HOP, "graph_encoder": "triples"}),
    "no-post-node": System("without the post node", changes={"post_node": False}),
    "no-edge-mask": System(
        "a plain Transformer, which sees no edges",
        changes={"edge_mask": False, "edge_types": False},
    ),
    "no-edge-types": System("without the edge-type bias", changes={"edge_types": False}),
    "pruned-20": System("base edges pruned at 20%", prune=0.2),
    "pruned-50": System("base edges pruned at 50%", prune=0.5),
    "flow-bias": System("alignment probabilities as attention bias", changes={"flow_bias": True}),
    "flow-prior": System("alignment probabilities as a copy prior", changes={"flow_prior": True}),
}

DEFAULT_SYSTEM = "mixture"
DEFAULT_PRESET = "medium"
EXPERIMENT_PRESET = "small"
"""An experiment trains some twenty models."""


def system_named(name: str) -> System:
    return _named(SYSTEMS, name, kind="system")


def settings_of(system: str, preset: str, changes: Iterable[str] = ()) -> Settings:
    """The settings of a system at a preset's size, with each `name=value` of `changes` applied."""
    settings = replace(_named(PRESETS, preset, kind="preset"), **system_named(system).changes)
    return change_settings(settings, changes)


def _named(table: Mapping[str, _Entry], name: str, *, kind: str) -> _Entry:
    if name not in table:
        raise GraphspeakError(
            f"there is no {kind} '{name}'", remedy=f"choose from {', '.join(table)}"
        )
    return table[name]
