"""From the command's settings to a server that is listening."""

import errno
import logging
import socket
from dataclasses import replace
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from graphspeak.ask.store import EventStore
from graphspeak.chat.chatbot import Chatbot
from graphspeak.events.extractor import EventExtractor
from graphspeak.server.app import create_app
from graphspeak.server.guards import Access, is_loopback
from graphspeak.storage.errors import GraphspeakError

_SHUTDOWN_SECONDS = 5

logger = logging.getLogger(__name__)


class HttpServer(uvicorn.Server):
    """uvicorn, which at shutdown ends the replies under way, where it would wait for them."""

    def __init__(self, app: FastAPI) -> None:
        self._workers = app.state.workers
        super().__init__(
            uvicorn.Config(
                app, ws="none", log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_SECONDS
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for worker in self._workers:
            worker.abandon_all()
        await super().shutdown(sockets)


def serve(
    *,
    host: str,
    port: int,
    chat_model: str | None,
    events_model: Path | None,
    graph: Path | None,
    system_message: str | None,
    block_list: Path | None,
    store: Path | None,
    device: str | None,
    access: Access,
    queue: int,
) -> None:
    """Load the models and answer requests until interrupted."""
    # The port comes first: that it is taken should be told before a large model has loaded.
    with _listen(host, port) as listener:
        literature = None if store is None else EventStore.open(store)
        extractor = EventExtractor.load(events_model, device=device)
        chatbot = Chatbot.load(chat_model, graph=graph, device=device, block_list=block_list)
        # The first reply compiles kernels, which would hold up every route.
        chatbot.reply("a good book", max_tokens=1)
        access = replace(access, hosts=(*access.hosts, host, socket.gethostname()))
        app = create_app(
            chatbot,
            extractor,
            literature,
            access=access,
            queue=queue,
            system_message=system_message,
        )
        _announce(listener, access)
        HttpServer(app).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            cause, remedy = f"port {port} is taken or reserved", "choose another with --port"
        else:
            cause, remedy = f"cannot listen on '{host}'", "give --host an address of this machine"
        raise GraphspeakError(cause, remedy=remedy) from error
    # Connections inherit this. Without it each streamed piece waits for the last one's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(listener: socket.socket, access: Access) -> None:
    address, port = listener.getsockname()[:2]
    if not is_loopback(address) and not access.api_key:
        logger.warning("anyone who can reach this machine can use the server; set --api-key")
    url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
    logger.info("the page is at %s, and the API under %s/v1; Ctrl+C stops it", url, url)
