"""The concept graph: base edges of common knowledge, and edges mined from conversations."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from safetensors.numpy import load_file, save

from graphspeak.graph.card import card
from graphspeak.graph.edges import DIALOG_FLOW, Edges, Triple
from graphspeak.graph.matching import ConceptMatcher, Matching, concept_name
from graphspeak.graph.subgraph import Subgraph
from graphspeak.graph.usage import Usage
from graphspeak.storage.manifest import CARD, new_stored_folder, open_stored_folder
from graphspeak.text.words import is_content_word, lower_words

if TYPE_CHECKING:
    from graphspeak.graph.retrieval import Steps

logger = logging.getLogger(__name__)

BUNDLED = Path(__file__).parents[1] / "bundled" / "chat" / "graph"
KIND = "concept graph"
_VERSION = 1
_NAMES = "concepts.json"
_ARRAYS = "edges.safetensors"


@dataclass(frozen=True, eq=False, repr=False)
class ConceptGraph:
    """A concept's id is its place in `concepts`. The base graph's come first, then mined ones."""

    concepts: tuple[str, ...]
    relations: tuple[str, ...]
    edges: Edges
    base_size: int
    usage: Usage
    matching: Matching = "exact"
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_triples(
        cls, triples: Iterable[tuple[str, str, str]], *, matching: Matching = "exact"
    ) -> Self:
        """A base graph, without repeats, loops, and concepts that `matching` could never find."""
        ids: dict[str, int] = {}
        spellings: dict[str, int] = {}

        def concept_id(spelling: str) -> int:
            if spelling not in spellings:
                name = concept_name(spelling)
                words = name.split(" ") if matching == "phrases" or " " not in name else []
                known = any(map(is_content_word, words))
                spellings[spelling] = ids.setdefault(name, len(ids)) if known else -1
            return spellings[spelling]

        relations = {DIALOG_FLOW: 0}
        rows = np.fromiter(
            (
                (concept_id(head), relations.setdefault(relation, len(relations)), concept_id(tail))
                for head, relation, tail in triples
            ),
            np.dtype((np.int32, 3)),
        )
        heads, kinds, tails = rows.T
        rows = np.unique(rows[(heads >= 0) & (tails >= 0) & (heads != tails) & (kinds > 0)], axis=0)
        if len(rows) < len(heads):
            logger.info(
                f"kept {len(rows):,} of {len(heads):,} triples; the rest are repeats, loops or "
                f"mined edges, or have an end that {matching} matching cannot find, such as 'the'"
            )
        usage = Usage.unseen(len(ids))
        return cls(tuple(ids), tuple(relations), Edges.of(*rows.T), len(ids), usage, matching)

    def __len__(self) -> int:
        return len(self.concepts)

    def __repr__(self) -> str:
        return f"ConceptGraph({len(self):,} concepts, {len(self.edges):,} edges)"

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def base(self) -> Self:
        """The graph without what was mined. Concepts and relations keep their ids."""
        return replace(
            self,
            concepts=self.concepts[: self.base_size],
            edges=self.edges[~self.edges.mined],
            usage=self.usage.of_first(self.base_size),
        )

    @cached_property
    def matcher(self) -> ConceptMatcher:
        return ConceptMatcher(self.concepts, self.matching)

    @property
    def ids(self) -> Mapping[str, int]:
        return self.matcher.ids

    def match(self, text: str) -> list[int]:
        """The ids of the concepts that `text` names, each once, in order."""
        return list(dict.fromkeys(self.matcher.concepts(lower_words(text))))

    def triple(self, edge: int) -> Triple:
        return Triple(
            self.concepts[self.edges.heads[edge]],
            self.relations[self.edges.relations[edge]],
            self.concepts[self.edges.tails[edge]],
        )

    def subgraph(
        self,
        post: str | Sequence[int] | Mapping[int, float],
        *,
        limit: int | None = None,
        two_hop: int = 100,
        base_two_hop: bool = False,
    ) -> Subgraph:
        """The subgraph of a post: a text, its concepts' ids, or those ids with a weight each.

        `limit` caps it to the best nodes. With `base_two_hop` the second hop holds only what the
        base graph's holds, as in the paper's comparisons of the two.
        """
        from graphspeak.graph.retrieval import nodes, retrieve

        post = self.match(post) if isinstance(post, str) else post
        weights = post if isinstance(post, Mapping) else dict.fromkeys(post, 1.0)
        limit = len(self) if limit is None else limit
        if min(limit, two_hop) < 0 or not all(0 <= concept < len(self) for concept in weights):
            raise ValueError("sizes cannot be negative, and ids must be this graph's")
        concepts = np.fromiter(weights, np.int32)
        scores = np.fromiter(weights.values(), np.float32)
        allowed = None
        if base_two_hop:
            known = concepts < self.base_size
            base, hops, *_ = nodes(
                self.base._steps, concepts[known], scores[known], limit, two_hop, None
            )
            allowed = base[hops == 2]
        arrays = retrieve(self._steps, concepts, scores, limit, two_hop, allowed)
        return Subgraph(self.concepts, self.relations, *arrays)

    @cached_property
    def _steps(self) -> "Steps":
        from graphspeak.graph.retrieval import steps_of

        return steps_of(self.edges, self.usage.responses)

    def save(self, folder: Path | str, *, overwrite: bool = False) -> None:
        base, mined = self.edges[~self.edges.mined], self.edges[self.edges.mined]
        whole_numbers = {
            "heads": (base + mined).heads,
            "tails": (base + mined).tails,
            "relations": base.relations,
            "supports": mined.supports,
            "posts": self.usage.posts,
            "responses": self.usage.responses,
        }
        arrays = {
            name: values.astype(np.min_scalar_type(values.max(initial=0)))
            for name, values in whole_numbers.items()
        }
        description = {
            "concepts": len(self),
            "base_concepts": self.base_size,
            "base_edges": len(base),
            "mined_edges": len(mined),
            "pairs": self.usage.pairs,
            "matching": self.matching,
            "provenance": dict(self.provenance),
        }
        names = {
            "relations": self.relations,
            "concepts": self.concepts,
            "spellings": list(self.usage.spellings.values()),
        }
        with new_stored_folder(
            Path(folder), kind=KIND, version=_VERSION, description=description, overwrite=overwrite
        ) as temporary:
            tensors = save(arrays | {"probabilities": mined.probabilities.copy()})
            (temporary / _ARRAYS).write_bytes(tensors)
            (temporary / _NAMES).write_bytes(json.dumps(names, separators=(",", ":")).encode())
            (temporary / CARD).write_bytes(card(description).encode())

    @classmethod
    def load(cls, folder: Path | str | None = None) -> Self:
        """A stored graph; without a folder, the bundled one."""
        folder = BUNDLED if folder is None else Path(folder)
        with open_stored_folder(folder, kind=KIND, version=_VERSION) as manifest:
            names = json.loads((folder / _NAMES).read_bytes())
            arrays = load_file(folder / _ARRAYS)
            heads, tails, split = arrays["heads"], arrays["tails"], len(arrays["relations"])
            base = Edges.of(heads[:split], arrays["relations"], tails[:split])
            mined = Edges.of(
                heads[split:], 0, tails[split:], arrays["probabilities"], arrays["supports"]
            )
            posts, responses = (arrays[side].astype(np.int32) for side in ("posts", "responses"))
            spellings = {spelling.lower(): spelling for spelling in names["spellings"]}
            size = len(names["concepts"])
            # The compiled code trusts these ids, so a graph from elsewhere is checked here.
            if len(responses) != size or not all(
                ((ends >= 0) & (ends < size)).all() for ends in (heads, tails)
            ):
                raise ValueError("its edges do not fit its concepts")
            return cls(
                concepts=tuple(names["concepts"]),
                relations=tuple(names["relations"]),
                edges=base + mined,
                base_size=int(manifest["base_concepts"]),
                usage=Usage(manifest["pairs"], posts, responses, spellings),
                matching=manifest["matching"],
                provenance=manifest["provenance"],
            )
