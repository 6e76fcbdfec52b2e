from dataclasses import replace

import numpy as np
import pytest

from graphspeak.chat.reply import Prompt, Turn
from graphspeak.chat.steering.targets import REMEMBERED_TURNS, TargetPicker
from graphspeak.conversations import Conversation
from graphspeak.graph import ConceptGraph, Edges
from graphspeak.graph.building import build_graph
from tests.chat.steering import tiny


def pulls(post, *earlier, graph=None, role="user"):
    graph = graph or tiny.graph()
    targets = TargetPicker(graph).pick(Prompt(post, tuple(Turn(role, text) for text in earlier)))
    assert set(targets.pulls) <= set(targets.subgraph.concepts.tolist())
    return {graph.concepts[concept]: pull for concept, pull in targets.pulls.items()}


def test_earlier_turns_count_and_the_recent_ones_more():
    found = pulls("rain", "my guitar", "some coffee")
    assert found["umbrella"] > found["mug"] > found["chord"] > 0


def test_a_system_message_is_no_turn_of_the_talk():
    assert list(pulls("rain", "my guitar", role="system")) == ["umbrella"]


def test_a_topic_just_covered_is_not_pushed_until_it_has_been_forgotten():
    assert "leash" not in pulls("my puppy and its leash")
    assert "leash" not in pulls("my puppy", "two leashes", "yes")
    assert "leash" in pulls("my puppy", "two leashes", *["yes"] * REMEMBERED_TURNS)


def test_another_form_of_a_covered_topic_is_not_pushed():
    graph = tiny.graph({"puppy": ["puppies", "leash"]})
    assert list(pulls("my puppy", graph=graph)) == ["leash"]


def test_evidence_from_several_concepts_adds_up():
    graph = tiny.graph({"puppy": ["leash", "park"], "sun": ["park"]})
    found = pulls("a puppy in the sun", graph=graph)
    assert found["park"] > found["leash"]


def test_an_edge_seen_rarely_pulls_less():
    graph = tiny.graph({"puppy": ["leash", "park"]})
    graph = replace(graph, edges=Edges.of([0, 0], 0, [1, 2], 0.5, [3, 50]))
    found = pulls("my puppy", graph=graph)
    assert found["park"] > found["leash"]


@pytest.mark.parametrize(("base_size", "support"), [(3, 50), (0, 5)], ids=["base", "weakly mined"])
def test_the_corpus_commonest_concepts_are_not_pushed(base_size, support):
    graph = tiny.graph({"puppy": ["leash", "thing"]})
    graph = replace(graph, base_size=base_size, edges=Edges.of([0, 0], 0, [1, 2], 0.5, support))
    responses = graph.usage.responses.copy()
    responses[graph.ids["thing"]] = np.max(responses) + 1
    graph = replace(graph, usage=replace(graph.usage, responses=responses))
    assert list(pulls("my puppy", graph=graph)) == ["leash"]


def test_a_communitys_commonest_word_is_pushed_where_the_post_leads_to_it():
    talk = [Conversation(("The raid starts tonight.", "Bring your glimmerwick."))] * 60
    assert "glimmerwick" in pulls("Any tips for my first raid?", graph=build_graph(talk))


def test_a_base_graph_alone_has_targets():
    graph = ConceptGraph.from_triples([("leash", "UsedFor", "puppy")])
    assert pulls("my puppy", graph=graph)["leash"] > 0


def test_a_post_without_concepts_has_none():
    assert pulls("and so?") == {}
