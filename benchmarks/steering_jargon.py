"""What graphs of 2,000, 10,000 and 100,000 pairs make of three posts, with no reply picked.

python benchmarks/steering_jargon.py $DATA WORK

The graphs are those of steering.py, and are kept in the same WORK.
"""

import argparse
from pathlib import Path

from markdown import table
from steering import SIZES, SYSTEM, Corpus
from steering_replies import cell

from graphspeak.chat.chatbot import Chatbot
from graphspeak.chat.reply import Prompt, Turn
from graphspeak.chat.steering.backend import SteeredModel
from graphspeak.chat.steering.language_model import LanguageModel
from graphspeak.graph.block_list import BlockList

POSTS = (
    "Who is your favorite Star Wars character?",
    "Do you think the Patriots will win the Super Bowl?",
    "I have been listening to a lot of rap lately.",
)
SHOWN_TARGETS = 5


def row(chatbot, post, *, steer):
    prompt = Prompt(post, (Turn("system", f"{SYSTEM}."),))
    reply = chatbot.reply(post, prompt.history, seed=0, max_tokens=30, steer=steer)
    if not steer:
        return [post, "plain model", "", cell(reply), ""]
    graph, targets = chatbot.graph, list(chatbot.backend.picker.pick(prompt).pulls)

    def listed(concepts):
        """Mined concepts are in italics."""
        names = {graph.concepts[concept]: concept >= graph.base_size for concept in concepts}
        return ", ".join(f"*{name}*" if mined else name for name, mined in names.items())

    named = [concept for concept in graph.match(reply.text) if concept in targets]
    return ["", graph.usage.pairs, listed(targets[:SHOWN_TARGETS]), cell(reply), listed(named)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.set_defaults(split="valid", posts=0)  # No held-out post is used.
    options = parser.parse_args()
    corpus = Corpus("self-dialogue", options)
    model, blocked = LanguageModel.load(options.model), BlockList.load()
    graphs = [corpus.graph_of(size) for size in SIZES]
    chatbots = [Chatbot(SteeredModel(model, graph, name="", blocked=blocked)) for graph in graphs]
    conditions = [(chatbots[0], 0), *((chatbot, 1) for chatbot in chatbots)]
    table(
        f"Self-dialogue, {options.model} in {model.network.dtype}, seed 0",
        ["Post", "Pairs", "First targets", "Reply", "Targets that it names"],
        (row(chatbot, post, steer=steer) for post in POSTS for chatbot, steer in conditions),
    )


if __name__ == "__main__":
    main()
