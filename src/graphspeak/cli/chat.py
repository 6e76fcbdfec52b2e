"""`graphspeak chat talk`, `reply` and `train`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from graphspeak.cli.console import bad_annotations, print_json, progress_bar, tell
from graphspeak.cli.flags import (
    BlockList,
    Changes,
    ChatModel,
    Device,
    Graph,
    Json,
    Licence,
    Minutes,
    ModelGraph,
    Overwrite,
    Resume,
    Seed,
    SkipBad,
    Steps,
    SystemMessage,
)

if TYPE_CHECKING:
    from graphspeak.chat.reply import Reply

commands = typer.Typer()

_OWN = "the model's own"
Why = Annotated[bool, Option("--why", help="Show the graph's path to each new concept.")]
ReplySeed = Annotated[int | None, Option(min=0, help="Give the same replies every time.")]
Temperature = Annotated[float | None, Option(help="0 for the likeliest words.", show_default=_OWN)]
TopP = Annotated[float | None, Option(help="Draw from this top share.", show_default=_OWN)]
MaxTokens = Annotated[int | None, Option(help="The longest reply.", show_default=_OWN)]
Steer = Annotated[
    float | None, Option(help="The pull of the graph's concepts; 0 for none.", show_default=_OWN)
]


@commands.command()
def talk(
    model: ChatModel = None,
    graph: ModelGraph = None,
    system_message: SystemMessage = None,
    why: Why = False,
    seed: ReplySeed = None,
    temperature: Temperature = None,
    top_p: TopP = None,
    max_tokens: MaxTokens = None,
    steer: Steer = None,
    block_list: BlockList = None,
    device: Device = None,
) -> None:
    """Talk with a chatbot, a line at a time."""
    from graphspeak.chat.chatbot import Chatbot
    from graphspeak.chat.reply import Decoding, Reply, Turn, with_system_message

    decoding = Decoding(
        max_tokens=max_tokens, temperature=temperature, top_p=top_p, seed=seed, steer=steer
    )
    chatbot = Chatbot.load(model, graph=graph, device=device, block_list=block_list)
    history = with_system_message((), system_message)
    for post in _typed_posts():
        for piece in chatbot.stream(post, history, **vars(decoding)):
            if isinstance(piece, Reply):
                print(_reasons(piece) if why else "", flush=True)
                history += (Turn("user", post), Turn("assistant", piece.text))
            else:
                print(piece, end="", flush=True)


@commands.command()
def reply(
    post: Annotated[str | None, Argument(help="The post to answer.")] = None,
    posts_file: Annotated[
        Path | None, Option("--input", help="A file of one post a line; - for standard input.")
    ] = None,
    model: ChatModel = None,
    graph: ModelGraph = None,
    system_message: SystemMessage = None,
    why: Why = False,
    seed: ReplySeed = None,
    temperature: Temperature = None,
    top_p: TopP = None,
    max_tokens: MaxTokens = None,
    steer: Steer = None,
    block_list: BlockList = None,
    device: Device = None,
    as_json: Json = False,
) -> None:
    """Answer a post, or each line of a file."""
    if (post is None) == (posts_file is None):
        raise typer.BadParameter("give either a POST or --input FILE")
    from graphspeak.chat.reply import Decoding, Prompt, with_system_message

    decoding = Decoding(
        max_tokens=max_tokens, temperature=temperature, top_p=top_p, seed=seed, steer=steer
    )
    posts = [post or ""] if posts_file is None else list(_lines(posts_file))
    from graphspeak.chat.chatbot import Chatbot

    chatbot = Chatbot.load(model, graph=graph, device=device, block_list=block_list)
    history = with_system_message((), system_message)
    for answer in chatbot.replies((Prompt(text, history) for text in posts), **vars(decoding)):
        if as_json:
            print_json(answer.to_json())
        else:
            text = answer.text if posts_file is None else " ".join(answer.text.splitlines())
            print(text + (_reasons(answer) if why else ""))


@commands.command()
def train(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="Conversations or pairs.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    graph: Graph = None,
    dev: Annotated[
        Path | None, Option(help="Held-out conversations.", show_default="a part of CORPUS")
    ] = None,
    system: Annotated[
        str, Option(help="mixture; enhanced (the paper's); a baseline or an ablation.")
    ] = "mixture",
    preset: Annotated[str, Option(help="small, medium, or the paper's sizes: paper.")] = "medium",
    changes: Changes = None,
    vectors: Annotated[Path | None, Option(help="A GloVe, word2vec or Numberbatch file.")] = None,
    init: Annotated[
        str | None, Option(help="Fine-tune this Hugging Face language model instead.")
    ] = None,
    licence: Licence = None,
    int8: Annotated[bool, Option("--int8", help="Store the weights at a quarter size.")] = False,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    device: Device = None,
    resume: Resume = False,
    skip_bad: SkipBad = False,
    overwrite: Overwrite = False,
) -> None:
    """Train a chatbot on conversations: one pass, unless --steps or --minutes says."""
    from graphspeak.chat import recipe
    from graphspeak.learning.plan import Plan

    plan = Plan(steps=steps, minutes=minutes, seed=seed, device=device, resume=resume)
    chosen = recipe.Recipe(
        corpora=corpora,
        dev=dev,
        graph=graph,
        system=system,
        preset=preset,
        changes=changes or (),
        vectors=vectors,
        licence=licence,
        int8=int8,
        init=init,
    )
    with bad_annotations(skip=skip_bad) as set_aside:
        with progress_bar() as progress:
            made = recipe.train(
                chosen, output, plan, overwrite=overwrite, set_aside=set_aside, progress=progress
            )
        print(f"{output}: held-out perplexity {made['scores']['perplexity']:.2f}")


def _reasons(reply: "Reply") -> str:
    """A line for each new concept of the reply, each after a line break."""
    lines = [
        f"{used.concept}: "
        + ", ".join(f"{head} -{kind}-> {tail}" for head, kind, tail in used.path)
        for used in reply.concepts
    ]
    return "".join(f"\n  {line}" for line in lines or ["(no new concept from the graph)"])


def _lines(path: Path) -> Iterator[str]:
    from graphspeak.storage.reading import open_source

    with open_source(path) as source:
        yield from (line for _, line in source.lines())


def _typed_posts() -> Iterator[str]:
    """The lines of standard input that say something; a terminal gets a prompt and line editing."""
    at_terminal = sys.stdin.isatty()
    if at_terminal:
        with suppress(ImportError):
            import readline  # noqa: F401
        tell("Say something; Ctrl-D ends the talk.")
    try:
        while True:
            if post := input("> " if at_terminal else "").strip():
                yield post
    except (EOFError, KeyboardInterrupt):
        if at_terminal:
            print()
