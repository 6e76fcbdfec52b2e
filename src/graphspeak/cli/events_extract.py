"""`graphspeak events extract`."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphspeak.cli.console import progress_bar, setting_aside
from graphspeak.cli.flags import Device, EventsModel, Overwrite, Resume
from graphspeak.events.options import BLOCK_CHARACTERS, EntityMode, ExtractionOptions
from graphspeak.storage.progress import silent

commands = typer.Typer()


@commands.command()
def extract(
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help="Files, folders, or - for a pipe.")
    ] = None,
    text: Annotated[str | None, Option(help="Extract from this text instead.")] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A file or folder; its suffix implies --to.")
    ] = None,
    to: Annotated[
        str | None,
        Option(metavar="FORMAT", help="jsonl, standoff, brat, csv...", show_default="a listing"),
    ] = None,
    input_format: Annotated[
        str | None,
        Option("--from", metavar="FORMAT", help="The input's format.", show_default="by content"),
    ] = None,
    model: EventsModel = None,
    entities: Annotated[
        EntityMode,
        Option(help="Use only the input's, ignore them, or (auto) add the types that it lacks."),
    ] = "auto",
    entity_types: Annotated[
        Path | None, Option(metavar="FILE", help="A table from the input's types to the model's.")
    ] = None,
    beam: Annotated[
        int | None, Option(min=1, help="The search's width.", show_default="the model's")
    ] = None,
    min_score: Annotated[
        float, Option(min=0, max=1, help="Leave out events below this, and those built on them.")
    ] = 0.0,
    search_only: Annotated[
        bool, Option("--search-only", help="Take triggers and relations from T and R lines.")
    ] = False,
    device: Device = None,
    workers: Annotated[
        int | None,
        Option(min=1, help="Processes to use.", show_default="one a core, up to 8, if it pays"),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    block_size: Annotated[
        int, Option(min=1, help="Characters to extract at a time. Give a GPU far more.")
    ] = BLOCK_CHARACTERS,
    resume: Resume = False,
    overwrite: Overwrite = False,
) -> None:
    """Find the events in text."""
    from graphspeak.events.runs import extract_files, extract_text
    from graphspeak.events.supplied import read_entity_types

    if bool(inputs) == (text is not None):
        raise typer.BadParameter("give either INPUT (- for standard input) or --text")
    if workers and scheduler:
        raise typer.BadParameter("give either --workers or --scheduler")
    if text is not None and (resume or scheduler):
        raise typer.BadParameter("--resume and --scheduler are for files, not for --text")
    output = None if output == Path("-") else output
    options = ExtractionOptions(
        entities=entities,
        entity_types=read_entity_types(entity_types) if entity_types else {},
        beam=beam,
        min_score=min_score,
        search_only=search_only,
        block_size=block_size,
    )
    if text is not None:
        text = os.fsencode(text).decode(errors="replace")  # An argument can hold any bytes.
        extract_text(
            text, output, to=to, model=model, options=options, device=device, overwrite=overwrite
        )
        return
    # A bar would be drawn across results that go to the same terminal.
    bar = nullcontext(silent) if output is None and sys.stdout.isatty() else progress_bar()
    with setting_aside() as set_aside, bar as progress:
        extract_files(
            inputs or [],
            output,
            format=input_format,
            to=to,
            model=model,
            options=options,
            device=device,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            overwrite=overwrite,
            set_aside=set_aside,
            progress=progress,
        )
