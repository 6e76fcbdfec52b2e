from functools import partial

import pytest
import torch

from graphspeak.chat.reply import Decoding, Prompt, Turn
from graphspeak.chat.steering.branches import grow
from graphspeak.chat.steering.writer import Writer
from tests.chat.steering import tiny

POSTS = ["my puppy", "rain again, and no coffee in the house", "", "my puppy", "a guitar"]
STRONG = {"steer": 5, "temperature": 0, "max_tokens": 12}


def forced(model, text):
    """The pieces of a reply whose logits insist on `text`."""
    writer = Writer(model, (1,), Decoding())
    for token in model.turns.encode(text):
        logits = torch.eye(len(model.turns.tokenizer))[token].numpy()
        if writer(logits) is None:
            return
        yield writer.piece


@pytest.mark.parametrize("kind", tiny.SIZES)
def test_without_steering_a_batch_is_exactly_the_plain_models(kind):
    model = tiny.language_model(kind)
    replies = tiny.chatbot(model).replies(POSTS, steer=0, temperature=0, max_tokens=12)
    plain = [tiny.plain_reply(model, post, 12) for post in POSTS]
    assert len(set(plain)) > 1, "replies that ignore their posts would prove nothing"
    assert [reply.text for reply in replies] == plain


@pytest.mark.parametrize("kind", tiny.SIZES)
def test_each_reply_of_a_batch_gets_the_logits_of_its_own_tokens_read_afresh(kind):
    network, rows = tiny.language_model(kind).network, [[5], [6, 7, 8, 9], [9, 8, 7, 6], [5]]

    def choose(row, token, logits):
        afresh = network(torch.tensor([row])).logits[0, -1]
        assert logits == pytest.approx(afresh.detach().numpy(), abs=1e-4)
        row.append(token)
        return token if len(row) < 7 else None

    choosers = [partial(choose, row, 20 + number) for number, row in enumerate(rows)]
    list(grow(network, [tuple(row) for row in rows], choosers))
    assert [len(row) for row in rows] == [7] * 4


def test_the_models_own_repetition_penalty_holds():
    model = tiny.language_model("gpt2")
    unpenalised = tiny.plain_reply(model, "my puppy", 30)
    model.network.generation_config.repetition_penalty = 3.0
    model = type(model)(model.network, model.turns.tokenizer)
    reply = tiny.chatbot(model).reply("my puppy", steer=0, temperature=0, max_tokens=30)
    assert reply.text == tiny.plain_reply(model, "my puppy", 30) != unpenalised


def test_a_seeded_reply_is_the_same_alone_streamed_or_in_a_batch_whose_rows_end_apart():
    model = tiny.language_model()
    model.end_tokens |= set(range(2, 30))
    chatbot = tiny.chatbot(model)
    together = list(chatbot.replies(POSTS, seed=3))
    assert len({reply.reply_tokens for reply in together}) > 2
    for post, reply in zip(POSTS, together, strict=True):
        *pieces, alone = chatbot.stream(post, seed=3)
        assert "".join(pieces) == alone.text == reply.text
    assert [r.text for r in chatbot.replies(POSTS, seed=4)] != [r.text for r in together]


def test_unseeded_replies_to_one_post_differ():
    replies = tiny.chatbot().replies(["my puppy"] * 8, max_tokens=8)
    assert len({reply.text for reply in replies}) > 1


def test_closing_a_stream_stops_the_model():
    model, calls = tiny.language_model(), []
    model.network.register_forward_hook(lambda *_: calls.append(1))
    stream = tiny.chatbot(model).stream("my puppy", **STRONG)
    next(stream)
    stream.close()
    assert len(calls) == 1


def test_a_reply_uses_what_only_the_graph_supplies_once_and_gives_its_path():
    chatbot = tiny.chatbot()
    reply = chatbot.reply("my puppy", **STRONG)
    assert reply.text.count("leash") == 1
    assert reply.to_json()["concepts"] == [
        {"concept": "leash", "path": [["puppy", "DialogFlowTo", "leash"]]}
    ]
    assert "leash" not in chatbot.reply("my puppy", **STRONG | {"steer": 0}).text


@pytest.mark.parametrize("sentencepiece", [False, True])
def test_a_word_of_several_pieces_is_written_whole_in_its_usual_spelling(sentencepiece):
    model = tiny.language_model(sentencepiece=sentencepiece)
    assert len(model.turns.encode(" Zorblax")) > 3
    chatbot = tiny.chatbot(model, tiny.graph(spellings={"zorblax": "Zorblax"}))
    assert chatbot.reply("the raid", **STRONG).text.count("Zorblax") == 1


def test_a_blocked_word_is_not_steered_to():
    assert "damn" in tiny.chatbot(blocked=()).reply("my toe", **STRONG).text
    text = tiny.chatbot().reply("my toe", **STRONG).text
    assert "park" in text
    assert "damn" not in text


def test_an_earlier_turn_steers_a_post_without_concepts():
    history = [Turn("user", "my guitar"), Turn("assistant", "nice")]
    assert "chord" in tiny.chatbot().reply("and then?", history, **STRONG).text


@pytest.mark.parametrize("kind", ["gpt2", "mpt"])
def test_a_long_talk_and_a_long_reply_stay_within_the_window(kind):
    model = tiny.language_model(kind, window=64)
    model.end_tokens = set()
    history = [Turn(role, "the puppy in the park") for role in ("user", "assistant") * 30]
    reply = tiny.chatbot(model).reply("a guitar", history, max_tokens=1000, seed=0)
    assert reply.prompt_tokens <= 32
    assert reply.prompt_tokens + reply.reply_tokens == 64
    assert reply.finish_reason == "length"


def test_a_character_of_several_tokens_is_streamed_whole():
    assert list(forced(tiny.language_model(), "é犬")) == ["", "é", "", "", "犬"]


def test_a_continuation_ends_with_its_line():
    model = tiny.language_model(template=None)
    assert "".join(forced(model, "\n\n a puppy\nand more")) == "a puppy"


@pytest.mark.parametrize("template", [tiny.TEMPLATE, None])
def test_likelihoods_are_the_models_own_whatever_the_batch(template):
    model = tiny.language_model("gpt2", template=template)
    pairs = [("my puppy", "a leash"), ("rain again, and no coffee", "oh"), ("a guitar", "")]
    for (post, response), scored in zip(pairs, tiny.chatbot(model).likelihoods(pairs), strict=True):
        context = model.turns.context(Prompt(post), room=100)
        answer = model.turns.encode(f"{response}<end>" if template else f" {response}\n")
        labels = torch.tensor([(-100,) * len(context) + answer])
        loss = model.network(torch.tensor([context + answer]), labels=labels).loss.item()
        assert len(scored.log_probabilities) == len(answer)
        assert -sum(scored.log_probabilities) / len(answer) == pytest.approx(loss, rel=1e-4)
