"""`graphspeak serve`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from graphspeak.cli import flags
from graphspeak.server import limits
from graphspeak.storage.errors import import_extra

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    chat_model: flags.ChatModel = None,
    events_model: flags.EventsModel = None,
    graph: flags.ModelGraph = None,
    system_message: flags.SystemMessage = None,
    block_list: flags.BlockList = None,
    store: Annotated[
        Path | None, Option(help="A store from 'events index', to answer questions from.")
    ] = None,
    api_key: Annotated[
        str | None, Option(envvar="GRAPHSPEAK_API_KEY", help="The key that clients must send.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name to answer to; may be repeated.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(help="A site whose pages may call the API; may be repeated.")
    ] = None,
    queue: Annotated[
        int, Option(min=1, help="The requests that each model holds before it answers 429.")
    ] = limits.QUEUE,
    device: flags.Device = None,
) -> None:
    """Serve the web page, and an API that OpenAI's clients can use."""
    for package in ("fastapi", "uvicorn"):
        import_extra(package, extra="server")
    from graphspeak.server import listening
    from graphspeak.server.guards import Access

    listening.serve(
        host=host,
        port=port,
        chat_model=chat_model,
        events_model=events_model,
        graph=graph,
        system_message=system_message,
        block_list=block_list,
        store=store,
        device=device,
        access=Access(
            api_key=api_key, hosts=tuple(allow_host or ()), origins=tuple(allow_origin or ())
        ),
        queue=queue,
    )
