"""Build an enhanced graph in one call, and say how it went."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

from graphspeak.conversations import Conversation
from graphspeak.graph.block_list import BlockList
from graphspeak.graph.concept_graph import ConceptGraph
from graphspeak.graph.mining import mine
from graphspeak.graph.settings import GraphSettings
from graphspeak.storage.progress import Progress, silent

logger = logging.getLogger(__name__)

ENOUGH_EDGES = 1000


def build_graph(
    conversations: Iterable[Conversation],
    base: ConceptGraph | None = None,
    settings: GraphSettings = GraphSettings(),  # noqa: B008
    *,
    block_list: BlockList | None = None,
    credits: Sequence[str] = (),
    progress: Progress = silent,
) -> ConceptGraph:
    """`base`, or the bundled graph's base, enhanced with the topic flows of the conversations.

    `credits` name the corpora and their terms on the graph's card.
    """
    base = ConceptGraph.load() if base is None else base
    mining = mine(conversations, base, settings, block_list=block_list, progress=progress)
    graph = mining.enhanced()
    mined_edges = int(graph.edges.mined.sum())
    logger.info(
        f"mined {len(graph) - graph.base_size:,} concepts and {mined_edges:,} edges from "
        f"{mining.alignment.pairs:,} pairs; skipped {mining.alignment.skipped:,} "
        "with no concept on one side"
    )
    if settings.prune:
        pruned = graph.provenance["pruned_edges"]
        logger.info(f"pruned {pruned:,} of {len(mining.graph.edges):,} base edges")
    if mined_edges < ENOUGH_EDGES:
        logger.warning(
            f"{mined_edges:,} mined edges are too few to guide most replies; "
            "give more conversations (10,000 pairs are a start), or a lower --min-support"
        )
    return replace(graph, provenance={**graph.provenance, "corpora": list(credits)})
