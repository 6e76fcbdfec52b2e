"""Flags that mean the same in every command that has them."""

from pathlib import Path
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace existing output.")]
Device = Annotated[
    str | None, Option(help="cpu, cuda, cuda:1, mps...", show_default="a GPU if there is one")
]
Seed = Annotated[int, Option(min=0, help="The random seed.")]
Steps = Annotated[int | None, Option(min=1, help="Train for this many steps; repeats exactly.")]
Minutes = Annotated[float | None, Option(help="Train for this long.")]
Resume = Annotated[bool, Option("--resume", help="Go on from where a stopped run left off.")]
Changes = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting.")
]
Licence = Annotated[str | None, Option(help="The terms to record in the model.")]
SkipBad = Annotated[
    bool, Option("--skip-bad", help="Leave out what cannot be read and go on, with status 3.")
]
EventsModel = Annotated[
    Path | None, Option(help="An events model.", show_default="the bundled one")
]
ChatModel = Annotated[
    str | None,
    Option(help="A chat model, or a Hugging Face language model.", show_default="the bundled one"),
]
ModelGraph = Annotated[
    Path | None,
    Option("--graph", help="A concept graph.", show_default="the model's own, or the bundled one"),
]
BlockList = Annotated[
    Path | None,
    Option(help="Words to keep away from, one a line.", show_default="the bundled list"),
]
SystemMessage = Annotated[
    str | None, Option(help="The default system message of a language model.")
]
Graph = Annotated[
    Path | None, Option("--graph", help="A concept graph.", show_default="the bundled one")
]
