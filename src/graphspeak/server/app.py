"""The web application: routes, the page and the guards around them, over models already loaded."""

import mimetypes
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from graphspeak.ask.store import EventStore
from graphspeak.chat.chatbot import Chatbot
from graphspeak.events import view
from graphspeak.events.extractor import EventExtractor
from graphspeak.server import limits
from graphspeak.server.chat_models import DEFAULT, LITERATURE, ChatModel, write_answer, write_reply
from graphspeak.server.errors import ErrorBody, respond_to_error
from graphspeak.server.guards import Access, PlaceGuard, RequestGuard
from graphspeak.server.routes.ask import ask_routes
from graphspeak.server.routes.chat import chat_routes
from graphspeak.server.routes.events import events_routes
from graphspeak.server.worker import Worker

STATIC = Path(__file__).parent / "static"


def create_app(
    chatbot: Chatbot,
    extractor: EventExtractor,
    store: EventStore | None = None,
    *,
    access: Access,
    queue: int = limits.QUEUE,
    system_message: str | None = None,
) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(title="graphspeak", version=version("graphspeak"), docs_url=None, redoc_url=None)
    chat, events = Worker("chat", capacity=queue), Worker("events", capacity=queue)
    workers = app.state.workers = [chat, events]
    name = DEFAULT if chatbot.name == LITERATURE else chatbot.name
    models = {name: ChatModel(chat, partial(write_reply, chatbot, system_message))}
    routers = [chat_routes(models), events_routes(extractor, events)]
    if store is not None:
        workers.append(literature := Worker(LITERATURE, capacity=queue))
        models[LITERATURE] = ChatModel(literature, partial(write_answer, store))
        routers.append(ask_routes(store, literature))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Answers at once and needs no key. `queues` counts the requests waiting or running."""
        return {"status": "ok", "queues": {worker.name: worker.load for worker in workers}}

    _add_api(app, routers, access)
    _add_page(app)
    _add_guards(app, access)
    return app


def _add_api(app: FastAPI, routers: list[APIRouter], access: Access) -> None:
    # This only tells OpenAPI of the key: `RequestGuard` checks it.
    key = [Depends(HTTPBearer(auto_error=False))] if access.api_key else []
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": ErrorBody}}
    for router in routers:
        app.include_router(router, prefix="/v1", dependencies=key, responses=errors)
    for kind in (HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, respond_to_error)


def _add_page(app: FastAPI) -> None:
    # Windows' registry may call scripts text/plain, and a browser then refuses them as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: FileResponse(STATIC / "docs.html"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/view", StaticFiles(directory=view.STATIC))


def _add_guards(app: FastAPI, access: Access) -> None:
    """The last one added is the first to run. A browser's preflight request carries no key."""
    app.add_middleware(RequestGuard, access=access)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=access.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
    )
    app.add_middleware(PlaceGuard, access=access)
