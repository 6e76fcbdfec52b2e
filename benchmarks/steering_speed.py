"""The time a token of steered generation, beside the same model's unsteered.

python benchmarks/steering_speed.py [--model MODEL] [--posts N] [--tokens N]

The two replies to a post advance by turns, so that whatever else the machine does falls on both.
The steered time includes choosing and spelling the targets, for posts not seen before.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from markdown import table

from graphspeak.chat.reply import Decoding, Prompt
from graphspeak.chat.steering.backend import SteeredModel
from graphspeak.chat.steering.branches import grow

POSTS = Path(__file__).with_name("steering_posts.txt")


def steps(backend, posts, decoding):
    """Unsteered, the graph is not consulted at all."""
    prompts = [Prompt(post) for post in posts]
    if decoding.steer:
        yield from backend.generate(prompts, decoding).steps
    else:
        writers = [backend.writer(prompt, decoding, {}) for prompt in prompts]
        yield from grow(backend.model.network, [writer.context for writer in writers], writers)


def milliseconds(backend, batches, tokens):
    """A token, by the strength of steering."""
    seconds = Counter()
    for posts in batches:
        settings = {steer: Decoding(max_tokens=tokens, seed=0, steer=steer) for steer in (0, 1)}
        runs = {s: steps(backend, posts, d.over(backend.defaults)) for s, d in settings.items()}
        for step in range(tokens):
            for steer in (step % 2, 1 - step % 2):
                start = time.perf_counter()
                next(runs[steer])
                seconds[steer] += time.perf_counter() - start
    return {steer: 1000 * seconds[steer] / tokens / sum(map(len, batches)) for steer in seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--posts", type=int, default=6, help="how many are answered singly")
    parser.add_argument("--tokens", type=int, default=64)
    options = parser.parse_args()
    backend = SteeredModel.load(options.model)
    backend.model.end_tokens = set()  # So that both write the same number of tokens.
    first, *posts = POSTS.read_text(encoding="utf-8").splitlines()
    milliseconds(backend, [[first]], 2)  # Loads compiled code and dictionaries.
    single, together = posts[: options.posts], posts[options.posts :]
    rows = []
    for batches in ([[post] for post in single], [together]):
        times = milliseconds(backend, batches, options.tokens)
        rows.append((len(batches[0]), times[0], times[1], f"{times[1] / times[0] - 1:.1%}"))
    table("Steering", ["Posts at a time", "Unsteered, ms a token", "Steered", "Slower by"], rows)


if __name__ == "__main__":
    main()
