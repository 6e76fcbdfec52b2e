import pytest
import torch

from graphspeak.chat.model.batcher import Batcher
from graphspeak.chat.model.network import Network
from graphspeak.chat.systems import SYSTEMS, settings_of
from graphspeak.chat.vocabulary import END, PADDING
from tests.chat.pets import SMALL_PAIRS, untrained

# The others differ from these in their graph alone.
ARCHITECTURES = list({settings_of(name, "medium"): name for name in reversed(SYSTEMS)}.values())


def batch_of(model, pairs):
    batcher = Batcher(model.lexicon, model.graph, model.settings)
    return batcher.of_pairs(pairs, torch.device("cpu"))


@pytest.mark.parametrize("system", ARCHITECTURES)
def test_a_pair_scores_the_same_alone_as_in_a_batch(system):
    model = untrained(system)
    together = model.network.score(batch_of(model, SMALL_PAIRS)).log_probabilities
    alone = [model.network.score(batch_of(model, [pair])).log_probabilities for pair in SMALL_PAIRS]
    torch.testing.assert_close(together, torch.cat(alone))


@pytest.mark.parametrize("system", ARCHITECTURES)
def test_every_weight_learns_and_half_precision_gives_nearly_the_same_loss(system):
    model = untrained(system, "graph_layers=2")
    batch = batch_of(model, SMALL_PAIRS)
    with torch.autocast("cpu", torch.bfloat16):
        loss = model.network(batch)
    loss.backward()

    assert loss.item() == pytest.approx(model.network(batch).item(), rel=0.01)
    for name, weight in model.network.named_parameters():
        assert weight.grad.isfinite().all(), name
        assert weight.grad.any() or not weight.numel(), name


@pytest.mark.parametrize("system", ["weighted", "seq2seq"])
@pytest.mark.parametrize("post", ["my dog hates the rain", "hello"])
def test_the_true_probabilities_of_all_words_sum_to_one(system, post):
    model = untrained(system, "vocabulary=12")
    words = model.lexicon.vocabulary.words
    assert "bone" not in words, "a node that only copying can write"
    model.network.softmax.word_bias.data[PADDING] = -100
    batch = batch_of(model, [(post, word) for word in ("bone", "", *words[END + 1 :])])
    first_words = batch._replace(
        responses=batch.responses[:, :1].clone(), response_nodes=batch.response_nodes[:, :1]
    )
    total = model.network.score(first_words).log_probabilities.exp().sum()
    assert total.item() == pytest.approx(1)


def test_the_loss_is_the_gateless_likelihood_and_the_gates_choice():
    model = untrained("enhanced")
    torch.nn.init.zeros_(model.network.gate.weight)
    torch.nn.init.constant_(model.network.gate.bias, torch.tensor(0.2).logit())
    batch = batch_of(model, SMALL_PAIRS[:1])
    scores = model.network.score(batch)
    gate = torch.where(scores.copyable, 0.2, 0.8).log()

    assert scores.copyable.sum() == 3  # dog, bone and cat
    torch.testing.assert_close(model.network(batch), -(scores.gateless + gate).sum())
    assert (scores.log_probabilities >= scores.gateless + gate - 1e-6).all()


def test_writing_word_by_word_predicts_what_training_does():
    model = untrained("weighted")
    batch = batch_of(model, SMALL_PAIRS[:1])
    scores = model.network.score(batch)
    unrolling, last = model.network.begin(batch), END
    for step, expected in enumerate(scores.gateless):
        predicted = model.network.next_word(unrolling, torch.tensor([[last]]), batch)
        last, node = batch.responses[0, step], batch.response_nodes[0, step]
        found = predicted.nodes[0, 0, node] if node >= 0 else predicted.words[0, 0, last]
        torch.testing.assert_close(found, expected)


def test_the_paper_preset_has_about_the_papers_parameters():
    network = Network(settings_of("enhanced", "paper"), words=30_000, concepts=21_754, relations=94)
    assert sum(weight.numel() for weight in network.parameters()) == pytest.approx(34.6e6, rel=0.1)
