from contextlib import ExitStack

import pytest

from graphspeak.ask.store import EventStore
from graphspeak.chat.chatbot import Chatbot
from graphspeak.events.extractor import EventExtractor
from graphspeak.server.app import create_app
from graphspeak.server.guards import Access
from tests.browser import chromium, page  # noqa: F401
from tests.server.echo import Echo
from tests.server.papers import PAPERS
from tests.server.running import running


@pytest.fixture(scope="session")
def extractor():
    return EventExtractor.load()


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    store = EventStore.open(tmp_path_factory.mktemp("store") / "papers.duckdb", create=True)
    store.index(PAPERS)
    return store


@pytest.fixture
def echo():
    return Echo()


@pytest.fixture
def start(echo, extractor):
    """Start a real server on loopback; by default its chatbot repeats the post."""
    with ExitStack() as stack:

        def start(chatbot=None, store=None, *, queue=64, system_message=None, **access):
            chatbot = chatbot or Chatbot(echo)
            app = create_app(
                chatbot,
                extractor,
                store,
                access=Access(**access),
                queue=queue,
                system_message=system_message,
            )
            return stack.enter_context(running(app))

        yield start
        echo.release()


@pytest.fixture
def server(start):
    return start()
