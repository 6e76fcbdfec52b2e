import openai
import pytest

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.reply import Decoding, Prompt, Turn
from graphspeak.server import limits
from tests.server.running import text_of

HELLO = [{"role": "user", "content": "hello"}]


def test_models_are_listed_and_found_by_name(server):
    assert [model.id for model in server.openai.models.list()] == ["org/echo"]
    assert server.openai.models.retrieve("org/echo").object == "model"
    assert server.chat("hi", model="org/echo").model == "org/echo"


@pytest.mark.parametrize("name", ["literature", "gpt2", "../bundled/chat"])
def test_naming_another_model_loads_nothing(server, echo, name):
    with pytest.raises(openai.NotFoundError, match="this server has: org/echo") as refusal:
        server.chat("hi", model=name)
    assert (refusal.value.code, refusal.value.param) == ("model_not_found", "model")
    assert not echo.calls


def test_a_completion_has_its_usage_and_concept_paths(server):
    completion = server.chat("my 🐶 puppy")
    (choice,) = completion.choices
    assert (choice.message.content, choice.finish_reason) == ("my 🐶 puppy leash", "stop")
    counts = {"prompt_tokens": 3, "completion_tokens": 4, "total_tokens": 7}
    assert completion.usage.to_dict() == counts
    path = [["puppy", "DialogFlowTo", "walk"], ["leash", "UsedFor", "walk"]]
    assert completion.concepts == [{"concept": "leash", "path": path}]
    edges = {
        e["target"]: (e["mined"], e["backwards"], e["used"]) for e in completion.subgraph["edges"]
    }
    assert edges == {
        "walk": (True, False, True),
        "leash": (False, True, True),
        "dog": (False, False, False),
        "tail": (False, True, False),
    }


def test_a_stream_says_the_same_as_a_whole_completion(server):
    whole = server.chat("my puppy")
    chunks = list(server.chat("my puppy", stream=True, stream_options={"include_usage": True}))
    *_, last, usage = chunks
    assert chunks[0].choices[0].delta.role == "assistant"
    assert text_of(chunks) == whole.choices[0].message.content
    assert (last.choices[0].finish_reason, last.concepts) == ("stop", whole.concepts)
    assert (usage.choices, usage.usage) == ([], whole.usage)
    assert len({chunk.id for chunk in chunks}) == 1
    assert all(chunk.choices for chunk in server.chat("my puppy", stream=True))


@pytest.mark.parametrize(
    ("fields", "text", "reason"),
    [
        ({"max_tokens": 2}, "one two", "length"),
        ({"max_completion_tokens": 1, "max_tokens": 3}, "one", "length"),
        ({"stop": "wo th"}, "one t", "stop"),
        ({"stop": ["four", " three"]}, "one two", "stop"),
        ({"stop": None, "extra_body": {"new_field": {"a": 1}}}, "one two three four", "stop"),
    ],
)
def test_a_reply_ends_where_it_is_told_to(server, fields, text, reason):
    (choice,) = server.chat("one two three four", **fields).choices
    chunks = list(server.chat("one two three four", stream=True, **fields))
    assert (choice.message.content, choice.finish_reason) == (text, reason)
    assert (text_of(chunks), chunks[-1].choices[0].finish_reason) == (text, reason)


def test_messages_and_settings_reach_the_model(server, echo):
    parts = [{"type": "text", "text": "first"}, {"type": "text", "text": "second"}]
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "hi", "name": "me"},
        {"role": "assistant", "content": None},
        {"role": "tool", "content": "42", "tool_call_id": "1"},
        {"role": "user", "content": parts},
        {"role": "developer", "content": "Be kind."},
    ]
    settings = {"temperature": 0, "top_p": 0.5, "seed": 7}
    server.openai.chat.completions.create(
        model="graphspeak", messages=messages, max_tokens=10**6, extra_body={"steer": 0}, **settings
    )
    turns = [("system", "Be brief."), ("user", "hi"), ("assistant", ""), ("system", "Be kind.")]
    prompt = Prompt("first\nsecond", tuple(Turn(*turn) for turn in turns))
    assert echo.calls == [(prompt, Decoding(max_tokens=limits.REPLY_TOKENS, steer=0, **settings))]


def test_the_servers_system_message_opens_only_a_talk_that_has_none(start, echo):
    server = start(system_message="Be brief.")
    server.chat("hello")
    own = [{"role": "developer", "content": "Be kind."}, *HELLO]
    server.openai.chat.completions.create(model="graphspeak", messages=own)
    assert [prompt.history for prompt, _ in echo.calls] == [
        (Turn("system", "Be brief."),),
        (Turn("system", "Be kind."),),
    ]


def test_a_bad_request_names_its_field(server):
    image = {"type": "image_url", "image_url": {"url": "data:,"}}
    for fields, param in [
        ({"messages": []}, "messages"),
        ({"messages": [*HELLO, {"role": "assistant", "content": "hi"}]}, "messages"),
        ({"messages": [{"role": "wizard", "content": "hi"}]}, "messages[0].role"),
        ({"messages": [{"role": "user", "content": [image]}]}, "messages[0].content"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"temperature": -1}, "temperature"),
        ({"top_p": 2, "stream": True}, "top_p"),
        ({"n": 2}, "n"),
    ]:
        with pytest.raises(openai.BadRequestError) as refusal:
            server.openai.chat.completions.create(**{"model": "", "messages": HELLO, **fields})
        assert (refusal.value.type, refusal.value.param) == ("invalid_request_error", param)


def test_every_other_error_has_the_same_shape(server):
    def post(body):
        headers = {"Content-Type": "application/json"}
        return server.http.post("/v1/chat/completions", content=body, headers=headers)

    for response, status, words in [
        (post(b'{"messages": '), 400, "not JSON"),
        (post(b"[]"), 400, "a JSON object"),
        (post(b'{"\xff": 1}'), 400, "body"),
        (post(rb'{"messages": [{"role": "user", "content": "\ud83d"}]}'), 400, "UTF-16"),
        (post(b'{"messages": [{"role": "user"}], "temperature": NaN}'), 400, "temperature"),
        (server.http.get("/v1/embeddings"), 404, "Not Found"),
        (server.http.get("/v1/events"), 405, "Not Allowed"),
    ]:
        assert response.status_code == status
        assert set(response.json()["error"]) == {"message", "type", "param", "code"}
        assert words in response.json()["error"]["message"]


@pytest.mark.parametrize(("post", "stream"), [("FAIL", False), ("FAIL", True), ("so FAIL", True)])
def test_a_failing_model_is_an_error_and_the_server_goes_on(server, caplog, post, stream):
    with pytest.raises(openai.APIError) as failure:
        list(server.chat(post, stream=stream))
    assert failure.value.type == "server_error"
    assert "secret" not in str(failure.value)
    assert server.chat("hi").choices[0].message.content == "hi"
    assert "a secret of the server" in caplog.text


def test_the_bundled_model_replies_as_it_does_in_python(start):
    chatbot, post = Chatbot.load(), "what is your favorite movie?"
    server = start(chatbot)
    reply, completion = chatbot.reply(post, seed=3), server.chat(post, seed=3)
    assert completion.choices[0].message.content == reply.text != ""
    assert completion.concepts == reply.to_json()["concepts"]
    assert text_of(server.chat(post, seed=3, stream=True)) == reply.text
    assert server.chat("", seed=-(2**70)).subgraph["nodes"] == []
