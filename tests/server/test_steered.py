"""A steered language model behind OpenAI's protocol."""

import pytest

from graphspeak.chat.reply import Prompt
from tests.chat.steering import tiny
from tests.server.running import text_of

POST = "my puppy"
STRONG = {"temperature": 0, "max_tokens": 12, "extra_body": {"steer": 5}}


@pytest.fixture
def model():
    return tiny.language_model()


@pytest.fixture
def server(start, model):
    return start(tiny.chatbot(model))


def completed(server, **fields):
    """The whole completion, once a stream has been found to say the same."""
    whole = server.chat(POST, **fields)
    *chunks, usage = server.chat(
        POST, stream=True, stream_options={"include_usage": True}, **fields
    )
    assert text_of(chunks) == whole.choices[0].message.content
    assert chunks[-1].choices[0].finish_reason == whole.choices[0].finish_reason
    assert (chunks[-1].concepts, usage.usage) == (whole.concepts, whole.usage)
    return whole


def test_a_steered_reply_has_its_paths_and_counts_the_models_own_tokens(server, model):
    completion = completed(server, **STRONG)
    assert "leash" in completion.choices[0].message.content
    assert completion.choices[0].finish_reason == "length"
    path = [["puppy", "DialogFlowTo", "leash"]]
    assert completion.concepts == [{"concept": "leash", "path": path}]
    assert completion.usage.prompt_tokens == len(model.turns.context(Prompt(POST), room=100))
    assert completion.usage.completion_tokens == 12


def test_without_steering_the_reply_is_the_plain_models(server, model):
    completion = completed(server, **STRONG | {"extra_body": {"steer": 0}})
    assert completion.choices[0].message.content == tiny.plain_reply(model, POST, 12)


def test_a_stop_string_within_a_token_ends_the_reply_and_its_concepts(server):
    whole = server.chat(POST, **STRONG).choices[0].message.content
    completion = completed(server, stop="ash", **STRONG)
    (choice,) = completion.choices
    assert (choice.message.content, choice.finish_reason) == (whole.partition("ash")[0], "stop")
    assert completion.concepts == []


def test_the_end_mark_is_a_stop_and_a_full_window_is_a_length(server, model):
    model.end_tokens = set(model.turns.encode(" leash leashes"))
    assert completed(server, **STRONG).choices[0].finish_reason == "stop"
    model.end_tokens, model.window = set(), 32
    completion = completed(server, max_tokens=1000, seed=0)
    assert (completion.choices[0].finish_reason, completion.usage.total_tokens) == ("length", 32)
