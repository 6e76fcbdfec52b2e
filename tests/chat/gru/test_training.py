from dataclasses import replace

import numpy as np
import pytest
import torch

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.gru.beginning import new_model
from graphspeak.chat.gru.folder import TrainedModel
from graphspeak.chat.gru.task import like_lengths, perplexities
from graphspeak.chat.gru.training import train_system
from graphspeak.chat.systems import settings_of
from graphspeak.chat.vocabulary import Vocabulary
from graphspeak.graph import ConceptGraph
from graphspeak.graph.embeddings import train_transe
from graphspeak.learning.plan import Plan
from graphspeak.storage.errors import GraphspeakError
from tests.chat.pets import (
    GRAPH,
    PETS,
    SMALL_GRAPH,
    SMALL_PAIRS,
    TASTES,
    TINY,
    pairs_about,
    with_flows,
)

PAIRS, UNSEEN = pairs_about(PETS[:350]), pairs_about(PETS[350:])
SHORT = Plan(steps=4, evaluations=2)


@pytest.fixture(autouse=True)
def full_precision(monkeypatch):
    monkeypatch.setenv("GRAPHSPEAK_PRECISION", "fp32")


def train(folder, system="enhanced", *changes, graph=GRAPH, plan=SHORT, **more):
    settings = settings_of(system, "medium", [*TINY, *changes])
    return train_system(system, settings, PAIRS, UNSEEN, folder, graph=graph, plan=plan, **more)


def share_right(folder, system, graph=GRAPH):
    """Of pets that training never met. Their names and their things are unknown words."""
    changes = "vocabulary=9", "concepts=1", "two_hop=0"
    train(folder, system, *changes, graph=graph, plan=Plan(steps=40, evaluations=1))
    # Drawn, since the likeliest of two equal nodes would always be the first.
    replies = Chatbot.load(folder).replies(
        [post for post, _ in UNSEEN], temperature=1, seed=0, steer=0
    )
    return np.mean(
        [reply.text == pair.response for reply, pair in zip(replies, UNSEEN, strict=True)]
    )


@pytest.mark.parametrize("system", ["enhanced", "graft-base", "ccm"])
def test_a_reply_that_only_an_edge_can_supply_is_learnt(tmp_path, system):
    assert share_right(tmp_path, system) > 0.9


@pytest.mark.parametrize(("system", "most"), [("seq2seq", 0), ("no-edge-types", 0.7)])
def test_it_is_not_learnt_without_the_graph_or_its_edge_types(tmp_path, system, most):
    assert share_right(tmp_path, system) <= most


@pytest.mark.parametrize(
    ("system", "learnt"), [("flow-bias", True), ("flow-prior", True), ("enhanced", False)]
)
def test_alignment_probabilities_tell_two_mined_edges_apart(tmp_path, system, learnt):
    flows = [(pet, *flow) for pet in PETS for flow in zip(TASTES[pet], (0.4, 0.01), strict=True)]
    nodes_only = replace(GRAPH, edges=GRAPH.edges[GRAPH.edges.mined])
    assert (share_right(tmp_path, system, with_flows(nodes_only, flows)) > 0.9) == learnt


def test_a_stopped_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    def stop_at_the_third_step(stage, done, total):
        if stage.startswith("step 3"):
            raise KeyboardInterrupt

    train(tmp_path / "unbroken", "weighted", "dropout=0.1")
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "broken", "weighted", "dropout=0.1", progress=stop_at_the_third_step)
    assert not (tmp_path / "broken").exists()
    with pytest.raises(GraphspeakError, match="--resume"):
        train(tmp_path / "broken", "weighted", "dropout=0.1")
    train(
        tmp_path / "broken",
        "weighted",
        "dropout=0.1",
        plan=replace(SHORT, resume=True),
    )

    assert len({file.read_bytes() for file in tmp_path.glob("*/weights.safetensors")}) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "unbroken"]


def test_the_recorded_scores_are_those_of_the_stored_int8_weights(tmp_path):
    record = train(tmp_path, int8=True)
    assert record["scores"] == pytest.approx(
        perplexities(TrainedModel.load(tmp_path), UNSEEN), 1e-6
    )


def test_a_system_on_the_base_graph_carries_no_mined_edge(tmp_path):
    train(tmp_path, "base", graph=with_flows(GRAPH, [("pet0", "pet1", 0.5)]))
    assert len(ConceptGraph.load(tmp_path / "graph").edges) == len(GRAPH.edges)


def test_embeddings_start_from_the_given_vectors():
    vocabulary = Vocabulary.build(SMALL_PAIRS, 100)
    words = ["dog", "zebra", "cat", "rain"], np.float32([[1, 0.1], [5, 5], [1, 0], [-2, 0]])
    transe = train_transe(SMALL_GRAPH, dimensions=16)
    settings = settings_of("graft-base", "medium", TINY)
    model = new_model(
        settings, vocabulary, SMALL_GRAPH, seed=0, concept_vectors=transe, word_vectors=words
    )

    dog, cat, rain = model.network.words.weight[vocabulary.encode(["dog", "cat", "rain"])]
    assert (torch.dist(dog, rain) / torch.dist(dog, cat)).item() == pytest.approx(30, rel=0.01)
    bone = model.network.encoder.concepts.weight[1 + model.lexicon.concepts.index("bone")]
    expected = torch.from_numpy(transe.concepts[SMALL_GRAPH.ids["bone"]])
    torch.testing.assert_close(bone / bone.norm(), expected)


def test_a_pass_holds_every_pair_once_in_batches_of_like_length():
    rng = np.random.default_rng(0)
    lengths = rng.integers(5, size=(1003, 2))
    batches = like_lengths(lengths, rng, size=10)

    assert sorted(pair for batch in batches for pair in batch) == list(range(1003))
    assert max(np.ptp(lengths[batch], axis=0).max() for batch in batches) == 1
