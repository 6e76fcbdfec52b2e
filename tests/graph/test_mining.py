import itertools
from dataclasses import replace

import pytest

from graphspeak.conversations import Conversation
from graphspeak.graph import ConceptGraph
from graphspeak.graph.block_list import BlockList
from graphspeak.graph.building import build_graph
from graphspeak.graph.mining import mine
from graphspeak.graph.new_concepts import new_concepts
from graphspeak.graph.settings import PAPER, GraphSettings
from graphspeak.storage.errors import GraphspeakError
from tests.graph.samples import FLOWS, TRIPLES, community, mined, triples

BASE = ConceptGraph.from_triples(TRIPLES, matching="phrases")
ANY_NOUN = GraphSettings(new_node_rank=1.0)


def build(*exchanges, settings=ANY_NOUN, authors=(), **options):
    conversations = [Conversation(turns, authors=frozenset(authors)) for turns in exchanges] * 5
    return build_graph(conversations, BASE, settings, **options)


def test_alignment_untangles_flows_that_always_come_mixed():
    graph = build_graph(community(), BASE, GraphSettings(top_k=1))
    assert mined(graph) == set(FLOWS.items())
    assert graph.concepts[graph.base_size :] == ("zorblax",)
    assert graph.edges.probabilities[graph.edges.mined].min() > 0.8


def test_new_concepts_are_nouns_commoner_than_the_base_concept_at_the_rank():
    base = ConceptGraph.from_triples([("dog", "IsA", "pet"), ("cat", "HasA", "tail")])
    counts = {"dog": 50, "pet": 20, "cat": 9, "garden": 21, "shed": 20, "zorblax": 30}
    counts |= {"quickly": 99, "the": 99, "hahahah": 99, "sooo": 99, "2nd": 99}
    assert new_concepts(base, counts, rank=0.25) == ["zorblax", "garden"]


def test_inflections_of_a_new_concept_are_one_concept():
    graph = build(("a kiln", "two gardens"), ("a kiln", "one garden"))
    assert graph.concepts[graph.base_size :] == ("garden",)
    assert graph.edges.supports[graph.edges.mined].tolist() == [10]


def test_links_mentions_and_authors_never_become_concepts():
    reply = "Ana, kestrel, Rose, @moth u/wren: coffee at https://kilns.example/gas"
    authors = ["Ana Ruiz", "kestrel_99", "Rose", "coffee_lover"]
    graph = build(("the kiln", reply), authors=authors)
    assert graph.concepts[graph.base_size :] == ("coffee",)
    assert mined(graph) == {("kiln", "coffee")}


def test_blocked_words_are_kept_out_and_the_list_can_be_changed(tmp_path):
    talk = ("the kiln", "bullshit bones")
    assert mined(build(talk)) == {("kiln", "bone")}
    (tmp_path / "list").write_text("# Mine\nBone\n")
    assert mined(build(talk, block_list=BlockList.load(tmp_path / "list"))) == {
        ("kiln", "bullshit")
    }


def test_the_default_block_list_takes_whole_words():
    words = ["Fucking", "raped", "a damn shame", "class", "spices", "cocktail", "japan", "shiitake"]
    assert [word for word in words if word in BlockList.load()] == words[:3]
    assert "anything" not in BlockList([])


def test_a_flow_to_itself_takes_a_place_only_in_the_papers_setting():
    talk = ("kiln", "kiln kiln glaze")
    assert mined(build(talk, settings=GraphSettings(top_k=1))) == {("kiln", "glaze")}
    assert mined(build(talk, settings=replace(PAPER, top_k=1))) == set()


def test_pruning_removes_base_edges_that_the_talk_shuns():
    talk = [Conversation(("dog", "kennel"))] * 9 + [Conversation(("dog", "bone"))]
    graph = mine(talk, BASE).enhanced(prune=0.5)
    assert triples(BASE) - triples(graph) == {("dog", "Desires", "bone")}
    assert graph.provenance["pruned_edges"] == 1


def test_usage_is_recorded():
    graph = build(("Dogs? My dog plays in the NFL.", "The NFL? Dogs!", "ok"))
    dog = graph.ids["dog"]
    assert (graph.usage.pairs, graph.usage.posts[dog], graph.usage.responses[dog]) == (10, 10, 5)
    assert graph.usage.spellings == {"nfl": "NFL"}
    assert graph.provenance["skipped_pairs"] == 5


def test_a_pasted_blob_or_a_very_long_turn_does_no_harm():
    graph = build(("kiln " + "Zm9v" * 50_000, "glaze " * 100 + "milk " * 20_000))
    assert mined(graph) == {("kiln", "glaze")}


def test_too_few_edges_get_a_warning(caplog):
    assert mined(build(("so?", "well..."))) == set()
    assert "0 mined edges are too few" in caplog.text


@pytest.mark.parametrize("edges", [999, 1000])
def test_the_warning_ends_at_a_thousand_edges(caplog, edges):
    names = ["".join(letters) + "o" for letters in itertools.product("bcdfgklmnp", repeat=3)]
    base = ConceptGraph.from_triples([(name, "IsA", "kiln") for name in names])
    build_graph([Conversation((name, "kiln")) for name in names[:edges]] * 3, base)
    assert ("10,000 pairs are a start" in caplog.text) == (edges < 1000)


def test_settings_are_checked():
    with pytest.raises(GraphspeakError, match="prune is 20"):
        GraphSettings(prune=20)
