"""`graphspeak events train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphspeak.cli.console import bad_annotations, progress_bar
from graphspeak.cli.flags import (
    Changes,
    Device,
    Licence,
    Minutes,
    Overwrite,
    Resume,
    Seed,
    SkipBad,
    Steps,
)

commands = typer.Typer()


@commands.command()
def train(
    corpus: Annotated[list[Path], Argument(metavar="TRAIN...", help="Annotated documents.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        Path | None,
        Option(help="Documents for scores and calibration.", show_default="a part of TRAIN"),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="Start afresh from a Hugging Face encoder, or from 'bilstm'.")
    ] = None,
    init: Annotated[
        Path | None, Option(help="Start from this model.", show_default="the bundled one")
    ] = None,
    vectors: Annotated[Path | None, Option(help="GloVe or word2vec file for the BiLSTM.")] = None,
    preset: Annotated[str, Option(help="default, or paper for the paper's setting.")] = "default",
    changes: Changes = None,
    auxiliary: Annotated[
        list[Path] | None, Option(help="Also train on this corpus, under its own labels.")
    ] = None,
    reviewed_only: Annotated[
        bool, Option("--reviewed-only", help="Use only the documents marked as reviewed.")
    ] = False,
    also_score: Annotated[
        Path | None, Option(help="Score this corpus too, before and after.")
    ] = None,
    meanings: Annotated[Path | None, Option(help="What the event types mean, as JSON.")] = None,
    licence: Licence = None,
    int8: Annotated[
        bool,
        Option("--int8", help="Store it small: int8 weights, and no pieces of unseen scripts."),
    ] = False,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    device: Device = None,
    resume: Resume = False,
    skip_bad: SkipBad = False,
    overwrite: Overwrite = False,
) -> None:
    """Train a model on annotated documents of any schema."""
    from graphspeak.events.training.recipe import Recipe
    from graphspeak.learning.plan import Plan

    plan = Plan(steps=steps, minutes=minutes, seed=seed, device=device, resume=resume)
    recipe = Recipe(
        train=corpus,
        dev=dev,
        auxiliary=auxiliary or (),
        reviewed_only=reviewed_only,
        also_score=also_score,
        encoder=encoder,
        vectors=vectors,
        init=init,
        preset=preset,
        changes=changes or (),
        meanings=meanings,
        licence=licence,
        int8=int8,
    )
    from graphspeak.events.training import run

    with bad_annotations(skip=skip_bad) as set_aside:
        with progress_bar() as progress:
            scores = run.train(
                recipe, output, plan, overwrite=overwrite, set_aside=set_aside, progress=progress
            )
        for name, figures in scores.items():
            print(f"{name}: " + ", ".join(f"{key} {value:.2f}" for key, value in figures.items()))
