import json

import pytest

from graphspeak.chat.reply import Turn
from graphspeak.server import listening
from tests.chat.steering import tiny
from tests.server.running import running

SYSTEM = "a guitar in the rain"


@pytest.fixture(autouse=True)
def chatbot(tmp_path, monkeypatch):
    """Its model and graph are also folders. Large weights make it heed its whole context."""
    model = tiny.language_model(spread=1.0)
    monkeypatch.chdir(tmp_path)
    tiny.save(model, tmp_path / "tiny")
    tiny.graph().save("graph")
    return tiny.chatbot(model)


def test_reply_and_every_turn_of_talk_read_the_system_message(cli, chatbot):
    def expected(post, *history):
        return chatbot.reply(post, history, temperature=0, max_tokens=8).text

    system = Turn("system", SYSTEM)
    first = expected("my puppy", system)
    second = expected("coffee", system, Turn("user", "my puppy"), Turn("assistant", first))
    assert first != expected("my puppy")
    flags = ["--model", "tiny", "--graph", "graph", "--system-message", SYSTEM]
    flags += ["--temperature", 0, "--max-tokens", 8]
    assert cli("chat", "reply", "my puppy", *flags).out == f"{first}\n"
    assert cli("chat", "talk", *flags, stdin="my puppy\ncoffee").out == f"{first}\n{second}\n"


def test_serve_steers_with_its_graph_and_system_message(cli, chatbot, monkeypatch):
    completions = []

    class Once(listening.HttpServer):
        def run(self, sockets):
            with running(self.config.app) as server:
                completions.append(server.chat("my puppy", seed=0, max_tokens=8))

    monkeypatch.setattr(listening, "HttpServer", Once)
    flags = "--chat-model", "tiny", "--graph", "graph", "--system-message", SYSTEM
    assert cli("serve", "--port", 0, *flags).status == 0
    reply = chatbot.reply("my puppy", [Turn("system", SYSTEM)], seed=0, max_tokens=8)
    assert completions[0].choices[0].message.content == reply.text
    assert completions[0].usage.prompt_tokens == reply.prompt_tokens


def test_a_fine_tuned_model_has_new_weights_and_is_steered_by_its_own_graph(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text("the puppy\ta park\nthe rain\tan umbrella\nso\toh\n")
    flags = "--init", "tiny", "--graph", "graph", "--steps", 2
    result = cli("chat", "train", "pairs.tsv", "-o", "tuned", *flags)
    assert (result.status, result.out[:27]) == (0, "tuned: held-out perplexity ")
    weights = {(tmp_path / name / "model.safetensors").read_bytes() for name in ("tiny", "tuned")}
    assert len(weights) == 2

    flags = "--model", "tuned", "--steer", 20, "--temperature", 0, "--max-tokens", 12, "--json"
    reply = json.loads(cli("chat", "reply", "the raid", *flags).out)
    assert reply["concepts"][0]["path"] == [["raid", "DialogFlowTo", "zorblax"]]
