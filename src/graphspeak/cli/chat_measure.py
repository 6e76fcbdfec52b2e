"""`graphspeak chat score`, `chat evaluate` and `chat experiment`; `chat rate` joins them here."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from graphspeak.cli import chat_rate
from graphspeak.cli.console import print_json, progress_bar, setting_aside
from graphspeak.cli.flags import Device, Json, Overwrite, Seed

if TYPE_CHECKING:
    from graphspeak.chat.metrics.scores import Scores

logger = logging.getLogger(__name__)
commands = typer.Typer()
commands.add_typer(chat_rate.commands, name="rate")

Meteor = Annotated[bool, Option(help="Run METEOR 1.5, which takes Java some seconds to load.")]
HeldOut = Annotated[
    Path | None, Option(help="Held-out conversations.", show_default="a part of CORPUS")
]


@commands.command()
def score(
    references: Annotated[Path, Argument(help="The real responses, one a line.")],
    hypotheses: Annotated[Path, Argument(help="A system's replies, in the same order.")],
    meteor: Meteor = True,
    as_json: Json = False,
) -> None:
    """Score replies with BLEU, NIST, ROUGE, METEOR, Entropy and Dist."""
    from graphspeak.chat.metrics.scores import score_files

    _print_scores(score_files(references, hypotheses, meteor=meteor), as_json=as_json)


@commands.command()
def evaluate(
    corpus: Annotated[Path, Argument(help="Conversations that the model was not trained on.")],
    model: Annotated[
        str | None,
        Option(help="A chat model, or a Hugging Face model.", show_default="the bundled one"),
    ] = None,
    graph: Annotated[
        Path | None, Option(help="A concept graph.", show_default="the model's own")
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Use only the first pairs.")] = None,
    temperature: Annotated[float, Option(help="0 always takes the likeliest token.")] = 0.0,
    max_tokens: Annotated[int | None, Option(help="The longest reply.")] = None,
    steer: Annotated[float | None, Option(help="The pull of the graph's concepts.")] = None,
    seed: Seed = 0,
    device: Device = None,
    meteor: Meteor = True,
    as_json: Json = False,
) -> None:
    """Score a model's replies, and measure its perplexity of the real responses."""
    from itertools import islice

    from graphspeak.chat import evaluation
    from graphspeak.chat.chatbot import Chatbot
    from graphspeak.conversations import read_pairs

    with setting_aside() as set_aside:
        pairs = list(islice(read_pairs([corpus], set_aside=set_aside), limit))
        with progress_bar() as progress:
            result = evaluation.evaluate(
                Chatbot.load(model, graph=graph, device=device),
                pairs,
                meteor=meteor,
                progress=progress,
                temperature=temperature,
                max_tokens=max_tokens,
                steer=steer,
                seed=seed,
            )
        _print_scores(result.scores, as_json=as_json)


@commands.command()
def experiment(
    corpus: Annotated[list[Path], Argument(metavar="CORPUS...", help="Conversations or pairs.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The experiment's folder. Give it again to go on.")
    ],
    base: Annotated[
        Path | None, Option(help="The base graph.", show_default="the bundled one")
    ] = None,
    dev: HeldOut = None,
    test: HeldOut = None,
    systems: Annotated[
        str, Option(metavar="NAME,...", help="What to train.", show_default="the paper's")
    ] = "",
    seeds: Annotated[
        int | None,
        Option(min=1, help="Runs a system.", show_default="3 for base and enhanced, else 1"),
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="Training steps a run.", show_default="one pass")
    ] = None,
    preset: Annotated[str, Option(help="small, medium, or the paper's settings: paper.")] = "small",
    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a model setting.")
    ] = None,
    graph_changes: Annotated[
        list[str] | None,
        Option("--set-graph", metavar="NAME=VALUE", help="Change a setting of the mining."),
    ] = None,
    vectors: Annotated[Path | None, Option(help="A GloVe, word2vec or Numberbatch file.")] = None,
    pretrained: Annotated[
        list[str] | None,
        Option(metavar="SYSTEM=MODEL", help="Begin a pretrained baseline from another model."),
    ] = None,
    fine_tune_steps: Annotated[int, Option(min=1, help="For gpt2-conv and dialogpt.")] = 500,
    workers: Annotated[int, Option(min=1, help="Runs at a time, on one thread each.")] = 1,
    device: Device = None,
    meteor: Meteor = True,
    report_only: Annotated[
        bool, Option("--report-only", help="Write the tables from the runs finished so far.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Train the paper's systems alike, and write its tables with a verdict on each claim."""
    from graphspeak.chat.experiment.report import write_report
    from graphspeak.chat.experiment.setup import Options, Setup

    if report_only:
        print(*write_report(output), sep="\n")
        return
    setup = Setup(
        corpus=corpus,
        dev=dev,
        test=test,
        base=base,
        vectors=vectors,
        preset=preset,
        changes=changes or (),
        graph_changes=graph_changes or (),
        steps=steps,
    )
    options = Options(
        systems=systems.replace(",", " ").split(),
        seeds=seeds,
        pretrained=dict(map(_assignment, pretrained or ())),
        fine_tune_steps=fine_tune_steps,
        workers=workers,
        device=device,
        meteor=meteor,
    )
    from graphspeak.chat.experiment.running import run_experiment

    with setting_aside() as set_aside:
        with progress_bar() as progress:
            written = run_experiment(
                setup, output, options, overwrite=overwrite, set_aside=set_aside, progress=progress
            )
        print(*written, sep="\n")


def _assignment(text: str) -> tuple[str, str]:
    system, _, model = text.partition("=")
    if not model:
        raise typer.BadParameter(f"'{text}' is not SYSTEM=MODEL", param_hint="--pretrained")
    return system, model


def _print_scores(scores: "Scores", *, as_json: bool) -> None:
    from graphspeak.chat.metrics.labels import label, rounded

    for figure, reason in scores.missing.items():
        logger.info(f"no {label(figure)}: {reason}")
    if as_json:
        print_json(scores.to_json())
        return
    width = max(len(label(figure)) for figure in scores.figures)
    for figure, value in scores.figures.items():
        print(f"{label(figure):<{width}} {rounded(figure, value):>9}")
    print(f"\n{scores.signature}")
