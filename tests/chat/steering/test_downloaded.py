import pytest

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.steering.fine_tuning import fine_tune
from graphspeak.conversations import Conversation
from graphspeak.graph.building import build_graph
from graphspeak.learning.plan import Plan
from tests.chat.steering import tiny

pytestmark = pytest.mark.slow

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GPT2 = "distilbert/distilgpt2"


@pytest.fixture(scope="module")
def smol():
    return Chatbot.load(SMOL)


def test_at_zero_the_reply_is_that_of_transformers(smol):
    post = "i just adopted a puppy"
    reply = smol.reply(post, steer=0, temperature=0, max_tokens=24)
    assert reply.text == tiny.plain_reply(smol.backend.model, post, 24)


def test_the_bundled_graph_changes_the_reply_and_explains_it(smol):
    posts = ["What did you think of the new Star Wars?", "I play the guitar.", "Any good pizza?"]

    def concepts(steer):
        replies = smol.replies(posts, steer=steer, temperature=0, max_tokens=30)
        return {(reply.post, used.concept) for reply in replies for used in reply.concepts}

    # Several posts, as one small model's one reply can turn on a rounding.
    assert concepts(2) - concepts(0)


def test_a_community_s_jargon_is_written_whole_at_the_default_strength(smol):
    pairs = [("The raid starts tonight.", "Bring your glimmerwick.")] * 60
    graph = build_graph(map(Conversation, pairs))
    chatbot = tiny.chatbot(smol.backend.model, graph)
    assert len(smol.backend.model.turns.encode(" glimmerwick")) > 1
    reply = chatbot.reply("Any tips for my first raid?", temperature=0, max_tokens=48)
    assert reply.text.count("glimmerwick") == 1


def test_gpt2_continues_the_post_for_one_line():
    reply = Chatbot.load(GPT2).reply("I went to the", steer=0, temperature=0, max_tokens=20)
    assert reply.prompt_tokens == 4
    assert reply.text[0].islower()
    assert "\n" not in reply.text


def test_fine_tuned_gpt2_answers_and_stops(tmp_path):
    pairs = [("How are you?", "Fine, thanks."), ("Tea or coffee?", "Tea, please.")]
    fine_tune(GPT2, pairs * 2, pairs, tmp_path / "tuned", plan=Plan(steps=20, evaluations=1))
    reply = Chatbot.load(tmp_path / "tuned").reply("Tea or coffee?", steer=0, temperature=0)
    assert (reply.text, reply.finish_reason) == ("Tea, please.", "stop")
